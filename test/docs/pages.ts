// The manual's pages, and the fenced examples in them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';

export const ROOT = path.resolve(import.meta.dirname, '../..');

/** The fence ```ident arm.ident fails gives the language, a file to save the text in, and an option. */
export interface Example {
  readonly place: string;
  readonly language: string;
  readonly file?: string;
  readonly options: Readonly<Record<string, string>>;
  readonly text: string;
}

const OPTIONS = ['fails', 'full', 'needs', 'by', 'of'];
const GIVEN = { sh: 'sh', ts: 'ts', py: 'python' };

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...['docs', 'media/walkthrough'].flatMap((folder) =>
    readdirSync(path.join(ROOT, folder)).flatMap((name) => (name.endsWith('.md') ? `${folder}/${name}` : [])),
  ),
];

export const readPage = (page: string) => readFileSync(path.join(ROOT, page), 'utf8');

export const tokensOf = (markdown: string) => new MarkdownIt({ html: true }).parse(markdown, {});

/** Indented code counts too, as an example without a language. */
export function examplesIn(markdown: string, page: string): Example[] {
  const blocks = tokensOf(markdown).filter(({ type }) => type === 'fence' || type === 'code_block');
  return blocks.map(({ info, content, map }) => {
    const place = `${page}:${map![0] + 1}`;
    const [language = '', ...words] = info.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
    const file = words.find((word) => /^[^=]+\.\w+$/.test(word));
    const options = words.filter((word) => word !== file).map((word) => word.replaceAll('"', '').split(/=(.*)/));
    for (const [name] of options) if (!OPTIONS.includes(name)) throw new Error(`${place}: no option "${name}".`);
    return { place, language, file, text: content, options: Object.fromEntries(options.map(([k, v]) => [k, v ?? k])) };
  });
}

/** A page's examples, after the scripts in given/ that make the files it takes for granted. */
export function examplesOf(page: string): Example[] {
  const given = Object.entries(GIVEN).flatMap(([extension, language]) => {
    const place = `test/docs/given/${path.basename(page, '.md')}.${extension}`;
    return existsSync(path.join(ROOT, place)) ? { place, language, options: {}, text: readPage(place) } : [];
  });
  return [...given, ...examplesIn(readPage(page), page)];
}

/** Whether a page needs more than Node.js. */
export const needsTools = (page: string) =>
  examplesOf(page).some(({ language, options }) => language === 'python' || options.needs);
