import { groupsSharingMembers } from '../math/partition.js';
import type { Random } from '../math/random.js';
import { toNumber } from '../math/rational.js';
import { variableKey, type Variable } from './expression-graph.js';
import type { Action, Constraint, Domain, Model } from './model.js';
import { Program } from './program.js';

/** Variables of one step that `onehot` or `where` tie together. Different cells vary independently. */
interface Cell {
  /** At lag 1. */
  readonly variables: readonly Variable[];
  readonly domains: readonly Domain[];
  /** Each variable's values if it is finite, and else its two bounds, or none. */
  readonly numbers: readonly (readonly number[])[];
  /** One-hot flags, as positions in `variables`. */
  readonly regimes: readonly { readonly flags: readonly number[]; readonly control: boolean }[];
  readonly satisfies: (values: Float64Array) => boolean;
  /** Whether it has any `where`. */
  readonly constrained: boolean;
}

const TRIES = 2000;
/** Finite values such as 0.1 + 0.2 and 0.3 must compare as equal. */
const FINITE_SLACK = 1e-12;

export function declarationOf(model: Model, variable: Variable): Action {
  return (variable.kind === 'latent' ? model.latents : model.actions)[variable.index];
}

/** The allowed values of a model's latents and actions. Knows nothing of mechanisms. */
export class Space {
  private readonly cells = new Map<string, Cell>();

  /** Without `restricted`, `onehot` and `where` are ignored. */
  constructor(
    readonly model: Model,
    restricted = true,
  ) {
    if (!restricted) return;
    const flag = (index: number): Variable => ({ kind: 'action', index, lag: 1 });
    const ties = [
      ...model.regimes.map((regime) => regime.actions.map(flag)),
      ...model.constraints.map(({ node }) => model.expressions.variablesOf([node])),
    ];
    for (const group of groupsSharingMembers(ties.map((tie) => tie.map(variableKey)))) {
      const tied = new Map(group.flatMap((tie) => ties[tie]).map((variable) => [variableKey(variable), variable]));
      const positions = new Map([...tied.keys()].map((key, position) => [key, position]));
      const regimes = group
        .flatMap((tie) => model.regimes[tie] ?? [])
        .map(({ actions, control }) => ({ flags: actions.map((a) => positions.get(variableKey(flag(a)))!), control }));
      const constraints = group.flatMap((tie) => model.constraints[tie - model.regimes.length] ?? []);
      const cell = this.makeCell([...tied.values()], regimes, constraints);
      for (const key of tied.keys()) this.cells.set(key, cell);
    }
  }

  /** Draws these variables, along with those that are tied to them. */
  sampler(variables: Iterable<Variable>): Sampler {
    const positions = new Map<string, number>();
    const all: Variable[] = [];
    const place = (variable: Variable) => {
      const key = variableKey(variable);
      if (!positions.has(key)) positions.set(key, all.push(variable) - 1);
      return positions.get(key)!;
    };
    for (const variable of variables) place(variable);
    const placed = new Map<string, PlacedCell>();
    for (const variable of [...all]) {
      const key = this.cellKey(variable);
      if (placed.has(key)) continue;
      const cell = this.cellOf(variable);
      placed.set(key, { cell, positions: cell.variables.map((member) => place({ ...member, lag: variable.lag })) });
    }
    return new Sampler(all, [...placed.values()]);
  }

  /** The same for two variables exactly when they are tied. */
  cellKey(variable: Variable): string {
    return variableKey({ ...this.cellOf(variable).variables[0], lag: variable.lag });
  }

  private cellOf(variable: Variable): Cell {
    const own = { ...variable, lag: 1 };
    const key = variableKey(own);
    if (!this.cells.has(key)) this.cells.set(key, this.makeCell([own], [], []));
    return this.cells.get(key)!;
  }

  private makeCell(variables: Variable[], regimes: Cell['regimes'], constraints: readonly Constraint[]): Cell {
    const domains = variables.map((variable) => declarationOf(this.model, variable).domain);
    const numbers = domains.map((domain) =>
      (domain.kind === 'finite' ? domain.values : domain.kind === 'interval' ? [domain.low, domain.high] : []).map(
        toNumber,
      ),
    );
    const cell = { variables, domains, numbers, regimes, constrained: constraints.length > 0 };
    if (!cell.constrained) return { ...cell, satisfies: () => true };
    const program = new Program(
      this.model.expressions,
      constraints.map(({ node }) => node),
      variables,
    );
    const results = new Float64Array(constraints.length);
    const slack = domains.every(({ kind }) => kind === 'finite') ? FINITE_SLACK : 0;
    const satisfies = (values: Float64Array) => {
      program.run(values, results);
      return constraints.every(({ relation }, i) => {
        if (relation === '>') return results[i] > slack;
        if (relation === '>=') return results[i] >= -slack;
        return relation === '==' ? Math.abs(results[i]) <= slack : Math.abs(results[i]) > slack;
      });
    };
    return { ...cell, satisfies };
  }
}

