// One step of the model, unrolled: the latents before it, the latents after it, and the actions. Unlike a free layout,
// this one stays put while edges are typed, and latents with the same arrows look the same.
import type { SparsityReport } from '../../analysis/report.js';
import { ICON_PATHS } from '../icons.js';
import { markup, type Content, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { svgPicture, svgText, widestText } from '../svg.js';
import { actionNodes, latentNodes, type GraphNode } from './graph-nodes.js';
import { countBetween, type Selection } from './selection.js';

const NODE_HEIGHT = 22;
const PITCH = 28;
const BLOCK_MARGIN = 5;
const TOP = 40;
const ARROW = 7;

interface PlacedNode extends GraphNode {
  /** Unique in the picture. */
  readonly id: string;
  readonly y: number;
}

export function causalGraph(sparsity: SparsityReport, selection: Selection): Markup {
  let nextY = TOP;
  const blocks = latentNodes(sparsity, selection).map(({ nodes, identified }, block) => {
    const placed = nodes.map((node, k) => ({ ...node, id: `${block}.${k}`, y: nextY + k * PITCH }));
    nextY += nodes.length * PITCH + BLOCK_MARGIN + 1;
    return { nodes: placed, identified };
  });
  const latents = blocks.flatMap((block) => block.nodes);
  const members = (nodes: readonly GraphNode[]) => nodes.map((node) => node.members);
  const timeEdges = countBetween(sparsity.time, members(latents), members(latents));
  const unplaced = actionNodes(sparsity, selection);
  const actionEdges = countBetween(sparsity.action, members(latents), members(unplaced));
  const actions = placeActions(unplaced, latents, actionEdges);

  const hasPast = timeEdges.some((counts) => counts.some(Boolean));
  const nodeWidth = (nodes: readonly GraphNode[]) => Math.max(56, widestText(nodes.map(({ label }) => label)) + 20);
  const [pastWidth, nowWidth, actionWidth] = [nodeWidth(latents), nodeWidth(latents) + 18, nodeWidth(actions)];
  const gap =
    hasPast && actions.length > 0 ? Math.min(150, 84 + 4 * latents.length) : Math.min(260, 120 + 10 * latents.length);
  const pastX = 8;
  const nowX = hasPast ? pastX + pastWidth + gap : pastX;
  const actionX = nowX + nowWidth + gap;

  const title = (x: number, text: string) => svgText(x, 10, text, { anchor: 'middle', colour: COLOURS.muted });
  const edges = (kind: 'time' | 'action', counts: number[][], parents: PlacedNode[], from: number, to: number) => {
    const isUsed = sparsity.guarantee.uses.includes(kind) && !sparsity.guarantee.void;
    const isCrowded = counts.flat().filter(Boolean).length > 40;
    const colour = kind === 'time' ? COLOURS.blue : COLOURS.purple;
    return markup`<g fill="none" stroke="${colour}" stroke-width="${isCrowded ? 0.8 : 1.3}"
      ${!isUsed && markup`stroke-dasharray="4 3"`}>${counts.map((row, child) =>
        row.map((count, parent) => count > 0 && edge(kind, parents[parent], latents[child], from, to, count, colour)),
      )}</g>`;
  };
  const identifiedLook = sparsity.guarantee.undecided
    ? [COLOURS.muted, ICON_PATHS.unknown]
    : [COLOURS.good, ICON_PATHS.holds];
  const past = { names: sparsity.latents, x: pastX, width: pastWidth, colour: COLOURS.line };
  const action = { names: sparsity.actions, x: actionX, width: actionWidth, colour: COLOURS.purple, square: true };

  return svgPicture(
    (actions.length > 0 ? actionX + actionWidth : nowX + nowWidth) + 8,
    [...latents, ...actions].reduce((lowest, { y }) => Math.max(lowest, y), TOP) + NODE_HEIGHT,
    'The causal graph',
    [
      hasPast && title(pastX + pastWidth / 2, 'step t−1'),
      title(nowX + nowWidth / 2, 'step t'),
      actions.length > 0 && title(actionX + actionWidth / 2, 'actions'),
      blocks.map(({ nodes, identified }) => !identified && blockOutline(nodes, nowX, nowWidth)),
      edges('time', timeEdges, latents, pastX + pastWidth, nowX),
      edges('action', actionEdges, actions, actionX, nowX + nowWidth),
      hasPast && latents.map((placed) => node(placed, past)),
      blocks.map(({ nodes, identified }) => {
        const [colour, sign] = identified ? identifiedLook : [COLOURS.mixed, ICON_PATHS.mixed];
        return nodes.map((placed) => node(placed, { names: sparsity.latents, x: nowX, width: nowWidth, colour, sign }));
      }),
      actions.map((placed) => node(placed, action)),
    ],
  );
}

/** Each action as near as it can be to the middle of its children, without overlaps. */
function placeActions(actions: readonly GraphNode[], latents: readonly PlacedNode[], edges: number[][]): PlacedNode[] {
  const bottom = Math.max(latents.at(-1)?.y ?? TOP, TOP + (actions.length - 1) * PITCH);
  const placed = actions.map((action, index) => {
    const children = latents.filter((_, child) => edges[child][index] > 0);
    const y = children.length > 0 ? children.reduce((sum, child) => sum + child.y, 0) / children.length : bottom;
    return { ...action, id: `a${index}`, y };
  });
  let above = TOP - PITCH;
  placed
    .toSorted((a, b) => a.y - b.y)
    .forEach((action, rank) => {
      const lowest = bottom - (actions.length - 1 - rank) * PITCH;
      above = action.y = Math.max(above + PITCH, Math.min(action.y, lowest));
    });
  return placed;
}

function blockOutline(nodes: readonly PlacedNode[], x: number, width: number): Content {
  if (nodes.length === 1 && nodes[0].members.length === 1) return null;
  const height = (nodes.length - 1) * PITCH + NODE_HEIGHT + 2 * BLOCK_MARGIN - 2;
  return markup`<rect x="${x - BLOCK_MARGIN}" y="${nodes[0].y - NODE_HEIGHT / 2 - BLOCK_MARGIN + 1}"
    width="${width + 2 * BLOCK_MARGIN}" height="${height}" rx="15" fill="${COLOURS.mixed}" fill-opacity="0.2"/>`;
}

/** Thicker where it stands for several edges. The wide invisible stroke is there for the pointer. */
function edge(
  kind: string,
  parent: PlacedNode,
  child: PlacedNode,
  from: number,
  to: number,
  count: number,
  colour: string,
) {
  const arrow = Math.sign(to - from) * ARROW;
  const [end, middle] = [to - 1.6 * arrow, (from + to - arrow) / 2];
  const curve = markup`M${from} ${parent.y}C${middle} ${parent.y} ${middle} ${child.y} ${end} ${child.y}H${to - arrow}`;
  const thickness = count > 1 && markup` stroke-width="${Math.min(3.5, 1.3 + Math.log10(count))}"`;
  return markup`<g class="edge" data-kind="${kind}" data-from="${parent.id}" data-to="${child.id}" data-count="${count}">
    <path d="${curve}"${thickness}/>
    <path d="M${to} ${child.y}l${-arrow} -3.5v7z" fill="${colour}" stroke="none"/>
    <path d="${curve}" stroke="none" stroke-width="9" pointer-events="stroke"/></g>`;
}

interface NodeStyle {
  readonly names: readonly string[];
  readonly x: number;
  readonly width: number;
  readonly colour: string;
  readonly square?: boolean;
  readonly sign?: string;
}

function node({ id, label, members, y }: PlacedNode, { names, x, width, colour, square, sign }: NodeStyle): Markup {
  return markup`<g class="node" data-node="${id}" data-names="${JSON.stringify(members.map((member) => names[member]))}">
    <rect x="${x}" y="${y - NODE_HEIGHT / 2}" width="${width}" height="${NODE_HEIGHT}"
      rx="${square ? 3 : NODE_HEIGHT / 2}" fill="${COLOURS.paper}" stroke="${colour}" stroke-width="1.3"/>
    ${
      sign &&
      markup`<path transform="translate(${x + 3} ${y - 8})" d="${sign}" fill="none" stroke="${colour}"
        stroke-width="1.2" stroke-linecap="round" stroke-linejoin="round"/>`
    }${svgText(x + width / 2 + (sign ? 7 : 0), y, label, { anchor: 'middle' })}</g>`;
}
