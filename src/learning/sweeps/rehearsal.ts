import { prepareRun } from '../runs/prepare-run.js';
import type { RunRequest } from '../runs/request.js';
import { fileHash, modelHash, valueHash } from './inputs.js';
import type { Inputs } from './sweep-files.js';

interface Rehearsed {
  readonly inputs: Inputs;
  /** A hash of all that decides the result, apart from the seeds. It holds no path, so folders may move. */
  readonly identity: string;
}

const FEW_SAMPLES = 1000;

/** Prepares each setting of a grid as `train` would, but once for all its seeds and on little simulated data. */
export class Rehearsal {
  private readonly settings = new Map<string, Rehearsed>();
  private readonly fileHashes = new Map<string, string>();
  private readonly notes = new Set<string>();

  constructor(private readonly onNote: (text: string) => void) {}

  async of(request: RunRequest): Promise<Rehearsed> {
    const unseeded = { ...request, seed: undefined, dataSeed: undefined };
    const key = JSON.stringify(unseeded);
    if (!this.settings.has(key)) this.settings.set(key, await this.rehearse(unseeded));
    return this.settings.get(key)!;
  }

  private async rehearse(request: RunRequest): Promise<Rehearsed> {
    const { file, data, samples, steps, observed } = request;
    const files = new Set<string>();
    const few = data === undefined ? Math.min(samples ?? Infinity, FEW_SAMPLES) : undefined;
    const brief = { ...request, samples: few, onRead: (loaded: string) => void files.add(loaded) };
    const { record, source } = await prepareRun('.', brief, (text) => {
      if (!this.notes.has(text)) this.onNote(text);
      this.notes.add(text);
    });
    for (const loaded of files) if (!this.fileHashes.has(loaded)) this.fileHashes.set(loaded, await fileHash(loaded));
    const inputs: Inputs = {
      model: source && { path: file!, hash: modelHash(source.text) },
      loaded: Object.fromEntries([...files].map((loaded) => [loaded, this.fileHashes.get(loaded)!])),
      data: data === undefined ? undefined : { path: data, fingerprints: record.data.fingerprints },
    };
    // The settings as they came out, so that spelling out a default does not make a new run.
    const settings = Object.entries({ ...record.settings, device: record.settings.device ?? 'cpu' })
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const identity = valueHash([
      [record.method, record.estimator, settings, record.trueSlots],
      [inputs.model?.hash, Object.values(inputs.loaded), inputs.data?.fingerprints ?? [samples, steps, observed]],
    ]);
    return { inputs, identity };
  }
}
