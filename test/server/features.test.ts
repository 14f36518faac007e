import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { folderWith } from '../run-cli.js';
import { startServer, uriOf } from './client.js';

const ARM = 'latent ball[2], arm # the robot\naction push in (-2, 2)\npush -> ball, arm\nball -> ball\narm -> arm\n';
const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

let server;
beforeAll(async () => (server = await startServer({ shared: true })));
afterAll(() => server.stop());

async function ask(method, text, params?) {
  const document = server.open(text);
  await document.report();
  return document.ask(method, params);
}

describe('hover', () => {
  test.each([
    [`${ARM}expect identified a‸rm`, ['latent arm', 'real line', 'the robot', 'arm is identified: no other latent']],
    [`${ARM}noise ‸ball[2] = 1`, ['2 latents', 'ball[2] is not guaranteed', 'may mix with ball[1]']],
    [ARM.replace('push', 'pu‸sh'), ['between -2 and 2', 'push acts on ball[1], ball[2] and arm']],
    ['param ‸W[i, j] = i / j for j in 1..2, i in 1..3', ['a 3 × 2 matrix', '[  1, 0.5;']],
    ['action ‸k[3] onehot or none', ['at most one is 1']],
    ['param ‸W = [1, 0; 2/3, pi] * 2', ['a 2 × 2 matrix', '4/3', '≈6.28319']],
    ['latent x\nlet f(u) = u^2\nnext x = ‸f(x)', ['let f(u) = u^2']],
    ['latent x\nnext x = soft‸plus(x)', ['log(1 + exp(x))']],
    ['latent x\nobserve y = random_‸layer(x, 2, 0)', ['random_layer(x, width, seed, ...)', 'its own seeds']],
    ['toler‸ance 0.1', ['counts as zero']],
    ['latent constructor\nconstructor -‸> constructor', ['at step t-1']],
    ['latent x\nx -‸> x', ['at step t-1']],
    ['latent noise\nno‸ise noise = 1', ['standard deviation']],
    ['latent noise\nnoise no‸ise = 1', ['A latent']],
    ['latent z[2]\nz[‸i] -> z for i in 1..2', ['for i in 1..2']],
    ['latent x\nexpect independent ‸D', ['no observed value depends on two factors']],
  ])('%j', async (text, parts) => {
    const { contents } = await ask('hover', text);
    for (const part of parts) expect(contents.value).toContain(part);
  });

  test('keeps names and comments as text', async () => {
    const name = '`<b>[a](command:x) *_ ``````` `';
    const { value } = (
      await ask(
        'hover',
        `latent ‸x, ${name.replace('``````` ', '``````')} # ![i](http://h)\nx, ${name.replace('``````` ', '``````')} -> x`,
      )
    ).contents;
    expect(value).toContain(String.raw`![i]\(http\://h)`);
    expect(value).toContain(String.raw`\<b\>[a]\(command:x) \*\_ ` + '\\`'.repeat(3));
  });

  test('is silent on a comment', async () => expect(await ask('hover', 'latent x # lat‸ent')).toBeNull());
});

test('hints and lenses give the verdict', async () => {
  const hints = await ask('inlayHint', ARM, { range: WHOLE });
  expect(hints.map(({ label, position }) => [label, position.character])).toEqual([
    ['one block', 14],
    ['✓ identified', 19],
  ]);
  const lenses = (await ask('codeLens', ARM)).map(({ command }) => command);
  expect(lenses).toMatchObject([
    { command: 'untangle.designInterventions' },
    { command: 'untangle.train' },
    {
      title: expect.stringContaining('1 of 3 latents'),
      command: 'untangle.showAnalysis',
      arguments: [expect.stringContaining('untitled:')],
    },
  ]);
  expect(await ask('codeLens', 'latent x\nobserve o = x')).toMatchObject([
    { command: { command: 'untangle.showAnalysis' } },
  ]);
  expect((await ask('codeLens', 'latent x, y\nobserve o = [x, y]'))[0].command.command).toBe('untangle.train');
  expect(await ask('inlayHint', `${ARM}ball ->`, { range: WHOLE })).toEqual([]);
});

