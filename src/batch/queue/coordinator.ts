// Hands pieces to workers through BullMQ, which moves on those that stall. The truth about what is finished stays on
// the coordinator's disk: a job that fails, or that Redis forgets, is simply added again.
import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Context } from '../../compute/context.ts';
import { type Piece, type Solved, type Solver, solvePiece } from '../piece.ts';
import { briefly, type Connection, connect, redisFailure, STATES, unlessAborted } from './connection.ts';
import { decodeResult, encodeJob, type JobData, PREFIX, resultsKey, VERSION } from './messages.ts';
import type { QueueOptions } from './options.ts';

interface Outstanding {
  readonly piece: Piece;
  resolve(solved: Solved): void;
  reject(error: unknown): void;
  /** Whether the last check found no trace of its job. */
  missing: boolean;
  failures: number;
  /** Whether the coordinator is computing it itself. */
  takenBack: boolean;
}

const CHECK_MS = 500;
const PATIENCE_MS = 10_000;
/** A tile is taken back after this many failures, or after one if no worker has been at work for this long. */
const MOST_FAILURES = 3;
const UNSERVED_MS = 5000;
/** Bounds what Redis holds, whatever the number of workers. */
const MOST_OUTSTANDING = 256;

const JOB_OPTIONS = {
  removeOnComplete: true,
  removeOnFail: { age: 3600, count: MOST_OUTSTANDING },
};

export class Coordinator implements Solver {
  /** 8 MB of float64. */
  readonly tileSize = 1024;
  readonly #context: Context;
  readonly #connection: Connection;
  readonly #queue: Queue<JobData>;
  /** A connection of its own, as it blocks. */
  readonly #listener: Redis;
  /** Starts the id of every job of this run, and of any earlier attempt at it. */
  readonly #run: string;
  readonly #outstanding = new Map<string, Outstanding>();
  readonly #closing = new AbortController();
  #end: { reason: unknown } | undefined;
  #ownWork: Promise<void> = Promise.resolve();
  #activeJobs = 0;
  #lastSignOfLife = performance.now();

