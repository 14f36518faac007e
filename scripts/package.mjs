// Writes this platform's .vsix to the project's root. `--target NAME`, which may be repeated, or `--target all` chooses
// other platforms, and `--out FOLDER` another place.
import { createVSIX } from '@vscode/vsce';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { writeNotices } from './notices.mjs';
import { copyRuntime, ownTarget, TARGETS, UNIVERSAL } from './runtimes.mjs';

const CONTENTS = ['dist', 'docs', 'examples', 'media', 'CHANGELOG.md', 'LICENSE'];
const LEFT_OUT = /\.map$|^dist[\\/]library\.|^docs[\\/]images/;

const { target: asked = [await ownTarget()], out = '.' } = parseArgs({
  options: { target: { type: 'string', multiple: true }, out: { type: 'string' } },
}).values;
const targets = asked.includes('all') ? TARGETS : asked;
const unknown = targets.find((target) => !TARGETS.includes(target));
if (unknown) {
  console.error(`There is no target '${unknown}'. Choose from ${TARGETS.join(', ')} and all.`);
  process.exit(2);
}

const { bundled } = await import('./build.mjs');
mkdirSync(out, { recursive: true });
const stage = mkdtempSync(path.join(tmpdir(), 'untangle-vsix-'));
const dist = path.join(stage, 'dist');
try {
  const filter = (file) => !LEFT_OUT.test(file);
  for (const part of CONTENTS) cpSync(part, path.join(stage, part), { recursive: true, filter });
  writeFileSync(path.join(stage, 'README.md'), forExtensionPage(readFileSync('README.md', 'utf8')));
  // vsce would otherwise go by the npm package's list of files.
  const manifest = { ...JSON.parse(readFileSync('package.json', 'utf8')), files: ['**'] };
  writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
  writeNotices(bundled, dist);

  for (const target of targets) {
    rmSync(path.join(dist, 'node_modules'), { recursive: true, force: true });
    copyRuntime(target, dist);
    await createVSIX({
      cwd: stage,
      target: target === UNIVERSAL ? undefined : target,
      packagePath: path.resolve(out, `${manifest.name}-${target}-${manifest.version}.vsix`),
      dependencies: false,
      allowMissingRepository: true,
    });
  }
} finally {
  rmSync(stage, { recursive: true, force: true });
}

/** The editor shows images and follows links only from the web, so images go, and a link names its file instead. */
function forExtensionPage(markdown) {
  return markdown
    .replace(/!\[[^\]]*\]\((?!https:)[^)]*\)\n*/g, '')
    .replace(/\[([^\]]*)\]\((?!https:|#)([^)]*)\)/g, '$1 (`$2`)');
}
