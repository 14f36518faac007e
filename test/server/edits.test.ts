import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bitsToRows } from '../../src/math/bit-matrix.js';
import { startServer } from './client.js';

let server;
beforeAll(async () => {
  server = await startServer({ shared: true });
  // No verdict here may depend on the machine's speed.
  await server.notify('workspace/didChangeConfiguration', { settings: { untangle: { budget: 3600 } } });
});
afterAll(() => server.stop());

/** Applies the quick fix at the cursor whose title matches, and gives what is left wrong. */
async function fix(text, title) {
  const document = server.open(text);
  await document.report();
  const actions = await document.ask('codeAction', { context: { diagnostics: [] } });
  expect(actions.map((action) => action.title)).toContainEqual(expect.stringMatching(title));
  const chosen = actions.find((action) => title.test(action.title));
  document.apply(chosen.edit.changes[document.uri]);
  const errors = (await document.diagnostics()).filter(({ severity }) => severity === 1).map(({ code }) => code);
  return { text: document.text(), errors, first: chosen === actions[0] };
}

describe('quick fixes', () => {
  test.each([
    ['latent beta\n‸betta -> beta', /Change to 'beta'/, 'latent beta\nbeta -> beta'],
    ['latent x # one\r\n‸push -> x', /an action/, 'latent x # one\r\naction push\r\npush -> x'],
    ['# top\naction a\na -> ‸z[i] for i in 1..4', /a latent/, '# top\nlatent z[4]\naction a\na -> z[i] for i in 1..4'],
    ['latent z[‸count]', /a constant/, 'param count = 1\nlatent z[count]'],
    ['latent x\nnext x = ‸wobble(x)', /a function/, 'latent x\nlet wobble(x) = x\nnext x = wobble(x)'],
    ['latent x\nnext x = 2‸x', /Insert '\*'/, 'latent x\nnext x = 2 * x'],
    ['latent z[2]\nnext z = z ‸* tanh(z)', /Change to '\.\*'/, 'latent z[2]\nnext z = z .* tanh(z)'],
    ['param W = [1, 0\n‸0, 1]', /Insert ';'/, 'param W = [1, 0;\n0, 1]'],
    ['latent x\ngraph time = ‸[0.5]', /nonzero/, 'latent x\ngraph time = nonzero([0.5])'],
  ])('mend %j', async (text, title, mended) =>
    expect(await fix(text, title)).toMatchObject({ text: mended, errors: [] }),
  );

  test.each(['x, y -> x, y', 'next x = sin(x) + y^2\nnext y = cos(y) + x^3'])(
    'first add the actions that meet a claim: %j',
    async (dynamics) => {
      expect(
        await fix(`latent x, y\n${dynamics}\n‸expect identified all\n`, /^Add the .*actions? that identif/),
      ).toMatchObject({ errors: [], first: true });
    },
  );
});

