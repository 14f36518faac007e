// The verdict in a sentence. It reads the guarantee, never the bare graph.
import type { MechanismsReport, Report, SparsityReport, TypeReport } from './report.js';
import { agreeing, counted, listed } from './wording.js';

export type Headline = Pick<Report, 'headline' | 'outcome'>;

export function headlineOf(
  sparsity: SparsityReport | null,
  mechanisms: MechanismsReport | null,
  errors: number,
): Headline {
  if (errors > 0) return { outcome: 'error', headline: `The model has ${counted(errors, 'error')}.` };
  const halves = [
    ...(sparsity ? [sparsityHeadline(sparsity)] : []),
    ...(mechanisms ? [mechanismsHeadline(mechanisms)] : []),
  ];
  if (halves.length === 0)
    return { outcome: 'unknown', headline: "There is nothing to check yet: add edges, 'next' or 'observe'." };
  // Either theory suffices, so the better half sets the tone.
  const outcome = (['good', 'partial', 'unknown', 'bad'] as const).find((tone) =>
    halves.some((half) => half.outcome === tone),
  )!;
  return { outcome, headline: halves.map(({ headline }) => headline).join(' ') };
}

function sparsityHeadline({ latents, guarantee, variability }: SparsityReport): Headline {
  const { identified, blocks, undecided } = guarantee;
  if (undecided && (guarantee.void || identified.length > 0)) {
    const prospect = guarantee.void
      ? ''
      : `; if they hold, ${identified.length} of ${counted(latents.length, 'latent')} ${agreeing(identified, 'is', 'are')} identified`;
    return { outcome: 'unknown', headline: `Some assumptions are undecided${prospect}.` };
  }
  if (identified.length === 0) {
    if (guarantee.void)
      return {
        outcome: 'bad',
        headline: 'No latent is guaranteed to be identified: an assumption of the theorem fails.',
      };
    if (blocks.length > 1)
      return {
        outcome: 'partial',
        headline: `No single latent is guaranteed to be identified, but they fall into ${blocks.length} blocks.`,
      };
    const cause = guarantee.uses.length < 2 ? 'the mechanisms vary too little' : 'nothing in the graph sets them apart';
    return { outcome: 'bad', headline: `No latent is guaranteed to be identified: ${cause}.` };
  }
  const proviso = Object.values(variability).some(({ leftOpen }) => leftOpen) ? ', if the mechanisms vary enough' : '';
  if (identified.length === latents.length) {
    return {
      outcome: 'good',
      headline: `${latents.length === 1 ? `${latents[0]} is` : latents.length === 2 ? 'Both latents are' : `All ${latents.length} latents are`} identified${proviso}.`,
    };
  }
  const known = new Set(identified);
  const mixed = latents.filter((name) => !known.has(name));
  const count = `${identified.length} of ${latents.length} latents ${agreeing(identified, 'is', 'are')} identified`;
  return { outcome: 'partial', headline: `${count}${proviso}; ${listed(mixed, 4)} may stay mixed.` };
}

export function mechanismsHeadline({ factors, types, fullRank }: MechanismsReport): Headline {
  const withStatus = (status: string) =>
    Object.entries(types).flatMap(([type, report]) =>
      (report as Partial<TypeReport>).identifiable?.status === status ? [type] : [],
    );
  const [holding, open] = [withStatus('holds'), withStatus('unknown')];
  const subject = factors.length === 1 ? `The factor ${factors[0].name} is` : `The ${factors.length} factors are`;
  // Type M also assumes that nothing cancels, which only a sparsity gap rules out.
  if (holding.join() === 'M' && types.S.independent.status !== 'holds') {
    const doubt = types.S.independent.status === 'fails' ? ', but a mixed basis is at least as sparse' : '';
    return { outcome: 'partial', headline: `${subject} identifiable by Type M only if no mixture cancels${doubt}.` };
  }
  if (holding.length > 0)
    return {
      outcome: 'good',
      headline: `${subject} identifiable by ${agreeing(holding, 'Type', 'Types')} ${listed(holding)}.`,
    };
  if (fullRank.status === 'fails')
    return { outcome: 'bad', headline: 'The generator lacks full rank, so no type identifies its factors.' };
  if (open.length > 0)
    return {
      outcome: 'unknown',
      headline: `No type is known to identify the factors; ${listed(open)} ${agreeing(open, 'is', 'are')} undecided.`,
    };
  return { outcome: 'bad', headline: 'No type of mechanistic independence identifies the factors.' };
}
