/** A share as the sentences about a fit give it, between 0 and 100%. */
export const percent = (share: number) => `${(100 * Math.min(1, Math.max(0, share))).toFixed(1)}%`;
