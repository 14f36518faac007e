// The few questions between "Untangle: Train" and a command line.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { QuickPickItemKind, Uri, window, workspace, type QuickPickItem } from 'vscode';
import { capitalised } from '../../analysis/wording.js';
import { METHODS } from '../../learning/methods.js';
import { isModel } from '../language-client.js';
import { folderOf } from '../prompts.js';

export interface TrainingPlan {
  readonly folder: string;
  /** For `untangle train`. */
  readonly options: readonly string[];
}

const TITLE = 'Train';
const OWN_DATA: (QuickPickItem & { isArchive?: boolean })[] = [
  { label: 'your own data', kind: QuickPickItemKind.Separator },
  { label: 'Data in a folder…', description: 'x.npy, with a.npy and z.npy if you have them', isArchive: false },
  { label: 'Data in one file…', description: '.npz or .safetensors with x, a and z', isArchive: true },
];

export function requireTrust(): void {
  if (!workspace.isTrusted) throw new Error('Training reads and writes files, so it needs a trusted workspace.');
}

/** Undefined if the user backs out. Each run of a model and an estimator gets the next seed. */
export async function askHowToTrain(
  given: Uri | undefined,
  isTaken: (folder: string) => boolean,
): Promise<TrainingPlan | undefined> {
  const active = window.activeTextEditor?.document;
  let model = given ?? (active && isModel(active) ? active.uri : undefined);
  let data: Uri | undefined;
  let estimator: string | undefined;
  while (!estimator) {
    const source = model ?? data;
    const items: (QuickPickItem & { model?: Uri; estimator?: string; isArchive?: boolean })[] = source
      ? Object.entries(METHODS.sparsity.estimators).map(([name, { description: detail }]) => ({
          label: name,
          detail: capitalised(detail),
          estimator: name,
        }))
      : (await workspace.findFiles('**/*.ident', '**/{node_modules,runs}/**'))
          .map((uri) => ({ label: workspace.asRelativePath(uri), model: uri }))
          .sort((a, b) => a.label.localeCompare(b.label));
    const subject = data ? nameOf(data) : model && `data simulated from ${nameOf(model)}`;
    const placeHolder = subject ? `Which estimator, on ${subject}?` : 'Which model to simulate, or which data?';
    const choice = await window.showQuickPick<(typeof items)[0]>(data ? items : [...items, ...OWN_DATA], {
      title: TITLE,
      placeHolder,
    });
    if (!choice) return undefined;
    if (choice.isArchive !== undefined && !(data = await askForData(choice.isArchive, model))) return undefined;
    model ??= choice.model;
    estimator = choice.estimator;
  }

  const latents = model ? '' : await askForCount('How many latents should be learned?', /^[1-9]\d*$/);
  if (latents === undefined) return undefined;
  const needsBudget = estimator === 'constrained';
  const edges = needsBudget
    ? await askForCount('How many edges? Leave it empty to choose from the data.', /^\d*$/)
    : '';
  if (edges === undefined || (model && !(model = await saved(model)))) return undefined;

  const source = (data ?? model)!;
  const home = workspace.getWorkspaceFolder(source)?.uri ?? folderOf(source);
  const folderFor = (seed: number) =>
    path.join(home.fsPath, 'runs', `${path.parse(source.fsPath).name}-${estimator}-${seed}`);
  let seed = 0;
  while (existsSync(folderFor(seed)) || isTaken(folderFor(seed))) seed++;
  const values = { out: folderFor(seed), estimator, seed: String(seed), data: data?.fsPath, latents, edges };
  const options = Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return { folder: values.out, options: model ? [model.fsPath, ...options] : options };
}

async function askForData(isArchive: boolean, model: Uri | undefined): Promise<Uri | undefined> {
  const kind = isArchive
    ? { filters: { Arrays: ['npz', 'safetensors'] } }
    : { canSelectFiles: false, canSelectFolders: true };
  return (await window.showOpenDialog({ title: 'Data to Train On', defaultUri: folderOf(model), ...kind }))?.[0];
}

async function askForCount(prompt: string, pattern: RegExp): Promise<string | undefined> {
  const validateInput = (text: string) => (pattern.test(text.trim()) ? undefined : 'Type a whole number.');
  return (await window.showInputBox({ title: TITLE, prompt, validateInput }))?.trim();
}

/** A run reads the file, so the file must be what the user sees. */
async function saved(model: Uri): Promise<Uri | undefined> {
  const document = await workspace.openTextDocument(model);
  if (document.isUntitled) return workspace.save(model);
  return !document.isDirty || (await document.save()) ? model : undefined;
}

function nameOf(uri: Uri): string {
  return path.basename(uri.fsPath);
}
