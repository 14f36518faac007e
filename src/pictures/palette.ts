/**
 * Pictures are painted with these colours as plain attributes, so that a saved SVG needs no style sheet and opens the
 * same in any program. On screen, `PICTURE_THEME` swaps each for the CSS variable of the same name.
 */
export const COLOURS = {
  text: '#1f2328',
  muted: '#636c76',
  line: '#c9d1d9',
  surface: '#f0f2f5',
  paper: '#ffffff',
  /** Time edges, and the usual colour of data. */
  blue: '#2a69d6',
  /** Actions. */
  purple: '#8a4fd3',
  good: '#177d4a',
  mixed: '#c46b00',
  bad: '#cc2f3d',
} as const;

export const PICTURE_THEME = Object.entries(COLOURS)
  .flatMap(([name, colour]) =>
    ['fill', 'stroke'].map((property) => `.picture [${property}="${colour}"]{${property}:var(--${name})}`),
  )
  .join('');
