import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeNpy } from '../../src/formats/arrays/npy.js';
import { folderWith, untangle } from '../run-cli.js';
import { mixed, normal } from '../scores/made-up.js';

const z = normal(400, 3);
const SCORE = ['score', '--truth', 'z.npy', '--learned', 'h.npy'];
const arrays = () =>
  folderWith({
    'z.npy': writeNpy(z),
    'h.npy': writeNpy(
      mixed(
        z,
        [
          [0, 0.6, 1],
          [1, 0.5, 0],
          [0, -1, 0],
        ],
        0.05,
      ),
    ),
    'arm.ident': 'latent x, y, light\nx, y -> x, y\nlight -> light\n',
    'g.csv': '1,0,0\n0,1,1\n0,1,0\n',
  });

test('score prints one JSON value, with null for what was not asked for', () => {
  const run = untangle([...SCORE, '--json'], arrays());
  expect([run.status, run.stderr]).toEqual([0, '']);
  expect(run.json()).toMatchObject({
    r: expect.closeTo(1, 2),
    rCon: null,
    sis: null,
    shd: null,
    permutation: [2, 3, 1],
  });
});

test('score tells a person what the numbers mean', () => {
  const { stdout } = untangle(
    [...SCORE, '--model', 'arm.ident', '--learned-time', 'g.csv', '--slots', '1,2', '--true-slots', '2,1'],
    arrays(),
  );
  expect(stdout).toMatchInlineSnapshot(`
    "The representation is less disentangled than the graph allows (R_con 0.951, R 0.998): light draws on
    learned columns that the mask rules out. The slots are not disentangled (SIS 0.732): no single
    learned slot recovers slot 2, and slot 1 shows in more than one learned slot.

      MCC    0.914  each true latent from its one matched column (Pearson)
      R_con  0.951  each from the columns that the mask allows
      R      0.998  each from all learned columns
      SHD        1  1 edge missing from the learned graph, 0 extra
      SIS    0.732  R² 0.803 from the matched slot, 0.071 from the best other

    By latent
      true   learned  |corr|  R_con      R
      x      ẑ[2]      0.887  0.998  0.998
      y      ẑ[3]      0.999  0.999  0.999
      light  ẑ[1]      0.856  0.856  0.998

    Correlations ([ ]: matched)
              ẑ[2]     ẑ[3]    ẑ[1]
      x      [0.89]    0.02    0.03
      y       0.45   [-1.00]   0.57
      light   0.07    -0.06   [0.86]

    Fitted mixing ([ ]: the mask allows it; !: it does not)
              ẑ[2]     ẑ[3]    ẑ[1]
      x      [1.11]   [0.51]      ·
      y         [·]  [-1.00]      ·
      light      ·     0.62!  [1.21]

    R² of each true slot from each learned slot ([ ]: matched)
              slot 1   slot 2
      slot 1    0.14    [0.92]
      slot 2   [0.68]       ·
    "
  `);
});

test('score compares runs', () => {
  expect(untangle([...SCORE, 'z.npy'], arrays()).stdout).toMatchInlineSnapshot(`
    "The 2 runs find different latents (UDR 0.914), so they are not all completely disentangled.

      UDR  0.914  median MCC over 1 pair of runs (mean 0.914)

    MCC of each run with each
                  1      2
      1 h.npy  1.00   0.91
      2 z.npy  0.91   1.00

    Against the truth
                 MCC      R
      1 h.npy  0.914  0.998
      2 z.npy  1.000  1.000
    "
  `);
});

test('an imported model checks as its graph file does', () => {
  const folder = folderWith({ 'g.csv': 'from;to\npush;"left arm"\n"left arm";a/b\n' });
  const options = ['--self-loops', '--actions', 'push'];
  writeFileSync(path.join(folder, 'm.ident'), untangle(['import', 'g.csv', ...options], folder).stdout);
  const run = untangle(['check', 'm.ident', 'g.csv', '--json', ...options], folder);
  const [model, graph] = run.json();
  expect([run.status, model.sparsity.latents]).toEqual([0, ['left arm', 'a/b']]);
  expect(model.sparsity).toEqual(graph.sparsity);
});

test('an empty graph gets a verdict too', () => {
  const [report] = untangle(['check', 'g.csv', '--json'], folderWith({ 'g.csv': '0,0\n0,0\n' })).json();
  expect(report.sparsity.disentanglement).toBe('none');
});

test.each([
  [1, ['score', '--truth', 'z.npy', '--learned', 'g.csv'], /same samples/],
  [1, ['import', 'z.npy'], /--threshold/],
  [2, ['import', 'absent.dot'], /Cannot open absent\.dot/],
  [2, ['import', 'g.csv', '--rows', 'up'], /child, parent/],
  [2, [...SCORE, '--slots', '3,x'], /sizes such as 3,3/],
])('exit status %i for %j', (status, args, message) => {
  expect(untangle(args, arrays())).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
});
