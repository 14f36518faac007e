import { writeNpy } from '../../../src/formats/arrays/npy.js';
import { Summariser } from '../../../src/learning/sweeps/summarise.js';
import { folderWith } from '../../run-cli.js';

const SAMPLES = 400;

/** Two latents, turned by an angle. The MCC of two such runs is the cosine of the angle between them. */
function turned(angle) {
  const phases = Array.from({ length: SAMPLES }, (_, i) => (2 * Math.PI * i) / SAMPLES + angle);
  return writeNpy({ shape: [SAMPLES, 2], data: Float32Array.from(phases.flatMap((t) => [Math.cos(t), Math.sin(t)])) });
}

/** Summarises a folder with these rows of runs. A run is `{ angle, edges, mcc, poor }`, `{ sis, rmse }`, or has a `cause`. */
export function summaryOf(columns, rows) {
  const files = {};
  const planned = rows.map(([labels, runs], row) => ({
    labels,
    runs: runs.map(({ angle = 0, edges = 2, mcc, poor, sis, rmse, contrast, cause, data = 'same' }, seed) => {
      const name = `run-${row}-${seed}`;
      const settings = { latents: 2, ...(sis !== undefined && { slots: [1, 1] }) };
      const record = {
        format: 'untangle-run',
        untangle: '1',
        settings,
        data: { fingerprints: { x: data } },
        actions: [],
      };
      const fit = { good: !poor, measures: { rmse, contrast } };
      const outcome = cause
        ? { status: 'diverged', cause }
        : { status: 'finished', fit, graph: { edges, edgeCount: {} }, scores: { mcc, sis, shd: null } };
      files[`runs/${name}/run.json`] = JSON.stringify(record);
      files[`runs/${name}/result.json`] = JSON.stringify({ settings, ...outcome });
      files[`runs/${name}/z_hat.npy`] = turned(angle);
      return { name, seed };
    }),
  }));
  const plan = { format: 'untangle-sweep', file: '../made-up.sweep.yaml', columns, rows: planned };
  return new Summariser(folderWith({ ...files, 'sweep.json': JSON.stringify(plan) })).summary();
}
