import path from 'node:path';
import { URI } from 'vscode-uri';
import { InputError } from '../model/input-error.js';
import { contains } from '../workspace/disk-files.js';
import { readModelSource } from '../workspace/model-source.js';
import { Checker } from './checker.js';
import { existsWithin, findModels, isScanned } from './find-models.js';
import type { Settings } from './protocol.js';
import { pathOf, Revision } from './revision.js';
import { readSettings } from './settings.js';
import type { Checked } from './worker/jobs.js';

interface ModelEvents {
  checked(revision: Revision, checked: Checked): void;
  gone(uri: string): void;
  failed(error: unknown): void;
}

/** Every model that is open or lies in a workspace folder, each kept checked. */
export class Models {
  settings = readSettings({});
  readonly checker = new Checker(({ text, path }) => ({
    text,
    path,
    allowedFolders: this.allowedFolders,
    settings: this.settings,
  }));
  private folders: readonly string[] = [];
  /** By path, since clients spell the same URI in several ways. */
  private readonly revisions = new Map<string, Revision>();
  /** Reads from disk take turns, so that a slow one cannot overwrite what a later one saw. */
  private diskWork = Promise.resolve();

  constructor(
    private readonly trusted: boolean,
    private readonly events: ModelEvents,
  ) {}

  get(uri: string): Revision | undefined {
    return this.revisions.get(keyOf(uri));
  }

  isInWorkspace(file: string): boolean {
    return this.folders.some((folder) => contains(folder, file));
  }

  edited(uri: string, text: string, version: number): void {
    this.check(new Revision(uri, text, version));
  }

  /** What was not saved is gone, so the model on disk takes over, if the workspace has it. */
  closed(uri: string): void {
    const revision = this.get(uri);
    if (!revision) return;
    if (revision.path === undefined || !isScanned(revision.path, this.folders)) return this.remove(revision);
    revision.retire();
    this.revisions.set(keyOf(uri), new Revision(uri, ''));
    this.refresh(revision.path);
  }

  configure(settings: Settings): void {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    for (const revision of [...this.revisions.values()]) this.checkAgain(revision);
  }

  setFolders(folders: readonly string[]): void {
    const added = folders.filter((folder) => !this.folders.includes(folder));
    this.folders = folders;
    for (const revision of [...this.revisions.values()]) {
      if (!revision.isOpen && !isScanned(revision.path!, folders)) this.remove(revision);
      else if (!this.trusted) this.checkAgain(revision);
    }
    for (const folder of added) this.refresh(folder);
  }

  /** Files or folders were made, changed or removed. */
  filesChanged(files: readonly string[]): void {
    const isAffected = (read: string) => files.some((file) => contains(file, read));
    for (const revision of [...this.revisions.values()]) {
      // A check that has not finished reading may already have passed the file.
      const mayHaveRead = (file: string) => !revision.checked?.report && revision.text.includes(path.basename(file));
      if (revision.checked?.reads.some(isAffected) || files.some(mayHaveRead)) this.checkAgain(revision);
    }
    for (const file of files) if (isScanned(file, this.folders)) this.refresh(file);
  }

  get allowedFolders(): readonly string[] | undefined {
    return this.trusted ? undefined : this.folders;
  }

  /** Brings the closed models at or below a path in line with the disk. */
  private refresh(start: string): void {
    const work = async () => {
      const found = new Set<string>();
      if (await existsWithin(start, this.allowedFolders)) {
        for await (const file of findModels(start)) {
          if (await existsWithin(file, this.allowedFolders)) await this.readFromDisk(file, found);
        }
      }
      for (const revision of [...this.revisions.values()]) {
        if (!revision.isOpen && contains(start, revision.path!) && !found.has(keyOf(revision.uri)))
          this.remove(revision);
      }
    };
    this.diskWork = this.diskWork.then(work).catch((error) => this.events.failed(error));
  }

  private async readFromDisk(file: string, found: Set<string>): Promise<void> {
    const read = await readModelSource(file).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    const known = this.get(URI.file(file).toString());
    const uri = known?.uri ?? URI.file(file).toString();
    if (!isScanned(file, this.folders)) return;
    found.add(keyOf(uri));
    if (known?.isOpen) return;
    if (read instanceof InputError) this.fail(this.replace(new Revision(uri, '')), 'unreadable-file', read.message);
    else if (known?.text !== read.text || !known.checked?.report) this.check(new Revision(uri, read.text));
  }

  private checkAgain({ uri, text, version, checked }: Revision): void {
    // A closed model without text is one that could not be read, or is about to be.
    if (version !== undefined || text !== '' || checked?.report) this.check(new Revision(uri, text, version));
  }

  private check(revision: Revision): void {
    this.checker
      .check(this.replace(revision), (checked) => this.record(revision, checked))
      .catch((error: unknown) => {
        this.events.failed(error);
        if (!revision.signal.aborted)
          this.fail(revision, 'check-failed', `Untangle could not finish checking this model: ${String(error)}`);
      });
  }

  private replace(revision: Revision): Revision {
    const previous = this.get(revision.uri);
    previous?.retire();
    if (previous && previous.uri !== revision.uri) this.events.gone(previous.uri);
    this.revisions.set(keyOf(revision.uri), revision);
    return revision;
  }

  private record(revision: Revision, checked: Checked): void {
    revision.record(checked);
    this.events.checked(revision, checked);
  }

  private fail(revision: Revision, code: string, message: string): void {
    const findings = [{ severity: 'error' as const, code, message, span: { start: 0, end: 0 } }];
    this.record(revision, { findings, facts: new Map(), pending: false, reads: revision.checked?.reads ?? [] });
  }

  private remove(revision: Revision): void {
    revision.retire();
    this.revisions.delete(keyOf(revision.uri));
    this.events.gone(revision.uri);
  }
}

const keyOf = (uri: string) => pathOf(uri) ?? uri;
