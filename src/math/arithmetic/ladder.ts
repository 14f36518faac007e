import { Budget } from '../budget.js';
import { Imprecise, type Arithmetic, type Meter } from './arithmetic.js';
import { BoundedArithmetic } from './bounded.js';
import { decimals } from './decimals.js';
import { ExactArithmetic } from './exact.js';
import { WIDE_DOUBLES } from './wide-doubles.js';

/** A computation that can run in any arithmetic. Its result must not hold that arithmetic's numbers. */
export type Question<R> = <T>(field: Arithmetic<T>) => R;

export interface Answer<R> {
  readonly result: R;
  /** Whether no number had to be taken for zero on trust. */
  readonly proved: boolean;
}

const LEAST_DIGITS = 40;
/** Relative errors are doubles, so they cannot be much below 1e-300. */
const MOST_DIGITS = 290;

/** Ever more precise arithmetics: doubles, fractions, then more and more digits. */
export class Ladder {
  readonly meter: Meter = { budget: Budget.ofSeconds(0), beliefs: 0, absorptions: 0 };
  private readonly doubles = new BoundedArithmetic(WIDE_DOUBLES, this.meter);
  private readonly rungs: (() => Arithmetic<unknown>)[] = [() => this.doubles];

  /**
   * `decades` is how many powers of ten the constants lie from 1, so that none of them can hide in a rounding error.
   * Without it, the numbers come from elsewhere and only doubles are tried.
   */
  constructor(decades?: number) {
    if (decades === undefined) return;
    this.rungs.push(once(() => new ExactArithmetic(this.meter)));
    for (let digits = LEAST_DIGITS + 2 * Math.ceil(decades); ; digits *= 2) {
      this.rungs.push(once(() => new BoundedArithmetic(decimals(Math.min(digits, MOST_DIGITS)), this.meter)));
      if (digits >= MOST_DIGITS) break;
    }
  }

  /** For work that relies on certain nonzeros only, or that judges nothing. */
  inDoubles<R>(budget: Budget, question: Question<R>): R {
    this.meter.budget = budget;
    return question(this.doubles);
  }

  /**
   * Climbs until the answer is certain, or has been reached in two arithmetics: a true zero shrinks as digits are
   * added, while a small number shows itself. Results for which `isDoubtful` is false need no second opinion. Throws
   * `Imprecise` if no arithmetic can tell.
   */
  decide<R>(budget: Budget, question: Question<R>, isDoubtful: (result: R) => boolean = () => true): Answer<R> {
    let answer: Answer<R> | undefined;
    for (const rung of this.rungs) {
      Object.assign(this.meter, { budget, beliefs: 0, absorptions: 0 });
      try {
        const isSecondOpinion = answer !== undefined;
        answer = { result: question(rung()), proved: this.meter.beliefs === 0 };
        if (answer.proved || isSecondOpinion || !isDoubtful(answer.result)) return answer;
      } catch (error) {
        if (!(error instanceof Imprecise)) throw error;
      }
    }
    if (answer && this.rungs.length === 1) return answer;
    throw new Imprecise();
  }
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
