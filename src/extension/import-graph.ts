import path from 'node:path';
import { window, type Uri } from 'vscode';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import { askDecision } from './ask-decision.js';
import { runJob } from './jobs/run-job.js';
import { openNewModel } from './new-model.js';
import { askForArray, folderOf } from './prompts.js';

const TITLE = 'Import Graph';

/** Turns a graph file into an untitled model, asking only what the file leaves open. */
export async function importGraph(extensionUri: Uri, chosen: Uri | undefined): Promise<void> {
  const defaultUri = folderOf(window.activeTextEditor?.document.uri);
  const uri = chosen ?? (await window.showOpenDialog({ title: TITLE, defaultUri, openLabel: 'Import' }))?.[0];
  if (!uri) return;
  const name = path.basename(uri.fsPath);
  let input = { file: uri.fsPath, options: {} as GraphOptions };
  for (;;) {
    const answer = await runJob(extensionUri, `Reading ${name}…`, 'importGraph', input);
    if (!answer) return;
    if ('output' in answer) return openNewModel(answer.output.text);

    const { question } = answer;
    if (question.decision === 'key') {
      const file = await askForArray(uri, question.choices);
      if (!file) return;
      input = { ...input, file };
    } else {
      const options = await askDecision(question, `${TITLE}: ${name}`);
      if (!options) return;
      input = { ...input, options: { ...input.options, ...options } };
    }
  }
}
