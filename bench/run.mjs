// `npm run bench` runs every NAME.bench.mjs beside this file; `npm run bench -- NAME...` runs those named.
import { readdirSync } from 'node:fs';

const SUFFIX = '.bench.mjs';
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
for (const name of chosen) if (!all.includes(name)) throw new Error(`No benchmark '${name}'. Try: ${all.join(', ')}.`);
for (const name of chosen) await import(`./${name}${SUFFIX}`);
