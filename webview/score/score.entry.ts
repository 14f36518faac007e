import { scorePage, type ShownScores } from '../../src/pictures/score-page.js';
import { scoreFigures } from '../../src/pictures/scores/score-figures.js';
import { enableExport } from '../shared/figure-export.js';
import '../shared/panel.css';
import '../shared/toolkit.js';
import './score.css';

const host = acquireVsCodeApi<ShownScores>();

addEventListener(
  'message',
  ({ data: shown }: MessageEvent<ShownScores>) => {
    host.setState(shown);
    const figures = scoreFigures(shown.scores);
    document.querySelector('main')!.innerHTML = scorePage(shown, figures).text;
    enableExport(
      (id) => figures.find((figure) => figure.id === id),
      (message) => host.postMessage(message),
    );
  },
  { once: true },
);
host.postMessage({ type: 'ready' });
