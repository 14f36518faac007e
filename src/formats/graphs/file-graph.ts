import { InputError } from '../../model/input-error.js';
import { NeedsDecision } from '../needs-decision.js';
import { quoteCell } from '../tables/cells.js';

export const MAX_NODES = 10_000;
const MAX_EDGES = 4_000_000;

/** What one end of an edge looks like. A circle is what discovery algorithms draw where they could not decide. */
export type EdgeEnd = 'tail' | 'arrow' | 'circle';

/** A directed graph as a file gives it, with nodes in the file's order. Every format's reader fills one. */
export class FileGraph {
  readonly names: string[] = [];
  readonly children: Set<number>[] = [];
  readonly actions = new Set<number>();
  /** How the file was read, where the reader had a choice. */
  readonly notes: string[] = [];
  /** Whether the file itself says that its edges cross a step. */
  lagged = false;
  /** Whether any edge had a weight for a threshold to judge. */
  weighted = false;
  private readonly positions = new Map<string, number>();
  private edgesSeen = 0;

  constructor(readonly file: string) {}

  /** The node of this name, added if it is new. */
  node(written: string): number {
    const known = this.find(written);
    if (known !== undefined) return known;
    const name = tidyName(written);
    if (name === '') throw new InputError(`${this.file} has a node without a name.`);
    if (this.names.length === MAX_NODES) throw tooLarge(this.file, MAX_NODES, 'nodes');
    this.positions.set(name, this.names.length);
    this.children.push(new Set());
    return this.names.push(name) - 1;
  }

  find(written: string): number | undefined {
    return this.positions.get(written) ?? this.positions.get(tidyName(written));
  }

  addEdge(parent: number, child: number): void {
    if (++this.edgesSeen > MAX_EDGES) throw tooLarge(this.file, MAX_EDGES, 'edges');
    this.children[parent].add(child);
  }

  /** Adds an edge that has one arrowhead, and explains why any other kind cannot be used. */
  addMarkedEdge(left: number, right: number, [leftEnd, rightEnd]: readonly [EdgeEnd, EdgeEnd], line: number): void {
    if (leftEnd === 'tail' && rightEnd === 'arrow') return this.addEdge(left, right);
    if (leftEnd === 'arrow' && rightEnd === 'tail') return this.addEdge(right, left);
    const [a, b] = [left, right].map((node) => quoteCell(this.names[node]));
    const problem =
      leftEnd === 'circle' || rightEnd === 'circle'
        ? 'is only partly oriented: a circle leaves its direction open. Decide which way it points'
        : leftEnd === 'tail'
          ? 'is undirected, and the verdict depends on its direction. Decide which way it points'
          : 'is bidirected, which usually stands for a hidden common cause. Add that cause as a node';
    throw this.error(
      line,
      `the edge between ${a} and ${b} ${problem}, or write two directed edges if each acts on the other.`,
    );
  }

  /** Whether an entry of this size is an edge. Without a threshold only 0 and 1 can be told. */
  keeps(weight: number, threshold: number | undefined, place: () => string): boolean {
    this.weighted = true;
    if (threshold !== undefined) return Math.abs(weight) > threshold;
    if (weight === 0 || weight === 1) return weight === 1;
    const kind = weight > 0 && weight < 1 ? 'an edge probability or a weight' : 'a weight';
    throw new NeedsDecision(
      'threshold',
      `${this.file}, ${place()}: ${+weight.toPrecision(6)} is neither 0 nor 1, so it is ${kind}, and the verdict depends on which edges count. Add --threshold T to keep those above T in absolute value, such as 0.5 for probabilities or 0 for every nonzero weight.`,
    );
  }

  error(line: number, message: string): InputError {
    return new InputError(`${this.file}, line ${line}: ${message}`);
  }
}

export function tooLarge(file: string, limit: number, what: string): InputError {
  return new InputError(`${file} has more than ${limit.toLocaleString('en')} ${what}, which is the limit.`);
}

/** Names that look the same are the same, as in the model language. */
export function tidyName(written: string): string {
  return written
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .normalize();
}

/** The source of a pattern for the edge marks of DOT, dagitty and Tetrad: `->`, `<->`, `--`, `-->`, `o->`, `@-@`. */
export const EDGE_MARK = '(?:[<o@]-{1,3}[>o@]?|-{1,3}[>o@]|-{2,3})';

export function endsOfMark(mark: string): [EdgeEnd, EdgeEnd] {
  const end = (sign: string): EdgeEnd => (sign === '-' ? 'tail' : sign === '<' || sign === '>' ? 'arrow' : 'circle');
  return [end(mark[0]), end(mark.at(-1)!)];
}
