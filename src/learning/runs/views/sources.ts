// The two ways to move a latent: a true one through the model's generator, or a learned one through the decoder.
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import type { Model } from '../../../model/model.js';
import { Renderer } from '../../../model/renderer.js';
import { Space } from '../../../model/sampling.js';
import { channelsLast } from '../../data/frame-data.js';
import { imageOfModel } from '../../data/frame-layout.js';
import { learnedNames } from '../run-words.js';
import { split, type RunNetwork } from './networks.js';
import { lineThrough, MOST_TRAVERSALS, type Source } from './traversals.js';
import type { Range } from './views.js';

const DRAWS = 200;
const STARTS = 48;

export function trueSource(model: Model): Source {
  // Points are in the order of the factors, so that the traversals of one object lie together.
  const order = model.factors.flatMap(({ latents }) => latents);
  const positions = model.latents.map((_, index) => order.indexOf(index));
  const names = order.slice(0, MOST_TRAVERSALS).map((index) => model.latents[index].name);
  const sampler = new Space(model).sampler(order.map((index) => ({ kind: 'latent', index, lag: 1 })));
  const [random, point] = [new Random(0), new Float64Array(sampler.variables.length)];
  const points = range(DRAWS).flatMap(() => (sampler.draw(random, point) ? [[...point]] : []));
  const ranges = usualRanges(points);
  const allows = (point: readonly number[]) => sampler.allows(point);
  // Lines that `where` does not interrupt come first.
  const starts = points.slice(0, STARTS).map((start) => {
    const lines = names.flatMap((_, latent) => lineThrough({ ranges }, start, latent));
    return { start, allowed: lines.filter(allows).length };
  });
  const [renderer, image] = [new Renderer(model), imageOfModel(model)];
  return {
    names,
    ranges,
    starts: starts.sort((a, b) => b.allowed - a.allowed).map(({ start }) => start),
    allows,
    observe(points) {
      const latents = points.flatMap((point) => positions.map((position) => point[position]));
      const frames = renderer.render(Float32Array.from(latents));
      const observed = frames.length / points.length;
      return split(image?.channelsFirst ? channelsLast(frames, observed, image.channels) : frames, points.length);
    },
  };
}

export function learnedSource(latents: readonly (readonly number[])[], decode: RunNetwork): Source {
  return {
    names: learnedNames(latents[0].length).slice(0, MOST_TRAVERSALS),
    ranges: usualRanges(latents),
    starts: latents,
    allows: () => true,
    observe: decode,
  };
}

/** Of each coordinate, without the outermost hundredth on either side. */
function usualRanges(points: readonly (readonly number[])[]): Range[] {
  const cut = Math.floor(points.length / 100);
  return points[0].map((_, i) => {
    const sorted = Float64Array.from(points, (point) => point[i]).sort();
    return { low: sorted[cut], high: sorted[sorted.length - 1 - cut] };
  });
}
