// Turns the latents to the basis in which the dense mechanism is sparsest, and reads the graph off it.
import { inverse, Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { covarianceRoot } from '../../training/covariance-root.js';
import { gather } from '../../training/rows.js';
import { contrastsOf } from './contrasts.js';
import { selectEdges } from './edges.js';
import { countLinearLatents, edgeEffects } from './effects.js';
import type { Fitting } from './fitting.js';
import { countLostActions } from './lost-actions.js';
import { unmixing } from './one-way-mixing.js';
import { measureFit } from './quality.js';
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
  const sparsest = sparsestBasis(white, unitRows(root), random);
  const turned = turnSensitivities(white, sparsest);
  const selection = selectEdges(edgeEffects(turned, contrasts, actions), lags > 0, fit.settings);

  const turn = sparsest.mmul(inverse(root));
  const residuals = Matrix.sub(now, Matrix.from1DArray(count, latents, await predict(causes))).mmul(turn.transpose());
  const atStep = async (step: number) => (await latentsAt(fit, step)).mmul(turn.transpose());
  const ends = lags > 0 ? { first: await atStep(0), last: await atStep(fit.data.steps - 1) } : undefined;
  const settled = unitRows(unmixing(selection.graph, residuals, ends).mmul(sparsest)).mmul(inverse(root));
  const heldOut = { ...(await fit.transitions(problem.trained, problem.windows - problem.trained)), predict };
  position.measures = {
    ...(await measureFit(fit, heldOut)),
    linearLatents: countLinearLatents(turned, selection.graph),
    lostActions: await countLostActions(problem, contrasts, selection.graph.action, heldOut, random),
  };
  position.basis = settled.mmul(new Matrix(position.basis)).to2DArray();
  position.selections.push(selection);
}

/** The centred latents at one step of some sequences. */
async function latentsAt(fit: Fitting, step: number): Promise<Matrix> {
  const { x, samples, steps, observed } = fit.data;
  const count = Math.min(samples, 2 * SAMPLES);
  const rows = range(count).map((i) => Math.floor((i * samples) / count) * steps + step);
  const latents = await fit.latentsOf(gather(x, observed, rows), 'observed');
  return Matrix.from1DArray(count, fit.problem.latents, latents).center('column');
}

function unitRows(matrix: Matrix): Matrix {
  return matrix.clone().divColumnVector(matrix.to2DArray().map((row) => Math.hypot(...row)));
}
