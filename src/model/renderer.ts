import { BatchProgram } from './batch-program.js';
import type { Model } from './model.js';

/** The generator of a model that has one, without noise. Where it has no value, the result is not finite. */
export class Renderer {
  /** [frames, latents] to [frames, observed]. */
  readonly render: (z: Float32Array) => Float32Array;

  constructor({ generator, expressions, latents }: Model) {
    if (generator?.kind === 'expressions') {
      const variables = latents.map((_, index) => ({ kind: 'latent', index, lag: 1 }) as const);
      const program = new BatchProgram(expressions, generator.outputs, variables);
      this.render = (z) => program.run(z);
      return;
    }
    const { network, inputs, outputNames } = generator!;
    this.render = (z) => {
      const x = new Float32Array((z.length / latents.length) * outputNames.length);
      for (let from = 0, to = 0; from < z.length; from += latents.length, to += outputNames.length) {
        const point = inputs.map((latent) => z[from + latent]);
        x.set(network.derivatives(point, [[]])[0].values, to);
      }
      return x;
    };
  }
}
