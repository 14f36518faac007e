import { quoteName, splitElement } from '../../language/names.js';
import type { FileGraph } from './file-graph.js';

const LINE_WIDTH = 100;

/** A model with the graph's nodes in their order and under their names, and the notes as its opening comment. */
export function modelText(graph: FileGraph, notes: readonly string[]): string {
  const all = [...graph.names.keys()];
  const latents = all.filter((node) => !graph.actions.has(node));
  const actions = all.filter((node) => graph.actions.has(node));
  const elements = arrayElements(graph, [latents, actions]);
  const scalars = graph.names.map(quoteName);

  /** Elements that follow each other become a range. A declaration gives the array's size instead. */
  const written = (nodes: readonly number[], declaring = false) => {
    const parts: string[] = [];
    for (let at = 0; at < nodes.length; at++) {
      const first = elements.get(nodes[at]);
      if (!first) {
        parts.push(scalars[nodes[at]]);
        continue;
      }
      let last = first.index;
      const continues = (next = elements.get(nodes[at + 1])) => next?.array === first.array && next.index === last + 1;
      for (; continues(); at++) last++;
      parts.push(`${first.array}[${declaring || last === first.index ? last : `${first.index}..${last}`}]`);
    }
    return parts;
  };
  const edgesFrom = (parents: readonly number[]) =>
    parents.flatMap((parent) =>
      wrap(`${written([parent])[0]} -> `, written([...graph.children[parent]].sort((a, b) => a - b)), ', '),
    );

  const paragraphs = [
    notes
      .flatMap((note) => wrap('# ', note.split(' '), ' '))
      .concat(wrap('latent ', written(latents, true), ', '), wrap('action ', written(actions, true), ', ')),
    edgesFrom(actions),
    edgesFrom(latents),
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** Nodes named z[1], z[2], … in a row are an array, unless another node's name starts the same way. */
function arrayElements(
  graph: FileGraph,
  declarations: readonly (readonly number[])[],
): Map<number, { array: string; index: number }> {
  const members = new Map<string, number[]>();
  const broken = new Set(graph.names);
  for (const nodes of declarations) {
    nodes.forEach((node, at) => {
      const element = splitElement(graph.names[node]);
      if (!element) return;
      const earlier = members.get(element.array) ?? [];
      const follows = earlier.length === 0 || earlier.at(-1) === nodes[at - 1];
      if (!follows || element.indices.join() !== String(earlier.length + 1)) broken.add(element.array);
      earlier.push(node);
      members.set(element.array, earlier);
    });
  }
  const arrays = [...members].filter(([array]) => !broken.has(array));
  return new Map(
    arrays.flatMap(([array, nodes]) =>
      nodes.map((node, i) => [node, { array: quoteName(array), index: i + 1 }] as const),
    ),
  );
}

/** As many lines as the parts need, each with the same start. */
function wrap(start: string, parts: readonly string[], separator: string): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${separator}${part}`;
    if (lines.length > 0 && longer.length <= LINE_WIDTH) lines[lines.length - 1] = longer;
    else lines.push(start + part);
  }
  return lines;
}
