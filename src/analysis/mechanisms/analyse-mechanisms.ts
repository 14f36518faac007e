// Mechanistic independence: from a model's generator to its half of the report. Cheap questions come first, and each
// gets a share of the time that is left, so that a hard one costs only its own verdict.
import { setBit, zeroBits } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import type { Model } from '../../model/model.js';
import type { MechanismsReport, TypeHReport, TypeReport, Verdict } from '../report.js';
import { attempt, unknown, verdictOf } from '../verdicts.js';
import type { Workbench } from '../workbench.js';
import { fullRank as decideRank } from './full-rank.js';
import { sourceOf } from './generator-source.js';
import { extendsGlobally } from './global.js';
import { interactionOf } from './interaction.js';
import { finestFactors, type Splitter } from './splits.js';
import { Survey } from './survey.js';
import { independentD, irreducibleD, MEETING_SUPPORTS, splitD } from './type-d.js';
import { independence, overlapsAt, relationGraph, type TypeGraph } from './type-graph.js';
import { graphH, independentH } from './type-h/independence.js';
import { irreducibleH, splitterH } from './type-h/irreducibility.js';
import { separability } from './type-h/separability.js';
import { irreducibleM, NESTED_SUPPORTS } from './type-m.js';
import { independentO, OBLIQUE_COLUMNS } from './type-o.js';
import { sparsityCounts, splitterS, verdictsOfS } from './type-s/type-s.js';

export interface MechanismsOptions {
  readonly tolerance?: number;
  readonly orders?: readonly number[];
}

const NO_CANCELLATION =
  "The theorem also assumes that the learned decoder's columns do not cancel where it mixes the true ones; that is not checked.";

export function analyseMechanisms(
  bench: Workbench,
  { tolerance = bench.model.tolerance ?? 0, orders = [] }: MechanismsOptions,
  budget: Budget,
): MechanismsReport {
  const { model } = bench;
  const claimed = model.claims.flatMap((claim) =>
    claim.kind !== 'identified' && claim.type.startsWith('H') ? [Number(claim.type.slice(1))] : [],
  );
  const allOrders = [...new Set([2, 3, ...orders, ...claimed])].sort((a, b) => a - b);
  const survey = attempt<Survey | string>(() => new Survey(bench, sourceOf(bench), tolerance, budget), String);
  return {
    latents: model.latents.map(({ name }) => name),
    outputs: model.generator!.outputNames,
    factors: model.factors.map(({ name, latents, span }) => ({
      name,
      latents: latents.map((latent) => model.latents[latent].name),
      span,
    })),
    ...(typeof survey === 'string' ? undecided(model, allOrders, unknown(survey)) : decide(survey, allOrders, budget)),
  };
}

type Results = Omit<MechanismsReport, 'latents' | 'outputs' | 'factors'>;

