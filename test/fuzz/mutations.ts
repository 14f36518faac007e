// Valid inputs with a few things wrong. fast-check seeds the changes, and shrinks a failure to those that matter.
import fc from 'fast-check';
import { decodeModel, encodeModel } from '../../src/formats/onnx/schema.js';

const EXTREMES = [0, 1, -1, 2, 3, 7, 255, 1000, 65_535, 1e6, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 2 ** 53, 0.5];
const ODD_TEXT = [
  ...EXTREMES.map(String),
  ...'1e999 -0 NaN inf 1e-400 __proto__ constructor " \' ` \\ # ( [ { < , ; : . \t \n \r \0 \ufeff \u2028 é 😀'.split(
    ' ',
  ),
  ' ',
];

const position = fc.noBias(fc.nat());
const several = <Change>(change: fc.Arbitrary<Change>) => fc.array(change, { minLength: 1, maxLength: 4 });
const pick = (list, at) => list[at % list.length];

/** Removes, repeats, moves, replaces or cuts off parts of a list. */
function changed(original, changes, replacements) {
  let parts = original;
  for (const [kind, from, other, length] of changes) {
    const at = from % (parts.length + 1);
    const run = parts.slice(at, at + length);
    const inserted = {
      remove: [],
      repeat: Array.from({ length: pick([2, 2, 3, 300], other) }, () => run).flat(),
      borrow: parts.slice(other % (parts.length + 1)).slice(0, length),
      replace: [pick(replacements, other), ...run.slice(1)].flat(),
      insert: [pick(replacements, other), ...run].flat(),
    }[kind];
    parts = inserted ? parts.slice(0, at).concat(inserted, parts.slice(at + length)) : parts.slice(0, at);
  }
  return parts;
}

const KINDS = ['remove', 'repeat', 'borrow', 'replace', 'replace', 'replace', 'insert', 'cut'];
const listChanges = several(fc.tuple(fc.constantFrom(...KINDS), position, position, fc.constantFrom(1, 1, 1, 2, 4, 9)));
const wordsOf = (text) => text.match(/\w+|->|\.\.|[^]/gu) ?? [];

/** `[name, text]`, changed word by word. The other samples lend their words. */
export function mutatedText(samples: [string, string][]) {
  const words = [...new Set(samples.flatMap(([, text]) => wordsOf(text)))];
  return fc.tuple(fc.constantFrom(...samples), listChanges, fc.boolean()).map(([[name, text], changes, odd]) => {
    return [name, changed(wordsOf(text), changes, odd ? ODD_TEXT : words).join('')];
  });
}

/** `[name, bytes]`. Headers and directories lie at the ends of a file, so that is where most changes go. */
export function mutatedBytes(samples: [string, Buffer][]) {
  const overwrite = fc.tuple(position, fc.constantFrom(160, -160, Infinity), fc.constantFrom(1, 2, 4, 6), position);
  const overwritten = fc.tuple(fc.constantFrom(...samples), several(overwrite)).map(([[name, original], changes]) => {
    const bytes = Buffer.from(original);
    for (const [place, reach, width, value] of changes) {
      const offset = place % Math.min(Math.abs(reach), bytes.length - width);
      const number = value % 3 === 0 ? value : Math.trunc(pick(EXTREMES, value >> 2));
      bytes.writeUIntLE(
        Number(BigInt.asUintN(8 * width, BigInt(number))),
        reach < 0 ? bytes.length - width - offset : offset,
        width,
      );
    }
    return [name, bytes];
  });
  const heads = samples.map(([name, bytes]) => [name, bytes.toString('latin1', 0, 128)] as [string, string]);
  const reworded = mutatedText(heads).map(([name, head]) => {
    const rest = samples.find((sample) => sample[0] === name)[1].subarray(128);
    return [name, Buffer.concat([Buffer.from(head, 'latin1'), rest])];
  });
  return fc.oneof(overwritten, reworded);
}

/** Every number, name and list of a decoded message, as `[holder, key]`. */
function fieldsOf(message) {
  return Object.entries(message).flatMap(([key, value]) => {
    if (['metadataProps', 'valueInfo', 'docString'].includes(key) || value?.length === 0) return [];
    const isInner = typeof value === 'object' && !ArrayBuffer.isView(value) && !(value.length > 200);
    return [[message, key], ...(isInner ? fieldsOf(value) : [])];
  });
}

/** `[name, bytes]` of networks that still decode, so that the change reaches the operators. */
export function mutatedNetworks(samples: [string, Buffer][]) {
  return fc
    .tuple(fc.constantFrom(...samples), several(fc.tuple(position, position)))
    .map(([[name, bytes], changes]) => {
      const model = decodeModel(Buffer.from(bytes));
      const fields = fieldsOf(model.graph);
      // Shapes, pads and indices are stored as the bytes of 64-bit integers.
      const sizes = fields.filter(([holder, key]) => typeof holder[key] === 'number' || holder.dataType === 7);
      for (const [place, choice] of changes) {
        const [holder, key] = pick(place % 4 === 0 ? fields : sizes, place >> 2);
        const [value, extreme] = [holder[key], pick(EXTREMES, choice)];
        const alike = fields.filter(([other, its]) => its === key && typeof other[its] === typeof value);
        if (typeof value === 'number') holder[key] = extreme;
        else if (typeof value === 'string') holder[key] = pick(alike, choice)?.[0][key];
        else if (Array.isArray(value)) holder[key] = value.toSpliced(choice % (value.length + 1), 1);
        else if (value?.length >= 8)
          value.writeBigInt64LE(BigInt(Math.trunc(extreme)), 8 * ((choice >> 4) % (value.length >> 3)));
      }
      return [name, encodeModel(model)];
    });
}
