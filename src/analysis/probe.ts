// Where to look. Random points miss rare settings of finite actions and small regions of piecewise functions, so those
// are sought out. Works in plain doubles, and never judges anything.
import type { Budget } from '../math/budget.js';
import { Random } from '../math/random.js';
import { toNumber } from '../math/rational.js';
import type { Point } from '../model/evaluator.js';
import { Op, variableKey, type NodeId, type Variable } from '../model/expression-graph.js';
import type { Domain } from '../model/model.js';
import { Program } from '../model/program.js';
import { declarationOf, type Sampler, type Space } from '../model/sampling.js';
import { regionPoints, type Sighting } from './regions.js';
import { Undecidable } from './verdicts.js';
import type { Workbench } from './workbench.js';

export const MOST_SETTINGS = 1024;
/** Few enough for a reader to type in, and too many for two values to coincide. */
const DIGITS = 6;
/** How far to look when the usual spread gives no point where everything is allowed and defined. */
const FALLBACK_SPREADS = [1, 1, 1, 1, 0.3, 3, 0.1, 10, 0.01, 100, 1e-4, 1e4];

export interface ProbeOptions {
  /** Variables to draw beside those of the expressions. They come first in each point. */
  readonly variables?: readonly Variable[];
  /** The model's own space by default. */
  readonly space?: Space;
  /** Flags that stay at 0. */
  readonly off?: readonly Variable[];
}

/** Seeded points of the domain at which some expressions have finite values. */
export class Probe {
  readonly variables: readonly Variable[];
  /** The first ordinary point drawn at which an expression, given by its position, had no value. */
  undefinedAt?: { readonly root: number; readonly point: Point };
  private readonly sampler: Sampler;
  private readonly random: Random;
  private readonly domains: readonly Domain[];
  private readonly off: ReadonlySet<number>;
  /** The expressions, then the conditions of their pieces. */
  private readonly program: Program;
  private readonly kinks: number;
  /** The verdicts' arithmetic reaches far beyond doubles, so that is used where nothing else can be had. */
  private acceptsOverflow = false;

  constructor(
    bench: Workbench,
    private readonly roots: readonly NodeId[],
    { variables = [], space = bench.space, off = [] }: ProbeOptions = {},
  ) {
    const { graph, model } = bench;
    const nodes = graph.reachableFrom(roots);
    const conditions = new Set(nodes.filter((id) => graph.op(id) === Op.gate).map((id) => graph.left(id)));
    this.sampler = space.sampler([...variables, ...graph.variablesOf(nodes.filter((id) => graph.isLeaf(id)))]);
    this.variables = this.sampler.variables;
    this.domains = this.variables.map((variable) => declarationOf(model, variable).domain);
    const offKeys = new Set(off.map(variableKey));
    this.off = new Set([...this.variables.keys()].filter((i) => offKeys.has(variableKey(this.variables[i]))));
    this.random = new Random(bench.seed);
    this.program = new Program(graph, [...roots, ...conditions], this.variables);
    this.kinks = conditions.size;
  }

  get isPiecewise(): boolean {
    return this.kinks > 0;
  }

  get isFinite(): boolean {
    return this.domains.every(({ kind }) => kind === 'finite');
  }

  /** The real line is drawn from N(0, spread²), with the spreads in turn. */
  points(count: number, budget: Budget, spreads?: readonly number[]): Point[] {
    const points = this.pointsIfAny(count, budget, spreads);
    if (points.length > 0) return points;
    throw new Undecidable("No point was found that 'where' allows and at which the expressions have values.");
  }

  pointsIfAny(count: number, budget: Budget, spreads: readonly number[] = [1]): Point[] {
    const points: Point[] = [];
    for (let misses = 0; points.length < count && misses < 60 + 20 * points.length;) {
      const fallback =
        points.length === 0 || misses > points.length ? FALLBACK_SPREADS[misses % FALLBACK_SPREADS.length] : 1;
      const seen = this.draw(spreads[points.length % spreads.length] * fallback, budget);
      if (seen) points.push(seen.point);
      else misses++;
      this.acceptsOverflow ||= points.length === 0 && misses === 30;
    }
    return points;
  }

