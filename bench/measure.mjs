// What every benchmark needs: timing, a scratch folder, and one way to print figures.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');
export const EXECUTABLE = path.join(ROOT, 'dist/untangle.js');
/** The baselines need numpy, scipy, scikit-learn and PyTorch. */
export const PYTHON = process.env.PYTHON ?? 'python3';

/** Without settings that slow down only one side: extra certificates for Node, an older kernel for OpenBLAS. */
export const ENVIRONMENT = { ...process.env };
for (const name of ['NODE_EXTRA_CA_CERTS', 'OPENBLAS_CORETYPE', 'OPENBLAS_L2_SIZE']) delete ENVIRONMENT[name];

export const SCRATCH = mkdtempSync(path.join(tmpdir(), 'untangle-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Writes a file into the scratch folder, and gives its path. */
export function written(name, content) {
  const file = path.join(SCRATCH, name);
  writeFileSync(file, content);
  return file;
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Runs a program to its end, and gives its output and wall time. */
export function run(program, args, options = {}) {
  const start = performance.now();
  const result = spawnSync(program, args, { encoding: 'utf8', env: ENVIRONMENT, maxBuffer: 2 ** 30, ...options });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return { stdout: result.stdout, ms: performance.now() - start };
}

export const untangle = (...args) => run(process.execPath, [EXECUTABLE, ...args]);

/** The items of an environment variable, between commas. */
export const list = (name, otherwise) => process.env[name]?.split(',') ?? otherwise;

export const mean = (values) => values.reduce((a, b) => a + b) / values.length;

export function quantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(fraction * values.length))];
}

/** The median of several measurements. */
export const median = (times, measure) => quantile(Array.from({ length: times }, measure), 0.5);

export const bareNodeStart = () => median(21, () => run(process.execPath, ['-e', '0']).ms);

/** Prints a Markdown table, with numbers to three significant digits. */
export function table(title, header, rows) {
  const cell = (value) => (typeof value === 'number' && !Number.isInteger(value) ? +value.toPrecision(3) : value);
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
