// The report is plain data. The command line, the diagnostics, the panels and the exports all read it, so no verdict or
// sentence is worked out twice. `public-report.ts` turns it into the shape that `--json` prints.
import type { BitMatrix } from '../math/bit-matrix.js';
import type { Finding, Span } from '../model/model.js';

export interface Report {
  readonly file: string;
  /** The verdict in a sentence. */
  readonly headline: string;
  /** `good`: all is guaranteed; `partial`: some of it; `bad`: nothing; `unknown`: undecided; `error`: a broken model. */
  readonly outcome: 'good' | 'partial' | 'bad' | 'unknown' | 'error';
  /** Whether the text itself has errors, so that the analysis saw only part of the model. */
  readonly broken: boolean;
  /** Whether a longer budget could decide more. */
  readonly outOfTime: boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** `null` where the model has neither edges nor `next`. */
  readonly sparsity: SparsityReport | null;
  /** `null` where the model has no `observe`. */
  readonly mechanisms: MechanismsReport | null;
}

/** Lines and columns start at 1, and columns count UTF-16 units. */
export interface Diagnostic extends Finding {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface Verdict {
  readonly status: 'holds' | 'fails' | 'unknown';
  readonly evidence: 'exact' | 'sampled' | 'approximate' | 'none';
  readonly reason: string;
  /** On every verdict that fails. */
  readonly witness?: Witness;
  /** What would make it hold. */
  readonly remedy?: string;
  /** On an `unknown` that is so because the model does not say, not because the check could not tell. */
  readonly leftOpen?: true;
  /** With sampled or approximate evidence: how many points were seen. */
  readonly samples?: number;
  /** With approximate evidence: the largest derivative counted as zero, as a fraction of its column's largest. */
  readonly ignored?: number;
}

/** What a reader needs in order to check a failure by hand, in the user's names. Each failure fills what applies. */
export interface Witness {
  /** Values of latents and actions. Left out where any point will do. */
  readonly point?: Readonly<Record<string, number>>;
  readonly factors?: readonly string[];
  /** The columns of the Jacobian, or the variables of a derivative. */
  readonly latents?: readonly string[];
  readonly actions?: readonly string[];
  /** The rows of the Jacobian. */
  readonly outputs?: readonly string[];
  /** The offending number: a derivative, an inner product or a difference. */
  readonly value?: number;
  /** The offending expression or identity, in symbols. */
  readonly formula?: string;
  /** A null vector, a mixed direction, or a change of basis. */
  readonly matrix?: LabelledMatrix;
  /** How the columns of `matrix`, or else the `latents`, fall into independent parts. */
  readonly parts?: readonly (readonly string[])[];
}

export interface LabelledMatrix {
  readonly caption: string;
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  readonly values: readonly (readonly number[])[];
}

export interface SparsityReport {
  readonly latents: readonly string[];
  readonly actions: readonly string[];
  /** Where each latent and action is declared. */
  readonly spans: { readonly latents: readonly Span[]; readonly actions: readonly Span[] };
  /** G^z and G^a: row = child, column = parent. */
  readonly time: BitMatrix;
  readonly action: BitMatrix;
  /** A one at (i, j): true latent i may depend on learned latent j. From the graph alone, like the next five. */
  readonly mask: BitMatrix;
  readonly blocks: readonly (readonly string[])[];
  /** Pairs [a, b] of positions in `blocks`: a may depend on b but not b on a. Pairs implied by others are left out. */
  readonly order: readonly (readonly [number, number])[];
  readonly identified: readonly string[];
  readonly disentanglement: 'complete' | 'partial' | 'none';
  /** The graphical criterion, which holds exactly when the mask is the identity. */
  readonly criterion: Verdict;
  readonly variability: { readonly linear: Verdict; readonly time: Verdict; readonly action: Verdict };
  readonly guarantee: Guarantee;
}

/** What the user may rely on. Every headline, hint and claim reads this, not the graph's own verdict. */
export interface Guarantee {
  readonly identified: readonly string[];
  readonly uses: readonly ('time' | 'action')[];
  /** The mask and blocks of the parts in `uses`; the mask is all ones where the theorem is void. */
  readonly mask: BitMatrix;
  readonly blocks: readonly (readonly string[])[];
  /** Whether an assumption that the whole theorem needs fails. */
  readonly void: boolean;
  /** All that was not checked. */
  readonly assumed: readonly string[];
  /** Whether `assumed` holds a condition that the model does settle but the check could not decide. */
  readonly undecided: boolean;
  readonly reason: string;
  /** What would restore the parts that fail. */
  readonly remedies: readonly string[];
}

export interface MechanismsReport {
  readonly latents: readonly string[];
  readonly outputs: readonly string[];
  readonly factors: readonly { readonly name: string; readonly latents: readonly string[]; readonly span: Span }[];
  /** Row = latent, column = output: where the Jacobian was nonzero at some point. */
  readonly support: BitMatrix;
  readonly fullRank: Verdict;
  /** At how many of the points seen the rank was lost. `null` if undecided. */
  readonly rankLoss: { readonly points: number; readonly of: number } | null;
  readonly types: {
    readonly D: TypeReport;
    readonly M: TypeReport;
    readonly S: TypeSReport;
    readonly O: IndependenceReport;
    /** H2, H3, and any other order that a claim or an option asks for. */
    readonly [order: `H${number}`]: TypeHReport;
  };
  /** Whether local identifiability extends to the whole domain. */
  readonly global: Verdict;
  /** How far from independent the factors are. `null` if the time ran out. */
  readonly interaction: Interaction | null;
}

export interface IndependenceReport {
  readonly independent: Verdict;
  /** The type's graph on the latents, symmetric, over all points seen. Type S has none. */
  readonly graph?: BitMatrix;
  readonly components?: readonly (readonly string[])[];
}

export interface TypeReport extends IndependenceReport {
  readonly irreducible: Verdict;
  readonly identifiable: Verdict;
  /** The finest independent factors, where the declared ones are reducible or not independent and they are known. */
  readonly finest?: readonly FinestFactor[];
}

export interface FinestFactor {
  /** The declared latents that it is made from. */
  readonly latents: readonly string[];
  /** Where it needs new coordinates: its directions, such as `s[1] - 2*s[2]`. */
  readonly directions?: readonly string[];
  /** Set where those directions change from point to point, and are given at the first. */
  readonly local?: true;
}

export interface TypeSReport extends TypeReport {
  readonly pairwise: Verdict;
  /** `null` unless known exactly and the same at all random points. */
  readonly rhoPlus: number | null;
  readonly rhoMinus: number | null;
  /** A sparsest basis without mixed vectors, at the first point: row = latent, column = basis vector. */
  readonly sparsestBasis: LabelledMatrix | null;
}

export interface TypeHReport extends TypeReport {
  readonly separable: Verdict;
}

/** Means over the random points, before any tolerance. Matrices are factor by factor. */
export interface Interaction {
  /** The compositional contrast: over outputs and pairs of factors, the sum of products of their gradient norms. */
  readonly contrast: number;
  /** The overlap of two factors' gradient norms over the outputs, from 0 (disjoint) to 1. */
  readonly firstOrder: readonly (readonly number[])[];
  /** How much moving one factor changes the other's gradient, relative to that gradient; 0 where additive. */
  readonly secondOrder: readonly (readonly number[])[];
  /** Each factor's gradient norm at each output, at the first point. */
  readonly influence: readonly (readonly number[])[];
  /** Where the outputs form an image. */
  readonly image: {
    readonly height: number;
    readonly width: number;
    readonly channels: number;
    readonly channelsFirst: boolean;
  } | null;
}
