/** What the reader refuses. Each is far above real use, and docs/limits.md lists them. */
export const LIMITS = {
  characters: 10_000_000,
  /** Words, numbers, signs and line ends. Each costs far more to parse than a character of a comment. */
  tokens: 3_000_000,
  /** Characters of a name. */
  name: 2000,
  /** Brackets, signs and powers inside one another. */
  nesting: 64,
  /** Latents, and likewise actions. */
  variables: 10_000,
  /** The values of a finite domain. */
  levels: 10_000,
  outputs: 1_000_000,
  /** Elements of a name that is defined one element at a time. */
  elements: 1_000_000,
  /** Entries of a vector or a matrix. */
  entries: 16_000_000,
  /** Indices of an array. */
  axes: 16,
  /** Turns of the loops in one statement, inner ones included. */
  turns: 10_000_000,
  /** That one statement's loops, or one matrix product, spell out before equal ones are merged. */
  operations: 8_000_000,
  /** Operations in one call of a function, with those of the functions that it calls. */
  expansion: 1_000_000,
  /** Operations to unroll the whole model. */
  steps: 60_000_000,
  lag: 100,
  /** The n of Type Hn. */
  order: 100,
  /** The digits of a literal, and the size of its exponent. */
  digits: 1000,
  findings: 500,
} as const;
