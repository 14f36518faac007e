import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { regression, unfoldedEncoding } from '../../../../src/learning/slots/contrast/linear-start.js';
import { coordinates, whiteDirections } from '../../../../src/learning/slots/contrast/linear-maps.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';
import { compiledEngine } from '../../engine/engines.js';

test('a latent whose place curvature has taken is found again', async () => {
  const random = new Random(0);
  const normal = (rows, columns) => Matrix.rand(rows, columns, { random: () => random.normal() });
  const z = normal(4000, 6);
  const [first, second] = [range(3), [3, 4, 5]].map((slot) => z.subMatrixColumn(slot).mmul(normal(3, 14)));
  const rectified = new Matrix(
    range(z.rows).map((i) => [...first.getRow(i), ...second.getRow(i)].map((h) => Math.max(h, 0))),
  );
  const components = coordinates(rectified.center('column'), whiteDirections(rectified, [28]));
  const lengths = Matrix.pow(z.subMatrixColumn(range(3)), 2)
    .sum('row')
    .map(Math.sqrt);
  const folded = z.clone().setColumn(2, lengths).center('column');

  /** The largest share of a true latent that no mix of the codes gives. */
  const missed = (codes) => Math.max(...Matrix.sub(z, codes.mmul(regression(codes, z))).variance('column'));
  expect(missed(folded)).toBeGreaterThan(0.9);
  expect(missed(components.mmul(await unfoldedEncoding(compiledEngine, components, folded, [3, 3])))).toBeLessThan(0.3);
});
