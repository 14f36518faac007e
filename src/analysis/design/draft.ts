import { lineEndOf, type Edit } from '../../language/edits.js';
import type { Reading } from '../../language/read-model.js';
import { Context } from '../../language/resolve/context.js';
import { resolveDeclarations } from '../../language/resolve/declarations.js';
import { Evaluator } from '../../language/resolve/evaluator.js';
import { ofKind } from '../../language/syntax/tree.js';
import type { ModelFiles } from '../../model/model-files.js';
import type { Span } from '../../model/model.js';

/** Changes to a model that has no errors: edits in its statements, and lines for its end. */
export class Draft {
  readonly lines: string[] = [];
  /** The model keeps no loops or shapes, so the statements that change are evaluated again. */
  readonly evaluator: Evaluator;
  private readonly inPlace: Edit[] = [];
  private readonly taken: Set<string>;
  private readonly lastNumbers = new Map<string, number>();

  constructor(
    readonly reading: Reading,
    files: ModelFiles,
  ) {
    const { text, names, statements } = reading.source;
    this.evaluator = new Evaluator(new Context(text, names, files));
    resolveDeclarations(this.evaluator, ofKind(statements, 'latent', 'action'));
    this.taken = new Set(names.occurrences.map((name) => name.text.replace(/\[.*/, '')));
  }

  /** A name that the text uses nowhere, not even as a loop variable: the stem, or the stem and a number. */
  freshName(stem: string, { numbered = false } = {}): string {
    let number = this.lastNumbers.get(stem) ?? 0;
    let name;
    do name = ++number > 1 || numbered ? `${stem}${number}` : stem;
    while (this.taken.has(name));
    this.lastNumbers.set(stem, number);
    this.taken.add(name);
    return name;
  }

  replace({ start, end }: Span, text: string): void {
    this.inPlace.push({ start, end, text });
  }

  append({ end }: Span, text: string): void {
    this.replace({ start: end, end }, text);
  }

  /** In the order of the text, with its own line endings. The new lines come last, so new actions are the last ones. */
  get edits(): Edit[] {
    const { text } = this.reading.source;
    const lineEnd = lineEndOf(text);
    const gap = text.endsWith(lineEnd + lineEnd) ? '' : text.endsWith(lineEnd) ? '\n' : '\n\n';
    const edits = this.inPlace.toSorted((a, b) => a.start - b.start);
    if (this.lines.length > 0)
      edits.push({ start: text.length, end: text.length, text: `${gap}${this.lines.join('\n')}\n` });
    return edits.map((edit) => ({ ...edit, text: edit.text.replaceAll('\n', lineEnd) }));
  }
}
