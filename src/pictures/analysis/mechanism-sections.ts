// What the generator alone identifies.
import { mechanismsHeadline } from '../../analysis/headline.js';
import type { FinestFactor, MechanismsReport } from '../../analysis/report.js';
import { formatNumber, markup, type Content, type Markup } from '../markup.js';
import { hierarchyTable, typeRows, verdictLook, type TypeRow } from './hierarchy-table.js';
import { interactionFigures, supportFigure, typeGraphFigure, witnessFigure } from './mechanism-figures.js';
import { CONDITION_WORDS, typeWords, type ConditionName } from './type-words.js';
import { conditionMarkup, matrixFigure, nameChips, nameGroups } from './verdict-markup.js';
import type { Draw } from './view.js';

export function mechanismSections(mechanisms: MechanismsReport, draw: Draw): Record<string, Content> {
  const rows = typeRows(mechanisms);
  // A type's conditions can hold and still guarantee nothing. The headline knows when.
  const isProvisional = mechanismsHeadline(mechanisms).outcome !== 'good';
  const graphs = rows.flatMap(({ type, report }) =>
    report.graph ? [typeGraphFigure(type, report.graph, mechanisms)] : [],
  );
  return {
    types: markup`<h2>What the generator identifies</h2>
      <p class="muted">Factors can be told apart by how they act on the outputs. Each row is one way; one identifiable
      row is enough.</p>${hierarchyTable(rows, isProvisional)}`,
    support: markup`<div class="figures">${draw(supportFigure(mechanisms))}</div>`,
    interaction: interactionSection(mechanisms, draw),
    'type-graphs':
      graphs.length > 0 &&
      mechanisms.latents.length > 1 &&
      markup`<h2>Which latents belong together</h2>
        <p class="muted">Each shaded box is a factor. A dashed arc joins two factors, so they are not independent in
        that sense.</p><div class="figures">${graphs.map(draw)}</div>`,
    reasons: markup`<h2>Reasons and witnesses</h2>${sharedConditions(mechanisms, draw)}
      ${rows.map((row) => typeDetails(row, mechanisms, isProvisional, draw))}`,
  };
}

/** For the card at the top: the factors, and what limits the verdict on them. */
export function generatorSummary(mechanisms: MechanismsReport): Content {
  const { factors, fullRank, global } = mechanisms;
  const isIdentifiable = typeRows(mechanisms).some(({ report }) => report.identifiable?.status === 'holds');
  return [
    markup`<dl class="latents"><dt>Factors</dt><dd>${nameChips(
      factors.map(({ name }) => name),
      12,
    )}</dd></dl>`,
    fullRank.status === 'fails' && markup`<p>${fullRank.reason}</p>`,
    fullRank.remedy && markup`<p><b>To restore it:</b> ${fullRank.remedy}</p>`,
    isIdentifiable && global.status !== 'holds' && markup`<p>${global.reason}</p>`,
  ];
}

function interactionSection(mechanisms: MechanismsReport, draw: Draw): Content {
  const { interaction } = mechanisms;
  if (!interaction || mechanisms.factors.length < 2) return null;
  const [influence, ...pairs] = interactionFigures(mechanisms, interaction).map(draw);
  return markup`<h2>How far from independent</h2>
    <p class="muted">The compositional contrast is <b class="value">${formatNumber(interaction.contrast)}</b>. It is 0
    exactly when no two factors move the same output.</p>
    <div class="figures">${influence}</div><div class="figures">${pairs}</div>`;
}

function sharedConditions({ fullRank, global }: MechanismsReport, draw: Draw): Markup[] {
  return [
    {
      id: 'full-rank',
      title: 'Full rank',
      meaning: 'Does every change of the latents show in the output?',
      verdict: fullRank,
    },
    {
      id: 'global',
      title: 'Global',
      meaning: 'Does what holds near each point hold over the whole domain?',
      verdict: global,
      calm: true,
    },
  ].map((condition) => conditionMarkup(condition, draw));
}

function typeDetails(
  { type, report }: TypeRow,
  mechanisms: MechanismsReport,
  isProvisional: boolean,
  draw: Draw,
): Markup {
  const { nickname, meaning } = typeWords(type);
  const conditions = (Object.keys(CONDITION_WORDS) as ConditionName[]).map((name) => {
    const verdict = report[name];
    if (!verdict) return null;
    const id = `type-${type}-${name}`;
    // This verdict's witness is that of the condition that failed, which is drawn above it.
    if (name === 'identifiable') {
      const { status, evidence, reason, samples, ignored } = verdict;
      const summary = { status, evidence, reason, samples, ignored };
      return conditionMarkup({ id, ...CONDITION_WORDS[name], verdict: summary, calm: true }, draw);
    }
    const illustration =
      name === 'independent'
        ? verdict.witness && witnessFigure(`${id}-outputs`, mechanisms, verdict.witness)
        : undefined;
    const words = name === 'independent' ? { ...CONDITION_WORDS[name], meaning } : CONDITION_WORDS[name];
    return conditionMarkup({ id, ...words, verdict, illustration, calm: true }, draw);
  });

  const facts: [string, Content][] = [
    ['Connected parts', report.components && nameGroups(report.components)],
    ['Finest factors', report.finest && finestFactors(report.finest)],
    ['Fewest nonzeros, factors kept apart (ρ⁺)', report.rhoPlus],
    ['Fewest nonzeros, factors mixed (ρ⁻)', report.rhoMinus],
  ];
  const known = facts.flatMap(([term, value]) => (value ? [markup`<dt>${term}</dt><dd>${value}</dd>`] : []));
  const { tone, sign } = verdictLook(report.identifiable ?? report.independent, isProvisional && type !== 'O');
  return markup`<details id="type-${type}"><summary id="type-${type}-summary">
    <span class="${tone}">${sign}</span>
    <b>Type ${type}</b> <span class="muted">${nickname}</span></summary>${conditions}
    ${known.length > 0 && markup`<dl class="facts">${known}</dl>`}
    ${report.sparsestBasis && markup`<div class="figures">${draw(matrixFigure('sparsest-basis', report.sparsestBasis))}</div>`}
  </details>`;
}

function finestFactors(factors: readonly FinestFactor[]): Content {
  return [
    nameGroups(factors.map(({ latents, directions }) => directions ?? latents)),
    factors.some(({ local }) => local) &&
      markup`<span class="muted">at one point; they change from point to point</span>`,
  ];
}
