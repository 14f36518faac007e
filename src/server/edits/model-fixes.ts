// Quick fixes for what the analysis finds. Each is applied and checked before it is offered.
import type { MechanismsReport, TypeReport } from '../../analysis/report.js';
import { applyEdits } from '../../language/edits.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind } from '../../language/syntax/tree.js';
import type { Claim, IndependenceType } from '../../model/model.js';
import { touches } from '../features/lookup.js';
import type { Analyst } from '../worker/analyst.js';
import type { Jobs, ModelFix } from '../worker/jobs.js';
import { designFix } from './design.js';
import { regroupings } from './regroup-factors.js';

/** For each fix, since someone is waiting for the light bulb. */
const SECONDS = 2;

export function modelFixes(analyst: Analyst, { at, findings, types }: Jobs['fixes'][0]): ModelFix[] {
  const unidentified = findings.filter(({ data }) => Array.isArray(data?.latents));
  const targets = [...new Set(unidentified.flatMap(({ data }) => data!.latents as string[]))];
  const design = targets.length > 0 ? designFix(analyst, targets, SECONDS) : undefined;
  const fixes: ModelFix[] = design ? [{ ...design, answers: unidentified[0] }] : [];
  if (!types) return fixes;

  const reading = analyst.read();
  for (const claim of reading.model.claims) {
    const answers = findings.find(({ code, span }) => code === 'unmet-claim' && span.start === claim.span.start);
    if (!answers || claim.kind === 'identified') continue;
    fixes.push(...fixesForClaim(analyst, reading, claim, types[claim.type]).map((fix) => ({ ...fix, answers })));
  }
  if (ofKind(reading.source.statements, 'factor').some((statement) => touches(statement, at)))
    fixes.push(...fixesForFactors(reading, types));
  return fixes;
}

/** Those that leave the claim met come first, and the others say what remains. */
function fixesForClaim(
  analyst: Analyst,
  reading: Reading,
  { kind, type }: Exclude<Claim, { kind: 'identified' }>,
  results: Partial<TypeReport>,
): ModelFix[] {
  const checked = regroupings(reading, results).flatMap(({ title, edits }) => {
    const { broken, mechanisms } = analyst.check(analyst.read(applyEdits(reading.source.text, edits)), SECONDS);
    const verdict = (mechanisms?.types[type] as Partial<TypeReport> | undefined)?.[kind];
    if (broken || !verdict) return [];
    const remains =
      verdict.status === 'fails'
        ? `. Not enough alone: ${verdict.reason}`
        : verdict.status === 'unknown'
          ? '. The claim is then undecided'
          : '';
    return { title: title + remains, edits, isMet: remains === '' };
  });
  return checked.sort((a, b) => Number(b.isMet) - Number(a.isMet));
}

/** On a `factor` statement, what each type would regroup, whether or not it is claimed. */
function fixesForFactors(reading: Reading, types: MechanismsReport['types']): ModelFix[] {
  const offers = new Map<string, { edits: ModelFix['edits']; types: string[] }>();
  for (const type of Object.keys(types) as IndependenceType[]) {
    for (const { title, edits } of type === 'O' ? [] : regroupings(reading, types[type])) {
      offers.set(title, { edits, types: [...(offers.get(title)?.types ?? []), type] });
    }
  }
  return [...offers].map(([title, offer]) => ({
    title: `${title} (Type ${offer.types.join(', ')})`,
    edits: offer.edits,
  }));
}
