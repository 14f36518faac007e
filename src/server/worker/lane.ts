import { Worker } from 'node:worker_threads';
import type { Checked, JobMessage, JobName, Jobs, WorkerMessage } from './jobs.js';

interface RunOptions {
  readonly signal: AbortSignal;
  /** A job interrupts one of lower priority, which starts again afterwards. */
  readonly priority?: number;
  readonly onInterim?: (checked: Checked) => void;
}

interface Task extends RunOptions {
  readonly message: JobMessage;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** A job that has not noticed its cancellation by then, as while it parses a large file, loses its worker. */
const GRACE_MS = 200;

/** One worker thread and the jobs that wait for it. The thread starts with the first job. */
export class Lane {
  private readonly waiting: Task[] = [];
  private running?: { task: Task; interrupted: boolean };
  private thread?: { worker: Worker; cancelled: Int32Array };
  private timer?: NodeJS.Timeout;

  /** After `idleMs` without work, the thread ends and gives its memory back. */
  constructor(private readonly idleMs?: number) {}

  /** Gives `undefined` as soon as the signal aborts. */
  run<Name extends JobName>(message: JobMessage<Name>, options: RunOptions): Promise<Jobs[Name][1] | undefined> {
    return new Promise((resolve, reject) => {
      if (options.signal.aborted) return resolve(undefined);
      const task: Task = { ...options, message, resolve: resolve as Task['resolve'], reject };
      options.signal.addEventListener('abort', () => this.cancel(task), { once: true });
      this.enqueue(task);
      if (this.running && priorityOf(this.running.task) < priorityOf(task)) this.interrupt();
      this.startNext();
    });
  }

  /** Starts the thread ahead of its first job. */
  warmUp(): NonNullable<Lane['thread']> {
    if (this.thread) return this.thread;
    const cancelled = new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(new URL('./server-worker.js', import.meta.url), { workerData: cancelled });
    const isCurrent = () => this.thread?.worker === worker && this.running;
    worker.on('message', (message: WorkerMessage) => {
      if (!isCurrent()) return;
      if ('result' in message) this.finish((task) => task.resolve(message.result));
      else if (!this.running!.interrupted) this.running!.task.onInterim?.(message.interim);
    });
    worker.on('error', (error) => {
      const wasBusy = isCurrent();
      if (this.thread?.worker === worker) this.thread = undefined;
      if (wasBusy) this.finish((task) => task.reject(error));
    });
    return (this.thread = { worker, cancelled });
  }

  private enqueue(task: Task): void {
    this.waiting.splice(this.waiting.findLastIndex((other) => priorityOf(other) >= priorityOf(task)) + 1, 0, task);
  }

  private cancel(task: Task): void {
    task.resolve(undefined);
    if (this.running?.task === task) this.interrupt();
    else if (this.waiting.includes(task)) this.waiting.splice(this.waiting.indexOf(task), 1);
  }

  private interrupt(): void {
    if (this.running!.interrupted) return;
    this.running!.interrupted = true;
    Atomics.store(this.thread!.cancelled, 0, 1);
    this.timer = setTimeout(() => {
      this.endThread();
      this.finish();
    }, GRACE_MS);
  }

  /** The result of an interrupted job is cut short, so it is never used. */
  private finish(settle?: (task: Task) => void): void {
    const { task, interrupted } = this.running!;
    this.running = undefined;
    if (!interrupted) settle?.(task);
    else if (!task.signal.aborted) this.enqueue(task);
    this.startNext();
  }

  private startNext(): void {
    if (this.running) return;
    clearTimeout(this.timer);
    const task = this.waiting.shift();
    if (task) {
      const { worker, cancelled } = this.warmUp();
      this.running = { task, interrupted: false };
      Atomics.store(cancelled, 0, 0);
      worker.postMessage(task.message);
    } else if (this.idleMs) {
      this.timer = setTimeout(() => this.endThread(), this.idleMs);
    }
  }

  private endThread(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }
}

const priorityOf = (task: Task) => task.priority ?? 0;
