import fc from 'fast-check';
import * as math from 'mathjs';
import { expect, test } from 'vitest';
import { readModel } from '../../src/language/read-model.js';
import { anyModelText } from './arbitrary-text.js';
import { edgesOf, evaluate, filesWith } from './fixture.js';

const FILES = filesWith({
  g: {
    rows: [
      [1, 0],
      [0, 1],
    ],
    columnNames: ['y', 'x'],
  },
  n: { inputSize: 2, outputShape: [2] },
});

test('no text makes the reader throw, and findings point into the text', () => {
  fc.assert(
    fc.property(anyModelText, (text) => {
      for (const { span, message } of readModel(text, FILES).findings) {
        expect(span.start >= 0 && span.start < span.end && span.end <= text.length).toBe(true);
        expect(message).not.toMatch(/undefined|\[object|NaN|too deeply/);
      }
    }),
    { numRuns: 20 * fc.readConfigureGlobal().numRuns },
  );
});

test('a line of anything leaves the other lines alone', () => {
  const line = anyModelText.map((text) => text.replace(/[\r\n]/g, ' '));
  fc.assert(
    fc.property(line, (text) => {
      expect(edgesOf(readModel(`latent p, q\n${text}\np -> q\nlatent r\nq -> r`, FILES).model)).toEqual(['p>q', 'q>r']);
    }),
  );
});

// Operators are strung together without brackets, so that both readers must find the precedence themselves.
const { scalar, vector } = fc.letrec((tie) => {
  const join = (...parts) =>
    fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
  const [s, v] = [tie('scalar'), tie('vector')];
  const options = { maxDepth: 4, depthIdentifier: 'expression' };
  return {
    scalar: fc.oneof(
      options,
      fc.constantFrom('x', 'y', '2', '3', '0.5', '.25', '1e-1', 'pi', 'e', 'v[2]', 'M[2, 1]'),
      join(s, fc.constantFrom(' + ', '-', '*', ' / ', '^', '.*', './', '.^'), s),
      join(s, fc.constantFrom('^', '/', '*'), s),
      join('-', s),
      join(fc.constantFrom('', 'sin', 'cos', 'tan', 'exp', 'log', 'sqrt', 'tanh', 'abs'), '(', s, ')'),
      join(fc.constantFrom('min', 'max'), '(', s, ', ', s, ')'),
      join(fc.constantFrom('sum', 'min', 'max'), '(', v, ')'),
      join('((', v, ') * (', v, '))'),
    ),
    vector: fc.oneof(
      options,
      fc.constantFrom('v', 'v[1:2]', 'M[1, :]', 'v[[2, 1]]'),
      join('[(', s, '), (', s, ')]'),
      join(v, fc.constantFrom(' + ', ' - ', ' .* ', ' ./ '), v),
      join(fc.constantFrom('M', "M'", 'M^2', 'transpose(M)', '(M + v)', '(M .^ 2)', '-2'), ' * (', v, ')'),
      join('((', v, ') * M)'),
    ),
  };
});

test('expressions mean what they mean in mathjs', () => {
  const point = { x: 0.7, y: 1.3 };
  const oracle = math.create(math.all, { predictable: true });
  const expected = (text, nudge) => {
    const [x, y] = [point.x + nudge, point.y - nudge];
    const scope = {
      x,
      y,
      v: oracle.matrix([x, y]),
      M: oracle.matrix([
        [1, 2],
        [3, x],
      ]),
      pi: Math.PI + nudge,
    };
    return [oracle.evaluate(text, scope).valueOf()].flat();
  };
  fc.assert(
    fc.property(fc.oneof(scalar, vector), (text) => {
      const [values, nearby] = [expected(text, 0), expected(text, 1e-12)];
      const { model, findings } = readModel(
        `latent x, y\nlet v = [x, y]\nlet M = [1, 2; 3, x]\nobserve o = ${text}`,
        FILES,
      );
      const errors = findings.filter(({ code }) => code !== 'spread-product');
      expect(errors.filter(({ code }) => code !== 'undefined-value' && code !== 'too-large')).toEqual([]);
      fc.pre(
        errors.length === 0 && values.every((value, k) => Math.abs(value - nearby[k]) < 1e-8 && Math.abs(value) < 1e6),
      );
      const actual = evaluate(model, model.generator.outputs, point);
      // Only a constant exponent may have a negative base.
      fc.pre(!(actual.some(Number.isNaN) && text.includes('^')));
      expect(actual).toEqual(values.map((value) => expect.closeTo(value, 5)));
    }),
    { numRuns: 5 * fc.readConfigureGlobal().numRuns },
  );
});
