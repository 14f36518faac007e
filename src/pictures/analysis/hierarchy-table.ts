import type { MechanismsReport, TypeHReport, TypeSReport, IndependenceReport, Verdict } from '../../analysis/report.js';
import { icon } from '../icons.js';
import { markup, type Markup } from '../markup.js';
import { CONDITION_WORDS, typeWords } from './type-words.js';
import { toneOf } from './verdict-markup.js';

export interface TypeRow {
  readonly type: string;
  readonly report: IndependenceReport & Partial<TypeSReport & TypeHReport>;
  /** The lines of the tree to the left of the name, one a level. */
  readonly branches: readonly ('through' | 'fork' | 'last' | 'last dotted' | 'blank')[];
}

const COLUMNS = ['independent', 'irreducible', 'separable', 'identifiable'] as const;
const EVIDENCE_SIGNS = { exact: '', none: '', sampled: '*', approximate: '~' };

/** The types as a tree, in which each independence implies those under it. */
export function typeRows({ types }: MechanismsReport): TypeRow[] {
  const orders = Object.keys(types).flatMap((type) => (type.startsWith('H') ? [Number(type.slice(1))] : []));
  const higher = orders
    .sort((a, b) => a - b)
    .map((order, depth): TypeRow => {
      const indent = Array.from({ length: Math.max(0, depth - 1) }, () => 'blank' as const);
      const branches: TypeRow['branches'] = depth === 0 ? ['fork'] : ['through', ...indent, 'last'];
      return { type: `H${order}`, report: types[`H${order}`], branches };
    });
  return [
    { type: 'D', report: types.D, branches: [] },
    { type: 'S', report: types.S, branches: ['fork'] },
    { type: 'M', report: types.M, branches: ['through', 'last dotted'] },
    ...higher,
    { type: 'O', report: types.O, branches: ['last'] },
  ];
}

/** A type that does not apply is no fault, so a failure is not coloured. */
export function verdictLook(verdict: Verdict, isProvisional: boolean) {
  if (isProvisional && verdict.status === 'holds')
    return { tone: 'partial', sign: icon('warning', 'with a proviso'), word: 'only if' };
  const word = { holds: 'yes', fails: 'no', unknown: 'unknown' }[verdict.status];
  return { tone: toneOf(verdict, true), sign: icon(verdict.status, verdict.status), word };
}

/** Types against conditions. */
export function hierarchyTable(rows: readonly TypeRow[], isProvisional: boolean): Markup {
  const header = COLUMNS.map((column) => {
    const { title, meaning } = CONDITION_WORDS[column];
    return markup`<th scope="col" data-tip="${meaning}"><span>${title}</span></th>`;
  });
  const body = rows.map(({ type, report, branches }) => {
    const { nickname, meaning } = typeWords(type);
    const cells = COLUMNS.map((column) => {
      const verdict = report[column];
      if (!verdict) return markup`<td></td>`;
      const id = `type-${type}-${column}`;
      const { tone, sign, word } = verdictLook(verdict, isProvisional && column === 'identifiable');
      return markup`<td><button id="${id}-cell" class="${tone}" data-open="${id}"
        data-tip="${verdict.reason}" aria-label="Type ${type}, ${column}: ${word}, ${verdict.evidence}">
        ${sign}<span>${word}</span>
        ${EVIDENCE_SIGNS[verdict.evidence]}
      </button></td>`;
    });
    return markup`<tr${!isProvisional && report.identifiable?.status === 'holds' && markup` class="identifies"`}>
      <th scope="row" data-tip="${meaning}"><div>${branches.map((branch) => markup`<i class="${branch}"></i>`)}
      <p><b>${type}</b> <span class="muted">${nickname}</span></p></div></th>${cells}</tr>`;
  });
  const evidence = new Set(rows.flatMap(({ report }) => COLUMNS.map((column) => report[column]?.evidence)));
  return markup`<table class="hierarchy"><thead><tr><th scope="col">Type</th>${header}</tr></thead>
    <tbody>${body}</tbody></table>
    <p class="muted note">Each kind of independence implies those under it; the dotted step holds only in the sparsest
    basis. Choose a cell for its reason.${evidence.has('sampled') && ' * Seen at random points, not proved.'}
    ${evidence.has('approximate') && ' ~ Approximate: small derivatives count as zero.'}</p>`;
}
