import type { LabelledMatrix, Verdict, Witness } from '../../analysis/report.js';
import { icon } from '../icons.js';
import { formatNumber, markup, type Content, type Markup } from '../markup.js';
import { matrixPicture } from '../matrix-picture.js';
import type { AnalysisFigure, Draw } from './view.js';

const MOST_NAMES = 24;

export interface Condition {
  /** Unique in the page. */
  readonly id: string;
  readonly title: string;
  /** What it asks, as a question in plain words. */
  readonly meaning: string;
  readonly verdict: Verdict;
  /** Whether a failure is harmless, because nothing that the user relies on needs the condition. */
  readonly calm?: boolean;
  /** A picture of the witness, beside that of its matrix. */
  readonly illustration?: AnalysisFigure;
}

/** A condition with its verdict, the reason, and on failure the remedy and the witness. */
export function conditionMarkup({ id, title, meaning, verdict, calm, illustration }: Condition, draw: Draw): Markup {
  const { witness } = verdict;
  const figures = [illustration, witness?.matrix && matrixFigure(`${id}-witness`, witness.matrix)];
  return markup`<div class="condition" id="${id}">
    <span class="${toneOf(verdict, calm)}">${icon(verdict.status)}</span><div>
    <h3>${title} ${statusTag(verdict)}</h3><p class="muted">${meaning}</p>
    <p>${verdict.reason}</p>
    ${verdict.remedy && markup`<p><b>To restore it:</b> ${verdict.remedy}</p>`}
    ${witness && witnessFacts(witness)}
    ${figures.some(Boolean) && markup`<div class="figures">${figures.map((figure) => figure && draw(figure))}</div>`}
  </div></div>`;
}

export function toneOf({ status }: Verdict, calm = false): string {
  return status === 'holds' ? 'good' : status === 'fails' && !calm ? 'bad' : 'unknown';
}

function statusTag({ status, evidence, samples, ignored, leftOpen }: Verdict): Content {
  if (evidence === 'none') return markup`<span class="tag">${leftOpen ? 'assumed' : status}</span>`;
  const points = samples === undefined ? 'random points' : `${samples} random points`;
  const [label, meaning] = {
    exact: ['proved', 'From the structure of the model, or in exact arithmetic.'],
    sampled: ['sampled', `Seen at ${points}. This is evidence, not a proof.`],
    approximate: [
      'approximate',
      `Seen at ${points}, counting small derivatives as zero` +
        (ignored === undefined ? '.' : `: up to ${formatNumber(ignored, 2)} of their column's largest.`),
    ],
  }[evidence];
  return markup`<span class="tag" data-tip="${meaning}">${status} · ${label}</span>`;
}

function witnessFacts({ factors, latents, actions, outputs, parts, point, value, formula }: Witness): Content {
  const coordinates = Object.entries(point ?? {}).map(([name, at]) => `${name} = ${formatNumber(at, 6)}`);
  const facts: [string, Content][] = [
    ['factors', factors && factors.join() !== latents?.join() && nameChips(factors)],
    ['latents', latents && nameChips(latents)],
    ['actions', actions && nameChips(actions)],
    ['outputs', outputs && nameChips(outputs)],
    ['splits into', parts && nameGroups(parts)],
    ['formula', formula && markup`<code>${formula}</code>`],
    ['value', value !== undefined && markup`<code>${formatNumber(value, 6)}</code>`],
    ['at', coordinates.length > 0 && markup`<code class="point">${coordinates.join(', ')}</code>`],
  ];
  const rows = facts.flatMap(([term, content]) => (content ? [markup`<dt>${term}</dt><dd>${content}</dd>`] : []));
  return rows.length > 0 && markup`<dl class="witness" aria-label="Witness">${rows}</dl>`;
}

export function matrixFigure(id: string, matrix: LabelledMatrix): AnalysisFigure {
  return {
    id,
    title: '',
    caption: matrix.caption,
    matrix,
    picture: matrixPicture({ ...matrix, description: matrix.caption }),
  };
}

/** Names that light up in the pictures and lead to the source. */
export function nameChips(names: readonly string[], most = MOST_NAMES): Content {
  const chip = (name: string) => markup`<code class="chip" data-names="${JSON.stringify([name])}">${name}</code>`;
  return names.length > 0 && [names.slice(0, most).map(chip), andMore(names.length - most)];
}

export function nameGroups(groups: readonly (readonly string[])[], most = MOST_NAMES / 2): Content {
  const group = (names: readonly string[]) => markup`<span class="group">${nameChips(names, MOST_NAMES / 2)}</span>`;
  return [groups.slice(0, most).map(group), andMore(groups.slice(most).flat().length)];
}

function andMore(count: number): Content {
  return count > 0 && markup`<span class="muted more">and ${count} more</span>`;
}
