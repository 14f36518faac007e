// The folder in which one page's examples run, as a reader would have it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startSlurm } from '../../scripts/slurm.mjs';
import { folderWith } from '../run-cli.js';
import { ROOT } from './pages.js';

/** Runs each line of its input, a program as a JSON string, and answers on descriptor 3 with the traceback, if any. */
const PYTHON_SESSION = `
import json, os, sys, traceback
names = {"__name__": "__main__"}
for line in sys.stdin:
    try:
        exec(json.loads(line), names)
        fault = ""
    except Exception:
        fault = traceback.format_exc()
    os.write(3, (json.dumps(fault) + "\\n").encode())
`;

export class Scratch {
  readonly folder = folderWith();
  private environment = process.env;
  private python?: { send: (line: string) => void; answers: AsyncIterator<string> };

  constructor() {
    cpSync(path.join(ROOT, 'examples'), path.join(this.folder, 'examples'), { recursive: true });
    mkdirSync(path.join(this.folder, 'node_modules'));
    symlinkSync(ROOT, path.join(this.folder, 'node_modules/untangle'));
  }

  save(file: string, content: string): void {
    mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true });
    writeFileSync(path.join(this.folder, file), content);
  }

  /** Starts a cluster of one node, which the later commands talk to. */
  async useSlurm(): Promise<void> {
    if (this.environment !== process.env) return;
    const { env, stop } = await startSlurm();
    onTestFinished(stop);
    this.environment = { ...process.env, ...env };
  }

  /** Unless `full`, the `untangle` on the path cuts every training short. */
  async shell(script: string, full = false) {
    const env = {
      ...this.environment,
      PATH: [path.join(import.meta.dirname, 'bin'), process.env.PATH].join(path.delimiter),
      PROJECT: ROOT,
      FULL_TRAINING: full ? '1' : '',
    };
    const child = spawn('bash', ['-eo', 'pipefail', '-c', script], { cwd: this.folder, env, detached: true });
    // After a timeout, with all that it started.
    onTestFinished(() => void (child.exitCode === null && process.kill(-child.pid!)));
    child.stdin.end();
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { stdout, stderr, status };
  }

  /** Gives the traceback, or nothing. One process serves the page, so its examples share their variables. */
  async runPython(program: string): Promise<string> {
    this.python ??= await this.startPython();
    this.python.send(`${JSON.stringify(program)}\n`);
    const { done, value } = await this.python.answers.next();
    return done ? 'Python ended without an answer.' : JSON.parse(value);
  }

  private async startPython() {
    const child = spawn(process.env.PYTHON ?? 'python3', ['-c', PYTHON_SESSION], {
      cwd: this.folder,
      stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    });
    onTestFinished(() => void child.kill());
    await once(child, 'spawn');
    return {
      send: (line: string) => void child.stdin.write(line),
      answers: createInterface(child.stdio[3])[Symbol.asyncIterator](),
    };
  }
}
