// A trained decoder as a model file, so that its analysis says in which sense the learned slots are independent.
import { rounded } from '../../../analysis/wording.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { slotsOf } from '../../methods.js';
import { RUN_FILES, type RunRecord } from '../run-files.js';
import { LEARNED } from '../run-words.js';

const TAIL = 0.1;
const TOLERANCE = 0.05;

export function learnedSlotModel({ settings }: RunRecord, latents: Float32Array): string {
  const slots = consecutiveSlots(slotsOf(settings)!);
  const names = slots.flat().map((i) => `${LEARNED}${i + 1}`);
  const interval = (column: number) => {
    const sorted = latents.filter((_, at) => at % names.length === column).sort();
    return [TAIL, 1 - TAIL].map((share) => rounded(sorted[Math.floor(share * sorted.length)], 3)).join(', ');
  };
  return [
    `# The decoder that this run learned. ${LEARNED}1 is the first column of ${RUN_FILES.latents}.`,
    ...names.map((name, i) => `latent ${name} in (${interval(i)})`),
    ...slots.map((slot, k) => `factor slot${k + 1} = ${slot.map((i) => names[i]).join(', ')}`),
    `observe x = onnx("${RUN_FILES.decoder}", ${names.join(', ')})`,
    `tolerance ${TOLERANCE}`,
    '',
  ].join('\n');
}
