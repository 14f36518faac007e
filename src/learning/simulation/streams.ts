/** The independent streams of a simulation's seed. Each frame's noise has one, far from those that estimators use. */
export const STREAMS = { sequences: 1, mixing: 2, firstFrame: -(2 ** 31) };
