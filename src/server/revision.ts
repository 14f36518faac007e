import type { CancellationToken, Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { readSource, type Source } from '../language/read-model.js';
import type { Span } from '../model/model.js';
import type { Checked } from './worker/jobs.js';

/** How long a request waits for the check of its text. A hover then says what the text alone shows. */
export const Patience = { hover: 150, background: 3000, rename: 60_000 };

/** Parsing holds up every other request, so a longer text gets its checks, from a worker, and no help with typing. */
const MOST_PARSED = 1_000_000;
const unparsed = (text: string): Source => ({ ...readSource(''), text, complete: false });

/** One text of one model, with what is known of it so far. A newer one replaces it whole, so nothing stale is shown. */
export class Revision {
  readonly document: TextDocument;
  /** Left out for a document that is not on disk. */
  readonly path?: string;
  checked?: Checked;
  private parsed?: Source;
  private readonly controller = new AbortController();
  private announce!: () => void;
  private readonly firstReport = new Promise<void>((resolve) => (this.announce = resolve));

  /** A model that is not open has no version. */
  constructor(
    readonly uri: string,
    readonly text: string,
    readonly version?: number,
  ) {
    this.document = TextDocument.create(uri, 'ident', version ?? 0, text);
    this.path = pathOf(uri);
  }

  get isOpen(): boolean {
    return this.version !== undefined;
  }

  get source(): Source {
    return (this.parsed ??= this.text.length > MOST_PARSED ? unparsed(this.text) : readSource(this.text));
  }

  /** Aborts once it is replaced. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Aborts also when the client cancels its request. */
  signalWith(token: CancellationToken): AbortSignal {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return AbortSignal.any([controller.signal, this.signal]);
  }

  record(checked: Checked): void {
    this.checked = checked;
    if (checked.report || !checked.pending) this.announce();
  }

  retire(): void {
    this.controller.abort();
    this.announce();
  }

  /** The result of its check, or what there is after waiting that long for one. */
  async whenChecked(mostMs: number): Promise<Checked | undefined> {
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.firstReport, new Promise((resolve) => (timer = setTimeout(resolve, mostMs)))]);
    clearTimeout(timer);
    return this.checked;
  }

  range({ start, end }: Span): Range {
    return { start: this.document.positionAt(start), end: this.document.positionAt(end) };
  }
}

export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}
