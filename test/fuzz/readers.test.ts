// Whatever a file holds, its reader gives a result or a message for the user. PROPERTY_RUNS=2000 searches for minutes.
import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { expect, test } from 'vitest';
import { checkText } from '../../src/analysis/check.js';
import { readBinaryArray } from '../../src/formats/arrays/binary-array.js';
import { MEBIBYTE } from '../../src/formats/byte-source.js';
import { importGraph } from '../../src/formats/graphs/import-graph.js';
import { loadMatrix } from '../../src/formats/graphs/load-matrix.js';
import { readNetwork } from '../../src/formats/onnx/read-network.js';
import { readSamples } from '../../src/formats/tables/samples.js';
import { formatModel } from '../../src/language/format/format-model.js';
import { readModel, readSource, resolveSource } from '../../src/language/read-model.js';
import { Budget, withinBudget } from '../../src/math/budget.js';
import { sizeOf } from '../../src/math/totals.js';
import { InputError } from '../../src/model/input-error.js';
import { NO_FILES } from '../../src/model/model-files.js';
import { source } from '../formats/read.js';
import { mutatedBytes, mutatedNetworks, mutatedText } from './mutations.js';

const ROOT = path.join(import.meta.dirname, '../..');
const filesIn = (folder, pattern = /./) =>
  readdirSync(path.join(ROOT, folder))
    .filter((name) => pattern.test(name))
    .map((name) => [name, readFileSync(path.join(ROOT, folder, name))]);
const textsIn = (folder, pattern = /./) => filesIn(folder, pattern).map(([name, bytes]) => [name, bytes.toString()]);

const HANG_MS = 60_000;
/** The limits on a network allow half of this for its tables. */
const MOST_GROWTH = 1024 * MEBIBYTE;
const LEAKED_VALUE = /undefined(?!-)|\[object /;

/** `weight` scales the number of runs. Only a `vm` timeout can stop a loop that never yields. */
function fuzz(inputs, weight, read) {
  const footprint = () => 1024 * process.resourceUsage().maxRSS + process.memoryUsage().arrayBuffers;
  const context = createContext({ read });
  const property = fc.property(inputs, (input) => {
    const before = footprint();
    try {
      runInContext('read(...input)', Object.assign(context, { input }), { timeout: HANG_MS });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).not.toMatch(LEAKED_VALUE);
    }
    expect(footprint() - before).toBeLessThan(MOST_GROWTH);
  });
  fc.assert(property, { numRuns: Math.ceil(weight * fc.readConfigureGlobal().numRuns) });
}

const MODELS = [...textsIn('examples', /\.ident$/), ...textsIn('test/cases', /^(?!large).*\.ident$/)].filter(
  ([name]) => name !== 'two-balls.ident',
);

test('models are formatted to a fixed point, with the same statements', () => {
  const kinds = ({ statements }) => statements.map(({ kind }) => kind);
  fuzz(mutatedText(MODELS), 4, (_, text) => {
    const formatted = readSource(formatModel(readSource(text)));
    expect(formatModel(formatted)).toBe(formatted.text);
    expect(kinds(formatted)).toEqual(kinds(readSource(text)));
  });
});

test('models are read and checked', () => {
  fuzz(mutatedText(MODELS), 1, (file, text) => {
    if (!withinBudget(() => resolveSource(readSource(text), NO_FILES, Budget.ofSeconds(0.2)))) return;
    const { report } = checkText(text, { file, files: NO_FILES, budget: Budget.ofSeconds(0.02) });
    for (const { message } of report.diagnostics) expect(message).not.toMatch(LEAKED_VALUE);
  });
});

const TETRAD =
  'Graph Nodes:\na;b;(c);a:1\n\nGraph Edges:\n1. a:1 --> b dd nl\n2. a:1 --> a [a:1 --> a]:0.9;[no edge]:0.1\n';
const DOT =
  'strict digraph "g" { node [shape=box]; p; node [shape=oval]\nsubgraph s { a:n -> {b c} [weight=0.7] } /* c */\np -> "a" + "b" -> a, b [dir=back, label=<<b>x</b>>] }';
const GRAPH_OPTIONS = [{}, { lagged: true }, { selfLoops: true, threshold: 0.5 }, { as: 'action', rows: 'child' }];
const FIXTURES = 'test/formats/fixtures';

test.each([
  ['DOT', [['g.dot', DOT], ...textsIn(`${FIXTURES}/graphs`, /\.(dot|gv)$/), ...textsIn(`${FIXTURES}/marked`, /gv$/)]],
  ['dagitty', textsIn(`${FIXTURES}/marked`, /dag$/)],
  ['Tetrad', [['g.txt', TETRAD]]],
  ['edge lists and matrices', textsIn(`${FIXTURES}/graphs`, /\.(csv|tsv|txt|\w+list)$/)],
])('%s: what is imported is a model without findings', (_, samples) => {
  const inputs = fc.tuple(mutatedText(samples), fc.constantFrom(...GRAPH_OPTIONS, undefined));
  fuzz(inputs, 4, ([name, text], options) => {
    const file = source(name, text);
    if (options) return expect(readModel(importGraph(file, undefined, options).text, NO_FILES).findings).toEqual([]);
    const { rows, columns, entries } = loadMatrix(file, undefined);
    expect(entries.length).toBe(rows * columns);
  });
});

test('tables of samples fill their shape', () => {
  fuzz(mutatedText(textsIn(`${FIXTURES}/samples`)), 4, (name, text) => {
    const { shape, data } = readSamples(text, name);
    expect(shape.every(Number.isInteger) && sizeOf(shape)).toBe(data.length);
  });
});

test.each([
  ['npy', /\.npy$/],
  ['npz', /\.npz$/],
  ['safetensors', /\.safetensors$/],
])('%s: arrays fill their shape', (_, pattern) => {
  const samples = ['arrays', 'types'].flatMap((folder) => filesIn(`${FIXTURES}/${folder}`, pattern));
  fuzz(mutatedBytes(samples), 3, (name, bytes) => {
    const read = (key) => {
      try {
        const array = readBinaryArray(source(name, bytes), key, 64 * MEBIBYTE);
        if (array) expect(array.shape.every(Number.isInteger) && sizeOf(array.shape)).toBe(array.data.length);
      } catch (error) {
        if (key !== undefined || !error.choices) throw error;
        error.choices.forEach(read);
      }
    };
    read(undefined);
  });
});

test('networks that are read can be differentiated', () => {
  const networks = filesIn('test/formats/onnx/fixtures', /\.onnx$/);
  const weights = () => filesIn('test/formats/onnx/fixtures', /\.data$/)[0][1];
  fuzz(fc.oneof({ weight: 5, arbitrary: mutatedNetworks(networks) }, mutatedBytes(networks)), 2, (name, bytes) => {
    const network = readNetwork(bytes, weights, name);
    const budget = Budget.ofSeconds(0.2);
    const point = new Float64Array(network.inputSize).fill(0.3);
    const results = withinBudget(() => network.derivatives(point, [[], [0], [0, 0]], (steps) => budget.spend(steps)));
    for (const { values } of results ?? []) expect(values.length).toBe(sizeOf(network.outputShape));
  });
});
