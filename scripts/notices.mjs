// The licences of the libraries that a package carries.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Licences that ask for no more than this notice. */
const PERMISSIVE = ['0BSD', 'Apache-2.0', 'BlueOak-1.0.0', 'BSD-2-Clause', 'BSD-3-Clause', 'ISC', 'MIT'];
const RUNTIME = 'node_modules/onnxruntime-common';
const HEADING = `Untangle includes the libraries below. Its node_modules folder holds parts of ONNX Runtime, unchanged,
copyright Microsoft Corporation, under the MIT licence. The libraries inside those binaries are listed with their
licences in ThirdPartyNotices.txt, in the repository given for onnxruntime-common.`;

/** `files` are those whose code was bundled. */
export function writeNotices(files, dist) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const librariesByText = new Map();
  for (const folder of [...folders, RUNTIME].sort()) {
    const { title, text } = noticeOf(folder);
    librariesByText.set(text, (librariesByText.get(text) ?? new Set()).add(title));
  }
  const sections = [...librariesByText].map(([text, titles]) => `${[...titles].join('\n')}\n\n${text}`);
  const rule = `\n\n${'='.repeat(80)}\n\n`;
  writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), `${[HEADING, ...sections].join(rule)}\n`);
}

function noticeOf(folder) {
  const read = (file) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license, author, repository } = JSON.parse(read('package.json'));
  if (!PERMISSIVE.includes(license)) throw new Error(`${name} is bundled, but its licence is ${license}.`);
  const title = `${name} ${version} (${license})`;
  const files = readdirSync(folder).filter((file) => /licen[cs]e|notice/i.test(file));
  if (files.length > 0) return { title, text: files.map(read).join('\n\n') };
  return {
    title: [title, author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(', '),
    text: `Published without a licence file. The terms of ${license} stand in full elsewhere in this file.`,
  };
}
