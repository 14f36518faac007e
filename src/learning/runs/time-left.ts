const REMEMBERED = 80;
/** Progress that is this much quicker than usual is a stage that ended early, which says nothing of the speed. */
const JUMP = 5;

/** Estimates from the recent speed. */
export class TimeLeft {
  private readonly strides: { seconds: number; fraction: number }[] = [];
  private last?: { seconds: number; fraction: number };

  /** The seconds that remain, once there is something to go by. */
  update(seconds: number, fraction: number): number | null {
    const { strides, last } = this;
    if (last && fraction > last.fraction)
      strides.push({ seconds: seconds - last.seconds, fraction: fraction - last.fraction });
    if (strides.length > REMEMBERED) strides.shift();
    if (fraction !== last?.fraction) this.last = { seconds, fraction };
    if (strides.length < 3) return null;
    const usual = strides.map((stride) => stride.fraction / stride.seconds).sort((a, b) => a - b)[strides.length >> 1];
    const steady = strides.filter((stride) => stride.fraction / stride.seconds <= JUMP * usual);
    const total = (part: 'seconds' | 'fraction') => steady.reduce((sum, stride) => sum + stride[part], 0);
    return ((1 - fraction) * total('seconds')) / total('fraction');
  }
}
