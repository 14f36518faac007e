// What a run knows of its own scoring, so that `untangle score` need not be told again.
import path from 'node:path';
import type { ScoreRequest } from '../../workspace/score-files.js';
import { truthSpec } from '../data/data-files.js';
import { slotsOf } from '../methods.js';
import { findPlace, holdsRun, readRun } from './read-run.js';
import { RUN_FILES } from './run-files.js';

/** Fills in what the request leaves out: the first run's slots, and a single run's truth and model. */
export async function withRunDefaults(request: ScoreRequest): Promise<ScoreRequest> {
  const [folder, ...others] = [request.learned].flat();
  if (typeof folder !== 'string' || !holdsRun(folder)) return request;
  const { settings, data, model, trueSlots } = readRun(folder).record;
  const place = others.length === 0 ? findPlace(folder, data.paths) : undefined;
  const truth = request.truth ?? (place && (await truthSpec(place)));
  if (truth === undefined) return request;

  const slots = request.slots ?? slotsOf(settings);
  if (request.model ?? request.slots ?? request.trueSlots ?? request.interchangeable)
    return { ...request, truth, slots };
  // A truth that was named may belong to another model, which matters for a graph's mask.
  const hasModel = model && (slots ?? request.truth === undefined);
  const copy = hasModel && { model: path.join(folder, RUN_FILES.model), copyOf: findPlace(folder, model.paths ?? []) };
  return { ...request, truth, slots, knownSlots: trueSlots, ...copy };
}
