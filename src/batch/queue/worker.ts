// BullMQ renews a job's lock from a timer on this thread, so the thread must never be busy for long. It is not:
// the compute layer gives it only short chunks, and sends long ones to its pool.
import { setTimeout as delay } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { type ComputeOptions, chooseGpu, withContext } from '../../compute/context.ts';
import { checkAtLeast, checkPositive, InputError } from '../../core/errors.ts';
import { addStats, NO_STATS, type PieceStats, solvePiece } from '../piece.ts';
import { briefly, type Connection, connect, PREFIX, STATES } from './connection.ts';
import { decodeJob, encodeResult, resultsKey } from './messages.ts';
import type { QueueOptions } from './options.ts';

export interface WorkerOptions extends QueueOptions, Omit<ComputeOptions, 'onProgress'> {
  /** Return after this long with no tile. Default: run until `signal` fires. */
  readonly idleSeconds?: number;
  /** How long a worker may be silent before its tile goes to another. Default: 30. */
  readonly lockSeconds?: number;
  /** Called once, when the worker is listening. */
  readonly onReady?: (queue: string) => void;
  readonly onTile?: (stats: PieceStats) => void;
}

/** Results that no coordinator collects go after this long. */
const RESULT_SECONDS = 3600;
/** Machines are lost routinely on a cluster, so a tile may outlive several. BullMQ's default is 1. */
const MOST_STALLS = 20;

/** Pushes a result only while its job exists, so that nothing is left after a coordinator has cleaned up. */
const DELIVER = `
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('RPUSH', KEYS[2], ARGV[1])
  redis.call('EXPIRE', KEYS[2], ARGV[2])
  return 1
end
return 0`;

/** Computes tiles from a queue, and returns the totals. When `signal` fires, it hands back its tile and returns. */
export function runWorker(options: WorkerOptions): Promise<PieceStats & { readonly tiles: number }> {
  const lockMs = Math.round(1000 * checkAtLeast('lockSeconds', options.lockSeconds ?? 30, 1));
  const idleMs =
    options.idleSeconds === undefined ? Infinity : 1000 * checkPositive('idleSeconds', options.idleSeconds);
  return withContext(options, async (context) => {
    await chooseGpu(context, Infinity);
    const connection = await connect(options, context.onWarning);
    const { bullmq, redis, name, address } = connection;
    const stopping = new AbortController();
    let totals = NO_STATS;
    let tiles = 0;
    let idleSince = performance.now();

    const compute = async (job: Job, token?: string, cancelled?: AbortSignal): Promise<void> => {
      idleSince = Infinity;
      try {
        const piece = decodeJob(job.data);
        const signal = AbortSignal.any([stopping.signal, ...(cancelled ? [cancelled] : [])]);
        const solved = await solvePiece({ ...context, signal }, piece);
        const id = job.id as string;
        const delivered = await redis.eval(
          DELIVER,
          2,
          worker.toKey(id),
          resultsKey(name, piece.run),
          encodeResult(id, solved),
          RESULT_SECONDS,
        );
        if (!delivered) throw new bullmq.WaitingError();
        totals = addStats(totals, solved.stats);
        tiles++;
        options.onTile?.(solved.stats);
      } catch (error) {
        // WaitingError tells BullMQ to leave the job alone, as it is no longer this worker's.
        if (cancelled?.aborted || error instanceof bullmq.WaitingError) throw new bullmq.WaitingError();
        if (stopping.signal.aborted) {
          // This way the tile does not use up one of its attempts.
          await job.moveToWait(token);
          throw new bullmq.WaitingError();
        }
        context.onWarning(`a tile failed: ${(error as Error).message}`);
        throw error instanceof InputError ? new bullmq.UnrecoverableError(error.message) : error;
      } finally {
        idleSince = performance.now();
      }
    };

    const worker = new bullmq.Worker(name, compute, {
      connection: redis,
      prefix: PREFIX,
      lockDuration: lockMs,
      stalledInterval: lockMs,
      maxStalledCount: MOST_STALLS,
    });
    // A lost lock means that the tile is someone else's now, or no longer wanted.
    worker.on('lockRenewalFailed', (ids) => {
      for (const id of ids) worker.cancelJob(id);
    });
    // The connection reports its own loss, and BullMQ recovers from the rest, such as a job removed under it.
    worker.on('error', () => {});
    try {
      await worker.waitUntilReady().catch((error: Error) => {
        throw new InputError(`cannot use Redis at ${address}: ${error.message}`);
      });
      options.onReady?.(`${name} at ${address}`);
      while (!context.signal?.aborted && performance.now() - idleSince < idleMs) await delay(100);
    } finally {
      const closed = worker.close();
      stopping.abort();
      await briefly(closed.then(() => removeIfEmpty(connection)));
      redis.disconnect();
    }
    return { ...totals, tiles };
  });
}

/** An idle worker's checks for stalled jobs recreate the keys of a queue that its coordinator has removed. */
async function removeIfEmpty({ bullmq, redis, name }: Connection): Promise<void> {
  const queue = new bullmq.Queue(name, { connection: redis, prefix: PREFIX, skipMetasUpdate: true });
  queue.on('error', () => {});
  if ((await queue.getJobCountByTypes(...STATES)) === 0) await queue.obliterate({ force: true });
  await queue.close();
}
