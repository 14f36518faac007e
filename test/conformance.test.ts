// Each NAME.json in cases/ is a partial report of NAME.ident: absent keys are not checked, and "holds" or "fails"
// stands for a verdict's status. The `design` key is checked by the tests of the design.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { publicReport } from '../src/analysis/public-report.js';
import { checkFile } from '../src/workspace/check-file.js';

const folder = path.join(import.meta.dirname, 'cases');

function withVerdicts(key, value) {
  if (key === 'design') return undefined;
  if (value === 'holds') return { status: value };
  return value === 'fails' ? { status: value, witness: expect.any(Object) } : value;
}

test.each(readdirSync(folder).filter((file) => file.endsWith('.ident')))('%s', async (file) => {
  const expected = JSON.parse(readFileSync(path.join(folder, file.replace('.ident', '.json')), 'utf8'), withVerdicts);
  const { report } = await checkFile(path.join(folder, file), { budget: 100 });
  expect(report.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(publicReport(report)).toMatchObject(expected);
});
