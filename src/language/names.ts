import { distance } from 'fastest-levenshtein';
import { LIMITS } from './limits.js';

/** The source of a pattern for a name that needs no quotes. It needs the `u` flag. */
export const PLAIN_NAME = String.raw`[\p{ID_Start}_][\p{ID_Continue}₀-₉\u200c\u200d]{0,${LIMITS.name - 1}}`;
const IS_PLAIN = new RegExp(`^${PLAIN_NAME}$`, 'u');

/** Keywords that stand where a latent could, in `expect identified all` and `noise observe`. */
const AMBIGUOUS = /^(all|observe)$/i;

/** Source text that refers to a latent, an action or a factor of a model: `x`, `z[2]`, `` `blood pressure` ``. */
export function writeName(name: string): string {
  const element = splitElement(name);
  return element ? elementName(quoteName(element.array), element.indices) : quoteName(name);
}

/** As `writeName`, for a list. Elements of a true array that follow each other become a range, as in `z[1..3], y`. */
export function writeNames(names: readonly string[], isArray: (name: string) => boolean): string {
  const parts: string[] = [];
  for (let at = 0; at < names.length; at++) {
    const element = splitElement(names[at]);
    const from = element?.indices.length === 1 && isArray(element.array) ? element.indices[0] : NaN;
    let to = from;
    while (element && names[at + 1] === elementName(element.array, [to + 1])) [at, to] = [at + 1, to + 1];
    parts.push(element && to > from ? `${quoteName(element.array)}[${from}..${to}]` : writeName(names[at]));
  }
  return parts.join(', ');
}

/** Source text for one whole name, as a declaration needs it: `z[2]` is quoted too. */
export function quoteName(name: string): string {
  if (IS_PLAIN.test(name) && !AMBIGUOUS.test(name)) return name;
  return `\`${name.replaceAll('`', '``').replace(/[\r\n]+/g, ' ')}\``;
}

/** The name that a token spells. */
export function readName(token: string): string {
  return (token.startsWith('`') ? token.slice(1, -1).replaceAll('``', '`') : token).normalize();
}

export function elementName(array: string, indices: readonly (number | string)[]): string {
  return indices.length === 0 ? array : `${array}[${indices.join(', ')}]`;
}

export function splitElement(name: string): { array: string; indices: number[] } | undefined {
  const match = /^(.+)\[((?:0|[1-9]\d{0,8})(?:, (?:0|[1-9]\d{0,8}))*)\]$/.exec(name);
  return match ? { array: match[1], indices: match[2].split(',').map(Number) } : undefined;
}

/** The candidate that a mistyped word most likely stands for. */
export function closestName(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > 200) return undefined;
  const fold = (text: string) => text.normalize('NFKC').toLowerCase();
  const letters = (text: string) => [...text].sort().join('');
  const typed = fold(word);
  let best: string | undefined;
  let least = Math.min(2, Math.floor((typed.length + 1) / 3), typed.length - 1) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const folded = fold(candidate);
    const edits = distance(typed, folded);
    // Two letters that changed places are one slip.
    const slips = edits === 2 && letters(typed) === letters(folded) ? 1 : edits;
    if (slips < least) [best, least] = [candidate, slips];
  }
  return best;
}
