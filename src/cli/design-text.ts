import type { DesignPlan } from '../analysis/design/plan-design.js';
import { counted, listed } from '../analysis/wording.js';
import { applyEdits } from '../language/edits.js';
import { isGraphFile } from '../workspace/model-paths.js';
import { colours, paragraph, printable } from './terminal.js';

export interface Setting {
  readonly file: string;
  /** Before the edits. */
  readonly text: string;
  /** How a graph file was read. */
  readonly notes: readonly string[];
  readonly written: boolean;
}

type Row = DesignPlan['inserted'][number];

const LEVELS =
  'An action with m targets needs m + 1 levels, with effects on the targets that are linearly independent. ' +
  'If you can only switch a shift on and off, use --max-targets 1.';

/** The design for a person: the minimum, what else is needed, the edits, and how the edited model checks. */
export function designText(plan: DesignPlan, setting: Setting): string {
  const canWrite = plan.edits.length > 0 && !setting.written && !isGraphFile(setting.file);
  const sections = [
    setting.notes.map((note) => paragraph('', note, colours.dim)),
    ...actionSections(plan),
    ...editSections(plan, setting),
    outcomeSection(plan),
    canWrite ? [colours.dim('Run again with --write to make these changes.')] : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

function actionSections({ summary, actions, levels, needs, inserted }: DesignPlan): string[][] {
  const isMinimum = JSON.stringify(inserted.map(({ targets }) => targets)) === JSON.stringify(actions);
  const minimum = isMinimum
    ? inserted
    : actions.map((targets, k) => ({ name: `${k + 1}.`, targets, levels: levels[k] }));
  return [
    [paragraph('', summary, colours.bold)],
    table(minimum),
    needs.length > 0 ? [colours.bold('The guarantee needs more:'), ...bullets(needs)] : [],
    isMinimum ? [] : [`That makes ${counted(inserted.length, 'new action')} in all:`, '', ...table(inserted)],
    inserted.some((action) => action.levels > 2) ? [paragraph('', LEVELS)] : [],
  ];
}

function table(rows: readonly Row[]): string[] {
  const nameWidth = Math.max(...rows.map(({ name }) => name.length));
  const levelsWidth = Math.max(...rows.map(({ levels }) => String(levels).length));
  return rows.map(({ name, levels, targets }) =>
    paragraph(
      `  ${colours.cyan(name.padEnd(nameWidth))}  ${String(levels).padStart(levelsWidth)} levels  `,
      listed(targets, 12),
    ),
  );
}

/** Lines that change are shown whole, as they will read. New ones are neither indented nor wrapped, for pasting. */
function editSections({ edits, lines }: DesignPlan, { file, text, written }: Setting): string[][] {
  const inPlace = lines.length > 0 ? edits.slice(0, -1) : edits;
  const [before, after] = [text, applyEdits(text, inPlace)].map((version) => version.split(/\r\n?|\n/));
  const unchanged = new Set(before);
  const changed = after.flatMap((line, k) =>
    unchanged.has(line) ? [] : `${colours.dim(String(k + 1).padStart(5))}  ${printable(line)}`,
  );
  const place = printable(isGraphFile(file) ? `the model that 'untangle import' makes of ${file}` : file);
  const titled = (title: string, body: string[]) => (body.length > 0 ? [[colours.bold(title)], body] : []);
  return [
    ...titled(`These lines of ${place} ${written ? 'now' : 'must'} read:`, changed),
    ...titled(
      `${written ? 'Added' : 'Add'} at the end of ${place}:`,
      lines.map((line) => colours.green(printable(line))),
    ),
  ];
}

function outcomeSection({ edits, after: { guaranteed, undecided, clean, headline, remaining } }: DesignPlan): string[] {
  const subject = edits.length > 0 ? 'With these changes, the model' : 'The model';
  if (clean) return [paragraph('', `${subject} checks clean. ${headline}`, colours.green)];
  const doubt = undecided ? 'is undecided, which a larger --budget may change:' : 'still lacks the guarantee:';
  const verdict = guaranteed ? 'has the guarantee. The check still notes this:' : doubt;
  return [colours.yellow(`${subject} ${verdict}`), ...bullets(remaining)];
}

function bullets(sentences: readonly string[]): string[] {
  return sentences.map((sentence) => paragraph('  - ', sentence));
}
