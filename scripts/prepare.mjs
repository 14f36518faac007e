// Completes dist/ for the npm package. npm runs this for `npm pack`, and on the user's machine for an install from git.
import { bundled } from './build.mjs';
import { writeNotices } from './notices.mjs';
import { copyRuntime, ownTarget, TARGETS, UNIVERSAL } from './runtimes.mjs';

// A tarball may be taken to any machine.
const travels = ['pack', 'publish'].includes(process.env.npm_command);
for (const target of travels ? TARGETS : new Set([await ownTarget(), UNIVERSAL])) copyRuntime(target, 'dist');
writeNotices(bundled, 'dist');
