// A sweep file's text to every combination of settings that it stands for.
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, type Document, type Node } from 'yaml';
import { closestName } from '../../language/names.js';
import { range } from '../../math/partition.js';
import { sizeOf, sum } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import { DEFAULT_VALUE } from './sweep-files.js';

const MAX_RUNS = 10_000;
/** Before the name of a model's param, in the key of a choice. */
export const PARAM = 'set.';

/** The options of `train` by their long names: a `flag` is on or off, and `words` takes several at once. */
export type OptionKinds = ReadonlyMap<string, 'value' | 'flag' | 'words'>;

/** One value of one setting. */
export interface Choice {
  /** `model`, an option's long name, or `PARAM` and a param's name. */
  readonly key: string;
  /** As it was typed. */
  readonly label: string;
  /** What `train` is given for it, which is nothing for a default. */
  readonly args: readonly string[];
  /** Where it stands in the text. */
  readonly line: number;
  readonly offset: number;
}

type Axes = Map<string, Choice[]>;

const RANGE = /^(\d{1,15})\s*\.\.\s*(\d{1,15})(?:\s+by\s+([1-9]\d*))?$/;
const EXAMPLE = 'such as `model: arm.ident` and `seed: 0..4`';

export function readGrid(text: string, file: string, options: OptionKinds): Choice[][] {
  return new GridReader(text, file, options).combinations();
}

class GridReader {
  private readonly lines = new LineCounter();
  private readonly document: Document.Parsed;

