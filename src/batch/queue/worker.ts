// BullMQ renews a job's lock from a timer on this thread, so the thread must never be busy for long. It is not:
// the compute layer gives it only short chunks, and sends long ones to its pool.
//
// A worker cannot tell a bad tile from a fault of its own machine, so it never ends a run. It reports the failure and
// rests while the others take the tile, and the coordinator decides.

import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { COMPUTE_OPTIONS, type ComputeOptions, type Context, chooseGpu, withContext } from '../../compute/context.ts';
import { addStats, cpuStats, type PairStats } from '../../compute/pair-stats.ts';
import { checkAtLeast, checkPositive, InputError } from '../../core/errors.ts';
import { checkOptions } from '../../core/options.ts';
import { describeShortage } from '../../core/shortage.ts';
import { type Solved, solvePiece } from '../piece.ts';
import { isKernel } from '../record.ts';
import { briefly, type Connection, connect, redisFailure, STATES, unlessAborted } from './connection.ts';
import { decodeJob, encodeResult, PREFIX, type QueuedPiece, resultsKey, VERSION } from './messages.ts';
import { QUEUE_OPTIONS, type QueueOptions } from './options.ts';
import { isLastingRefusal, isRefusal } from './redis-faults.ts';

export interface WorkerOptions extends QueueOptions, Omit<ComputeOptions, 'onProgress'> {
  /** Return after this long with no tile. Default: run until `signal` fires. */
  readonly idleSeconds?: number;
  /** How long a worker may be silent before its tile goes to another. Default: 30. */
  readonly lockSeconds?: number;
  /** Called once, when the worker is listening. */
  readonly onReady?: (queue: string) => void;
  readonly onTile?: (stats: PairStats) => void;
}

type WorkerTotals = PairStats & { readonly tiles: number };

const WORKER_OPTIONS = [...QUEUE_OPTIONS, ...COMPUTE_OPTIONS, 'idleSeconds', 'lockSeconds', 'onReady', 'onTile'];
/** Results that no coordinator collects go after this long. */
const RESULT_SECONDS = 3600;
/** Machines are lost routinely on a cluster, so a tile may outlive several. BullMQ's default is 1. */
const MOST_STALLS = 20;
/** The rest after a failure, which doubles with each further one in a row. */
const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 30_000;
const MOST_FAILURES_IN_A_ROW = 3;

/** Pushes a result only while its job exists, so that nothing is left after a coordinator has cleaned up. */
const DELIVER = `
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('RPUSH', KEYS[2], ARGV[1])
  redis.call('EXPIRE', KEYS[2], ARGV[2])
  return 1
end
return 0`;

/** Computes tiles from a queue, and returns the totals. When `signal` fires, it hands back its tile and returns. */
export async function runWorker(options: WorkerOptions): Promise<WorkerTotals> {
  checkOptions('runWorker', options, WORKER_OPTIONS);
  const lockMs = Math.round(1000 * checkAtLeast('lockSeconds', options.lockSeconds ?? 30, 1));
  const idleMs =
    options.idleSeconds === undefined ? Infinity : 1000 * checkPositive('idleSeconds', options.idleSeconds);
  return withContext(options, async (context) => {
    await chooseGpu(context, Infinity);
    return new TileWorker(context, await connect(options, context), lockMs, options).serve(idleMs);
  });
}

class TileWorker {
  readonly #context: Context;
  readonly #connection: Connection;
  readonly #options: WorkerOptions;
  readonly #worker: Worker;
  readonly #stopping = new AbortController();
  #totals: WorkerTotals = { ...cpuStats(), tiles: 0 };
  #idleSince = performance.now();
  #restUntil = 0;
  #failuresInARow = 0;
  #lastRefusal = '';
  /** Why this worker cannot go on. */
  #fault: InputError | undefined;

