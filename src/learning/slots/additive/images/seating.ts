// Which object goes to which slot, and which directions of its code become that slot's latents. Both are solved for.
import { covariance, Matrix, solve } from 'ml-matrix';
import { range } from '../../../../math/partition.js';
import type { Random } from '../../../../math/random.js';
import { sum } from '../../../../math/totals.js';
import { bestMatching } from '../../../../scores/matching.js';
import { hostTensor, tf, type HostTensor, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { eigenOf } from '../../../training/eigen.js';
import { newPerceptron } from '../../../training/perceptron.js';
import { toTensor } from '../../contrast/linear-maps.js';
import { largest } from './attention.js';

/** The noise under which codes are learned. Smaller differences between them mean nothing. */
export const CODE_NOISE = 0.1;
const [STARTS_A_DIMENSION, ROUNDS] = [8, 6];

/** From codes, [batch, objects, code], to latents. Turn by turn, the object that scores highest is taken. */
export function seatObjects(weights: Tensors, codes: tf.Tensor): tf.Tensor {
  let taken = tf.zeros(codes.shape.slice(0, 2));
  const seated = tf.unstack(weights['seating.scores']).map((direction) => {
    const choice = largest(tf.sub(tf.sum(tf.mul(codes, direction), 2), tf.mul(taken, 1e30)));
    taken = tf.add(taken, choice);
    return tf.sum(tf.mul(codes, tf.expandDims(choice, 2)), 1);
  });
  return tf.add(tf.matMul(tf.concat(seated, 1), weights['seating.readout']), weights['seating.offset']);
}

/** The weights of `seatObjects`, and for each slot a network `slotK` that leads from its latents back to a code. */
export function solveSeating(codes: HostTensor, slots: readonly number[], random: Random): HostTensors {
  const [frames, objects, width] = codes.shape;
  const codeAt = (index: number) => [...codes.data.subarray(index * width, (index + 1) * width)];
  let left = range(frames).map((frame) => range(objects).map((object) => codeAt(frame * objects + object)));
  const turns = slots.map(() => {
    const direction = left[0].length > 1 ? clearestDirection(left, random) : range(width).map(() => 0);
    const { taken, rest } = take(left, direction);
    left = rest;
    const kind = new Matrix(taken);
    return { direction, mean: kind.mean('column'), spread: withNoise(covariance(kind), 1e-6) };
  });
  // The kinds of object that vary in more ways get the larger slots.
  const turnOf = bestMatching(slots.map((size) => turns.map(({ spread }) => -mainDirections(spread, size).lost)));

  const readout = Matrix.zeros(objects * width, sum(slots));
  const offset: number[] = [];
  const weights: HostTensors = {};
  slots.forEach((size, slot) => {
    const { mean, spread } = turns[turnOf[slot]!];
    const { directions } = mainDirections(spread, size);
    readout.setSubMatrix(directions, turnOf[slot]! * width, offset.length);
    offset.push(...Matrix.rowVector(mean).mmul(directions).neg().getRow(0));
    const shared = directions.transpose().mmul(spread);
    Object.assign(
      weights,
      newPerceptron(`slot${slot}`, toTensor(solve(shared.mmul(directions), shared)), [16], random),
      {
        [`slot${slot}.offset`]: hostTensor([width], (i) => mean[i]),
      },
    );
  });
  return {
    ...weights,
    'seating.scores': toTensor(new Matrix(turns.map(({ direction }) => direction))),
    'seating.readout': toTensor(readout),
    'seating.offset': hostTensor([offset.length], (i) => offset[i]),
  };
}

const withNoise = (spread: Matrix, variance: number) => Matrix.eye(spread.rows).mul(variance).add(spread);
const dot = (a: number[], b: number[]) => a.reduce((total, value, i) => total + value * b[i], 0);

function take(frames: number[][][], direction: number[]) {
  const chosen = frames.map((codes) => {
    const scores = codes.map((code) => dot(code, direction));
    return scores.indexOf(Math.max(...scores));
  });
  return {
    taken: frames.map((codes, frame) => codes[chosen[frame]]),
    rest: frames.map((codes, frame) => codes.toSpliced(chosen[frame], 1)),
  };
}

/**
 * The direction in which one object of each frame stands out most from the others, by Fisher's ratio. It tells kinds
 * of objects apart where there are any, and otherwise orders identical ones.
 */
function clearestDirection(frames: number[][][], random: Random): number[] {
  const width = frames[0][0].length;
  const all = new Matrix(frames.flat());
  const [mean, spread] = [all.mean('column'), withNoise(covariance(all), CODE_NOISE ** 2)];
  let best = { direction: mean, ratio: -Infinity };
  for (let start = 0; start < STARTS_A_DIMENSION * width; start++) {
    let direction = range(width).map((i) => random.normal() / Math.sqrt(spread.get(i, i)));
    let ratio = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const lead = new Matrix(take(frames, direction).taken).mean('column').map((value, i) => value - mean[i]);
      direction = solve(spread, Matrix.columnVector(lead)).getColumn(0);
      ratio = dot(direction, lead);
    }
    if (ratio > best.ratio) best = { direction, ratio };
  }
  return best.direction;
}

/**
 * Of y, x and the principal axes of the appearance, the `count` that leave least variance unexplained, taken one by
 * one: as columns, scaled to give unit variance. Unlike principal axes of the whole code, each keeps a plain meaning.
 */
function mainDirections(spread: Matrix, count: number) {
  const appearance = range(spread.rows).slice(2);
  const axes = Matrix.eye(spread.rows).setSubMatrix(eigenOf(spread.selection(appearance, appearance)).axes, 2, 2);
  const left = axes.transpose().mmul(spread).mmul(axes);
  const variances = left.diag();
  const chosen = range(count).map(() => {
    const axis = left.diag().indexOf(Math.max(...left.diag()));
    left.sub(left.getColumnVector(axis).mmul(left.getRowVector(axis)).div(left.get(axis, axis)));
    return axis;
  });
  const columns = chosen
    .sort((a, b) => a - b)
    .map((axis) => axes.getColumn(axis).map((x) => x / variances[axis] ** 0.5));
  return { directions: new Matrix(columns).transpose(), lost: left.trace() };
}
