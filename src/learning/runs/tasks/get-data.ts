// Simulated or stored data, as both tasks need it.
import { counted, listed } from '../../../analysis/wording.js';
import { InputError } from '../../../model/input-error.js';
import type { Model } from '../../../model/model.js';
import type { DataArrays, NamedArray } from '../../data/data-files.js';
import { numbersInSample, simulate, type SimulationOptions } from '../../simulation/simulate.js';
import type { RunRequest } from '../request.js';

/** Long or wide sequences get fewer samples by default. */
const USUAL_NUMBERS = 30_000_000;

export function dataSeedOf({ dataSeed, seed = 0 }: RunRequest): number {
  return dataSeed ?? seed;
}

export function simulationOptions(request: RunRequest, usualSamples: number): SimulationOptions {
  const { samples = usualSamples, steps, observed } = request;
  return { samples, steps, observed, seed: dataSeedOf(request) };
}

export function simulatedArrays(
  model: Model,
  request: RunRequest,
  usualSamples: number,
  note: (text: string) => void,
): DataArrays<NamedArray> & { z: NamedArray } {
  const usual = Math.min(
    usualSamples,
    Math.ceil(USUAL_NUMBERS / numbersInSample(model, simulationOptions(request, 1))),
  );
  const { arrays, notes } = simulate(model, simulationOptions(request, usual));
  notes.forEach(note);
  return {
    x: { ...arrays.x, name: 'The simulated x' },
    z: { ...arrays.z, name: 'The simulated z' },
    a: arrays.a && { ...arrays.a, name: 'The simulated a' },
  };
}

export function noteUnused(unused: readonly string[], read: string, note: (text: string) => void): void {
  if (unused.length > 0) note(`Not used: ${listed(unused)}. Only arrays named ${read} are read.`);
}

export function requireAsDeclared(noun: string, declared: readonly unknown[], found: number | undefined): void {
  if (found === undefined || found === declared.length) return;
  throw new InputError(`The model has ${counted(declared.length, noun)}, but the data has ${found}.`);
}
