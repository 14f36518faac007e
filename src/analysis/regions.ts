// The search for points in every piece of a piecewise function. Knows points and the signs of conditions only.
import type { Random } from '../math/random.js';
import type { Point } from '../model/evaluator.js';

/** A point, with the values there of the conditions that choose between pieces. */
export interface Sighting {
  readonly point: Point;
  readonly conditions: Float64Array;
}

export interface Terrain {
  /** The operations that one look takes. */
  readonly cost: number;
  readonly random: Random;
  readonly continuous: readonly boolean[];
  readonly draw: (spread: number) => Sighting | undefined;
  readonly look: (values: Float64Array) => Sighting | undefined;
}

/** In operations, so that the same points are found on every machine. */
const EFFORT = 4_000_000;
const SPREADS = [1, 1, 3, 1, 10, 0.1];
const [DRAWS, CLIMBING_STEPS, BISECTIONS] = [240, 150, 20];

/** Points in regions that the known ones miss. Those that reach a new side of some kink come first. */
export function regionPoints(terrain: Terrain, known: readonly Sighting[], most: number): Point[] {
  let looksLeft = Math.max(8, EFFORT / terrain.cost);
  const patternOf = ({ conditions }: Sighting) => Uint8Array.from(conditions, (value) => Number(value > 0)).join('');
  const regions = new Map(known.map((sighting) => [patternOf(sighting), sighting]));
  const sides = new Set(known.flatMap(({ conditions }) => Array.from(conditions, sideOf)));
  const newSides: Point[] = [];
  const newCombinations: Point[] = [];
  const note = (sighting: Sighting | undefined) => {
    looksLeft--;
    if (!sighting || regions.has(patternOf(sighting))) return sighting;
    regions.set(patternOf(sighting), sighting);
    const before = sides.size;
    sighting.conditions.forEach((value, kink) => sides.add(sideOf(value, kink)));
    (sides.size > before ? newSides : newCombinations).push(sighting.point);
    return sighting;
  };
  const look = (values: Float64Array) => note(terrain.look(values));

  for (let i = 0; i < DRAWS && looksLeft > 0; i++) note(terrain.draw(SPREADS[i % SPREADS.length]));
  const kinks = regions.values().next().value?.conditions.length ?? 0;
  for (let kink = 0; kink < kinks && looksLeft > 0 && newSides.length < most; kink++) {
    const seen = [...regions.values()];
    const above = seen.find(({ conditions }) => conditions[kink] > 0);
    const below = seen.find(({ conditions }) => conditions[kink] <= 0);
    if (above && below) bisect(terrain, look, above, below, kink);
    else climb(terrain, look, seen, kink, above ? -1 : 1);
  }
  return [...newSides, ...newCombinations].slice(0, most);
}

function sideOf(condition: number, kink: number): number {
  return 2 * kink + Number(condition > 0);
}

/** Closes in on a kink from both sides, which passes through thin regions beside it. */
function bisect(terrain: Terrain, look: Terrain['look'], above: Sighting, below: Sighting, kink: number): void {
  for (let step = 0; step < BISECTIONS; step++) {
    const other = below.point.values;
    const middle = look(above.point.values.map((value, i) => (terrain.continuous[i] ? (value + other[i]) / 2 : value)));
    if (!middle) return;
    if (middle.conditions[kink] > 0) above = middle;
    else below = middle;
  }
}

/** Walks towards the side of a kink that no point has reached, with steps that grow while they help. */
function climb(
  terrain: Terrain,
  look: Terrain['look'],
  seen: readonly Sighting[],
  kink: number,
  direction: number,
): void {
  const height = ({ conditions }: Sighting) => direction * conditions[kink];
  let best = seen.reduce((a, b) => (height(b) > height(a) ? b : a));
  for (let step = 0, stride = 1; step < CLIMBING_STEPS && height(best) <= 0; step++) {
    const next = look(
      best.point.values.map((value, i) => (terrain.continuous[i] ? value + stride * terrain.random.normal() : value)),
    );
    const isBetter = next !== undefined && height(next) > height(best);
    if (isBetter) best = next;
    stride *= isBetter ? 2.5 : 0.8;
  }
}
