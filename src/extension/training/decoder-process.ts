import { fork, type ChildProcess } from 'node:child_process';
import { Uri, workspace } from 'vscode';
import type { Decoded } from './panel-messages.js';

/** A run's decoder in a process of its own, from the first request until `stop`. Each request gets one answer. */
export class DecoderProcess {
  private child?: ChildProcess;

  constructor(
    private readonly extensionUri: Uri,
    private readonly folder: string,
    private readonly answer: (decoded: Decoded) => void,
  ) {}

  decode(latents: readonly number[]): void {
    if (!workspace.isTrusted)
      this.answer({ error: "The sliders run this folder's networks, so they need a trusted workspace." });
    else (this.child ??= this.start()).send(latents);
  }

  stop(): void {
    this.child?.kill();
    this.child = undefined;
  }

  private start(): ChildProcess {
    const script = Uri.joinPath(this.extensionUri, 'dist', 'run-decoder.js').fsPath;
    const child = fork(script, [this.folder], { execArgv: [], stdio: 'ignore' });
    const pass = (decoded: Decoded) => {
      if (this.child !== child) return;
      // The next request starts afresh, since the file may have been put back.
      if ('error' in decoded) this.stop();
      this.answer(decoded);
    };
    return child
      .on('message', pass)
      .on('error', ({ message }) => pass({ error: message }))
      .on('exit', (code, signal) => pass({ error: `The decoder ended abruptly (${signal ?? code}).` }));
  }
}
