import { expect } from 'vitest';
import { checkText } from '../../src/analysis/check.js';
import { publicReport } from '../../src/analysis/public-report.js';
import { NO_FILES } from '../../src/model/model-files.js';
import { Budget } from '../../src/math/budget.js';

/** The report of a model that may have errors, with time to spare. */
export function reportOf(text: string, options = {}) {
  return checkText(text, { file: 'model.ident', files: NO_FILES, budget: Budget.ofSeconds(100), ...options }).report;
}

/** The public report of a model that reads without errors. */
export function check(text: string, options = {}) {
  const report = reportOf(text, options);
  expect(report.broken, JSON.stringify(report.diagnostics)).toBe(false);
  return publicReport(report);
}

export const matrixText = (rows: number[][]) => `[${rows.map((row) => row.join(', ')).join('; ')}]`;

/** Every verdict of a generator, as `{ 'D.independent': 'holds', … }`. */
export function statuses({ fullRank, types }) {
  const all = Object.entries(types).flatMap(([type, report]) =>
    Object.entries(report).flatMap(([name, verdict]) => (verdict?.status ? [[`${type}.${name}`, verdict.status]] : [])),
  );
  return Object.fromEntries([['fullRank', fullRank.status], ...all]);
}
