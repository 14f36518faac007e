// The small pieces that the analysis builds its sentences from.

/** `a, b and c`; past `most` names, `a, b, c and 7 more`. */
export function listed(names: readonly string[], most = 6): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** `1 latent`, `2 latents`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** The form of a verb that goes with these names. */
export function agreeing(names: readonly unknown[], singular: string, plural: string): string {
  return names.length === 1 ? singular : plural;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Without the digits that are rounding noise, and without negative zero. */
export function rounded(value: number, digits = 10): number {
  return Number(value.toPrecision(digits)) + 0;
}

/** `x = 0.31, y = -1.2`. */
export function pointText(point: Readonly<Record<string, number>>, most = 6): string {
  const values = Object.entries(point).map(([name, value]) => `${name} = ${value}`);
  return values.length > most ? `${values.slice(0, most).join(', ')}, …` : values.join(', ');
}

/** `s[1] - 2*s[2]`. An empty name stands for the constant 1. */
export function combinationText(weights: readonly number[], names: readonly string[]): string {
  const terms = weights.flatMap((weight, i) => {
    const size = rounded(Math.abs(weight), 6);
    const term = names[i] === '' ? String(size) : size === 1 ? names[i] : `${size}*${names[i]}`;
    return weight === 0 ? [] : [`${weight < 0 ? '-' : '+'} ${term}`];
  });
  return terms.join(' ').replace(/^\+ /, '').replace(/^- /, '-');
}
