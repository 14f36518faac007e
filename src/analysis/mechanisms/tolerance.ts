// `--tolerance`: small derivatives count as zero, and the verdicts say so.
import type { Arithmetic } from '../../math/arithmetic/arithmetic.js';
import type { Budget } from '../../math/budget.js';
import { toNumber } from '../../math/rational.js';
import type { Model } from '../../model/model.js';
import type { Verdict } from '../report.js';
import { rounded } from '../wording.js';
import { keepEntries, type Column } from '../../math/arithmetic/columns.js';
import { countedEntries } from './chance-zeros.js';
import type { Partial } from './generator-source.js';

export class Tolerance {
  /** The largest derivative counted as zero so far, as a fraction of its scale. */
  private ignored = 0;
  /** How far each latent usually moves. */
  private readonly log2Spreads: readonly number[];

  constructor(
    model: Model,
    private readonly fraction: number,
  ) {
    this.log2Spreads = model.latents.map(({ domain }) =>
      domain.kind === 'interval' ? Math.log2(toNumber(domain.high.sub(domain.low))) : 0,
    );
  }

  get isSet(): boolean {
    return this.fraction > 0;
  }

  /**
   * Drops what is small beside the column's largest. A higher derivative that is small throughout has no large entry
   * of its own, so it is also measured against the first derivatives that it would change across the domain.
   */
  apply<T>(field: Arithmetic<T>, partial: Partial, column: Column<T>, jacobian: () => Column<T>[]): Column<T> {
    if (!this.isSet) return column;
    const spread = partial.reduce((sum, latent) => sum + this.log2Spreads[latent], 0);
    const changed = partial.map((latent) => log2Largest(field, jacobian()[latent]) + this.log2Spreads[latent] - spread);
    return this.below(field, column, Math.max(log2Largest(field, column), Math.min(...changed)));
  }

  /** As `apply`, but it keeps the entries that are small only by chance. */
  applyToJacobian<T>(field: Arithmetic<T>, columns: Column<T>[], budget: Budget): Column<T>[] {
    if (!this.isSet) return columns;
    const sized = columns.map((column) => {
      const scale = log2Largest(field, column);
      return { ...column, sizes: column.values.map((value) => 2 ** (field.log2Size(value) - scale) / this.fraction) };
    });
    return countedEntries(sized, budget).map((counts, latent) => {
      const { rows, values, sizes } = sized[latent];
      for (const size of sizes.filter((size, i) => size < 1 && !counts[i]))
        this.ignored = Math.max(this.ignored, size * this.fraction);
      return { rows: rows.filter((_, i) => counts[i]), values: values.filter((_, i) => counts[i]) };
    });
  }

  /** Drops the entries that are small beside 2^scale. */
  below<T>(field: Arithmetic<T>, column: Column<T>, scale: number): Column<T> {
    if (!this.isSet) return column;
    return keepEntries(column, (value) => {
      const size = 2 ** (field.log2Size(value) - scale);
      if (size < this.fraction) this.ignored = Math.max(this.ignored, size);
      return size >= this.fraction;
    });
  }

  qualify(verdict: Verdict): Verdict {
    if (!this.isSet || verdict.status === 'unknown') return verdict;
    const ignored = rounded(this.ignored, 3);
    return {
      ...verdict,
      evidence: 'approximate',
      ignored,
      reason: `${verdict.reason} ${ignoredText(ignored)}`,
    };
  }
}

export const ignoredText = (ignored: number) =>
  `Derivatives up to ${ignored} of their column's largest were counted as zero.`;

export function log2Largest<T>(field: Arithmetic<T>, { values }: Column<T>): number {
  return values.reduce((largest, value) => Math.max(largest, field.log2Size(value)), -Infinity);
}
