// Which factors are objects of one kind: swapping two of them changes neither the observation nor the domain.
import { range } from '../math/partition.js';
import { Random } from '../math/random.js';
import type { Domain, Model } from './model.js';
import { Renderer } from './renderer.js';
import { Space } from './sampling.js';

export interface Symmetry {
  /** Each factor's latents, in the order in which they correspond to those of the others in its group. */
  readonly columns: readonly (readonly number[])[];
  /** The groups of two or more factors that can be swapped. */
  readonly groups: readonly (readonly number[])[];
}

/** Seen at random points: this chooses a score, and is no verdict. */
const RENDERED_POINTS = 32;
const DOMAIN_POINTS = 1000;
/** The latents of larger factors are matched only in the order of their declaration. */
const MOST_REORDERED = 5;

/** `factors` lists the latents of each. */
export function symmetryOf(model: Model, factors: Symmetry['columns']): Symmetry {
  const columns = [...factors];
  const canSwap = model.generator && columns.length > 1 ? swapTest(model) : () => false;
  const groups: number[][] = [];
  columns.forEach((own, factor) => {
    const orders = own.length > MOST_REORDERED ? [own] : permutations(own);
    for (const group of groups) {
      const first = columns[group[0]];
      const order = first.length === own.length && orders.find((order) => canSwap(first, order));
      if (!order) continue;
      columns[factor] = order;
      return void group.push(factor);
    }
    groups.push([factor]);
  });
  return { columns, groups: groups.filter((group) => group.length > 1) };
}

function swapTest(model: Model): (first: readonly number[], second: readonly number[]) => boolean {
  const { latents } = model;
  const sampler = new Space(model).sampler(latents.map((_, index) => ({ kind: 'latent', index, lag: 1 })));
  const [random, renderer] = [new Random(0), new Renderer(model)];
  const points: Float64Array[] = [];
  for (const point = new Float64Array(sampler.variables.length); points.length < DOMAIN_POINTS;) {
    if (!sampler.draw(random, point)) break;
    points.push(point.slice());
  }
  const render = (point: Float64Array) => renderer.render(Float32Array.from(point.subarray(0, latents.length)));
  const seen: Float32Array[] = [];
  return (first, second) => {
    if (!first.every((latent, k) => isSameDomain(latents[latent].domain, latents[second[k]].domain))) return false;
    const swapped = (point: Float64Array) => {
      const copy = point.slice();
      first.forEach((latent, k) => ([copy[latent], copy[second[k]]] = [point[second[k]], point[latent]]));
      return copy;
    };
    return (
      points.length >= RENDERED_POINTS &&
      range(RENDERED_POINTS).every((k) => areClose((seen[k] ??= render(points[k])), render(swapped(points[k])))) &&
      points.every((point) => sampler.allows(swapped(point)))
    );
  };
}

function isSameDomain(a: Domain, b: Domain): boolean {
  return a.kind === 'interval' && b.kind === 'interval'
    ? a.low.equals(b.low) && a.high.equals(b.high)
    : a.kind === b.kind;
}

/** Up to the rounding of sums that were taken in another order. */
function areClose(a: Float32Array, b: Float32Array): boolean {
  const largest = a.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return a.every((value, i) => Math.abs(value - b[i]) <= 1e-6 * Math.abs(value) + 1e-12 * largest);
}

/** The given order comes first. */
function permutations(items: readonly number[]): (readonly number[])[] {
  if (items.length < 2) return [items];
  return items.flatMap((item, i) => permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
}
