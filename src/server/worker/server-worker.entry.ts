import { parentPort, workerData } from 'node:worker_threads';
import { withinBudget } from '../../math/budget.js';
import { Analyst } from './analyst.js';
import type { JobMessage, JobName, Jobs, WorkerMessage } from './jobs.js';

const cancelled = workerData as Int32Array;
const send = (message: WorkerMessage) => parentPort!.postMessage(message);

type Handler<Name extends JobName> = (analyst: Analyst, parameters: Jobs[Name][0]) => Jobs[Name][1];

// Checks need none of the code that edits models, so that is loaded with the first request for it.
const HANDLERS: { [Name in JobName]: () => Promise<Handler<Name>> | Handler<Name> } = {
  quickCheck: () => (analyst) => analyst.quickCheck(),
  fullCheck:
    () =>
    (analyst, { interim }) =>
      analyst.fullCheck(interim ? (checked) => send({ interim: checked }) : undefined),
  design: async () => (await import('../edits/design.js')).proposeDesign,
  toggleEdge: async () => (await import('../edits/toggle-edge.js')).toggleEdge,
  edgeSource: async () => (await import('../edits/toggle-edge.js')).edgeSource,
  fixes: async () => (await import('../edits/model-fixes.js')).modelFixes,
};

async function work<Name extends JobName>({ name, input, parameters }: JobMessage<Name>): Promise<void> {
  const handle = await HANDLERS[name]();
  const analyst = new Analyst(input, () => Atomics.load(cancelled, 0) !== 0);
  send({ result: withinBudget(() => handle(analyst, parameters)) });
}

// A job that throws ends the thread, and the lane reports its error.
parentPort!.on('message', (message: JobMessage) => void work(message));
