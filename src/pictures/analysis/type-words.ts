// The types of mechanistic independence, for a reader who has not met them.

interface TypeWords {
  readonly nickname: string;
  /** What independence of this type asks. */
  readonly meaning: string;
  /** When the type's graph joins two latents. */
  readonly edge?: string;
}

const TYPES: Readonly<Record<string, TypeWords>> = {
  D: { nickname: 'disjoint', meaning: 'Does each output depend on one factor at most?', edge: 'they share an output' },
  S: { nickname: 'sparsest', meaning: 'Would mixing factors make the Jacobian denser?' },
  M: {
    nickname: 'not nested',
    meaning: "Do no latent's outputs lie within those of a latent of another factor?",
    edge: "one's outputs lie within the other's",
  },
  H2: {
    nickname: 'additive',
    meaning: 'Is the output a sum of one term for each factor?',
    edge: 'a second derivative involves both',
  },
  O: {
    nickname: 'orthogonal',
    meaning: 'Do different factors move the output at right angles? By itself this guarantees nothing.',
    edge: 'their effects are not at right angles',
  },
};

export function typeWords(type: string): TypeWords {
  const order = type.slice(1);
  return (
    TYPES[type] ?? {
      nickname: `order ${order}`,
      meaning: `Does each derivative of order ${order} involve one factor at most?`,
      edge: `a derivative of order ${order} involves both`,
    }
  );
}

export const CONDITION_WORDS = {
  independent: { title: 'Independent', meaning: 'Do the factors act apart, in the sense of this type?' },
  irreducible: { title: 'Irreducible', meaning: 'Is each factor whole, with no split into smaller independent ones?' },
  separable: { title: 'Separable', meaning: "Do each factor's own highest derivatives stand apart from all others?" },
  pairwise: { title: 'Pairwise', meaning: 'Does the same hold for any two factors? This is weaker.' },
  identifiable: { title: 'Identifiable', meaning: 'Must a learned decoder of this type find these factors?' },
} as const;

export type ConditionName = keyof typeof CONDITION_WORDS;
