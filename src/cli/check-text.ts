// A report for a person: the verdict first, then the blocks and types with their reasons, then the diagnostics.
import { LINE_BREAK } from '../analysis/locate.js';
import { ignoredText } from '../analysis/mechanisms/tolerance.js';
import type { Diagnostic, MechanismsReport, Report, SparsityReport, TypeHReport, Verdict } from '../analysis/report.js';
import { explainBlock, explainLatent, isGuaranteed } from '../analysis/sparsity/explain.js';
import { counted, listed, rounded } from '../analysis/wording.js';
import type { CheckedFile } from '../workspace/check-file.js';
import { colours, paragraph, printable } from './terminal.js';

const MOST_BLOCKS = 12;
const SOURCE_WIDTH = 100;
const { bold, dim, green, yellow, red, cyan } = colours;
const MARKS = { holds: green('✓'), fails: red('✗'), unknown: yellow('?') };
const OUTCOMES = {
  good: MARKS.holds,
  partial: yellow('~'),
  bad: MARKS.fails,
  unknown: MARKS.unknown,
  error: MARKS.fails,
};
const SEVERITIES = { error: red, warning: yellow, info: cyan };

export function reportText({ report, text }: CheckedFile): string {
  const { sparsity, mechanisms, broken } = report;
  const lines = text?.split(LINE_BREAK);
  // The blocks say what the notes on single latents would.
  const diagnostics = report.diagnostics.filter(({ code }) => code !== 'not-identified');
  const sections = [
    [dim(printable(report.file)), paragraph(`${OUTCOMES[report.outcome]} `, report.headline, bold)],
    ...(sparsity && !broken ? [sparsityLines(sparsity)] : []),
    ...(mechanisms && !broken ? [mechanismsLines(mechanisms)] : []),
    ...diagnostics.map((diagnostic) => diagnosticLines(report, diagnostic, lines?.[diagnostic.line - 1])),
  ];
  return sections.map((section) => section.join('\n')).join('\n\n');
}

function sparsityLines(sparsity: SparsityReport): string[] {
  const { latents, guarantee, variability } = sparsity;
  const positions = new Map(latents.map((name, i) => [name, i]));
  const blocks = guarantee.blocks.map((block) => block.map((name) => positions.get(name)!));
  const mixed = blocks.filter(([first]) => !isGuaranteed(sparsity, first));
  const identified = blocks.filter(([first]) => isGuaranteed(sparsity, first));
  const some = (all: number[][], mark: string, explain: (block: number[]) => string, noun: string) => [
    ...all.slice(0, MOST_BLOCKS).map((block) => paragraph(`    ${mark} `, explain(block))),
    ...(all.length > MOST_BLOCKS
      ? [dim(`      and ${counted(all.length - MOST_BLOCKS, noun)}; --json lists them`)]
      : []),
  ];
  const byGraph =
    sparsity.identified.length > guarantee.identified.length
      ? [`The graph alone would identify ${listed(sparsity.identified)}.`]
      : [];
  const advice = mixed.length > 0 ? ["'untangle design' finds the fewest actions that identify the rest."] : [];
  return [
    `  ${bold('Mechanism sparsity')}`,
    ...some(
      identified,
      guarantee.undecided ? MARKS.unknown : MARKS.holds,
      ([latent]) => explainLatent(sparsity, latent),
      'more identified latent',
    ),
    ...some(mixed, OUTCOMES.partial, (block) => explainBlock(sparsity, block), 'more block'),
    '',
    `    Variability: ${Object.entries(variability)
      .map(([part, verdict]) => `${part} ${verdictText(verdict)}`)
      .join('   ')}`,
    paragraph(
      '    ',
      [...(guarantee.void || guarantee.uses.length < 2 ? [] : [guarantee.reason]), ...byGraph, ...advice].join(' '),
      dim,
    ),
  ];
}

