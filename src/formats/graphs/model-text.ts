import { elementName, quoteName, splitElement, writeNames } from '../../language/names.js';
import type { FileGraph } from './file-graph.js';

const LINE_WIDTH = 100;
/** More scattered elements of one array are written as `z[[1, 4, 9]]`, which is far quicker to read back. */
const MOST_NAMED = 20;
const MAX_EMPTY_MATRIX = 100;

/** A model with the graph's nodes in their order and under their names, and the notes as its opening comment. */
export function modelText({ names, children, actions: marked }: FileGraph, notes: readonly string[]): string {
  const latents = [...names.keys()].filter((node) => !marked.has(node));
  const actions = [...names.keys()].filter((node) => marked.has(node));
  const namesOf = (nodes: readonly number[]) => nodes.map((node) => names[node]);
  const sizes = arraySizes([namesOf(latents), namesOf(actions)]);

  const declare = (keyword: string, nodes: readonly number[]) => {
    const declared = namesOf(nodes).flatMap((name) => {
      const element = splitElement(name);
      const size = element && sizes.get(element.array);
      if (!size) return quoteName(name);
      return element.indices[0] === size ? elementName(quoteName(element.array), [size]) : [];
    });
    return wrap(`${keyword} `, declared, ', ');
  };
  // Where `z` is a node too, `z[1]` is only understood in quotes.
  const isIrregular = new Set(names.filter((name) => splitElement(name) && !sizes.has(splitElement(name)!.array)));
  const elements = names.map((name) => (isIrregular.has(name) ? undefined : splitElement(name)));
  const refer = (nodes: readonly number[]) => {
    const array = elements[nodes[0]]?.array;
    const runs = nodes.filter((node, at) => node !== nodes[at - 1] + 1).length;
    if (
      array &&
      runs > Math.max(MOST_NAMED, nodes.length / 3) &&
      nodes.every((node) => elements[node]?.array === array)
    )
      return `${quoteName(array)}[[${nodes.map((node) => elements[node]!.indices[0]).join(', ')}]]`;
    const listed = namesOf(nodes);
    const [quoted, plain] = [true, false].map((kind) => listed.filter((name) => isIrregular.has(name) === kind));
    return [writeNames(plain, (array) => sizes.has(array)), ...quoted.map(quoteName)].filter(Boolean).join(', ');
  };
  const edgesFrom = (parents: readonly number[]) =>
    parents
      .filter((parent) => children[parent].size > 0)
      .map((parent) => `${refer([parent])} -> ${refer([...children[parent]].sort((a, b) => a - b))}`);

  // A model without edge statements says nothing of the graph, but this file says that the graph is empty.
  const isEmpty = children.every(({ size }) => size === 0) && latents.length <= MAX_EMPTY_MATRIX;
  const zeros = () => `graph time = [\n${latents.map(() => `  ${latents.map(() => 0).join(', ')}`).join(';\n')}\n]`;

  const comments = notes.flatMap((note) => wrap('# ', note.split(' '), ' '));
  const paragraphs = [
    [...comments, ...declare('latent', latents), ...declare('action', actions)],
    edgesFrom(actions),
    isEmpty ? [zeros()] : edgesFrom(latents),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** Nodes named z[1], z[2], … in a row are an array, unless another node is named z or z[…]. */
function arraySizes(declarations: readonly (readonly string[])[]): Map<string, number> {
  const sizes = new Map<string, number>();
  const broken = new Set(declarations.flat());
  for (const names of declarations) {
    names.forEach((name, at) => {
      const array = splitElement(name)?.array;
      if (array === undefined) return;
      const size = sizes.get(array) ?? 0;
      const follows =
        name === elementName(array, [size + 1]) && (size === 0 || names[at - 1] === elementName(array, [size]));
      if (follows) sizes.set(array, size + 1);
      else broken.add(array);
    });
  }
  for (const array of broken) sizes.delete(array);
  return sizes;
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
