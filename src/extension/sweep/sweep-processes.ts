import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { EventEmitter, workspace, type Disposable, type Uri } from 'vscode';
import type { ChildCommand } from '../../learning/child-command.js';
import { SWEEP_FILES } from '../../learning/sweeps/sweep-files.js';
import { holdsSweep } from '../../learning/sweeps/sweep-folder.js';
import { withShortPaths } from '../prompts.js';
import { startUntangle } from '../start-untangle.js';
import { requireTrust } from '../training/ask-how-to-train.js';
import type { SweepPlace } from './find-sweep.js';

/** What the latest process of this window said. */
interface Sitting {
  child?: ChildCommand;
  notes: readonly string[];
  error?: string;
}

/** The sweeps that this window started, by their folders. They save and stop when it closes. */
export class SweepProcesses implements Disposable {
  private readonly sittings = new Map<string, Sitting>();
  private readonly changed = new EventEmitter<string>();
  readonly onChange = this.changed.event;

  constructor(private readonly extensionUri: Uri) {}

  stateOf(folder: string) {
    const { child, notes = [], error } = this.sittings.get(folder) ?? {};
    return { started: child !== undefined, notes, error };
  }

  async start({ file, folder }: SweepPlace, retry = false): Promise<void> {
    requireTrust();
    // The sweep reads the files, so they must be what the user sees.
    for (const document of workspace.textDocuments) {
      const isInput = document.uri.fsPath === file || (document.languageId === 'ident' && !document.isUntitled);
      if (isInput && document.isDirty && !(await document.save())) return;
    }
    if (this.stateOf(folder).started) return;
    const update = (news: Partial<Sitting>) => {
      this.sittings.set(folder, { notes: [], ...this.sittings.get(folder), ...news });
      this.changed.fire(folder);
    };
    const child = startUntangle(
      this.extensionUri,
      ['sweep', file, `--out=${folder}`, ...(retry ? ['--retry'] : [])],
      (notes) => update({ notes }),
      // The panel lists failed runs itself.
      (failure = '') =>
        update({ child: undefined, error: withShortPaths(failure.replace(/^\d+ runs? failed\.$/, '')) }),
    );
    update({ child, notes: [], error: undefined });
  }

  stop(folder: string): void {
    this.sittings.get(folder)?.child?.stop();
    // The file also reaches a sweep that was started in a terminal, and tasks on a cluster.
    if (holdsSweep(folder)) writeFileSync(path.join(folder, SWEEP_FILES.stop), '', { flag: 'a' });
  }

  dispose(): void {
    for (const { child } of this.sittings.values()) child?.stop();
    this.changed.dispose();
  }
}
