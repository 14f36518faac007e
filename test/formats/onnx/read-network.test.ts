import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readNetwork } from '../../../src/formats/onnx/read-network.js';
import { DATA_TYPE, decodeModel, encodeModel } from '../../../src/formats/onnx/schema.js';
import { Random } from '../../../src/math/random.js';
import { InputError } from '../../../src/model/input-error.js';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');
const bytesOf = (file) => readFileSync(path.join(FIXTURES, file));
const read = (file) => readNetwork(bytesOf(file), bytesOf, file);
const exported = readdirSync(FIXTURES).filter((file) => file.endsWith('.onnx') && !file.startsWith('unsupported'));

describe('files written by torch.onnx', () => {
  test.each(exported)("%s has PyTorch's values and derivatives, to the fourth order", (file) => {
    const { point, shape, outputs, partials, derivatives } = JSON.parse(
      bytesOf(`${file.split('.')[0]}.json`).toString(),
    );
    const network = read(file);
    expect([network.inputSize, network.outputShape]).toEqual([point.length, shape]);
    network.derivatives(point, partials).forEach(({ values, errors }, k) => {
      // Exporters round their own constants to single precision.
      const scale = Math.max(...derivatives[k].map(Math.abs));
      const wrong = outputs.filter((output, i) => {
        const expected = derivatives[k][i];
        return !(Math.abs(values[output] - expected) <= 1e-5 * Math.abs(expected) + 1e-6 * scale + errors[output]);
      });
      expect(wrong, `derivative [${partials[k]}]`).toEqual([]);
      expect(Math.max(...errors)).toBeLessThanOrEqual(1e-7 * scale + 1e-10);
    });
  });
});

const POINT = [0.3, -0.7, 1.1, 0.4];
const isExactZero = ({ values, errors }) => [...values, ...errors].every((number) => number === 0);

