// The few questions between "Untangle: Train" and a command line.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { QuickPickItemKind, Uri, window, workspace, type QuickPickItem } from 'vscode';
import type { Report } from '../../analysis/report.js';
import { capitalised } from '../../analysis/wording.js';
import { METHODS, type EstimatorName, type Method } from '../../learning/methods.js';
import { hasSlots, methodsForData, methodsForModel, type Offer } from '../../learning/suitable-methods.js';
import { methodText } from '../../pictures/training/shown-run.js';
import { runJob } from '../jobs/run-job.js';
import { isModel } from '../language-client.js';
import { folderOf } from '../prompts.js';

export interface TrainingPlan {
  readonly folder: string;
  /** For `untangle train`. */
  readonly options: readonly string[];
}

interface Context {
  readonly extensionUri: Uri;
  /** Undefined if the model has not been checked yet. */
  reportOn(model: Uri): Promise<Report | undefined>;
  isTaken(folder: string): boolean;
}

interface Way {
  readonly method: Method;
  readonly estimator: EstimatorName;
}

type Item = QuickPickItem & { model?: Uri; way?: Way; isArchive?: boolean };

const TITLE = 'Train';
const WHOLE = 'Type a whole number.';
/** By the option that each answers. */
const QUESTIONS = {
  latents: { prompt: 'How many latents should be learned?', pattern: /^[1-9]\d*$/, hint: WHOLE },
  slots: {
    prompt: 'How many latents in each slot? Two objects with three each are 3, 3.',
    pattern: /^[1-9]\d*([\s,]+[1-9]\d*)+$/,
    hint: 'Type a whole number for each of two or more slots, such as 3, 3.',
  },
  edges: { prompt: 'How many edges? Leave it empty to choose from the data.', pattern: /^\d*$/, hint: WHOLE },
};
const OWN_DATA: Item[] = [
  { label: 'your own data', kind: QuickPickItemKind.Separator },
  { label: 'Data in a folder…', description: 'x.npy, with a.npy and z.npy if you have them', isArchive: false },
  { label: 'Data in one file…', description: '.npz or .safetensors with x, a and z', isArchive: true },
];

export function requireTrust(): void {
  if (!workspace.isTrusted) throw new Error('Training reads and writes files, so it needs a trusted workspace.');
}

/** Undefined if the user backs out. Each run of a model and an estimator gets the next seed. */
export async function askHowToTrain(given: Uri | undefined, context: Context): Promise<TrainingPlan | undefined> {
  const active = window.activeTextEditor?.document;
  let model = given ?? (active && isModel(active) ? active.uri : undefined);
  let data: Uri | undefined;
  let way: Way | undefined;
  while (!way) {
    const items = data
      ? await waysForData(data, context)
      : model
        ? await waysForModel(model, context)
        : await modelItems();
    if (!items) return undefined;
    const subject = data ? nameOf(data) : model && `data simulated from ${nameOf(model)}`;
    const placeHolder = subject ? `Which method, on ${subject}?` : 'Which model to simulate, or which data?';
    const choice = await window.showQuickPick(data ? items : [...items, ...OWN_DATA], { title: TITLE, placeHolder });
    if (!choice) return undefined;
    if (choice.isArchive !== undefined && !(data = await askForData(choice.isArchive, model))) return undefined;
    model ??= choice.model;
    way = choice.way;
  }

  const { method, estimator } = way;
  const learnsSlots = METHODS[method].learns === 'slots';
  const report = data && model && learnsSlots ? await context.reportOn(model) : undefined;
  const knowsSizes = model !== undefined && (!report || hasSlots(report));
  const answers: Record<string, string> = {};
  const questions = {
    latents: !learnsSlots && !model,
    slots: learnsSlots && !knowsSizes,
    edges: estimator === 'constrained',
  };
  for (const [name, question] of Object.entries(QUESTIONS)) {
    const answer = questions[name as keyof typeof QUESTIONS] ? await ask(question) : '';
    if (answer === undefined) return undefined;
    answers[name] = answer.replace(/[\s,]+/g, ',');
  }
  if (model && !(model = await saved(model))) return undefined;

  const source = (data ?? model)!;
  const home = workspace.getWorkspaceFolder(source)?.uri ?? folderOf(source);
  const name = `${path.parse(source.fsPath).name}-${methodText(way).replace(': ', '-')}`;
  const folderFor = (seed: number) => path.join(home.fsPath, 'runs', `${name}-${seed}`);
  let seed = 0;
  while (existsSync(folderFor(seed)) || context.isTaken(folderFor(seed))) seed++;
  const values = { out: folderFor(seed), method, estimator, seed: String(seed), data: data?.fsPath, ...answers };
  const options = Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return { folder: values.out, options: model ? [model.fsPath, ...options] : options };
}

async function modelItems(): Promise<Item[]> {
  const files = await workspace.findFiles('**/*.ident', '**/{node_modules,runs}/**');
  return files
    .map((uri) => ({ label: workspace.asRelativePath(uri), model: uri }))
    .sort((a, b) => a.label.localeCompare(b.label));
}

async function waysForModel(model: Uri, context: Context): Promise<Item[]> {
  const report = await context.reportOn(model);
  const offers = report ? methodsForModel(report) : [];
  // Where the analysis cannot tell, `untangle train` says what is wrong.
  return wayItems(offers.length > 0 ? offers : Object.keys(METHODS).map((method) => ({ method: method as Method })));
}

async function waysForData(data: Uri, { extensionUri }: Context): Promise<Item[] | undefined> {
  const answer = await runJob(extensionUri, `Reading ${nameOf(data)}`, 'outlineData', data.fsPath);
  if (answer && 'question' in answer) throw new Error(answer.question.message);
  return answer && wayItems(methodsForData(answer.output));
}

function wayItems(offers: readonly Offer[]): Item[] {
  return offers.flatMap(({ method, doubt }) =>
    Object.entries(METHODS[method].estimators).map(([name, { description }]) => {
      const way = { method, estimator: name as EstimatorName };
      const detail = name === 'fast' ? `Learns ${METHODS[method].description}` : capitalised(description);
      return { label: methodText(way), description: doubt && `$(warning) ${doubt}`, detail, way };
    }),
  );
}

async function askForData(isArchive: boolean, model: Uri | undefined): Promise<Uri | undefined> {
  const kind = isArchive
    ? { filters: { Arrays: ['npz', 'safetensors'] } }
    : { canSelectFiles: false, canSelectFolders: true };
  return (await window.showOpenDialog({ title: 'Data to Train On', defaultUri: folderOf(model), ...kind }))?.[0];
}

async function ask({ prompt, pattern, hint }: (typeof QUESTIONS)['slots']): Promise<string | undefined> {
  const validateInput = (text: string) => (pattern.test(text.trim()) ? undefined : hint);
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