  constructor(context: Context, connection: Connection, lockMs: number, options: WorkerOptions) {
    this.#context = context;
    this.#connection = connection;
    this.#options = options;
    // BullMQ passes the signal only to a function that declares three parameters.
    this.#worker = new connection.bullmq.Worker(
      connection.name,
      (job, token, cancelled) => this.#process(job, token, cancelled),
      {
        connection: connection.redis,
        prefix: PREFIX,
        lockDuration: lockMs,
        stalledInterval: lockMs,
        maxStalledCount: MOST_STALLS,
      },
    );
    // A lost lock means that the tile is someone else's now, or no longer wanted.
    this.#worker.on('lockRenewalFailed', (ids) => {
      for (const id of ids) this.#worker.cancelJob(id);
    });
    // The connection reports its own loss, and BullMQ recovers from its own errors, such as a job removed under it.
    this.#worker.on('error', (error) => isRefusal(error) && this.#onRefusal(error));
  }

  async serve(idleMs: number): Promise<WorkerTotals> {
    const connection = this.#connection;
    const { signal } = this.#context;
    try {
      const ready = this.#worker.waitUntilReady().catch((error) => Promise.reject(redisFailure(connection, error)));
      await unlessAborted(ready, signal);
      this.#options.onReady?.(`${connection.name} at ${connection.address}, for topokernel ${VERSION}`);
      while (!signal?.aborted && !this.#fault && performance.now() - this.#idleSince < idleMs) {
        if (this.#worker.isPaused() && performance.now() >= this.#restUntil) void this.#worker.resume();
        await delay(100);
      }
    } finally {
      const closed = this.#worker.close();
      this.#stopping.abort();
      await briefly(
        connection,
        closed.then(() => removeIfEmpty(connection)),
      );
      connection.redis.disconnect();
    }
    if (this.#fault) throw this.#fault;
    return this.#totals;
  }

  async #process(job: Job, token: string | undefined, cancelled: AbortSignal | undefined): Promise<void> {
    // It tells BullMQ to leave the job alone, as it is no longer this worker's.
    const { WaitingError } = this.#connection.bullmq;
    const stopping = this.#stopping.signal;
    this.#idleSince = Infinity;
    try {
      const piece = decodeJob(job.data);
      const signal = AbortSignal.any([stopping, ...(cancelled ? [cancelled] : [])]);
      const solved = await solvePiece({ ...this.#context, backend: this.#backendFor(piece), signal }, piece);
      if (!(await this.#deliver(job.id as string, piece.run, solved))) throw new WaitingError();
      this.#failuresInARow = 0;
      this.#totals = { ...addStats(this.#totals, solved.stats), tiles: this.#totals.tiles + 1 };
      this.#options.onTile?.(solved.stats);
    } catch (error) {
      if (cancelled?.aborted || error instanceof WaitingError) throw new WaitingError();
      if (!stopping.aborted) throw new Error(`on ${hostname()}, ${this.#onFailure(error as Error)}`);
      await job.moveToWait(token);
      throw new WaitingError();
    } finally {
      this.#idleSince = performance.now();
    }
  }

  /** The `gpu` backend takes the scale-space kernel in float32, which only the run's owner may ask for. */
  #backendFor({ settings, backend }: QueuedPiece): Context['backend'] {
    const own = this.#context.backend;
    const isScaleSpace = isKernel(settings) && settings.kernel === 'scale-space';
    return isScaleSpace && own === 'gpu' && backend !== 'gpu' ? 'auto' : own;
  }

  #deliver(id: string, run: string, solved: Solved): Promise<unknown> {
    const { redis, name } = this.#connection;
    const keys = [this.#worker.toKey(id), resultsKey(name, run)];
    return redis.eval(DELIVER, keys.length, ...keys, encodeResult(id, solved), RESULT_SECONDS).catch((error) => {
      throw redisFailure(this.#connection, error);
    });
  }

  /** Returns the reason in words. */
  #onFailure(error: Error): string {
    const reason = describeShortage(error) ?? error.message;
    this.#context.onWarning(`a tile failed, and is left to the others: ${reason}`);
    this.#rest(Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** this.#failuresInARow++));
    // One run's bad input must not stop the workers, which other runs may need.
    if (this.#failuresInARow >= MOST_FAILURES_IN_A_ROW && !(error instanceof InputError)) {
      this.#fault = new InputError(`this worker stops after ${this.#failuresInARow} failures in a row: ${reason}`);
    }
    return reason;
  }

  #onRefusal(error: Error): void {
    const failure = redisFailure(this.#connection, error);
    // BullMQ would ask again at once.
    this.#rest(FIRST_REST_MS);
    if (isLastingRefusal(error)) this.#fault = failure;
    else if (failure.message !== this.#lastRefusal) this.#context.onWarning(`${failure.message}; trying again`);
    this.#lastRefusal = failure.message;
  }

  #rest(milliseconds: number): void {
    this.#restUntil = Math.max(this.#restUntil, performance.now() + milliseconds);
    void this.#worker.pause(true);
  }
}

/** An idle worker's checks for stalled jobs recreate the keys of a queue that its coordinator has removed. */
async function removeIfEmpty({ bullmq, redis, name }: Connection): Promise<void> {
  const queue = new bullmq.Queue(name, { connection: redis, prefix: PREFIX, skipMetasUpdate: true });
  queue.on('error', () => {});
  if ((await queue.getJobCountByTypes(...STATES)) === 0) await queue.obliterate({ force: true });
  await queue.close();
}
