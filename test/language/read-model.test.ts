import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { quoteName, writeName } from '../../src/language/names.js';
import { StatementParser } from '../../src/language/syntax/statement-parser.js';
import { toNumber } from '../../src/math/rational.js';
import { edgesOf, evaluate, modelOf, names, outputsOf } from './fixture.js';

test('the grammar is unambiguous', () => {
  expect(() => new StatementParser({ validate: true })).not.toThrow();
});

test('every case reads without findings', () => {
  const folder = path.join(import.meta.dirname, '../cases');
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.ident'))) {
    expect(modelOf(readFileSync(path.join(folder, file), 'utf8')).latents.length, file).toBeGreaterThan(0);
  }
});

describe('declarations', () => {
  test('come in any order', () => {
    const model = modelOf('a -> z[n]\nlatent z[n], w[1, 2]\nparam n = m - 1\naction a\nparam m = 3');
    expect(names(model.latents)).toEqual(['z[1]', 'z[2]', 'w[1, 1]', 'w[1, 2]']);
    expect(edgesOf(model)).toEqual(['a>z[2]']);
  });

  test('have domains that cover every name', () => {
    const { latents, actions, regimes } = modelOf(
      'latent x, y in (-pi, pi)\naction d in {0, 1/2, 0.5, 2..3}\naction k[2] onehot or none\naction l, r onehot',
    );
    expect(latents.map(({ domain }) => toNumber(domain.low))).toEqual([-Math.PI, -Math.PI]);
    expect(actions[0].domain.values.map(toNumber)).toEqual([0, 0.5, 2, 3]);
    expect(regimes).toMatchObject([
      { name: 'k', actions: [1, 2], control: true },
      { actions: [3, 4], control: false },
    ]);
  });

  test('may use keywords and built-in names', () => {
    const model = modelOf(
      'latent noise, in, for, e, sin in (0, 1)\naction action\nnoise -> in, for for i in 1..1\naction -> e\nnoise noise = 1\nnext sin = sin(sin) + e',
    );
    expect(edgesOf(model)).toEqual(['action>e', 'noise>for', 'noise>in']);
    expect(evaluate(model, [model.latents[4].mean.node], { sin: 0, e: 7 })).toEqual([7]);
  });

  test('may be in any script, composed or not', () => {
    expect(edgesOf(modelOf('latent größe, θ₁, 速度, 𝑥\ngro\u0308ße -> θ₁\n速度 -> 𝑥'))).toEqual(['größe>θ₁', '速度>𝑥']);
  });

  test.each(['blood pressure', 'a`b', 'z[1]', 'z[0]', 'a b[2, 3]', '1', 'all', 'observe', 'a->b # c', 'for'])(
    'may be %j',
    (name) => {
      const written = writeName(name);
      const model = modelOf(
        `latent ${quoteName(name)}, other\n${written} -> other\nnoise ${written} = 2\nexpect identified ${written}`,
      );
      expect(edgesOf(model)).toEqual([`${name}>other`]);
      expect(model.claims[0].latents).toEqual([0]);
      expect(model.observationNoise).toBe(0.01);
    },
  );
});

test('text reads the same as people type it', () => {
  const model = modelOf(
    '\ufeffLatent\tx,\u00a0y IN (−1, 1);\r\nACTION a OneHot\r\n\r\nx → y\ra --> x\nNext y = 2 × x − 1e−1\nExpect Independent h_2',
  );
  expect(edgesOf(model)).toEqual(['a>x', 'x>y']);
  expect(evaluate(model, [model.latents[1].mean.node], { x: 1 })).toEqual([1.9]);
  expect(model.claims).toMatchObject([{ kind: 'independent', type: 'H2' }]);
});

