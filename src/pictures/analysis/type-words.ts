// The types of mechanistic independence, for a reader who has not met them.

interface TypeWords {
  readonly nickname: string;
  /** What independence of this type asks. */
  readonly meaning: string;
  /** When the type's graph joins two latents. */
  readonly edge?: string;
}

const TYPES: Readonly<Record<string, TypeWords>> = {
  D: { nickname: 'disjoint', meaning: 'No output depends on two factors.', edge: 'they share an output' },
  S: { nickname: 'sparsest', meaning: 'Mixing factors would make the Jacobian denser.' },
  M: {
    nickname: 'not nested',
    meaning: "No latent's outputs lie within those of a latent of another factor.",
    edge: "one's outputs lie within the other's",
  },
  H2: {
    nickname: 'additive',
    meaning: 'The output is a sum of one term for each factor.',
    edge: 'a second derivative involves both',
  },
  O: {
    nickname: 'orthogonal',
    meaning: 'Different factors move the output at right angles. By itself this guarantees nothing.',
    edge: 'their effects are not at right angles',
  },
};

export function typeWords(type: string): TypeWords {
  const order = type.slice(1);
  return (
    TYPES[type] ?? {
      nickname: `order ${order}`,
      meaning: `No derivative of order ${order} involves two factors.`,
      edge: `a derivative of order ${order} involves both`,
    }
  );
}

export const CONDITION_WORDS = {
  independent: { title: 'Independent', meaning: 'The factors act apart, in the sense of this type.' },
  irreducible: { title: 'Irreducible', meaning: 'No factor splits into smaller independent ones.' },
  separable: { title: 'Separable', meaning: "Each factor's own highest derivatives stand apart from all others." },
  pairwise: { title: 'Pairwise', meaning: 'The same test on two factors at a time, which is weaker.' },
  identifiable: { title: 'Identifiable', meaning: 'With full rank, a decoder of this type must find these factors.' },
} as const;

export type ConditionName = keyof typeof CONDITION_WORDS;
