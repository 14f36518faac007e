// Finds the objects of a frame and cuts a glimpse around each. Nothing here is learned.
import { constant, hostTensor, tf } from '../../../engine/tensors.js';
import { FAINT, positionOf, type Scene } from './scene.js';

/** A glimpse has this many points a side, and reaches this many radii from its centre. */
export const GLIMPSE = 12;
const REACH = 2;
/** In radii: the spacing of the grid on which objects are found, and the blur that it is seen through. */
const CELL = 0.5;
const CENTRING_ROUNDS = 3;

/** Each is [batch, objects, 1], or broadcasts with that. */
interface Points {
  readonly y: tf.Tensor;
  readonly x: tf.Tensor;
}

export const viewWidth = ({ channels }: Scene) => 2 + channels + GLIMPSE ** 2 * (channels + 1);

/**
 * [batch, objects, viewWidth]: each object's centre, the background's colour behind it, and its glimpse as
 * [row, channel, column]. The glimpse fades where another object is nearer, and its last channel says by how much.
 */
export function attend(scene: Scene, frames: tf.Tensor): tf.Tensor {
  const { height, width, channels, objects, strength } = scene;
  const differences = tf.div(tf.sub(frames, constant(scene.background)), strength);
  const { centres, shares } = findObjects(scene, tf.reshape(differences, [-1, channels]));
  const layers = tf.transpose(tf.reshape(constant(scene.background), [-1, channels]));
  const behind = tf.matMul(tf.reshape(shares, [-1, shares.shape[2]!]), onGrid(scene, layers), false, true);

  const offsets = constant(hostTensor([GLIMPSE], (i) => REACH * ((2 * i + 1) / GLIMPSE - 1)));
  const [ys, xs] = [tf.add(centres.y, offsets), tf.add(centres.x, offsets)];
  const filters = (at: tf.Tensor, length: number) => blur(scene, at, length, REACH / GLIMPSE);
  const rows = tf.matMul(
    tf.reshape(filters(ys, height), [-1, objects * GLIMPSE, height]),
    tf.reshape(differences, [-1, height, width * channels]),
  );
  const glimpses = tf.matMul(
    tf.reshape(tf.transpose(tf.reshape(rows, [-1, width, channels]), [0, 2, 1]), [-1, GLIMPSE * channels, width]),
    tf.reshape(filters(xs, width), [-1, GLIMPSE, width]),
    false,
    true,
  );
  const own = tf.reshape(ownership(centres, ys, xs), [-1, GLIMPSE, 1, GLIMPSE]);
  const faded = tf.concat([tf.mul(tf.reshape(glimpses, [-1, GLIMPSE, channels, GLIMPSE]), own), tf.sub(1, own)], 2);
  return tf.concat(
    [
      centres.y,
      centres.x,
      tf.reshape(tf.div(tf.sub(behind, tf.mean(layers, 1)), strength), [-1, objects, channels]),
      tf.reshape(faded, [-1, objects, GLIMPSE ** 2 * (channels + 1)]),
    ],
    2,
  );
}

/** Picks the densest place, explains its surroundings away, and repeats. Soft k-means then centres the picks. */
function findObjects(scene: Scene, pixels: tf.Tensor) {
  const { channels } = scene;
  const distances = tf.sqrt(tf.matMul(tf.square(pixels), tf.fill([channels, 1], 1 / channels)));
  const density = onGrid(scene, tf.clipByValue(tf.div(tf.sub(distances, scene.noise), FAINT), 0, 1));
  const [ys, xs] = [gridLines(scene, scene.height), gridLines(scene, scene.width)];
  const cells: Points = {
    y: constant(hostTensor([ys.length * xs.length], (i) => ys[i % ys.length])),
    x: constant(hostTensor([ys.length * xs.length], (i) => xs[Math.floor(i / ys.length)])),
  };
  const centreOf = (shares: tf.Tensor): Points => ({
    y: tf.sum(tf.mul(shares, cells.y), -1, true),
    x: tf.sum(tf.mul(shares, cells.x), -1, true),
  });

  const picks: tf.Tensor[] = [];
  for (let left = density; picks.length < scene.objects;) {
    picks.push(largest(left));
    const far = tf.square(squaredDistance(cells, centreOf(picks.at(-1)!)));
    left = tf.mul(left, tf.div(far, tf.add(far, 6)));
  }
  let shares = tf.stack(picks, 1);
  for (let round = 0; round < CENTRING_ROUNDS; round++) {
    const squares = squaredDistance(cells, centreOf(shares));
    const claims = claim(squares);
    const near = tf.div(tf.div(claims, tf.sum(claims, 1, true)), tf.add(1, tf.square(tf.div(squares, 4))));
    // Where there is nothing to see, a centre stays where it is.
    const mass = tf.add(tf.mul(near, tf.expandDims(density, 1)), tf.mul(shares, 1e-6));
    shares = tf.div(mass, tf.sum(mass, 2, true));
  }
  return { centres: centreOf(shares), shares };
}