  constructor(
    text: string,
    private readonly file: string,
    private readonly options: OptionKinds,
  ) {
    // Every value stays text, for train's own parsers to read as they would on the command line.
    const settings = { schema: 'failsafe', lineCounter: this.lines, prettyErrors: false, uniqueKeys: false };
    // Text that was pasted from a page may have spaces that only look like YAML's.
    this.document = parseDocument(text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '), settings);
    const [error] = this.document.errors;
    if (!error) return;
    const advice = `Write one setting a line, indented by spaces, ${EXAMPLE}.`;
    throw this.fault(error.pos[0], `This is not valid YAML: ${error.message}. ${advice}`);
  }

  combinations(): Choice[][] {
    const { contents } = this.document;
    const cases: Axes[] = [];
    const common = this.axes(contents, (list) => {
      if (!isSeq(list) || list.items.length === 0) {
        throw this.fault(list, '`cases` is a list, with a dash before each case: `- { estimator: fast, edges: 5 }`.');
      }
      for (const item of list.items) cases.push(this.axes(this.resolved(item)));
    });
    const grids = (cases.length > 0 ? cases : [new Map() as Axes]).map((own) => [
      ...new Map([...common, ...own]).values(),
    ]);
    const count = sum(grids.map((axes) => sizeOf(axes.map((axis) => axis.length))));
    if (count > MAX_RUNS) throw this.tooMany(contents, count);
    return grids.flatMap((axes) =>
      axes.reduce<Choice[][]>((heads, axis) => heads.flatMap((head) => axis.map((choice) => [...head, choice])), [[]]),
    );
  }

  private axes(map: Node | null, readCases?: (list: Node | null) => void): Axes {
    if (!isMap(map)) throw this.fault(map, `Expected settings, each with a colon and a space, ${EXAMPLE}.`);
    const axes: Axes = new Map();
    const seen = new Set<string>();
    const once = (key: string, node: Node | null) => {
      if (seen.has(key)) throw this.fault(node, `\`${key}\` is given twice. Several values go in one list: [a, b].`);
      seen.add(key);
      return key;
    };
    for (const { name, typed, value } of this.entries(map.items)) {
      const key = once(this.keyOf(typed, name), name);
      if (key === 'cases') {
        if (!readCases) throw this.fault(name, 'A case cannot have cases of its own.');
        readCases(value);
      } else if (key === 'set') {
        if (!isMap(value)) throw this.fault(name, "`set` gives the model's params by name: `set: { slots: [2, 3] }`.");
        for (const param of this.entries(value.items)) {
          const paramKey = once(PARAM + param.typed, param.name);
          axes.set(paramKey, this.axis(paramKey, param.name, param.value));
        }
      } else {
        if (/seeds$/i.test(typed) && isScalar(value) && /^\d+$/.test(this.text(value))) {
          throw this.fault(value, `A count or one seed? Write \`${key}: 0..4\` for five, or \`${key}: 5\` for one.`);
        }
        axes.set(key, this.axis(key, name, value));
      }
    }
    return axes;
  }

  private entries(pairs: readonly { key: unknown; value: unknown }[]) {
    return pairs.map(({ key, value }) => {
      const name = this.resolved(key);
      return { name, typed: this.text(name), value: this.resolved(value) };
    });
  }

  /** Takes `edges-time` also as `--edges-time`, `edges_time` or `edgesTime`, and `seed` also as `Seeds`. */
  private keyOf(typed: string, node: Node | null): string {
    const known = ['model', 'set', 'cases', ...this.options.keys()];
    const letters = (name: string) => name.toLowerCase().replace(/[-_\s]/g, '');
    const spelled = (word: string) => known.find((name) => letters(name) === word);
    const key = spelled(letters(typed)) ?? spelled(letters(typed).replace(/s$/, ''));
    if (key) return key;
    const close = closestName(typed, known);
    const advice = close
      ? `Did you mean \`${close}\`?`
      : "A sweep takes `model`, `set` for the model's params, `cases`, and the settings of `untangle train --help`.";
    throw this.fault(node, `\`${typed}\` is not a setting of a sweep. ${advice}`);
  }

  private axis(key: string, name: Node | null, value: Node | null): Choice[] {
    const isOneList = this.options.get(key) === 'words' && isSeq(value) && !value.items.some(isSeq);
    const items = isSeq(value) && !isOneList ? value.items.map((item) => this.resolved(item)) : [value];
    const choices = new Map<string, Choice>();
    for (const item of items) {
      for (const choice of this.choices(key, item ?? name, item)) {
        if (choices.has(choice.label)) {
          const advice =
            key.endsWith('slots') && !key.startsWith(PARAM) ? ` One value is written \`${key}: 3,3\`.` : '';
          throw this.fault(
            item,
            `${choice.label} is listed twice, and each entry of a list gets its own runs.${advice}`,
          );
        }
        choices.set(choice.label, choice);
      }
      if (choices.size > MAX_RUNS) throw this.tooMany(item, choices.size);
    }
    if (choices.size === 0) throw this.fault(name, `\`${key}\` has no values. Give it one, or delete the line.`);
    return [...choices.values()];
  }

  private choices(key: string, place: Node | null, item: Node | null): Choice[] {
    const offset = place?.range?.[0] ?? 0;
    const choice = (label: string, words = [label]): Choice => {
      const args = label.toLowerCase() === DEFAULT_VALUE ? [] : this.argsOf(key, words, item);
      return { key, label, args, offset, line: this.lines.linePos(offset).line };
    };
    if (isSeq(item)) {
      const words = item.items.map((word) => this.text(this.resolved(word)));
      if (this.options.get(key) === 'words') return [choice(words.join(' '), words)];
      return [choice(key.startsWith(PARAM) ? `[${words.join(', ')}]` : words.join(','))];
    }
    const text = item ? this.text(item) : '';
    const [, from, to, step = 1] = RANGE.exec(text)?.map((digits) => digits && Number(digits)) ?? [];
    if (typeof from !== 'number') return text ? [choice(text)] : [];
    const count = Math.floor((Number(to) - from) / Number(step)) + 1;
    if (count < 1) throw this.fault(item, `${text} is empty. The smaller number comes first.`);
    if (count > MAX_RUNS) throw this.tooMany(item, count);
    return range(count).map((i) => choice(String(from + i * Number(step))));
  }

  /** Each value is joined to its option, so that none can be taken for an option itself. */
  private argsOf(key: string, words: readonly string[], node: Node | null): string[] {
    if (key === 'model') return [...words];
    if (key.startsWith(PARAM)) return [`--set=${key.slice(PARAM.length)}=${words[0]}`];
    if (this.options.get(key) !== 'flag') return words.map((word) => `--${key}=${word}`);
    if (!/^(true|yes|on|false|no|off)$/i.test(words[0])) throw this.fault(node, `\`${key}\` is true or false.`);
    return /^(true|yes|on)$/i.test(words[0]) ? [`--${key}`] : [];
  }

  private text(node: Node | null): string {
    if (!isScalar(node)) throw this.fault(node, 'Expected a value, a list such as [a, b], or a range such as 0..4.');
    return typeof node.value === 'string' ? node.value.trim() : '';
  }

  private resolved(node: unknown): Node | null {
    if (!isAlias(node)) return node as Node | null;
    const target = node.resolve(this.document);
    if (!target) throw this.fault(node, `*${node.source} refers to no anchor. Files are listed by name: [a, b].`);
    return target;
  }

  private tooMany(node: Node | null, count: number): InputError {
    const [asked, most] = [count, MAX_RUNS].map((number) => number.toLocaleString('en'));
    return this.fault(
      node,
      `This makes ${asked} runs, and a sweep has at most ${most}. Try fewer values, or split it.`,
    );
  }

  private fault(place: Node | null | number, message: string): InputError {
    const offset = typeof place === 'number' ? place : (place?.range?.[0] ?? 0);
    return new InputError(`${this.file}:${Math.max(1, this.lines.linePos(offset).line)}: ${message}`);
  }
}
