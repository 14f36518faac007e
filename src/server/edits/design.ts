import { planDesign, type DesignPlan } from '../../analysis/design/plan-design.js';
import { counted, listed } from '../../analysis/wording.js';
import { InputError } from '../../model/input-error.js';
import type { Analyst } from '../worker/analyst.js';
import type { Jobs, ModelFix, Proposal } from '../worker/jobs.js';

export function proposeDesign(analyst: Analyst, { targets, maxTargets }: Jobs['design'][0]): Proposal {
  const plan = tryPlan(analyst, { targets, maxTargets: maxTargets ?? undefined });
  if (plan instanceof InputError) return { edits: [], message: plan.message };
  const { summary, needs, edits, after } = plan;
  const remains = after.remaining.length > 0 ? ['What remains:', ...after.remaining] : [];
  return { edits, message: [summary, ...needs, after.headline, ...remains].join(' ') };
}

/** The title says what the edit achieves, which the plan has checked. */
export function designFix(analyst: Analyst, targets: readonly string[], seconds: number): ModelFix | undefined {
  const plan = tryPlan(analyst, { targets }, seconds);
  if (plan instanceof InputError || plan.edits.length === 0) return undefined;
  const { inserted, edits, after } = plan;
  const actions = inserted.length === 1 ? 'the action' : `the ${counted(inserted.length, 'action')}`;
  const names = listed(targets, 4);
  if (!after.guaranteed) {
    const remains = after.undecided ? 'The guarantee is then undecided' : `Not enough alone: ${after.remaining[0]}`;
    return { title: `Add ${inserted.length > 0 ? actions : 'what can help'} for ${names}. ${remains}`, edits };
  }
  const title =
    inserted.length === 0
      ? `Extend the model to identify ${names}`
      : `Add ${actions} that ${inserted.length === 1 ? 'identifies' : 'identify'} ${names}`;
  return { title, edits };
}

function tryPlan(analyst: Analyst, goal: Jobs['design'][0], seconds?: number): DesignPlan | InputError {
  try {
    return planDesign(analyst.input.text, { ...analyst.options(seconds), ...goal });
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