/** 1 at the largest entry of each row, or the last of several, and 0 elsewhere. */
export function largest(scores: tf.Tensor): tf.Tensor {
  const atMaximum = (values: tf.Tensor) => tf.cast(tf.equal(values, tf.max(values, 1, true)), 'float32');
  return atMaximum(tf.mul(atMaximum(scores), constant(hostTensor([scores.shape[1]!], (i) => i + 1))));
}

/** For the rows `ys` and columns `xs` of each glimpse, the share that its own object has: [batch, objects, y, x]. */
function ownership(centres: Points, ys: tf.Tensor, xs: tf.Tensor): tf.Tensor {
  const points = { y: tf.expandDims(ys, 3), x: tf.expandDims(xs, 2) };
  const claimOf = (y: tf.Tensor, x: tf.Tensor) =>
    claim(squaredDistance(points, { y: tf.expandDims(y, 3), x: tf.expandDims(x, 3) }));
  const [eachY, eachX] = [centres.y, centres.x].map((all) => tf.split(all, all.shape[1]!, 1));
  return tf.div(claimOf(centres.y, centres.x), tf.addN(eachY.map((y, k) => claimOf(y, eachX[k]))));
}

const squaredDistance = (a: Points, b: Points) =>
  tf.add(tf.squaredDifference(a.y, b.y), tf.squaredDifference(a.x, b.x));
const claim = (squares: tf.Tensor) => tf.square(tf.square(tf.reciprocal(tf.add(squares, 0.25))));

function gridLines(scene: Scene, length: number): number[] {
  const count = Math.min(length, Math.ceil(length / (CELL * scene.radius)));
  return Array.from({ length: count }, (_, i) => positionOf(scene, ((i + 0.5) * length) / count - 0.5, length));
}

/** Blurs images of one channel and reads them on the grid, column by column: [images, cells]. */
function onGrid(scene: Scene, images: tf.Tensor): tf.Tensor {
  const along = (lines: tf.Tensor, length: number) =>
    tf.matMul(
      tf.reshape(lines, [-1, length]),
      blur(scene, tf.tensor(gridLines(scene, length)), length, CELL),
      false,
      true,
    );
  const narrow = along(images, scene.width);
  const columns = narrow.shape[1]!;
  const small = along(tf.transpose(tf.reshape(narrow, [-1, scene.height, columns]), [0, 2, 1]), scene.height);
  return tf.reshape(small, [-1, columns * small.shape[1]!]);
}

/** Gaussian weights of a line's pixels around each position, along a new last axis. */
function blur(scene: Scene, positions: tf.Tensor, length: number, radii: number): tf.Tensor {
  // A narrower filter would fall between the pixels.
  const spread = Math.max(radii, 0.6 / scene.radius);
  const pixels = constant(hostTensor([length], (i) => positionOf(scene, i, length)));
  const exponent = tf.div(tf.squaredDifference(tf.expandDims(positions, -1), pixels), -2 * spread ** 2);
  // The tails are cut, since numbers close to underflow are slow.
  return tf.div(tf.exp(tf.maximum(exponent, -20)), Math.sqrt(2 * Math.PI) * spread * scene.radius);
}
