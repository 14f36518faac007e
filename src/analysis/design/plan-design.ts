import { applyEdits, type Edit } from '../../language/edits.js';
import { readModel, type Reading } from '../../language/read-model.js';
import { zeroBits, type BitMatrix } from '../../math/bit-matrix.js';
import { Budget } from '../../math/budget.js';
import { range } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import type { ModelFiles } from '../../model/model-files.js';
import type { Model } from '../../model/model.js';
import { checkModel, DEFAULT_BUDGET_SECONDS, type CheckOptions } from '../check.js';
import type { Guarantee, Report } from '../report.js';
import { consistencyMask } from '../sparsity/mask.js';
import { counted, listed } from '../wording.js';
import { fewestActions, type Design } from './fewest-actions.js';
import { mendGuarantee, needsOf, NO_CHANGE, uncovered, type Attempt } from './mend-guarantee.js';
import { resolveTargets } from './targets.js';
import { levelsFor, writeDesign } from './write-design.js';

export interface DesignOptions extends CheckOptions {
  readonly files: ModelFiles;
  /** Latents, arrays, ranges or factors; all latents if left out. */
  readonly targets?: readonly string[];
  /** The most latents that one new action may act on. */
  readonly maxTargets?: number;
  /** How long to search before settling for a gap, as a multiple of the default. */
  readonly effort?: number;
}

/** Plain data: `untangle design --json` prints it. */
export interface DesignPlan {
  /** The minimum in a sentence. */
  readonly summary: string;
  /** The fewest new actions for the graph's mask, each as the latents that it acts on. */
  readonly actions: readonly (readonly string[])[];
  readonly optimal: boolean;
  readonly lowerBound: number;
  /** For each of `actions`, how many levels with independent effects it needs. */
  readonly levels: readonly number[];
  /** What else the guarantee needs, in sentences. The edits hold all of it. */
  readonly needs: readonly string[];
  /** The actions that the edits declare: `actions`, unless `needs` calls for more. */
  readonly inserted: readonly { readonly name: string; readonly targets: readonly string[]; readonly levels: number }[];
  /** What the last edit adds at the end of the model. */
  readonly lines: readonly string[];
  /** In the order of the text, and none where nothing is to be done. */
  readonly edits: readonly Edit[];
  /** The check of the edited text. */
  readonly after: {
    /** Whether the guarantee covers every target. */
    readonly guaranteed: boolean;
    /** Whether the check could not decide an assumption, as when its time ran out. */
    readonly undecided: boolean;
    /** Whether nothing remains. */
    readonly clean: boolean;
    readonly headline: string;
    /** Why a target is not covered, and the check's errors and warnings. */
    readonly remaining: readonly string[];
  };
}

/** Designs the fewest interventions, writes them into the model and checks it again. Refuses a model with errors. */
export function planDesign(text: string, options: DesignOptions): DesignPlan {
  const { files, maxTargets = Infinity, effort, budget = Budget.ofSeconds(DEFAULT_BUDGET_SECONDS) } = options;
  if (!(maxTargets >= 1)) throw new InputError('An action must be allowed at least one target.', 'usage');
  const checking = { ...options, budget };
  const reading = readModel(text, files);
  const { model } = reading;
  const before = checkDynamics(reading, checking);
  refuseUnusable(before, model);
  const size = model.latents.length;
  const targets = options.targets?.length ? resolveTargets(reading, files, options.targets) : range(size);
  const namesOf = (latents: readonly number[]) => latents.map((latent) => model.latents[latent].name);

  const { time = zeroBits(size, size), action = zeroBits(size, model.actions.length) } = before.sparsity ?? {};
  const search = (mask: BitMatrix) => fewestActions(mask, { targets, maxTargets, effort, budget: budget.share(0.5) });
  const graphMask = before.sparsity?.mask ?? consistencyMask(time, action);
  const minimum = search(graphMask);

  const usesTime = before.sparsity?.variability.time.status !== 'fails';
  let attempt = NO_CHANGE;
  const reports = new Map([[attempt, before]]);
  const write = (changes: Attempt) => {
    const written = writeDesign(reading, files, action, changes);
    return { ...written, edited: readModel(applyEdits(text, written.edits), files) };
  };
  if (uncovered(before.sparsity, targets) > 0) {
    const mask = usesTime ? graphMask : consistencyMask(zeroBits(size, size), action);
    const { actions } = usesTime ? minimum : search(mask);
    const check = (changes: Attempt) => {
      const report = checkDynamics(write(changes).edited, checking);
      reports.set(changes, report);
      return report.sparsity;
    };
    attempt = mendGuarantee({ model, time, action, mask, targets, maxTargets }, actions, check);
  }
  const { names, lines, edits, edited } = write(attempt);

  const known = reports.get(attempt)!;
  const after = model.generator || known.outOfTime ? checkModel(edited.source.text, edited, checking) : known;
  refuseBroken({ ...after, file: `${after.file} with the new actions` });
  return {
    summary: summarise(minimum, targets.length === size ? 'every latent' : listed(namesOf(targets)), maxTargets),
    actions: minimum.actions.map(namesOf),
    optimal: minimum.optimal,
    lowerBound: minimum.lowerBound,
    levels: minimum.actions.map(levelsFor),
    needs: [...(usesTime || edits.length === 0 ? [] : [WITHOUT_TIME]), ...needsOf(model, attempt)],
    inserted: attempt.actions.map((latents, k) => ({
      name: names[k],
      targets: namesOf(latents),
      levels: levelsFor(latents),
    })),
    lines,
    edits,
    after: outcomeOf(after, targets),
  };
}

