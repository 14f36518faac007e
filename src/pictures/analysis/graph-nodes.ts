// The nodes of the causal graph: single latents and actions, or groups of them where there are too many.
import type { SparsityReport } from '../../analysis/report.js';
import { shorten } from '../svg.js';
import type { Selection } from './selection.js';
import { MOST_NODES } from './view.js';

export interface GraphNode {
  readonly label: string;
  readonly members: readonly number[];
}

/** Nodes that are drawn inside one outline. */
export interface NodeBlock {
  readonly nodes: readonly GraphNode[];
  readonly identified: boolean;
}

/** Among very many blocks, so many are drawn on their own. */
const BLOCKS_APART = 8;

export function latentNodes(sparsity: SparsityReport, { latents, blocks }: Selection): NodeBlock[] {
  const identifiedNames = new Set(sparsity.guarantee.identified);
  const isIdentified = (block: readonly number[]) => identifiedNames.has(sparsity.latents[block[0]]);
  const single = (latent: number) => ({ label: shorten(sparsity.latents[latent]), members: [latent] });
  if (latents.length <= MOST_NODES) {
    return blocks.map((block) => ({ nodes: block.map(single), identified: isIdentified(block) }));
  }

  const blockLabel = ([first, ...others]: readonly number[]) =>
    others.length === 1
      ? `${single(first).label}, ${single(others[0]).label}`
      : `${single(first).label} and ${others.length} more`;
  const collapsed = (members: readonly number[], label = blockLabel(members)) => ({
    nodes: [members.length === 1 ? single(members[0]) : { label, members }],
    identified: isIdentified(members),
  });
  if (blocks.length <= MOST_NODES) return blocks.map((block) => collapsed(block));

  const identified = blocks.filter(isIdentified).flat();
  const mixed = blocks.filter((block) => !isIdentified(block)).sort((a, b) => b.length - a.length);
  const rest = mixed.slice(BLOCKS_APART);
  return [
    ...(identified.length > 0 ? [collapsed(identified, `${identified.length} latents`)] : []),
    ...mixed.slice(0, BLOCKS_APART).map((block) => collapsed(block)),
    ...(rest.length > 0 ? [collapsed(rest.flat(), rest.length > 1 ? `${rest.length} more blocks` : undefined)] : []),
  ];
}

export function actionNodes(sparsity: SparsityReport, { actions }: Selection): GraphNode[] {
  if (actions.length > MOST_NODES) return [{ label: `${actions.length} actions`, members: actions }];
  return actions.map((action) => ({ label: shorten(sparsity.actions[action]), members: [action] }));
}
