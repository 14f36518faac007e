import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith } from '../run-cli.js';
import { checkAndTrain, newUser, PLATFORM, PLATFORMS, projectCopy, ROOT, runtimesIn, sh } from './installing.js';

const copy = projectCopy();

const CONSUMER = `
import { check, type Report } from 'untangle';
const report: Report = await check('node_modules/untangle/examples/robot-arm.ident');
console.log(report.sparsity?.guarantee.identified.join());
// @ts-expect-error The types are real ones.
void report.absent;
`;

function install(...source: string[]) {
  const project = folderWith({ 'package.json': '{ "type": "module" }' });
  sh('npm install', project, ...source);
  const installed = path.join(project, 'node_modules/untangle');
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' });
  return { project, installed, files, executable: path.join(project, 'node_modules/.bin/untangle') };
}

function expectWorking({ project, installed, executable }: ReturnType<typeof install>) {
  expect(checkAndTrain(executable, installed)).not.toContain('WebAssembly');
  const reported = newUser(executable).run(
    'report',
    path.join(installed, 'examples/robot-arm.ident'),
    '--out',
    'a.html',
  );
  expect(reported.status, reported.stderr).toBe(0);

  writeFileSync(path.join(project, 'consumer.ts'), CONSUMER);
  const settings = '--strict --module nodenext --target es2022 --lib es2022,dom consumer.ts'.split(' ');
  sh('node', project, path.join(ROOT, 'node_modules/typescript/bin/tsc'), ...settings);
  expect(sh('node consumer.js', project)).toBe('arm,light\n');
}

test('the tarball installs with no network at all, and works with or without a binary for the platform', () => {
  const tarball = path.join(copy, sh('npm pack', copy).trim().split('\n').at(-1));
  const { installed, executable, files, project } = install(tarball, '--offline', '--cache', folderWith());
  expect(readdirSync(path.join(project, 'node_modules')).filter((name) => name[0] !== '.')).toEqual(['untangle']);
  expect(runtimesIn(files)).toEqual([...PLATFORMS, 'wasm'].sort());
  expect(readdirSync(installed)).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'examples', 'package.json']);
  expect(files.filter((file) => /\.(map|png)$|webview\/training/.test(file))).toEqual([]);
  // A program that only the editor starts is left out by `files` of package.json. npm insists on `main`.
  const programs = readdirSync(path.join(installed, 'dist')).filter((file) => /^[^.]+\.c?js$/.test(file));
  expect(programs).toEqual(['extension.cjs', 'library.js', 'server-worker.js', 'untangle.js']);
  const notices = readFileSync(path.join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['mathjs', '@tensorflow/tfjs-core', 'onnxruntime-common']) expect(notices).toContain(`\n${name} `);
  expectWorking({ installed, executable, files, project });

  const prefix = folderWith();
  sh('npm install --global --offline --prefix', project, prefix, tarball);
  checkAndTrain(path.join(prefix, 'bin/untangle'), path.join(prefix, 'lib/node_modules/untangle'));

  // As on Alpine, where the binary is there but does not load, and then as on an Intel Mac, where there is none.
  const binary = path.join(installed, 'dist/node_modules/onnxruntime-node/bin/napi-v6', PLATFORM.replace('-', '/'));
  writeFileSync(path.join(binary, 'onnxruntime_binding.node'), 'for another C library');
  expect(checkAndTrain(executable, installed)).toMatch(/note: The native ONNX Runtime does not load .* WebAssembly/);
  rmSync(binary, { recursive: true });
  expect(checkAndTrain(executable, installed)).toMatch(/note: This package has no native ONNX .* WebAssembly/);
});

test('a git URL installs a working package, with only the binary that this machine needs', () => {
  const result = install(`git+${pathToFileURL(copy)}`);
  expect(runtimesIn(result.files)).toEqual([PLATFORM, 'wasm'].sort());
  expectWorking(result);
});
