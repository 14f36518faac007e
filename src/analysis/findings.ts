// What to tell the author about the analysis, and where: unmet claims, failed assumptions, and calm notes.
import { groupBy } from '../math/partition.js';
import type { Claim, Finding, Model, Span } from '../model/model.js';
import type { MechanismsReport, SparsityReport, TypeReport, Verdict } from './report.js';
import { explainBlock, isGuaranteed } from './sparsity/explain.js';
import { agreeing, capitalised, listed } from './wording.js';

/** More notes than this on one name could not be read. */
const MOST_NOTES_ON_A_NAME = 6;

interface Halves {
  readonly sparsity: SparsityReport | null;
  readonly mechanisms: MechanismsReport | null;
}

/** An error for each claim that fails, and a warning for each that is unknown: an error too if `strict`. */
export function claimFindings(model: Model, halves: Halves, strict: boolean): Finding[] {
  return model.claims.flatMap((claim): Finding[] => {
    const judged =
      claim.kind === 'identified'
        ? judgeIdentified(model, claim.latents, halves.sparsity)
        : judgeType(claim, halves.mechanisms);
    if (judged.status === 'holds') return [];
    const { status, message, data } = judged;
    const code = status === 'fails' ? 'unmet-claim' : 'undecided-claim';
    return [
      {
        severity: status === 'fails' || strict ? 'error' : 'warning',
        code,
        message,
        span: claim.span,
        data: { claim: claim.kind, ...data },
      },
    ];
  });
}

type Judgement = { status: 'holds' } | { status: 'fails' | 'unknown'; message: string; data?: Finding['data'] };

function judgeIdentified(model: Model, claimed: readonly number[], sparsity: SparsityReport | null): Judgement {
  const namesOf = (latents: readonly number[]) => latents.map((latent) => model.latents[latent].name);
  if (!sparsity) {
    const message =
      "Nothing is identified by sparsity without edges or 'next'. Add some, or make a claim about the generator with 'expect identifiable'.";
    return { status: 'fails', message, data: { latents: namesOf(claimed) } };
  }
  const { guarantee } = sparsity;
  const unmet = claimed.filter((latent) => !isGuaranteed(sparsity, latent));
  if (guarantee.undecided && (guarantee.void || unmet.length === 0)) {
    return { status: 'unknown', message: `This claim could not be decided. ${guarantee.reason}` };
  }
  if (unmet.length === 0) return { status: 'holds' };
  const [first, ...others] = byBlock(sparsity, unmet);
  const rest = namesOf(others.flat());
  const sentences = [
    explainBlock(sparsity, first),
    ...(rest.length > 0 ? [`${agreeing(rest, 'Nor is', 'Nor are')} ${listed(rest)}.`] : []),
    ...guarantee.remedies,
  ];
  return { status: 'fails', message: sentences.join(' '), data: { latents: namesOf(unmet) } };
}

function judgeType(
  { kind, type }: Exclude<Claim, { kind: 'identified' }>,
  mechanisms: MechanismsReport | null,
): Judgement {
  if (!mechanisms)
    return {
      status: 'fails',
      message: `Type ${type} is a property of the generator, and this model has none. Add an 'observe'.`,
    };
  const verdict = (mechanisms.types[type] as Partial<TypeReport>)[kind];
  if (!verdict)
    return {
      status: 'fails',
      message: `No theorem makes Type ${type} identifiable. Claim 'expect independent ${type}' instead.`,
    };
  if (verdict.status === 'holds') return { status: 'holds' };
  const lead =
    verdict.status === 'fails'
      ? `The factors are not Type ${type} ${kind}.`
      : `Whether the factors are Type ${type} ${kind} is not known.`;
  return {
    status: verdict.status,
    message: withRemedy(lead, verdict),
    data: { type, factors: verdict.witness?.factors ?? [] },
  };
}

/** A note on each latent that is not guaranteed to be identified. An array's elements share one for each block. */
export function latentNotes(sparsity: SparsityReport): Finding[] {
  if (sparsity.guarantee.void && sparsity.guarantee.undecided) return [];
  const spans = sparsity.spans.latents;
  const open = [...sparsity.latents.keys()].filter((latent) => !isGuaranteed(sparsity, latent));
  return [...groupBy(open, (latent) => spans[latent].start).values()].flatMap((declared) => {
    const namesOf = (latents: number[]) => latents.map((latent) => sparsity.latents[latent]);
    const note = (latents: number[], message: string): Finding => ({
      severity: 'info',
      code: 'not-identified',
      message,
      span: spans[declared[0]],
      data: { latents: namesOf(latents) },
    });
    const blocks = byBlock(sparsity, declared);
    const shown = blocks.length > MOST_NOTES_ON_A_NAME ? MOST_NOTES_ON_A_NAME - 1 : blocks.length;
    const rest = blocks.slice(shown).flat();
    return [
      ...blocks.slice(0, shown).map((block) => note(block, explainBlock(sparsity, block))),
      ...(rest.length > 0 ? [note(rest, `${listed(namesOf(rest))} are not guaranteed to be identified either.`)] : []),
    ];
  });
}

/** A warning for each assumption that fails, at the statement that its witness names. */
export function assumptionWarnings(model: Model, { sparsity, mechanisms }: Halves, fixedVariance?: Verdict): Finding[] {
  const latentOf = ({ witness }: Verdict) => model.latents.find(({ name }) => name === witness?.latents?.[0]);
  const actionOf = ({ witness }: Verdict) => model.actions.find(({ name }) => name === witness?.actions?.[0]);
  // A part that fails does no harm where the other one identifies everything.
  const severity = sparsity?.guarantee.identified.length === model.latents.length ? 'info' : 'warning';
  const warn = (
    code: string,
    lead: string,
    verdict: Verdict | undefined,
    where: (verdict: Verdict) => Span,
  ): Finding[] =>
    verdict?.status === 'fails' ? [{ severity, code, message: withRemedy(lead, verdict), span: where(verdict) }] : [];
  const atMechanism = (verdict: Verdict) => (latentOf(verdict)?.mean ?? latentOf(verdict) ?? model.latents[0]).span;
  return [
    ...(['linear', 'time', 'action'] as const).flatMap((part) =>
      warn(`${part}-variability`, `${capitalised(part)} variability fails.`, sparsity?.variability[part], (verdict) =>
        part === 'action' ? actionOf(verdict)!.span : atMechanism(verdict),
      ),
    ),
    ...warn(
      'varying-noise',
      'The theorem needs noise of a fixed, positive variance.',
      fixedVariance,
      (verdict) => latentOf(verdict)!.noise!.span,
    ),
    ...warn(
      'rank-deficient',
      'The generator lacks full rank.',
      mechanisms?.fullRank,
      () => model.generator!.arrays[0].span,
    ),
  ];
}

function byBlock({ latents, guarantee }: SparsityReport, chosen: readonly number[]): number[][] {
  const blockOf = blockIndex(guarantee.blocks);
  return [...groupBy(chosen, (latent) => blockOf.get(latents[latent])).values()];
}

const blockIndices = new WeakMap<object, Map<string, number>>();

/** Remembered, since a model with thousands of declarations asks once for each. */
function blockIndex(blocks: readonly (readonly string[])[]): Map<string, number> {
  if (!blockIndices.has(blocks))
    blockIndices.set(blocks, new Map(blocks.flatMap((block, b) => block.map((name) => [name, b]))));
  return blockIndices.get(blocks)!;
}

function withRemedy(lead: string, { reason, remedy }: Verdict): string {
  return [lead, reason, ...(remedy ? [remedy] : [])].join(' ');
}
