import { Imprecise } from '../math/arithmetic/arithmetic.js';
import { OutOfTime } from '../math/budget.js';
import { ExpressionError } from '../model/expression-graph.js';
import type { Verdict, Witness } from './report.js';

/** A question that cannot be answered for this model. The message says why, as the reason of an `unknown`. */
export class Undecidable extends Error {}

export function proved(reason: string): Verdict {
  return { status: 'holds', evidence: 'exact', reason };
}

export function refuted(reason: string, witness: Witness, remedy?: string): Verdict {
  return { status: 'fails', evidence: 'exact', reason, witness, remedy };
}

export function unknown(reason: string): Verdict {
  return { status: 'unknown', evidence: 'none', reason };
}

/** The same verdict, resting on what was seen at this many points instead of on a proof. */
export function sampled(verdict: Verdict, samples: number): Verdict {
  return { ...verdict, evidence: 'sampled', samples };
}

/** The result of the work, or what `otherwise` makes of the reason why there is none. */
export function attempt<R>(work: () => R, otherwise: (reason: string) => R): R {
  try {
    return work();
  } catch (error) {
    if (error instanceof Imprecise) return otherwise('Rounding errors hide the answer at the highest precision.');
    if (error instanceof OutOfTime || error instanceof Undecidable || error instanceof ExpressionError)
      return otherwise(error.message);
    throw error;
  }
}

export function verdictOf(decide: () => Verdict): Verdict {
  return attempt(decide, unknown);
}
