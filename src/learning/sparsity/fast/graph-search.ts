// Turns the latents to the basis in which the dense mechanism is sparsest, and reads the graph off it.
import { inverse, Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { gather } from './batches.js';
import { covarianceRoot, unmixing } from './one-way-mixing.js';
import { contrastsOf } from './contrasts.js';
import { selectEdges } from './edges.js';
import { curvatureOf, edgeEffects } from './effects.js';
import { measureFit } from './quality.js';
import type { Fitting } from './fitting.js';
import { K } from './knob.js';
import { measureSensitivities, turnSensitivities } from './sensitivities.js';
import { sparsestBasis } from './sparsest-basis.js';

const SAMPLES = 2048;

export async function searchGraph(fit: Fitting): Promise<void> {
  const { problem, position } = fit;
  const { latents, lags, actions } = problem;
  const random = fit.random('stage');
  const count = Math.min(SAMPLES, problem.trained);
  const { causes, effects } = await fit.transitions(0, count);
  const predict = (inputs: Float32Array) => fit.predicted(inputs);
  const contrasts = contrastsOf(problem);
  const measured = await measureSensitivities(problem, contrasts, causes, predict, random);

  const now = Matrix.from1DArray(count, latents, effects);
  const root = covarianceRoot(now.clone().center('column'));
  const white = turnSensitivities(measured, inverse(root));
  const sparsest = sparsestBasis(white, unitRows(root), K('starts', 4), random);
  const turned = turnSensitivities(white, sparsest);
  const selection = selectEdges(edgeEffects(turned, contrasts, actions), lags > 0, fit.settings);

  const turn = sparsest.mmul(inverse(root));
  const residuals = Matrix.sub(now, Matrix.from1DArray(count, latents, await predict(causes))).mmul(turn.transpose());
  const first = lags > 0 ? (await firstLatents(fit)).mmul(turn.transpose()) : undefined;
  const settled = unitRows(unmixing(selection.graph, residuals, first).mmul(sparsest)).mmul(inverse(root));
  position.measures = { ...(await measureFit(fit)), curvature: curvatureOf(turned, selection) };
  position.basis = settled.mmul(new Matrix(position.basis)).to2DArray();
  position.selections.push(selection);
}

/** The centred latents at the first step of some sequences. */
async function firstLatents(fit: Fitting): Promise<Matrix> {
  const { x, samples, steps, observed } = fit.data;
  const count = Math.min(samples, 2 * SAMPLES);
  const rows = range(count).map((i) => Math.floor((i * samples) / count) * steps);
  const latents = await fit.latentsOf(gather(x, observed, rows), 'observed');
  return Matrix.from1DArray(count, fit.problem.latents, latents).center('column');
}

function unitRows(matrix: Matrix): Matrix {
  return matrix.clone().divColumnVector(matrix.to2DArray().map((row) => Math.hypot(...row)));
}
