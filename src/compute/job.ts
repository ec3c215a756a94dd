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
  /** The work that repays a new worker, if the task's code takes long to compile. */
  readonly startSeconds?: number;
}

/** A new worker must have at least this much work to repay loading and compiling its own copy of the code. */
const WORKER_START_SECONDS = 0.08;
const WORKER_HANDOVER_SECONDS = 0.002;
/** Longer chunks stay off the calling thread, which must remain free to report progress and to cancel. */
const LONGEST_INLINE_SECONDS = 0.25;
const OVERRUN_SECONDS = 0.4;
/** A chunk that will end by this time is left to, since starting it again would take longer. */
const ON_COURSE_SECONDS = 0.8;
/** Short chunks queue at a worker, so that it does not starve while the calling thread computes. */
const SHORT_CHUNK_QUEUE = 3;

/** Thrown from a tick, to take a chunk off the calling thread. */
const OVERRUN = Symbol('overrun');

interface ChunkOptions {
  readonly tick?: Tick;
  readonly urgent?: boolean;
  readonly moved?: ArrayBuffer[];
}

interface Chunk<Input, Output> extends ChunkOptions {
  readonly input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

/**
 * One task spread over the calling thread and as many workers as its cost repays, up to `threads` in all. A cost is only
 * an estimate: a chunk that holds the calling thread too long is stopped at its next tick, and starts again on a worker.
 */
export class Job<Setup, Input, Output> {
  readonly #context: Context;
  readonly #task: Task<Setup, Input, Output>;
  readonly #setup: Setup;
  readonly #waiting: Chunk<Input, Output>[] = [];
  readonly #running = new Map<PooledWorker, Chunk<Input, Output>[]>();
  readonly #queueLength: number;
  #usesCaller: boolean;
  #runInline: ((input: Input, tick: Tick) => Output) | undefined;
  #inlineScheduled = false;
  #end: { reason: unknown } | undefined;
  readonly #abort = (): void => this.#stop(this.#context.signal?.reason, false);

  constructor(context: Context, task: Task<Setup, Input, Output>, setup: Setup, cost: JobCost) {
    context.signal?.throwIfAborted();
    const inline = cost.longestChunkSeconds <= LONGEST_INLINE_SECONDS;
    const useful = Math.min(context.threads, Math.ceil(cost.seconds / cost.longestChunkSeconds) || 1);
    const repaid = Math.max(
      Math.floor(cost.seconds / (cost.startSeconds ?? WORKER_START_SECONDS)),
      Math.min(context.engine.pool.idleCount, Math.floor(cost.seconds / WORKER_HANDOVER_SECONDS)),
    );
    this.#context = context;
    this.#task = task;
    this.#setup = setup;
    this.#usesCaller = inline;
    this.#queueLength = inline ? SHORT_CHUNK_QUEUE : 1;
    for (let i = inline ? Math.min(useful - 1, repaid) : useful; i > 0; i--) this.#hire();
    context.signal?.addEventListener('abort', this.#abort);
  }

  /** How many chunks should be outstanding to keep every thread busy. */
  get capacity(): number {
    return this.#running.size * this.#queueLength + 2;
  }

  get workers(): number {
    return this.#running.size;
  }

  /** Runs one chunk. If any chunk fails, or the signal fires, all outstanding ones reject. */
  run(input: Input, tick?: Tick): Promise<Output> {
    return this.#add(input, { tick });
  }

  /** As `run`, ahead of the chunks that wait. A worker may take over the buffers in `moved`. */
  runFirst(input: Input, moved: ArrayBuffer[]): Promise<Output> {
    return this.#add(input, { urgent: true, moved });
  }

  /** Gives the calling thread's share to one more worker. */
  freeCaller(): void {
    if (!this.#usesCaller || this.#end) return;
    this.#usesCaller = false;
    this.#runInline = undefined;
    this.#hire();
    this.#dispatch();
  }

  close(): void {
    this.#stop(new Error('the job was closed'), true);
  }

  #add(input: Input, options: ChunkOptions): Promise<Output> {
    if (this.#end) return Promise.reject(this.#end.reason);
    return new Promise((resolve, reject) => {
      const place = options.urgent ? this.#waiting.findLastIndex(({ urgent }) => urgent) + 1 : this.#waiting.length;
      this.#waiting.splice(place, 0, { ...options, input, resolve, reject });
      this.#dispatch();
    });
  }

  #hire(): void {
    const worker: PooledWorker = this.#context.engine.pool.acquire((reply) => this.#receive(worker, reply));
    this.#running.set(worker, []);
    worker.send({ type: 'open', task: this.#task.name, setup: this.#setup });
  }

  #dispatch(): void {
    for (let chunk = this.#waiting[0]; chunk; chunk = this.#waiting[0]) {
      // While the calling thread takes a share, it must be left some.
      const worker = this.#leastBusy(chunk.urgent && !this.#usesCaller ? Infinity : this.#queueLength);
      if (!worker) break;
      this.#waiting.shift();
      this.#running.get(worker)?.push(chunk);
      worker.send({ type: 'run', input: chunk.input }, chunk.moved);
    }
    if (this.#usesCaller && this.#waiting.length > 0 && !this.#inlineScheduled) {
      this.#inlineScheduled = true;
      runtime.afterEvents(() => this.#takeInline());
    }
  }

  /** A worker that is still loading must not hold chunks that another thread could finish. */
  #leastBusy(limit: number): PooledWorker | undefined {
    let best: PooledWorker | undefined;
    let least = limit;
    for (const [worker, { length }] of this.#running) {
      if (worker.ready && length < least) [best, least] = [worker, length];
    }
    return best;
  }

  #takeInline(): void {
    const { callerIsTiming } = this.#context.engine.pool;
    if (callerIsTiming) return void callerIsTiming.then(() => runtime.afterEvents(() => this.#takeInline()));
    this.#inlineScheduled = false;
    const chunk = this.#waiting[0];
    if (!chunk || !this.#usesCaller) return;
    const start = performance.now();
    const tick: Tick = (fraction) => {
      if (performance.now() - start > 1000 * Math.max(OVERRUN_SECONDS, fraction * ON_COURSE_SECONDS)) throw OVERRUN;
      chunk.tick?.(fraction);
    };
    try {
      this.#runInline ??= this.#task.prepare(this.#setup);
      const output = this.#runInline(chunk.input, tick);
      this.#waiting.shift()?.resolve(output);
      this.#dispatch();
    } catch (error) {
      if (error === OVERRUN) this.#leaveToWorkers();
      else this.#stop(error, false);
    }
  }

  /** The estimate was wrong, so all the chunks that wait may be long. */
  #leaveToWorkers(): void {
    this.freeCaller();
    while (this.#running.size < Math.min(this.#context.threads, this.#waiting.length)) this.#hire();
    this.#dispatch();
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
