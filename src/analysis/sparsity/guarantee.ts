// What the user may rely on: the mask of those parts of the graph whose assumptions do not fail.
import { countOnes, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';
import type { Model } from '../../model/model.js';
import type { Guarantee, SparsityReport, Verdict } from '../report.js';
import { capitalised } from '../wording.js';
import type { ModelGraph } from './edges.js';
import { blocksOf, consistencyMask, standsAlone } from './mask.js';

export interface Premises {
  readonly variability: SparsityReport['variability'];
  readonly fixedVariance: Verdict;
  /** Of the generator, where the model has one. */
  readonly fullRank?: Verdict;
}

const PARTS = ['time', 'action'] as const;

/** `mask` is that of the whole graph. */
export function guaranteeOf(model: Model, graph: ModelGraph, mask: BitMatrix, premises: Premises): Guarantee {
  const { variability, fixedVariance, fullRank } = premises;
  const needed = [
    { name: 'linear variability', verdict: variability.linear },
    { name: 'the fixed variance of the noise', verdict: fixedVariance },
    ...(fullRank ? [{ name: "the generator's full rank", verdict: fullRank }] : []),
  ];
  const parts = PARTS.map((part) => ({ part, name: `${part} variability`, verdict: variability[part] }));
  const voiding = needed.filter(({ verdict }) => verdict.status === 'fails');
  const failing = parts.filter(({ verdict }) => verdict.status === 'fails');
  const isVoid = voiding.length > 0 || graph.undecided !== undefined;
  const uses = isVoid ? [] : PARTS.filter((part) => variability[part].status !== 'fails');

  const edgesOf = (part: (typeof PARTS)[number]) =>
    uses.includes(part) ? graph[part] : zeroBits(graph[part].rows, graph[part].columns);
  const usedMask = uses.length === PARTS.length ? mask : consistencyMask(edgesOf('time'), edgesOf('action'));
  const names = model.latents.map(({ name }) => name);

  const open = [...needed, ...parts].filter(({ verdict }) => verdict.status === 'unknown');
  const undecided = open.filter(({ verdict }) => !verdict.leftOpen);
  const assumed = [
    ...open.map(({ name, verdict }) => `${capitalised(name)}. ${verdict.reason}`),
    fullRank
      ? 'The generator is injective.'
      : "The generator is smooth and injective, with full rank. The model has no 'observe'.",
    uses.length === 1 && countOnes(graph[uses[0]]) > 0
      ? `The learned ${uses[0]} graph has an edge budget of its own: no more edges than the true one.`
      : 'The learned graph has no more edges than the true one.',
    "The learned model fits the data exactly, and the latents' noise is Gaussian and independent.",
  ];

  const reason = (): string => {
    if (voiding.length > 0)
      return `The theorem does not apply, because ${voiding[0].name} fails. ${voiding[0].verdict.reason}`;
    if (graph.undecided) return `The edges of 'next' are not settled. ${graph.undecided}`;
    const caveats = [
      ...failing.map(
        ({ part, name, verdict }) => `${capitalised(name)} fails, so the ${part} edges do not count. ${verdict.reason}`,
      ),
      ...undecided.slice(0, 1).map(({ name, verdict }) => `${capitalised(name)} is undecided. ${verdict.reason}`),
    ];
    if (caveats.length > 0) return caveats.join(' ');
    return open.length > 0
      ? "The graph decides this, provided that the mechanisms vary enough. Give them with 'next' to have that checked."
      : 'The mechanisms vary enough, so the whole graph counts.';
  };

  return {
    identified: isVoid ? [] : names.filter((_, latent) => standsAlone(usedMask, latent)),
    uses,
    mask: usedMask,
    blocks: blocksOf(usedMask).map((block) => block.map((latent) => names[latent])),
    void: isVoid,
    assumed: isVoid ? [] : assumed,
    undecided: voiding.length === 0 && undecided.length > 0,
    reason: reason(),
    remedies: [...new Set([...voiding, ...failing].flatMap(({ verdict }) => verdict.remedy ?? []))],
  };
}
