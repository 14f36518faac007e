import type { Finding, Span } from '../model/model.js';
import type { Edit } from './edits.js';
import { LIMITS } from './limits.js';

type ErrorCode =
  | 'syntax'
  | 'unclosed-bracket'
  | 'unknown-statement'
  | 'missing-operator'
  | 'unknown-name'
  | 'duplicate-name'
  | 'duplicate-definition'
  | 'wrong-kind'
  | 'wrong-arguments'
  | 'circular-definition'
  | 'not-constant'
  | 'not-whole'
  | 'bad-index'
  | 'shape-mismatch'
  | 'undefined-value'
  | 'bad-domain'
  | 'bad-lag'
  | 'bad-noise'
  | 'bad-tolerance'
  | 'bad-graph'
  | 'bad-claim'
  | 'bad-network'
  | 'label-mismatch'
  | 'empty-domain'
  | 'unreadable-file'
  | 'too-large';

/** The edit that an error most likely calls for. It travels in the finding's `data.fix`. */
export interface Fix extends Edit {
  readonly title: string;
}

/** An error in the model. Throwing it abandons the statement that is being read. */
export class Problem extends Error {
  readonly finding: Finding;

  constructor(code: ErrorCode, message: string, at: Span, data?: Finding['data']) {
    super(message);
    this.finding = error(code, message, at, data);
  }
}

/** Abandons a statement without a word, because it rests on another whose error is already reported. */
export const ALREADY_REPORTED = new Error('An earlier error');

export function error(code: ErrorCode, message: string, at: Span, data?: Finding['data']): Finding {
  return { severity: 'error', code, message, span: spanOf(at), ...(data && { data }) };
}

export function tooManyAxes(at: Span): Problem {
  return new Problem('too-large', `An array may have at most ${LIMITS.axes} indices.`, at);
}

export function replaceWith(at: Span, text: string, title = `Change to '${text}'`): { fix: Fix } {
  return { fix: { ...spanOf(at), text, title } };
}

/** The plain span from the start of one thing to the end of another. */
export function spanOf(first: Span, last = first): Span {
  return { start: first.start, end: last.end };
}

/** User's text for a message, shortened if it is long. */
export function quote(text: string): string {
  return `'${text.length > 60 ? `${text.slice(0, 57)}...` : text}'`;
}

/** `1 row`, `10,000 rows`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}
