// A run that learns slots.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sizeOf, sum } from '../../../math/totals.js';
import type { ImageLayout } from '../../../model/image.js';
import { InputError } from '../../../model/input-error.js';
import type { Model } from '../../../model/model.js';
import { chooseTrueSlots, slotOptions } from '../../../scores/slot-request.js';
import { arrayInMemory, openArray } from '../../../workspace/read-array.js';
import { writeWhole } from '../../../workspace/write-whole.js';
import { locateData, readNamed } from '../../data/data-files.js';
import { renderedFrames, storedFrames, type FrameData } from '../../data/frame-data.js';
import { frameLayout, imageOfModel, imageShape, type FrameLayout } from '../../data/frame-layout.js';
import { inOrder } from '../../data/value-checks.js';
import { modelOfText } from '../../load-model.js';
import { METHODS, slotsOf, type Method } from '../../methods.js';
import { simulateLatents } from '../../simulation/simulate.js';
import { PUBLISHED_RECIPE } from '../../slots/contrast/recipe.js';
import type { Frames } from '../../slots/slot-estimator.js';
import { findPlace } from '../read-run.js';
import { checkOptions, commonSettings, requireFewLatents, usage, type RunRequest } from '../request.js';
import { RUN_FILES, type RunRecord } from '../run-files.js';
import { saveViews } from '../views/save-views.js';
import { dataSeedOf, noteUnused, requireAsDeclared, simulatedArrays, simulationOptions } from './get-data.js';
import { learnedSlotModel } from './learned-slot-model.js';
import type { Prepared, Task } from './task.js';

const USUAL_SAMPLES = { vectors: 80_000, images: 20_000 };

/** Data whose shape is known, and whose values are still to be made or checked. */
interface Source {
  readonly image?: ImageLayout;
  load(): { layout: FrameLayout; data: FrameData } & Pick<Prepared, 'simulated'>;
}

export const slotTask: Task = {
  async prepare(request, model, note) {
    const slots = slotSizes(request, model);
    const latents = sum(slots);
    requireFewLatents(latents);
    const names = model?.latents.map(({ name }) => name);
    const source =
      request.data === undefined
        ? simulatedSource(model!, request, note)
        : await storedSource(request.data, names, imageOfModel(model), note);
    const method = request.method ?? usualMethod(request, source.image);
    checkOptions(method, request);

    const { layout, data, simulated } = source.load();
    const { frameShape, observed, image } = layout;
    const { truth } = data;
    data.notes.forEach(note);
    if (model) requireAsDeclared('latent', model.latents, truth?.shape[1]);
    if (!truth && (request.trueSlots ?? request.interchangeable)) {
      throw usage('--true-slots and --interchangeable are for the scores, but the data has no true latents z.');
    }
    return {
      method,
      settings: { ...commonSettings(request, latents, observed), slots, ...recipeOf(request) },
      data,
      described: {
        ...{ samples: frameShape[0], steps: frameShape[1] ?? 1, observed, actions: 0 },
        ...(image && { image: imageShape(image), channelsFirst: image.channelsFirst, rendered: simulated && true }),
      },
      simulated,
      actions: [],
      trueSlots: truth && chooseTrueSlots({ ...request, slots }, { ...truth, name: 'z' }, model),
    };
  },

  async reopen(folder, record, source) {
    const { image: shape, channelsFirst = false, rendered, seed } = record.data;
    const image = shape && { height: shape[0], width: shape[1], channels: shape[2], channelsFirst };
    const model = savedModel(folder, record);
    if (!rendered) return { data: (await storedSource(source, record.model?.latents, image)).load().data, model };
    const z = await readNamed(path.join(source, 'z.npy'));
    return { data: renderedFrames(model!, seed!, z, renderedLayout(z.shape, image!)), model };
  },

  scoreOptions: ({ settings, trueSlots }, fit) => ({
    slots: { ...slotOptions(slotsOf(settings)!, trueSlots!), triesReordering: fit !== undefined },
  }),

  async save({ folder, record, data, model }, fit) {
    const { networks, latents } = fit;
    if (networks.parts) writeWhole(path.join(folder, RUN_FILES.parts), networks.parts);
    writeWhole(path.join(folder, RUN_FILES.learnedModel), learnedSlotModel(record, fit));
    const [frames, slots] = [data.input as Frames, slotsOf(record.settings)!];
    await saveViews(folder, { frames, slots, latents, networks, model });
    return null;
  },
};

