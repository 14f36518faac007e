// An additive decoder's Hessians are block diagonal, so each of their axes lies within one slot.
import { Matrix, QrDecomposition } from 'ml-matrix';
import { range } from '../../../../math/partition.js';
import type { Random } from '../../../../math/random.js';
import { eigenOf } from '../../../training/eigen.js';
import { Gradients } from '../../contrast/gradients.js';

/** Of the differences, in standard deviations: wide enough to see kinks as curves. */
const STEP = 0.4;
const [HESSIANS_A_POINT, AXES_A_HESSIAN] = [6, 3];

/** The main axes of Hessians at each point, as long as the root of their curvature. The points must be white. */
export async function curvatureAxes(
  decode: (points: Matrix) => Promise<Matrix>,
  points: Matrix,
  random: Random,
): Promise<Gradients> {
  const latents = points.columns;
  const pairs = range(latents).flatMap((i) => range(i + 1).map((j) => [i, j]));
  const moves = new Matrix(pairs.map((pair) => range(latents).map((k) => (pair.includes(k) ? STEP : 0))));
  const stencil = new Matrix([
    ...moves.to2DArray(),
    ...moves.clone().neg().to2DArray(),
    Array<number>(latents).fill(0),
  ]);
  const pairAt = (i: number, j: number) => (Math.max(i, j) * (Math.max(i, j) + 1)) / 2 + Math.min(i, j);
  const rows: number[] = [];
  for (const point of points.to2DArray()) {
    const values = await decode(stencil.clone().addRowVector(point));
    const [ahead, behind] = [0, 1].map((side) =>
      values.subMatrixRow(range(pairs.length).map((i) => side * pairs.length + i)),
    );
    const bends = Matrix.add(ahead, behind).subRowVector(values.getRowVector(2 * pairs.length).mul(2));
    const slopes = Matrix.sub(ahead, behind).subMatrixRow(range(latents).map((i) => pairAt(i, i)));
    const tangents = new QrDecomposition(slopes.transpose()).orthogonalMatrix;
    // A warp of the latents bends the decoder along its own tangents only. What points away from them is the data's.
    const outward = (v: Matrix) => (values.columns > latents ? v.sub(tangents.mmul(tangents.transpose().mmul(v))) : v);
    const mixtures = Matrix.rand(HESSIANS_A_POINT, pairs.length, { random: () => random.normal() });
    const outputs = outward(mixtures.mmul(bends).transpose());
    for (const bend of bends.mmul(outputs).transpose().to2DArray()) {
      const along = (i: number) => bend[pairAt(i, i)];
      const hessian = new Matrix(
        range(latents).map((i) =>
          range(latents).map((j) => (i === j ? along(i) : (bend[pairAt(i, j)] - along(i) - along(j)) / 2)),
        ),
      );
      const { axes, values: curvatures } = eigenOf(hessian);
      const strongest = range(latents).sort((a, b) => Math.abs(curvatures[b]) - Math.abs(curvatures[a]));
      for (const k of strongest.slice(0, AXES_A_HESSIAN)) {
        rows.push(...axes.getColumn(k).map((entry) => entry * Math.sqrt(Math.abs(curvatures[k]))));
      }
    }
  }
  return new Gradients(Float64Array.from(rows), latents);
}
