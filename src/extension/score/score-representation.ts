import path from 'node:path';
import { Uri, window, workspace } from 'vscode';
import type { ScoreResult } from '../../scores/scores.js';
import type { ScoreRequest } from '../../workspace/score-files.js';
import { askDecision } from '../ask-decision.js';
import { runJob } from '../jobs/run-job.js';
import type { Models } from '../models.js';
import { askForArray, folderOf } from '../prompts.js';
import { askForFurtherScores } from './ask-further-scores.js';
import { showScores } from './score-panel.js';

const TITLE = 'Score Representation';
const MOST_OFFERED_FILES = 500;
const BROWSE = { label: 'Browse…', alwaysShow: true };
const NO_TRUTH = { label: 'The truth is not known', description: 'compare several runs with each other (UDR)' };

/** Asks for the arrays, a model and further scores, scores them in a child process, and shows the result. */
export async function scoreRepresentation(extensionUri: Uri, models: Models): Promise<void> {
  const found = await workspace.findFiles(
    '**/*.{npy,npz,safetensors,csv,tsv}',
    '**/node_modules/**',
    MOST_OFFERED_FILES,
  );
  const files = found.map(fileItem).sort((a, b) => a.label.localeCompare(b.label));
  const options = (placeHolder: string) => ({ title: TITLE, placeHolder, ignoreFocusOut: true });

  /** The arrays that the chosen rows stand for. Undefined if the user gives up on the way. */
  async function arraysOf(rows: readonly { label: string; uri?: Uri }[], what: string, canSelectMany = false) {
    const dialog = { title: what, defaultUri: folderOf(models.current), openLabel: 'Choose', canSelectMany };
    const browsed = rows.includes(BROWSE) ? await window.showOpenDialog(dialog) : [];
    const arrays: string[] = [];
    for (const uri of browsed ? [...rows.flatMap((row) => row.uri ?? []), ...browsed] : []) {
      const array = await arrayIn(extensionUri, uri, what);
      if (!array) return undefined;
      arrays.push(array);
    }
    return arrays.length > 0 ? arrays : undefined;
  }

  async function askForFile(what: string) {
    const row = await window.showQuickPick([...files, BROWSE], options(what));
    return row && (await arraysOf([row], what))?.[0];
  }

  async function askAgainstTruth(row: { label: string }) {
    const [truth] = (await arraysOf([row], 'The true latents')) ?? [];
    const learned = truth && (await askForFile('The learned latents'));
    const model = learned && (await askForModel(models));
    return model ? { truth, learned: [learned], model: model.model } : undefined;
  }

  async function askForRuns() {
    const what = 'The learned latents of two or more runs';
    const rows = await window.showQuickPick([...files, BROWSE], { ...options(what), canPickMany: true });
    const learned = rows && (await arraysOf(rows, what, true));
    if (learned?.length === 1) throw new Error('Without the true latents, a score needs two or more runs to compare.');
    return learned && { learned, truth: undefined, model: undefined };
  }

  const first = await window.showQuickPick([...files, BROWSE, NO_TRUTH], options('The true latents, one sample a row'));
  const arrays = first && (first === NO_TRUTH ? await askForRuns() : await askAgainstTruth(first));
  if (!arrays) return;
  const { truth, learned, model } = arrays;
  const further = await askForFurtherScores(TITLE, { hasTruth: Boolean(truth), hasModel: Boolean(model), askForFile });
  const scores = further && (await score(extensionUri, { ...arrays, ...further }));
  if (!scores) return;
  const names = learned.map((file) => workspace.asRelativePath(file)).join(', ');
  showScores(extensionUri, { subject: truth ? `${names} against ${workspace.asRelativePath(truth)}` : names, scores });
}

/** A learned graph of probabilities raises a question, after which the job runs again. */
async function score(extensionUri: Uri, request: ScoreRequest): Promise<ScoreResult | undefined> {
  const answer = await runJob(extensionUri, 'Scoring…', 'score', request);
  if (!answer || 'output' in answer) return answer?.output;
  const options = await askDecision(answer.question, `${TITLE}: the learned graph`);
  return options && score(extensionUri, { ...request, ...options });
}

function fileItem(uri: Uri) {
  return { label: workspace.asRelativePath(uri), uri };
}

/** The file itself, or the array in it that the user chooses. */
async function arrayIn(extensionUri: Uri, uri: Uri, title: string): Promise<string | undefined> {
  if (!/\.(npz|safetensors)$/i.test(uri.fsPath)) return uri.fsPath;
  const answer = await runJob(extensionUri, `Reading ${path.basename(uri.fsPath)}…`, 'openArray', uri.fsPath);
  return answer && ('question' in answer ? askForArray(uri, answer.question.choices, title) : uri.fsPath);
}

async function askForModel(models: Models): Promise<{ model?: string } | undefined> {
  const saved = [...models.summaries.keys()].map((uri) => Uri.parse(uri)).filter(({ scheme }) => scheme === 'file');
  // A model may name any file to load, and scoring does not confine it as the language server does.
  if (saved.length === 0 || !workspace.isTrusted) return {};
  const isEdited = (uri: Uri) => workspace.textDocuments.some((open) => open.isDirty && open.uri.fsPath === uri.fsPath);
  const items = saved
    .map((uri) => ({ ...fileItem(uri), description: isEdited(uri) ? 'as last saved' : '' }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const choice = await window.showQuickPick([{ label: 'No model', uri: undefined }, ...items], {
    title: TITLE,
    placeHolder: 'With a model, the score says whether the latents are as disentangled as its graph allows',
    ignoreFocusOut: true,
  });
  return choice && { model: choice.uri?.fsPath };
}