const WITHOUT_TIME =
  'Actions that tell the latents apart by themselves, since the time edges do not vary enough to count.';

/** No edit touches the generator, so its slow analysis waits for the last check. */
function checkDynamics({ source, model, findings }: Reading, options: CheckOptions & { budget: Budget }): Report {
  const dynamics = { model: model.generator ? { ...model, generator: undefined, claims: [] } : model, findings };
  return checkModel(source.text, dynamics, { ...options, budget: options.budget.share(0.4) });
}

function refuseUnusable(report: Report, model: Model): void {
  const { file, sparsity } = report;
  refuseBroken(report);
  if (model.latents.length === 0)
    throw new InputError(`${file} declares no latents, so there is nothing to design for.`);
  // Without settled edges there is no mask to be minimal for.
  if (sparsity?.guarantee.void && sparsity.guarantee.undecided)
    throw new InputError(`${file}: ${sparsity.guarantee.reason}`);
}

function refuseBroken({ broken, diagnostics, file }: Report): void {
  const fault = broken ? diagnostics.find(({ severity }) => severity === 'error') : undefined;
  if (fault) throw new InputError(`${file}:${fault.line}:${fault.column}: ${fault.message}`);
}

function summarise({ actions, optimal, lowerBound }: Design, subject: string, maxTargets: number): string {
  if (actions.length === 0) return `The graph's mask needs no new action to identify ${subject}.`;
  const capped = maxTargets < Infinity ? ` with at most ${counted(maxTargets, 'target')} each` : '';
  const proof = optimal
    ? 'No fewer will do.'
    : `At least ${lowerBound} are needed; the search could not settle whether fewer than ${actions.length} will do.`;
  return `${counted(actions.length, 'new action')}${capped} can identify ${subject}. ${proof}`;
}

function outcomeOf({ headline, sparsity, diagnostics }: Report, targets: readonly number[]): DesignPlan['after'] {
  const guarantee = sparsity?.guarantee;
  const guaranteed = uncovered(sparsity, targets) === 0 && !guarantee?.undecided;
  const faults = diagnostics.filter(({ severity }) => severity !== 'info').map(({ message }) => message);
  const remaining = [...new Set(guaranteed || !guarantee ? faults : withCauses(faults, guarantee))];
  const undecided = guarantee?.undecided ?? false;
  return { guaranteed, undecided, clean: guaranteed && remaining.length === 0, headline, remaining };
}

/** Puts first why the guarantee falls short. A warning that ends in a remedy already says so. */
function withCauses(faults: readonly string[], { reason, remedies }: Guarantee): string[] {
  const causes = faults.filter((fault) => remedies.some((remedy) => fault.includes(remedy)));
  const untold = remedies.filter((remedy) => !causes.some((cause) => cause.includes(remedy)));
  return [...(causes.length > 0 && untold.length === 0 ? [] : [reason]), ...untold, ...causes, ...faults];
}
