import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, readPage, ROOT, tokensOf } from './pages.js';

const inlineOf = (page: string) => tokensOf(readPage(page)).flatMap(({ children }) => children ?? []);

/** Where a page's links and images lead, from the project's root. */
const targetsOf = (page: string) =>
  inlineOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((target) => !/^\w+:/.test(target))
    .map((target) => decodeURI(target.startsWith('#') ? page + target : path.posix.join(page, '..', target)));

/** As GitHub names them. */
const anchorsOf = (page: string) =>
  tokensOf(readPage(page))
    .filter((_, i, tokens) => tokens[i - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((heading) => heading.replaceAll(' ', '-'));

const exists = (file: string) => existsSync(path.join(ROOT, file));

test('every link leads to a file, and to a heading in it', () => {
  const isDead = ([file, anchor]: string[]) => !exists(file) || (anchor && !anchorsOf(file).includes(anchor));
  const dead = PAGES.flatMap((page) =>
    targetsOf(page).flatMap((to) => (isDead(to.split('#')) ? `${page}: ${to}` : [])),
  );
  expect(dead).toEqual([]);
});

test("every path into the project that a page's text names is there", () => {
  const isPath = (text: string) => /^(src|test|bench|scripts|examples|webview|media|\.ci)\/[\w./-]*$/.test(text);
  const named = PAGES.flatMap(inlineOf).filter(({ type, content }) => type === 'code_inline' && isPath(content));
  expect(named.map(({ content }) => content).filter((file) => !exists(file))).toEqual([]);
});

test('the README leads to every page, and every image is shown', () => {
  const pages = PAGES.filter((page) => page.startsWith('docs/'));
  expect(targetsOf('README.md')).toEqual(expect.arrayContaining(pages));
  const shown = PAGES.flatMap(targetsOf);
  const images = readdirSync(path.join(ROOT, 'docs/images')).map((name) => `docs/images/${name}`);
  expect(images.filter((image) => !shown.includes(image))).toEqual([]);
});
