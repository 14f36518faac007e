import { markup, type Content, type Markup } from './markup.js';
import { COLOURS } from './palette.js';

// A monospaced font, so that the width of a label is known without a browser to measure it.
const FONT = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const FONT_SIZE = 11;
const CHARACTER_WIDTH = 0.61 * FONT_SIZE;
const WIDE_CHARACTERS = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu;

/** A whole picture, fit both to put into a page and to save as a file. `description` is what a screen reader says. */
export function svgPicture(width: number, height: number, description: string, content: Content): Markup {
  const [w, h] = [Math.ceil(width), Math.ceil(height)];
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="${w}" height="${h}"
    viewBox="0 0 ${w} ${h}" role="img" aria-label="${description}" font-family="${FONT}" font-size="${FONT_SIZE}">
    <g class="viewport">${content}</g></svg>`;
}

export interface TextOptions {
  readonly anchor?: 'start' | 'middle' | 'end';
  readonly colour?: string;
  readonly size?: number;
  readonly bold?: boolean;
  /** Reads from the bottom up. */
  readonly upright?: boolean;
}

/** One line of text whose middle is at the height `y`. */
export function svgText(x: number, y: number, text: string, options: TextOptions = {}): Markup {
  const { anchor = 'start', colour = COLOURS.text, size = FONT_SIZE, bold = false, upright = false } = options;
  const attributes = [
    anchor !== 'start' && markup` text-anchor="${anchor}"`,
    size !== FONT_SIZE && markup` font-size="${size}"`,
    bold && markup` font-weight="bold"`,
    upright && markup` transform="rotate(-90 ${x} ${y})"`,
  ];
  return markup`<text x="${x}" y="${y + 0.35 * size}" fill="${colour}"${attributes}>${text}</text>`;
}

export function textWidth(text: string): number {
  return ([...text].length + 0.7 * (text.match(WIDE_CHARACTERS)?.length ?? 0)) * CHARACTER_WIDTH;
}

export function widestText(texts: readonly string[]): number {
  return texts.reduce((widest, text) => Math.max(widest, textWidth(text)), 0);
}

/** Cuts from the middle, since names often differ only in their last index. */
export function shorten(text: string, limit = 18): string {
  const characters = [...text];
  if (characters.length <= limit) return text;
  return `${characters.slice(0, limit - 7).join('')}…${characters.slice(-6).join('')}`;
}
