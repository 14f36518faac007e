// What the language's own words mean, for hovers and completion.
import type { Keyword } from '../../language/syntax/tokens.js';

export const KEYWORDS: Record<Keyword | 'all' | '->', { readonly usage: string; readonly meaning: string }> = {
  latent: {
    usage: 'latent x, z[3] in (0, 1)',
    meaning:
      'Hidden quantities that a model is to recover. Without a domain they lie on the real line, sampled from N(0, 1).',
  },
  action: {
    usage: 'action push in (-2, 2)\naction on in {0, 1}',
    meaning:
      'Something known that acts on latents: a control, an intervention or a regime. It sets apart the latents that it moves.',
  },
  param: {
    usage: 'param W = [1, 0; 2/3, 1]',
    meaning: 'A constant: a number, a vector or a matrix. Decimals and fractions are exact.',
  },
  let: {
    usage: 'let h[i] = s[i]^2 for i in 1..4\nlet bump(u) = exp(-u^2)',
    meaning: 'A named value or function, for use in other expressions.',
  },
  factor: {
    usage: 'factor ball = s[1..2], hue',
    meaning:
      'Groups latents that need only be recovered together, such as the coordinates of one object. A latent in no group is a factor of its own.',
  },
  graph: {
    usage: 'graph time = [1, 0; 1, 1]',
    meaning: 'Edges from a matrix of 0 and 1: row = child, column = parent, in the order of the declarations.',
  },
  time: {
    usage: 'graph time = G',
    meaning: 'The edges from latents at step t-1 to latents at step t: row = child, column = parent.',
  },
  next: {
    usage: 'next x = x + 0.1 * sin(push)',
    meaning:
      'The mean of a latent at step t, from latents and actions at step t-1. It gives the edges, and lets Untangle check that the mechanisms vary enough.',
  },
  noise: {
    usage: 'noise x = 0.1\nnoise observe = 0.01',
    meaning:
      'A standard deviation, 0.01 if not given. One that depends on latents or actions is simulated, but lies outside the theorem.',
  },
  observe: {
    usage: 'observe x = tanh(W * s)',
    meaning:
      'The generator: what is seen, as a function of the latents. Its derivatives decide whether the factors are independent.',
  },
  where: {
    usage: 'where (x1 - x2)^2 > 0.05',
    meaning: 'Restricts the values of latents or actions, for checks and for simulation.',
  },
  tolerance: {
    usage: 'tolerance 0.05',
    meaning:
      "For a trained or softly rendered generator: a derivative below this fraction of its column's largest counts as zero, and verdicts are approximate.",
  },
  expect: {
    usage: 'expect identified all\nexpect independent S',
    meaning: 'A claim. One that fails is an error, and one that cannot be decided is a warning.',
  },
  identified: {
    usage: 'expect identified x, z[1..2]',
    meaning: 'Each of these latents is guaranteed to be recovered on its own, up to scale and shift.',
  },
  independent: {
    usage: 'expect independent D',
    meaning:
      'The factors act on the observations independently, in the sense of one type: D, M, S, O, H2, H3 or higher.',
  },
  identifiable: {
    usage: 'expect identifiable H2',
    meaning:
      "The generator has full rank and meets its side of that type's theorem, so the factors can be recovered locally.",
  },
  all: { usage: 'expect identified all', meaning: 'Every latent of the model.' },
  for: {
    usage: 'a[i] -> z[i] for i in 1..3',
    meaning:
      'Repeats a statement or the term of a sum. A range includes both ends, and may use an earlier loop variable.',
  },
  in: {
    usage: 'latent x in (0, 1)\naction dose in {0, 1, 2}',
    meaning: "Gives a domain, an open interval or a finite set, or after 'for' the range of a loop.",
  },
  onehot: {
    usage: 'action k[3] onehot or none',
    meaning: "Regimes that exclude each other: exactly one flag of the statement is 1, or with 'or none' at most one.",
  },
  or: {
    usage: 'action k[3] onehot or none',
    meaning: 'Adds a control, in which no flag is 1. Without one, no flag can change alone.',
  },
  none: {
    usage: 'action k[3] onehot or none',
    meaning: 'The control, in which no flag is 1. Without one, no flag can change alone.',
  },
  and: { usage: 'where x > 0 and y > 0', meaning: 'Both comparisons hold.' },
  '->': {
    usage: 'push -> ball, arm',
    meaning: 'Each name on the left, at step t-1, acts on each latent on the right, at step t.',
  },
};

export const TYPES: Readonly<Record<string, string>> = {
  D: 'Type D: no observed value depends on two factors.',
  M: "Type M: no latent's observed values are all among those of a latent of another factor.",
  S: 'Type S: the Jacobian is sparser in a basis that keeps the factors apart than in any that mixes them.',
  O: 'Type O: different factors move the observations in orthogonal directions.',
  H2: 'Type H2: second derivatives across factors are zero, so their effects add up.',
  H3: 'Type H3: third derivatives across factors are zero.',
};
