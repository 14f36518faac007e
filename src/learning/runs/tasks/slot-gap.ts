// Where two slots never lie together, such as two balls in one place. The decoder was not trained there, so an audit
// must keep out. A quadratic that tells the learned latents from the same slots paired at random marks the gap.
import { rounded } from '../../../analysis/wording.js';
import { mean } from '../../../math/totals.js';
import { addMultiple, cholesky, dot, solveTriangular } from '../../../scores/products.js';

/** Σ weight · the product of a term's columns is positive on most of the data, and negative in the gap. */
export interface Gap {
  /** The first is empty, for the constant. */
  readonly terms: readonly (readonly number[])[];
  readonly weights: readonly number[];
}

const SAMPLES = 2000;
const MOST_COLUMNS = 12;
const STEPS = 40;
/** Of the data, for a margin beside the gap. */
const LEFT_OUT = 0.15;
/** A gap rules out this much more of the random pairs than of the data. */
const LEAST_GAP = 0.06;

/** `latents` has `width` columns, of which the two slots have `first` and `second`. */
export function gapBetween(latents: Float32Array, width: number, first: number[], second: number[]): Gap | undefined {
  const columns = [...first, ...second];
  const samples = Math.min(SAMPLES, Math.floor(latents.length / width / 2));
  if (columns.length > MOST_COLUMNS) return undefined;
  const stride = Math.floor(latents.length / width / samples);
  const products = columns.flatMap((column, i) => columns.slice(i).map((other) => [column, other]));
  const terms = [[], ...columns.map((column) => [column]), ...products];
  /** Each term on samples of the data, and then on as many random pairs. */
  const featuresFrom = (start: number) =>
    terms.map((term) =>
      new Float64Array(2 * samples).map((_, k) => {
        const row = (column: number) => (k >= samples && second.includes(column) ? k + (samples >> 1) : k) % samples;
        return term.reduce((product, column) => product * latents[(start + row(column) * stride) * width + column], 1);
      }),
    );
  const features = featuresFrom(0);
  if (!features.some(differs)) return undefined;

  const weights = Array.from(fitDensityRatio(features), (weight) => rounded(weight, 3));
  const heldOut = combination(featuresFrom(1), weights);
  const bound = heldOut.slice(0, samples).sort()[Math.floor(LEFT_OUT * samples)];
  const ruledOut = heldOut.subarray(samples).filter((value) => value < bound).length / samples;
  if (ruledOut < LEFT_OUT + Math.max(LEAST_GAP, 2 / Math.sqrt(samples))) return undefined;
  return { terms, weights: weights.with(0, rounded(weights[0] - bound, 3)) };
}

/** Whether the data and the random pairs differ in its mean by more than chance. */
function differs(feature: Float64Array): boolean {
  const half = feature.length / 2;
  const differences = feature.subarray(0, half).map((value, k) => value - feature[half + k]);
  return Math.abs(differences.reduce((sum, value) => sum + value)) > 3 * Math.sqrt(dot(differences, differences));
}

/**
 * Takes the data for the random pairs that pass a soft gate, sigmoid(weights · features), and finds the likeliest gate
 * by Fisher scoring. Plain logistic regression would blur the gap, since outside it the two look alike.
 */
function fitDensityRatio(features: readonly Float64Array[]): Float64Array {
  const [count, half] = [features.length, features[0].length / 2];
  const weights = new Float64Array(count).with(0, 1);
  for (let step = 0; step < STEPS; step++) {
    const gate = combination(features, weights).map((value) => 1 / (1 + Math.exp(-Math.max(value, -30))));
    const passing = mean([...gate.subarray(half)]);
    const ofData = gate.map((open) => open / (open + passing));
    const slopes = ofData.map((chance, k) => (Number(k < half) - chance) * (1 - gate[k]));
    const curvatures = ofData.map((chance, k) => chance * (1 - chance) * (1 - gate[k]) ** 2);
    const weighted = features.map((feature) => feature.map((value, k) => value * curvatures[k]));
    const entry = (i: number, j: number) =>
      j < count ? dot(weighted[i], features[j]) + Number(i === j) : dot(features[i], slopes);
    const factor = cholesky(entry, count, count + 1, 0);
    if (!factor) break;
    const change = factor.pop()!;
    solveTriangular(factor, change);
    addMultiple(weights, 1, change);
  }
  return weights;
}

function combination(features: readonly Float64Array[], weights: ArrayLike<number>): Float64Array {
  const sum = new Float64Array(features[0].length);
  features.forEach((feature, k) => addMultiple(sum, weights[k], feature));
  return sum;
}
