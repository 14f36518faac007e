// The language server over the real protocol: from an edit to its diagnostics.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startServer } from './language-server.mjs';
import { quantile, ROOT, table, timed } from './measure.mjs';

const EDITS = Number(process.env.EDITS ?? 100);

const { withModel, stop } = await startServer();

async function percentiles(action) {
  const times = [];
  for (let turn = 0; turn < EDITS; turn++) times.push(await timed(action));
  return [quantile(times, 0.5), quantile(times, 0.95)];
}

const editRow = (name, text) =>
  withModel(name, text, async ({ type, settled }) => [
    name,
    text.trimEnd().split('\n').length,
    ...(await percentiles(type)),
    await timed(() => Promise.all([type(), settled()])),
  ]);

/** A chain of latents, with a line for each declaration and each edge. */
const chain = (latents) =>
  Array.from({ length: latents }, (_, i) => `latent z${i}\nz${i} -> z${i}, z${(i + 1) % latents}\n`).join('');

const HEADER = ['model', 'lines', 'median (ms)', '95th percentile (ms)', 'all verdicts (ms)'];
const examples = [];
for (const name of readdirSync(path.join(ROOT, 'examples')).filter((file) => file.endsWith('.ident'))) {
  examples.push(await editRow(name, readFileSync(path.join(ROOT, 'examples', name), 'utf8')));
}
table(`From an edit to its first diagnostics, over ${EDITS} edits: the examples`, HEADER, examples);

const growing = [];
for (const latents of [50, 250, 500, 1000, 2000]) growing.push(await editRow(`chain of ${latents}`, chain(latents)));
table('The same, as the latents grow, and the mask with their square', HEADER, growing);

const longer = [];
for (const lines of [250, 500, 1000, 2000, 4000]) {
  const edges = Array.from(
    { length: lines },
    (_, i) => `z[${(i % 100) + 1}] -> z[${((i * i + Math.floor(i / 100)) % 100) + 1}]\n`,
  );
  longer.push(await editRow('100 latents', `latent z[100]\n${edges.join('')}`));
}
table('The same, as the file grows', HEADER, longer);

stop();