interface PlacedCell {
  readonly cell: Cell;
  /** Where the cell's variables lie in a point. */
  readonly positions: readonly number[];
}

/** Points of the domain, as values in the order of `variables`: those asked for, then those tied to them. */
export class Sampler {
  private readonly scratch: Float64Array;

  constructor(
    readonly variables: readonly Variable[],
    private readonly cells: readonly PlacedCell[],
  ) {
    this.scratch = new Float64Array(variables.length);
  }

  /**
   * Fills the point: intervals and finite sets uniformly, the real line from N(0, spread²), rejecting what `where`
   * forbids. Positions for which `keep` is true stay as they are. False if no allowed point turned up.
   */
  draw(random: Random, point: Float64Array, spread = 1, keep?: (position: number) => boolean): boolean {
    const values = this.scratch;
    return this.cells.every(({ cell, positions }) => {
      for (let tries = 0; tries < TRIES; tries++) {
        for (let i = 0; i < positions.length; i++) {
          const numbers = cell.numbers[i];
          if (cell.domains[i].kind === 'finite') values[i] = numbers[random.index(numbers.length)];
          else values[i] = numbers.length > 0 ? random.uniform(numbers[0], numbers[1]) : spread * random.normal();
        }
        for (const { flags, control } of cell.regimes) {
          const chosen = random.index(flags.length + Number(control));
          flags.forEach((flag, i) => (values[flag] = Number(i === chosen)));
        }
        if (keep) positions.forEach((position, i) => keep(position) && (values[i] = point[position]));
        if (keep ? !obeysTies(cell, values) : !cell.satisfies(values)) continue;
        for (let i = 0; i < positions.length; i++) point[positions[i]] = values[i];
        return true;
      }
      return false;
    });
  }

  /** Whether the point lies in the declared domains and obeys `onehot` and `where`. */
  allows(point: ArrayLike<number>): boolean {
    const values = this.scratch;
    return this.cells.every(({ cell, positions }) => {
      const inside = positions.every((position, i) => {
        const [value, numbers] = [(values[i] = point[position]), cell.numbers[i]];
        if (cell.domains[i].kind === 'finite') return numbers.includes(value);
        return numbers.length > 0 ? value > numbers[0] && value < numbers[1] : Number.isFinite(value);
      });
      return inside && obeysTies(cell, values);
    });
  }

  /**
   * Every setting of the finite variables, as points whose other values are NaN, or `undefined` if there are more than
   * `limit`. A `where` that also reads a continuous variable is not applied.
   */
  settings(limit: number): Float64Array[] | undefined {
    let points = [new Float64Array(this.variables.length).fill(NaN)];
    for (const { cell, positions } of this.cells) {
      const own = cellSettings(cell, cell.constrained ? 64 * limit : limit);
      if (!own || own.length * points.length > limit) return undefined;
      points = points.flatMap((point) =>
        own.map((values) => {
          const extended = point.slice();
          positions.forEach((position, i) => (extended[position] = values[i]));
          return extended;
        }),
      );
    }
    return points;
  }
}

function obeysTies(cell: Cell, values: Float64Array): boolean {
  const regimesHold = cell.regimes.every(({ flags, control }) => {
    const on = flags.reduce((sum, flag) => sum + values[flag], 0);
    return on === 1 || (control && on === 0);
  });
  return regimesHold && cell.satisfies(values);
}

function cellSettings(cell: Cell, limit: number): Float64Array[] | undefined {
  const inRegime = new Set(cell.regimes.flatMap(({ flags }) => flags));
  // Each choice sets one variable; one-hot flags start at 0.
  const choices: (readonly [number, number])[][] = [
    ...cell.regimes.map(({ flags, control }) => [
      ...(control ? [[flags[0], 0] as const] : []),
      ...flags.map((flag) => [flag, 1] as const),
    ]),
    ...cell.domains.flatMap(({ kind }, i) =>
      kind === 'finite' && !inRegime.has(i) ? [cell.numbers[i].map((value) => [i, value] as const)] : [],
    ),
  ];
  if (choices.reduce((count, options) => count * options.length, 1) > limit) return undefined;
  let settings = [Float64Array.from(cell.domains, (_, i) => (inRegime.has(i) ? 0 : NaN))];
  for (const options of choices)
    settings = settings.flatMap((values) => options.map(([i, value]) => values.with(i, value)));
  return cell.domains.every(({ kind }) => kind === 'finite') ? settings.filter(cell.satisfies) : settings;
}
