// `untangle check` as a whole process, from small models to large generators.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { bareNodeStart, median, ROOT, table, untangle, written } from './measure.mjs';

const bare = bareNodeStart();
const example = (name) => path.join(ROOT, 'examples', `${name}.ident`);

const model = (name, text) => written(`${name}.ident`, text);

/** Five slots of three latents with `own` outputs each, and `shared` more with each neighbour. */
function chain(own, shared) {
  let state = 12345;
  const weight = () => ((state = (state * 48271) % 2147483647) % 1998) - 998.5;
  const rows = (count, from, to) =>
    Array.from({ length: count }, () =>
      Array.from({ length: 15 }, (_, j) => (j >= from && j < to ? weight() : 0)).join(', '),
    );
  const all = [0, 3, 6, 9, 12].flatMap((from) => [
    ...rows(own, from, from + 3),
    ...rows(from < 12 ? shared : 0, from, from + 6),
  ]);
  const text = `latent s[15]\nfactor slot[k] = s[3*k-2..3*k] for k in 1..5\nparam W = [\n${all.join(';\n')}\n]\nobserve x = W * s\n`;
  return model(`chain-${own}-${shared}`, text);
}

function measure(name, file, times, ...options) {
  const [{ sparsity, mechanisms }] = JSON.parse(untangle('check', file, '--json', ...options).stdout);
  const verdicts = Object.entries({ ...mechanisms?.types, variability: sparsity?.variability ?? {} });
  const open = verdicts.filter(([, report]) =>
    Object.values(report).some((verdict) => verdict?.status === 'unknown' && !verdict.leftOpen),
  );
  const ms = median(times, () => untangle('check', file, ...options).ms);
  return [name, Math.round(ms), ms / bare, open.map(([type]) => type).join(', ') || 'nothing'];
}

const HEADER = ['model', 'ms', 'bare Node starts', 'left unknown'];
const balls = readFileSync(example('two-balls'), 'utf8');
const soft = model(
  'soft',
  balls.replace(/relu\((.*)\)\^4/, 'sigmoid(20 * (1 - 4 * (1 - ($1))))').replace(/expect .*/, ''),
);
const triangle = (size) =>
  model(
    `triangle-${size}`,
    `latent z[${size}] in (-1/2, 1/2)\nnext z[i] = z[i] + 0.5 * sum(sin((i + 2) / pi * z[j] + i - 1) for j in 1..i) for i in 1..${size}\n`,
  );

table(
  `Small checks; a bare Node start takes ${bare.toFixed(1)} ms`,
  HEADER,
  ['robot-arm', 'benchmark-action-2', 'benchmark-time-2', 'example-1d'].map((name) => measure(name, example(name), 21)),
);
table('Five-slot chains', HEADER, [
  ...[
    [0, 0],
    [1, 5],
    [5, 20],
    [20, 50],
  ].map(([shared, percent]) => measure(`${100 + 4 * shared} outputs, ${percent}% overlap`, chain(20, shared), 5)),
  ...[
    [0, 0],
    [50, 20],
  ].map(([shared, percent]) => measure(`${1000 + 4 * shared} outputs, ${percent}% overlap`, chain(200, shared), 1)),
]);
table(
  'Chains of random networks, examples/overlap.ident',
  HEADER,
  [...[2, 3, 5].flatMap((slots) => [0, 1, 5, 20].map((shared) => [slots, shared])), [30, 5]].map(([slots, shared]) => {
    const settings = ['--set', `slots=${slots}`, '--set', `shared=${shared}`];
    return measure(`${slots} slots, ${shared} shared outputs`, example('overlap'), 1, ...settings);
  }),
);
table('Larger models', HEADER, [
  measure('1,000 latents, edges only', path.join(ROOT, 'test/cases/large-graph-1000.ident'), 5),
  measure(
    '1,000 latents with `next`',
    model('next', 'latent z[1000]\nnext z[1] = sin(z[1])\nnext z[i] = sin(z[i]) + z[i-1]^3 for i in 2..1000\n'),
    3,
  ),
  measure('55 close sines on a short interval', triangle(10), 3),
  measure('210 close sines on a short interval', triangle(20), 1),
  measure('two balls, 32 × 32 × 3', example('two-balls'), 3),
  measure('two soft balls, 32 × 32 × 3', soft, 1),
  measure('the same with `--tolerance 0.01`', soft, 1, '--tolerance', '0.01'),
  measure('two balls, 64 × 64 × 3', model('balls-64', balls.replace('size = 32', 'size = 64')), 1),
]);
