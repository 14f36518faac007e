import { test } from 'vitest';
import { examplesOf, needsTools, PAGES } from './pages.js';
import { runExamples } from './run-examples.js';

test.each(PAGES.filter(needsTools))('the examples of %s run', (page) => runExamples(examplesOf(page)));
