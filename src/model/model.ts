import type { Rational } from '../math/rational.js';
import type { ExpressionGraph, NodeId } from './expression-graph.js';
import type { Network } from './network.js';

/** A resolved model: no loops, arrays or named values are left. Indices start at 0; names are as the user sees them. */
export interface Model {
  readonly expressions: ExpressionGraph;
  readonly latents: readonly Latent[];
  readonly actions: readonly Action[];
  readonly regimes: readonly Regime[];
  /** Every latent is in exactly one. In the order of their first latents. */
  readonly factors: readonly Factor[];
  /** Edges written with `->` or `graph`. Those of `next` are derived by the analysis. */
  readonly edges: readonly EdgeGroup[];
  readonly generator?: Generator;
  /** The standard deviation of the noise on each observed coordinate. */
  readonly observationNoise: number;
  /** From `tolerance`: what a check counts as zero unless it is told otherwise. */
  readonly tolerance?: number;
  readonly constraints: readonly Constraint[];
  readonly claims: readonly Claim[];
}

/** A piece of source text, in UTF-16 offsets; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Expression {
  readonly node: NodeId;
  readonly span: Span;
}

export type Domain =
  | { readonly kind: 'real' }
  /** Open at both ends. Bounds that are not rational, such as pi, are rounded to doubles. */
  | { readonly kind: 'interval'; readonly low: Rational; readonly high: Rational }
  /** Distinct values. Only actions are finite; a one-hot flag has the values 0 and 1. */
  | { readonly kind: 'finite'; readonly values: readonly Rational[] };

export interface Action {
  /** Such as `push` or `a[2]`, without quotes. */
  readonly name: string;
  readonly domain: Domain;
  /** The name in its declaration, which all elements of an array share. */
  readonly span: Span;
}

export interface Latent extends Action {
  /** From `next`. */
  readonly mean?: Expression;
  /** From `noise`: the standard deviation, `DEFAULT_NOISE` if not given. */
  readonly noise?: Expression;
}

export const DEFAULT_NOISE = 0.01;

/** One-hot flags: exactly one is 1, or at most one where there is a control. */
export interface Regime {
  readonly name: string;
  readonly actions: readonly number[];
  readonly control: boolean;
  readonly span: Span;
}

export interface Factor {
  readonly name: string;
  /** In increasing order. */
  readonly latents: readonly number[];
  /** The name in its `factor` statement, or the declaration of a latent that is a factor of its own. */
  readonly span: Span;
}

/** Edges from every parent to every child: one turn of an edge statement's loop, or one row of a `graph` matrix. */
export interface EdgeGroup {
  readonly kind: 'time' | 'action';
  readonly parents: readonly number[];
  readonly children: readonly number[];
  /** A matrix row also says that the child has no other parents of this kind. */
  readonly exhaustive: boolean;
  /** The whole statement. */
  readonly span: Span;
}

export type Generator = ExpressionGenerator | NetworkGenerator;

interface GeneratorOutputs {
  /** The observed coordinates, such as `x` or `px[1, 2]`. */
  readonly outputNames: readonly string[];
  /** The observed names in order, each covering the next product-of-`shape` coordinates; a scalar's shape is empty. */
  readonly arrays: readonly { readonly name: string; readonly shape: readonly number[]; readonly span: Span }[];
}

/** Its expressions read latents only, at lag 1. */
export interface ExpressionGenerator extends GeneratorOutputs {
  readonly kind: 'expressions';
  readonly outputs: readonly NodeId[];
}

export interface NetworkGenerator extends GeneratorOutputs {
  readonly kind: 'network';
  readonly network: Network;
  /** The latent that feeds each of the network's inputs. */
  readonly inputs: readonly number[];
}

/** From `where`: `node relation 0`, over latents and actions at lag 1. */
export interface Constraint extends Expression {
  readonly relation: '>' | '>=' | '==' | '!=';
}

/** `H${n}` for a whole n of at least 2. */
export type IndependenceType = 'D' | 'M' | 'S' | 'O' | `H${number}`;

/** From `expect`. The span is the whole statement. */
export type Claim =
  | { readonly kind: 'identified'; readonly latents: readonly number[]; readonly span: Span }
  | { readonly kind: 'independent' | 'identifiable'; readonly type: IndependenceType; readonly span: Span };

/** Something to tell the author about a place in the source. */
export interface Finding {
  readonly severity: 'error' | 'warning' | 'info';
  /** Stable and kebab-case, such as `unknown-name`. */
  readonly code: string;
  /** What was seen and what to do. */
  readonly message: string;
  readonly span: Span;
  /** What a quick fix needs to know, as JSON. */
  readonly data?: Readonly<Record<string, unknown>>;
}
