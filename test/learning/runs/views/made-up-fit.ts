// Two identical objects, each with a place p and a weight q, and an exact autoencoder that orders them by place.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { tf } from '../../../../src/learning/engine/tensors.js';
import { exportOnnx } from '../../../../src/learning/engine/write-onnx.js';
import { readViews } from '../../../../src/learning/runs/read-run.js';
import { saveViews } from '../../../../src/learning/runs/views/save-views.js';
import { Random } from '../../../../src/math/random.js';

export const TWINS = `latent p[2], q[2] in (0, 1)
factor twin[k] = p[k], q[k] for k in 1..2
observe x = [p[1] + p[2], p[1]^2 + p[2]^2, q[1] + q[2], p[1] * q[1] + p[2] * q[2]]
`;
const SAMPLES = 300;

const columns = (table) => tf.split(table, 4, 1);
const part = (p, q) => tf.concat([p, tf.square(p), q, tf.mul(p, q)], 1);

function partsOf(z) {
  const [p1, q1, p2, q2] = columns(z);
  return [part(p1, q1), part(p2, q2)];
}

export function ordered(x) {
  const [places, squares, weights, products] = columns(x);
  const gap = tf.sqrt(tf.add(tf.relu(tf.sub(tf.mul(2, squares), tf.square(places))), 1e-9));
  const left = tf.div(tf.sub(places, gap), 2);
  const rightWeight = tf.div(tf.sub(products, tf.mul(left, weights)), gap);
  return [left, tf.sub(weights, rightWeight), tf.add(left, gap), rightWeight];
}

/** `encode` gives the four learned latents. */
export function twinsFit({ shape = [4], isAdditive = true, encode = ordered, ...rest } = {}) {
  const random = new Random(1);
  const samples = Array.from({ length: SAMPLES }, () =>
    [0, 1].map(() => [random.uniform(), random.uniform()]).sort(([a], [b]) => a - b),
  );
  const frameOf = ([[p1, q1], [p2, q2]]) => [p1 + p2, p1 ** 2 + p2 ** 2, q1 + q2, p1 * q1 + p2 * q2];
  const parts = ({ z }) => ({ parts: tf.reshape(tf.concat(partsOf(z), 1), [-1, 2, 4]) });
  return {
    frames: {
      samples: SAMPLES,
      shape,
      read: (chosen) => Float32Array.from([...chosen].flatMap((sample) => frameOf(samples[sample]))),
    },
    slots: [2, 2],
    latents: Float32Array.from(samples.flat(2)),
    networks: {
      encoder: exportOnnx(({ x }) => ({ z: tf.concat(encode(x), 1) }), { x: [4] }),
      decoder: exportOnnx(({ z }) => ({ x: tf.add(...partsOf(z)) }), { z: [4] }),
      parts: isAdditive ? exportOnnx(parts, { z: [4] }) : undefined,
    },
    ...rest,
  };
}

export async function savedViews(fit) {
  const folder = mkdtempSync(path.join(tmpdir(), 'untangle-views-'));
  await saveViews(folder, fit);
  return { folder, views: readViews(folder) };
}
