// What a user asks of a new run, and what can be refused before there is any data.
import { availableParallelism } from 'node:os';
import { InputError } from '../../model/input-error.js';
import type { SlotRequest } from '../../scores/slot-request.js';
import type { Machine } from '../engine/engine.js';
import type { Settings } from '../estimator.js';
import type { LoadOptions } from '../load-model.js';
import { METHODS, type EstimatorName, type Method } from '../methods.js';
import type { Size, VaeSettings } from '../sparsity/vae/recipes.js';

export interface RunRequest extends Partial<VaeSettings>, SlotRequest, LoadOptions {
  readonly file?: string;
  readonly data?: string;
  /** Chosen from the model, the data and the other options if left out. */
  readonly method?: Method;
  readonly estimator: EstimatorName;
  readonly size?: Size;
  /** For data that is simulated. */
  readonly samples?: number;
  readonly steps?: number;
  readonly observed?: number;
  readonly dataSeed?: number;
}

const MAX_LATENTS = 100;
/** The default networks are too small to keep more cores busy. */
const USUAL_THREADS = 4;

const CHOICES = Object.entries(METHODS).flatMap(([method, { options, estimators }]) =>
  Object.entries(estimators).map(([estimator, own]) => ({ method, estimator, options: [...options, ...own.options] })),
);

/** Whether the request has an option that only methods which learn this take. */
export function asksFor(learns: 'graph' | 'slots', request: RunRequest): boolean {
  const isOwn = ({ method }: (typeof CHOICES)[number]) => METHODS[method as Method].learns === learns;
  const takers = [
    CHOICES.filter(({ estimator }) => estimator === request.estimator),
    ...givenOptions(request).map((option) => CHOICES.filter(({ options }) => options.includes(option))),
  ];
  return takers.some((choices) => choices.every(isOwn));
}

/** An option that would be ignored is refused instead. */
export function checkOptions(method: Method, request: RunRequest): void {
  const { estimator } = request;
  const own = CHOICES.filter((choice) => choice.method === method);
  const chosen = own.find((choice) => choice.estimator === estimator);
  if (!chosen) throw usage(`--method ${method} has --estimator ${alternatives(own, 'estimator')}, not ${estimator}.`);
  const ignored = givenOptions(request).find((option) => !chosen.options.includes(option));
  if (!ignored) return;
  const takers = CHOICES.filter(({ options }) => options.includes(ignored));
  const level = own.some((choice) => takers.includes(choice)) ? 'estimator' : 'method';
  const others = alternatives(level === 'method' ? takers : own.filter((choice) => takers.includes(choice)), level);
  throw usage(`${flagOf(ignored)} is for --${level} ${others}, not ${chosen[level]}.`);
}

function givenOptions(request: RunRequest): string[] {
  return CHOICES.flatMap(({ options }) => options).filter((name) => request[name as keyof RunRequest] !== undefined);
}

function alternatives(choices: typeof CHOICES, level: 'method' | 'estimator'): string {
  return [...new Set(choices.map((choice) => choice[level]))].join(' or ');
}

export function requireFewLatents(latents = 0): void {
  if (latents > MAX_LATENTS) throw usage(`At most ${MAX_LATENTS} latents can be learned, not ${latents}.`);
}

export function commonSettings(request: RunRequest, latents: number, observed: number): Settings {
  if (latents > observed) {
    throw new InputError(`${latents} latents cannot be recovered from ${observed} observed coordinates.`);
  }
  return { latents, seed: request.seed ?? 0, ...machineOf(request) };
}

export function machineOf({ engine = 'onnx', threads, device, size }: RunRequest): Machine {
  threads ??= Math.min(availableParallelism(), size === 'published' ? Infinity : USUAL_THREADS);
  return { engine, threads, device };
}

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function usage(message: string): InputError {
  return new InputError(message, 'usage');
}
