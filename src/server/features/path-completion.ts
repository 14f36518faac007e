import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { CompletionItemKind as Kind, type CompletionItem } from 'vscode-languageserver';
import { isGraphFile } from '../../workspace/model-paths.js';
import { existsWithin } from '../find-models.js';
import type { Revision } from '../revision.js';

/** The files and folders that continue a path in `load` or `onnx`. */
export async function pathCompletions(
  revision: Revision,
  offset: number,
  typed: string,
  isNetwork: boolean,
  allowedFolders?: readonly string[],
): Promise<CompletionItem[]> {
  if (revision.path === undefined) return [];
  const typedFolder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const folder = path.resolve(path.dirname(revision.path), typedFolder);
  if (!(await existsWithin(folder, allowedFolders))) return [];
  const range = revision.range({ start: offset - typed.length + typedFolder.length, end: offset });
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(
      (entry) =>
        !entry.name.startsWith('.') &&
        (entry.isDirectory() || (isNetwork ? /\.onnx$/i.test(entry.name) : isGraphFile(entry.name))),
    )
    .map((entry) => {
      const label = entry.isDirectory() ? `${entry.name}/` : entry.name;
      return { label, kind: entry.isDirectory() ? Kind.Folder : Kind.File, textEdit: { range, newText: label } };
    });
}
