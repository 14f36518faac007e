/** Seeded random numbers (the sfc32 generator): the same seed and stream give the same numbers on every machine. */
export class Random {
  private readonly state = new Int32Array(4);
  private spareNormal: number | undefined;

  /** Different streams of one seed are independent, so a step can be repeated without replaying those before it. */
  constructor(seed: number, stream = 0) {
    this.state.set([stream, seed % 2 ** 32, Math.floor(seed / 2 ** 32), 1]);
    for (let i = 0; i < 15; i++) this.uniform();
  }

  /** Uniform on the open interval. */
  uniform(low = 0, high = 1): number {
    const state = this.state;
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return low + (((result >>> 0) + 0.5) / 2 ** 32) * (high - low);
  }

  /** Standard normal, by the polar method. */
  normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = undefined;
    if (spare !== undefined) return spare;
    for (;;) {
      const x = this.uniform(-1, 1);
      const y = this.uniform(-1, 1);
      const radius = x * x + y * y;
      if (radius >= 1) continue;
      const scale = Math.sqrt((-2 * Math.log(radius)) / radius);
      this.spareNormal = y * scale;
      return x * scale;
    }
  }

  /** One of 0, 1, …, count - 1. */
  index(count: number): number {
    return Math.floor(this.uniform() * count);
  }
}
