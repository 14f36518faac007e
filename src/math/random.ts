const scratch = new Int32Array(15);

/** Seeded random numbers (the sfc32 generator): the same seed and stream give the same numbers on every machine. */
export class Random {
  private readonly state = new Int32Array(4);
  private spareNormal: number | undefined;

  /** Different streams of one seed are independent, so a step can be repeated without replaying those before it. */
  constructor(
    private readonly seed: number,
    stream = 0,
  ) {
    this.restart(stream);
  }

  /** Goes to the start of a stream of the same seed. */
  restart(stream: number): void {
    const { state, seed } = this;
    state[0] = stream;
    state[1] = seed;
    state[2] = Math.floor(seed / 2 ** 32);
    state[3] = 1;
    this.spareNormal = undefined;
    this.fillBits(scratch, 15);
  }

  /** The next `count` words of 32 random bits. */
  // prettier-ignore
  fillBits(words: Int32Array, count: number): void {
    const { state } = this;
    let a = state[0], b = state[1], c = state[2], counter = state[3];
    for (let i = 0; i < count; i++) {
      const word = (words[i] = (a + b + counter) | 0);
      counter = (counter + 1) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + word) | 0;
    }
    state[0] = a; state[1] = b; state[2] = c; state[3] = counter;
  }

  /** Uniform on the open interval. */
  uniform(low = 0, high = 1): number {
    this.fillBits(scratch, 1);
    return low + (((scratch[0] >>> 0) + 0.5) / 2 ** 32) * (high - low);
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
