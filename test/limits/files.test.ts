// Files that promise more than they hold, or ask for more than is allowed, through the real command line.
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { npyHeader } from '../../src/formats/arrays/npy.js';
import { DATA_TYPE, encodeModel } from '../../src/formats/onnx/schema.js';
import { refusalsOf } from './run-capped.js';

/** Each is `[name, content, part of the message]`. With `modelOf`, a model reads the file. */
function expectRefused(cases, modelOf?) {
  const checked = cases.map(([name]) => (modelOf ? `${name}.ident` : name));
  const models = modelOf ? cases.map(([name], k) => [checked[k], modelOf(name)]) : [];
  expect(refusalsOf(Object.fromEntries([...cases, ...models]), checked)).toEqual(
    cases.map(([, , message], k) => [checked[k], expect.stringMatching(message)]),
  );
}

test('arrays in load', () => {
  const npy = (shape, bytes) => Buffer.concat([npyHeader({ shape, data: new Uint8Array() }), Buffer.alloc(bytes)]);
  const bomb = Buffer.from(zipSync({ 'a.npy': npy([9000, 9000], 81e6) }, { level: 1 }));
  const liar = Buffer.from(bomb);
  liar.writeUInt32LE(1000, liar.lastIndexOf('PK\x01\x02') + 24);
  expectRefused(
    [
      ['cut.npy', npy([100, 100], 5000), /cut short/],
      ['promise.npy', npy([1e9, 1e9], 16), /cut short/],
      ['bomb.npz', bomb, /zip bomb|the limit is 64 MiB/],
      ['liar.npz', liar, /damaged|cut short/],
    ],
    (name) => `param W = load("${name}")`,
  );
});

test('graph files', () => {
  const names = (count) => Array.from({ length: count }, (_, k) => `n${k}`).join(' ');
  expectRefused([
    ['nodes.dot', `digraph { ${names(500_000)} }`, /10,000 nodes/],
    ['arrows.dot', `digraph { ${'a->b;'.repeat(2e6)} }`, /1,500,000 arrows/],
    ['groups.dot', `digraph { {${names(5000)}} -> {${names(5000)}} }`, /4,000,000 edges/],
    ['reopened.dot', `digraph { subgraph s {${names(5000)}} ${'subgraph s {}'.repeat(1e5)} }`, /mentions of nodes/],
    ['deep.dag', `dag ${'{'.repeat(1e5)}`, /at most 100 braces/],
    ['rows.csv', '1\n'.repeat(3e6), /2,000,000 lines/],
    ['cells.csv', ','.repeat(8e6), /7,000,000 cells/],
    ['open.edgelist', `a b${" {'".repeat(2e5)}`, /line 1/],
  ]);
});

test('networks', () => {
  const network = (nodes, shape, inputs = 1) =>
    encodeModel({
      opsetImport: [{ version: 17 }],
      graph: {
        input: [
          { name: 'z', type: { tensorType: { elemType: DATA_TYPE.float32, shape: { dim: [{ dimValue: inputs }] } } } },
        ],
        initializer: [{ name: 'shape', dataType: DATA_TYPE.int64, dims: [shape.length], int64Data: shape }],
        node: nodes.map(([opType, input, output]) => ({ opType, input, output: [output] })),
        output: [{ name: 'x' }],
      },
    });
  const expanded = ['Expand', ['z', 'shape'], 'x'];
  const sums = ['Sum', ['x', ...Array(500).fill('z')], 'x'];
  expectRefused(
    [
      ['input.onnx', network([expanded], [1], 4e6), /its input, with the batch/],
      ['layer.onnx', network([expanded], [1e5, 1e5]), /past the limit/],
      ['outputs.onnx', network([expanded], [2000, 2000]), /at most 1,000,000 values/],
      ['tables.onnx', network([expanded, sums], [2000, 2000]), /tables and constants/],
      ['parts.onnx', encodeModel({ graph: { node: Array(1e6).fill({}) } }), /500,000 nodes/],
    ],
    (name) => `latent z\nobserve x = onnx("${name}", z)`,
  );
});
