// In numpy, `z * tanh(z)` works entry by entry. Here it is one number, which then makes every latent a parent of all.
import { groupBy } from '../../math/partition.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Span } from '../../model/model.js';
import { replaceWith } from '../problem.js';
import type { Expression } from '../syntax/tree.js';
import type { Context } from './context.js';
import { itemsOf, type Value } from './values.js';

/** Finds the dot products that were probably meant entry by entry. */
export class DotProducts {
  /** By the length of its vectors, each product's node and the place of its `*`. */
  private readonly known = new Map<number, Map<NodeId, Span>>();

  /** A statement's first turn stands for the others. */
  private readonly examined = new Set<Span>();

  constructor(private readonly context: Context) {}

  /** `left` is the text before the `*`. A transpose there says that the dot product is meant. */
  note(product: NodeId, left: Expression, right: Value, at: Span): void {
    const { length } = itemsOf(right);
    const isMeant = left.kind === 'transpose' || (left.kind === 'call' && left.callee.text === 'transpose');
    if (length < 2 || isMeant || this.context.reads(product) === 0) return;
    if (!this.known.has(length)) this.known.set(length, new Map());
    this.known.get(length)!.set(product, at);
  }

  /** A `*` that gives these entries several products, as one for each row of a layer, is no slip. */
  warnIfSpread(entries: readonly NodeId[], statement: Span): void {
    const products = this.known.get(entries.length);
    if (!products || this.examined.has(statement)) return;
    this.examined.add(statement);
    const [first, last] = [entries[0], entries.at(-1)!].map((entry) => {
      const parts = this.context.graph.reachableFrom([entry]);
      this.context.spend(parts.length, statement);
      return groupBy([...parts.filter((id) => products.has(id))], (id) => products.get(id)!);
    });
    for (const [at, nodes] of first) {
      if (nodes.length > 1 || last.get(at)?.join() !== nodes.join()) continue;
      const message = `This '*' is a dot product: one number, which all ${entries.length} entries then share. Use '.*' to multiply entry by entry, or write a' * b if the dot product is meant.`;
      this.context.warn('spread-product', message, at, replaceWith(at, '.*'));
    }
  }
}
