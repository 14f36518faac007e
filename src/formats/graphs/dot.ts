// What a drawing in DOT or dagitty means as a graph.
import { parseDrawing, type Attributes, type Drawing, type DrawnEdges } from './dot-parser.js';
import type { Dialect } from './dot-tokens.js';
import { endsOfMark, FileGraph, tidyName, type EdgeEnd } from './file-graph.js';
import type { GraphOptions } from './graph-options.js';

export function readDot(text: string, file: string, dialect: Dialect, { threshold }: GraphOptions): FileGraph {
  const drawing = parseDrawing(text, file, dialect);
  const graph = new FileGraph(file);
  const labels = labelsOfNumberedNodes(drawing);
  const nodes = new Map<string, number>();
  for (const [id, attributes] of drawing.nodes) {
    const node = graph.node(labels?.get(id) ?? id);
    nodes.set(id, node);
    if (isAction(attributes, dialect)) graph.actions.add(node);
  }
  if (dialect === 'dot' && graph.actions.size > 0 && graph.actions.size === graph.names.length) {
    graph.actions.clear();
    graph.notes.push('Every node is drawn as a box, so boxes do not mark actions here.');
  }

  const visible = drawing.edges.filter(({ attributes }) => !/\binvis/i.test(attributes.get('style') ?? ''));
  if (visible.length < drawing.edges.length)
    graph.notes.push('Invisible edges only steer the layout and are left out.');
  for (const edges of visible) {
    // Whole weights steer Graphviz's layout, but networkx also writes its own weights there.
    const weight = Number.parseFloat(edges.attributes.get(dialect === 'dot' ? 'weight' : 'beta') ?? '');
    const isFraction = dialect === 'dot' && weight > 0 && weight < 1;
    const isMeasured = Number.isFinite(weight) && (threshold !== undefined || isFraction);
    if (isMeasured && !graph.keeps(weight, threshold, () => `line ${edges.line}`)) continue;
    const ends = drawnEnds(edges);
    for (const left of edges.left) {
      for (const right of edges.right) graph.addMarkedEdge(nodes.get(left)!, nodes.get(right)!, ends, edges.line);
    }
  }
  return graph;
}

function isAction(attributes: Attributes, dialect: Dialect): boolean {
  if (dialect === 'dagitty') return ['exposure', 'e', 'source'].some((key) => attributes.has(key));
  return /^(box|rect|rectangle)$/i.test(attributes.get('shape') ?? '');
}

/** igraph and causal-learn number their nodes and keep the names in an attribute. */
function labelsOfNumberedNodes({ nodes }: Drawing): Map<string, string> | undefined {
  if (![...nodes.keys()].every((id) => /^\d+$/.test(id))) return undefined;
  const labels = [...nodes].map(([id, attributes]) => {
    const label = attributes.get('name') ?? attributes.get('label') ?? '';
    return [id, tidyName(label.replaceAll('\\N', id).replace(/\\[nlr]/g, ' ')) || id] as const;
  });
  return new Set(labels.map(([, label]) => label)).size === nodes.size ? new Map(labels) : undefined;
}

/** `dir`, `arrowhead` and `arrowtail` override the mark, as they do in the picture. */
function drawnEnds({ mark, attributes }: DrawnEdges): [EdgeEnd, EdgeEnd] {
  if (mark !== '->' && mark !== '--') return endsOfMark(mark);
  const direction = attributes.get('dir')?.toLowerCase() ?? (mark === '->' ? 'forward' : 'none');
  const end = (shownWith: string, attribute: string): EdgeEnd => {
    const shape = attributes.get(attribute)?.toLowerCase();
    if ((direction !== shownWith && direction !== 'both') || shape === 'none') return 'tail';
    return shape === 'odot' ? 'circle' : 'arrow';
  };
  return [end('back', 'arrowtail'), end('forward', 'arrowhead')];
}
