// Runs a page's examples from top to bottom. docs/architecture.md says how each kind is written.
import { runInNewContext } from 'node:vm';
import { transform } from 'esbuild';
import { expect } from 'vitest';
import { shapeFaults, showsOutput } from './compare.js';
import { readPage, type Example } from './pages.js';
import { Scratch } from './scratch.js';

/** What `V` stands for in a JSON shape. */
const VERDICT = { status: '', evidence: '', reason: '' };

type Runner = (example: Example, scratch: Scratch) => Promise<void>;

export async function runExamples(examples: readonly Example[]): Promise<void> {
  const scratch = new Scratch();
  for (const [position, example] of examples.entries()) {
    const { place, language, file, text } = example;
    if (example.options.needs === 'slurm') await scratch.useSlurm();
    if (file) scratch.save(file, text);
    if (Object.hasOwn(RUNNERS, language)) {
      await RUNNERS[language](example, scratch);
    } else {
      const isUsed = file && examples.slice(position + 1).some((later) => later.text.includes(file));
      expect(isUsed, `${place} is neither run nor a file that a later example uses`).toBeTruthy();
    }
  }
}

const RUNNERS: Record<string, Runner> = {
  async ident(example, scratch) {
    const { file = 'example.ident', text } = example;
    scratch.save(file, text);
    await command(`untangle check --strict ${file}`, example, scratch);
  },

  async sh(example, scratch) {
    const { place, text, options } = example;
    if (!options.by) return void (await command(text, example, scratch));
    // What a test cannot run inside itself, such as `npm test`, is run by the file that the fence names.
    const uncommented = (script: string) => script.replace(/(^|\s)(#|\/\/) .*/gm, '');
    for (const line of uncommented(text).split(/\n|&&/)) {
      expect(uncommented(readPage(options.by)), `${place} is not in ${options.by}`).toContain(line.trim());
    }
  },

  async console(example, scratch) {
    const [before, ...exchanges] = example.text.split(/^\$ /m);
    expect(before, `${example.place} must start with "$ "`).toBe('');
    for (const exchange of exchanges) {
      const [line, shown = ''] = exchange.split(/(?<!\\)\n(.*)/s);
      const { stdout, stderr } = await command(line, example, scratch);
      const output = example.options.fails ? stdout + stderr : stdout;
      if (!showsOutput(shown, output)) expect(output, `${example.place}: ${line}`).toBe(shown);
    }
  },

  async jsonc(example, scratch) {
    const { place, text, options } = example;
    expect(options.of, `${place} must name its command with of="…"`).toBeTruthy();
    const value = JSON.parse((await command(options.of, example, scratch)).stdout);
    expect(shapeFaults(runInNewContext(`(${text})`, { V: VERDICT }), value), place).toEqual([]);
  },

  async ts(example, scratch) {
    scratch.save('example.mjs', (await transform(example.text, { loader: 'ts' })).code);
    await command('node example.mjs', example, scratch);
  },

  async python({ place, text }, scratch) {
    expect(await scratch.runPython(text), place).toBe('');
  },
};

async function command(script: string, { place, options }: Example, scratch: Scratch) {
  const run = await scratch.shell(script, Boolean(options.full));
  const outcome = `${place}: ${script.trim()}\nexited with ${run.status}:\n${run.stdout.slice(0, 2000)}${run.stderr}`;
  expect(run.status !== 0, outcome).toBe(Boolean(options.fails));
  return run;
}
