// The points at which a generator is examined, and the way from "at this point" to "at every point".
import { Imprecise, type Arithmetic } from '../../math/arithmetic/arithmetic.js';
import type { Answer } from '../../math/arithmetic/ladder.js';
import type { Budget } from '../../math/budget.js';
import { NotDefined, type Point } from '../../model/evaluator.js';
import type { Factor, Model } from '../../model/model.js';
import { Probe } from '../probe.js';
import type { Verdict, Witness } from '../report.js';
import { proved, refuted, sampled, Undecidable } from '../verdicts.js';
import { counted, pointText } from '../wording.js';
import type { Workbench } from '../workbench.js';
import { partialsOf, type GeneratorSource } from './generator-source.js';
import { Tolerance } from './tolerance.js';
import { Views, type View } from './view.js';

export type Inspection<R> = <T>(view: View<T>) => R;

export interface Failure {
  readonly reason: string;
  readonly witness: Witness;
  readonly remedy?: string;
}

/** A claim about every point. */
export interface Condition {
  /** What is the case if it holds, without a full stop. */
  readonly claim: string;
  /** Throws `NotDefined` where the condition has no meaning. */
  readonly failureAt: Inspection<Failure | undefined>;
  /** Why nothing is known if it has no meaning anywhere. */
  readonly meaningless?: string;
  /** Whether a failure rests on one certain nonzero, so that no rounding can be behind it. */
  readonly failsByNonzero?: boolean;
  /** Whether taking too much for zero can only make it fail, so that holding needs no second opinion. */
  readonly holdsDespiteBeliefs?: boolean;
  /** All of the survey's points by default. */
  readonly points?: readonly Point[];
}

const POINTS = {
  small: { all: 24, costly: 8, regions: 16 },
  large: { all: 12, costly: 3, regions: 4 },
  network: { all: 6, costly: 3, regions: 0 },
};

/** A smooth generator with more derivatives than this at a point is asked at one: generic points all behave alike. */
const MOST_ENTRIES = 200_000;

export class Survey {
  readonly model: Model;
  readonly probe: Probe;
  readonly tolerance: Tolerance;
  readonly views: Views;
  /** Whether the Jacobian is the same everywhere, so that one point decides everything. */
  readonly isLinear: boolean;
  /** Random points, then points in other pieces, then the origin. */
  readonly points: readonly Point[];
  /** Fewer random ones, for costly questions. */
  readonly fewPoints: readonly Point[];
  /** Where it is in the domain and the generator is smooth there: powers lose their support at 0. */
  readonly origin?: Point;
  /** Each latent's position among the factors. */
  readonly factorOf: readonly number[];
  private readonly laterRandomPoints: ReadonlySet<Point>;

  constructor(
    readonly bench: Workbench,
    readonly source: GeneratorSource,
    tolerance: number,
    budget: Budget,
  ) {
    const { model } = bench;
    const { symbolic } = source;
    this.model = model;
    this.tolerance = new Tolerance(model, tolerance);
    this.views = new Views(source, this.tolerance, model.latents.length);
    const factorOf = (this.factorOf = new Array<number>(model.latents.length));
    model.factors.forEach(({ latents }, factor) => latents.forEach((latent) => (factorOf[latent] = factor)));

    const variables = model.latents.map((_, index) => ({ kind: 'latent', index, lag: 1 }) as const);
    this.probe = new Probe(bench, symbolic?.generator.outputs ?? [], { variables });
    this.isLinear = partialsOf(source, 2, budget).next().done === true;
    const counts = this.isLinear
      ? { all: 1, costly: 1, regions: 0 }
      : POINTS[!symbolic ? 'network' : source.isLarge ? 'large' : 'small'];
    const random = this.probe.points(counts.all, budget);
    const regions = this.probe.regions(random.slice(0, counts.costly), counts.regions, budget);
    const zero =
      symbolic && !this.isLinear
        ? this.probe.at(random[0].values.slice().fill(0, 0, variables.length), budget)
        : undefined;
    this.origin = zero && symbolic?.isSmoothAt(zero, budget) ? zero : undefined;
    const special = [...regions, ...(this.origin ? [this.origin] : [])];
    this.laterRandomPoints = new Set(random.slice(1));
    this.points = [...random, ...special];
    this.fewPoints = [...random.slice(0, counts.costly), ...special];
  }

  get factors(): readonly Factor[] {
    return this.model.factors;
  }