  /** A point for each setting of the finite actions, or `undefined` if those are too many. */
  settings(budget: Budget): Point[] | undefined {
    const settings = this.sampler.settings(MOST_SETTINGS);
    budget.spend((settings?.length ?? 1) * this.variables.length);
    return settings
      ?.filter((setting) => [...this.off].every((position) => setting[position] === 0))
      .flatMap((setting) => this.draw(1, budget, setting)?.point ?? []);
  }

  /** Every finite action at its least value, then at its greatest: where a product of many flags shows. */
  corners(budget: Budget): Point[] {
    return [Math.min, Math.max].flatMap((pick) => {
      const corner = this.domains.map((domain) =>
        domain.kind === 'finite' ? pick(...domain.values.map(toNumber)) : NaN,
      );
      return this.draw(1, budget, Float64Array.from(corner))?.point ?? [];
    });
  }

  /** At most `most` further points, in pieces of the expressions that the known ones miss. */
  regions(known: readonly Point[], most: number, budget: Budget): Point[] {
    if (!this.isPiecewise) return [];
    const look = (values: Float64Array) => this.look(values, budget);
    const terrain = {
      cost: this.program.size,
      random: this.random,
      continuous: this.domains.map(({ kind }) => kind !== 'finite'),
      draw: (spread: number) => this.draw(spread, budget),
      look,
    };
    return regionPoints(
      terrain,
      known.flatMap(({ values }) => look(values) ?? []),
      most,
    );
  }

  /** The point with these values, if it is allowed and the expressions are finite there. */
  at(values: ArrayLike<number>, budget: Budget): Point | undefined {
    return this.look(Float64Array.from(values), budget)?.point;
  }

  /** The allowed points that differ from this one in one variable alone: all of them, or for a continuous one, one. */
  moves(point: Point, position: number, budget: Budget): Point[] {
    const domain = this.domains[position];
    const others = (): Point[] =>
      domain.kind === 'finite'
        ? domain.values.flatMap((value) => this.at(point.values.with(position, toNumber(value)), budget) ?? [])
        : [
            this.draw(Math.max(1, Math.abs(point.values[position])), budget, point.values.with(position, NaN))?.point ??
              point,
          ];
    return others().filter(({ values }) => values[position] !== point.values[position]);
  }

  /** Keeps the values of `given` that are not NaN. */
  private draw(spread: number, budget: Budget, given?: Float64Array): Sighting | undefined {
    const values = given?.slice() ?? new Float64Array(this.variables.length).fill(NaN);
    for (const position of this.off) values[position] = 0;
    const isKept = Array.from(values, (value) => !Number.isNaN(value));
    const keep = isKept.includes(true) ? (position: number) => isKept[position] : undefined;
    const isDrawn = this.sampler.draw(this.random, values, spread, keep);
    if (!isDrawn) budget.spend(2000 * values.length);
    return isDrawn ? this.look(values, budget, spread === 1) : undefined;
  }

  private look(raw: Float64Array, budget: Budget, isOrdinary = false): Sighting | undefined {
    budget.spend(this.program.size / 4 + 5 * raw.length);
    const values = raw.map((value, i) => shortened(value, this.domains[i]));
    if (!this.sampler.allows(values)) return undefined;
    const point = { variables: this.variables, values };
    const results = this.program.run(values);
    const bad = this.roots.findIndex((_, i) =>
      this.acceptsOverflow ? Number.isNaN(results[i]) : !Number.isFinite(results[i]),
    );
    if (bad < 0) return { point, conditions: results.subarray(this.roots.length) };
    if (isOrdinary && Number.isNaN(results[bad])) this.undefinedAt ??= { root: bad, point };
    return undefined;
  }
}

function shortened(value: number, domain: Domain): number {
  if (domain.kind === 'finite' || !Number.isFinite(value)) return value;
  const narrowness = domain.kind === 'interval' ? Math.abs(value) / toNumber(domain.high.sub(domain.low)) : 0;
  return Number(value.toPrecision(Math.min(17, DIGITS + Math.ceil(Math.log10(Math.max(1, narrowness))))));
}
