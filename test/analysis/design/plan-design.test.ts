import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkText } from '../../../src/analysis/check.js';
import { planDesign } from '../../../src/analysis/design/plan-design.js';
import { applyEdits } from '../../../src/language/edits.js';
import { Budget } from '../../../src/math/budget.js';
import { InputError } from '../../../src/model/input-error.js';
import { diskFiles } from '../../../src/workspace/disk-files.js';
import { folderWith } from '../../run-cli.js';

/** Plans, applies the edits, and checks the result afresh. */
function design(text, options = {}) {
  const base = { file: 'm.ident', files: diskFiles('m.ident'), budget: Budget.ofSeconds(600), ...options };
  const plan = planDesign(text, base);
  const edited = applyEdits(text, plan.edits);
  const { report } = checkText(edited, base);
  const faults = report.diagnostics.filter(({ severity }) => severity !== 'info').map(({ code }) => code);
  return { ...plan, edited, faults, sparsity: report.sparsity };
}

function expectClean(text, options = {}) {
  const result = design(text, options);
  expect(result.faults, result.edited).toEqual([]);
  expect(result.sparsity.guarantee.identified, result.edited).toEqual(result.sparsity.latents);
  expect(result.after).toMatchObject({ guaranteed: true, clean: true, remaining: [] });
  return result;
}

describe('graphs', () => {
  test('the lines declare each action with its levels and its edges', () => {
    const { actions, levels, lines, needs } = expectClean('latent z[6]\nz -> z\nexpect identified all');
    expect([actions.length, levels, needs]).toEqual([4, [4, 4, 4, 4], []]);
    expect(lines.slice(0, 2)).toEqual(['action probe1 in {0..3}', 'probe1 -> z[1..2], z[4]']);
  });

  test('an identified model is left alone', () => {
    expect(expectClean('latent x, y\nx -> x\ny -> y')).toMatchObject({
      actions: [],
      edits: [],
      lines: [],
      optimal: true,
    });
  });

  test.each([
    ['no edges at all', 'latent z[3]'],
    ['a single latent', 'latent x'],
    ['a comment on the last line', 'latent x, y\nx, y -> x, y # both'],
    ['quoted names', 'latent `blood pressure`[4], `z[1]`, `z[2]`, `z[3]`, größe'],
    ['an array with two indices', 'latent z[3, 4]\nz -> z'],
    ['names like the new ones', 'latent probe1, `probe2[1]`, effect\naction probe3\nprobe3 -> effect'],
    ['a matrix', 'latent z[4]\naction a[2]\ngraph action = [\n  1, 0; # first\n  1, 0;\n  0, 1;\n  0, 1\n]'],
    ['a named matrix', 'param G = [1, 0; 1, 0; 0, 1]\nlatent z[3]\naction a[2]\ngraph action = G'],
    ['a transposed matrix', 'latent z[3]\naction a[2]\ngraph action = transpose([1, 1, 0; 0, 0, 1])'],
    ['a list of rows', 'latent z[3]\naction a[2]\ngraph action = [[1, 0], [1, 0], [0, 1]]'],
    ['one column, written flat', 'latent z[3]\naction a\ngraph action = [1, 1, 1]'],
    ['one row', 'latent x\naction a[2]\ngraph action = [0, 0]'],
    ['actions declared after the matrix', 'latent z[2]\ngraph action = [1; 1]\naction a\n'],
  ])('%s', (_, text) => void expectClean(text));

  test('a loaded matrix stays linked to its file', () => {
    const folder = folderWith({ 'g.csv': ',b,a\ny,1,0\nx,1,0\nw,0,1\n' });
    const text = 'latent x, y, w\naction a, b\ngraph action = load("g.csv")\n';
    const { edited, actions } = expectClean(text, { files: diskFiles(`${folder}/m.ident`) });
    expect(actions).toEqual([['x'], ['y']]);
    expect(edited).toContain('load("g.csv")');
  });

  test('line endings are kept', () => {
    expect(expectClean('latent x, y\r\nx, y -> x, y\r\n').edited).not.toMatch(/[^\r]\n/);
  });

  test('any graph checks clean afterwards', () => {
    const matrix = (columns) =>
      fc
        .array(fc.array(fc.constantFrom(0, 0, 1), { minLength: columns, maxLength: columns }), {
          minLength: 5,
          maxLength: 5,
        })
        .map((rows) => `[${rows.join('; ')}]`);
    const domains = fc.constantFrom('', 'in {0, 1}', 'onehot', 'onehot or none');
    fc.assert(
      fc.property(
        matrix(5),
        matrix(2),
        domains,
        fc.boolean(),
        fc.integer({ min: 1, max: 5 }),
        (time, action, domain, hasTime, maxTargets) => {
          const text = `latent z[5]\naction a[2] ${domain}\ngraph action = ${action}\n${hasTime ? `graph time = ${time}` : ''}`;
          const { after, sparsity, inserted } = design(text, { maxTargets });
          expect([after.guaranteed, sparsity.guarantee.identified.length]).toEqual([true, 5]);
          expect(inserted.every(({ targets }) => targets.length <= maxTargets)).toBe(true);
        },
      ),
    );
  });
});

