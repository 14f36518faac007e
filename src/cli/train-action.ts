import { checkEngine } from '../learning/engine/engine.js';
import { createRun, type OpenRun } from '../learning/runs/create-run.js';
import { holdsRun, readRun } from '../learning/runs/read-run.js';
import { reopenRun } from '../learning/runs/reopen-run.js';
import { flagOf, type RunRequest } from '../learning/runs/request.js';
import { STOPPED_STATUS, type RunResult } from '../learning/runs/run-files.js';
import { trainRun } from '../learning/runs/train-run.js';
import { InputError } from '../model/input-error.js';
import { explainedIfFull } from './full-disk.js';
import { stopSignal } from './stop-signal.js';
import { paragraph } from './terminal.js';
import { openingText, ProgressLine, resultText } from './train-output.js';

export interface TrainOptions extends Omit<RunRequest, 'file'> {
  readonly out?: string;
  readonly resume?: string;
  readonly checkpointEvery: number;
  readonly json?: boolean;
}

/** These cannot change the result. */
const FREE_ON_RESUMING = ['resume', 'data', 'checkpointEvery', 'json'];

/** `given` names the options that the user typed. */
export async function trainAction(file: string | undefined, options: TrainOptions, given: string[]): Promise<void> {
  const folder = options.resume ?? options.out;
  if (!folder) throw new InputError('Name a folder for the run with --out, or one to --resume.', 'usage');
  try {
    await startOrResume(folder, file, options, given);
  } catch (error) {
    const next = holdsRun(folder) ? `continue with: untangle train --resume ${folder}` : 'start again.';
    throw explainedIfFull(error, folder, next);
  }
}

async function startOrResume(folder: string, file: string | undefined, options: TrainOptions, given: string[]) {
  const note = (text: string) => console.error(paragraph('note: ', text));
  let result: RunResult | undefined;
  if (options.resume) {
    const fixed = file ?? given.filter((name) => !FREE_ON_RESUMING.includes(name)).map(flagOf)[0];
    if (fixed) throw new InputError(`A run resumes with its own model and settings. Leave out ${fixed}.`, 'usage');
    const state = readRun(folder);
    if (state.result) console.error(`${folder} has already ended.`);
    else await checkEngine(state.record.settings, note);
    result = state.result ?? (await train(await reopenRun(folder, state.record, options.data), options));
  } else {
    const run = await createRun(folder, { ...options, file }, note);
    result = await train(run, options);
  }

  if (!result) console.error(`Stopped. Continue with: untangle train --resume ${folder}`);
  if (options.json) console.log(JSON.stringify(result ?? { status: 'interrupted' }));
  else if (result?.status === 'finished') console.log(resultText(result, folder));
  if (result?.status === 'diverged') throw new InputError(`Training diverged. ${result.cause}`);
  if (!result) process.exitCode = STOPPED_STATUS;
}

async function train(run: OpenRun, { resume, checkpointEvery }: TrainOptions): Promise<RunResult | undefined> {
  const signal = stopSignal();
  console.error(openingText(run.record, resume !== undefined));
  const line = new ProgressLine();
  try {
    return await trainRun(run, { signal, checkpointSeconds: checkpointEvery, onProgress: line.show }, !resume);
  } finally {
    line.clear();
  }
}
