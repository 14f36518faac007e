// Type H on random polynomials in a plane (x, y) and a scalar z, against the definitions at one generic point.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../../src/math/partition.js';
import { check, statuses } from '../checking.js';
import { rank } from './brute-force.js';

const POINT = [1.2345, 1.7771, 1.4619];
const FACTOR_OF = [0, 0, 1];

const exponents = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.nat(3), fc.nat(2), fc.constant(0)) },
  { weight: 3, arbitrary: fc.tuple(fc.constant(0), fc.constant(0), fc.nat(4)) },
  { weight: 1, arbitrary: fc.tuple(fc.nat(1), fc.nat(1), fc.nat(2)) },
);
const polynomial = fc.array(fc.tuple(fc.constantFrom(1, -1, 2), exponents), { minLength: 1, maxLength: 2 });
const IDENTITY = range(3).map((i) => [[1, range(3).map((j) => Number(i === j))]]);

const partials = (order: number, from = 0) =>
  order === 0
    ? [[]]
    : range(3)
        .slice(from)
        .flatMap((first) => partials(order - 1, first).map((rest) => [first, ...rest]));

function derivative(outputs, partial) {
  const term = ([weight, powers]) => {
    const left = [...powers];
    const factor = partial.reduce((product, latent) => product * left[latent]--, weight);
    return factor === 0 ? 0 : left.reduce((product, power, i) => product * POINT[i] ** power, factor);
  };
  return outputs.map((terms) => terms.reduce((sum, monomial) => sum + term(monomial), 0));
}

/** Two forms on a plane are diagonal together exactly if the one form orthogonal to both is indefinite. */
function planeSplits(forms) {
  if (rank(forms) !== 2) return rank(forms) < 2;
  const [p, q] = forms.flatMap((a) => forms.map((b) => [a, b])).find((pair) => rank(pair) === 2);
  const [a, b, c] = [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]];
  return b * b - 4 * a * c > 1e-9 * (a * a + b * b + c * c);
}

test.each([2, 3])('order %i agrees with the definitions', (order) => {
  fc.assert(
    fc.property(fc.array(polynomial, { minLength: 1, maxLength: 12, size: 'max' }), (drawn) => {
      const outputs = [...IDENTITY, ...drawn];
      const lines = outputs.map(
        (terms, i) =>
          `observe o${i} = ${terms.map(([weight, [p, q, r]]) => `${weight} * x^${p} * y^${q} * z^${r}`).join(' + ')}`,
      );
      const verdicts = statuses(check(['latent x, y, z in (1, 2)', 'factor f = x, y', ...lines].join('\n')).mechanisms);

      const columns = (chosen) => chosen.map((partial) => derivative(outputs, partial));
      const own = [0, 1].map((factor) =>
        columns(partials(order).filter((partial) => partial.filter((i) => FACTOR_OF[i] === factor).length > 1)),
      );
      const lower = columns(range(order - 1).flatMap((k) => partials(k + 1)));
      const forms = partials(order - 2).flatMap((rest) =>
        outputs.map((terms) =>
          partials(2)
            .filter((pair) => !pair.includes(2))
            .map((pair) => derivative([terms], [...pair, ...rest])[0]),
        ),
      );
      const expected = {
        independent:
          rank(columns(partials(order).filter((partial) => new Set(partial.map((i) => FACTOR_OF[i])).size > 1))) === 0,
        irreducible: rank(own[1]) > 0 && !planeSplits(forms),
        separable: own.every(
          (mine, k) => rank([...mine, ...own[1 - k], ...lower]) === rank(mine) + rank([...own[1 - k], ...lower]),
        ),
      };
      for (const [name, holds] of Object.entries(expected))
        expect([name, verdicts[`H${order}.${name}`]]).toEqual([name, holds ? 'holds' : 'fails']);
    }),
    { numRuns: 40 },
  );
});
