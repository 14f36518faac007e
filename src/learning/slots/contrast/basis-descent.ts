// From a basis to the nearest one at which the contrast is least.
import { Matrix, solve } from 'ml-matrix';
import { ownersOf } from './contrast.js';
import type { Gradients } from './gradients.js';

export interface Candidate {
  /** Its columns are the latents' directions, slot after slot. */
  readonly basis: Matrix;
  readonly contrast: number;
}

/** Of a row of unit length, a slot's part below this counts as the decoder's own error. */
const BLUR = 0.02;

/**
 * The mean contrast of the rows, and how it changes when direction j gains a little of direction i of another slot.
 * `curvatures` are those of reweighted least squares, which bound the true ones.
 */
export function localContrast({ values, latents, count }: Gradients, slots: readonly number[], blur = BLUR) {
  const owners = Int32Array.from(ownersOf(slots));
  const [lengths, pulls] = [new Float64Array(slots.length), new Float64Array(latents)];
  const [slopes, curvatures] = [new Float64Array(latents * latents), new Float64Array(latents * latents)];
  let contrast = 0;
  for (let at = 0; at < values.length; at += latents) {
    let total = 0;
    for (let slot = 0, i = at; slot < slots.length; slot++) {
      let energy = blur * blur;
      for (const end = i + slots[slot]; i < end; i++) energy += values[i] * values[i];
      lengths[slot] = Math.sqrt(energy);
      contrast += total * lengths[slot];
      total += lengths[slot];
    }
    for (let j = 0; j < latents; j++) pulls[j] = (total / lengths[owners[j]] - 1) / count;
    for (let j = 0; j < latents; j++) {
      const [pull, pulled] = [pulls[j], pulls[j] * values[at + j]];
      for (let i = 0; i < latents; i++) {
        const value = values[at + i];
        slopes[j * latents + i] += value * pulled;
        curvatures[j * latents + i] += value * value * pull;
      }
    }
  }
  const byPair = (sums: Float64Array) => Matrix.from1DArray(latents, latents, sums).transpose();
  return { contrast: contrast / count, slopes: byPair(slopes), curvatures: byPair(curvatures) };
}

/** Rotations keep white latents white. Shears also reach slots that are correlated, and keep the volume. */
export type Moves = 'rotations' | 'shears';

export function descendBasis(rows: Gradients, slots: readonly number[], start: Matrix, moves: Moves, steps: number) {
  const owners = ownersOf(slots);
  const identity = Matrix.eye(owners.length);
  let [basis, here, stride] = [start, localContrast(rows.along(start), slots), 1.5];
  for (let step = 0; step < steps; step++) {
    const both = (part: Matrix, sign: number) => (moves === 'shears' ? part : part.transpose().mul(sign).add(part));
    const [slopes, curvatures] = [both(here.slopes, -1), both(here.curvatures, 1)];
    const half = new Matrix(
      owners.map((a, i) =>
        owners.map((b, j) => (a === b ? 0 : (-stride * slopes.get(i, j)) / (2 * curvatures.get(i, j) + 1e-9))),
      ),
    );
    half.div(Math.max(1, 2 * half.norm()));
    // The Cayley transform: exactly a rotation where `half` is skew.
    const moved = basis.mmul(solve(Matrix.sub(identity, half), Matrix.add(identity, half)));
    const there = localContrast(rows.along(moved), slots);
    const gain = here.contrast - there.contrast;
    if (gain > 0) [basis, here] = [moved, there];
    if (Math.abs(gain) < 1e-4 * here.contrast) break;
    stride *= gain > 0 ? 1.3 : 0.4;
  }
  return { basis, contrast: here.contrast } satisfies Candidate;
}
