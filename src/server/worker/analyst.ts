import { basename } from 'node:path';
import { checkModel } from '../../analysis/check.js';
import type { Report } from '../../analysis/report.js';
import { readSource, resolveSource, type Reading } from '../../language/read-model.js';
import { Budget, withinBudget } from '../../math/budget.js';
import type { ModelFiles } from '../../model/model-files.js';
import { cachedFiles } from './cached-files.js';
import { factsOf } from './facts.js';
import type { Checked, ModelInput } from './jobs.js';

/** A long file may take its time. What is put off is a short text that unrolls into a large model. */
const quickReadSeconds = (text: string) => 0.02 + 2e-6 * text.length;
const QUICK_CHECK_SECONDS = 0.02;
/** The findings that a longer budget could withdraw. */
const MAY_CHANGE = ['undecided-claim', 'not-identified'];

/** Reads and checks one model, and variants of its text, for the length of one job. */
export class Analyst {
  readonly files: ModelFiles;
  private readonly reads = new Set<string>();

  constructor(
    readonly input: ModelInput,
    private readonly isCancelled: () => boolean,
  ) {
    this.files = cachedFiles(input, (file) => this.reads.add(file));
  }

  quickCheck(): Checked {
    const source = readSource(this.input.text);
    const reading = withinBudget(() => resolveSource(source, this.files, this.budget(quickReadSeconds(source.text))));
    if (reading) return this.checked(reading, QUICK_CHECK_SECONDS);
    return { findings: source.findings, facts: new Map(), pending: true, reads: [...this.reads] };
  }

  fullCheck(onInterim?: (checked: Checked) => void): Checked {
    const reading = this.read();
    if (onInterim) {
      const quick = this.checked(reading, QUICK_CHECK_SECONDS);
      if (!quick.pending) return quick;
      onInterim(quick);
    }
    return { ...this.checked(reading, Infinity), pending: false };
  }

  /** Throws `OutOfTime` once the job is cancelled. */
  read(text = this.input.text): Reading {
    return resolveSource(readSource(text), this.files, Budget.ofSeconds(Infinity, this.isCancelled));
  }

  check(reading: Reading, seconds: number): Report {
    return checkModel(reading.source.text, reading, this.options(seconds));
  }

  /** For the analysis, with at most the time that the settings allow. */
  options(seconds = Infinity) {
    const { path, settings } = this.input;
    const budget = this.budget(Math.min(seconds, settings.budget));
    return {
      file: path === undefined ? 'Untitled' : basename(path),
      files: this.files,
      seed: settings.seed,
      tolerance: settings.tolerance || undefined,
      budget,
    };
  }

  private budget(seconds: number): Budget {
    return Budget.ofSeconds(seconds, this.isCancelled);
  }

  private checked(reading: Reading, seconds: number): Checked {
    const report = this.check(reading, seconds);
    const pending = report.outOfTime && seconds < this.input.settings.budget;
    const diagnostics = pending
      ? report.diagnostics.filter(({ code }) => !MAY_CHANGE.includes(code))
      : report.diagnostics;
    return {
      report: { ...report, diagnostics },
      findings: diagnostics,
      facts: factsOf(reading),
      pending,
      reads: [...this.reads],
    };
  }
}
