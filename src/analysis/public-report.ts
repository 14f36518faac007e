// The report as `--json` prints it and as users' scripts read it: matrices of 0 and 1, and nothing that only the editor needs.
import { bitsToRows, onesInRow, type BitMatrix } from '../math/bit-matrix.js';
import type { IndependenceReport, MechanismsReport, Report, SparsityReport } from './report.js';
import { separation } from './sparsity/explain.js';

/** Beyond this, a name for every zero of the mask would be most of the output. */
const MOST_LATENTS_EXPLAINED = 200;

export type PublicReport = ReturnType<typeof publicReport>;

export function publicReport(report: Report) {
  return publicReportWith(report, bitsToRows);
}

/** `rowsOf` gives what stands for each matrix of the graph. */
export function publicReportWith<Rows>(report: Report, rowsOf: (matrix: BitMatrix) => Rows) {
  const { file, headline, outcome, outOfTime, diagnostics, sparsity, mechanisms } = report;
  return {
    file,
    headline,
    outcome,
    outOfTime,
    diagnostics: diagnostics.map(({ severity, code, message, line, column, endLine, endColumn }) => ({
      severity,
      code,
      message,
      line,
      column,
      endLine,
      endColumn,
    })),
    sparsity: sparsity && publicSparsity(sparsity, rowsOf),
    mechanisms: mechanisms && publicMechanisms(mechanisms),
  };
}

function publicSparsity<Rows>(report: SparsityReport, rowsOf: (matrix: BitMatrix) => Rows) {
  const { latents, actions, blocks, order, identified, disentanglement, criterion, variability, guarantee } = report;
  const forcedBy = (latent: number, other: number) => {
    const reason = separation(report, latent, other);
    return reason ? `${reason.kind} ${reason.name}` : null;
  };
  return {
    latents,
    actions,
    time: rowsOf(report.time),
    action: rowsOf(report.action),
    mask: rowsOf(report.mask),
    forcedBy:
      latents.length > MOST_LATENTS_EXPLAINED ? null : latents.map((_, i) => latents.map((_, j) => forcedBy(i, j))),
    blocks,
    order: order.map(([from, to]) => [from + 1, to + 1]),
    identified,
    disentanglement,
    criterion,
    variability,
    guarantee: {
      identified: guarantee.identified,
      blocks: guarantee.blocks,
      uses: guarantee.uses,
      assumed: guarantee.assumed,
      undecided: guarantee.undecided,
      reason: guarantee.reason,
      remedies: guarantee.remedies,
    },
  };
}

type PublicType<R> = Omit<R, 'graph'> & { readonly edges?: string[][] };
type PublicTypes = { [Type in keyof MechanismsReport['types']]: PublicType<MechanismsReport['types'][Type]> };

function publicMechanisms({ latents, factors, fullRank, rankLoss, types, global, interaction }: MechanismsReport) {
  const edgesOf = (graph: BitMatrix) =>
    latents.flatMap((name, i) => onesInRow(graph, i).flatMap((j) => (j > i ? [[name, latents[j]]] : [])));
  const publicType = ({ graph, ...rest }: IndependenceReport) => ({ ...rest, edges: graph && edgesOf(graph) });
  return {
    factors: factors.map((factor) => ({ name: factor.name, latents: factor.latents })),
    fullRank,
    rankLoss,
    types: Object.fromEntries(
      Object.entries(types).map(([type, report]) => [type, publicType(report)]),
    ) as unknown as PublicTypes,
    global,
    interaction: interaction && {
      contrast: interaction.contrast,
      firstOrder: interaction.firstOrder,
      secondOrder: interaction.secondOrder,
    },
  };
}
