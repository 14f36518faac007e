import { expect, test } from 'vitest';
import { untangle } from '../run-cli.js';
import { PAGES, readPage } from './pages.js';

test('the manual names every command and every option', () => {
  const named = (help: string, pattern: RegExp) => [...help.matchAll(pattern)].map(([, name]) => name);
  const commands = named(untangle(['--help']).stdout, /^ {2}(?!help)([a-z]+) /gm);
  expect(commands).toContain('check');
  expect(commands.filter((command) => !readPage('docs/commands.md').includes(`\`${command}`))).toEqual([]);

  // Those of `lsp` are for editors, not for people.
  const helps = commands.filter((command) => command !== 'lsp').map((command) => untangle([command, '--help']).stdout);
  const documented = named(PAGES.map(readPage).join('\n'), /(--[a-z-]+)/g);
  expect(named(helps.join('\n'), /^ {2}(--[a-z-]+)/gm).filter((option) => !documented.includes(option))).toEqual([]);
});
