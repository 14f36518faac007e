import { closestName } from '../../language/names.js';
import { lengthLimitPassedBy } from '../../language/syntax/parse.js';
import { InputError } from '../../model/input-error.js';
import type { ByteSource } from '../byte-source.js';
import { NeedsDecision } from '../needs-decision.js';
import { quoteCell } from '../tables/cells.js';
import { readAdjacency } from './adjacency.js';
import type { FileGraph } from './file-graph.js';
import { numbersOf, readGraphOrMatrix } from './graph-file.js';
import type { GraphOptions } from './graph-options.js';
import { modelText } from './model-text.js';

/** The model that is equivalent to a graph file, and sentences on how the file was read. */
export function importGraph(
  source: ByteSource,
  key: string | undefined,
  options: GraphOptions,
): { text: string; notes: string[] } {
  const content = readGraphOrMatrix(source, key, options);
  const graph =
    'graph' in content
      ? content.graph
      : readAdjacency(source.name, { ...content.matrix, entries: numbersOf(content.matrix) }, options);
  markActions(graph, options);
  const latents = [...graph.names.keys()].filter((node) => !graph.actions.has(node));
  if (latents.length === 0)
    throw new InputError(
      `${graph.file} has no ${graph.names.length === 0 ? 'nodes' : 'latents: every node is an action'}.`,
    );
  if (!options.lagged && !options.selfLoops && !graph.lagged) refuseAcyclic(graph, latents);

  const notes = [describeReading(graph, latents), ...graph.notes];
  if (options.threshold !== undefined) {
    notes.push(
      graph.weighted
        ? `Weights above ${options.threshold} in absolute value are edges.`
        : 'No edge has a weight, so the threshold removes none.',
    );
  }
  if (options.selfLoops) {
    for (const latent of latents) graph.children[latent].add(latent);
    notes.push('Every latent was given an edge from its own past.');
  }
  const text = modelText(graph, notes);
  const limit = lengthLimitPassedBy(text);
  if (limit) throw new InputError(`${graph.file} has too many edges: as a model, it would pass the limit of ${limit}.`);
  return { text, notes };
}

function markActions(graph: FileGraph, options: GraphOptions): void {
  // `--actions a,b` is a likely way to type two names.
  const names = options.actions?.flatMap((name) => (graph.find(name) === undefined ? name.split(',') : name)) ?? [];
  for (const name of names.filter(Boolean)) {
    const node = graph.find(name);
    if (node === undefined) {
      const close = closestName(name, graph.names);
      const hint = close
        ? `Did you mean ${quoteCell(close)}?`
        : `Its nodes are ${graph.names.slice(0, 8).map(quoteCell).join(', ')}${graph.names.length > 8 ? ', …' : '.'}`;
      throw new InputError(`${graph.file} has no node ${quoteCell(name)} to mark as an action. ${hint}`);
    }
    graph.actions.add(node);
  }
  graph.children.forEach((children, parent) => {
    if (options.as === 'action' && children.size > 0) graph.actions.add(parent);
  });
  graph.children.forEach((children, parent) => {
    const action = [...children].find((child) => graph.actions.has(child));
    if (action === undefined) return;
    throw new InputError(
      `${graph.file}: ${quoteCell(graph.names[action])} is marked as an action, but it has an edge from ${quoteCell(graph.names[parent])}. Actions are set from outside: remove the edge, or make the node a latent.`,
    );
  });
}

function refuseAcyclic(graph: FileGraph, latents: readonly number[]): void {
  const edge = sampleEdge(graph, latents);
  if (!edge) return;
  const parentsLeft = new Int32Array(graph.names.length);
  for (const latent of latents) for (const child of graph.children[latent]) parentsLeft[child]++;
  const sorted = latents.filter((latent) => parentsLeft[latent] === 0);
  for (const latent of sorted)
    for (const child of graph.children[latent]) if (--parentsLeft[child] === 0) sorted.push(child);
  if (sorted.length < latents.length) return;
  throw new NeedsDecision(
    'lagged',
    `${graph.file} is acyclic among its latents, with no self-loops. Such a graph usually shows instantaneous effects, which the theory does not cover. If its edges do cross a step, so that ${edge}, add --lagged, or --self-loops if each latent also depends on its own past.`,
  );
}

function describeReading(graph: FileGraph, latents: readonly number[]): string {
  const edge = sampleEdge(graph, latents) ?? sampleEdge(graph, [...graph.actions]);
  const actions = [...graph.actions].sort((a, b) => a - b).map((node) => graph.names[node]);
  const listed =
    actions.length > 6 ? `${actions.slice(0, 5).join(', ')} and ${actions.length - 5} more` : actions.join(', ');
  const except = actions.length === 0 ? '' : ` (except the action${actions.length > 1 ? 's' : ''} ${listed})`;
  return `Nodes are latents${except}, and an edge runs from step t-1 to step t${edge ? `: ${edge}.` : '. This graph has no edges.'}`;
}

/** An edge from one of these nodes, in words. One between two nodes shows the direction, so it is preferred. */
function sampleEdge({ names, children }: FileGraph, parents: readonly number[]): string | undefined {
  const otherChild = (parent: number) => [...children[parent]].find((child) => child !== parent);
  const parent =
    parents.find((node) => otherChild(node) !== undefined) ?? parents.find((node) => children[node].size > 0);
  if (parent === undefined) return undefined;
  return `${names[parent]} at t-1 acts on ${names[otherChild(parent) ?? parent]} at t`;
}