describe('edges', () => {
  test('come from lists, ranges, loops and factors', () => {
    const model = modelOf('latent z[3]\naction a\nz[1..i-1] -> z[i] for i in 1..3\nfactor f = z[2:end]\na, z[3] -> f');
    expect(edgesOf(model)).toEqual([
      'a>z[2]',
      'a>z[3]',
      'z[1]>z[2]',
      'z[1]>z[3]',
      'z[2]>z[3]',
      'z[3]>z[2]',
      'z[3]>z[3]',
    ]);
  });

  test('of a dense double loop make few groups', () => {
    const model = modelOf('latent z[40]\nz[j] -> z[i] for i in 1..40, j in 1..i');
    expect(edgesOf(model)).toHaveLength(820);
    expect(model.edges.length).toBeLessThanOrEqual(40);
  });

  test('come from matrices whose rows are children', () => {
    const model = modelOf('latent x, y\naction a\ngraph time = [\n  1, 0; # x\n  1, 0;\n]\ngraph action = [0, 1]');
    expect(edgesOf(model)).toEqual(['a>y', 'x>x', 'x>y']);
    expect(edgesOf(modelOf("latent x, y\ngraph time = nonzero([0, 0; -0.3, 0]')"))).toEqual(['y>x']);
  });
});

describe('a loaded matrix', () => {
  const rows = [
    [0, 1],
    [0, 0],
  ];
  const edges = (text, labels) => edgesOf(modelOf(text, { 'g.csv': { rows, ...labels } }));
  const TIME = 'latent x, y\ngraph time = load("g.csv")';

  test('is read by position without names', () => expect(edges(TIME, {})).toEqual(['y>x']));

  test('is aligned by name', () => {
    expect(edges(TIME, { rowNames: ['y', 'x'], columnNames: ['y', 'x'] })).toEqual(['x>y']);
    expect(edges(TIME, { rowNames: ['Y', 'X'], columnNames: ['x', 'y'] })).toEqual(['y>y']);
    expect(edges(TIME, { columnNames: ['y', 'x'] })).toEqual(['x>y']);
    expect(edges(TIME, { rowNames: ['p', 'q'], columnNames: ['q', 'p'] })).toEqual(['x>x']);
    expect(
      edges("latent z[2]\nparam G = load('g.csv')\ngraph time = transpose(G)", { columnNames: ['z_2', 'z1'] }),
    ).toEqual(['z[2]>z[1]']);
    expect(edges('latent x, y\naction a, b\ngraph action = load("g.csv")', { columnNames: ['b', 'a'] })).toEqual([
      'a>x',
    ]);
  });

  test('meets each latent with the column of its name', () => {
    const files = { w: { rows: [[10, 1]], columnNames: ['y', 'x'] } };
    for (const vector of ['[x, y]', '[y, x]']) {
      expect(outputsOf(`latent x, y\nobserve o = load("w") * ${vector}`, { x: 1, y: 2 }, files)).toEqual([21]);
    }
  });

  test('of one column is a vector', () => {
    const files = { b: { rows: [[10], [20]] } };
    const text = 'latent s[2]\nparam b = load("b")\nobserve x = s + b\nobserve y = b[2]\nobserve w = b * s';
    expect(outputsOf(text, { 's[1]': 1, 's[2]': 2 }, files)).toEqual([11, 22, 20, 50]);
  });
});

describe('values', () => {
  test('build on earlier or later elements, however long the chain', () => {
    expect(outputsOf('let h[i] = h[i-1] + i for i in 2..5000\nlet h[1] = 1\nobserve x = h[5000]')).toEqual([12502500]);
    expect(outputsOf('let h[i] = h[i+1] + 1 for i in 1..4999\nlet h[5000] = 1\nobserve x = h[1]')).toEqual([5000]);
    expect(outputsOf('let h[i] = 1 + sum(h[1..i-1]) for i in 1..4\nobserve x = h')).toEqual([1, 2, 4, 8]);
  });

  test('may be functions of arrays', () => {
    expect(outputsOf('let f(u, v) = g(u) * v\nlet g(u) = u .^ 2\nobserve x = f([1, 2], g(3))')).toEqual([9, 36]);
  });

  test('tell ranges from decimals, and an empty sum is zero', () => {
    expect(
      outputsOf('observe x = [sum(1.5 * j for j in 1..2), sum(j for j in 3..2), sum(i*j for i in 1..2, j in 1..i)]'),
    ).toEqual([4.5, 0, 7]);
  });

  test('cover the functions that mathjs lacks', () => {
    expect(
      outputsOf('observe x = [relu(-1), leaky_relu(-2, 1/4), sigmoid(0), softplus(0), mod(-1, 3), floor(pi)]'),
    ).toEqual([0, -0.5, 0.5, Math.LN2, 2, 3]);
    expect(outputsOf('observe x = max([-1, 2], 0)')).toEqual([0, 2]);
  });

  test('drop terms multiplied by zero', () => {
    const model = modelOf(
      'latent z[2]\nparam G = [1, 0; 0.1 + 0.2 - 0.3, 1]\nnext z[i] = sum(G[i, j] * sin(z[j]) for j in 1..2) for i in 1..2',
    );
    expect(model.latents.map(({ mean }) => model.expressions.variablesIn([mean.node]).length)).toEqual([1, 1]);
  });

  test('can be lagged', () => {
    const model = modelOf('latent x\naction a\nlet u = x * a + lag(x, 2)\nnext x = lag(u, 2) + lag(x, 1)');
    expect(evaluate(model, [model.latents[0].mean.node], { x: 1, 'x@2': 2, 'a@2': 5, 'x@3': 100 })).toEqual([111]);
  });
});

