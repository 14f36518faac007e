// Brings an exported page to life: the panel without an editor behind it.
import type { Report } from '../../src/analysis/report.js';
import '../shared/panel.css';
import { AnalysisView, FIRST_STATE } from './analysis-view.js';
import './analysis.css';
import { addControls } from './controls.js';
import { enableInteraction } from './interaction.js';
import './report-page.css';

const dark = matchMedia('screen and (prefers-color-scheme: dark)');
const followTheme = () => document.body.classList.toggle('vscode-dark', dark.matches);
dark.addEventListener('change', followTheme);
followTheme();

const view = new AnalysisView(document.getElementById('analysis')!, FIRST_STATE);
addControls(view);
enableInteraction(view);
view.show({ report: JSON.parse(document.getElementById('report')!.textContent) as Report });

addEventListener('beforeprint', () => {
  for (const details of document.querySelectorAll('details')) details.open = true;
});
