// Text for a person at a terminal: colour only there, wrapped lines, and users' text kept from steering it.
import picocolors from 'picocolors';

export const colours = picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported);

export const OUTCOME_COLOURS = { good: colours.green, partial: colours.yellow, bad: colours.red, unknown: colours.dim };

const WIDTH = Math.min(process.stdout.columns ?? 100, 110);

/** Without control characters, which a file could use to rewrite the screen. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => (character === '\t' ? ' ' : '\ufffd'));
}

/** The text after `lead`, wrapped so that later lines start below its first word. */
export function paragraph(lead: string, text: string, style: (line: string) => string = String): string {
  // eslint-disable-next-line no-control-regex -- colour codes take no room
  const indent = lead.replace(/\u001b\[\d+m/g, '').length;
  const lines = [''];
  for (const word of printable(text).split(' ')) {
    const last = lines[lines.length - 1];
    if (last !== '' && indent + last.length + 1 + word.length > Math.max(WIDTH, indent + 30)) lines.push(word);
    else lines[lines.length - 1] = last === '' ? word : `${last} ${word}`;
  }
  return lead + lines.map(style).join(`\n${' '.repeat(indent)}`);
}