function decide(survey: Survey, orders: readonly number[], budget: Budget): Results {
  const rank = attempt(
    () => decideRank(survey, budget.share(2 / 3)),
    (reason) => ({ fullRank: unknown(reason), rankLoss: null }),
  );
  const { fullRank } = rank;
  const ask = (work: (share: Budget) => Verdict, fraction = 1 / 2) => verdictOf(() => work(budget.share(fraction)));
  const D = {
    independent: ask((share) => independentD(survey, share)),
    irreducible: ask((share) => irreducibleD(survey, share)),
  };
  const M = {
    independent: ask((share) => independence(survey, NESTED_SUPPORTS, share)),
    irreducible: ask((share) => irreducibleM(survey, share)),
  };
  const O = { independent: ask((share) => independentO(survey, D.independent, share)) };
  const [graphD, graphM, graphO] = [MEETING_SUPPORTS, NESTED_SUPPORTS, OBLIQUE_COLUMNS].map((relation) =>
    relationGraph(survey, relation, budget.share(1 / 4)),
  );
  const support = supportOver(survey, budget.share(1 / 4));
  const interaction = attempt(
    () => interactionOf(survey, budget.share(1 / 3)),
    () => null,
  );

  const H: (Pick<TypeHReport, 'independent' | 'irreducible' | 'separable'> & { found?: TypeGraph })[] = [];
  for (const order of orders) {
    // Across a kink an output can pass from one factor to another, as in max(x, y), which is not additive.
    const isImpliedByD = !survey.source.isPiecewise || D.independent.evidence === 'exact';
    const implying = [...(isImpliedByD ? [D] : []), ...H].find(
      ({ independent }) => independent.status === 'holds',
    )?.independent;
    const independent = ask((share) => independentH(survey, order, implying, share));
    // Once independence fails, the other conditions cannot make this type identify anything.
    const fraction = independent.status === 'fails' && survey.source.isLarge ? 1 / 10 : 1 / 2;
    H.push({
      independent,
      irreducible: ask((share) => irreducibleH(survey, order, share), fraction),
      separable: ask((share) => separability(survey, order, share), fraction),
      found:
        order === 2 || !survey.source.isLarge ? graphH(survey, order, independent, budget.share(1 / 4)) : undefined,
    });
  }
  const S = verdictsOfS(survey, D.independent, fullRank.status === 'holds', budget.share(9 / 10));
  const counts = sparsityCounts(survey, S.independent, budget.share(1 / 2));

  const complete = <V extends Pick<TypeReport, 'independent' | 'irreducible'>>(
    verdicts: V,
    groups?: readonly (readonly number[])[],
    splitter?: Splitter,
  ) => {
    const isImprovable =
      [verdicts.independent, verdicts.irreducible].some(({ status }) => status === 'fails') &&
      fullRank.status === 'holds';
    const finest = isImprovable && groups ? finestFactors(survey, groups, splitter, budget.share(1 / 8)) : undefined;
    return {
      ...verdicts,
      identifiable: conjunction([fullRank, ...Object.values(verdicts)], survey.source.isPiecewise),
      finest,
    };
  };
  const drawn = (found?: TypeGraph) =>
    found && { graph: found.graph, components: found.groups.map((group) => survey.latentNames(group)) };
  const typeM = complete(M, graphM?.groups);
  const { pairwise, ...conditionsS } = S;
  const groupsS = S.independent.status === 'holds' ? survey.factors.map(({ latents }) => latents) : graphD?.groups;
  const typesH = H.map(({ found, ...verdicts }, i): [string, TypeHReport] => [
    `H${orders[i]}`,
    { ...complete(verdicts, found?.groups, splitterH(survey, orders[i])), ...drawn(found) },
  ]);
  return {
    ...rank,
    support,
    types: {
      D: { ...complete(D, graphD?.groups, splitD), ...drawn(graphD) },
      M: {
        ...typeM,
        identifiable: { ...typeM.identifiable, reason: `${typeM.identifiable.reason} ${NO_CANCELLATION}` },
        ...drawn(graphM),
      },
      S: { ...complete(conditionsS, groupsS, splitterS(survey, true)), pairwise, ...counts },
      ...Object.fromEntries(typesH),
      O: { ...O, ...drawn(graphO) },
    },
    global: verdictOf(() => extendsGlobally(survey, fullRank, budget)),
    interaction,
  };
}

/** The first that fails, else the first that is unknown, else the weakest evidence of all. */
function conjunction(verdicts: readonly Verdict[], isPiecewise: boolean): Verdict {
  const failing =
    verdicts.find(({ status }) => status === 'fails') ?? verdicts.find(({ status }) => status === 'unknown');
  const weakest =
    verdicts.find(({ evidence }) => evidence === 'approximate') ??
    verdicts.find(({ evidence }) => evidence === 'sampled') ??
    verdicts[0];
  const conditions = verdicts.length > 3 ? 'independent, irreducible and separable' : 'independent and irreducible';
  const caveat = isPiecewise
    ? ' That is so within its pieces; the theorem also needs it to be smooth where they meet.'
    : '';
  return failing ?? { ...weakest, reason: `The generator has full rank, and its factors are ${conditions}.${caveat}` };
}

function supportOver(survey: Survey, budget: Budget) {
  const support = zeroBits(survey.model.latents.length, survey.model.generator!.outputNames.length);
  const mark = () => {
    for (const supports of survey.each(survey.points, budget, (view) => overlapsAt(view).supports)) {
      supports.forEach((rows, latent) => rows.forEach((row) => setBit(support, latent, row)));
    }
  };
  attempt(mark, () => undefined);
  return support;
}

function undecided(model: Model, orders: readonly number[], verdict: Verdict): Results {
  const type = { independent: verdict, irreducible: verdict, identifiable: verdict };
  return {
    support: zeroBits(model.latents.length, model.generator!.outputNames.length),
    fullRank: verdict,
    rankLoss: null,
    types: {
      D: type,
      M: type,
      S: { ...type, pairwise: verdict, rhoPlus: null, rhoMinus: null, sparsestBasis: null },
      ...Object.fromEntries(orders.map((order) => [`H${order}`, { ...type, separable: verdict }])),
      O: { independent: verdict },
    },
    global: verdict,
    interaction: null,
  };
}
