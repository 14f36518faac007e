// What a page shows, against what came.

/** In what is shown, `…` stands for any text, and on a line of its own for any number of lines. */
export function showsOutput(shown: string, output: string): boolean {
  const tidy = (text: string) => `${text.replace(/ +$/gm, '').trimEnd()}\n`;
  const pieces = tidy(shown).split(/^ *…\n|…/m);
  const pattern = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('.*');
  return new RegExp(`^${pattern}$`, 's').test(tidy(output));
}

const kindOf = (value: unknown) => (Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value);

/** The places where a JSON value lacks a key that is shown, or has another type. A null on either side fits all. */
export function shapeFaults(shown: unknown, value: unknown, place = '$'): string[] {
  if (value === undefined) return [`${place} is missing`];
  if (shown === null || value === null) return [];
  if (kindOf(shown) !== kindOf(value)) return [`${place} is ${kindOf(value)}, not ${kindOf(shown)}`];
  if (Array.isArray(shown)) {
    const example = shown.find((item) => item !== null) ?? null;
    return (value as unknown[]).flatMap((item, i) => shapeFaults(example, item, `${place}[${i}]`));
  }
  if (typeof shown !== 'object') return [];
  return Object.entries(shown).flatMap(([key, item]) => shapeFaults(item, value[key], `${place}.${key}`));
}
