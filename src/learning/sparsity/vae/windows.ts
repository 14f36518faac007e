// Cuts standardised examples for the VAE out of the data, without a scaled copy of it all.
import { columnScales, standardise, type ColumnScales } from '../../column-scales.js';
import type { Arrays } from '../../engine/tensors.js';
import type { Observations } from '../../estimator.js';
import type { Vae } from './vae-model.js';

export class Windows {
  readonly scales: ColumnScales;
  private readonly actionScales: ColumnScales;
  private readonly perSample: number;

  constructor(
    private readonly data: Observations,
    private readonly vae: Vae,
  ) {
    this.scales = columnScales(data.x, data.observed);
    this.actionScales = columnScales(data.a, data.actions);
    this.perSample = data.steps - vae.window + 1;
  }

  get count(): number {
    return this.data.samples * this.perSample;
  }

  /** The frames `x` and actions `a` of these windows: the oldest step of them all, then the next. */
  take(windows: readonly number[]): Arrays {
    const { x, a, steps, observed, actions } = this.data;
    const gather = (source: Float32Array, length: number, width: number, taken: number, scales: ColumnScales) => {
      const rows = new Float32Array(taken * windows.length * width);
      windows.forEach((window, row) => {
        const start = Math.floor(window / this.perSample) * length + (window % this.perSample);
        for (let step = 0; step < taken; step++) {
          const [from, to] = [(start + step) * width, (step * windows.length + row) * width];
          for (let i = 0; i < width; i++) rows[to + i] = source[from + i];
        }
      });
      return standardise(rows, scales, rows);
    };
    return {
      x: gather(x, steps, observed, this.vae.window, this.scales),
      a: gather(a, Math.max(1, steps - 1), actions, this.vae.lags, this.actionScales),
    };
  }
}
