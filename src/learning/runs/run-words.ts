// What a run amounts to, in the same words for the terminal and the editor.
import { agreeing, counted, listed, rounded } from '../../analysis/wording.js';
import { range } from '../../math/partition.js';
import type { Scores } from '../../scores/scores.js';
import { slotsOf } from '../methods.js';
import type { DataRecord, Finished, RunProgress, RunRecord, RunResult } from './run-files.js';

export interface RunVerdict {
  readonly outcome: 'good' | 'partial' | 'bad' | 'unknown';
  readonly headline: string;
  readonly details: readonly string[];
}

const SCORE_NAMES = { mcc: 'MCC', rCon: 'R_con', r: 'R', shd: 'SHD', sis: 'SIS' } as const;

/** With the variant of SIS that this run is scored by. */
export function scoreNamesOf({ trueSlots }: RunRecord): Record<keyof typeof SCORE_NAMES, string> {
  return { ...SCORE_NAMES, sis: trueSlots?.interchangeable ? 'SIS*' : 'SIS' };
}

/** The learned latents are named after their file. */
export const LEARNED = 'z_hat';

export function learnedNames(count: number): string[] {
  return range(count).map((i) => `${LEARNED}[${i + 1}]`);
}

export function runVerdict(result: RunResult): RunVerdict {
  if (result.status === 'diverged') return { outcome: 'bad', headline: 'Training diverged.', details: [result.cause] };
  const slots = slotsOf(result.settings);
  return slots ? slotsVerdict(result, slots) : graphVerdict(result);
}

function slotsVerdict({ fit, scores }: Finished, slots: readonly number[]): RunVerdict {
  const { explainedVariance, rmse } = fit.measures;
  const explained = `The decoder explains ${(Math.floor(1000 * explainedVariance) / 10).toFixed(1)}% of the variance (RMSE ${rounded(rmse, 3)}).`;
  if (!fit.good) {
    const details = [...fit.problems, explained, ...(scores ? [scores.summary] : [])];
    return { outcome: 'bad', headline: 'The fit is poor, so do not rely on its slots.', details };
  }
  const learned = `Learned ${counted(slots.length, 'slot')}`;
  if (!scores) {
    const caution = 'Without true latents, nothing here shows that the slots are the true ones.';
    return { outcome: 'unknown', headline: `${learned}.`, details: [explained, caution] };
  }
  const headline = {
    good: `${learned}, and recovered the true ones.`,
    partial: `${learned}, and recovered the true ones only in part.`,
    bad: `${learned}, but not the true ones.`,
    unknown: `${learned}.`,
  }[scores.outcome];
  return { outcome: scores.outcome, headline, details: [explained, scores.summary] };
}

function graphVerdict(result: RunResult & Finished): RunVerdict {
  const { fit, graph, scores } = result;
  const againstTruth = scores ? [scores.summary] : [];
  if (!fit.good) {
    const headline = graph?.edgeCount ? 'The fit is poor, so no graph was found.' : 'The fit is poor.';
    return { outcome: 'bad', headline, details: [...fit.problems, ...againstTruth] };
  }
  if (!graph?.edgeCount || !graph.identified) {
    return { outcome: 'unknown', headline: 'Fitted a dense model, which learns no graph.', details: againstTruth };
  }
  const { edges, edgeCount, identified } = graph;
  const shd = scores?.shd ?? null;
  const size = counted(edges, 'edge');
  const headline =
    shd === 0
      ? `Found the true graph, with its ${size}.`
      : shd !== null
        ? `Learned a graph of ${size}, which differs from the true one in ${counted(shd, 'entry', 'entries')}.`
        : `Found a graph of ${size}${edgeCount.clear ? '' : ', but that count is not clear'}.`;
  const isSound = edgeCount.clear && !shd && (scores?.mask ? scores.outcome === 'good' : true);
  const details = [edgeCount.reason, identifiedSentence(identified, result.settings.latents), ...againstTruth];
  return { outcome: isSound ? 'good' : 'partial', headline, details };
}

function identifiedSentence(names: readonly string[], latents: number): string {
  if (names.length === 0) return 'The learned graph identifies no latent on its own.';
  if (names.length === latents) return 'The learned graph identifies every latent.';
  const others = latents - names.length;
  return `By the learned graph, ${listed(names)} ${agreeing(names, 'is', 'are')} identified, and ${counted(others, 'latent')} may be mixed.`;
}

/** The scores that are known, as names and values. A slot has no axes to match, so SIS stands alone. */
export function scoreTexts(scores: Partial<Scores>): [string, string][] {
  if (scores.slots) return [[scores.slots.variant, scores.slots.score.toFixed(3)]];
  return Object.entries(SCORE_NAMES).flatMap(([key, name]) => {
    const value = scores[key as keyof typeof SCORE_NAMES];
    return typeof value === 'number' ? [[name, value.toFixed(key === 'shd' ? 0 : 3)]] : [];
  });
}

export function dataText({ samples, steps, observed, actions, simulated, image }: DataRecord): string {
  if (image) {
    const [height, width, channels] = image;
    const kind = `${simulated ? 'simulated ' : ''}images of ${height}×${width} pixels`;
    return `${(samples * steps).toLocaleString('en')} ${kind}, with ${counted(channels, 'channel')}`;
  }
  const kind = `${simulated ? 'simulated ' : ''}${steps > 1 ? `sequences of ${steps} steps` : 'samples'}`;
  const parts = [counted(observed, 'observed coordinate'), ...(actions > 0 ? [counted(actions, 'action')] : [])];
  return `${samples.toLocaleString('en')} ${kind}, with ${parts.join(' and ')}`;
}

export function percentText({ fraction }: RunProgress): string {
  return `${Math.floor(100 * fraction)}%`;
}

export function progressText(progress: RunProgress): string {
  const { secondsLeft } = progress;
  return `${percentText(progress)}${secondsLeft === null ? '' : `, about ${durationText(secondsLeft)} left`}`;
}

export function durationText(seconds: number): string {
  const [whole, minutes] = [Math.max(1, Math.round(seconds)), Math.round(seconds / 60)];
  if (whole < 100) return `${whole} s`;
  return minutes < 100 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
