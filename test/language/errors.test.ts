import { describe, expect, test } from 'vitest';
import { readModel } from '../../src/language/read-model.js';
import { check, edgesOf, filesWith, names } from './fixture.js';

describe('a broken line costs that line only', () => {
  test('with an unclosed bracket', () => {
    const model = check(`
      latent x, y
      next x = sin(x + (y
      #                ^ unclosed-bracket
      x -> y
      param W = [1, 0;
      #         ^ unclosed-bracket: Add the ']'
        0, 1
      latent w
      observe o = W * [x, y]
      y -> w`);
    expect(edgesOf(model)).toEqual(['x>y', 'y>w']);
  });

  test('where it was to declare names', () => {
    const model = check(`
      latnet u, v
    # ^^^^^^ unknown-statement: Did you mean 'latent'?
      latent x, z[n], y in (2, 1)
      #           ^ unknown-name
      latent p in (2, 1)
      #        ^^^^^^^^^ bad-domain
      k = 3
    # ^ unknown-statement: needs a keyword
      let h[1] = 1 +
      #            ^ syntax: Expected a number, a name or a bracket after '+'
      let h[i] = h[i - 1] for i in 2..3
      u -> v
      z[k] -> x
      graph time = [1, 0; 0, 1]
      p -> y`);
    expect(names(model.latents)).toEqual(['x', 'y', 'p']);
    expect(edgesOf(model)).toEqual(['p>y']);
  });

  test('where others use its value', () =>
    check(`
      latent z[3]
      param c = 1 / 0
      #         ^^^^^ undefined-value
      let u[i] = z[i + 1] for i in 1..3
      #            ^^^^^ bad-index: run from 1 to 3, but this one is 4
      observe x = c * u`));
});

test('habits from other languages get advice', () =>
  check(String.raw`
    latent x, y, z[2]
    let a = 2x
    #        ^ missing-operator: Write a product with '*'
    let b = x ** 2
    #         ^^ syntax: '^'
    let c = [1 2]
    #          ^ missing-operator: between the entries
    let d = [1 -2]
    #          ^^ syntax: new entry
    let f = x(y + 1)
    #       ^ wrong-kind: x * (...)
    let g = z[0]
    #         ^ bad-index: from 1 to 2
    let h = z^2
    #        ^ shape-mismatch: '.^'
    x <- y
  #   ^^ unknown-statement: left to right
    x -> y -> x
    #      ^^ syntax: one '->'
    // note
  # ^^ unknown-statement: '#'
    latent w in [0, 1]
    #           ^ syntax: an open interval
    latent v in (0, inf)
    #               ^^^ bad-domain
    latent blood pressure
    #            ^^^^^^^^ missing-operator: backticks
    action k[2] one-hot
    #           ^^^ syntax: 'onehot'
    where x = y
    #       ^ syntax: '=='
    expect identifed x
    #      ^^^^^^^^^ syntax: Did you mean 'identified'?
    latent t in (0, 1), u
    #                 ^ syntax: covers every name
    latent heart-rate
    #           ^ syntax: backticks
    let j = sum(z, 1)
    #       ^^^ wrong-arguments
    let l(m) = m for n in 1..2
    #                ^^^^^^^^^ wrong-arguments: has no 'for'
    let i = x $ y
    #         ^ syntax: '$'`));

test('names must be declared once, and used as what they are', () =>
  check(`
    latent beta, x, x
    #               ^ duplicate-name
    action a
    param k = x
    #         ^ not-constant
    betta -> x
  # ^^^^^ unknown-name: Unknown name 'betta'. Did you mean 'beta'?
    x -> a
    #    ^ wrong-kind: ends at a latent
    observe o = tnah(x)
    #           ^^^^ unknown-name: 'tanh'
    observe p = a * x
    #           ^^^^^ wrong-kind: reads an action
    observe q = i * x for i in 1..2
    #       ^ duplicate-definition: its own index
    next x = q
    #        ^ wrong-kind: is observed
    next beta = 1
    next beta = 2
    #    ^^^^ duplicate-definition
    factor f = x, beta
    factor g = x
    #      ^ duplicate-definition: one factor
    expect identified a
    #                 ^ wrong-kind
    expect independent Q
    #                  ^ bad-claim`));

test('cycles are named', () =>
  check(`
    param a = b + 1
    param b = a
    #         ^ circular-definition: 'a' is defined by itself, through 'b'
    let h[i] = h[i] for i in 1..3
    #          ^^^^ circular-definition: 'h[1]'
    let f(x) = f(x - 1)
    #          ^ circular-definition: calls itself
    let y = f(1) + a`));

test('shapes must fit', () =>
  check(`
    latent s[3]
    action a[2]
    param W = [1, 2; 3]
    #                ^ shape-mismatch: 1 entry, but the first has 2
    observe x = [1, 2; 3, 4] * s
    #                        ^ shape-mismatch: a 2 × 2 matrix by a vector of 3 entries
    next s = a
    #        ^ shape-mismatch
    graph action = [1, 0, 0; 0, 1, 1]
    #              ^^^^^^^^^^^^^^^^^^ shape-mismatch: transpose
    graph time = [1, 0, 0; 0, 0.5, 0; 0, 0, 1]
    #            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ bad-graph: row 2, column 2 is 0.5`));