function slotSizes({ slots, file }: RunRequest, model: Model | undefined): readonly number[] {
  const sizes = slots ?? model?.factors.map(({ latents }) => latents.length);
  if (!sizes) throw usage('Give the sizes of the slots, as in --slots 3,3, or name a model file.');
  if (sizes.length > 1) return sizes;
  const advice = slots ? 'Give the size of each, as in --slots 3,3.' : `${file} has only one factor.`;
  throw usage(`There must be at least two slots to tell apart. ${advice}`);
}

function usualMethod({ estimator }: RunRequest, image: ImageLayout | undefined): Method {
  return image && estimator in METHODS.additive.estimators ? 'additive' : 'contrast';
}

/** `checkOptions` has let through only what the estimator takes. */
function recipeOf({ estimator, penalty, iterations, batch, width, rate }: RunRequest) {
  const given = Object.entries({ penalty, iterations, batch, width, rate }).filter(([, value]) => value !== undefined);
  return { ...(estimator === 'penalty' && PUBLISHED_RECIPE), ...Object.fromEntries(given) };
}

/** Images are rendered as they are needed, and only their latents are kept. */
function simulatedSource(model: Model, request: RunRequest, note: (text: string) => void): Source {
  if (!model.generator) {
    throw new InputError(`${request.file} has no \`observe\`, and a random mixing keeps no slots apart. Add one.`);
  }
  const image = imageOfModel(model);
  const loadVectors = () => {
    const { x, z } = simulatedArrays(model, request, USUAL_SAMPLES.vectors, note);
    const layout = frameLayout(x, z);
    return { layout, data: storedFrames(arrayInMemory(x), z, layout), simulated: { x, z } };
  };
  const loadImages = () => {
    const { z, notes } = simulateLatents(model, simulationOptions(request, USUAL_SAMPLES.images));
    notes.forEach(note);
    const layout = renderedLayout(z.shape, image!);
    const data = renderedFrames(model, dataSeedOf(request), { ...z, name: 'The simulated z' }, layout);
    return { layout, data, simulated: { z } };
  };
  return { image, load: image ? loadImages : loadVectors };
}

function renderedLayout(latentShape: readonly number[], image: ImageLayout): FrameLayout {
  return { frameShape: latentShape.slice(0, -1), observed: sizeOf(imageShape(image)), image };
}

async function storedSource(
  place: string,
  latentNames: readonly string[] | undefined,
  flatImage: ImageLayout | undefined,
  note: (text: string) => void = () => undefined,
): Promise<Source> {
  const { specs, unused } = await locateData(place);
  noteUnused([specs.a ?? [], unused].flat(), 'x and z', note);
  const z = inOrder(specs.z === undefined ? undefined : await readNamed(specs.z), latentNames);
  const x = await openArray(specs.x);
  for (const array of [x, z]) array?.notes?.forEach(note);
  const layout = frameLayout(x, z, flatImage);
  return { image: layout.image, load: () => ({ layout, data: storedFrames(x, z, layout) }) };
}

/** The model that the data was simulated from. The files that it loads are looked for where it lay. */
function savedModel(folder: string, { model, data }: RunRecord): Model | undefined {
  if (!data.simulated) return undefined;
  const file = findPlace(folder, model!.paths!) ?? model!.paths!.at(-1)!;
  try {
    return modelOfText(readFileSync(path.join(folder, RUN_FILES.model), 'utf8'), file);
  } catch (error) {
    // Stored observations need the model only for pictures.
    if (data.rendered || !(error instanceof InputError)) throw error;
    return undefined;
  }
}
