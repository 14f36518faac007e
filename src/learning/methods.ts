// The methods and estimators that a run can use, and the options that each takes. Plain data: the editor imports this.
import type { Observations, SparsitySettings } from './estimator.js';
import type { Frames, SlotSettings } from './slots/slot-estimator.js';
import type { VaeSettings } from './sparsity/vae/recipes.js';

export type Method = 'sparsity' | 'contrast' | 'additive';
export type EstimatorName = 'fast' | 'constrained' | 'penalty' | 'dense';
export type TrainingSettings = SparsitySettings | VaeSettings | SlotSettings;
/** What an estimator is given of the data. */
export type Input = Observations | Frames;

interface Choice {
  readonly description: string;
  /** The options of `train`, in camel case, that only some methods or estimators take. */
  readonly options: readonly string[];
}

export interface MethodInfo extends Choice {
  readonly learns: 'graph' | 'slots';
  /** Every method has `fast`, its default. */
  readonly estimators: Readonly<Partial<Record<EstimatorName, Choice>>>;
}

const BUDGETS = ['edges', 'edgesTime', 'edgesAction'];
const SCHEDULE = ['iterations', 'batch', 'width', 'rate'];
const SLOTS = ['slots', 'trueSlots', 'interchangeable'];

export const METHODS: Readonly<Record<Method, MethodInfo>> = {
  sparsity: {
    description: 'latents and their graph, from sequences or actions',
    learns: 'graph',
    options: ['latents', 'lags'],
    estimators: {
      fast: { description: 'solves for the sparsest basis, in about a minute', options: BUDGETS },
      constrained: {
        description: 'the published method, a sequential VAE under an edge budget',
        options: [...BUDGETS, 'size', ...SCHEDULE],
      },
      penalty: { description: 'the same VAE with a cost for each edge', options: ['penalty', 'size', ...SCHEDULE] },
      dense: { description: 'the same VAE with every edge, as a baseline', options: ['size', ...SCHEDULE] },
    },
  },
  contrast: {
    description: 'slots that share few observed coordinates, by compositional contrast',
    learns: 'slots',
    options: SLOTS,
    estimators: {
      fast: { description: 'solves for the basis of least contrast', options: [] },
      penalty: {
        description: 'the published recipe, an autoencoder with the contrast as a penalty',
        options: ['penalty', ...SCHEDULE],
      },
    },
  },
  additive: {
    description: 'slots whose parts add up to the observation, such as the objects of an image',
    learns: 'slots',
    options: SLOTS,
    estimators: { fast: { description: 'an autoencoder with one decoder for each slot', options: ['iterations'] } },
  },
};

/** The sizes of a run's slots, if it learns slots. */
export function slotsOf(settings: TrainingSettings): readonly number[] | undefined {
  return 'slots' in settings ? settings.slots : undefined;
}
