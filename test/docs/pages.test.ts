import { test } from 'vitest';
import { examplesOf, needsTools, PAGES } from './pages.js';
import { runExamples } from './run-examples.js';

// The other pages are in pages.tools.ts.
test.each(PAGES.filter((page) => examplesOf(page).length > 0 && !needsTools(page)))('the examples of %s run', (page) =>
  runExamples(examplesOf(page)),
);
