// From a sweep's folder to its summary, at any moment.
import path from 'node:path';
import { listed } from '../../analysis/wording.js';
import { mean, sum } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import { slotsOf } from '../methods.js';
import type { Finished, RunResult } from '../runs/run-files.js';
import { isLocked } from '../runs/run-lock.js';
import { chooseBudgets } from './choose-budget.js';
import { SeedAgreement } from './seed-agreement.js';
import { MEASURES, type Counts, type RowSummary, type RunSummary, type Spread, type SweepSummary } from './summary.js';
import { MEMBER_STATUSES, type MemberStatus, type PlannedRun } from './sweep-files.js';
import { readMember, readPlan, type Member } from './sweep-folder.js';

/** Can be asked again and again, and then reads no finished run twice. */
export class Summariser {
  private readonly finished = new Map<string, Member>();
  private readonly agreement: SeedAgreement;

  constructor(private readonly folder: string) {
    this.agreement = new SeedAgreement(folder);
  }

  async summary(): Promise<SweepSummary> {
    const { file, columns, rows: planned } = readPlan(this.folder);
    // Before the runs are read, so that a sweep that ends meanwhile is never taken for a stopped one.
    const isClaimed = isLocked(this.folder);
    const notes = new Set<string>();
    const releases = new Set<string>();
    const rows: RowSummary[] = [];
    for (const { labels, runs: own } of planned) {
      const members = own.map(({ name }) => this.member(name));
      const runs = own.map((run, i) => runSummary(run, members[i]));
      const finished = members.flatMap(({ status, state }, i) =>
        status === 'finished' ? { name: own[i].name, record: state!.record } : [],
      );
      for (const { record } of finished) releases.add(record.untangle);
      // Slots are recovered up to any map within each, so their columns need not correlate between seeds.
      const comparable = finished.filter(({ record }) => !slotsOf(record.settings));
      const udr = await this.agreement.udr(comparable).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        notes.add(`A row has no UDR. ${error.message}`);
        return null;
      });
      rows.push({ labels, counts: countsOf(runs), scores: spreadsOf(runs), udr, runs });
    }
    this.agreement.save();
    if (releases.size > 1) notes.add(`The runs were made by different releases of Untangle: ${listed([...releases])}.`);
    const counts = countsOf(rows.flatMap(({ runs }) => runs));
    const [name, running] = [path.basename(file), isClaimed || counts.running > 0];
    return { name, running, counts, columns, rows, budgets: chooseBudgets(columns, rows), notes: [...notes] };
  }

  private member(name: string): Member {
    const member = this.finished.get(name) ?? readMember(this.folder, name);
    if (member.status === 'finished') this.finished.set(name, member);
    return member;
  }
}

function runSummary({ name, seed }: PlannedRun, { status, state, failure }: Member): RunSummary {
  const result = state?.result?.status === 'finished' ? state.result : undefined;
  return {
    ...{ name, seed, status },
    fraction: result ? 1 : (state?.progress?.fraction ?? 0),
    poor: result?.fit.good === false,
    latents: state?.record.settings.latents ?? null,
    scores: result ? scoresOf(result) : {},
    failure,
  };
}

function scoresOf({ settings, fit, graph, scores }: RunResult & Finished): RunSummary['scores'] {
  const { rmse, contrast } = fit.measures;
  const all = slotsOf(settings)
    ? { [scores?.slots?.variant === 'SIS*' ? 'sisStar' : 'sis']: scores?.sis, rmse, contrast }
    : { edges: graph?.edgeCount && graph.edges, shd: scores?.shd, mcc: scores?.mcc, rCon: scores?.rCon, r: scores?.r };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => typeof value === 'number'));
}

function countsOf(runs: readonly RunSummary[]): Counts {
  const byStatus = MEMBER_STATUSES.map((status) => [status, runs.filter((run) => run.status === status).length]);
  return {
    planned: runs.length,
    ...(Object.fromEntries(byStatus) as Record<MemberStatus, number>),
    poor: runs.filter(({ poor }) => poor).length,
  };
}

function spreadsOf(runs: readonly RunSummary[]): RowSummary['scores'] {
  return Object.fromEntries(
    MEASURES.flatMap((measure) => {
      const values = runs.flatMap(({ scores }) => scores[measure] ?? []);
      return values.length > 0 ? [[measure, spreadOf(values)]] : [];
    }),
  );
}

function spreadOf(values: readonly number[]): Spread {
  const [centre, count] = [mean(values), values.length];
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return { mean: centre, deviation: count > 1 ? Math.sqrt(squares / (count - 1)) : null, count };
}
