import fc from 'fast-check';

const LINES = [
  'latent x, y in (-1, 1)',
  'latent z[n]',
  'param n = 3 # size',
  'action a[2] onehot or none',
  'action b in {0, 1..2}',
  'param W = [1, 0; # top\n  2/3, -1]',
  'param G = load("g")',
  'graph time = transpose(G)',
  'a[1], x -> z[1..2], y',
  'z[i] -> z[j] for i in 1..n, j in i..n',
  'let f(u, v) = u * sin(v) .^ 2',
  'let h[i] = sum(h[j] for j in 1..i-1) + z[i] for i in 1..n',
  'next x = f(x, lag(y, 2)) - b',
  'noise observe = 0.1',
  'noise z = max(0.1, h[2])',
  "observe o = W' * [x, y]",
  'observe px[r, c] = z[r] / h[c] for r in 1..2, c in 1..2',
  'observe o = onnx("n", x, y)',
  'factor s[k] = z[k:end] for k in 2..2',
  'where 0 < x <= y^2',
  'expect identified all',
  'expect identified s, `x`',
  'expect identifiable H2',
];
const split = (text) => text.match(/\w+|->|\.\.|[^]/g) ?? [];
const piece = fc.constantFrom(...new Set(LINES.flatMap(split)), '\r\n', '→', '−', '“', '\0', '😀', '0', '1e9', '');

/** Real statements with a few slips, soups of their pieces, and noise. */
export const anyModelText = fc.oneof(
  {
    weight: 6,
    arbitrary: fc
      .tuple(
        fc.shuffledSubarray(LINES, { minLength: 14 }),
        fc.array(fc.tuple(fc.nat(), fc.nat(1), piece), { maxLength: 6 }),
      )
      .map(([lines, slips]) => {
        const pieces = split(lines.join('\n'));
        for (const [at, removed, inserted] of slips) pieces.splice(at % pieces.length, removed, inserted);
        return pieces.join('');
      }),
  },
  { weight: 2, arbitrary: fc.array(piece, { size: 'medium' }).map((pieces) => pieces.join(' ')) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);