  private constructor(context: Context, connection: Connection, identity: string) {
    this.#context = context;
    this.#connection = connection;
    this.#run = createHash('sha256').update(identity).digest('hex').slice(0, 16);
    this.#queue = new connection.bullmq.Queue(connection.name, {
      connection: connection.redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
    });
    this.#listener = connection.redis.duplicate();
    // The connection reports its own loss, and a command that fails rejects.
    this.#queue.on('error', () => {});
    this.#listener.on('error', () => {});
  }

  static async open(context: Context, options: QueueOptions, identity: string): Promise<Coordinator> {
    const coordinator = new Coordinator(context, await connect(options, context), identity);
    const fail = (error: Error): void => coordinator.#failWithRedis(error);
    // Removing a queue starts by pausing it, and a process may have died in between.
    const prepared = coordinator.#removeOwnJobs().then(() => coordinator.#queue.resume());
    await unlessAborted(prepared, context.signal).catch(fail);
    coordinator.#listen().catch(fail);
    coordinator.#watch().catch(fail);
    context.signal?.addEventListener('abort', () => coordinator.#fail(context.signal?.reason));
    return coordinator;
  }

  /** One waiting for each at work, and a few for workers that join. */
  capacity(): number {
    return Math.min(MOST_OUTSTANDING, 2 * this.#activeJobs + 4);
  }

  solve(piece: Piece): Promise<Solved> {
    this.#context.signal?.throwIfAborted();
    if (this.#end) return Promise.reject(this.#end.reason);
    return new Promise((resolve, reject) => {
      const id = `${this.#run}-${randomUUID()}`;
      this.#outstanding.set(id, { piece, resolve, reject, missing: false, failures: 0, takenBack: false });
      this.#add(id, piece).catch((error) => this.#failWithRedis(error));
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#listener.disconnect();
    await briefly(
      this.#connection,
      this.#cleanUp().finally(() => this.#queue.close()),
    );
    this.#connection.redis.disconnect();
    await this.#ownWork;
  }

  get #resultsKey(): string {
    return resultsKey(this.#connection.name, this.#run);
  }

  async #add(id: string, piece: Piece): Promise<void> {
    const data = encodeJob({ ...piece, run: this.#run, backend: this.#context.backend });
    await this.#queue.add('tile', data, { ...JOB_OPTIONS, jobId: id });
  }

  async #listen(): Promise<void> {
    while (!this.#closing.signal.aborted) {
      const popped = await this.#listener.blpopBuffer(this.#resultsKey, 5);
      if (!popped) continue;
      const { id, ...solved } = decodeResult(popped[1]);
      // A job that stalled may be answered twice, and an earlier attempt's answers are not awaited.
      const awaited = this.#outstanding.get(id);
      if (!awaited) continue;
      const { rows, columns = rows } = awaited.piece;
      if (solved.values.length !== rows.length * columns.length)
        throw new Error('a worker sent a tile of the wrong size');
      this.#outstanding.delete(id);
      this.#lastSignOfLife = performance.now();
      awaited.resolve(solved);
    }
  }

  async #watch(): Promise<void> {
    const { redis, name, address } = this.#connection;
    for (;;) {
      await delay(CHECK_MS, undefined, this.#closing);
      const ids = [...this.#outstanding].flatMap(([id, { takenBack }]) => (takenBack ? [] : [id]));
      const states = await Promise.all(ids.map((id) => this.#queue.getJobState(id)));
      const unread = await redis.llen(this.#resultsKey);
      this.#activeJobs = states.filter((state) => state === 'active').length;
      if (this.#activeJobs > 0 || ids.length === 0) this.#lastSignOfLife = performance.now();
      for (const [index, id] of ids.entries()) await this.#follow(id, states[index], unread > 0);
      if (performance.now() - this.#lastSignOfLife > PATIENCE_MS) {
        this.#context.onWarning(`waiting for a worker of topokernel ${VERSION} on queue ${name} at ${address}`);
      }
    }
  }

  async #follow(id: string, state: string, resultsUnread: boolean): Promise<void> {
    const job = this.#outstanding.get(id);
    if (!job) return;
    const failed = state === 'failed';
    if (failed) {
      job.failures++;
      this.#context.onWarning(`a tile failed: ${(await this.#queue.getJob(id))?.failedReason}`);
    }
    const isUnserved = performance.now() - this.#lastSignOfLife > UNSERVED_MS;
    if (job.failures >= MOST_FAILURES || (job.failures > 0 && isUnserved)) {
      await this.#queue.remove(id);
      this.#takeBack(id, job);
      return;
    }
    // A finished job is gone too, a moment before its result is read; hence the second look.
    const missing = state === 'unknown' && !resultsUnread;
    if (failed) await this.#queue.remove(id);
    if (failed || (missing && job.missing)) await this.#add(id, job.piece);
    job.missing = missing && !job.missing;
  }

  /** Computes a tile here, after any others taken back. Only if that fails too is the tile itself at fault. */
  #takeBack(id: string, job: Outstanding): void {
    job.takenBack = true;
    const backend = this.#context.backend === 'cpu' ? 'cpu' : 'auto';
    this.#ownWork = this.#ownWork
      .then(async () => {
        if (!this.#outstanding.has(id)) return;
        job.resolve(await solvePiece({ ...this.#context, backend, onProgress: () => {} }, job.piece));
        this.#outstanding.delete(id);
      })
      .catch((error) => this.#fail(error));
  }

  /** Returns the ids of all jobs that are left: those in a worker's hands, and other runs'. */
  async #removeOwnJobs(): Promise<string[]> {
    const own = (await this.#queue.getRanges(STATES)).filter((id) => id.startsWith(this.#run));
    await Promise.all(own.map((id) => this.#queue.remove(id)));
    return this.#queue.getRanges(STATES);
  }

  async #cleanUp(): Promise<void> {
    let left = await this.#removeOwnJobs();
    // A worker finishes its job just after delivering it, and doing so in an obliterated queue would recreate keys.
    for (let tries = 0; tries < 20 && left.some((id) => id.startsWith(this.#run)); tries++) {
      await delay(25);
      left = await this.#removeOwnJobs();
    }
    if (left.every((id) => id.startsWith(this.#run))) await this.#queue.obliterate({ force: true });
    await this.#connection.redis.del(this.#resultsKey);
  }

  #failWithRedis(error: Error): void {
    this.#fail(redisFailure(this.#connection, error));
  }

  #fail(reason: unknown): void {
    this.#end ??= { reason };
    for (const { reject } of this.#outstanding.values()) reject(this.#end.reason);
    this.#outstanding.clear();
  }
}
