// One training through the command line, with its wall time and peak memory.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { EXECUTABLE, run, SCRATCH } from './measure.mjs';

const PEAK_FILE = path.join(SCRATCH, 'peak');
const RECORD_PEAK = `import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync(${JSON.stringify(PEAK_FILE)}, String(process.resourceUsage().maxRSS)));`;

export function measuredTraining(...args) {
  const out = path.join(SCRATCH, 'run');
  const { stdout, ms } = run(process.execPath, [
    `--import=data:text/javascript,${encodeURIComponent(RECORD_PEAK)}`,
    ...[EXECUTABLE, 'train', ...args, '--out', out, '--json'],
  ]);
  rmSync(out, { recursive: true });
  const { scores, fit } = JSON.parse(stdout);
  return { scores, fit, seconds: ms / 1000, megabytes: Number(readFileSync(PEAK_FILE, 'utf8')) / 1024 };
}
