// The decoder's gradients outside the engine, where the search for a basis works on them in doubles.
import { Matrix } from 'ml-matrix';
import type { Random } from '../../../math/random.js';

/** One row for each output at each point. Under a basis, whose columns are directions, a row becomes row · basis. */
export class Gradients {
  readonly count: number;

  constructor(
    readonly values: Float64Array,
    readonly latents: number,
  ) {
    this.count = values.length / latents;
  }

  /** `basis` may have fewer columns than rows. */
  along(basis: Matrix): Gradients {
    const { values, latents, count } = this;
    const [directions, width] = [Float64Array.from(basis.transpose().to1DArray()), basis.columns];
    const turned = new Float64Array(count * width);
    for (let row = 0; row < count; row++) {
      for (let j = 0; j < width; j++) {
        let total = 0;
        for (let i = 0; i < latents; i++) total += values[row * latents + i] * directions[j * latents + i];
        turned[row * width + j] = total;
      }
    }
    return new Gradients(turned, width);
  }

  /** The squared length of each row. */
  energies(): Float64Array {
    const { values, latents, count } = this;
    const energies = new Float64Array(count);
    for (let row = 0; row < count; row++) {
      for (let i = row * latents; i < (row + 1) * latents; i++) energies[row] += values[i] * values[i];
    }
    return energies;
  }

  /** Rows of unit length, drawn in proportion to their energy. Up to a factor, every basis keeps its contrast. */
  sample(count: number, random: Random): Gradients {
    const { values, latents } = this;
    const energies = this.energies();
    const stretch = energies.reduce((a, b) => a + b) / count;
    const drawn = new Float64Array(count * latents);
    for (let [k, row, passed] = [0, 0, energies[0]]; k < count; k++) {
      const mark = (k + random.uniform()) * stretch;
      while (passed < mark && row < energies.length - 1) passed += energies[++row];
      const length = Math.sqrt(energies[row]) || 1;
      for (let i = 0; i < latents; i++) drawn[k * latents + i] = values[row * latents + i] / length;
    }
    return new Gradients(drawn, latents);
  }

  /** The sum of the rows' outer products. */
  moments(weights?: Float64Array): Matrix {
    const { values, latents, count } = this;
    const sums = new Float64Array(latents * latents);
    for (let row = 0; row < count; row++) {
      for (let i = 0; i < latents; i++) {
        const factor = values[row * latents + i] * (weights ? weights[row] : 1);
        for (let j = 0; j <= i; j++) sums[i * latents + j] += factor * values[row * latents + j];
      }
    }
    return new Matrix(latents, latents).apply(function (this: Matrix, i, j) {
      this.set(i, j, sums[Math.max(i, j) * latents + Math.min(i, j)]);
    });
  }
}
