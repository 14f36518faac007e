// HTML and SVG as text. Whatever is put into a template is escaped unless it is itself markup, so a user's name can
// never become an element or an attribute.

export class Markup {
  constructor(readonly text: string) {}
}

/** `false`, `null` and `undefined` draw nothing, so `condition && markup` works. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  let text = '';
  // Line breaks in a template only lay out the source.
  parts.forEach((part, index) => (text += unwrap(part) + write(values[index])));
  return new Markup(text);
}

/** One space stays where words or attributes would otherwise run together. */
function unwrap(part: string): string {
  return part.includes('\n') ? part.replace(/(?<=>|^)\n\s*|\n\s*(?=<|$)/g, '').replace(/\n\s*/g, ' ') : part;
}

function write(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'string') return escape(content);
  // Numbers are coordinates and counts. Values for a reader go through `formatNumber`.
  if (typeof content === 'number') return String(Math.round(content * 100) / 100);
  return content ? content.map(write).join('') : '';
}

/** The words of a piece of markup, for a terminal. */
export function plainText(content: Content): string {
  return write(content)
    .replace(/<[^>]*>/g, '')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

function escape(text: string): string {
  return (
    text
      .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
      // XML has no way to write these.
      .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
  );
}

/** A value for a reader: whole numbers in full, others to so many significant digits. */
export function formatNumber(value: number, digits = 3): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e6) return String(value).replace('-', '−');
  const rounded = Number(value.toPrecision(digits));
  const isPlain = Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6;
  return (isPlain ? String(rounded) : rounded.toExponential().replace('+', '')).replaceAll('-', '−');
}
