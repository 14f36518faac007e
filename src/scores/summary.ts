// What the scores amount to, in words.
import { agreeing, counted, listed } from '../analysis/wording.js';
import { mean } from '../math/totals.js';
import type { Agreement } from './agreement.js';
import { MIXED_GAP, type Correlation, type LinearScores } from './linear-scores.js';
import type { Scores } from './scores.js';
import { SLOT_RECOVERED, type SlotScores } from './slot-scores.js';

type Summary = Pick<Scores, 'summary' | 'outcome'>;

interface Evidence {
  readonly linear: LinearScores;
  readonly slots: SlotScores | null;
  /** SIS is low only because the learned slots hold the true ones in no fixed order. */
  readonly reordered: boolean;
  readonly names: readonly string[];
  readonly learnedNames: readonly string[];
  /** A constant true latent cannot be recovered, and is not held against the representation. */
  readonly varies: readonly boolean[];
  readonly samples: number;
  readonly correlation: Correlation;
}

/** A correlation or an R² from here on counts as recovered. */
const RECOVERED = 0.95;
const SLOT_LEAK = 0.1;
/** With fewer samples for each learned column, a regression explains much by chance. */
const SAMPLES_PER_COLUMN = 5;

export function summarise(evidence: Evidence): Summary {
  const { linear, slots, samples, learnedNames, varies } = evidence;
  if (samples < SAMPLES_PER_COLUMN * (learnedNames.length + 1)) {
    const summary = `${samples} samples are too few to judge ${counted(learnedNames.length, 'learned column')}: high scores arise by chance.`;
    return { summary, outcome: 'unknown' };
  }
  if (!varies.includes(true))
    return { summary: 'The true latents never vary, so there is nothing to recover.', outcome: 'unknown' };
  if (!linear.masked) return slots ? ofSlots(slots, evidence.reordered) : withoutGraph(evidence);
  const { summary, outcome } = againstGraph(evidence);
  return { summary: slots ? `${summary} ${ofSlots(slots, evidence.reordered).summary}` : summary, outcome };
}

function againstGraph(evidence: Evidence): Summary {
  const { linear, names, learnedNames } = evidence;
  const { rCon, violations } = linear.masked!;
  const figures = `R_con ${figure(mean(rCon))}, R ${figure(mean(linear.r))}`;
  const lost = unrecovered(evidence);
  if (lost)
    return { ...lost, summary: `The representation is not as disentangled as the graph allows: ${lost.summary}` };
  if (violations.length === 0) {
    return { summary: `The representation is as disentangled as the graph allows (${figures}).`, outcome: 'good' };
  }
  if (linear.rematched) {
    const { matching, rCon: better } = linear.rematched;
    const moved = names.flatMap((name, i) =>
      matching[i] === null || matching[i] === linear.matching[i] ? [] : `${name} to ${learnedNames[matching[i]]}`,
    );
    const summary = `The representation is as disentangled as the graph allows, though not under the matching by correlation (${figures}): matching ${listed(moved, 4)} gives R_con ${figure(mean(better))}.`;
    return { summary, outcome: 'good' };
  }
  const mixed = [...new Set(violations.map(({ truth }) => truth))];
  const summary = `The representation is less disentangled than the graph allows (${figures}): ${listed(mixed.map((i) => names[i]))} ${agreeing(mixed, 'draws', 'draw')} on learned columns that the mask rules out.`;
  return { summary, outcome: mixed.length === names.length ? 'bad' : 'partial' };
}

function withoutGraph(evidence: Evidence): Summary {
  const { linear, names, varies, correlation } = evidence;
  const mixed = names.filter((_, i) => {
    const column = linear.matching[i];
    const size = column === null ? 0 : Math.abs(linear.correlations[i][column]);
    return varies[i] && (size < RECOVERED || (correlation === 'pearson' && linear.r[i] - size > MIXED_GAP));
  });
  if (mixed.length === 0) {
    return {
      summary: `Every true latent is recovered by a learned column of its own (MCC ${figure(linear.mcc)}).`,
      outcome: 'good',
    };
  }
  const lost = unrecovered(evidence);
  if (lost) return { ...lost, summary: `The representation is not disentangled: ${lost.summary}` };
  const summary = `The true latents are recovered up to a linear map (R ${figure(mean(linear.r))}), but ${listed(mixed)} ${agreeing(mixed, 'is', 'are')} spread over several learned columns (MCC ${figure(linear.mcc)}). Give a model to see whether its graph allows better.`;
  return { summary, outcome: 'partial' };
}

function unrecovered({ linear, names, varies }: Evidence): Summary | undefined {
  const lost = [...names.keys()].filter((i) => varies[i] && linear.r[i] < RECOVERED);
  if (lost.length === 0) return undefined;
  const least = figure(Math.min(...lost.map((i) => linear.r[i])));
  return {
    summary: `even all learned columns together do not recover ${listed(lost.map((i) => names[i]))} linearly (R ${agreeing(lost, '', 'down to ')}${least}).`,
    outcome: 2 * lost.length > names.length ? 'bad' : 'partial',
  };
}

function ofSlots({ variant, score, names, r2, matching, baseline }: SlotScores, reordered: boolean): Summary {
  if (reordered) {
    return {
      summary: `The true slots are recovered, but in an order that changes from sample to sample, which SIS counts as lost (SIS ${figure(score)}). If they are objects of one kind, score with --interchangeable.`,
      outcome: 'unknown',
    };
  }
  const missed = names.filter((_, i) => r2[i][matching[i] - 1] < SLOT_RECOVERED);
  const leaking = names.filter((_, i) =>
    r2[i].some((value, j) => j !== matching[i] - 1 && value > SLOT_LEAK + (baseline ?? 0)),
  );
  const sharing = names.filter((_, i) => matching.indexOf(matching[i]) !== matching.lastIndexOf(matching[i]));
  const value = `${variant} ${figure(score)}`;
  if (missed.length + leaking.length === 0) {
    const shared = sharing.length > 0 ? `, though ${listed(sharing)} share theirs` : '';
    return {
      summary: `Each true slot is recovered by one learned slot and by no other${shared} (${value}).`,
      outcome: 'good',
    };
  }
  const faults = [
    missed.length > 0 && `no single learned slot recovers ${listed(missed)}`,
    leaking.length > 0 && `${listed(leaking)} ${agreeing(leaking, 'shows', 'show')} in more than one learned slot`,
  ];
  return {
    summary: `The slots are not disentangled (${value}): ${faults.filter(Boolean).join(', and ')}.`,
    outcome: score < 0.5 ? 'bad' : 'partial',
  };
}

export function summariseAgreement({ median, runs }: Agreement): Summary {
  const subject = `The ${runs.length} runs`;
  return median >= RECOVERED
    ? {
        summary: `${subject} find the same latents up to order and scale (UDR ${figure(median)}). That is needed for disentanglement, but does not prove it.`,
        outcome: 'good',
      }
    : {
        summary: `${subject} find different latents (UDR ${figure(median)}), so they are not all completely disentangled.`,
        outcome: 'partial',
      };
}

function figure(value: number): string {
  return value.toFixed(3);
}
