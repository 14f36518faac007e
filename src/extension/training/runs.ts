import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { EventEmitter, Uri, workspace, type Disposable } from 'vscode';
import type { ChildCommand } from '../../learning/child-command.js';
import { holdsRun, readRun } from '../../learning/runs/read-run.js';
import { RUN_FILES } from '../../learning/runs/run-files.js';
import type { ListedRun } from '../../pictures/training/shown-run.js';
import { showFailure } from '../prompts.js';
import { startUntangle } from '../start-untangle.js';

const POLL_MS = 500;

/** The workspace's runs, whoever started them, and the processes that this window started. Keys are folders. */
export class Runs implements Disposable {
  private readonly known = new Map<string, ListedRun>();
  private readonly processes = new Map<string, ChildCommand>();
  /** Why the last process of a run ended early. */
  private readonly failures = new Map<string, string>();
  private readonly notes = new Map<string, readonly string[]>();
  private readonly changed = new EventEmitter<string>();
  readonly onChange = this.changed.event;
  private readonly subscriptions: Disposable[] = [this.changed];
  private searched?: Promise<void>;
  private poll?: NodeJS.Timeout;

  constructor(private readonly extensionUri: Uri) {}

  /** Newest first. The workspace is searched only once somebody asks. */
  async all(): Promise<ListedRun[]> {
    await (this.searched ??= this.search());
    const created = ({ state }: ListedRun) => String(state?.record.created);
    return [...this.known.values()].filter(({ state }) => state).sort((a, b) => created(b).localeCompare(created(a)));
  }

  get(folder: string): ListedRun {
    return this.known.get(folder) ?? this.refresh(folder);
  }

  isTraining(folder: string): boolean {
    return this.processes.has(folder);
  }

  train(folder: string, options: readonly string[]): void {
    if (this.isTraining(folder)) return;
    const onNotes = (notes: readonly string[]) => {
      this.notes.set(folder, notes);
      this.refresh(folder);
    };
    const process = startUntangle(this.extensionUri, ['train', ...options], onNotes, (failure) => {
      this.processes.delete(folder);
      if (failure) this.failures.set(folder, failure);
      if (failure) showFailure(`${path.basename(folder)}: ${failure}`);
      this.refresh(folder);
    });
    this.processes.set(folder, process);
    this.failures.delete(folder);
    this.notes.delete(folder);
    this.refresh(folder);
  }

  stop(folder: string): void {
    // The file also reaches a run that was started elsewhere.
    if (this.isTraining(folder)) this.processes.get(folder)!.stop();
    else if (this.refresh(folder).state?.status === 'running') writeFileSync(path.join(folder, RUN_FILES.stop), '');
  }

  dispose(): void {
    clearTimeout(this.poll);
    for (const process of this.processes.values()) process.stop();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async search(): Promise<void> {
    const refreshAround = (file: Uri) => this.refresh(path.dirname(file.fsPath));
    const searchAll = async () => {
      for (const file of await workspace.findFiles(`**/${RUN_FILES.record}`, '**/node_modules/**')) refreshAround(file);
    };
    // A folder that is moved or deleted as a whole is reported alone, without its files.
    const watcher = workspace.createFileSystemWatcher('**', false, true, false);
    const notice = ({ fsPath }: Uri) => {
      if (fsPath.endsWith('.partial') || fsPath.endsWith(RUN_FILES.progress)) return;
      const inside = [...this.known.keys()].filter((folder) => (folder + path.sep).startsWith(fsPath + path.sep));
      for (const folder of [...inside, ...[fsPath, path.dirname(fsPath)].filter(holdsRun)]) this.refresh(folder);
    };
    this.subscriptions.push(
      watcher,
      watcher.onDidCreate(notice),
      watcher.onDidDelete(notice),
      workspace.onDidChangeWorkspaceFolders(searchAll),
    );
    await searchAll();
  }

  private refresh(folder: string): ListedRun {
    const base = {
      folder,
      name: path.basename(folder),
      error: this.failures.get(folder),
      notes: this.notes.get(folder),
    };
    let run: ListedRun;
    try {
      const state = readRun(folder);
      const isStarting = state.status === 'interrupted' && this.isTraining(folder);
      run = { ...base, state: isStarting ? { ...state, status: 'running' } : state };
    } catch (error) {
      run = this.isTraining(folder) ? base : { ...base, error: base.error ?? (error as Error).message };
    }
    this.known.set(folder, run);
    this.changed.fire(folder);
    if (this.isActive(run)) this.poll ??= setTimeout(() => this.refreshActive(), POLL_MS);
    return run;
  }

  private refreshActive(): void {
    this.poll = undefined;
    for (const run of this.known.values()) if (this.isActive(run)) this.refresh(run.folder);
  }

  private isActive({ folder, state }: ListedRun): boolean {
    return this.isTraining(folder) || state?.status === 'running';
  }
}
