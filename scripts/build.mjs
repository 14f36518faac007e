// Bundles every *.entry.ts: src/**/NAME.entry.ts into dist/NAME.js, webview/**/NAME.entry.ts into dist/webview/NAME.js.
import { build } from 'esbuild';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';

const entries = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => ({ in: path.join(folder, file), out: path.basename(file, '.entry.ts') }));

const common = { bundle: true, minify: true, sourcemap: 'linked', logLevel: 'warning', metafile: true };
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode', 'onnxruntime-node', 'onnxruntime-web', '@tensorflow/tfjs-node'],
  outdir: 'dist',
};
const isExtension = (entry) => entry.out === 'extension';

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  // Split into chunks, so that a command loads only the code that it runs. Chunks lie beside the entries, so
  // `new URL('./NAME.js', import.meta.url)` finds an entry from any of them.
  // Each entry is split on its own, since chunks shared between entries would be many more files to load. Its
  // chunks bear its name, so that a package can leave it out.
  ...entries('src')
    .filter((entry) => !isExtension(entry))
    .map((entry) =>
      build({
        ...node,
        entryPoints: [entry],
        format: 'esm',
        splitting: true,
        chunkNames: `${entry.out}.[hash]`,
        banner: {
          // What the bundled CommonJS libraries expect to find.
          js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url), __filename = import.meta.filename;",
        },
      }),
    ),
  // The extension host loads CommonJS.
  build({ ...node, entryPoints: entries('src').filter(isExtension), format: 'cjs', outExtension: { '.js': '.cjs' } }),
  build({
    ...common,
    entryPoints: entries('webview'),
    format: 'iife',
    target: 'es2022',
    outdir: 'dist/webview',
    loader: { '.ttf': 'file' },
  }),
]);
chmodSync('dist/untangle.js', 0o755);

/** The files whose code is in the bundles. */
export const bundled = results
  .flatMap(({ metafile }) => Object.values(metafile.outputs))
  .flatMap(({ inputs }) => Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0));
