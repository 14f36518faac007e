import { mechanismsHeadline } from '../../analysis/headline.js';
import type { MechanismsReport, Report, Verdict } from '../../analysis/report.js';
import { capitalised, listed } from '../../analysis/wording.js';
import { describeKind, type Binding } from '../../language/binding.js';
import { CONSTANTS, FUNCTIONS, isFunctionName } from '../../language/builtin-names.js';
import { elementName } from '../../language/names.js';
import type { Source } from '../../language/read-model.js';
import { plainSpelling, tokenSpan } from '../../language/syntax/tokens.js';
import type { Name } from '../../language/syntax/tree.js';
import { getBit } from '../../math/bit-matrix.js';
import type { Span } from '../../model/model.js';
import type { Checked } from '../worker/jobs.js';
import { LatentStatus, positionsOf, settledReport } from './latent-status.js';
import { nameAt, statementAt, tokensAround } from './lookup.js';
import type { Paragraph } from './markdown.js';
import { KEYWORDS, TYPES } from './vocabulary.js';

interface HoverText {
  readonly span: Span;
  readonly paragraphs: readonly Paragraph[];
}

/** Without `checked`, it says what the text alone shows. */
export function hoverAt(source: Source, offset: number, checked?: Checked): HoverText | undefined {
  const name = nameAt(source, offset);
  if (name) {
    const paragraphs = name.binding ? describeBinding(source, name, name.binding, checked) : describeBuiltIn(name.text);
    return paragraphs && { span: name, paragraphs };
  }
  const statement = statementAt(source, offset);
  if (statement && 'type' in statement && offset >= statement.type.start && offset <= statement.type.end) {
    const type = statement.type.text.toUpperCase().replace('_', '');
    const results = checked && !checked.pending && settledReport(checked)?.mechanisms?.types[type as 'D'];
    const verdict: Verdict | undefined = results ? results[statement.kind] : undefined;
    const paragraphs = [
      TYPES[type],
      verdict && `${capitalised(statement.kind)}: ${verdict.status}. ${verdict.reason}`,
      verdict?.remedy,
    ];
    const known = paragraphs.filter((paragraph) => paragraph !== undefined);
    return known.length > 0 ? { span: statement.type, paragraphs: known } : undefined;
  }
  const token = statement && tokensAround(source, offset).findLast(({ startOffset }) => startOffset <= offset);
  const word = token && offset <= tokenSpan(token).end ? plainSpelling(token).toLowerCase() : '';
  if (!token || !Object.hasOwn(KEYWORDS, word)) return undefined;
  const { usage, meaning } = KEYWORDS[word as keyof typeof KEYWORDS];
  return { span: tokenSpan(token), paragraphs: [meaning, { code: usage }] };
}

function describeBuiltIn(name: string): Paragraph[] | undefined {
  if (CONSTANTS.has(name)) return [CONSTANTS.get(name)!];
  return isFunctionName(name) ? [{ code: FUNCTIONS[name].usage }, FUNCTIONS[name].meaning] : undefined;
}

function describeBinding(source: Source, use: Name, binding: Binding, checked?: Checked): Paragraph[] | undefined {
  if (binding.kind === 'broken') return undefined;
  const fact = checked?.facts.get(binding.name.start);
  const paragraphs: Paragraph[] = [
    {
      code: fact?.value
        ? `param ${slice(source, binding.name)} =${fact.value.includes('\n') ? '\n' : ' '}${fact.value}`
        : declarationOf(source, binding),
    },
    fact?.summary ?? `${capitalised(describeKind(binding))}.`,
    ...(binding.kind === 'local' ? [] : commentOn(source, binding.statements[0])),
  ];
  const report = checked && settledReport(checked);
  if (!checked || (checked.pending && !report))
    return binding.kind === 'latent' ? [...paragraphs, 'Still checking…'] : paragraphs;
  if (!report || !fact) return paragraphs;
  const variables =
    binding.kind === 'latent' ? (report.sparsity ?? report.mechanisms)?.latents : report.sparsity?.actions;
  const members = variables ? selected(source, use, positionsOf(fact), variables) : [];
  if (binding.kind === 'action') paragraphs.push(...describeActions(report, members));
  if (binding.kind === 'latent' && report.sparsity)
    paragraphs.push(...new LatentStatus(report.sparsity).sentences(members));
  if (binding.kind === 'latent' && report.mechanisms) paragraphs.push(...describeFactorsOf(report.mechanisms, members));
  if (report.mechanisms && !checked.pending && ['latent', 'factor', 'observe'].includes(binding.kind)) {
    paragraphs.push(mechanismsHeadline(report.mechanisms).headline);
  }
  return paragraphs;
}

/** Where the name is followed by a literal index or range, those elements alone. */
function selected({ text }: Source, use: Name, all: readonly number[], names: readonly string[]): readonly number[] {
  const match = /^\s*\[\s*(\d+(?:\s*,\s*\d+)*)\s*(?:\.\.\s*(\d+)\s*)?\]/.exec(text.slice(use.end, use.end + 60));
  if (!match || use === use.binding?.name) return all;
  const name = elementName(use.text, match[1].split(',').map(Number));
  const from = all.findIndex((position) => names[position] === name);
  return from < 0 ? all : all.slice(from, Math.max(from + 1, Number(match[2] ?? 0)));
}

function describeActions({ sparsity }: Report, actions: readonly number[]): string[] {
  if (!sparsity) return [];
  const children = sparsity.latents.filter((_, child) =>
    actions.some((action) => getBit(sparsity.action, child, action)),
  );
  const subject = actions.length === 1 ? `${sparsity.actions[actions[0]]} acts` : 'They act';
  return [`${subject} on ${children.length > 0 ? listed(children) : 'no latent'}.`];
}

function describeFactorsOf({ latents, factors }: MechanismsReport, members: readonly number[]): string[] {
  const names = new Set(members.map((member) => latents[member]));
  const groups = factors.filter(
    (factor) => factor.latents.length > 1 && factor.latents.some((name) => names.has(name)),
  );
  if (groups.length !== 1)
    return groups.length === 0 ? [] : [`In the factors ${listed(groups.map(({ name }) => name))}.`];
  return [`The factor ${groups[0].name} groups ${listed(groups[0].latents)}.`];
}

const MOST_SHOWN = 400;

function declarationOf(source: Source, { name, kind, statements: [statement] }: Binding): string {
  const loop = kind === 'local' && statement.loops.find(({ variable }) => variable === name);
  if (kind === 'local') return loop ? `for ${slice(source, loop)}` : slice(source, name);
  if (!('names' in statement)) return slice(source, statement);
  const target = statement.names.find((candidate) => candidate.name === name)!;
  return `${kind} ${slice(source, target)}${statement.domain ? ` ${slice(source, statement.domain)}` : ''}`;
}

/** The comment at the end of a declaration's line. */
function commentOn({ text }: Source, { end }: Span): string[] {
  const comment = /^[ \t;]*#+[ \t]*(\S.*)/.exec(text.slice(end, end + MOST_SHOWN));
  return comment ? [comment[1]] : [];
}

function slice({ text }: Source, { start, end }: Span): string {
  return end - start > MOST_SHOWN ? `${text.slice(start, start + MOST_SHOWN)} …` : text.slice(start, end);
}
