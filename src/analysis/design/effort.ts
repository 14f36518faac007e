import { OutOfTime, withinBudget, type Budget } from '../../math/budget.js';

/** Hears of a search's work, in steps of about one operation, and throws to stop it. */
export type Spend = (steps: number) => void;

/** Limits searches by counting their steps, so that results do not depend on the clock until the budget ends. */
export class Effort {
  constructor(
    private readonly budget: Budget,
    private stepsLeft: number,
  ) {}

  /** Runs a search with this fraction of the steps that are left. Gives `undefined` if it did not finish. */
  attempt<T>(fraction: number, search: (spend: Spend) => T): T | undefined {
    const floor = this.stepsLeft * (1 - fraction);
    return withinBudget(() =>
      search((steps) => {
        this.budget.spend(steps);
        if ((this.stepsLeft -= steps) < floor) throw new OutOfTime();
      }),
    );
  }
}