describe('regrouping factors', () => {
  const PAIR = 'observe x = [s[1], s[1] + exp(s[2]), s[2]]';

  test.each([
    [
      `latent s[3]\n${PAIR}\nobserve y = s[3]\n‸expect independent D`,
      /^Merge s\[1\] and s\[2\] into one factor$/,
      'latent s[3]\nfactor s_1_2 = s[1..2]\n',
    ],
    [
      `latent s[3]\nfactor all3 = s # every one\n${PAIR}\nobserve y = s[3]\nall3 -> all3\n‸expect identifiable D`,
      /^Split all3 into \{s\[1..2\]\} and s\[3\]$/,
      's[1..2] # every one\n',
    ],
    [
      'latent s[3]\nfactor f[k] = s[k] for k in 1..3\nobserve x = [s[1], s[2] * s[3], s[2] + s[3]^2]\n‸expect independent H2',
      /^Merge f\[2\] and f\[3\]/,
      'factor f[1] = s[1]\nfactor f_2_3 = s[2..3]\n',
    ],
    [
      `latent s[3]\nfactor f = s[2..3]\n${PAIR}\nobserve y = s[3]\n‸expect identifiable D`,
      /^Regroup .* as \{s\[1..2\]\} and s\[3\]$/,
      ' = s[1..2]\n',
    ],
    [
      'latent s[2]\nfactor ‸f = s\nobserve x = s .^ 3 + s',
      /^Split f into s\[1\] and s\[2\] \(Type D/,
      'latent s[2]\nobserve',
    ],
  ])('meets the claim of %j', async (text, title, part) => {
    expect(await fix(text, title)).toEqual({ text: expect.stringContaining(part), errors: [], first: true });
  });

  test.each([
    ['latent s[3]\nobserve x = [1, 1, 0; 1, 1, 0; 0, 1, 0; 0, 0, 1] * s\n‸expect independent S', /^Merge/],
    ['latent s[3]\nfactor f = s[1..2]\nobserve x = s\n‸expect identifiable S', /^Split f/],
  ])('serves Type S, which has no graph: %j', async (text, title) =>
    expect((await fix(text, title)).errors).toEqual([]),
  );

  test('keeps the edges that named an old factor', async () => {
    const { text } = await fix('latent s[2]\nfactor f = s\nf -> f\nobserve x = s\n‸expect identifiable D', /^Split/);
    expect(text).toContain('s[1..2] -> s[1..2]');
  });

  test.each([
    [
      'factor f[k] = s[2*k-1..2*k] for k in 1..3\nf[k] -> f[k] for k in 1..3\nobserve x[k] = exp(f[k]) for k in 1..3',
      'factor f[3] = s[5..6]\nfactor f_1_2 = s[1..4]\nlet f[1] = s[1..2]\nlet f[2] = s[3..4]\nlet f[3] = s[5..6]\nf[k] -> f[k]',
    ],
    [
      'factor a = s[2], s[1]\nfactor b = s[3]\nobserve x = [1, 2] * a + b[1]',
      'factor a_b = s[1..3]\nlet a = [s[2], s[1]]\nlet b = [s[3]]\nobserve x = [1, 2] * a + b[1]',
    ],
  ])('keeps the name of a factor that a loop or an expression needs: %j', async (middle, part) => {
    const text = `latent s[6] in (1, 2)\n${middle}\nobserve y = s[2] * s[3]\n‸expect independent D`;
    expect(await fix(text, /^Merge/)).toMatchObject({ text: expect.stringContaining(part), errors: [] });
  });

  test.each([
    ['factor f = s', '‸expect identifiable M'],
    ['factor ‸f = s', ''],
  ])('says which claim it breaks: %j', async (factor, claim) => {
    const text = `latent s[2]\n${factor}\nobserve x = [s[1], s[1] + s[2], s[2]]\nexpect independent D\n${claim}`;
    expect((await fix(text, /^Split f .*This breaks 'expect independent D'$/)).errors).toEqual(['unmet-claim']);
  });

  test('says what remains', async () => {
    const text = 'latent s[2]\nobserve x = s[1] + s[2]\n‸expect identifiable D';
    expect((await fix(text, /^Merge .* Not enough alone: /)).errors).toEqual(['unmet-claim']);
  });
});

test('design inserts its actions, or says why not', async () => {
  const document = server.open('latent z[4]\nz -> z\n');
  expect(await document.propose('design', { targets: ['nope'] })).toContain('nope');
  expect(await document.propose('design', { maxTargets: 1 })).toContain('4 new actions');
  expect((await document.report()).outcome).toBe('good');
});

describe('toggling an edge', () => {
  const toggle = async (text, parent, child, kind = 'time') => {
    const document = server.open(text);
    return { message: await document.propose('toggleEdge', { kind, parent, child }), text: document.text() };
  };

  test.each([
    ['x -> x # own', 'x', 'y', 'x -> x, y # own'],
    ['x -> x # own', 'y', 'z[2]', 'x -> x # own\ny -> z[2]'],
    ['x -> y # why\ny -> y', 'x', 'y', '# why\ny -> y'],
    ['x -> y\ny -> y\nx -> y, x', 'x', 'y', 'y -> y\nx -> x'],
    ['z[[1, # first\n3]] -> y', 'z[1]', 'y', '# first\nz[3] -> y'],
    ['a, z -> z, y', 'z[1]', 'z[3]', 'a, z[2..3] -> z, y\nz[1] -> z[1..2], y'],
  ])('edits %j', async (edges, parent, child, edited) => {
    const head = 'latent x, y, z[3]\naction a\n';
    expect((await toggle(head + edges, parent, child)).text).toBe(head + edited);
  });

  test.each([
    ['next y = x', "'next' on line 2"],
    ['x -> y for i in 1..2', 'the loop on line 2'],
    ['graph time = [1, 0; 1, 1] .* [1, 1; 1, 1]', 'computed'],
    ['param G = [1, 0; 1, 1]\ngraph time = G\nobserve o = G * [x, y]', 'used elsewhere'],
    ['x ->', 'error on line 2'],
  ])('refuses %j', async (rest, reason) => {
    const text = `latent x, y\n${rest}`;
    expect(await toggle(text, 'x', 'y')).toEqual({ text, message: expect.stringContaining(reason) });
  });

  test('changes that edge and no other', async () => {
    const texts = [
      'latent z[3]\naction a, b\na, z[1..2] -> z\nfactor f = z[2..3]\nf, b -> f',
      'latent z[3]\naction a, b\nparam G = [1, 1, 0; 0, 1, 0; 0, 0, 1]\ngraph time = transpose(G)\ngraph action = [[1, 0], [0, 0], [1, 1]]\nb -> z[2]',
      'latent `z[1]`, `z[2]`, `z[3]`\naction a, b\nfactor f = z[1], z[2], z[3]\nf -> f',
    ];
    const step = fc.record({ kind: fc.constantFrom('time', 'action'), row: fc.nat(2), column: fc.nat(1) });
    const property = fc.asyncProperty(
      fc.constantFrom(...texts),
      fc.array(step, { minLength: 4, maxLength: 4 }),
      async (text, steps) => {
        const document = server.open(text);
        const graphs = async () => {
          const { time, action } = (await document.report()).sparsity;
          return { time: bitsToRows(time), action: bitsToRows(action) };
        };
        const expected = await graphs();
        for (const { kind, row, column } of steps) {
          await document.propose('toggleEdge', {
            kind,
            child: `z[${row + 1}]`,
            parent: kind === 'time' ? `z[${column + 1}]` : 'ab'[column],
          });
          expected[kind][row][column] ^= 1;
          expect(await graphs()).toEqual(expected);
        }
      },
    );
    await fc.assert(property, { numRuns: 20 });
  });

  test('has a source, if it exists', async () => {
    const document = server.open('latent x, y\nx -> x\nnext y = sin(x)');
    const source = async (parent, child) => {
      const span = await server.request('untangle/edgeSource', { uri: document.uri, kind: 'time', parent, child });
      return span && document.text().slice(span.start, span.end);
    };
    expect([await source('x', 'x'), await source('x', 'y'), await source('y', 'x')]).toEqual([
      'x -> x',
      'next y = sin(x)',
      null,
    ]);
  });
});
