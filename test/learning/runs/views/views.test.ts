import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { decode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { tf } from '../../../../src/learning/engine/tensors.js';
import { readViews } from '../../../../src/learning/runs/read-run.js';
import { Painter, scaleOf } from '../../../../src/learning/runs/views/draw-frames.js';
import { openLiveDecoder } from '../../../../src/learning/runs/views/live-decoder.js';
import { modelOf } from '../../models.js';
import { ordered, savedViews, TWINS, twinsFit } from './made-up-fit.js';

async function saved(options) {
  const fit = twinsFit(options);
  const { folder, views } = await savedViews(fit);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { fit, folder, views };
}

test.each([
  ['true', { model: modelOf(TWINS) }],
  ['true', { model: modelOf(TWINS), isAdditive: false }],
  ['learned', {}],
])('the swap is found where the objects pass each other, as a %s latent moves', async (moved, options) => {
  const { views } = await saved(options);
  const { name, values, encoded, swap } = views.traversals[views.swap.traversal];
  const { before, after, slots } = swap;
  expect([views.moved, slots]).toEqual([moved, [0, 1]]);
  expect(name).toMatch(moved === 'true' ? /^p/ : /z_hat\[[13]\]/);
  // At the first step, the object that rests is on the right.
  const resting = views.swap.examples[0].latents[2];
  expect(values[before]).toBeLessThan(resting);
  expect(values[after]).toBeGreaterThan(resting);
  expect(after - before).toBeLessThanOrEqual(2);
  expect(encoded[0][3]).toBeCloseTo(encoded[1][3], 2);
});

test('an encoder that jumps without exchanging anything shows no swap', async () => {
  const apart = modelOf(`${TWINS}where p[2] - p[1] > 0.1`);
  const encode = (x) => {
    const [p1, q1, p2, q2] = ordered(x);
    const step = tf.mul(0.6, tf.sigmoid(tf.mul(500, tf.sub(q1, 0.5))));
    return [p1, tf.add(q1, step), p2, tf.add(q2, step)];
  };
  const { views } = await saved({ model: apart, encode });
  expect([views, ...views.traversals].filter(({ swap }) => swap)).toEqual([]);
  const q1 = views.traversals[1];
  expect(Math.abs(q1.encoded.at(-1)[3] - q1.encoded[0][3])).toBeGreaterThan(1);
  expect(views.traversals.flatMap(({ encoded }) => encoded)).toContain(null);
});

test("a slot's own image is the same from the parts as from the whole decoder, and ignores the other slot", async () => {
  const decoders = [];
  for (const isAdditive of [true, false]) {
    const { fit, folder, views } = await saved({ isAdditive });
    const method = isAdditive ? 'additive' : 'contrast';
    const record = { format: 'untangle-run', version: 1, method, settings: {}, data: {}, actions: [] };
    writeFileSync(path.join(folder, 'run.json'), JSON.stringify(record));
    writeFileSync(
      path.join(folder, isAdditive ? 'parts.onnx' : 'decoder.onnx'),
      fit.networks.parts ?? fit.networks.decoder,
    );
    const live = await openLiveDecoder(folder);
    const { latents, whole, slots, input } = views.examples[0];
    expect(await live(latents)).toEqual({ whole, slots });
    whole.forEach((value, i) => expect(value).toBeCloseTo(input[i], 1));
    decoders.push(live);
  }
  const changes = [];
  for (const live of decoders) {
    const [from, to] = [await live([0.2, 0.2, 0.8, 0.8]), await live([0.2, 0.9, 0.8, 0.8])];
    expect(to.slots[1]).toEqual(from.slots[1]);
    changes.push(to.slots[0].map((value, i) => value - from.slots[0][i]));
  }
  expect(changes[0][2]).toBeGreaterThan(1);
  changes[0].forEach((change, i) => expect(change).toBeCloseTo(changes[1][i], 1));
});

test('images keep their colours, and other units are stretched from black to white', () => {
  const drawn = (values, shape) => {
    const frame = Float32Array.from(values);
    const { width, height, data } = decode(
      Buffer.from(new Painter(shape, scaleOf(frame, shape), frame).frame(frame), 'base64'),
    );
    return [height, width, [...data]];
  };
  expect(drawn([0.2, 0.4, 0.6, -0.05, 0.8, 0], [1, 2, 3])).toEqual([1, 2, [51, 102, 153, 0, 204, 0]]);
  expect(drawn([-10, 0, 40], [3, 1, 1])).toEqual([3, 1, [0, 51, 255]]);
  expect(drawn([1, 0, 0.2, 0.7], [1, 1, 4])).toEqual([1, 1, [255, 0, 51]]);
});

test('a failure is recorded and not thrown, and so is a file that is gone or damaged', async () => {
  const { folder, views } = await saved({ networks: { encoder: Uint8Array.of(1, 2, 3) } });
  expect(Object.keys(views)).toEqual(['failure']);
  for (const text of ['{"shape', '{}', 'null']) {
    writeFileSync(path.join(folder, 'views.json'), text);
    expect(readViews(folder).failure).toContain('damaged');
  }
  rmSync(path.join(folder, 'views.json'));
  expect(readViews(folder).failure).toContain('no views.json');
});
