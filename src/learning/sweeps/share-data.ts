import { chmodSync, existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { RUN_FILES } from '../runs/run-files.js';
import { fileHash } from './inputs.js';
import { SWEEP_FILES } from './sweep-files.js';

/**
 * Turns the simulated data of a run that has ended into hard links to the sweep's one copy, so that the run stays whole
 * on its own and takes no more room. The files become read-only, since a write to one would change them all.
 */
export async function shareData(folder: string, run: string): Promise<void> {
  const [own, pool] = [path.join(run, RUN_FILES.data), path.join(folder, SWEEP_FILES.data)];
  if (!existsSync(own)) return;
  mkdirSync(pool, { recursive: true });
  for (const name of readdirSync(own)) {
    const file = path.join(own, name);
    const hash = await fileHash(file);
    const shared = path.join(pool, hash);
    try {
      linkSync(file, shared);
      chmodSync(shared, 0o444);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if ((await fileHash(shared)) !== hash) continue;
      const link = `${file}.partial`;
      linkSync(shared, link);
      renameSync(link, file);
      // Renaming does nothing where both are already the same file.
      rmSync(link, { force: true });
    }
  }
}
