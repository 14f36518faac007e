// Quick fixes for what the analysis finds. Their titles say what an edit does to the model's claims.
import type { MechanismsReport, TypeReport, Verdict } from '../../analysis/report.js';
import { listed } from '../../analysis/wording.js';
import { applyEdits } from '../../language/edits.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind } from '../../language/syntax/tree.js';
import type { Claim, IndependenceType } from '../../model/model.js';
import { touches } from '../features/lookup.js';
import type { Analyst } from '../worker/analyst.js';
import type { Jobs, ModelFix } from '../worker/jobs.js';
import { designFix } from './design.js';
import { regroupings } from './regroup-factors.js';

type Types = MechanismsReport['types'];
type TypeClaim = Exclude<Claim, { kind: 'identified' }>;

/** Each fix gets a fifth of the budget, since someone is waiting for the light bulb. */
const secondsFor = ({ input }: Analyst) => input.settings.budget / 5;

export function modelFixes(analyst: Analyst, { at, findings, types }: Jobs['fixes'][0]): ModelFix[] {
  const unidentified = findings.filter(({ data }) => Array.isArray(data?.latents));
  const targets = [...new Set(unidentified.flatMap(({ data }) => data!.latents as string[]))];
  const design = targets.length > 0 ? designFix(analyst, targets, secondsFor(analyst)) : undefined;
  const fixes: ModelFix[] = design ? [{ ...design, answers: unidentified[0] }] : [];
  if (!types) return fixes;

  const reading = analyst.read();
  for (const claim of reading.model.claims) {
    const answers = findings.find(({ code, span }) => code === 'unmet-claim' && span.start === claim.span.start);
    if (!answers || claim.kind === 'identified') continue;
    fixes.push(...fixesForClaim(analyst, reading, claim, types).map((fix) => ({ ...fix, answers })));
  }
  if (ofKind(reading.source.statements, 'factor').some((statement) => touches(statement, at)))
    fixes.push(...fixesForFactors(analyst, reading, types));
  return fixes;
}

/** Those that leave the claim met come first, and the others say what remains. */
function fixesForClaim(analyst: Analyst, reading: Reading, claim: TypeClaim, types: Types): ModelFix[] {
  const checked = regroupings(reading, types[claim.type]).flatMap(({ title, edits }) => {
    const after = typesAfter(analyst, edits);
    const verdict = after && verdictOn(claim, after);
    if (!verdict) return [];
    const remains = {
      holds: '',
      fails: `. Not enough alone: ${verdict.reason.replace(/\.$/, '')}`,
      unknown: '. The claim is then undecided',
    }[verdict.status];
    const caveats = remains + claimsLost(reading, types, after);
    return { title: title + caveats, edits, isMet: caveats === '' };
  });
  return checked.sort((a, b) => Number(b.isMet) - Number(a.isMet));
}

/** On a `factor` statement, what each type would regroup, whether or not it is claimed. */
function fixesForFactors(analyst: Analyst, reading: Reading, types: Types): ModelFix[] {
  const offers = new Map<string, { edits: ModelFix['edits']; types: string[] }>();
  for (const type of Object.keys(types) as IndependenceType[]) {
    for (const { title, edits } of type === 'O' ? [] : regroupings(reading, types[type])) {
      offers.set(title, { edits, types: [...(offers.get(title)?.types ?? []), type] });
    }
  }
  return [...offers].flatMap(([title, { edits, types: names }]) => {
    const after = claimsMet(reading, types).length > 0 ? typesAfter(analyst, edits) : types;
    return after ? { title: `${title} (Type ${names.join(', ')})${claimsLost(reading, types, after)}`, edits } : [];
  });
}

/** `undefined` if the edits leave the text with an error. */
function typesAfter(analyst: Analyst, edits: ModelFix['edits']): Types | undefined {
  const { broken, mechanisms } = analyst.check(
    analyst.read(applyEdits(analyst.input.text, edits)),
    secondsFor(analyst),
  );
  return broken ? undefined : mechanisms?.types;
}

function verdictOn({ kind, type }: TypeClaim, types: Types): Verdict | undefined {
  return (types[type] as Partial<TypeReport> | undefined)?.[kind];
}

function claimsMet({ model }: Reading, types: Types): TypeClaim[] {
  const claims = model.claims.filter((claim) => claim.kind !== 'identified');
  return claims.filter((claim) => verdictOn(claim, types)?.status === 'holds');
}

/** One type's best grouping can be wrong for another. */
function claimsLost(reading: Reading, before: Types, after: Types): string {
  const lost = claimsMet(reading, before).filter((claim) => verdictOn(claim, after)?.status === 'fails');
  return lost.length > 0 ? `. This breaks ${listed(lost.map(({ kind, type }) => `'expect ${kind} ${type}'`))}` : '';
}
