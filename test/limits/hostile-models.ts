const lines = (count, line) => Array.from({ length: count }, (_, k) => line(k + 1)).join('\n');
const observing = (value) => `latent z\nobserve x = ${value}`;

/** `[name, text, part of the message]` */
export const HOSTILE_MODELS = [
  ['billion', 'latent z[1000000000]', 'at most 10,000 latents'],
  ['tower', 'param a = 9^9^9', 'exponents may be at most'],
  ['squares', 'param a[1] = 2/3\nparam a[i] = a[i-1] * a[i-1] + 1/7 for i in 2..1000', '8192 bits'],
  ['brackets', `param a = ${'('.repeat(100_000)}1${')'.repeat(100_000)}`, 'more than 64 levels'],
  ['unclosed', `param a = ${'['.repeat(100_000)}`, 'never closed'],
  ['tokens', `param a = 1${'+1'.repeat(2_000_000)}`, '3,000,000 words'],
  ['circular', 'let a = a + 1', 'defined by itself'],
  ['recursive', `let f(u) = f(u)\n${observing('f(z)')}`, 'calls itself'],
  ['mutual', `let f(u) = g(u)\nlet g(u) = f(u + 1)\n${observing('f(z)')}`, 'calls itself'],
  [
    'exponential',
    `let f0(u) = sin(u)\n${lines(60, (k) => `let f${k}(u) = f${k - 1}(f${k - 1}(u))`)}\n${observing('f60(z)')}`,
    'expands to more than',
  ],
  ['turns', observing('sum(z * i for i in 1..10^12)'), '10,000,000 turns'],
  ['triangle', observing('sum(z for i in 1..10^6, j in 1..i)'), '10,000,000 turns'],
  ['operations', observing('sum(sin(z * i) for i in 1..9000000)'), 'spells out 18,000,000'],
  ['matrix', 'param W = random_matrix(10^5, 10^5, 0)', '16,000,000 entries'],
  ['product', 'param W = random_matrix(200, 200, 0)^2', 'spells out'],
  ['network', observing('random_layer(tanh(random_layer(z, 3000, 1)), 3000, 2)'), 'spells out'],
];
