import type { Span } from '../../model/model.js';
import type { Checker } from '../checker.js';
import { textFixes } from '../edits/text-fixes.js';
import type { Revision } from '../revision.js';
import type { Checked, ModelFix } from '../worker/jobs.js';
import { touches } from './lookup.js';

/** The fixes on offer at a place, the best first. Those that need the model evaluated come from a worker. */
export async function quickFixes(
  checker: Checker,
  revision: Revision,
  { findings, report }: Checked,
  at: Span,
  signal: AbortSignal,
): Promise<ModelFix[]> {
  const here = findings.filter(({ span }) => touches(span, at));
  const ofText = here.flatMap((finding) => textFixes(revision.source, finding));
  if (!report || report.broken) return ofText;
  const onFactor =
    report.mechanisms &&
    revision.source.statements.some((statement) => statement.kind === 'factor' && touches(statement, at));
  if (here.length === 0 && !onFactor) return [];
  const ofModel = await checker.request(
    'fixes',
    revision,
    { at, findings: here, types: report.mechanisms?.types },
    signal,
  );
  return [...ofText, ...(ofModel ?? [])];
}