  /** The points for a question that needs this many higher derivatives at each. */
  pointsFor(partials: number): readonly Point[] {
    const isHuge = !this.source.isPiecewise && partials * this.model.generator!.outputNames.length > MOST_ENTRIES;
    return isHuge ? this.fewPoints.slice(0, 1) : this.fewPoints;
  }

  latentNames(latents: readonly number[]): string[] {
    return latents.map((latent) => this.model.latents[latent].name);
  }

  outputName(row: number): string {
    return this.model.generator!.outputNames[row];
  }

  /** Asks at one point, as precisely as it takes. Results that are `isDoubtful` always get a second opinion. */
  at<R>(
    point: Point,
    budget: Budget,
    inspect: Inspection<R>,
    isDoubtful: (result: R) => boolean = () => false,
    trustsTheRest = this.source.isLarge,
  ): Answer<R> {
    // Random points behave alike, so the first stands for them all.
    const alwaysConfirms = this.isLinear || (!trustsTheRest && !this.laterRandomPoints.has(point));
    const needsConfirming = (result: R) => !this.tolerance.isSet && (alwaysConfirms || isDoubtful(result));
    const { ladder } = this.source;
    const question = <T>(field: Arithmetic<T>) => {
      const view = this.views.at(field, point, budget);
      const result = inspect(view);
      // 1 + exp(-200) and 1 are equal in 40 digits as in 16, so a second opinion is worth nothing until both show.
      const history = view.remember('absorptions', () => ({ count: 0 }));
      history.count += ladder.meter.absorptions;
      if (history.count > 0 && ladder.meter.beliefs > 0 && !this.tolerance.isSet && isDoubtful(result))
        throw new Imprecise();
      return result;
    };
    return ladder.decide(budget, question, needsConfirming);
  }

  /** The results at those of the points where the inspection has a meaning. */
  *each<R>(points: readonly Point[], budget: Budget, inspect: Inspection<R>): Generator<R> {
    for (const point of points) {
      try {
        yield this.at(point, budget, inspect).result;
      } catch (error) {
        if (!(error instanceof NotDefined)) throw error;
      }
    }
  }

  everywhere(condition: Condition, budget: Budget): Verdict {
    const { claim, failureAt, failsByNonzero = false, points = this.points } = condition;
    let [seen, isProved] = [0, this.isLinear];
    let imprecision: Imprecise | undefined;
    for (const point of points) {
      try {
        const isDoubtful = (failure?: Failure) => failure !== undefined && !failsByNonzero;
        const answer = this.at(
          point,
          budget,
          failureAt,
          isDoubtful,
          this.source.isLarge || condition.holdsDespiteBeliefs,
        );
        if (answer.result) return this.refutedAt(point, answer.result, answer.proved || failsByNonzero, seen);
        isProved &&= answer.proved;
        seen++;
      } catch (error) {
        if (error instanceof Imprecise) imprecision = error;
        else if (!(error instanceof NotDefined)) throw error;
      }
    }
    if (imprecision) throw imprecision;
    if (seen === 0)
      throw new Undecidable(condition.meaningless ?? 'The generator has no derivatives at the points tried.');
    if (isProved) return this.proved(`${claim}.`);
    const where =
      points.at(-1) === this.origin && seen === points.length
        ? `${counted(seen - 1, 'generic point')} and at 0`
        : counted(seen, 'generic point');
    return this.tolerance.qualify(sampled(proved(`${claim}, at ${where}.`), seen));
  }

  /** A verdict that holds by an argument about the generator. */
  proved(reason: string): Verdict {
    return this.tolerance.qualify(proved(reason));
  }

  /** `passed` is the number of points at which the condition held before this one. */
  refutedAt(point: Point, { reason, witness, remedy }: Failure, isCertain: boolean, passed = 0): Verdict {
    const named = this.isLinear ? undefined : this.bench.describe(point);
    const place =
      point === this.origin && passed > 0
        ? ` This is so where all latents are 0, though not at ${counted(passed, 'generic point')}.`
        : named
          ? ` Seen at ${pointText(named, 4)}.`
          : '';
    const verdict = refuted(
      reason + place,
      { point: named, ...witness },
      point === this.origin && passed > 0 ? "If 0 never occurs, leave it out of the domain with 'in'." : remedy,
    );
    return this.tolerance.qualify(isCertain ? verdict : sampled(verdict, passed + 1));
  }
}
