// The fast estimator's autoencoder. It works on the sample's standardised columns.
import { Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { InputError } from '../../../model/input-error.js';
import { constant, hostTensor, mapValues, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import { newPerceptron, perceptron } from '../../training/perceptron.js';
import { principalAxes } from '../../training/principal-axes.js';
import { SMOOTH } from './contrast.js';
import { ContrastFit } from './contrast-fit.js';
import { toTensor, withOutputs, type Output } from './linear-maps.js';
import { fitReadout } from './readout.js';

export class FastFit extends ContrastFit {
  readonly bend = SMOOTH;

  /** Both networks start as principal components. `input.whitening` takes standardised rows to the encoder's input. */
  async initialise(): Promise<void> {
    const { latents } = this.settings;
    const width = this.sample.columns.length;
    const data = this.sample.trained.rows.subarray(0, 4096 * width);
    const components = Math.min(width, 16 + 4 * latents);
    const { axes, variances } = await principalAxes(
      this.engine,
      { shape: [data.length / width, width], data },
      components,
    );
    const rank = variances.filter((variance) => variance > 1e-6 * variances[0]).length;
    if (rank < latents) {
      throw new InputError(
        `The observations vary in only ${rank} directions, which cannot hold ${latents} latents. Ask for smaller --slots.`,
      );
    }
    const spreads = variances.map((variance) => Math.sqrt(variance + 0.01 * variances[latents - 1]));
    const leading = (count: number) => axes.subMatrixColumn(range(count));
    const random = this.random('stage');
    const hidden = 32 + 8 * Math.ceil((4 * latents) / 8);
    const restoring = leading(latents).mulRowVector(spreads.slice(0, latents)).transpose();
    this.weights = {
      'input.whitening': toTensor(leading(components).divRowVector(spreads)),
      ...newPerceptron('encoder', toTensor(Matrix.eye(components, latents)), Array<number>(1).fill(48), random),
      ...newPerceptron('decoder', toTensor(restoring), Array<number>(2).fill(hidden), random),
    };
    const first = this.weights['decoder.weight0'].data;
    first.forEach((v, i) => (first[i] = v * 2));
  }

  /** Of standardised rows. */
  encode(weights: Tensors, rows: tf.Tensor): tf.Tensor {
    return perceptron(weights, 'encoder', tf.matMul(rows, weights['input.whitening']), this.bend.value);
  }

  encodeFrames(frames: Float32Array): Promise<Float32Array> {
    const { columns, scales } = this.sample;
    const row = (values: Float64Array) => tf.tensor(Float32Array.from(values));
    return this.apply(
      'latents',
      this.sample.keptOf(frames),
      columns.length,
      this.weightsOf('input', 'encoder'),
      (x, weights) => this.encode(weights, tf.div(tf.sub(x, row(scales.means)), row(scales.deviations))),
    );
  }

  exportedEncoder(x: tf.Tensor): tf.Tensor {
    const outputs = this.outputs();
    const { shape, data } = this.weights['input.whitening'];
    const whitening = hostTensor([outputs.length, shape[1]], (i) => {
      const { from, scale } = outputs[Math.floor(i / shape[1])];
      return from === undefined ? 0 : data[from * shape[1] + (i % shape[1])] / scale;
    });
    const weights = mapValues({ ...this.weightsOf('encoder'), 'input.whitening': whitening }, constant);
    return this.encode(weights, tf.sub(x, tf.tensor(outputs.map(({ shift }) => shift))));
  }

  standardDecoder(): HostTensors {
    return this.weightsOf('decoder');
  }

  async wholeDecoder(): Promise<HostTensors> {
    return this.sample.isPartial ? fitReadout(this) : withOutputs(this.standardDecoder(), this.outputs());
  }

  /** Each column of a frame, from the standardised ones. One that is not among them keeps its first value. */
  private outputs(): Output[] {
    const { data, columns, scales } = this.sample;
    const outputs = Array.from(data.read([0]), (shift): Output => ({ scale: 0, shift }));
    columns.forEach(
      (column, from) => (outputs[column] = { from, scale: scales.deviations[from], shift: scales.means[from] }),
    );
    return outputs;
  }
}
