import { NeedsDecision } from '../../formats/needs-decision.js';
import { JOBS, type JobAnswer, type JobName } from './jobs.js';

process.once('message', ({ name, input }: { name: JobName; input: never }) => {
  void answer(() => JOBS[name](input)).then((message) => process.send!(message));
});

async function answer(job: () => Promise<unknown>): Promise<JobAnswer<unknown>> {
  try {
    return { output: await job() };
  } catch (error) {
    if (!(error instanceof NeedsDecision)) return { error: error instanceof Error ? error.message : String(error) };
    return { question: { decision: error.decision, message: error.message, choices: error.choices } };
  }
}
