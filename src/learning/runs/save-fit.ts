// Writes what an estimator found into the run folder, and sums it up for result.json.
import path from 'node:path';
import { checkText } from '../../analysis/check.js';
import { diskFiles } from '../../workspace/disk-files.js';
import { Divergence, type Fit, type LearnedGraph } from '../estimator.js';
import { writeArray, writeWhole } from '../write-whole.js';
import type { OpenRun } from './create-run.js';
import { learnedModel } from './learned-model.js';
import { RUN_FILES, type Finished, type GraphResult } from './run-files.js';
import { runScores } from './run-scores.js';

export function saveFit(run: OpenRun, { latents, graph, quality, networks }: Fit): Finished {
  if (!latents.every(Number.isFinite)) {
    throw new Divergence('The learned latents are not all finite. Look for extreme outliers, or try another seed.');
  }
  run.lock.confirm();
  const { folder, data, record } = run;
  const shape = [...data.frameShape, record.settings.latents];
  writeArray(path.join(folder, RUN_FILES.latents), { shape, data: latents });
  writeWhole(path.join(folder, RUN_FILES.encoder), networks.encoder);
  writeWhole(path.join(folder, RUN_FILES.decoder), networks.decoder);
  const good = quality.problems.length === 0;
  return {
    status: 'finished',
    fit: { good, ...quality },
    graph: graph ? saveGraph(run, graph, good) : null,
    // A dense model makes no claim about the graph, so it has no distance from the true one.
    scores: runScores(run, latents, graph?.edgeCount && graph),
    networks: networks.note,
  };
}

function saveGraph({ folder, record }: OpenRun, graph: LearnedGraph, good: boolean): GraphResult {
  const { time, action, strengths, edgeCount = null } = graph;
  for (const kind of ['time', 'action'] as const) {
    const rows = graph[kind];
    const matrix = { shape: [rows.length, rows[0].length], data: Int32Array.from(rows.flat()) };
    writeArray(path.join(folder, RUN_FILES[kind]), matrix);
  }
  const found = good && edgeCount !== null;
  let identified = null;
  // An analysis of a graph that is only a guess would lend it the authority of a theorem.
  if (found) {
    const [file, text] = [path.join(folder, RUN_FILES.learnedModel), learnedModel(graph, record.actions)];
    writeWhole(file, text);
    identified = checkText(text, { file, files: diskFiles(file) }).report.sparsity?.guarantee.identified ?? [];
  }
  const edges = [...time, ...action].flat().reduce((sum, edge) => sum + edge, 0);
  return { found, edges, time, action, strengths, edgeCount, identified };
}
