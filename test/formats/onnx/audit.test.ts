// From the exported file to the verdict, through the command line.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DATA_TYPE, decodeModel, encodeModel } from '../../../src/formats/onnx/schema.js';
import { Random } from '../../../src/math/random.js';
import { folderWith, untangle } from '../../run-cli.js';

const fixture = (file) => readFileSync(path.join(import.meta.dirname, 'fixtures', file));
const model = (file) =>
  `latent s[4]\nfactor slot[k] = s[2*k-1..2*k] for k in 1..2\nobserve x = onnx("nets/${file}", s)\n`;

/** The report for each file, with any others that it needs beside it. */
function audit(files, companions = []) {
  const folder = folderWith({
    ...Object.fromEntries([...files, ...companions].map((file) => [`nets/${file}`, fixture(file)])),
    ...Object.fromEntries(files.map((file) => [`${file}.ident`, model(file)])),
  });
  return untangle(['check', ...files.map((file) => `${file}.ident`), '--json', '--budget', '600'], folder).json();
}

test.each([
  ['additive-tanh', 'holds'],
  ['additive-relu', 'holds'],
  ['slots-added', 'holds'],
  ['ordinary-tanh', 'fails'],
  ['ordinary-relu', 'fails'],
  ['slots-masked', 'fails'],
])('%s: additivity %s, whichever exporter wrote it', (name, status) => {
  for (const { mechanisms } of audit([`${name}.script.onnx`, `${name}.dynamo.onnx`])) {
    expect(mechanisms.types.H2.independent.status).toBe(status);
    expect(mechanisms.types.D.independent.status).toBe('fails');
  }
});

test('a ReLU decoder stays additive when some of its many derivatives nearly cancel', () => {
  const network = decodeModel(fixture('additive-relu.script.onnx'));
  const random = new Random(1);
  const doubleData = Array.from({ length: 24 * 3072 }, () => random.normal());
  const { node, initializer, output } = network.graph;
  initializer.push({ name: 'wide', dims: [24, 3072], dataType: DATA_TYPE.float64, doubleData });
  node.push({ opType: 'MatMul', input: [output[0].name, 'wide'], output: ['image'] });
  output[0] = { name: 'image' };
  const folder = folderWith({ 'nets/wide.onnx': encodeModel(network), 'm.ident': model('wide.onnx') });
  const [{ mechanisms }] = untangle(['check', 'm.ident', '--json'], folder).json();
  expect(mechanisms.types.H2.independent.status).toBe('holds');
});

test('weights are found beside the network, and a missing file is named', () => {
  const [found] = audit(['external.dynamo.onnx'], ['external.dynamo.onnx.data']);
  expect(found.mechanisms.fullRank.status).toBe('holds');
  const [missing] = audit(['external.dynamo.onnx']);
  expect(missing.diagnostics[0]).toMatchObject({
    line: 3,
    message: expect.stringContaining('external.dynamo.onnx.data'),
  });
});

test('an unsupported operator is an error at the statement', () => {
  const [{ diagnostics }] = audit(['unsupported.script.onnx']);
  expect(diagnostics[0]).toMatchObject({ severity: 'error', line: 3, message: expect.stringContaining('TopK') });
});
