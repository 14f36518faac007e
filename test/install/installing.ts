// What the install tests share: a copy of the project to package, and a user's first commands on the result.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect } from 'vitest';
import { folderWith } from '../run-cli.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const PLATFORMS = ['darwin-arm64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'];
export const PLATFORM = `${process.platform}-${process.arch}`;
const SMALL_RUN = '--estimator dense --samples 500 --iterations 200 --threads 2'.split(' ');

/** Without what this project's .npmrc adds, since that file does not reach users. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/onnxruntime/i.test(name)));

/** Gives the output of a command that must succeed. */
export function sh(command: string, cwd: string, ...more: string[]) {
  const [program, ...args] = command.split(' ');
  return execFileSync(program, [...args, ...more], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A git repository of the working tree as it is now, so that packaging leaves the real dist/ alone. */
export function projectCopy() {
  const scratch = mkdtempSync(path.join(tmpdir(), 'untangle-install-'));
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));
  const copy = path.join(scratch, 'untangle');
  mkdirSync(copy);
  sh('git init --quiet', copy);
  sh('git --work-tree', copy, ROOT, 'add', '--all');
  sh('git -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign --message copy', copy);
  sh('git checkout --quiet .', copy);
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
  return copy;
}

/** The runtimes among a package's files: platforms, and `wasm`. */
export function runtimesIn(files: string[]) {
  const binaries = files.filter((file) => /\.(node|dll|dylib|so[.\d]*|wasm)$/.test(file));
  const runtimeOf = (file) => /napi-v\d+\/(\w+\/\w+)\//.exec(file)?.[1].replace('/', '-') ?? file.split('.').at(-1);
  return [...new Set(binaries.map(runtimeOf))].sort();
}

/** Someone with an empty home folder, and nothing of the checkout in their environment. */
export function newUser(executable: string, variables = {}) {
  const [home, folder] = [folderWith(), folderWith()];
  const options = { cwd: folder, env: { HOME: home, PATH: path.dirname(process.execPath), ...variables } };
  const run = (...args: string[]) => spawnSync(executable, args, { ...options, encoding: 'utf8' });
  return { home, folder, options, run };
}

/** Checks and trains the example that came with the package, and gives what training told the user. */
export function checkAndTrain(executable: string, installed: string) {
  const { home, folder, run } = newUser(executable);
  const model = path.join(installed, 'examples/robot-arm.ident');
  const checked = run('check', model, '--json');
  expect(checked.status, checked.stderr).toBe(0);
  expect(JSON.parse(checked.stdout)[0].sparsity.guarantee.identified).toEqual(['arm', 'light']);

  const trained = run('train', model, ...SMALL_RUN, '--out', 'run', '--json');
  expect(trained.status, trained.stderr).toBe(0);
  const { status, fit } = JSON.parse(trained.stdout);
  expect(status).toBe('finished');
  expect(fit.measures.explainedVariance).toBeGreaterThan(0.5);
  expect(readdirSync(path.join(folder, 'run'))).toContain('encoder.onnx');
  // ONNX Runtime's telemetry would have left its identifier and its queue here.
  expect(readdirSync(home)).toEqual([]);
  return trained.stderr.replace(/\s+/g, ' ');
}
