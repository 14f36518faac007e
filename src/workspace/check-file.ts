// Checks what lies on disk: a model, a graph file, or every model in a folder.
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { checkModel, DEFAULT_BUDGET_SECONDS, type CheckOptions } from '../analysis/check.js';
import { locate } from '../analysis/locate.js';
import type { Report } from '../analysis/report.js';
import { NeedsDecision } from '../formats/needs-decision.js';
import { readSource, resolveSource } from '../language/read-model.js';
import { Budget, withinBudget } from '../math/budget.js';
import { InputError } from '../model/input-error.js';
import { NO_FILES } from '../model/model-files.js';
import type { Finding } from '../model/model.js';
import { isGraphFile, isModel, isSkipped } from './model-paths.js';
import { readModelSource, type SourceOptions } from './model-source.js';

/** However small the budget, an ordinary model gets read, so that its report lists what is unknown. */
const LEAST_READING_SECONDS = 3;

export interface CheckFileOptions
  extends SourceOptions, Pick<CheckOptions, 'seed' | 'tolerance' | 'strict' | 'orders'> {
  /** In seconds, for each file. */
  readonly budget?: number;
}

export interface CheckedFile {
  readonly report: Report;
  /** The text that the diagnostics point into. A graph file has none, and its diagnostics are at its start. */
  readonly text?: string;
}

/** A fault in the file's content is an error in its report; a file that cannot be opened throws an `InputError`. */
export async function checkFile(file: string, options: CheckFileOptions = {}): Promise<CheckedFile> {
  const start = { start: 0, end: 0 };
  try {
    const { text, notes } = await readModelSource(file, options);
    // The readers of arrays and networks take longer to load than a small model takes to check.
    const files = /load|onnx/i.test(text) ? (await import('./disk-files.js')).diskFiles(file) : NO_FILES;
    const budget = Budget.ofSeconds(options.budget ?? DEFAULT_BUDGET_SECONDS);
    const reading = Budget.ofSeconds(Math.max(budget.secondsLeft, LEAST_READING_SECONDS));
    const read = withinBudget(() => resolveSource(readSource(text), files, reading));
    if (!read) {
      const message =
        'The time ran out while the model was being read, so nothing was checked. Give it a larger --budget.';
      const report = reportWithout(file, {
        severity: options.strict ? 'error' : 'warning',
        code: 'out-of-time',
        message,
        span: start,
      });
      return { report: { ...report, outcome: 'unknown', outOfTime: true } };
    }
    const report = checkModel(text, read, { ...options, file, budget });
    if (!isGraphFile(file)) return { report, text };
    const findings = [
      ...notes.map((message): Finding => ({ severity: 'info', code: 'graph-reading', message, span: start })),
      ...report.diagnostics,
    ];
    return {
      report: {
        ...report,
        diagnostics: locate(
          '',
          findings.map((finding) => ({ ...finding, span: start })),
        ),
      },
    };
  } catch (error) {
    if (!(error instanceof InputError) || error.kind === 'usage') throw error;
    const code = error instanceof NeedsDecision ? `needs-${error.decision}` : 'unreadable-file';
    return { report: reportWithout(file, { severity: 'error', code, message: error.message, span: start }) };
  }
}

/** The report of a file that gave no model. */
function reportWithout(file: string, cause: Finding): Report {
  const [headline, diagnostics] = ['The file could not be read.', locate('', [cause])];
  return {
    file,
    headline,
    outcome: 'error',
    broken: true,
    outOfTime: false,
    diagnostics,
    sparsity: null,
    mechanisms: null,
  };
}

/** The path itself, or if it is a folder, the models in it and below it, in order. */
export function modelsAt(target: string): string[] {
  if (!statSync(target, { throwIfNoEntry: false })?.isDirectory()) return [target];
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !isSkipped(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const child = path.join(folder, entry.name);
        return entry.isDirectory() ? walk(child) : isModel(entry.name) ? [child] : [];
      });
  const models = walk(target);
  if (models.length === 0) throw new InputError(`${target} holds no .ident files.`, 'usage');
  return models;
}
