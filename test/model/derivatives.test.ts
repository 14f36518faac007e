import fc from 'fast-check';
import { all, create, derivative } from 'mathjs';
import { expect, test } from 'vitest';
import { readModel } from '../../src/language/read-model.js';
import { BoundedArithmetic } from '../../src/math/arithmetic/bounded.js';
import { decimals } from '../../src/math/arithmetic/decimals.js';
import { WIDE_DOUBLES } from '../../src/math/arithmetic/wide-doubles.js';
import { Budget } from '../../src/math/budget.js';
import { Derivatives } from '../../src/model/derivatives.js';
import { Evaluator } from '../../src/model/evaluator.js';
import { formulaOf } from '../../src/model/formula.js';
import { Program } from '../../src/model/program.js';

const precise = create(all, { number: 'BigNumber', precision: 70 });
const budget = Budget.ofSeconds(1000);
const variables = [0, 1].map((index) => ({ kind: 'latent', index, lag: 1 }) as const);

/** Pairs of our text and the same in functions that mathjs can differentiate. */
const FORMS = [
  ...[
    'sin(A)',
    'cos(A)',
    'tanh(A)',
    'exp(A / 9)',
    'A^3',
    '-A',
    'log(1 + A^2)',
    'sqrt(1 + A^2)',
    'A + B',
    'A - B',
    'A * B',
    'A / (2 + B^2)',
  ].map((form) => [form, form]),
  ['sigmoid(A)', '1 / (1 + exp(-A))'],
  ['softplus(A)', 'log(1 + exp(A))'],
];
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('x', 'y', 'x', 'y', '0.3', 'pi').map((leaf) => [leaf, leaf]),
    {
      weight: 5,
      arbitrary: fc
        .tuple(fc.constantFrom(...FORMS), tie('expression'), tie('expression'))
        .map(([form, a, b]) => form.map((text, k) => text.replaceAll('A', `(${a[k]})`).replaceAll('B', `(${b[k]})`))),
    },
  ),
}));
const coordinate = fc.integer({ min: -3000, max: 3000 }).map((thousandths) => thousandths / 1000);

function meanOf(text: string) {
  const { model } = readModel(`latent x, y\nnext x = ${text}`, undefined);
  return { model, node: model.latents[0].mean.node };
}

function valueIn(floats, model, node, values) {
  const field = new BoundedArithmetic(floats, { budget, beliefs: 0, absorptions: 0 });
  return {
    field,
    result: new Evaluator(model, field).at({ variables, values: Float64Array.from(values) }).value(node),
  };
}

test('derivatives agree with mathjs, within the error that each arithmetic claims', () => {
  fc.assert(
    fc.property(
      expression,
      fc.array(fc.nat(1), { maxLength: 3 }),
      coordinate,
      coordinate,
      ([ours, theirs], partial, x, y) => {
        const { model, node } = meanOf(ours);
        const derivatives = new Derivatives(model.expressions);
        const slope = partial.reduce(
          (id, latent) => derivatives.of(id, model.expressions.variable('latent', latent), budget),
          node,
        );
        const oracle = partial
          .reduce((tree, latent) => derivative(tree, 'xy'[latent], { simplify: false }), theirs)
          .toString();
        const scope = () => ({ x: precise.bignumber(x), y: precise.bignumber(y) });
        const truth = precise.evaluate(oracle, scope());
        fc.pre(truth.isFinite());

        for (const floats of [WIDE_DOUBLES, decimals(40)]) {
          const { field, result } = valueIn(floats, model, slope, [x, y]);
          const centre = precise.bignumber(field.isCertainlyNonzero(result) ? String(result.value) : 0);
          const bound = field.relativeError(result) * 2 ** field.log2Size(result);
          // Printing a double moves it by up to half a unit in the last place.
          const printing = floats === WIDE_DOUBLES ? Math.abs(Number(centre)) * 2e-16 : 0;
          expect(Number(centre.minus(truth).abs())).toBeLessThanOrEqual(bound + printing + 1e-60);
          expect(bound).toBeLessThan(floats.roundoff ** 0.4 * (1 + Math.abs(Number(truth))));
        }
        const tolerance = 1e-9 * (1 + Math.abs(Number(truth)));
        expect(
          Math.abs(new Program(model.expressions, [slope], variables).run([x, y])[0] - Number(truth)),
        ).toBeLessThan(tolerance);
        const formula = formulaOf(model, slope);
        if (formula && !/sigmoid|softplus/.test(formula))
          expect(Math.abs(Number(precise.evaluate(formula, scope()).minus(truth)))).toBeLessThan(tolerance);
      },
    ),
    { numRuns: 60 },
  );
});

test('a saturated slope stays certainly nonzero, far below the range of doubles', () => {
  const { model, node } = meanOf('tanh(1000 * x)');
  const slope = new Derivatives(model.expressions).of(node, model.expressions.variable('latent', 0), budget);
  const { field, result } = valueIn(WIDE_DOUBLES, model, slope, [3, 0]);
  expect(field.isCertainlyNonzero(result)).toBe(true);
  expect(field.log2Size(result)).toBeCloseTo(Math.log2(4000) - 6000 * Math.LOG2E, 6);
});
