import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatModel } from '../../src/language/format/format-model.js';
import { readModel, readSource } from '../../src/language/read-model.js';
import { anyModelText } from './arbitrary-text.js';
import { filesWith } from './fixture.js';

const format = (text) => formatModel(readSource(text));

test.each([
  ['  LATENT x,y IN( −1,1 );', 'latent x, y in (-1, 1)'],
  ['action k [ 3 ] OneHot  or none', 'action k[3] onehot or none'],
  [
    'a [ k ]→z[ 2 * k - 1 .. 2*k ],Noise for k in 1 .. n - 1,j in -1..2',
    'a[k] -> z[2*k-1..2*k], Noise for k in 1..n-1, j in -1..2',
  ],
  ['next x=-x ^ 2/3+2 / 3*sin (y)- -1', 'next x = -x^2 / 3 + 2/3 * sin(y) - -1'],
  ["let f( u,v )=sum(W' [j,:].*v for j in 1:2)*2", "let f(u, v) = sum(W'[j, :] .* v for j in 1:2) * 2"],
  ["where -1<(x)≤load('a b.csv')", 'where -1 < (x) <= load("a b.csv")'],
  ['next x = 1 +   (y ', 'next x = 1 +   (y'],
  ['let a = z[1. .. 2]', 'let a = z[1. .. 2]'],
])('%s', (typed, formatted) => expect(format(typed)).toBe(`${formatted}\n`));

test('keeps comments, lines and line ends, and aligns matrices', () => {
  const typed =
    '\n\n  # About  \nlatent x # one\naction push # two\n\n\n\nparam W=[ # rows\n1,-10;\n\n# second\n2/3,0 # last\n  ]\nparam V = [1,0;\n0,1]';
  const formatted = `# About
latent x    # one
action push # two

param W = [ # rows
    1, -10;
  # second
  2/3,   0 # last
]
param V = [1, 0;
           0, 1]
`;
  expect(format(typed)).toBe(formatted);
  expect(format(`\ufeff${typed.replaceAll('\n', '\r\n')}`)).toBe(`\ufeff${formatted.replaceAll('\n', '\r\n')}`);
});

test('changes neither meaning nor comments, and is done after one pass', () => {
  const meaning = (text) => {
    const { model, findings } = readModel(text, filesWith());
    const plain = JSON.stringify(model, (key, value) =>
      key === 'span' ? undefined : typeof value === 'bigint' ? String(value) : value,
    );
    return [plain, findings.map(({ code }) => code), text.match(/# \w+/g)];
  };
  fc.assert(
    fc.property(anyModelText, (text) => {
      const once = format(text);
      expect(format(once)).toBe(once);
      expect(meaning(once)).toEqual(meaning(text));
    }),
    { numRuns: 5 * fc.readConfigureGlobal().numRuns },
  );
});