test('next and noise take a number for all, or an entry each', () => {
  const model = modelOf('latent z[2]\nnext z = [0, 1; 2, 0] * z\nnoise z = 0.5\nnoise observe = 1/4');
  const nodes = model.latents.flatMap(({ mean, noise }) => [mean.node, noise.node]);
  expect(evaluate(model, nodes, { 'z[1]': 3, 'z[2]': 5 })).toEqual([5, 0.5, 6, 0.5]);
  expect(model.observationNoise).toBe(0.25);
});

test('observed coordinates are ordered as written, last index fastest', () => {
  const { generator } = modelOf(
    'latent x\nobserve px[r, c] = [r, c] * x for c in 1..2, r in 1..1\nobserve x = x\nobserve y[3] = x\nobserve w[1..2] = [x; x]',
  );
  expect(generator.outputNames).toEqual([
    'px[1, 1, 1]',
    'px[1, 1, 2]',
    'px[1, 2, 1]',
    'px[1, 2, 2]',
    'x',
    'y[3]',
    'w[1]',
    'w[2]',
  ]);
  expect(generator.arrays.map(({ shape }) => shape)).toEqual([[1, 2, 2], [], [1], [2]]);
});

test('a network takes latents in the order given', () => {
  const { generator } = modelOf('latent s[2], t\nobserve x = onnx("d.onnx", t, s)', {
    'd.onnx': { inputSize: 3, outputShape: [1, 2] },
  });
  expect(generator).toMatchObject({ kind: 'network', inputs: [2, 0, 1], outputNames: ['x[1, 1]', 'x[1, 2]'] });
});

test('sizes give the output of a network its shape', () => {
  const shaped = (sizes) =>
    modelOf(`latent s\nobserve x[${sizes}] = onnx("d.onnx", s)`, { 'd.onnx': { inputSize: 1, outputShape: [6] } });
  expect(shaped('2, 3').generator.arrays[0].shape).toEqual([2, 3]);
  expect(() => shaped('2, 2')).toThrow();
});

test('factors are listed by their first latent', () => {
  const { factors } = modelOf('latent hue, s[5]\nfactor slot[k] = s[2*k..2*k+1] for k in 1..2\nfactor s = s[1], hue');
  expect(factors).toMatchObject([
    { name: 's', latents: [0, 1] },
    { name: 'slot[1]', latents: [2, 3] },
    { name: 'slot[2]', latents: [4, 5] },
  ]);
});

test('where takes chains, loops and vectors', () => {
  const model = modelOf(
    'latent s[2]\nwhere 0 < s[1] <= 5 and 1 > 0\nwhere s[i] != s[j] for i in 1..2, j in i+1..2\nwhere s ≥ 1',
  );
  expect(model.constraints.map(({ relation }) => relation)).toEqual(['>', '>=', '!=', '>=', '>=']);
  expect(
    evaluate(
      model,
      model.constraints.map(({ node }) => node),
      { 's[1]': 2, 's[2]': 7 },
    ),
  ).toEqual([2, 3, -5, 1, 6]);
});
