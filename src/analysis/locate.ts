import type { Finding } from '../model/model.js';
import type { Diagnostic } from './report.js';

export const LINE_BREAK = /\r\n|\r|\n/g;

/** The findings in the order of the text, with lines and columns. */
export function locate(text: string, findings: readonly Finding[]): Diagnostic[] {
  if (findings.length === 0) return [];
  const lineStarts = [0, ...Array.from(text.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
  const position = (offset: number) => {
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (lineStarts[middle] <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - lineStarts[low] + 1 };
  };
  return findings
    .toSorted((a, b) => a.span.start - b.span.start)
    .map((finding) => {
      const end = position(finding.span.end);
      return { ...finding, ...position(finding.span.start), endLine: end.line, endColumn: end.column };
    });
}
