// At most one process trains in a folder, on this machine or on another that shares it.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { InputError } from '../../model/input-error.js';

const CLAIM = /^lock-(\d+)@(.*)$/;
const HOST = encodeURIComponent(hostname());
const RENEW_MS = 5000;
/** This ends the claim of a process on another machine, or of one whose number has since gone to another. */
const EXPIRY_MS = 60_000;

/** Each process first writes a claim of its own and then looks for others, so two can never both find none. */
export class RunLock {
  private readonly claim: string;
  private readonly renewal: NodeJS.Timeout;

  constructor(private readonly folder: string) {
    const own = `lock-${process.pid}@${HOST}`;
    this.claim = path.join(folder, own);
    writeFileSync(this.claim, '');
    const others = claimsIn(folder).filter(({ file }) => file !== own);
    const rival = others.find(({ live }) => live);
    if (rival) {
      rmSync(this.claim, { force: true });
      const advice = rival.host === HOST ? '' : ' If that was killed, try again in a minute.';
      throw new InputError(`Process ${rival.pid} on ${rival.host} is training in ${folder}.${advice}`, 'usage');
    }
    for (const { file } of others) rmSync(path.join(folder, file), { force: true });
    this.renewal = setInterval(() => this.renew(), RENEW_MS).unref();
  }

  /** Call before writing: a process that was suspended for long may have been replaced. */
  confirm(): void {
    if (!this.renew()) throw new InputError(`${this.folder} was deleted, or taken over by another process.`, 'usage');
  }

  release(): void {
    clearInterval(this.renewal);
    rmSync(this.claim, { force: true });
  }

  private renew(): boolean {
    const held = existsSync(this.claim);
    if (held) utimesSync(this.claim, new Date(), new Date());
    return held;
  }
}

export function isLocked(folder: string): boolean {
  return claimsIn(folder).some(({ live }) => live);
}

function claimsIn(folder: string) {
  return readdirSync(folder).flatMap((file) => {
    const [, pid, host] = CLAIM.exec(file) ?? [];
    if (!pid) return [];
    const renewed = statSync(path.join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return [{ file, pid, host, live: Date.now() - renewed < EXPIRY_MS && (host !== HOST || isRunning(Number(pid))) }];
  });
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed process keeps its number until its parent asks after it, which in a container may be never.
    return process.platform !== 'linux' || !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
