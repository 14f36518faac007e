// mathjs exports a factory for each class but declares no types for them. Using the factories keeps its 670 kB of
// functions out of the start-up path.
import type { BigNumber, Fraction } from 'mathjs';

declare module 'mathjs' {
  export function createFractionClass(
    dependencies: object,
  ): new (numerator: bigint | number | string, denominator?: bigint) => Fraction;
  export function createBigNumberClass(dependencies: {
    config: { precision: number };
  }): new (value: number | string) => BigNumber;
}
