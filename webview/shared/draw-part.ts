import type { Markup } from '../../src/pictures/markup.js';

const drawn = new Map<string, string>();

/** Replaces an element's content only when it changes, so that a button survives the click on it. */
export function drawPart(id: string, { text }: Markup): void {
  if (drawn.get(id) !== text) document.getElementById(id)!.innerHTML = text;
  drawn.set(id, text);
}
