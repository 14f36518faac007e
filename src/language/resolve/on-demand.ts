import type { Span } from '../../model/model.js';
import { ALREADY_REPORTED, Problem, quote } from '../problem.js';
import type { Context } from './context.js';

/** Something that is worked out when it is first needed, which lets statements come in any order. */
export interface Lazy<Result> {
  readonly name: () => string;
  readonly at: Span;
  readonly compute: () => Result;
  state?: 'running' | 'done' | 'failed';
  result?: Result;
}

const MOST_NESTED = 8;
const POSTPONED = new Error('Postponed');

/**
 * Works out lazy values and finds cycles among them. A chain of definitions may be longer than the call stack is deep,
 * so past a small depth the work is abandoned, the innermost value is worked out first, and the others are run again.
 */
export class OnDemand {
  private readonly waiting: Lazy<unknown>[] = [];
  private nested = 0;

  constructor(private readonly context: Context) {}

  get<Result>(lazy: Lazy<Result>, usedAt: Span): Result {
    if (lazy.state === 'running') throw this.cycle(lazy, usedAt);
    if (!lazy.state) {
      lazy.state = 'running';
      this.waiting.push(lazy);
      if (this.nested === MOST_NESTED) throw POSTPONED;
      if (this.nested > 0) this.runInnermost();
      else this.runAll();
    }
    if (lazy.state !== 'done') throw ALREADY_REPORTED;
    return lazy.result as Result;
  }

  private runAll(): void {
    while (this.waiting.length > 0) {
      try {
        this.runInnermost();
      } catch (thrown) {
        if (thrown !== POSTPONED) throw thrown;
      }
    }
  }

  private runInnermost(): void {
    const lazy = this.waiting.at(-1)!;
    this.nested++;
    try {
      lazy.result = this.context.attempt(lazy.at, lazy.compute);
    } finally {
      this.nested--;
    }
    lazy.state = lazy.result === undefined ? 'failed' : 'done';
    this.waiting.pop();
  }

  private cycle(lazy: Lazy<unknown>, at: Span): Problem {
    const between = this.waiting.slice(this.waiting.indexOf(lazy) + 1);
    const names = [...new Set(between.slice(0, 6).map(({ name }) => name()))].filter((name) => name !== lazy.name());
    const through =
      names.length === 0 ? '' : `, through ${names.map(quote).join(', ')}${between.length > 6 ? ' and more' : ''}`;
    const message = `${quote(lazy.name())} is defined by itself${through}. Define it from other values.`;
    return new Problem('circular-definition', message, at);
  }
}
