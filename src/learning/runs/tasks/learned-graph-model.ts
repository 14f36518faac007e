// A learned graph as a model file, so that its analysis says which of the learned latents are identified.
import { quoteName, splitElement, writeName, writeNames } from '../../../language/names.js';
import type { LearnedGraph } from '../../estimator.js';
import type { ActionGroup } from '../run-files.js';
import { LEARNED, learnedNames } from '../run-words.js';

export function learnedModel(
  { time, action, edgeCount }: Omit<LearnedGraph, 'strengths'>,
  actions: readonly ActionGroup[],
): string {
  const latents = learnedNames(time.length);
  const edges = (parents: readonly string[], graph: number[][]) =>
    parents.flatMap((parent, column) => {
      const children = latents.filter((_, row) => graph[row][column] === 1);
      return children.length > 0 ? `${writeName(parent)} -> ${writeNames(children, () => true)}` : [];
    });
  return [
    `# The graph that this run learned. ${LEARNED}[i] is column i of z_hat.npy, counting from 1.`,
    ...(edgeCount?.clear === false ? [`# The number of edges was not clear. ${edgeCount.reason}`] : []),
    `latent ${LEARNED}[${latents.length}]`,
    ...declarations(actions),
    '',
    ...edges(
      actions.flatMap(({ names }) => names),
      action,
    ),
    ...edges(latents, time),
    '',
  ].join('\n');
}

/** Neighbours with one domain share a statement, and the elements of a whole array become that array. */
function declarations(groups: readonly ActionGroup[]): string[] {
  const merged: { names: string[]; domain: string }[] = [];
  for (const { names, domain } of groups) {
    const last = merged.at(-1);
    if (last?.domain === domain && !domain.startsWith('onehot')) last.names.push(...names);
    else merged.push({ names: [...names], domain });
  }
  const everyName = groups.flatMap(({ names }) => names);
  return merged.map(({ names, domain }) => {
    const array = splitElement(names[0])?.array;
    const size = everyName.filter((name) => (splitElement(name)?.array ?? name) === array).length;
    const isWhole = size === names.length && names.every((name, i) => name === `${array}[${i + 1}]`);
    return `action ${isWhole ? `${quoteName(array!)}[${size}]` : names.map(quoteName).join(', ')} ${domain}`.trimEnd();
  });
}
