// The whole analysis as markup, for the panel and for the exported page alike.
import type { Diagnostic } from '../../analysis/report.js';
import { figureMarkup } from '../figure.js';
import { icon, outcomeIcon } from '../icons.js';
import { markup, type Content, type Markup } from '../markup.js';
import { generatorSummary, mechanismSections } from './mechanism-sections.js';
import { guaranteeSummary, sparsitySections } from './sparsity-sections.js';
import type { AnalysisFigure, Draw, Shown, View } from './view.js';

export interface AnalysisPage {
  /** In order. A panel replaces only those that changed. */
  readonly sections: ReadonlyMap<string, Markup>;
  readonly figures: ReadonlyMap<string, AnalysisFigure>;
}

const MOST_PROBLEMS = 5;
const ASSUMPTIONS = /-variability$|^varying-noise$|^rank-deficient$/;

export function analysisPage(shown: Shown, view: View): AnalysisPage {
  const { report, staleBecause } = shown;
  const figures = new Map<string, AnalysisFigure>();
  const draw: Draw = (figure) => {
    figures.set(figure.id, figure);
    return figureMarkup(figure);
  };
  // The analysis of a part of a model would say wrong things about the whole.
  const { sparsity, mechanisms } = report.broken ? { sparsity: null, mechanisms: null } : report;
  const sections = Object.entries({
    stale: staleBecause && staleNotice(staleBecause),
    verdict: verdictCard(shown),
    ...(sparsity && sparsitySections(sparsity, view, draw)),
    ...(mechanisms && mechanismSections(mechanisms, draw)),
  }).flatMap(([id, content]) => (content ? [[id, markup`<section id="${id}">${content}</section>`] as const] : []));
  return { sections: new Map(sections), figures };
}

function staleNotice({ line, message }: Diagnostic): Markup {
  return markup`<button id="stale-notice" class="partial" data-command="revealError">${icon('warning')}
    <span><b>Stale.</b> This is the last version without errors. Line ${line}: ${message}</span></button>`;
}

function verdictCard({ report, pending }: Shown): Markup {
  const { outcome, headline, broken, sparsity, mechanisms } = report;
  const canDesign = outcome !== 'error' && sparsity && sparsity.guarantee.identified.length < sparsity.latents.length;
  const hint = (text: Content) => markup`<p class="muted">${text}</p>`;
  return markup`<div class="card ${outcome}">${outcomeIcon(outcome)}<div>
    <h1>${headline}</h1>
    ${outcome !== 'error' && sparsity && guaranteeSummary(sparsity)}
    ${outcome !== 'error' && mechanisms && generatorSummary(mechanisms)}
    ${problemList(report.diagnostics)}
    ${report.diagnostics.map(({ code, message }) => code === 'graph-reading' && hint(message))}
    ${
      !broken &&
      !sparsity &&
      !mechanisms &&
      hint(markup`Declare latents, as in <code>latent x, y</code>. Then say what acts on what,
        as in <code>x -&gt; y</code>, or how they are seen, as in <code>observe o = x + y^2</code>.`)
    }
    ${!pending && report.outOfTime && hint('The time ran out. A longer budget may decide what is unknown.')}
    ${
      canDesign &&
      markup`<p class="editing"><vscode-button id="design" data-command="design">Design interventions</vscode-button></p>`
    }
  </div></div>`;
}

/** Errors and warnings, but for failed assumptions, which the page shows in full. */
function problemList(diagnostics: readonly Diagnostic[]): Content {
  const problems = diagnostics.filter(({ severity, code }) => severity !== 'info' && !ASSUMPTIONS.test(code));
  const items = problems.slice(0, MOST_PROBLEMS).map(
    ({ severity, line, message }) =>
      markup`<li class="${severity === 'error' ? 'error' : 'partial'}">
        ${icon(severity === 'error' ? 'fails' : 'warning', severity)}<span><b>Line ${line}:</b> ${message}</span></li>`,
  );
  const more = problems.length - items.length;
  return items.length > 0 && markup`<ul class="problems">${items}${more > 0 && markup`<li>and ${more} more</li>`}</ul>`;
}
