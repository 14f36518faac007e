// Models past a limit, through the real command line with little memory and time.
import { expect, test } from 'vitest';
import { HOSTILE_MODELS } from './hostile-models.js';
import { capped, refusalsOf } from './run-capped.js';
import { folderWith } from '../run-cli.js';

test('each is refused, with the limit that it passes', () => {
  const files = Object.fromEntries(HOSTILE_MODELS.map(([name, text]) => [`${name}.ident`, text]));
  expect(refusalsOf(files, Object.keys(files))).toEqual(
    HOSTILE_MODELS.map(([name, , message]) => [`${name}.ident`, expect.stringContaining(message)]),
  );
});

test('large dense models within the limits fit in memory', () => {
  const folder = folderWith({
    'edges.ident': 'latent z[4000]\nz[1..2000] -> z',
    'next.ident': 'latent z[4000]\nnext z = sum(z)',
  });
  const { status, stdout } = capped(['check', 'edges.ident', '--json'], folder, 128);
  expect(status).toBe(0);
  expect(stdout).toContain(`"time":[[${'1,'.repeat(2000)}${'0,'.repeat(1999)}0],[1,`);
  expect(capped(['check', 'next.ident'], folder)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('time ? unknown'),
  });
});
