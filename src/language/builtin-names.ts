/** The built-in functions: how each is called, its least and most arguments, and what it does. */
export const FUNCTIONS = {
  sin: each('sin', 'The sine'),
  cos: each('cos', 'The cosine'),
  tan: each('tan', 'The tangent'),
  exp: each('exp', 'The exponential'),
  sqrt: each('sqrt', 'The square root'),
  tanh: each('tanh', 'The hyperbolic tangent'),
  abs: each('abs', 'The absolute value'),
  sigmoid: each('sigmoid', '1 / (1 + exp(-x))'),
  softplus: each('softplus', 'log(1 + exp(x))'),
  relu: each('relu', 'max(x, 0)'),
  log: entry('log(x)', 1, 2, 'The natural logarithm, element by element. A second argument gives another base.'),
  leaky_relu: entry('leaky_relu(x, slope)', 2, 2, 'x where it is positive, else slope * x.'),
  min: entry('min(a, b, ...)', 1, Infinity, 'The least of several numbers, or of the entries of one array.'),
  max: entry('max(a, b, ...)', 1, Infinity, 'The greatest of several numbers, or of the entries of one array.'),
  sum: entry('sum(term for j in A..B)', 1, 1, 'The sum over a loop, or of the entries of an array.'),
  transpose: entry('transpose(M)', 1, 1, 'The matrix with its rows and columns swapped.'),
  lag: entry('lag(x, k)', 2, 2, 'The value at step t-k. A plain name in a mechanism reads step t-1.'),
  load: entry('load("file.csv")', 1, 1, 'A vector or a matrix from a file. The path is relative to the model.'),
  onnx: entry('onnx("decoder.onnx", latents)', 2, Infinity, 'A trained network as the whole generator.'),
  random_matrix: entry(
    'random_matrix(rows, columns, seed, ...)',
    3,
    Infinity,
    'A constant matrix, uniform between -1 and 1, with four decimals and no zeros. The same seeds always give the same entries.',
  ),
  random_layer: entry(
    'random_layer(x, width, seed, ...)',
    3,
    Infinity,
    'A random linear map of the entries of x to this many outputs: the random_matrix of these seeds, with rows of length 1. Give each layer its own seeds.',
  ),
  nonzero: entry('nonzero(M)', 1, 1, '1 where a constant is not zero, else 0. It makes a graph of weights.'),
  floor: entry('floor(c)', 1, 1, 'A constant rounded down.'),
  ceil: entry('ceil(c)', 1, 1, 'A constant rounded up.'),
  mod: entry('mod(a, b)', 2, 2, 'The remainder of one constant divided by another, with the sign of b.'),
};
export type FunctionName = keyof typeof FUNCTIONS;

export const CONSTANTS: ReadonlyMap<string, string> = new Map([
  ['pi', "A circle's circumference over its diameter."],
  ['π', "A circle's circumference over its diameter."],
  ['e', 'The base of the natural logarithm.'],
]);

export function isFunctionName(name: string): name is FunctionName {
  return Object.hasOwn(FUNCTIONS, name);
}

function entry(usage: string, least: number, most: number, meaning: string) {
  return { usage, least, most, meaning };
}

function each(name: string, meaning: string) {
  return entry(`${name}(x)`, 1, 1, `${meaning}, element by element.`);
}
