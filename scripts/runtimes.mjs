// Puts ONNX Runtime beside the bundles, where Node finds it. The packages carry it themselves, because as a dependency
// its install script would download CUDA libraries, and fail where only the registry can be reached.
import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';

const BINARIES = 'onnxruntime-node/bin/napi-v6';
const WEB_ASSEMBLY = ['ort.node.min.mjs', 'ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];
/** Source maps and types, providers that training never asks for, and a second copy of the library for macOS. */
const UNUSED = /\.(map|d\.ts)$|libonnxruntime_providers_|DirectML|libonnxruntime\.\d+\.\d+\.\d+\.dylib/;

/** The target that trains on WebAssembly. The others are named as VS Code names platforms. */
export const UNIVERSAL = 'universal';

const inside = (folder) => readdirSync(path.join('node_modules', folder));
export const TARGETS = [
  ...inside(BINARIES).flatMap((system) => inside(`${BINARIES}/${system}`).map((arch) => `${system}-${arch}`)),
  UNIVERSAL,
];

/** This platform, if its binary loads: Alpine calls itself linux too. */
export const ownTarget = () =>
  import('onnxruntime-node').then(
    () => `${process.platform}-${process.arch}`,
    () => UNIVERSAL,
  );

export function copyRuntime(target, dist) {
  const parts =
    target === UNIVERSAL
      ? ['onnxruntime-web/package.json', ...WEB_ASSEMBLY.map((file) => `onnxruntime-web/dist/${file}`)]
      : ['onnxruntime-node/package.json', 'onnxruntime-node/dist', `${BINARIES}/${target.replace('-', '/')}`];
  const common = ['package.json', target === UNIVERSAL ? 'dist/esm' : 'dist/cjs'];
  for (const part of [...parts, ...common.map((name) => `onnxruntime-common/${name}`)]) {
    cpSync(path.join('node_modules', part), path.join(dist, 'node_modules', part), {
      recursive: true,
      filter: (file) => !UNUSED.test(file),
    });
  }
}
