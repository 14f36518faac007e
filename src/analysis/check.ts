// From a model to its report: the one entry that the command line, the server and the library share.
import { readModel } from '../language/read-model.js';
import { Budget } from '../math/budget.js';
import type { ModelFiles } from '../model/model-files.js';
import type { Finding, Model } from '../model/model.js';
import { emptyDomainWarnings, undefinedWarnings } from './domain-warnings.js';
import { assumptionWarnings, claimFindings, latentNotes } from './findings.js';
import { headlineOf } from './headline.js';
import { locate } from './locate.js';
import { analyseMechanisms } from './mechanisms/analyse-mechanisms.js';
import type { Report } from './report.js';
import { checkMechanisms, sparsityReport } from './sparsity/analyse-sparsity.js';
import { deriveGraph, edgeConflicts } from './sparsity/edges.js';
import { Workbench } from './workbench.js';

export const DEFAULT_BUDGET_SECONDS = 10;

export interface CheckOptions {
  /** The name that the report carries. */
  readonly file: string;
  readonly seed?: number;
  /** For the whole check. */
  readonly budget?: Budget;
  /** A derivative of the generator below this fraction of its column's largest counts as zero. Overrides the model's. */
  readonly tolerance?: number;
  /** Whether a claim that is `unknown` is an error. */
  readonly strict?: boolean;
  /** The orders n of Type H_n to decide beside 2, 3 and those that claims name. */
  readonly orders?: readonly number[];
}

export function checkText(
  text: string,
  options: CheckOptions & { readonly files: ModelFiles },
): { report: Report; model: Model } {
  const budget = options.budget ?? Budget.ofSeconds(DEFAULT_BUDGET_SECONDS);
  const read = readModel(text, options.files);
  return { report: checkModel(text, read, { ...options, budget }), model: read.model };
}

export function checkModel(
  text: string,
  { model, findings }: { readonly model: Model; readonly findings: readonly Finding[] },
  options: CheckOptions,
): Report {
  const { file, seed = 0, budget = Budget.ofSeconds(DEFAULT_BUDGET_SECONDS), strict = false } = options;
  const bench = new Workbench(model, seed);
  const domainWarnings = [emptyDomainWarnings, undefinedWarnings].flatMap((find) => find(bench, budget.share(1 / 4)));
  const share = budget.share(model.generator ? 1 / 2 : 1);
  const graph =
    model.edges.length > 0 || model.latents.some(({ mean }) => mean) ? deriveGraph(bench, share) : undefined;
  const premises = graph && checkMechanisms(bench, graph, share);
  const mechanisms = model.generator && model.latents.length > 0 ? analyseMechanisms(bench, options, budget) : null;
  const sparsity =
    graph && premises ? sparsityReport(bench, graph, { ...premises, fullRank: mechanisms?.fullRank }) : null;

  const halves = { sparsity, mechanisms };
  const countErrors = (among: readonly Finding[]) => among.filter(({ severity }) => severity === 'error').length;
  const broken = countErrors(findings) > 0;
  const conflicts = graph ? edgeConflicts(model, graph) : [];
  // With a line missing, these would speak of a model that the author did not write.
  const results = broken
    ? []
    : [
        ...claimFindings(model, halves, strict),
        ...assumptionWarnings(model, halves, premises?.fixedVariance),
        ...domainWarnings,
        ...(sparsity ? latentNotes(sparsity) : []),
      ];
  return {
    file,
    ...headlineOf(sparsity, mechanisms, countErrors([...findings, ...conflicts])),
    broken,
    outOfTime: budget.ranOut,
    diagnostics: locate(text, [...findings, ...conflicts, ...results]),
    ...halves,
  };
}
