import { isModel, isSkipped } from '../workspace/model-paths.js';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { holdsRun } from '../learning/runs/read-run.js';
import { RUN_FILES } from '../learning/runs/run-files.js';
import { contains } from '../workspace/disk-files.js';

/** A workspace may hold thousands of runs, so the model that a run wrote is checked only while it is open. */
function isLearned(file: string): boolean {
  return path.basename(file) === RUN_FILES.learnedModel && holdsRun(path.dirname(file));
}

/** Whether a scan of these folders would come by this path. */
export function isScanned(file: string, folders: readonly string[]): boolean {
  return (
    !isLearned(file) &&
    folders.some((folder) => contains(folder, file) && !path.relative(folder, file).split(path.sep).some(isSkipped))
  );
}

/** The models at or below a path. It follows no link to a folder, so it always ends. */
export async function* findModels(start: string): AsyncGenerator<string> {
  const entries = await readdir(start, { withFileTypes: true }).catch(() => undefined);
  if (!entries && isModel(start) && !isLearned(start)) yield start;
  for (const entry of entries ?? []) {
    if (isSkipped(entry.name)) continue;
    const inside = path.join(start, entry.name);
    if (entry.isDirectory()) yield* findModels(inside);
    else if (isModel(entry.name) && !isLearned(inside)) yield inside;
  }
}

/** Whether a path exists and, with `folders`, really lies in one of them, whatever links lead to it. */
export async function existsWithin(file: string, folders?: readonly string[]): Promise<boolean> {
  // The path as written comes first, so that nothing outside is touched.
  if (folders && !folders.some((folder) => contains(folder, file))) return false;
  const [real, ...realFolders] = await Promise.all(
    [file, ...(folders ?? [])].map((name) => realpath(name).catch(() => undefined)),
  );
  return real !== undefined && (!folders || realFolders.some((folder) => folder && contains(folder, real)));
}
