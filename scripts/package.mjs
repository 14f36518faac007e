// Writes this platform's .vsix to the project's root. `--without-runtime` leaves out ONNX Runtime, which makes a much
// smaller package that can do everything but train.
import { createVSIX } from '@vscode/vsce';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values } = parseArgs({ options: { 'without-runtime': { type: 'boolean' } } });
const RUNTIME = 'dist/node_modules';

await import('./build.mjs');
try {
  if (!values['without-runtime']) copyRuntime();
  for (const file of readdirSync('dist', { recursive: true })) {
    if (/\.(map|d\.ts)$/.test(file)) rmSync(path.join('dist', file));
  }
  await createVSIX({
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(RUNTIME, { recursive: true, force: true });
}

/** Beside the bundles, where Node finds it. The npm package holds the binaries of five platforms. */
function copyRuntime() {
  const binary = `onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}`;
  const parts = ['onnxruntime-node', 'onnxruntime-common'].flatMap((name) => [`${name}/package.json`, `${name}/dist`]);
  if (!existsSync(path.join('node_modules', binary))) {
    console.warn('ONNX Runtime has no binary for this platform, so the package cannot train.');
    return;
  }
  // An install without this project's .npmrc also downloads the CUDA providers, which training does not use.
  const filter = (file) => !file.includes('libonnxruntime_providers_');
  for (const part of [...parts, binary]) {
    cpSync(path.join('node_modules', part), path.join(RUNTIME, part), { recursive: true, filter });
  }
}
