import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FUNCTIONS } from '../../src/language/builtin-names.js';
import { readSource } from '../../src/language/read-model.js';

const read = (file) => readFileSync(path.join(import.meta.dirname, '../..', file), 'utf8');

test('the reference and the grammar know every function', () => {
  for (const name of Object.keys(FUNCTIONS)) {
    expect(read('docs/language.md')).toMatch(new RegExp(`[\` ]${name}[\`(]`));
    expect(read('media/language/ident.tmLanguage.json')).toMatch(new RegExp(`[:|]${name}[|)]`));
  }
});

test('every snippet parses with its defaults', () => {
  for (const { body } of Object.values(JSON.parse(read('media/language/snippets.json')))) {
    const defaults = { 0: 'x' };
    const template = body.join('\n');
    for (const [, stop, value] of template.matchAll(/\$\{(\d)[:|]([^}]*?)(?:,\w+\|)?\}/g)) defaults[stop] = value;
    const fill = (text) => text.replace(/\$\{(\d)[^}]*\}|\$(\d)/g, (_, braced, bare) => fill(defaults[braced ?? bare]));
    expect(
      readSource(fill(template)).statements.map(({ kind }) => kind),
      template,
    ).not.toContain('broken');
  }
});
