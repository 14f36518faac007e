const REMEMBERED = 60;

/** Estimates from the median of recent speeds, which neither a stage that ends early nor a pause can sway. */
export class TimeLeft {
  private readonly speeds: number[] = [];
  private last?: { seconds: number; fraction: number };

  /** The seconds that remain, once there is something to go by. */
  update(seconds: number, fraction: number): number | null {
    if (this.last && fraction > this.last.fraction) {
      this.speeds.push((fraction - this.last.fraction) / (seconds - this.last.seconds));
      if (this.speeds.length > REMEMBERED) this.speeds.shift();
    }
    if (fraction !== this.last?.fraction) this.last = { seconds, fraction };
    if (this.speeds.length < 3) return null;
    return (1 - fraction) / this.speeds.toSorted((a, b) => a - b)[this.speeds.length >> 1];
  }
}
