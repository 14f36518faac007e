// views.json: what the panel shows of a slot run's networks. It needs neither the data nor the model to be opened.

/**
 * An observation, ready to show: an image as a PNG in base64, or a vector's outputs in standard deviations from their
 * usual values.
 */
export type Drawn = string | readonly number[];

/** What the decoder makes of one set of latents. */
export interface Scene<Frame = Drawn> {
  readonly whole: Frame;
  /** What each slot puts in front of the usual background. */
  readonly slots: readonly Frame[];
}

/** An observation, and what the encoder and then the decoder make of it. */
export interface Example extends Scene {
  readonly input: Drawn;
  readonly latents: readonly number[];
}

/** An image's values from black to white, or the outputs of a vector that are shown, with their spreads. */
export type Scale =
  | { readonly low: number; readonly high: number }
  | { readonly outputs: readonly number[]; readonly deviations: readonly number[] };

export interface Range {
  readonly low: number;
  readonly high: number;
}

/** One latent moves while the others rest, and the encoder reads each observation on the way. */
export interface Traversal {
  readonly name: string;
  readonly values: readonly number[];
  /** At each value, the learned latents in standard deviations from their means. Null where `where` forbids it. */
  readonly encoded: readonly (readonly number[] | null)[];
  readonly swap?: Swap;
}

/** Where two slots exchange what they hold. Positions count from 0. */
export interface Swap {
  /** The steps of the traversal on either side of the jump. */
  readonly before: number;
  readonly after: number;
  readonly slots: readonly [number, number];
}

/** Observations on either side of one traversal's swap. */
export interface SwapExamples {
  readonly traversal: number;
  readonly examples: readonly (Example & { readonly step: number })[];
}

export interface Views {
  /** Of one observation: [observed], or [height, width, channels]. */
  readonly shape: readonly number[];
  readonly slots: readonly number[];
  readonly scale: Scale;
  /** The learned latents of a few samples, from which the usual background is worked out. */
  readonly reference: readonly (readonly number[])[];
  /** Where each learned latent usually lies. */
  readonly ranges: readonly Range[];
  readonly examples: readonly Example[];
  /** For each of the first learned latents, the first example decoded at even steps across its range. */
  readonly strips: readonly (readonly Drawn[])[];
  /** True latents move through the model's generator, and learned ones through the decoder. */
  readonly moved: 'true' | 'learned';
  readonly traversals: readonly Traversal[];
  readonly swap?: SwapExamples;
}

export type SavedViews = Views | { readonly failure: string };
