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
  { tolerance = 0, orders = [] }: MechanismsOptions,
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
  const ask = (fraction: number, work: (survey: Survey, budget: Budget) => Verdict) =>
    verdictOf(() => work(survey, budget.share(fraction)));
  const rank = attempt(
    () => decideRank(survey, budget.share(2 / 3)),
    (reason) => ({ fullRank: unknown(reason), rankLoss: null }),
  );
  const { fullRank } = rank;
  const D = { independent: ask(1 / 2, independentD), irreducible: ask(1 / 3, irreducibleD) };
  const disjoint = D.independent.status === 'holds' ? D.independent : undefined;
  const implied = (own: () => Verdict, reason: string) =>
    disjoint?.evidence === 'exact' && survey.factors.length > 1 ? survey.proved(reason) : own();
  const M = {
    independent: ask(1 / 3, (_, share) => independence(survey, NESTED_SUPPORTS, share)),
    irreducible: ask(1 / 3, irreducibleM),
  };
  const O = {
    independent: implied(
      () => ask(1 / 3, independentO),
      'Type D holds, and columns with disjoint supports are orthogonal.',
    ),
  };
  const [graphD, graphM, graphO] = [MEETING_SUPPORTS, NESTED_SUPPORTS, OBLIQUE_COLUMNS].map((relation) =>
    relationGraph(survey, relation, budget.share(1 / 4)),
  );
  const support = supportOver(survey, budget.share(1 / 4));

  const independents: Verdict[] = [];
  for (const order of orders) {
    const implying = [D.independent, ...independents].find(({ status }) => status === 'holds');
    independents.push(ask(1 / 3, (_, share) => independentH(survey, order, implying, share)));
  }
  const interaction = attempt(
    () => interactionOf(survey, budget.share(1 / 3)),
    () => null,
  );
  const H = orders.map((order, i) => ({
    independent: independents[i],
    irreducible: ask(1 / 3, (_, share) => irreducibleH(survey, order, share)),
    separable: ask(1 / 3, (_, share) => separability(survey, order, share)),
  }));
  const graphsH = orders.map((order, i) => graphH(survey, order, independents[i], budget.share(1 / 4)));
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
    const conditions = Object.entries(verdicts)
      .filter(([name]) => name !== 'pairwise')
      .map(([, verdict]) => verdict);
    return { ...verdicts, identifiable: conjunction([fullRank, ...conditions]), finest };
  };
  const drawn = (found?: TypeGraph) =>
    found && { graph: found.graph, components: found.groups.map((group) => survey.latentNames(group)) };
  const typeM = complete(M, graphM?.groups);
  const groupsS = S.independent.status === 'holds' ? survey.factors.map(({ latents }) => latents) : graphD?.groups;
  const typesH = orders.map((order, i): [string, TypeHReport] => [
    `H${order}`,
    { ...complete(H[i], graphsH[i]?.groups, splitterH(survey, order)), ...drawn(graphsH[i]) },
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
      S: { ...complete(S, groupsS, splitterS(survey)), ...counts },
      ...Object.fromEntries(typesH),
      O: { ...O, ...drawn(graphO) },
    },
    global: verdictOf(() => extendsGlobally(survey.bench, fullRank, budget)),
    interaction,
  };
}

/** The first that fails, else the first that is unknown, else the weakest evidence of all. */
function conjunction(verdicts: readonly Verdict[]): Verdict {
  const failing =
    verdicts.find(({ status }) => status === 'fails') ?? verdicts.find(({ status }) => status === 'unknown');
  const weakest =
    verdicts.find(({ evidence }) => evidence === 'approximate') ??
    verdicts.find(({ evidence }) => evidence === 'sampled') ??
    verdicts[0];
  const conditions = verdicts.length > 3 ? 'independent, irreducible and separable' : 'independent and irreducible';
  return failing ?? { ...weakest, reason: `The generator has full rank, and its factors are ${conditions}.` };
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
