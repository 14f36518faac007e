// The reasons not to rely on a fit of objects in images.
import { range } from '../../../../math/partition.js';
import { mean } from '../../../../math/totals.js';
import { percent } from '../../../percent.js';
import { eigenOf } from '../../../training/eigen.js';
import { effectsOf, leastOf, type Evidence, type Findings } from '../quality.js';
import { patternEnergy, type Scene } from './scene.js';

const MOST_MISFIT = 0.02;
/** A frame has failed once its error is this share of one object. */
const [FAILED, MOST_FAILED] = [0.2, 0.01];
/** In radii. Discs that touch are two apart. */
const [CROWDED, MOST_CROWDED] = [1.5, 0.01];
const LEAST_EFFECT = 0.01;

/** `codes` are those of the objects in each frame. */
export function examineImages(scene: Scene, evidence: Evidence, codes: number[][][]): Findings {
  const { data: background } = scene.background;
  const ofEachFrame = (all: Float32Array) =>
    range(codes.length).map((frame) =>
      patternEnergy(scene, all.subarray(frame * background.length, (frame + 1) * background.length)),
    );
  const signal = mean(ofEachFrame(evidence.frames.map((value, i) => value - background[i % background.length])));
  const anObject = Math.abs(signal) / scene.objects || 1;
  const errors = ofEachFrame(evidence.errors).map((energy) => energy / anObject);
  const misfit = Math.abs(mean(errors)) / scene.objects;
  const failedFrames = mean(errors.map((error) => +(Math.abs(error) > FAILED)));
  const isCrowded = (frame: number[][]) =>
    frame.some(([y, x], i) => frame.slice(0, i).some((other) => Math.hypot(y - other[0], x - other[1]) < CROWDED));
  const crowdedFrames = mean(codes.map((frame) => +isCrowded(frame)));
  const weakest = leastOf(evidence.jacobians.map((slot) => eigenOf(effectsOf(slot)).values.at(-1)! / anObject));
  return {
    measures: { misfit, failedFrames, crowdedFrames, weakestEffect: weakest.value },
    problems: [
      misfit > MOST_MISFIT
        ? `The reconstructions miss ${percent(misfit)} of what the objects show. Try more or larger --slots, or more --iterations.`
        : failedFrames > MOST_FAILED &&
          `In ${percent(failedFrames)} of the frames an object is missed or badly drawn. Try one slot for each object, or more --iterations.`,
      crowdedFrames > MOST_CROWDED &&
        `In ${percent(crowdedFrames)} of the frames two slots draw in the same place, so they cannot be told apart. The objects may overlap, or be fewer than the --slots.`,
      weakest.value < LEAST_EFFECT &&
        `A latent of slot ${weakest.slot} changes the image too little to be relied on. Try smaller --slots.`,
    ],
  };
}
