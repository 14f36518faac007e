// Three estimators on one model, which differ in what keeps the graph sparse.
import { counted } from '../../../analysis/wording.js';
import type { Checkpoint, EdgeCount, Estimator, Observations, Observer } from '../../estimator.js';
import { fitVae } from './fit-vae.js';
import type { VaeSettings } from './recipes.js';
import { Vae } from './vae-model.js';
import type { Budget } from './vae-step.js';

export const VAE_ESTIMATORS: Readonly<Record<'constrained' | 'penalty' | 'dense', Estimator<VaeSettings>>> = {
  constrained,
  penalty: (data, settings, observe, resumeFrom) =>
    fitVae(new Vae(data, settings), data, { kind: 'penalty', weight: settings.penalty! }, observe, resumeFrom),
  dense: (data, settings, observe, resumeFrom) =>
    fitVae(new Vae(data, settings), data, { kind: 'dense' }, observe, resumeFrom),
};

interface Plan {
  readonly budgets: readonly Budget[];
  /** Where the budgets came from the data: how that went, and the steps that it took. */
  readonly survey?: { readonly edgeCount: EdgeCount; readonly steps: number };
}

/** The published method needs its budget. One that is not given is the count that the fast estimator finds. */
async function constrained(data: Observations, settings: VaeSettings, observe: Observer, resumeFrom?: Checkpoint) {
  const vae = new Vae(data, settings);
  const saved = resumeFrom?.state as { plan?: Plan; inner: unknown } | undefined;
  const inner = resumeFrom && { arrays: resumeFrom.arrays, state: saved!.inner };
  const given = budgetsOf(vae, settings);
  // Roughly the survey's share of the time: it costs about as much as this many steps of the small recipe.
  const share = given
    ? 0
    : 15_000 / (15_000 + settings.iterations * (settings.batch / 128) * (settings.width / 64) ** 2);
  const part =
    (plan: Plan | undefined): Observer =>
    (progress) =>
      observe({
        ...progress,
        ...(plan
          ? { fraction: share + (1 - share) * progress.fraction, step: progress.step + (plan.survey?.steps ?? 0) }
          : { fraction: share * progress.fraction, stage: 'Choosing the edge budget', curves: {} }),
        checkpoint:
          progress.checkpoint &&
          (async () => {
            const { arrays, state } = await progress.checkpoint!();
            return { arrays, state: { plan, inner: state } };
          }),
      });

  const plan = saved?.plan ?? (given ? { budgets: given } : await survey(vae, data, part(undefined), inner));
  const pressure = { kind: 'constrained', budgets: plan.budgets } as const;
  const fit = await fitVae(vae, data, pressure, part(plan), saved?.plan && inner);
  if (!plan.survey) return fit;
  const [chosen, reached] = [plan.survey.edgeCount, fit.graph.edgeCount!];
  const reason = `${chosen.reason} ${reached.reason}`;
  return { ...fit, graph: { ...fit.graph, edgeCount: { ...chosen, clear: chosen.clear && reached.clear, reason } } };
}

async function survey(vae: Vae, data: Observations, observe: Observer, resumeFrom?: Checkpoint): Promise<Plan> {
  const { estimateFast } = await import('../fast/fast-estimator.js');
  let steps = 0;
  const counting: Observer = (progress) => {
    steps = progress.step;
    return observe(progress);
  };
  const { graph, quality } = await estimateFast(data, vae.settings, counting, resumeFrom);
  const [edgesTime, edgesAction] = [graph!.time, graph!.action].map((rows) => rows.flat().filter(Boolean).length);
  const clear = graph!.edgeCount!.clear && quality.problems.length === 0;
  const reason = `The fast estimator chose the budget of ${counted(edgesTime + edgesAction, 'edge')}${clear ? '' : ', but not clearly'}.`;
  return {
    budgets: budgetsOf(vae, { edgesTime, edgesAction })!,
    survey: { edgeCount: { source: 'data', clear, reason }, steps },
  };
}

/** Undefined if any part of the graph has none. */
function budgetsOf({ timeParents, parents }: Vae, { edges, edgesTime, edgesAction }: Partial<VaeSettings>) {
  if (edges !== undefined) return [{ from: 0, to: parents, edges }];
  const budgets = [
    { from: 0, to: timeParents, edges: edgesTime },
    { from: timeParents, to: parents, edges: edgesAction },
  ].filter(({ from, to }) => to > from);
  return budgets.every((budget): budget is Budget => budget.edges !== undefined) ? budgets : undefined;
}
