// Work on users' files, which may be large. It runs in a child process, so the extension host stays free.
import type { GraphOptions } from '../../formats/graphs/graph-options.js';
import type { Decision } from '../../formats/needs-decision.js';
import type { ScoreRequest } from '../../workspace/score-files.js';

export const JOBS = {
  async importGraph({ file, options }: { file: string; options: GraphOptions }) {
    const { readGraphFile } = await import('../../workspace/model-source.js');
    return readGraphFile(file, options);
  },
  /** Only to learn whether the user must say which array of an archive is meant. */
  async openArray(file: string) {
    await (await import('../../workspace/read-array.js')).readArray(file);
  },
  /** Enough to tell which methods suit a data set. */
  async outlineData(source: string) {
    const { specs } = await (await import('../../learning/data/data-files.js')).locateData(source);
    const { shape } = await (await import('../../workspace/read-array.js')).openArray(specs.x);
    return { shape, hasActions: specs.a !== undefined };
  },
  async score(request: ScoreRequest) {
    return (await import('../../workspace/score-files.js')).scoreFiles(request);
  },
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** What the user has to say before a file can be read. */
export interface Question {
  readonly decision: Decision;
  readonly message: string;
  readonly choices: readonly string[];
}

export type JobAnswer<Output> = { output: Output } | { question: Question } | { error: string };
