import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { folderWith } from '../run-cli.js';
import { checkAndTrain, newUser, PLATFORM, PLATFORMS, projectCopy, runtimesIn, sh } from './installing.js';

const copy = projectCopy();
const nameOf = (target) => `untangle-${target}-${manifest.version}.vsix`;
const contents = (target) => unzipSync(readFileSync(path.join(copy, nameOf(target))));

function unpacked(target) {
  const installed = path.join(folderWith(contents(target)), 'extension');
  const executable = path.join(installed, 'dist/untangle.js');
  chmodSync(executable, 0o755);
  return { installed, executable, model: path.join(installed, 'examples/robot-arm.ident') };
}

function expectRefused({ executable, model }, options: string[], message: RegExp, variables = {}) {
  const { run, folder } = newUser(executable, variables);
  const { status, stderr } = run('train', model, ...options, '--out', 'run');
  expect(stderr.replace(/\s+/g, ' ')).toMatch(message);
  expect([status, readdirSync(folder)]).toEqual([2, []]);
}

beforeAll(() => {
  sh('npm run package -- --target all', copy);
});

test('there is a package for each platform, and a universal one', () => {
  const written = readdirSync(copy).filter((file) => file.endsWith('.vsix'));
  expect(written).toEqual([...PLATFORMS, 'universal'].sort().map(nameOf));
});

test.each([...PLATFORMS, 'universal'])('%s holds its own runtime and no other', (target) => {
  const files = contents(target);
  const names = Object.keys(files);
  const declared = /TargetPlatform="(.*?)"/.exec(strFromU8(files['extension.vsixmanifest']))?.[1];
  if (target === 'universal') expect([declared, runtimesIn(names)]).toEqual([undefined, ['wasm']]);
  else {
    expect([declared, runtimesIn(names)]).toEqual([target, [target]]);
    expect(names.filter((name) => /\/onnxruntime_binding\.node$/.test(name))).toHaveLength(1);
    expect(names.filter((name) => /onnxruntime(\.dll|\.so\.1|[.\d]*\.dylib)$/.test(name))).toHaveLength(1);
  }
  expect(names).toContain('extension/dist/THIRD-PARTY-NOTICES.txt');
  expect(names.filter((name) => /\.(map|ts)$|dist\/library\./.test(name))).toEqual([]);
  // The extension's page could neither show nor follow these.
  expect(strFromU8(files['extension/readme.md'])).not.toMatch(/\]\((?!https:|#)/);
});

test("this platform's package trains natively, and names the way out if its binary is lost", () => {
  const own = unpacked(PLATFORM);
  expect(checkAndTrain(own.executable, own.installed)).not.toContain('WebAssembly');
  rmSync(path.join(own.installed, 'dist/node_modules/onnxruntime-node/bin'), { recursive: true });
  expectRefused(own, [], /Install the universal package/);
});

test('the universal package trains on WebAssembly, and says so', () => {
  const universal = unpacked('universal');
  expect(checkAndTrain(universal.executable, universal.installed)).toMatch(/note: .* uses WebAssembly/);
  expectRefused(universal, ['--device', 'gpu'], /no native ONNX Runtime .* --device gpu needs it/);
});

test('a run on WebAssembly stops at a checkpoint when it is told to', async () => {
  const { executable, model } = unpacked('universal');
  const { folder, options } = newUser(executable);
  const endless = '--estimator dense --samples 500 --iterations 10000000 --threads 1 --out run'.split(' ');
  const child = spawn(executable, ['train', model, ...endless], {
    ...options,
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  await expect.poll(() => existsSync(path.join(folder, 'run/progress.json')), { timeout: 60_000 }).toBe(true);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(readdirSync(path.join(folder, 'run'))).toContain('checkpoint.safetensors');
});

test.runIf(PLATFORM === 'linux-x64')('--device gpu is refused without a driver, and on a software one', () => {
  const own = unpacked(PLATFORM);
  const { VK_ICD_FILENAMES } = process.env;
  expect(VK_ICD_FILENAMES, 'the manifest of a software Vulkan driver, as in .ci/run').toBeDefined();
  const absent = path.join(own.installed, 'absent.json');
  expectRefused(own, ['--device', 'gpu'], /found no GPU .*No supported adapters/, { VK_ICD_FILENAMES: absent });
  expectRefused(own, ['--device', 'gpu'], /found no GPU .*software/, { VK_ICD_FILENAMES });
});
