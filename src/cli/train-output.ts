// A run in the terminal: progress on standard error, and the result as text.
import path from 'node:path';
import { slotsOf } from '../learning/methods.js';
import {
  RUN_FILES,
  type Finished,
  type RunProgress,
  type RunRecord,
  type RunResult,
} from '../learning/runs/run-files.js';
import { dataText, durationText, progressText, runVerdict, scoreTexts } from '../learning/runs/run-words.js';
import { colours, OUTCOME_COLOURS, paragraph } from './terminal.js';

/** A log gets a line for each stage, and then one for each twentieth of the way, but not more often than this. */
const LOG_SECONDS = 2;
const ERASE_LINE = '\r\x1b[K';

/** One line that is rewritten on a terminal, and a few lines in a log. */
export class ProgressLine {
  private logged?: RunProgress;

  readonly show = (progress: RunProgress): void => {
    const text = `${progress.stage}: ${progressText(progress)}`;
    if (process.stderr.isTTY) return void process.stderr.write(ERASE_LINE + text.slice(0, process.stderr.columns - 1));
    const { stage, fraction, seconds, secondsLeft } = this.logged ?? {};
    const hasNews = progress.fraction >= fraction! + 0.05 || (secondsLeft === null && progress.secondsLeft !== null);
    if (progress.stage === stage && !(hasNews && progress.seconds >= seconds! + LOG_SECONDS)) return;
    console.error(text);
    this.logged = progress;
  };

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
  }
}

/** Names the method, which may have been chosen for the user. */
export function openingText({ method, estimator, settings, data }: RunRecord, isResumed: boolean): string {
  const slots = slotsOf(settings);
  const aim = slots ? `${slots.length} slots (${slots.join(', ')})` : 'a graph';
  const how = `--method ${method} --estimator ${estimator}`;
  return `${isResumed ? 'Resuming: learning' : 'Learning'} ${aim} with ${how}, from ${dataText(data)}.`;
}

export function resultText(result: RunResult & Finished, folder: string): string {
  const { outcome, headline, details } = runVerdict(result);
  // The verdict on slots already gives their one score.
  const scores = scoreTexts(result.scores?.slots ? {} : (result.scores ?? {})).map((score) => score.join(' '));
  const learned = path.join(folder, RUN_FILES.learnedModel);
  return [
    colours.bold(OUTCOME_COLOURS[outcome](headline)),
    ...[...details, ...(scores.length > 0 ? [scores.join(', ')] : [])].map((line) => paragraph('  ', line)),
    `Trained for ${durationText(result.seconds)}. The results are in ${folder}.`,
    ...(result.graph?.found ? [`For the analysis of the learned graph: untangle check ${learned}`] : []),
    ...(slotsOf(result.settings) ? [`To audit the decoder: untangle check ${learned}`] : []),
  ].join('\n');
}
