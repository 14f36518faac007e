// The fast estimator's autoencoder. It works on the sample's standardised columns.
import { Matrix } from 'ml-matrix';
import { constant, hostTensor, mapValues, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import { newPerceptron, perceptron } from '../../training/perceptron.js';
import { SMOOTH } from './contrast.js';
import { ContrastFit } from './contrast-fit.js';
import { coordinates, toMatrix, toTensor, whiteDirections, withOutputs, type Output } from './linear-maps.js';
import { regression, unfoldedEncoding, whiteningOf } from './linear-start.js';
import { fitReadout } from './readout.js';

const ENCODER_WIDTH = 48;
/** With the usual first weights, the decoder's smooth units would be almost linear over white codes. */
const SHARPNESS = 2.5;

export class FastFit extends ContrastFit {
  readonly bend = SMOOTH;

  /** Starts from the principal components. `input.whitening` takes standardised rows to the encoder's input. */
  async initialise(): Promise<void> {
    const whitening = await whiteningOf(this.engine, this.sample.surveyed.rows, this.settings.latents);
    this.weights = { 'input.whitening': toTensor(whitening) };
    await this.startFrom(Matrix.eye(whitening.columns, this.settings.latents));
  }

  /** Starts afresh, from a linear guess at each of the present slots. */
  async unfold(): Promise<void> {
    const codes = await this.codesOf(this.sample.surveyed.samples);
    await this.startFrom(await unfoldedEncoding(this.engine, await this.components(), codes, this.settings.slots));
  }

  private async startFrom(encoding: Matrix): Promise<void> {
    const { latents } = this.settings;
    const codes = (await this.components()).mmul(encoding);
    const white = whiteDirections(codes, [latents]);
    const decoding = regression(coordinates(codes, white), toMatrix(this.sample.surveyed.rows));
    const width = 32 + 8 * Math.ceil(latents / 2);
    const random = this.random('stage');
    Object.assign(
      this.weights,
      newPerceptron('encoder', toTensor(coordinates(encoding, white)), [ENCODER_WIDTH], random),
      newPerceptron('decoder', toTensor(decoding), [width, width], random),
    );
    const first = this.weights['decoder.weight0'].data;
    first.forEach((weight, i) => (first[i] = SHARPNESS * weight));
  }

  private async components(): Promise<Matrix> {
    const { shape, data } = this.sample.surveyed.rows;
    const values = await this.apply('components', data, shape[1], this.weightsOf('input'), (rows, weights) =>
      tf.matMul(rows, weights['input.whitening']),
    );
    return Matrix.from1DArray(shape[0], values.length / shape[0], values);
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