describe('completion', () => {
  test.each([
    ['‸', ['latent', 'ball', 'push'], ['sin']],
    ['push -> b‸', ['ball', '`a b`'], ['push', 'latent']],
    ['push -> ball ‸', ['for'], ['arm']],
    ['expect ‸', ['identified', 'identifiable'], ['arm']],
    ['expect identified ‸', ['all', 'arm'], ['push']],
    ['expect identifiable ‸', ['S', 'H2'], ['O']],
    ['graph ‸', ['time', 'action'], ['arm']],
    ['action k[2] ‸', ['onehot or none', 'in {0, 1}'], ['arm']],
    ['next ball[i] = sum(‸ for j in 1..2) for i in 1..2', ['i', 'j', 'push', 'n', 'sin', 'pi'], ['latent']],
    ['let f(u) = 2 * ‸', ['u', 'arm'], []],
    ['param m = ‸', ['n', 'load'], ['arm']],
    ['observe x = [\n  arm,\n  ‸\n]', ['ball'], ['push', 'observe']],
    ['# a‸', [], ['arm']],
  ])('%j', async (line, offered, withheld) => {
    const labels = (await ask('completion', `${ARM}latent \`a b\`\nparam n = 1\n${line}`)).map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(offered));
    expect(labels.filter((label) => withheld.includes(label))).toEqual([]);
  });

  test('offers files, and paths are links', async () => {
    const folder = folderWith({ 'data/g.csv': '1', 'data/notes.md': '' });
    const document = server.open('param G = load("data/‸g.npz:key")', uriOf(folder, 'm.ident'));
    expect(await document.ask('completion')).toMatchObject([{ label: 'g.csv' }]);
    expect(await document.ask('documentLink')).toMatchObject([{ target: uriOf(folder, 'data/g.npz') }]);
  });

  test('comes with the signature', async () => {
    const { signatures, activeParameter } = await ask('signatureHelp', 'let f(u, v) = u\nlet a = sin(f([1, 2], ‸');
    expect(signatures[0].label.slice(...signatures[0].parameters[activeParameter].label)).toBe('v');
  });
});

describe('names', () => {
  const SHADOWED = 'param k = 2\nlatent z[‸k]\nz[k] -> z[k] for k in 1..k\nnext z = k +';

  test('lead to their declaration and their uses, in broken lines too', async () => {
    expect((await ask('definition', SHADOWED)).range.start).toEqual({ line: 0, character: 6 });
    const references = await ask('references', SHADOWED, { context: { includeDeclaration: false } });
    expect(references.map(({ range: { start } }) => [start.line, start.character])).toEqual([
      [1, 9],
      [2, 25],
      [3, 9],
    ]);
  });

  test.each([
    ['latent ‸x # x\nx -> x\nobserve x = x', 'θ', 'latent θ # x\nθ -> θ\nobserve x = θ'],
    ['latent ‸x\nexpect identified x', 'all', 'latent `all`\nexpect identified `all`'],
    ['latent `a b`\n`a‸ b` -> `a b`', 'c d', 'latent `c d`\n`c d` -> `c d`'],
    ['latent `z[1]`\n‸z[1] -> z[1]', 'w', 'latent w\nw -> w'],
  ])('are renamed: %j', async (text, newName, renamed) => {
    const document = server.open(text);
    document.apply((await document.ask('rename', { newName })).changes[document.uri]);
    expect(document.text()).toBe(renamed);
  });

  test.each(['y', 'i', 'pi', ' '])('are not renamed to %j, which would change the model', async (newName) => {
    const text = 'latent ‸x, y\nobserve o[i] = x * pi for i in 1..2';
    await expect(ask('rename', text, { newName })).rejects.toThrow(/something else|empty/);
  });

  test('are not renamed where a loaded file is matched to them', async () => {
    const folder = folderWith({ 'g.csv': ',z2,z1\nz2,1,1\nz1,0,1\n' });
    const document = server.open('latent ‸z[2]\ngraph time = load("g.csv")', uriOf(folder, 'm.ident'));
    await expect(document.ask('rename', { newName: 'w' })).rejects.toThrow("'g.csv' are matched to 'z'");
  });

  test('are coloured by kind', async () => {
    const { data } = await ask('semanticTokens/full', 'latent noise\naction a\na -> noise');
    const kinds = data.filter((_, position) => position % 5 === 3);
    expect(kinds).toEqual([kinds[0], kinds[1], kinds[1], kinds[0]]);
    expect(kinds[0]).not.toBe(kinds[1]);
  });
});

test('the outline, the folds and the formatter follow the text', async () => {
  const document = server.open(
    '# one\n# two\nlatent x,y\nparam W = [\n1;\n2\n]\nx -> y\ny -> x\nexpect identified all',
  );
  expect((await document.ask('documentSymbol')).map(({ name }) => name)).toEqual([
    'x',
    'y',
    'W',
    'expect identified all',
  ]);
  expect((await document.ask('foldingRange')).map(({ startLine, endLine }) => [startLine, endLine])).toEqual([
    [0, 1],
    [3, 6],
    [7, 8],
  ]);
  document.apply(await document.ask('formatting'));
  expect(document.text()).toContain('latent x, y\nparam W = [\n  1;');
  expect(await document.ask('formatting')).toEqual([]);
});
