/** Thrown by a search whose time is up. Whoever owns the question catches it and answers `unknown`. */
export class OutOfTime extends Error {
  constructor(message = 'The time ran out; a larger budget may decide it.') {
    super(message);
  }
}

const WORK_BETWEEN_CLOCK_READINGS = 2000;

/** A deadline that long loops report their work to. */
export class Budget {
  private work = 0;
  private exhausted = false;

  private constructor(
    private readonly deadline: number,
    private readonly isCancelled: () => boolean,
    private readonly parent?: Budget,
  ) {}

  static ofSeconds(seconds: number, isCancelled: () => boolean = () => false): Budget {
    return new Budget(performance.now() + 1000 * seconds, isCancelled);
  }

  /** A part of the time that is left, so that one hard question cannot starve those after it. */
  share(fraction: number): Budget {
    return new Budget(performance.now() + 1000 * this.secondsLeft * fraction, this.isCancelled, this);
  }

  get secondsLeft(): number {
    return this.isCancelled() ? 0 : Math.max(0, this.deadline - performance.now()) / 1000;
  }

  /** Whether this budget or a share of it has stopped a search. */
  get ranOut(): boolean {
    return this.exhausted;
  }

  /** Counts steps of about one arithmetic operation each, and throws `OutOfTime` once the deadline has passed. */
  spend(steps = 1): void {
    this.work += steps;
    if (this.work < WORK_BETWEEN_CLOCK_READINGS) return;
    if (this.secondsLeft === 0) this.giveUp();
    this.work = 0;
  }

  /** Stops a search that is known not to fit. */
  giveUp(reason?: string): never {
    this.exhausted = true;
    if (this.parent) this.parent.giveUp(reason);
    throw new OutOfTime(reason);
  }
}

/** The result of the search, or `undefined` if it ran out of time. */
export function withinBudget<T>(search: () => T): T | undefined {
  try {
    return search();
  } catch (error) {
    if (error instanceof OutOfTime) return undefined;
    throw error;
  }
}
