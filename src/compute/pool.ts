import type { WorkerHandle } from './runtime.ts';
import type { Reply, Request } from './task.ts';

/** A worker, lent to one job at a time. */
export class PooledWorker {
  /** False while it is still loading. */
  ready = false;
  broken = false;
  listener: ((reply: Reply) => void) | undefined;
  readonly handle: WorkerHandle;

  constructor(handle: WorkerHandle) {
    this.handle = handle;
    handle.onMessage((reply: Reply) => {
      this.ready = true;
      this.listener?.(reply);
    });
    handle.onFailure((error) => {
      this.broken = true;
      this.listener?.({ type: 'failed', error, isInputError: false });
    });
  }

  send(request: Request, moved?: ArrayBuffer[]): void {
    this.handle.send(request, moved);
  }
}

/** Starts workers on demand and keeps them, compiled code and all, between jobs. */
export class WorkerPool {
  /** While this is set, the calling thread is timing something, and jobs give it no chunks. */
  callerIsTiming: Promise<unknown> | undefined;
  readonly #startWorker: () => WorkerHandle;
  #idle: PooledWorker[] = [];
  #generation = 0;
  readonly #lentIn = new WeakMap<PooledWorker, number>();

  constructor(startWorker: () => WorkerHandle) {
    this.#startWorker = startWorker;
  }

  /** Workers that can be had with no start-up. */
  get idleCount(): number {
    return this.#idle.length;
  }

  acquire(listener: (reply: Reply) => void): PooledWorker {
    this.#idle = this.#idle.filter((worker) => !worker.broken);
    const worker = this.#idle.pop() ?? new PooledWorker(this.#startWorker());
    this.#lentIn.set(worker, this.#generation);
    worker.listener = listener;
    worker.handle.setBusy(true);
    return worker;
  }

  /** Takes a worker back. One that is not `reusable` is stopped, which is also how running work is cancelled. */
  release(worker: PooledWorker, reusable: boolean): void {
    worker.listener = undefined;
    if (reusable && this.#lentIn.get(worker) === this.#generation) {
      worker.send({ type: 'close' });
      worker.handle.setBusy(false);
      this.#idle.push(worker);
    } else {
      worker.handle.terminate();
    }
  }

  /** Stops the idle workers now, and the lent ones when they come back. */
  close(): void {
    this.#generation++;
    for (const worker of this.#idle.splice(0)) worker.handle.terminate();
  }
}
