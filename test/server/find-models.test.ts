import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findModels, isScanned } from '../../src/server/find-models.js';

test("a scan passes over a run's learned model, but not over another of that name", async () => {
  const root = mkdtempSync(path.join(tmpdir(), 'untangle-scan-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(path.join(root, 'run'));
  const files = ['learned.ident', 'run/mine.ident', 'run/learned.ident', 'run/run.json'].map((name) =>
    path.join(root, name),
  );
  for (const file of files) writeFileSync(file, '');
  const found = [];
  for await (const file of findModels(root)) found.push(file);
  expect(found.sort()).toEqual(files.slice(0, 2));
  expect(files.slice(0, 3).map((file) => isScanned(file, [root]))).toEqual([true, true, false]);
});