function mechanismsLines({ factors, fullRank, types, global, interaction }: MechanismsReport): string[] {
  const conditions = ['independent', 'irreducible', 'separable', 'identifiable'] as const;
  const entries = Object.entries(types) as [string, Partial<TypeHReport>][];
  const cell = (verdict?: Verdict) =>
    verdict ? verdictText(verdict) + ' '.repeat(13 - evidenceText(verdict).length) : `${dim('·')}${' '.repeat(13)}`;
  // What a tolerance ignored is said once, below all verdicts.
  const reasonOf = ({ reason, ignored }: Verdict) =>
    ignored === undefined ? reason : reason.replace(` ${ignoredText(ignored)}`, '');
  const ignored = [fullRank, ...entries.flatMap(([, report]) => conditions.map((name) => report[name]))].flatMap(
    (verdict) => verdict?.ignored ?? [],
  );
  const explained = entries.flatMap(([type, report]) => {
    const [condition] = conditions.filter((name) => name !== 'identifiable' && report[name]?.status === 'fails');
    const open = conditions.find((name) => report[name]?.status === 'unknown');
    const verdict = report[condition ?? open ?? 'identifiable'];
    const isWorthSaying = verdict && (verdict.status !== 'holds' || type === 'M');
    return isWorthSaying ? [paragraph(`    ${MARKS[verdict.status]} ${type.padEnd(3)}`, reasonOf(verdict))] : [];
  });
  const { rhoPlus, rhoMinus } = types.S;
  const figures = [
    ...(ignored.length > 0 ? [ignoredText(Math.max(...ignored))] : []),
    ...(rhoPlus === null
      ? []
      : [`Sparsest Jacobian: ${rhoPlus} nonzeros unmixed${rhoMinus === null ? '' : `, ${rhoMinus} mixed`}.`]),
    ...(interaction && factors.length > 1 ? [`Compositional contrast: ${rounded(interaction.contrast, 3)}.`] : []),
  ];
  return [
    `  ${bold('Mechanistic independence')} ${dim(printable(`of ${listed(factors.map(({ name }) => name))}`))}`,
    dim(`    type  ${conditions.map((name) => name.padEnd(15)).join('')}`.trimEnd()),
    ...entries.map(([type, report]) =>
      `    ${type.padEnd(6)}${conditions.map((name) => cell(report[name])).join(' ')}`.trimEnd(),
    ),
    '',
    paragraph(`    ${MARKS[fullRank.status]} `, reasonOf(fullRank)),
    ...explained,
    ...(global.status === 'holds' || fullRank.status !== 'holds'
      ? []
      : [paragraph(`    ${MARKS[global.status]} `, global.reason)]),
    ...(figures.length > 0 ? [paragraph('    ', figures.join(' '), dim)] : []),
  ];
}

function verdictText(verdict: Verdict): string {
  return MARKS[verdict.status] + dim(evidenceText(verdict));
}

function evidenceText({ status, evidence }: Verdict): string {
  return ` ${status === 'unknown' ? status : evidence}`;
}

function diagnosticLines(
  { file }: Report,
  { severity, code, message, line, column, endLine, endColumn }: Diagnostic,
  source?: string,
): string[] {
  const paint = SEVERITIES[severity];
  const head = paragraph(`  ${bold(paint(severity === 'info' ? 'note' : severity))}: `, message);
  if (source === undefined) return [head];
  // A window around the place, since a matrix can be one very long line.
  const from = column > SOURCE_WIDTH - 20 ? column - 40 : 0;
  const shown = printable(source.slice(from, from + SOURCE_WIDTH));
  const width = (end: number) =>
    [
      ...shown
        .slice(0, end - 1 - from)
        .replace(/\p{M}/gu, '')
        .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '  '),
    ].length;
  const [start, end] = [width(column), width(endLine === line ? endColumn : Infinity)];
  const gutter = ' '.repeat(String(line).length);
  return [
    head,
    dim(`    ${printable(file)}:${line}:${column} [${code}]`),
    `    ${dim(`${line} |`)} ${shown}`,
    `    ${dim(`${gutter} |`)} ${' '.repeat(start)}${paint('^'.repeat(Math.max(1, end - start)))}`,
  ];
}
