// Listens to an estimator: keeps its curves, progress and checkpoints in the run folder, and stops it when asked to.
import { appendFileSync, existsSync, readFileSync, renameSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { rounded } from '../../analysis/wording.js';
import { Divergence, type Progress } from '../estimator.js';
import { writeCheckpoint, type SavedPoint } from './checkpoint-file.js';
import type { OpenRun } from './create-run.js';
import { RUN_FILES, type CurvePoint, type RunProgress } from './run-files.js';
import { runScores } from './run-scores.js';
import { TimeLeft } from './time-left.js';

export interface Watching {
  /** Stops the run, at a checkpoint if it can. */
  readonly signal: AbortSignal;
  readonly checkpointSeconds: number;
  readonly onProgress: (progress: RunProgress) => void;
}

export class Stopped extends Error {}

const PROGRESS_SECONDS = 0.25;
const SCORE_SECONDS = 1;
const SCORED_FRAMES = 1000;
/** Each chore waits so many times as long as it last took, so that none slows training much. */
const PATIENCE = 30;

export class RunMonitor {
  /** Whether the run has made any progress, in this sitting or before. */
  hasBegun: boolean;
  private readonly started = performance.now();
  private readonly earlierSeconds: number;
  private readonly timeLeft = new TimeLeft();
  private readonly due = { scores: 0, progress: 0, checkpoint: 0 };
  /** Where the latest curve point was taken. */
  private last?: { stage: string; fraction: number; seconds: number };
  private matches: Pick<RunProgress, 'permutation' | 'slots'> = {};

  constructor(
    private readonly run: OpenRun,
    private readonly watching: Watching,
    resumed?: SavedPoint,
  ) {
    this.hasBegun = resumed !== undefined;
    this.earlierSeconds = resumed?.seconds ?? 0;
    const curves = this.file('curves');
    appendFileSync(curves, '');
    // After a loss of power, the file may end earlier than the checkpoint says, and within a line.
    const kept = readFileSync(curves).subarray(0, resumed?.curveBytes ?? 0);
    truncateSync(curves, kept.lastIndexOf('\n') + 1);
  }

  get seconds(): number {
    return this.earlierSeconds + (performance.now() - this.started) / 1000;
  }

  readonly observe = async (progress: Progress): Promise<void> => {
    // Signals, and the loss of a parent, are heard only between turns of the event loop.
    await setImmediate();
    this.run.lock.confirm();
    this.hasBegun = true;
    requireFinite(progress);
    const stopping = this.watching.signal.aborted || existsSync(this.file('stop'));
    if (this.isNews(progress)) await this.addCurvePoint(progress);
    await this.whenDue('progress', stopping, PROGRESS_SECONDS, () => this.publish(progress));
    if (progress.checkpoint) {
      const isLast = stopping || progress.fraction === 1;
      await this.whenDue('checkpoint', isLast, this.watching.checkpointSeconds, async () => {
        const [checkpoint, curveBytes] = [await progress.checkpoint!(), statSync(this.file('curves')).size];
        writeCheckpoint(this.file('checkpoint'), { ...checkpoint, seconds: this.seconds, curveBytes });
      });
    }
    if (stopping) throw new Stopped();
  };

  /** Even a run of days leaves only a few thousand points. */
  private isNews({ stage, fraction }: Progress): boolean {
    const { last, seconds } = this;
    const isNews = stage !== last?.stage || fraction >= last.fraction + 0.001 || seconds >= 1.01 * last.seconds + 0.25;
    if (isNews) this.last = { stage, fraction, seconds };
    return isNews;
  }

  private async addCurvePoint(progress: Progress): Promise<void> {
    const { step, stage, curves } = progress;
    const { input, truth } = this.run.data;
    let scores: CurvePoint['scores'];
    if (truth) {
      await this.whenDue('scores', false, SCORE_SECONDS, async () => {
        const samples = Math.min(input.samples, Math.ceil((SCORED_FRAMES * input.samples) / truth.shape[0]));
        const latents = await progress.latents(samples);
        if (!latents.every(Number.isFinite)) return;
        const { mcc, r, rCon, permutation, slots } = runScores(this.run, latents)!;
        const hasSlots = this.run.record.trueSlots !== undefined;
        scores = hasSlots ? (slots ? { sis: slots.score } : undefined) : { mcc, ...(rCon !== null && { rCon }), r };
        this.matches = hasSlots ? { slots } : { permutation };
      });
    }
    const point: CurvePoint = { step, seconds: this.seconds, stage, values: curves, scores };
    appendFileSync(this.file('curves'), `${briefJson(point)}\n`);
  }

  private publish({ stage, fraction, strengths }: Progress): void {
    const { seconds } = this;
    const progress = {
      stage,
      fraction,
      seconds,
      secondsLeft: this.timeLeft.update(seconds, fraction),
      strengths,
      ...this.matches,
    };
    // Readers must never see half of it, but it is not worth waiting for the disk.
    writeFileSync(`${this.file('progress')}.partial`, briefJson(progress));
    renameSync(`${this.file('progress')}.partial`, this.file('progress'));
    this.watching.onProgress(progress);
  }

  private async whenDue(chore: keyof RunMonitor['due'], now: boolean, interval: number, work: () => unknown) {
    const start = this.seconds;
    if (!now && start < this.due[chore]) return;
    await work();
    this.due[chore] = this.seconds + Math.max(interval, PATIENCE * (this.seconds - start));
  }

  private file(name: keyof typeof RUN_FILES): string {
    return path.join(this.run.folder, RUN_FILES[name]);
  }
}

function requireFinite({ curves, stage, step }: Progress): void {
  const broken = Object.entries(curves).find(([, value]) => !Number.isFinite(value));
  if (!broken) return;
  throw new Divergence(
    `The ${broken[0]} term became ${broken[1]} by step ${step} (${stage}). Look for extreme outliers in the data, or try another seed.`,
  );
}

function briefJson(value: unknown): string {
  return JSON.stringify(value, (_, entry: unknown) =>
    typeof entry === 'number' && !Number.isInteger(entry) ? rounded(entry, 5) : entry,
  );
}
