import { expect, test } from 'vitest';
import { readModel } from '../../src/language/read-model.js';
import { edgesOf, filesWith, modelOf } from './fixture.js';

const FILES = {
  'g.csv': {
    rows: [
      [0, 1],
      [1, 0],
      [1, 1],
    ],
    startsLikeHeader: true,
  },
};

test.each([
  ['latent x, y\ngraph time = load("g.csv")', ['x>x', 'x>y', 'y>y']],
  ['latent x, y\nparam G = load("g.csv")\ngraph time = nonzero(G)', ['x>x', 'x>y', 'y>y']],
  ['latent x, y, w\naction a, b\ngraph action = load("g.csv")', ['a>w', 'a>y', 'b>w', 'b>x']],
])("a graph's size settles whether the first row is a header: %j", (text, edges) =>
  expect(edgesOf(modelOf(text, FILES))).toEqual(edges),
);

test.each([
  ['latent s[2]\nobserve x = load("g.csv") * s', ['possible-header']],
  ['latent s[2]\nparam G = load("g.csv")\nobserve x = G * s\ngraph time = G', ['possible-header', 'shape-mismatch']],
  ['latent x\naction a[3]\ngraph action = transpose(load("g.csv"))', ['shape-mismatch', 'possible-header']],
])('any other use keeps the row and warns: %j', (text, codes) =>
  expect(readModel(text, filesWith(FILES)).findings.map(({ code }) => code)).toEqual(codes),
);
