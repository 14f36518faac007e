import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { EXECUTABLE, folderWith } from '../run-cli.js';

/** The command line with a small heap. The time is capped so that a hang fails, not to measure anything. */
export function capped(args: string[], cwd: string, heapMebibytes = 384) {
  const options = { cwd, encoding: 'utf8', timeout: 100_000, maxBuffer: 2 ** 28 } as const;
  return spawnSync(process.execPath, [`--max-old-space-size=${heapMebibytes}`, EXECUTABLE, ...args], options);
}

/** Checks some of these files in one process, and gives `[file, first error]` for each. */
export function refusalsOf(files: Record<string, string | Uint8Array>, checked: string[]) {
  const { status, stdout, stderr } = capped(['check', ...checked, '--json', '--budget', '100'], folderWith(files));
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  return JSON.parse(stdout).map(({ file, diagnostics }) => [file, diagnostics[0]?.message]);
}
