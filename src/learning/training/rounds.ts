// Runs a fit's stages in order. Each stage depends only on the state that a checkpoint holds.
import type { StagedFit } from './staged-fit.js';

export interface Stage<Fit> {
  readonly title: string;
  /** Its usual time, in a unit that all stages share. */
  readonly cost: number;
  /** Sets the stage up. Not called when a fit resumes in the middle of it. */
  begin?(fit: Fit): void | Promise<void>;
  run(fit: Fit): Promise<void>;
}

export interface Plan<Fit> {
  /** These always run. */
  readonly stages: readonly Stage<Fit>[];
  /** Each of these follows only if the fit is not yet settled. */
  readonly further?: { readonly rounds: readonly (readonly Stage<Fit>[])[]; isSettled(fit: Fit): boolean };
  /** The cost of what follows the stages, such as encoding the data. */
  readonly afterwards: number;
}

/** A restored fit skips what it has done. */
export async function runRounds<Fit extends StagedFit>(fit: Fit, plan: Plan<Fit>): Promise<void> {
  const { position } = fit;
  let [index, done] = [0, 0];
  for (const [round, stages] of [plan.stages, ...(plan.further?.rounds ?? [])].entries()) {
    if (round > 0 && index === position.stage && plan.further!.isSettled(fit)) return;
    for (const [i, stage] of stages.entries()) {
      // The time left is reckoned as if no further round were to follow.
      const left = stages.slice(i).reduce((sum, { cost }) => sum + cost, plan.afterwards);
      fit.stage = { title: stage.title, from: done, to: (done += ((1 - done) * stage.cost) / left) };
      if (index++ === position.stage) await runStage(fit, stage);
    }
  }
}

async function runStage<Fit extends StagedFit>(fit: Fit, stage: Stage<Fit>): Promise<void> {
  if (fit.position.stageStep === 0) await stage.begin?.(fit);
  await stage.run(fit);
  fit.position.stage++;
  fit.position.stageStep = 0;
  fit.optimiser = {};
  await fit.report(1);
}
