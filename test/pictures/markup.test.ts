import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatNumber, markup } from '../../src/pictures/markup.js';

test('no text becomes an element or leaves its attribute', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'<>&"\'/=a \u0000\uD800') }), (text) => {
      const printable = String.raw`(?:[^<>&"'\0\uD800]|&#\d+;)*`;
      expect(markup`<p title="${text}">${[text]}</p>`.text).toMatch(
        RegExp(`^<p title="${printable}">${printable}</p>$`),
      );
    }),
  );
});

test('line breaks in a template part words but not tags', () => {
  const page = markup`<p a="1"
    b="2">one
    two</p>
    <p>${false}${0}${markup`<b>`}</p>`;
  expect(page.text).toBe('<p a="1" b="2">one two</p><p>0<b></p>');
});

test('a tiny number is never shown as zero', () => {
  expect([1e-9, -0.25, 1234, 2 / 3, 1.5e12].map((value) => formatNumber(value))).toEqual([
    '1e−9',
    '−0.25',
    '1234',
    '0.667',
    '1.5e12',
  ]);
});
