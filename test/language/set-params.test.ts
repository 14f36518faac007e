import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSource } from '../../src/language/read-model.js';
import { setParams } from '../../src/language/set-params.js';
import { InputError } from '../../src/model/input-error.js';

const MODEL = 'param slots = 2 # how many\nparam W = [1, 0;\n  0, 1]\nparam G[i] = i for i in 1..2\nlatent s[slots]\n';

test('replaces values, and keeps comments and the lines of other statements', () => {
  expect(setParams(MODEL, { slots: 5, W: ' [1, 2; -1/3, 4] ' })).toBe(
    'param slots = 5 # how many\nparam W = [1, 2; -1/3, 4]\n\nparam G[i] = i for i in 1..2\nlatent s[slots]\n',
  );
  expect(setParams('param `a b` = 1\r\n', { 'a b': 1e-9 })).toBe('param `a b` = 1e-9\r\n');
});

test.each([
  [{ slot: 1 }, "Did you mean 'slots'?"],
  [{ constructor: 1 }, 'It has slots, W, G.'],
  [{ s: 1 }, 'it is a latent'],
  [{ G: 1 }, 'element by element'],
  ...['', '1\nlatent y', '1\rlatent y', '1 # rest', '(1', '1 for i in 1..2', '1; latent y', 'a -> s', '[1,\n2]'].map(
    (slots) => [{ slots }, 'not one expression'],
  ),
])('refuses %j', (values, message) => {
  expect(() => setParams(MODEL, values)).toThrow(message);
});

test('no value changes which statements there are', () => {
  const kinds = (text) => readSource(text).statements.map(({ kind }) => kind);
  const piece = fc.constantFrom(...'1 2 x + - ( ) [ ] , ; # " ` \' -> = for latent \n \r \u2028'.split(' '), ' ');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 4 }), (slots) => {
      let text = MODEL;
      try {
        text = setParams(MODEL, { slots });
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
      expect(kinds(text)).toEqual(kinds(MODEL));
    }),
    { numRuns: 1000 },
  );
});
