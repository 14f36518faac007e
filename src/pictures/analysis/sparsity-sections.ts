// What the graph and its mechanisms identify.
import type { SparsityReport } from '../../analysis/report.js';
import { explainBlock } from '../../analysis/sparsity/explain.js';
import { counted } from '../../analysis/wording.js';
import { icon } from '../icons.js';
import { markup, type Content } from '../markup.js';
import { select } from './selection.js';
import { graphFigure, matrixFigures } from './sparsity-figures.js';
import { conditionMarkup, nameChips, nameGroups, type Condition } from './verdict-markup.js';
import type { Draw, View } from './view.js';

export function sparsitySections(sparsity: SparsityReport, view: View, draw: Draw): Record<string, Content> {
  const selection = select(sparsity, view.focus);
  const checked = conditions(sparsity);
  const assumed = sparsity.guarantee.assumed.filter(
    (text) => !checked.some(({ verdict }) => text.includes(verdict.reason)),
  );
  const hidden = sparsity.latents.length - selection.latents.length;
  return {
    graph: markup`${
      hidden > 0 &&
      markup`<p class="focus">Around <code>${view.focus}</code>: ${counted(hidden, 'latent')} not shown.
        <vscode-button appearance="secondary" id="unfocus" data-command="unfocus">Show all</vscode-button></p>`
    }<div class="figures">${draw(graphFigure(sparsity, selection))}</div>`,
    matrices: markup`<div class="figures">${matrixFigures(sparsity, selection, view.byBlock).map(draw)}</div>`,
    conditions: markup`<h2>What the guarantee rests on</h2>
      ${checked.map((condition) => conditionMarkup(condition, draw))}
      ${
        assumed.length > 0 &&
        markup`<h3 class="assumed">Also assumed, and not checked</h3><ul>${assumed.map((text) => markup`<li>${text}</li>`)}</ul>`
      }`,
  };
}

/** For the card at the top: which latents are identified, which are not, why, and what would help. */
export function guaranteeSummary(sparsity: SparsityReport): Content {
  const { guarantee } = sparsity;
  const identified = new Set(guarantee.identified);
  const mixed = guarantee.blocks.filter(([first]) => !identified.has(first));
  const line = (tone: string, sign: Content, term: string, names: Content) =>
    markup`<dt class="${tone}">${sign} ${term}</dt><dd>${names}</dd>`;
  const positions = (block: readonly string[]) => block.map((name) => sparsity.latents.indexOf(name));
  const why = mixed.length > 0 && !guarantee.void ? explainBlock(sparsity, positions(mixed[0])) : '';
  const isWeakened = guarantee.void || guarantee.undecided || guarantee.remedies.length > 0;
  const [tone, sign, term] = guarantee.undecided
    ? (['unknown', 'unknown', 'Undecided'] as const)
    : (['good', 'holds', 'Identified'] as const);
  return [
    markup`<dl class="latents">
      ${identified.size > 0 && line(tone, icon(sign), term, nameChips(guarantee.identified, 12))}
      ${mixed.length > 0 && line('partial', icon('mixed'), 'May mix', nameGroups(mixed, 6))}</dl>`,
    why &&
      markup`<p>${why}${mixed.length > 1 && markup` <span class="muted">Hover any other name for its reason.</span>`}</p>`,
    isWeakened && !why.includes(guarantee.reason) && markup`<p>${guarantee.reason}</p>`,
    guarantee.remedies.map((remedy) => markup`<p><b>To restore it:</b> ${remedy}</p>`),
  ];
}

function conditions({ criterion, variability, actions }: SparsityReport): Condition[] {
  return [
    {
      id: 'criterion',
      title: 'Graphical criterion',
      meaning: 'Do the arrows set every latent apart?',
      verdict: criterion,
      calm: true,
    },
    {
      id: 'linear-variability',
      title: 'Linear variability',
      meaning: "Is no latent's mean a linear mix of the others?",
      verdict: variability.linear,
    },
    {
      id: 'time-variability',
      title: 'Time variability',
      meaning: 'Does the strength of each time edge vary in its own way?',
      verdict: variability.time,
    },
    {
      id: 'action-variability',
      title: 'Action variability',
      meaning: 'Does an action move each of its targets in its own way?',
      verdict: variability.action,
    },
  ].filter(({ id }) => id !== 'action-variability' || actions.length > 0);
}
