// A trained decoder as a model file, so that its analysis says in which sense the learned slots are independent.
import { combinationText, rounded } from '../../../analysis/wording.js';
import { quoteName } from '../../../language/names.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import type { Fit } from '../../estimator.js';
import { slotsOf } from '../../methods.js';
import { RUN_FILES, type RunRecord } from '../run-files.js';
import { LEARNED, learnedNames } from '../run-words.js';
import { gapBetween } from './slot-gap.js';

const TAIL = 0.1;
const MOST_SAMPLES = 5000;
const TOLERANCE = 0.05;

export function learnedSlotModel({ method, settings, data }: RunRecord, { latents, quality }: Fit): string {
  const slots = consecutiveSlots(slotsOf(settings)!);
  const names = learnedNames(settings.latents).map(quoteName);
  const interval = (column: number) => {
    const samples = latents.length / names.length;
    const stride = Math.ceil(samples / MOST_SAMPLES);
    const sorted = new Float32Array(Math.ceil(samples / stride))
      .map((_, k) => latents[k * stride * names.length + column])
      .sort();
    return [TAIL, 1 - TAIL].map((share) => rounded(sorted[Math.floor(share * sorted.length)], 3)).join(', ');
  };
  const gaps = slots.flatMap((second, j) =>
    slots.slice(0, j).flatMap((first, i) => {
      const gap = gapBetween(latents, names.length, first, second);
      if (!gap) return [];
      const products = gap.terms.map((term) => term.map((column) => names[column]).join('*'));
      const lines = combinationText(gap.weights, products)
        .replaceAll('*', ' * ')
        .match(/\S.{0,90}(?= [+-] |$)/g)!;
      const comment = `# Only the combinations of slot${i + 1} and slot${j + 1} that the data has.`;
      return ['', comment, 'where (', ...lines.map((line) => `  ${line}`), ') > 0'];
    }),
  );
  return [
    '# The verdicts are about the decoder that this run learned.',
    quality.problems.length > 0
      ? '# Its fit is poor, so they say nothing about the data.'
      : '# They hold for the data only as far as the decoder fits it.',
    ...(method === 'additive' ? ['# It is a sum over its slots, so H2 independence is built in.'] : []),
    '',
    `# ${LEARNED}[i] is column i of ${RUN_FILES.latents}, within its middle ${100 - 200 * TAIL}%.`,
    ...names.map((name, i) => `latent ${name} in (${interval(i)})`),
    ...slots.map((slot, k) => `factor slot${k + 1} = ${slot.map((i) => names[i]).join(', ')}`),
    `observe x${data.image ? `[${data.image.join(', ')}]` : ''} = onnx("${RUN_FILES.decoder}", ${names.join(', ')})`,
    ...gaps,
    '',
    '# Trained weights are never exactly zero.',
    `tolerance ${TOLERANCE}`,
    '',
  ].join('\n');
}
