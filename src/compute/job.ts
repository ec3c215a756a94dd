import { runtime } from '#runtime';
import { InputError } from '../core/errors.ts';
import type { Tick } from '../core/tick.ts';
import type { Context } from './context.ts';
import type { PooledWorker } from './pool.ts';
import type { Reply, Task } from './task.ts';

/** Rough single-thread times, which decide where a job runs. Chunks of 5 to 20 ms balance best. */
export interface JobCost {
  readonly seconds: number;
  readonly longestChunkSeconds: number;
}

/** A new worker must have at least this much work to repay loading and compiling its own copy of the code. */
const WORKER_START_SECONDS = 0.08;
const WORKER_HANDOVER_SECONDS = 0.002;
/** Longer chunks stay off the calling thread, which must remain free to report progress and to cancel. */
const LONGEST_INLINE_SECONDS = 0.25;
/** Short chunks queue at a worker, so that it does not starve while the calling thread computes. */
const SHORT_CHUNK_QUEUE = 3;

interface Chunk<Input, Output> {
  readonly input: Input;
  readonly tick: Tick | undefined;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

/** One task spread over the calling thread and as many workers as its cost repays, up to `threads` in all. */
export class Job<Setup, Input, Output> {
  /** How many chunks should be outstanding to keep every thread busy. */
  readonly capacity: number;
  readonly #context: Context;
  readonly #waiting: Chunk<Input, Output>[] = [];
  readonly #running = new Map<PooledWorker, Chunk<Input, Output>[]>();
  readonly #queueLength: number;
  readonly #prepareInline: (() => (input: Input, tick: Tick) => Output) | undefined;
  #runInline: ((input: Input, tick: Tick) => Output) | undefined;
  #inlineScheduled = false;
  #end: { reason: unknown } | undefined;
  readonly #abort = (): void => this.#stop(this.#context.signal?.reason, false);

  constructor(context: Context, task: Task<Setup, Input, Output>, setup: Setup, cost: JobCost) {
    context.signal?.throwIfAborted();
    const { pool } = context.engine;
    const inline = cost.longestChunkSeconds <= LONGEST_INLINE_SECONDS;
    const useful = Math.min(context.threads, Math.ceil(cost.seconds / cost.longestChunkSeconds) || 1);
    const repaid = Math.max(
      Math.floor(cost.seconds / WORKER_START_SECONDS),
      Math.min(pool.idleCount, Math.floor(cost.seconds / WORKER_HANDOVER_SECONDS)),
    );
    const workers = inline ? Math.min(useful - 1, repaid) : useful;
    this.#context = context;
    this.#queueLength = inline ? SHORT_CHUNK_QUEUE : 1;
    this.#prepareInline = inline ? () => task.prepare(setup) : undefined;
    this.capacity = workers * this.#queueLength + 2;
    for (let i = 0; i < workers; i++) {
      const worker: PooledWorker = pool.acquire((reply) => this.#receive(worker, reply));
      this.#running.set(worker, []);
      worker.send({ type: 'open', task: task.name, setup });
    }
    context.signal?.addEventListener('abort', this.#abort);
  }

  /** Runs one chunk. If any chunk fails, or the signal fires, all outstanding ones reject. */
  run(input: Input, tick?: Tick): Promise<Output> {
    if (this.#end) return Promise.reject(this.#end.reason);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ input, tick, resolve, reject });
      this.#dispatch();
    });
  }

  close(): void {
    this.#stop(new Error('the job was closed'), true);
  }

  #dispatch(): void {
    for (let depth = 1; depth <= this.#queueLength; depth++) {
      for (const [worker, chunks] of this.#running) {
        // A worker that is still loading must not hold chunks that the calling thread could finish.
        const chunk = worker.ready && chunks.length < depth && this.#waiting.shift();
        if (!chunk) continue;
        chunks.push(chunk);
        worker.send({ type: 'run', input: chunk.input });
      }
    }
    if (this.#prepareInline && this.#waiting.length > 0 && !this.#inlineScheduled) {
      this.#inlineScheduled = true;
      runtime.afterEvents(() => this.#takeInline());
    }
  }

  #takeInline(): void {
    this.#inlineScheduled = false;
    const chunk = this.#waiting[0];
    if (!chunk) return;
    try {
      this.#runInline ??= this.#prepareInline?.();
      const output = this.#runInline?.(chunk.input, chunk.tick ?? (() => {})) as Output;
      this.#waiting.shift()?.resolve(output);
      this.#dispatch();
    } catch (error) {
      this.#stop(error, false);
    }
  }

  #receive(worker: PooledWorker, reply: Reply): void {
    const chunks = this.#running.get(worker);
    if (reply.type === 'failed') {
      this.#stop(reply.isInputError ? new InputError(reply.error.message) : reply.error, false);
    } else if (reply.type === 'tick') {
      chunks?.[0]?.tick?.(reply.fraction);
    } else {
      if (reply.type === 'done') chunks?.shift()?.resolve(reply.output as Output);
      this.#dispatch();
    }
  }

  #stop(reason: unknown, keepWorkers: boolean): void {
    if (this.#end) return;
    this.#end = { reason };
    this.#context.signal?.removeEventListener('abort', this.#abort);
    for (const [worker, chunks] of this.#running) {
      this.#context.engine.pool.release(worker, keepWorkers && chunks.length === 0);
      this.#waiting.push(...chunks);
    }
    this.#running.clear();
    for (const chunk of this.#waiting.splice(0)) chunk.reject(reason);
  }
}

/** Calls `work` on each item, at most `limit` at a time, taking items only as they are needed. */
export async function forEachConcurrently<Item>(
  items: Iterable<Item>,
  limit: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  // The lanes share one generator, which a failing lane closes for all of them.
  const shared = (function* (): Generator<Item> {
    yield* items;
  })();
  const lane = async (): Promise<void> => {
    for (const item of shared) await work(item);
  };
  await Promise.all(Array.from({ length: limit }, lane));
}

/** The chunks of a whole job, and what to do with their results, which arrive in any order. */
export interface Work<Setup, Input, Output> {
  readonly setup: Setup;
  readonly cost: JobCost;
  readonly chunks: Iterable<Input>;
  onResult(output: Output, input: Input): void;
  onTick?(fraction: number, input: Input): void;
}

/** Runs a task over all its chunks. */
export async function runTask<Setup, Input, Output>(
  context: Context,
  task: Task<Setup, Input, Output>,
  work: Work<Setup, Input, Output>,
): Promise<void> {
  const job = new Job(context, task, work.setup, work.cost);
  try {
    await forEachConcurrently(work.chunks, job.capacity, async (input) => {
      work.onResult(await job.run(input, (fraction) => work.onTick?.(fraction, input)), input);
    });
  } finally {
    job.close();
  }
}
