// The UDR of a sweep's rows. It is the only score that needs the runs' arrays, so it is kept once worked out.
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../math/partition.js';
import { medianOf } from '../../math/totals.js';
import { scoreAgreement } from '../../scores/agreement.js';
import type { Latents } from '../../scores/samples.js';
import { readArray } from '../../workspace/read-array.js';
import { RUN_FILES, type RunRecord } from '../runs/run-files.js';
import { SWEEP_FILES } from './sweep-files.js';
import { memberPaths, readOwnJson } from './sweep-folder.js';

export interface FinishedRun {
  readonly name: string;
  readonly record: RunRecord;
}

/** A correlation over this many is good to about 0.005, and to far less where it is near 1. */
const MOST_SAMPLES = 20_000;
/** The pairs grow with the square of the runs. */
const MOST_RUNS = 20;

export class SeedAgreement {
  private readonly file: string;
  private known: Map<string, number>;
  private used = new Map<string, number>();
  private hasNews = false;

  constructor(private readonly folder: string) {
    this.file = path.join(folder, SWEEP_FILES.agreements);
    this.known = new Map(readOwnJson<[string, number][]>(this.file));
  }

  /** Null unless two of the runs saw the same data. */
  async udr(runs: readonly FinishedRun[]): Promise<number | null> {
    const groups = [...groupBy(runs, ({ record }) => JSON.stringify(record.data.fingerprints)).values()]
      .filter((group) => group.length > 1)
      .map((group) => group.slice(0, MOST_RUNS));
    if (groups.length === 0) return null;
    const key = groups.flatMap((group) => group.map(({ name, record }) => `${name} ${record.created}`)).join();
    const udr = this.known.get(key) ?? (await this.score(groups));
    this.used.set(key, udr);
    return udr;
  }

  /** Keeps the values that were asked for since the last call. */
  save(): void {
    [this.known, this.used] = [this.used, new Map<string, number>()];
    if (!this.hasNews) return;
    this.hasNews = false;
    try {
      // Never through a link, since the folder may have come from anywhere.
      rmSync(this.file, { force: true });
      writeFileSync(this.file, JSON.stringify([...this.known]), { flag: 'wx' });
    } catch {
      // A folder that is full, or another user's, can still be summarised.
    }
  }

  private async score(groups: readonly (readonly FinishedRun[])[]): Promise<number> {
    const pairs: number[] = [];
    for (const group of groups) {
      const latents = [];
      for (const { name } of group) {
        latents.push(thinned(await readArray(path.join(memberPaths(this.folder, name).run, RUN_FILES.latents))));
      }
      pairs.push(...scoreAgreement(latents).matrix.flatMap((row, i) => row.slice(0, i)));
    }
    this.hasNews = true;
    return medianOf(pairs);
  }
}

/** Samples spread evenly, since a user's data may be sorted. */
function thinned({ shape: [samples, ...rest], data }: Latents): Latents {
  const [kept, width] = [Math.min(samples, MOST_SAMPLES), data.length / samples];
  const few = new Float32Array(kept * width);
  for (let i = 0; i < kept; i++) {
    const from = Math.floor((i * samples) / kept) * width;
    few.set(data.subarray(from, from + width), i * width);
  }
  return { shape: [kept, ...rest], data: few };
}
