import { listed } from '../analysis/wording.js';
import { bitsToRows, type BitMatrix } from '../math/bit-matrix.js';
import { range } from '../math/partition.js';
import { mean } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import { graphErrors, type Graphs } from './graph-distance.js';
import { linearScores, type Correlation } from './linear-scores.js';
import { matchedFirst, type Matching } from './matching.js';
import { constantColumns, requireSameSamples, toSamples, type Latents } from './samples.js';
import type { Scores } from './scores.js';
import { areOnlyReordered, slotScores, type SlotOptions } from './slot-scores.js';
import { summarise } from './summary.js';

export interface ScoreOptions {
  /** For MCC and the matching. R and R_con are linear either way. */
  readonly correlation?: Correlation;
  /** The true graphs and their mask, for R_con. */
  readonly graphs?: Required<Graphs> & { readonly mask: BitMatrix };
  /** Over the learned columns in their own order, for SHD. */
  readonly learnedGraphs?: Graphs;
  /** For SIS. */
  readonly slots?: SlotOptions;
}

/** Every score that the options allow, with the matrices behind them. `columnNames` name the latents. */
export function scoreRepresentation(trueLatents: Latents, learnedLatents: Latents, options: ScoreOptions = {}): Scores {
  const { correlation = 'pearson', graphs, learnedGraphs } = options;
  const [truth, learned] = [toSamples(trueLatents, 'the truth'), toSamples(learnedLatents, 'the representation')];
  requireSameSamples(truth, learned);
  if (graphs && graphs.mask.rows !== truth.columns) {
    throw new InputError(`The model has ${graphs.mask.rows} latents, but ${truth.name} has ${truth.columns} columns.`);
  }
  const names = trueLatents.columnNames ?? range(truth.columns).map((i) => `z[${i + 1}]`);
  const learnedNames = learnedLatents.columnNames ?? range(learned.columns).map((j) => `ẑ[${j + 1}]`);

  const linear = linearScores(truth, learned, correlation, graphs?.mask);
  const { matching, masked } = linear;
  const hasGraphs = graphs && (learnedGraphs?.time ?? learnedGraphs?.action);
  const errors = hasGraphs ? graphErrors(graphs, learnedGraphs!, matching, learned.columns) : null;
  const slots = options.slots ? slotScores(truth, learned, options.slots) : null;
  const reordered = slots !== null && areOnlyReordered(truth, learned, options.slots!, slots);
  const notes = [
    ...(trueLatents.notes ?? []),
    ...(learnedLatents.notes ?? []),
    ...constantColumns(truth),
    ...constantColumns(learned),
    ...unmatched(matching, names, learnedNames),
  ];
  if (slots && slots.samples < truth.rows) {
    notes.push(`${slots.variant} uses ${slots.samples.toLocaleString('en')} of the samples, spread evenly.`);
  }
  const varies = [...truth.scales].map((scale) => scale > 0);
  return {
    mcc: linear.mcc,
    r: mean(linear.r),
    rCon: masked ? mean(masked.rCon) : null,
    sis: slots?.score ?? null,
    shd: errors && errors.missing + errors.extra,
    permutation: matching.map((column) => (column === null ? null : column + 1)),
    ...summarise({ linear, slots, reordered, names, learnedNames, varies, samples: truth.rows, correlation }),
    notes,
    samples: truth.rows,
    correlation,
    latents: matching.map((column, i) => ({
      name: names[i],
      correlation: column === null ? null : Math.abs(linear.correlations[i][column]),
      r: linear.r[i],
      rCon: masked?.rCon[i] ?? null,
    })),
    learnedNames,
    correlations: linear.correlations,
    mixing: linear.mixing,
    mask: graphs ? bitsToRows(graphs.mask) : null,
    violations: masked?.violations.map(({ truth, learned }) => ({ truth: truth + 1, learned: learned + 1 })) ?? [],
    graphErrors: errors,
    slots,
  };
}

function unmatched(matching: Matching, names: readonly string[], learnedNames: readonly string[]): string[] {
  const left = names.filter((_, i) => matching[i] === null);
  if (left.length > 0) return [`True latents left unmatched, which count in R but not in MCC: ${listed(left, 12)}.`];
  const spare = matchedFirst(matching, learnedNames.length).slice(names.length);
  return spare.length > 0
    ? [
        `Learned columns left unmatched, which only R uses: ${listed(
          spare.map((j) => learnedNames[j]),
          12,
        )}.`,
      ]
    : [];
}