describe('targets', () => {
  const text = 'latent z[4], `dose rate`\nfactor pair = z[1..2]\nz, `dose rate` -> z, `dose rate`';
  test.each([
    [['z[3]'], ['z[3]']],
    [['pair'], ['z[1]', 'z[2]']],
    [['z'], ['z[1]', 'z[2]', 'z[3]', 'z[4]']],
    [
      ['z[2..3],', 'dose rate'],
      ['z[2]', 'z[3]', 'dose rate'],
    ],
  ])('%j', (targets, expected) => {
    expect(design(text, { targets }).sparsity.guarantee.identified).toEqual(expected);
  });

  test('a slip gets a suggestion', () => {
    expect(() => design(text, { targets: ['piar'] })).toThrow(/piar.*pair/);
  });

  test('a latent that is no target still gets the parent that the guarantee needs', () => {
    const { actions, inserted, needs, after } = design('latent x, y, w\nx, y -> x, y', { targets: ['x'] });
    expect([actions, inserted.map(({ targets }) => targets)]).toEqual([[['x']], [['x', 'w']]]);
    expect([needs.length, after.clean]).toEqual([1, true]);
  });
});

describe('mechanisms', () => {
  const mixing = (i) => `sum(sin((${i} + 2 * j) * z[j]) for j in 1..3)`;
  test('single statements gain a term', () => {
    const { edited } = expectClean(
      'latent x, y\nnext x = sin(x) + sin(2 * y) # drift\nnext y = sin(3 * x) + sin(4 * y)',
    );
    expect(edited).toContain('next x = sin(x) + sin(2 * y) + probe1 # drift');
  });

  test.each([
    ['a loop', `latent z[3]\nnext z[i] = ${mixing('i')} for i in 1..3`],
    ['a loop from 0', `latent z[3]\nnext z[i + 1] = ${mixing('i')} for i in 0..2`],
    ['two loops', 'latent z[2, 3]\naction a\nnext z[i, j] = sin((3 * i + j) * a) for i in 1..2, j in 1..3'],
    ['a vector', 'latent z[6]\naction a\nnext z = sin([1, 2, 3, 4, 5, 6] * a)'],
    ['a column', 'latent z[3]\naction a\nnext z = sin([1; 2; 3] * a)'],
    ['a matrix', 'latent z[2, 2]\naction a\nnext z = sin([1, 2; 3, 4] * a)'],
    ['a list of names', 'latent x, y\naction a\nnext x, y = [a, a^2]'],
    ['one value for all', 'latent z[3]\nnext z = 0'],
    [
      'factors in a loop',
      'latent z[4]\naction a[2]\nfactor f[k] = z[2*k-1..2*k] for k in 1..2\nnext f[k] = [a[k], a[k]^2] for k in 1..2',
    ],
    ['only some latents', 'latent x, y\naction a\nnext x = sin(a)\na -> y'],
    [
      'a graph beside them',
      'param G = [1; 1]\nlatent z[2]\naction a\ngraph action = G\nnext z[i] = G[i, 1] * a^i for i in 1..2',
    ],
    ['a block of 40', 'latent z[40]\naction a\nnext z[i] = sin(i * a) for i in 1..40'],
    ['50 pairs', 'latent z[100]\naction a[50]\nnext z[2*k-1..2*k] = [a[k], a[k]^2] for k in 1..50'],
  ])('%s', (_, text) => void expectClean(text));

  test('turns that gain nothing share a line', () => {
    const { lines, after } = design('latent z[9]\naction a\nnext z[i] = sin(i * a) for i in 1..9', {
      targets: ['z[4]'],
    });
    expect(lines.slice(2)).toEqual(['let effect[1..3] = 0', 'let effect[4] = probe1', 'let effect[5..9] = 0']);
    expect(after.clean).toBe(true);
  });
});

describe('what else the guarantee needs', () => {
  test('where time variability fails, the actions do without the time edges', () => {
    const text = 'latent z[3]\nnext z = [1, 2, 0; 0, 1, 0; 0, 0, 3] * z';
    const { actions, inserted, needs, after, faults } = design(text);
    expect([actions.length, inserted.length, after.guaranteed, after.clean]).toEqual([0, 3, true, true]);
    expect([needs.length, faults]).toEqual([1, []]);
  });

  test('one-hot regimes get a control', () => {
    const { edited, inserted } = expectClean('latent z[3]\naction k[3] onehot\nk[i] -> z[i] for i in 1..3');
    expect([edited, inserted]).toEqual([expect.stringContaining('onehot or none\n'), []]);
  });

  test.each([
    ['dependent means', 'latent z[3]\naction a[2]\nnext z[1] = a[1]\nnext z[2] = a[2]\nnext z[3] = a[1] + a[2]'],
    ['a linear action with two targets', 'latent x, y\naction a, b\nnext x = a + b\nnext y = 2 * a'],
    [
      'knock-outs of pairs',
      'latent z[3]\naction k[3] onehot or none\nnext z[i] = k[i] + k[mod(i, 3) + 1] for i in 1..3',
    ],
    ['many switches', 'latent z[20]\naction on[10] in {0, 1}\nnext z[i] = i * on[ceil(i / 2)] for i in 1..20'],
  ])('%s', (_, text) => expect(expectClean(text).needs).not.toEqual([]));

  test.each([
    ['a variance that varies', 'latent x, y\naction a\nnext x = a\nnext y = a^2\nnoise x = 1 + a^2', /variance/],
    ['actions that never move alone', 'latent x, y\naction a, b in {0, 1}\nwhere a == b\na, b -> x, y', /alone/],
  ])('%s cannot be mended, and the plan says so', (_, text, cause) => {
    const { after } = design(text);
    expect(after).toMatchObject({ guaranteed: false, clean: false });
    expect(after.remaining.join()).toMatch(cause);
    const repeats = after.remaining.filter((one) =>
      after.remaining.some((other) => other !== one && other.includes(one)),
    );
    expect(repeats).toEqual([]);
  });
});

test.each([
  ['latent x\nx -> y', /m.ident:2:6/],
  ['', /no latents/],
])('%j is refused', (text, message) => {
  expect(() => design(text)).toThrow(InputError);
  expect(() => design(text)).toThrow(message);
});
