import type { MechanismsReport } from '../../analysis/report.js';
import type { BitMatrix } from '../../math/bit-matrix.js';
import { markup, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { shorten, svgPicture, svgText, widestText } from '../svg.js';
import { countBetween } from './selection.js';
import { MOST_NODES } from './view.js';

const PITCH = 20;
const FACTOR_GAP = 7;

/**
 * A type's graph, with the latents down a line, factor by factor, and an arc for each edge. An arc that leaves its
 * factor is dashed. Where there are many latents, each factor is one node; there must not be too many of those.
 */
export function typeGraph(type: string, graph: BitMatrix, mechanisms: MechanismsReport, factors: number[][]): Markup {
  const isCollapsed = mechanisms.latents.length > MOST_NODES;
  let nextY = PITCH / 2 + 2;
  const bands = factors.map((latents, factor) => {
    const groups = isCollapsed ? [latents] : latents.map((latent) => [latent]);
    const nodes = groups.map((members, k) => ({
      id: `${factor}.${k}`,
      label: shorten(isCollapsed ? mechanisms.factors[factor].name : mechanisms.latents[members[0]]),
      members,
      factor,
      y: nextY + k * PITCH,
    }));
    nextY += nodes.length * PITCH + FACTOR_GAP;
    return nodes;
  });
  const nodes = bands.flat();
  const groups = nodes.map(({ members }) => members);
  const counts = countBetween(graph, groups, groups);
  const x = widestText(nodes.map(({ label }) => label)) + 22;
  const bulge = (distance: number) => 4.6 * Math.sqrt(distance);

  const arcs = nodes.map((a, i) =>
    nodes.slice(0, i).map((b, j) => {
      const crosses = a.factor !== b.factor;
      const arc = markup`M${x} ${b.y}a${bulge(a.y - b.y)} ${(a.y - b.y) / 2} 0 0 1 0 ${a.y - b.y}`;
      return (
        counts[i][j] > 0 &&
        markup`<g class="edge" fill="none" data-type="${type}" data-from="${b.id}" data-to="${a.id}">
          <path d="${arc}" stroke="${crosses ? COLOURS.mixed : COLOURS.blue}" stroke-width="1.3"
            ${crosses && markup`stroke-dasharray="4 2.5"`}/>
          <path d="${arc}" stroke-width="7" pointer-events="stroke"/></g>`
      );
    }),
  );
  return svgPicture(x + bulge(nextY - PITCH) + 4, nextY - PITCH + 5, `The graph of Type ${type}`, [
    bands.map(
      (band) => markup`<rect x="1" y="${band[0].y - PITCH / 2 - 1}" width="${x + 10}"
        height="${band.length * PITCH + 2}" rx="8" fill="${COLOURS.surface}"/>`,
    ),
    arcs,
    nodes.map(({ id, label, members, y }) => {
      const names = JSON.stringify(members.map((latent) => mechanisms.latents[latent]));
      return markup`<g class="node" data-node="${id}" data-names="${names}">
        <circle cx="${x}" cy="${y}" r="4.5" fill="${COLOURS.paper}" stroke="${COLOURS.text}" stroke-width="1.3"/>
        ${svgText(x - 11, y, label, { anchor: 'end' })}</g>`;
    }),
  ]);
}
