import type { Report } from '../../analysis/report.js';
import { markup, Markup } from '../markup.js';
import { PICTURE_THEME } from '../palette.js';
import { analysisPage } from './analysis-page.js';

/** The bundle of webview/analysis/report-page.entry.ts, and its styles. */
export interface PageAssets {
  readonly script: string;
  readonly styles: string;
}

const SIGNATURE = markup`<meta name="generator" content="Untangle">`;

/** One HTML file that needs nothing else. It reads in full without its script, which adds hovering and zooming. */
export function reportPage(report: Report, name: string, { script, styles }: PageAssets): string {
  const { sections } = analysisPage({ report }, { byBlock: false });
  // The page is passed on, so it names the model without saying where it lies.
  const data = JSON.stringify({ ...report, file: name }).replaceAll('<', '\\u003c');
  const inline = (code: string) => new Markup(code.replace(/^\/[/*]# sourceMappingURL=.*$/m, ''));
  return markup`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">${SIGNATURE}
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${name}: identifiability</title>
    <style>${inline(styles)}${inline(PICTURE_THEME)}</style>
    </head><body><main>
    <p class="page-title"><b>${name}</b> <span class="muted">Identifiability analysis by Untangle</span></p>
    <div id="analysis">${[...sections.values()]}</div></main>
    <script type="application/json" id="report">${new Markup(data)}</script>
    <script>${inline(script)}</script></body></html>`.text;
}

export function isReportPage(text: string): boolean {
  return text.slice(0, 200).includes(SIGNATURE.text);
}
