// From a sweep file to its runs. Whatever `train` would refuse of any of them is refused here, before one starts.
import path from 'node:path';
import { textOf } from '../../formats/byte-source.js';
import { groupBy } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import { withFile } from '../../workspace/open-file.js';
import type { RunRequest } from '../runs/request.js';
import { valueHash } from './inputs.js';
import { PARAM, readGrid, type Choice, type OptionKinds } from './read-grid.js';
import { Rehearsal } from './rehearsal.js';
import { DEFAULT_VALUE, SWEEP_FORMAT, SWEEP_VERSION, type PlannedRun, type SweepPlan } from './sweep-files.js';
import { settingsText } from './sweep-words.js';

/** The command line's own definition of `train`. */
export interface TrainSyntax {
  readonly kinds: OptionKinds;
  /** Throws an `InputError` for what the command line refuses. */
  parse(args: readonly string[]): RunRequest;
}

const MAX_FILE_BYTES = 100_000;
/** Runs that differ only in these share a row. */
const SEEDS = ['seed', 'data-seed'];
const PATHS = { model: '', data: '--data=' };

export async function planSweep(file: string, folder: string, syntax: TrainSyntax, note: (text: string) => void) {
  const text = withFile(file, file, (source) => textOf(source, MAX_FILE_BYTES));
  const grid = readGrid(text, file, syntax.kinds);
  const fault = (line: number, message: string) => new InputError(`${file}:${line}: ${message}`);
  const choices = [...new Set(grid.flat())].sort((a, b) => a.offset - b.offset);
  for (const choice of choices) {
    try {
      if (choice.key !== 'model') syntax.parse(choice.args);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isList = /[,;\s]|\d\s*[-–:]\s*\d/.test(choice.label);
      throw fault(choice.line, error.message + (isList ? ' Several values are written [a, b], or 0..4.' : ''));
    }
  }

  const { keys, columns, labelsOf, compare } = layoutOf(grid, choices, syntax);
  const rehearsal = new Rehearsal(note);
  const runs = new Map<string, { run: PlannedRun; labels: string[] }>();
  for (const combination of grid) {
    const labels = labelsOf(combination);
    try {
      const run = await plannedRun(argsOf(combination, path.dirname(file)), syntax, rehearsal);
      if (!runs.has(run.name)) runs.set(run.name, { run, labels });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const culprit = culpritOf(combination, error.message);
      const context = settingsText(columns, labels);
      const isForSome = keys.length > 0 && / is for --/.test(error.message);
      const advice = isForSome ? ' A setting for only some of the runs goes under `cases`.' : '';
      const message = error.message.replaceAll(path.resolve() + path.sep, '');
      throw fault(culprit?.line ?? 1, `${context && `With ${context}: `}${message}${advice}`);
    }
  }
  const rows = [...groupBy(runs.values(), ({ labels }) => JSON.stringify(labels)).values()]
    .map((own) => ({ labels: own[0].labels, runs: own.map(({ run }) => run) }))
    .sort((a, b) => compare(a.labels, b.labels));
  const relative = path.relative(folder, file).replaceAll(path.sep, '/');
  return { format: SWEEP_FORMAT, version: SWEEP_VERSION, file: relative, columns, rows } satisfies SweepPlan;
}

function argsOf(combination: readonly Choice[], home: string): string[] {
  const given = combination.filter(({ args }) => args.length > 0);
  const has = (key: string) => given.some((choice) => choice.key === key);
  if (!has('model') && !has('data')) throw new InputError('Name a `model` to simulate, or give `data`.');
  const own = given
    .toSorted((a, b) => Number(b.key === 'model') - Number(a.key === 'model'))
    .flatMap(({ key, label, args }) =>
      key === 'model' || key === 'data' ? PATHS[key] + path.resolve(home, label.replaceAll('\\', '/')) : args,
    );
  // The number of threads could change a result's last digits, and UDR needs every seed to see the same data.
  const defaults = { threads: 1, seed: 0, ...(!has('data') && { 'data-seed': 0 }) };
  return [...own, ...Object.entries(defaults).flatMap(([key, value]) => (has(key) ? [] : `--${key}=${value}`))];
}

async function plannedRun(args: string[], syntax: TrainSyntax, rehearsal: Rehearsal): Promise<PlannedRun> {
  const request = syntax.parse(args);
  const { inputs, identity } = await rehearsal.of(request);
  const { file, data, estimator, seed = 0, dataSeed, threads = 1 } = request;
  const source = path.parse(file ?? data!).name.replace(/[^\p{L}\p{N}]+/gu, '-');
  const hash = valueHash([identity, seed, dataSeed]).slice(0, 12);
  return { name: `${[...source].slice(0, 40).join('')}-${estimator}-${seed}-${hash}`, seed, threads, args, inputs };
}

/** The setting that a message names, or else the one that says what is trained on. */
function culpritOf(combination: readonly Choice[], message: string): Choice | undefined {
  const words = message.split(/[^\p{L}\p{N}_-]+/u);
  const named = words.map((word) => combination.find(({ key }) => word === `--${key}` || PARAM + word === key));
  const paths = combination.filter(({ key }) => key in PATHS);
  return named.find(Boolean) ?? paths.find(({ label }) => message.includes(path.basename(label))) ?? paths[0];
}

/** The table has a column for each setting that varies. Columns and rows come in the order of the file. */
function layoutOf(grid: readonly Choice[][], choices: readonly Choice[], syntax: TrainSyntax) {
  const defaults = new Map<string, unknown>(Object.entries(syntax.parse([])));
  const byKey = groupBy(choices, ({ key }) => key);
  const stems = new Map<string, string>();
  const models = new Set(byKey.get('model')?.map(({ label }) => label));
  for (const [stem, files] of groupBy(models, (model) => path.parse(model).name)) {
    if (files.length === 1) stems.set(files[0], stem);
  }
  const labelOf = (key: string, choice?: Choice) => {
    const fallback = defaults.get(key);
    if (choice && choice.label.toLowerCase() !== DEFAULT_VALUE) {
      return (key === 'model' && stems.get(choice.label)) || choice.label;
    }
    return typeof fallback === 'string' ? fallback : DEFAULT_VALUE;
  };
  const labelIn = (combination: readonly Choice[], key: string) =>
    labelOf(
      key,
      combination.find((choice) => choice.key === key),
    );
  const keys = [...byKey.keys()].filter(
    (key) => !SEEDS.includes(key) && new Set(grid.map((combination) => labelIn(combination, key))).size > 1,
  );
  const places = keys.map(
    (key) =>
      new Map(
        byKey
          .get(key)!
          .map((choice, i) => [labelOf(key, choice), i] as const)
          .reverse(),
      ),
  );
  return {
    keys,
    // A param keeps its prefix where it could be taken for the option of the same name.
    columns: keys.map((key) => {
      const name = key.replace(PARAM, '');
      return name !== key && (byKey.has(name) || /^(seed|edges|penalty)$/.test(name)) ? key : name;
    }),
    labelsOf: (combination: readonly Choice[]) => keys.map((key) => labelIn(combination, key)),
    compare: (a: readonly string[], b: readonly string[]) =>
      places
        .map((place, i) => (place.get(a[i]) ?? choices.length) - (place.get(b[i]) ?? choices.length))
        .find(Boolean) ?? 0,
  };
}
