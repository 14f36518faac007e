// The syntax tree. Every node is its own span.
import type { Span } from '../../model/model.js';
import type { Binding } from '../binding.js';

export interface Name extends Span {
  readonly kind: 'name';
  /** Normalised, without quotes. */
  readonly text: string;
  readonly quoted: boolean;
  /** Set by `bindNames`, except on built-in and unknown names. */
  binding?: Binding;
}

export type Operator = '+' | '-' | '*' | '/' | '^' | '.*' | './' | '.^';

export type Expression =
  | Name
  | Call
  | Indexed
  | MatrixLiteral
  | Chain
  | (Span & { readonly kind: 'number' | 'string'; readonly text: string })
  | (Span & { readonly kind: 'negate' | 'transpose' | 'group'; readonly operand: Expression });

/** Operations of one precedence, from left to right. A list, so that a long sum is not a deep tree. */
export interface Chain extends Span {
  readonly kind: 'chain';
  readonly first: Expression;
  readonly rest: readonly { readonly operator: Operator; readonly at: Span; readonly operand: Expression }[];
}

export interface Call extends Span {
  readonly kind: 'call';
  readonly callee: Name;
  readonly operands: readonly Expression[];
  readonly loops: readonly Loop[];
}

export interface Indexed extends Span {
  readonly kind: 'indexed';
  readonly base: Expression;
  readonly indices: readonly Index[];
  /** Set by `bindNames` where all of it, as in `z[1]`, spells one quoted name. */
  binding?: Binding;
}

interface MatrixLiteral extends Span {
  readonly kind: 'matrix';
  readonly rows: readonly (readonly Expression[])[];
  /** Whether it has a `;`. Without one it is a vector, or a list of rows. */
  readonly semicolons: boolean;
}

export interface Range extends Span {
  readonly kind: 'range';
  readonly from?: Expression;
  readonly to?: Expression;
}

export type Index = Expression | Range;

export interface Loop extends Span {
  readonly variable: Name;
  readonly from: Expression;
  readonly to: Expression;
}

/** A name with its sizes, where it is declared, or else with its indices. */
export interface Target extends Span {
  readonly name: Name;
  readonly indices: readonly Index[];
  /** As on `Indexed`. */
  binding?: Binding;
}

export type DomainSyntax = Span &
  (
    | { readonly kind: 'interval'; readonly low: Expression; readonly high: Expression }
    | { readonly kind: 'set'; readonly values: readonly Index[] }
    | { readonly kind: 'onehot'; readonly control: boolean }
  );

export type Relation = '<' | '<=' | '>' | '>=' | '==' | '!=';

export interface Comparison {
  readonly left: Expression;
  readonly relation: Relation;
  readonly right: Expression;
}

export type StatementBody =
  | { readonly kind: 'latent' | 'action'; readonly names: readonly Target[]; readonly domain?: DomainSyntax }
  | {
      readonly kind: 'param' | 'let' | 'observe';
      readonly target: Target;
      readonly parameters?: readonly Name[];
      readonly value: Expression;
    }
  | { readonly kind: 'factor'; readonly target: Target; readonly members: readonly Target[] }
  | { readonly kind: 'edge'; readonly parents: readonly Target[]; readonly children: readonly Target[] }
  | { readonly kind: 'graph'; readonly of: 'time' | 'action'; readonly value: Expression }
  /** `noise observe` has no targets. */
  | { readonly kind: 'next' | 'noise'; readonly targets: readonly Target[]; readonly value: Expression }
  | { readonly kind: 'tolerance'; readonly value: Expression }
  | { readonly kind: 'where'; readonly comparisons: readonly Comparison[] }
  /** `expect identified all` has no targets. */
  | { readonly kind: 'identified'; readonly targets: readonly Target[] }
  | { readonly kind: 'independent' | 'identifiable'; readonly type: Name }
  /** A statement that could not be parsed, with the names that it seems to declare and the others in it. */
  | {
      readonly kind: 'broken';
      readonly keyword?: string;
      readonly declares: readonly Name[];
      readonly mentions: readonly Name[];
    };

export type Statement = StatementBody & Span & { readonly loops: readonly Loop[] };

export type StatementOf<Kind extends Statement['kind']> = Statement & { readonly kind: Kind };

export function ofKind<Kind extends Statement['kind']>(
  statements: readonly Statement[],
  ...kinds: Kind[]
): StatementOf<Kind>[] {
  return statements.filter((statement): statement is StatementOf<Kind> => kinds.includes(statement.kind as Kind));
}
