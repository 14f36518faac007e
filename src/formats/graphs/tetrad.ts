// The text that Tetrad, causal-cmd and causal-learn print for a graph.
import { decimalOf, quoteCell } from '../tables/cells.js';
import { EDGE_MARK, endsOfMark, FileGraph } from './file-graph.js';
import type { GraphOptions } from './graph-options.js';

/** Properties such as `dd nl` and bootstrap frequencies may follow the second name. */
const EDGE = new RegExp(`^(?:\\d+\\.\\s+)?(.+?)\\s(${EDGE_MARK})\\s(.+)$`);
/** In a time-lag graph `X:1` is X one step earlier. */
const LAGGED_NAME = /^(.+):([1-9]\d*)$/;

export function readTetrad(text: string, file: string, { threshold }: GraphOptions): FileGraph {
  const graph = new FileGraph(file);
  const { nodes, edges } = sections(text);
  const listed = nodes
    .flatMap((line) => line.split([';', ','].find((separator) => line.includes(separator)) ?? ' '))
    .map(bareName)
    .filter(Boolean);
  const declared = new Set(listed);
  const timed = (name: string) => {
    const [, base, lag] = LAGGED_NAME.exec(name) ?? [];
    return declared.has(base) ? { base, lag: Number(lag) } : { base: name, lag: 0 };
  };
  graph.lagged = listed.some((name) => timed(name).lag > 0);
  for (const name of listed) graph.node(timed(name).base);

  for (const { content, line } of edges) {
    const [, from, mark, rest] = EDGE.exec(content) ?? [];
    if (!mark) throw graph.error(line, `expected an edge such as '1. X1 --> X2', but found ${quoteCell(content)}.`);
    const [left, right] = [bareName(from), leadingName(rest, declared)].map((name) => {
      if (!declared.has(name)) throw graph.error(line, `${quoteCell(name)} is not among the Graph Nodes.`);
      return timed(name);
    });
    // Tetrad has chosen the edges that it lists, but one of its ensembles keeps any edge that was ever seen.
    const frequency = frequencyOf(mark, rest);
    const isOpen = frequency !== undefined && (threshold !== undefined || frequency <= 0.5);
    if (isOpen && !graph.keeps(frequency, threshold, () => `line ${line}`)) continue;
    const ends = endsOfMark(mark);
    graph.addMarkedEdge(graph.node(left.base), graph.node(right.base), ends, line);
    const [parent, child] = ends[1] === 'arrow' ? [left, right] : [right, left];
    if (graph.lagged && parent.lag <= child.lag) {
      throw graph.error(
        line,
        `${quoteCell(content)} does not run from an earlier step to a later one. The theory does not cover instantaneous effects: remove the edge, or give it a lag.`,
      );
    }
  }
  return graph;
}

/** How often resampling gave this very edge, from `[X1 --> X2 dd nl]:0.4;[X1 <-- X2]:0.1;[no edge]:0.5;`. */
function frequencyOf(mark: string, rest: string): number | undefined {
  const shares = [...rest.matchAll(/\[([^[\]]*)\]:(\d+(?:[.,]\d+)?)/g)].filter(([, edge]) =>
    edge.includes(` ${mark} `),
  );
  return shares.length === 0 ? undefined : shares.reduce((sum, [, , share]) => sum + Number(decimalOf(share)), 0);
}

function sections(text: string): { nodes: string[]; edges: { content: string; line: number }[] } {
  const nodes: string[] = [];
  const edges: { content: string; line: number }[] = [];
  let section = '';
  text.split('\n').forEach((whole, i) => {
    let content = whole.trim().replace(/\s+/g, ' ');
    const heading = /^(?:Graph (Nodes|Edges) ?:|[A-Z][^:]*:$|\w+ triples\b.*|={5,})/i.exec(content);
    if (heading) [section, content] = [heading[1]?.toLowerCase() ?? '', content.slice(heading[0].length).trim()];
    if (content === '') return;
    if (section === 'nodes') nodes.push(content);
    if (section === 'edges') edges.push({ content, line: i + 1 });
  });
  return { nodes, edges };
}

/** Tetrad puts the names of unmeasured nodes in parentheses. */
function bareName(name: string): string {
  return name.trim().replace(/^\((.*)\)$|^"(.*)"$/, '$1$2');
}

/** The longest declared name that the text starts with, since names may hold spaces. */
function leadingName(text: string, declared: ReadonlySet<string>): string {
  const words = text.split(' ', 32);
  const candidates = words.map((_, i) => bareName(words.slice(0, i + 1).join(' ')));
  return candidates.findLast((name) => declared.has(name)) ?? candidates[0];
}
