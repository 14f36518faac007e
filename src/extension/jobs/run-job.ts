import { fork } from 'node:child_process';
import { ProgressLocation, Uri, window } from 'vscode';
import type { JobAnswer, JobInput, JobName, JobOutput } from './jobs.js';

/** Runs a job in a process of its own, under a progress message. The answer is undefined if the user cancels. */
export function runJob<Name extends JobName>(extensionUri: Uri, title: string, name: Name, input: JobInput<Name>) {
  type Answer = JobAnswer<JobOutput<Name>>;
  return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) => {
    const script = Uri.joinPath(extensionUri, 'dist', 'editor-job.js').fsPath;
    const child = fork(script, { execArgv: [], serialization: 'advanced', stdio: 'ignore' });
    return new Promise<Exclude<Answer, { error: string }> | undefined>((resolve, reject) => {
      token.onCancellationRequested(() => resolve(undefined));
      child.on('message', (answer: Answer) => ('error' in answer ? reject(new Error(answer.error)) : resolve(answer)));
      child.on('error', reject);
      child.on('close', (code, signal) => {
        reject(new Error(`The work stopped without an answer (${signal ?? code}). It may have run out of memory.`));
      });
      child.send({ name, input });
    }).finally(() => child.kill());
  });
}
