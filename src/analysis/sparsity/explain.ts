// Sentences about one latent, cell, edge or block, worked out from the report when someone asks. There are too many of
// them to store. Latents and actions are positions in the report's lists.
import { getBit, onesInRow, wordsPerRow, type BitMatrix } from '../../math/bit-matrix.js';
import type { SparsityReport } from '../report.js';
import { agreeing, listed } from '../wording.js';
import { standsAlone } from './mask.js';

/** What one latent has and another lacks, which forces a zero of the mask. */
export interface Separation {
  readonly kind: 'parent' | 'child' | 'action';
  /** A position among the latents, or among the actions. */
  readonly index: number;
  readonly name: string;
}

type Graphs = Pick<SparsityReport, 'latents' | 'actions' | 'time' | 'action'>;

/** Why true `latent` cannot depend on learned `other`, by the given parts of the graph; `undefined` where it can. */
export function separation(
  { latents, actions, time, action }: Graphs,
  latent: number,
  other: number,
  parts: readonly ('time' | 'action')[] = ['time', 'action'],
): Separation | undefined {
  const byAction = parts.includes('action') ? firstDifference(action, latent, other) : -1;
  if (byAction >= 0) return { kind: 'action', index: byAction, name: actions[byAction] };
  if (!parts.includes('time')) return undefined;
  const parent = firstDifference(time, latent, other);
  if (parent >= 0) return { kind: 'parent', index: parent, name: latents[parent] };
  const child = latents.findIndex((_, row) => getBit(time, row, latent) && !getBit(time, row, other));
  return child >= 0 ? { kind: 'child', index: child, name: latents[child] } : undefined;
}

export function isGuaranteed({ guarantee }: SparsityReport, latent: number): boolean {
  return !guarantee.void && standsAlone(guarantee.mask, latent);
}

/** The other latents whose learned versions this one may depend on, by the guarantee. */
export function mayMixWith({ guarantee }: SparsityReport, latent: number): number[] {
  return onesInRow(guarantee.mask, latent).filter((other) => other !== latent);
}

/** Whether the latent is guaranteed to be identified, and why or why not. */
export function explainLatent(report: SparsityReport, latent: number): string {
  if (!isGuaranteed(report, latent)) return explainBlock(report, [latent]);
  const marks = neighbourhood(report, latent);
  const because = report.latents.length === 1 ? 'it is the only latent' : `no other latent ${marks}`;
  return `${report.latents[latent]} is identified${report.guarantee.undecided ? ' if the undecided conditions hold' : ''}: ${because}.`;
}

/** Why these latents, all of one block of the guarantee, are not guaranteed to be identified. */
export function explainBlock(report: SparsityReport, members: readonly number[]): string {
  const names = members.map((member) => report.latents[member]);
  const subject = `${listed(names)} ${agreeing(names, 'is', 'are')} not guaranteed to be identified`;
  if (report.guarantee.void) return `${subject}. ${report.guarantee.reason}`;
  const inside = new Set(members);
  const outside = mayMixWith(report, members[0]).filter((other) => !inside.has(other));
  const partners = [...(members.length > 1 ? ['each other'] : []), ...outside.map((other) => report.latents[other])];
  return `${subject}: ${agreeing(names, 'it', 'they')} may mix with ${listed(partners)}. ${whyMixed(report, members, outside)}`;
}

function whyMixed(report: SparsityReport, members: readonly number[], outside: readonly number[]): string {
  const [first] = members;
  if (mayMixWith(report, first).some((other) => !getBit(report.mask, first, other))) return report.guarantee.reason;
  const marks = neighbourhood(report, first);
  if (marks === '') return report.guarantee.reason;
  const all = [...members, ...outside];
  return `Nothing sets ${agreeing(members, 'it', 'them')} apart: ${all.length === 2 ? 'each of the two' : 'each of these'} ${marks}.`;
}

/** One cell of the graph's mask: whether true `latent` may depend on learned `other`. */
export function explainMaskCell(report: SparsityReport, latent: number, other: number): string {
  const [a, b] = [report.latents[latent], report.latents[other]];
  if (latent === other) return `${a} depends on its own learned version, up to scale and shift.`;
  const reason = separation(report, latent, other);
  if (!reason) {
    const oneWay = getBit(report.mask, other, latent) ? '' : ' The reverse is ruled out.';
    return `${a} may depend on learned ${b}: ${b} has every parent, child and action that ${a} has.${oneWay}`;
  }
  const because =
    reason.kind === 'child'
      ? `${a} acts on ${reason.name} and ${b} does not`
      : `${reason.name} acts on ${a} but not on ${b}`;
  if (!getBit(report.guarantee.mask, latent, other)) return `${a} cannot depend on learned ${b}: ${because}.`;
  return `The graph would keep ${a} apart from learned ${b}, since ${because}, but that is not guaranteed. ${report.guarantee.reason}`;
}

/** One cell of G^z or G^a. */
export function explainEdge(report: Graphs, kind: 'time' | 'action', child: number, parent: number): string {
  const verb = getBit(report[kind], child, parent) ? 'acts' : 'does not act';
  return kind === 'time'
    ? `${report.latents[parent]} ${verb} on ${report.latents[child]} from one step to the next.`
    : `The action ${report.actions[parent]} ${verb} on ${report.latents[child]}.`;
}

/** `is moved by push, follows ball and acts on arm`, from the parts that the guarantee uses. */
function neighbourhood({ latents, actions, time, action, guarantee }: SparsityReport, latent: number): string {
  const phrase = (part: 'time' | 'action', verb: string, names: () => string[]) => {
    const found = guarantee.uses.includes(part) ? names() : [];
    return found.length === 0 ? [] : [`${verb} ${listed(found, 4)}`];
  };
  const phrases = [
    ...phrase('action', 'is moved by', () => onesInRow(action, latent).map((index) => actions[index])),
    ...phrase('time', 'follows', () => onesInRow(time, latent).map((index) => latents[index])),
    ...phrase('time', 'acts on', () => latents.filter((_, child) => getBit(time, child, latent))),
  ];
  return phrases.length < 2 ? phrases.join('') : `${phrases.slice(0, -1).join(', ')}, and ${phrases.at(-1)}`;
}

/** The first column where one row has a one and another has not, or -1. */
function firstDifference(matrix: BitMatrix, has: number, lacks: number): number {
  const width = wordsPerRow(matrix);
  for (let w = 0; w < width; w++) {
    const word = matrix.words[has * width + w] & ~matrix.words[lacks * width + w];
    if (word !== 0) return 32 * w + 31 - Math.clz32(word & -word);
  }
  return -1;
}