/** A network with the input `z`, from lines of `[operator, inputs, output, attributes]`. The last gives the result. */
function written(nodes, weights = {}, shapes: object = { z: [1, 4] }) {
  const typed = ([name, shape]) => ({
    name,
    type: { tensorType: { elemType: DATA_TYPE.float32, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  });
  const graph = {
    input: Object.entries(shapes).map(typed),
    output: [{ name: nodes.at(-1)[2] }],
    node: nodes.map(([opType, input, output, attribute]) => ({ opType, input, output: [output], attribute })),
    initializer: Object.entries<number[][]>(weights).map(([name, [dims, doubleData]]) => {
      return { name, dims, doubleData, dataType: DATA_TYPE.float64 };
    }),
  };
  return readNetwork(encodeModel({ graph, opsetImport: [{ version: 17 }] }), bytesOf);
}

/** Reads a fixture after changing it. */
function altered(file, change) {
  const model = decodeModel(bytesOf(file));
  change(model.graph);
  return readNetwork(encodeModel(model), bytesOf, file);
}

describe('zeros and errors', () => {
  test.each(['additive-tanh', 'additive-relu', 'slots-added'])('%s has exact zeros across slots', (name) => {
    for (const exporter of ['script', 'dynamo']) {
      const [jacobian, ...mixed] = read(`${name}.${exporter}.onnx`).derivatives(POINT, [[0], [1, 2], [0, 0, 3]]);
      expect([jacobian, ...mixed].map(isExactZero)).toEqual([false, true, true]);
    }
  });

  test('kinks are reported, and the shift inside a softmax or the arithmetic of shapes is none', () => {
    const kinked = exported.filter((file) => read(file).piecewise).map((file) => file.split('.')[0]);
    const expected = [
      'additive-relu',
      'convolutional',
      'kinked-activations',
      'ordinary-relu',
      'rare',
      'transposed',
      'volume',
    ];
    expect([...new Set(kinked)]).toEqual(expected);
  });

  test('after 40 layers, a cancellation lies inside its error and an ordinary value far outside', () => {
    const random = new Random(1);
    const layer = (rows) => [[rows, 48], Array.from({ length: rows * 48 }, () => random.normal() / Math.sqrt(rows))];
    const depths = Array.from({ length: 40 }, (_, k) => k);
    const weights = Object.fromEntries(depths.map((k) => [`w${k}`, layer(k === 0 ? 4 : 48)]));
    // The same layers twice, with tanh(x) in one and sinh(x) / cosh(x) in the other.
    const nodes = depths.flatMap((k) => [
      ['MatMul', [k === 0 ? 'z' : `a${k - 1}`, `w${k}`], `x${k}`],
      ['Tanh', [`x${k}`], `a${k}`],
      ['MatMul', [k === 0 ? 'z' : `b${k - 1}`, `w${k}`], `y${k}`],
      ['Sinh', [`y${k}`], `s${k}`],
      ['Cosh', [`y${k}`], `c${k}`],
      ['Div', [`s${k}`, `c${k}`], `b${k}`],
    ]);
    const partials = [[], [0], [0, 1], [0, 1, 1]];
    for (const { values, errors } of written([...nodes, ['Sub', ['a39', 'b39'], 'd']], weights).derivatives(
      POINT,
      partials,
    )) {
      expect(values.some((value) => value !== 0)).toBe(true);
      expect(values.every((value, i) => 10 * Math.abs(value) < errors[i])).toBe(true);
    }
    for (const { values, errors } of written(nodes, weights).derivatives(POINT, partials)) {
      expect(values.every((value, i) => Math.abs(value) > 1e4 * errors[i])).toBe(true);
    }
  });

  test('a weight of zero gives an exact zero, and a tiny one a certain nonzero', () => {
    const w = [
      [4, 3],
      [1, 0, 1e-30, ...new Array(9).fill(1)],
    ];
    const [{ values, errors }] = written(
      [
        ['MatMul', ['z', 'w'], 'h'],
        ['Tanh', ['h'], 'x'],
      ],
      { w },
    ).derivatives(POINT, [[0]]);
    expect([values[1], errors[1]]).toEqual([0, 0]);
    expect(values[2]).toBeGreaterThan(1e6 * errors[2]);
  });

  test('work is reported, and a budget can stop it', () => {
    const stop = () => {
      throw new Error('Out of time');
    };
    expect(() => read('transposed.script.onnx').derivatives(POINT, [[0]], stop)).toThrow('Out of time');
  });
});

describe('operators that these exports do not hold', () => {
  const valuesOf = (network) => [...network.derivatives(POINT, [[]])[0].values];
  const branch = (name, opType) => ({
    name,
    g: { node: [{ opType, input: ['z'], output: [name] }], output: [{ name }] },
  });

  test('If follows a condition on shapes, and refuses one on the latents', () => {
    const choice = ['If', ['c'], 'x', [branch('then_branch', 'Neg'), branch('else_branch', 'Identity')]];
    const nodes = [['Size', ['z'], 'n'], ['Equal', ['n', 'four'], 'c'], choice];
    expect(valuesOf(written(nodes, { four: [[], [4]] }))).toEqual(POINT.map((value) => -value));
    expect(() => written([['ReduceSum', ['z'], 'c'], choice])).toThrow(/must not depend on the latents/);
  });

  test('a sequence gives its parts', () => {
    const nodes = [
      ['SplitToSequence', ['z', 'three'], 's', [{ name: 'axis', i: 1 }]],
      ['SequenceAt', ['s', 'last'], 'x'],
    ];
    expect(valuesOf(written(nodes, { three: [[], [3]], last: [[], [-1]] }))).toEqual([0.4]);
  });

  test.each([
    ['ReduceMin', [-0.7]],
    ['ReduceL1', [2.5]],
    ['ReduceSumSquare', [1.95]],
    ['Round', [0, -1, 1, 0]],
    ['Softsign', POINT.map((value) => value / (1 + Math.abs(value)))],
    ['Swish', POINT.map((value) => value / (1 + Math.exp(-value)))],
  ])('%s', (operator, expected) => {
    expect(valuesOf(written([[operator, ['z'], 'x']]))).toEqual(expected.map((value) => expect.closeTo(value, 12)));
  });
});

describe('inputs', () => {
  test('several are joined in order', () => {
    const network = written([['Sub', ['a', 'b'], 'x']], {}, { a: [1, 2], b: [1, 2] });
    expect([...network.derivatives([5, 7, 1, 2], [[]])[0].values]).toEqual([4, 5]);
  });

  test('a first axis that the output lacks is no batch', () => {
    const axes = [
      { name: 'axes', ints: [0] },
      { name: 'keepdims', i: 0 },
    ];
    expect(written([['ReduceMean', ['z'], 'x', axes]], {}, { z: [2, 3] })).toMatchObject({
      inputSize: 6,
      outputShape: [3],
    });
  });

  test('a fixed batch costs no more than a dynamic one', () => {
    function cost(file) {
      let steps = 0;
      read(file).derivatives(POINT, [[]], (more) => (steps += more));
      return steps;
    }
    expect(cost('normalised.dynamo.onnx')).toBeLessThan(1.3 * cost('normalised-opset-11.script.onnx'));
    expect(cost('slots-added.dynamo.onnx')).toBeLessThan(1.3 * cost('slots-masked.dynamo.onnx'));
  });
});

describe('files that cannot be used', () => {
  const withLocation = (location) => () =>
    altered('external.dynamo.onnx', (graph) => {
      const entries = graph.initializer.flatMap((tensor) => tensor.externalData);
      for (const entry of entries) if (entry.key === 'location') entry.value = location;
    });
  const dense = (change) => () => altered('ordinary-tanh.script.onnx', change);

  test.each([
    [
      'an unsupported operator',
      () => read('unsupported.script.onnx'),
      /unsupported.script.onnx.*TopK \(node '\/TopK'\)/,
    ],
    ['sampling', () => written([['RandomNormalLike', ['z'], 'x']]), /RandomNormalLike.*without sampling/],
    ['another format', () => read('make.py'), /make.py is not an ONNX file/],
    ['an empty file', () => readNetwork(new Uint8Array(), bytesOf), /not an ONNX file/],
    ['a file cut short', () => readNetwork(bytesOf('half.script.onnx').subarray(0, 900), bytesOf), /cut short/],
    ['weights in the folder above', withLocation('../weights.data'), /not inside the network's folder/],
    ['weights at an absolute path', withLocation('/weights.data'), /not inside the network's folder/],
    ['weights cut short', withLocation('unsupported.script.onnx'), /is cut short/],
    ['a huge array', dense((graph) => (graph.initializer[0].dims = [1e5, 1e5])), /past the limit/],
    [
      'a wrong shape',
      dense((graph) => graph.initializer[0].dims.reverse()),
      /at Gemm \(node '\/0\/Gemm'\).*do not match/,
    ],
    ['two outputs', dense((graph) => graph.output.push({ name: 'z' })), /2 outputs/],
    ['diverged weights', () => written([['Add', ['z', 'w'], 'x']], { w: [[1], [NaN]] }), /'w' holds NaN/],
    ['an open latent axis', () => written([['Relu', ['z'], 'x']], {}, { z: [1, 0] }), /no fixed size/],
  ])('%s', (_, attempt, message) => {
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  test('a damaged byte gives a network that runs, or an InputError', () => {
    fc.assert(
      fc.property(fc.constantFrom(...exported), fc.nat(), fc.nat(255), (file, at, byte) => {
        const bytes = bytesOf(file);
        bytes[at % bytes.length] = byte;
        let network;
        try {
          network = readNetwork(bytes, () => bytesOf('external.dynamo.onnx.data'));
        } catch (error) {
          return error instanceof InputError;
        }
        const [{ values }] = network.derivatives(new Array(network.inputSize).fill(0.5), [[0]]);
        return values.length === network.outputShape.reduce((a, b) => a * b, 1);
      }),
    );
  });
});