test('lags, noise and constraints must make sense', () =>
  check(`
    latent x, y
    next x = lag(y, 0)
    #               ^ bad-lag
    observe o = lag(y, 2)
    #           ^^^^^^^^^ bad-lag
    noise x = -1
    #         ^^ bad-noise
    where 1 > 2
    #     ^^^^^ empty-domain
    x -> y for i in 3..1
    #          ^^^^^^^^^ no-effect`));

test('files must open and fit the model', () => {
  const rows = [
    [1, 0],
    [1, 1],
  ];
  check(
    `
    latent x, y
    action a, b
    param A = load("gone.csv")
    #              ^^^^^^^^^^ unreadable-file
    graph time = load("typo.csv")
    #            ^^^^^^^^^^^^^^^^ label-mismatch: 'w' is not declared
    graph action = load("flipped.csv")
    #              ^^^^^^^^^^^^^^^^^^^ label-mismatch: transpose
    next x = load("header.csv")[1, 1]
    #        ^^^^^^^^^^^^^^^^^^ label-mismatch: one side only
    observe o = onnx("d.onnx", x)
    #                          ^ shape-mismatch: takes 2 inputs
    observe p = x
  # ^^^^^^^^^^^^^ bad-network`,
    {
      'typo.csv': { rows, columnNames: ['x', 'w'] },
      'flipped.csv': { rows, rowNames: ['a', 'b'], columnNames: ['x', 'y'] },
      'header.csv': { rows, columnNames: ['y', 'x'] },
      'd.onnx': { inputSize: 2, outputShape: [3] },
    },
  );
});

test.each([
  'latent z[1000000000]',
  'latent z[1e300]',
  `latent z[${'1, '.repeat(1000)}1]`,
  'param k = 9^9^9',
  'param k = 1e999999999',
  `param k = ${'9'.repeat(5000)}`,
  `param k = ${'('.repeat(100_000)}1${')'.repeat(100_000)}`,
  `param k = ${'-'.repeat(100_000)}1`,
  `param k = 2${'^2'.repeat(100_000)}`,
  `param k = 2${"'".repeat(100_000)}`,
  'x -> x for i in 1..1e9',
  'x -> x for i in 1..5000, j in 1..5000',
  'next x = sum(sum(x for i in 1..1e5) for j in 1..1e5)',
  'let h[i] = x for i in 1..5000000',
  'next x = lag(x, 1e9)',
  'action a in {1..1e9}',
  'param k = sum(1 / i for i in 1..100000)',
  'param k = [2, 1; 1, 2]^1e15',
  'expect independent H1000000',
])('past a limit, statement %# is refused and the rest is read', (statement) => {
  const { model, findings } = readModel(`${statement}\nlatent x\nx -> x`, filesWith());
  expect(findings.map(({ code }) => code)).toEqual(['too-large']);
  expect(edgesOf(model)).toEqual(['x>x']);
});

test.each([
  'param n = 1000\nobserve o[r, c] = sum(exp(-((r/n - x)^2 + (c/n - k*x)^2)) for k in 1..4) for r in 1..n, c in 1..n',
  'latent z[3000]\nnext z[i] = sum(sin(i * z[j] + j) for j in 1..3000) for i in 1..3000',
])('a statement that is sure to pass the limit on operations is not unrolled: %#', (statement) => {
  const { model, findings } = readModel(`${statement}\nlatent x`, filesWith());
  expect(findings).toMatchObject([{ code: 'too-large', message: expect.stringContaining('spells out') }]);
  expect(model.expressions.size).toBeLessThan(4000);
});

test.each([
  ['x -> y // why', "Comments start with '#'"],
  ['x <-> y', 'one direction'],
  ['where x > 0 or y > 0', 'max(x, y) > 0'],
  ['latent w in (0, inf)', 'where x > 0'],
  ['let h = 2 * x\nh -> y', "'h' is"],
  ['let h = lag(x, 2)\nh -> y', "'h' is"],
  ['action a\nlet h = [x, a]\ny -> h', "'h' is"],
])('%j is explained', (statement, advice) => {
  const { findings } = readModel(`latent x, y\n${statement}`, filesWith());
  expect(findings).toMatchObject([{ message: expect.stringContaining(advice) }]);
});

test('a dot product that is spread over a vector gets a warning', () => {
  check(`
latent x[3], y[3], p[2, 3]
next x = x * tanh(x)
#          ^ spread-product: '.*'
let drift = y * cos(y)
#             ^ spread-product
next y = y + sin(drift)
next p[i, :] = p[i, :] * sin(p[i, :]) for i in 1..2
#                      ^ spread-product
observe o = x + 2 * x * x
#                     ^ spread-product
`);
});

test.each([
  "next z = z' * tanh(z)",
  'next z = sum(z .* tanh(z))',
  'next z = W * z',
  'next z[i] = W[i, :] * z for i in 1..2',
  'next z = [W[1, :] * z, W[2, :] * z]',
  'let h[i] = tanh(W[i, :] * z) for i in 1..2\nnext z = W * h',
  'next z = z * ([1, 2] * [3, 4])',
  'observe x = z * z',
])('%j is taken as meant', (statement) => {
  check(`latent z[2]\nparam W = [1, 2; 3, 5]\n${statement}`);
});

test('a tolerance is one fraction below 1', () => {
  check(`
tolerance 5
#         ^ bad-tolerance
`);
  expect(readModel('tolerance = 1/20\ntolerance 0', filesWith())).toMatchObject({
    model: { tolerance: 0.05 },
    findings: [{ code: 'duplicate-definition' }],
  });
});
