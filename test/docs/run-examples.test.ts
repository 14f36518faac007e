import { expect, test } from 'vitest';
import { examplesIn } from './pages.js';
import { runExamples } from './run-examples.js';

const run = async (...blocks: string[]) =>
  runExamples(examplesIn(blocks.map((block) => `~~~${block}\n~~~\n`).join(''), 'page.md'));

test.each([
  ['no language', '\nlatent x', 'neither run nor'],
  ['an unknown language', 'text\nhello', 'neither run nor'],
  ['an unknown option', 'sh skip\nfalse', 'no option'],
  ['a file that nothing uses', 'csv g.csv\n1,0', 'neither run nor'],
  ['a model with an error', 'ident\nlatent x\nx -> y', 'exited with 1'],
  ['a command that fails before the last', 'sh\nfalse | cat\ntrue', 'exited with 1'],
  ['a failure that does not come', 'sh fails\ntrue', 'exited with 0'],
  ['a command that its file does not run', 'sh by=.ci/run\nnpm run nothing', 'is not in .ci/run'],
  ['other output', 'console\n$ echo 1 2\n… 3', 'echo 1 2'],
  ['more output', 'console\n$ seq 2\n1', 'seq 2'],
  ['a key that is not there', 'jsonc of="echo {}"\n{ "a": null }', '$.a is missing'],
  ['another type', 'jsonc of="echo [1,[2]]"\n[0]', '$[1] is array'],
  ['a program that throws', 'ts\nconst n: number = JSON.parse("");', 'SyntaxError'],
])('an example with %s fails', async (_, block, message) => {
  await expect(run(block)).rejects.toSatisfy((error) => `${error.message} ${error.actual}`.includes(message));
});

test('an ellipsis stands for words or for lines', () =>
  run('csv n.csv\n1\n2 and more\n3\n4', 'console\n$ cat n.csv\n…\n1\n2 …\n…\n4\n…\n\n$ true'));
