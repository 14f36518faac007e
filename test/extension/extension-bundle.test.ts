import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

test('the extension host loads no code that trains, scores or checks', () => {
  const { sources } = JSON.parse(readFileSync(path.join(import.meta.dirname, '../../dist/extension.cjs.map'), 'utf8'));
  expect(sources).toContain('../src/extension/extension.entry.ts');
  const heavy = /tensorflow|onnxruntime|mathjs|chevrotain|learning\/engine|score-files|analysis\/check\.ts/;
  expect(sources.filter((source: string) => heavy.test(source))).toEqual([]);
});
