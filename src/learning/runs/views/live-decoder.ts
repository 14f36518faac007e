// Decodes any latents with a finished run's networks, drawn as its saved views are.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sizeOf } from '../../../math/totals.js';
import { InputError } from '../../../model/input-error.js';
import { orCannotOpen } from '../../../workspace/open-file.js';
import { readRun, readViews } from '../read-run.js';
import { RUN_FILES } from '../run-files.js';
import { Painter } from './draw-frames.js';
import { OpenNetworks } from './networks.js';
import { openSlotDecoder } from './slot-decoder.js';
import type { Scene } from './views.js';

/** For a process of its own: the networks stay open until it ends. */
export async function openLiveDecoder(folder: string): Promise<(latents: readonly number[]) => Promise<Scene>> {
  const views = readViews(folder);
  if ('failure' in views) throw new InputError(views.failure);
  const isAdditive = readRun(folder).record.method === 'additive';
  const file = path.join(folder, isAdditive ? RUN_FILES.parts : RUN_FILES.decoder);
  const bytes = orCannotOpen(file, () => readFileSync(file));
  const { shape, slots, reference, scale } = views;
  const network = isAdditive ? { parts: bytes } : { decoder: bytes };
  const decoder = await openSlotDecoder(new OpenNetworks(sizeOf(shape)), network, slots, reference);
  const painter = new Painter(shape, scale, decoder.background);
  return async (latents) => painter.scene(await decoder.scene(latents));
}
