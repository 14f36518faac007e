// Compositional contrast in seconds: the basis is solved for, so that gradient descent need not turn it.
import { openEngine } from '../../engine/engine.js';
import type { SlotEstimator } from '../slot-estimator.js';
import { FastFit } from './fast-fit.js';
import { runStages } from './fast-stages.js';
import { finish } from './finish.js';
import { Sample } from './sample.js';

export const estimateContrast: SlotEstimator = async (data, settings, observe, resumeFrom) => {
  const sample = new Sample(data, settings);
  const engine = await openEngine(settings);
  try {
    const fit = new FastFit(engine, sample, settings, observe);
    if (resumeFrom) fit.restore(resumeFrom);
    await runStages(fit);
    return await finish(fit);
  } finally {
    await engine.dispose();
  }
};
