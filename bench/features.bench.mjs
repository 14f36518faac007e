// Every command and request that has no benchmark of its own, on a usual input and on one ten times its size.
// SCALE multiplies both sizes, and ONLY is a pattern for the rows to run.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { arrayFiles, edgesText, graphFiles, modelText } from './feature-inputs.mjs';
import { startServer } from './language-server.mjs';
import { bareNodeStart, EXECUTABLE, quantile, run, SCRATCH, table, timed, written } from './measure.mjs';

const SCALE = Number(process.env.SCALE ?? 1);
const ONLY = new RegExp(process.env.ONLY ?? '');
const [LATENTS, SAMPLES, COLUMNS] = [100, 20_000, 10];

/** By the name of a row: its input's size, and what makes the arguments. */
function commands(scale) {
  const [latents, samples, columns] = [LATENTS * scale, SAMPLES * scale, COLUMNS * scale];
  const model = () => written('model.ident', modelText(latents));
  const pair = (format, ...size) =>
    ['truth', 'learned'].flatMap((role, seed) => [
      `--${role}`,
      written(`${role}.${format}`, arrayFiles(...size, seed)[format]()),
    ]);
  const runs = (count) =>
    Array.from({ length: count }, (_, seed) => written(`run-${seed}.npy`, arrayFiles(SAMPLES, COLUMNS, seed).npy()));
  const row = (name, count, unit, args) => ({ name, size: `${count.toLocaleString('en')} ${unit}`, args });
  const onModel = (name, args) => row(name, latents, 'latents', args);
  const onSamples = (name, args) => row(name, samples, 'samples', args);
  return [
    ...Object.entries(graphFiles(latents)).map(([file, content]) =>
      onModel(`import ${file}`, () => ['import', written(file, content)]),
    ),
    onModel('check', () => ['check', model()]),
    onModel('check --json', () => ['check', model(), '--json']),
    onModel('check --sarif', () => ['check', model(), '--sarif']),
    row('check a folder', 20 * scale, 'models', () => {
      mkdirSync(path.join(SCRATCH, `models-${scale}`));
      for (let k = 0; k < 20 * scale; k++) written(`models-${scale}/${k}.ident`, modelText(6));
      return ['check', path.join(SCRATCH, `models-${scale}`)];
    }),
    onModel('design, with `next`', () => ['design', model()]),
    onModel('format', () => ['format', '-']),
    onModel('report', () => ['report', model()]),
    onModel('figure', () => ['figure', model(), 'mask']),
    ...['npy', 'npz', 'safetensors', 'csv'].map((format) =>
      onSamples(`score ${format}`, () => ['score', ...pair(format, samples, COLUMNS)]),
    ),
    onSamples('score, Spearman', () => ['score', ...pair('npy', samples, COLUMNS), '--correlation', 'spearman']),
    ...[[], ['--interchangeable']].map((flag) =>
      row(`score, SIS${flag.length ? '*' : ''}`, samples / 10, 'samples', () => [
        ...['score', ...pair('npy', samples / 10, 4), '--slots', '2,2', ...flag],
      ]),
    ),
    row('score, R_con and SHD', columns, 'columns', () => [
      ...['score', ...pair('npy', SAMPLES, columns), '--model', written('model.ident', edgesText(columns))],
      ...['--learned-time', written('matrix.npy', graphFiles(columns)['matrix.npy'])],
    ]),
    row('score, UDR', 2 * scale, 'runs', () => ['score', '--learned', ...runs(2 * scale)]),
  ].map((command) => ({ ...command, input: modelText(latents) }));
}

/** The median of five measurements, or of fewer once they have taken a second in all. */
async function typical(measure) {
  const times = [];
  while (times.length < 5 && times.reduce((sum, ms) => sum + ms, 0) < 1000) times.push(await measure());
  return quantile(times, 0.5);
}

function commandTime({ args, input }) {
  const given = args();
  return typical(() => run(process.execPath, [EXECUTABLE, ...given], given.includes('-') ? { input } : {}).ms);
}

/** By the name of a row: the method and its parameters, on the last `next` of the model or on its claim. */
function requests(latents) {
  const line = 2 * latents - 1;
  const position = { line, character: 'next g'.length };
  const whole = { start: { line: 0, character: 0 }, end: { line: line + 1, character: 0 } };
  const claim = { start: whole.end, end: { ...whole.end, character: 1 } };
  const document = (method, params = {}) => [`textDocument/${method}`, params];
  return {
    hover: document('hover', { position }),
    completion: document('completion', { position }),
    'signature help': document('signatureHelp', {
      position: { line, character: `next gene_${latents - 1}=sin(`.length },
    }),
    definition: document('definition', { position }),
    references: document('references', { position, context: { includeDeclaration: true } }),
    rename: document('rename', { position, newName: 'renamed' }),
    symbols: document('documentSymbol'),
    folding: document('foldingRange'),
    'semantic colours': document('semanticTokens/full'),
    formatting: document('formatting', { options: { tabSize: 2, insertSpaces: true } }),
    'inlay hints': document('inlayHint', { range: whole }),
    'code lenses': document('codeLens'),
    'quick fix': document('codeAction', { range: claim, context: { diagnostics: [] } }),
    "the panel's report": ['untangle/latestReport', {}],
    "the panel's design": ['untangle/design', {}],
    "the panel's edge toggle": ['untangle/toggleEdge', { kind: 'time', child: 'gene_0', parent: 'gene_1' }],
  };
}

async function requestTimes(server, latents) {
  const times = new Map();
  for (const onEdges of [false, true]) {
    const chosen = Object.entries(requests(latents)).filter(
      ([name, [method]]) => ONLY.test(name) && onEdges === (method === 'untangle/toggleEdge'),
    );
    const text = onEdges ? edgesText(latents) : modelText(latents, { claim: true });
    await server.withModel('features.ident', text, async ({ type, settled, ask }) => {
      // The parser loads on its first use, which is no cost of any one request.
      await ask('textDocument/documentSymbol');
      for (const [name, [method, params]] of chosen) {
        // The first request after an edit is the slowest, since it has the text parsed again.
        await Promise.all([type(), settled()]);
        const answered = async () => {
          const answer = await ask(method, params);
          const isEmpty = answer === null || answer.edits?.length === 0 || (answer.length === 0 && name !== 'folding');
          if (isEmpty) throw new Error(`${name} gave no answer on ${latents} latents.`);
        };
        times.set(name, await timed(answered));
      }
    });
  }
  return times;
}

const HEADER = ['usual input', 'ms', 'ten times that, ms', 'ratio'];
const compared = (usual, large) => [usual, large, large / usual];

const large = commands(10 * SCALE);
const rows = [];
for (const [k, usual] of commands(SCALE).entries()) {
  if (!ONLY.test(usual.name)) continue;
  rows.push([usual.name, usual.size, ...compared(await commandTime(usual), await commandTime(large[k]))]);
}
table(
  `Commands, as whole processes; a bare Node start takes ${bareNodeStart().toFixed(1)} ms`,
  ['command', ...HEADER],
  rows,
);

const server = await startServer();
try {
  const [usual, larger] = [
    await requestTimes(server, LATENTS * SCALE),
    await requestTimes(server, 10 * LATENTS * SCALE),
  ];
  table(
    'Requests to the language server, each as the first after an edit',
    ['request', ...HEADER],
    [...usual].map(([name, ms]) => [name, `${LATENTS * SCALE} latents`, ...compared(ms, larger.get(name))]),
  );
} finally {
  server.stop();
}
