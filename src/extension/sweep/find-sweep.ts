// Which sweep a command means: its file, and the folder of its runs.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { SWEEP_FILES } from '../../learning/sweeps/sweep-files.js';
import { holdsSweep, readPlan } from '../../learning/sweeps/sweep-folder.js';
import { folderOf } from '../prompts.js';

export interface SweepPlace {
  readonly file: string;
  readonly folder: string;
}

export const SWEEP_PATTERN = '**/*.sweep.{yaml,yml}';
const SUFFIX = /\.sweep\.ya?ml$/;

/** From a sweep file, a sweep's folder or its sweep.json; else from the active editor; else by asking. */
export async function findSweep(given: Uri | undefined): Promise<SweepPlace | undefined> {
  const active = window.activeTextEditor?.document.uri;
  const subject = given ?? (active && SUFFIX.test(active.fsPath) ? active : undefined);
  if (subject && !SUFFIX.test(subject.fsPath)) {
    return placeOf(holdsSweep(subject.fsPath) ? subject.fsPath : path.dirname(subject.fsPath));
  }
  const started = (await search(`**/${SWEEP_FILES.plan}`)).flatMap(({ fsPath }) => {
    try {
      return placeOf(path.dirname(fsPath));
    } catch {
      // Another program's file of that name.
      return [];
    }
  });
  const files = subject ? [subject] : await search(SWEEP_PATTERN);
  const places = [
    ...started.filter(({ file }) => !subject || file === subject.fsPath),
    ...files.filter(({ fsPath }) => !started.some(({ file }) => file === fsPath)).map(newPlace),
  ];
  if (places.length === 0) return void window.showInformationMessage('No file here is named NAME.sweep.yaml.');
  if (places.length === 1) return places[0];
  const items = places.map((place) => ({
    place,
    label: path.basename(place.file),
    description: workspace.asRelativePath(place.folder),
  }));
  return (await window.showQuickPick(items, { placeHolder: 'Which sweep?' }))?.place;
}

function placeOf(folder: string): SweepPlace {
  return { file: path.resolve(folder, readPlan(folder).file), folder };
}

function newPlace(file: Uri): SweepPlace {
  const home = workspace.getWorkspaceFolder(file)?.uri ?? folderOf(file);
  const first = path.join(home.fsPath, 'runs', path.basename(file.fsPath).replace(SUFFIX, ''));
  // The search does not reach outside the workspace, nor see a folder that was made a moment ago.
  const isOthers = (folder: string) =>
    existsSync(folder) && !(holdsSweep(folder) && placeOf(folder).file === file.fsPath);
  let folder = first;
  for (let number = 2; isOthers(folder); number++) folder = `${first}-${number}`;
  return { file: file.fsPath, folder };
}

function search(pattern: string): Thenable<Uri[]> {
  return workspace.findFiles(pattern, '**/node_modules/**');
}
