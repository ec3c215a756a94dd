// The driver of every pairwise job. The threads and the GPU take tiles from one queue, each when it is free, so the job
// runs at the sum of their rates. A tile from the GPU is finished by a thread, ahead of that thread's own tiles.
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import type { Context } from './context.ts';
import { GpuShare, type SharedRun } from './gpu-share.ts';
import { forEachConcurrently, Job } from './job.ts';
import { longestUncutTile, tileCosts } from './pair-cost.ts';
import type { PairStats } from './pair-stats.ts';
import {
  GRAIN,
  MOST_SIDE,
  type PairwiseJob,
  type PairwiseResult,
  type TileResult,
  type TileWork,
} from './pairwise-job.ts';
import { TileQueue } from './tile-queue.ts';
import { type Block, cutBlock, isTriangle, pairsIn, placeBlock, type Tile, tiles, wholeTile } from './tiles.ts';

const CHUNK_SECONDS = 0.015;

export async function runPairwise<Setup, Answer>(
  context: Context,
  job: PairwiseJob<Setup, Answer>,
): Promise<PairwiseResult> {
  const run = new PairwiseRun(context, job);
  try {
    return await run.finished();
  } finally {
    run.close();
  }
}

class PairwiseRun<Setup, Answer> implements SharedRun<Answer> {
  readonly queue: TileQueue;
  readonly seconds: (tile?: Tile) => number;
  isOver = false;
  threadsWork = 0;
  readonly #context: Context;
  readonly #spec: PairwiseJob<Setup, Answer>;
  readonly #start = performance.now();
  readonly #matrix: Matrix;
  readonly #job: Job<Setup, TileWork<Answer>, TileResult>;
  readonly #progress = { done: 0, reported: 0 };
  /** Entries to go, the diagonal's included, so that every tile has some. */
  #left: number;
  #solving = 0;
  #threadsSolve: boolean;
  #gpu: GpuShare<Answer> | undefined;
  #finish = (): void => {};
  fail = (_error: unknown): void => {};
  readonly #abort = (): void => this.fail(this.#context.signal?.reason);

  constructor(context: Context, spec: PairwiseJob<Setup, Answer>) {
    const { shape, cost } = spec;
    this.#context = context;
    this.#spec = spec;
    this.#matrix = zeroMatrix(shape.rows, shape.columns);
    this.seconds = tileCosts(shape, cost);
    this.queue = new TileQueue(shape, GRAIN);
    this.#left = pairsIn(shape, wholeTile(shape), true);
    this.#threadsSolve = context.backend !== 'gpu';
    const longestChunkSeconds = Math.max(CHUNK_SECONDS, Math.min(this.seconds(), longestUncutTile(shape, cost)));
    this.#job = new Job(context, spec.task, spec.setup, { seconds: this.seconds(), longestChunkSeconds });
    context.signal?.addEventListener('abort', this.#abort);
  }

  async finished(): Promise<PairwiseResult> {
    await new Promise<void>((resolve, reject) => {
      this.#finish = resolve;
      this.fail = reject;
      // The threads do not wait for the GPU to start, and the job does not either.
      this.#feedThreads();
      this.#startGpu().catch(reject);
    });
    const { provedFromGpu, repaired, audited } = this.#gpu?.counts ?? { provedFromGpu: 0, repaired: 0, audited: 0 };
    const pairs = this.#pairsIn(wholeTile(this.#spec.shape));
    const usedGpu = provedFromGpu + repaired > 0;
    const stats: PairStats = {
      pairs,
      backend: usedGpu ? 'gpu' : 'cpu',
      adapter: usedGpu ? (this.#gpu?.name ?? null) : null,
      seconds: (performance.now() - this.#start) / 1000,
      provedFromGpu,
      repaired,
      solvedOnCpu: pairs - provedFromGpu - repaired,
      ...(this.#gpu?.failedAudit && { failedAudit: true }),
    };
    return { matrix: this.#matrix, stats, audited, hostSeconds: this.#gpu?.host.seconds ?? 0 };
  }

  close(): void {
    this.isOver = true;
    this.#context.signal?.removeEventListener('abort', this.#abort);
    this.#gpu?.stop();
    this.#job.close();
  }

  #pairsIn(tile: Tile): number {
    return pairsIn(this.#spec.shape, tile, this.#spec.withDiagonal);
  }

  readonly #isChunk = (tile: Tile): boolean =>
    Math.max(tile.rows, tile.columns) <=
    (this.#spec.cost.side ?? (this.seconds(tile) <= CHUNK_SECONDS ? MOST_SIDE : 1));

  #feedThreads(): void {
    while (this.#threadsSolve && !this.isOver && this.#solving < this.#job.capacity) {
      const tile = this.queue.takeFirst(this.#isChunk);
      if (!tile) {
        if (this.#solving <= this.#job.workers && this.#gpu?.yieldTile()) continue;
        return;
      }
      this.#solving++;
      const solve = async (): Promise<void> => {
        const { values } = await this.#job.run({ tile });
        this.#solving--;
        this.threadsWork += this.seconds(tile);
        this.place({ ...tile, values });
        this.#feedThreads();
      };
      solve().catch(this.fail);
    }
  }

  place(block: Block): void {
    if (this.isOver) return;
    const { shape, stage } = this.#spec;
    const progress = this.#progress;
    placeBlock(this.#matrix, block, shape.symmetric);
    this.#spec.onBlock?.(block);
    progress.done += this.#pairsIn(block);
    progress.reported = Math.max(progress.reported, progress.done);
    this.#context.onProgress({ stage, done: progress.reported, total: this.#pairsIn(wholeTile(shape)) });
    this.#left -= pairsIn(shape, block, true);
    if (this.#left === 0) this.#finish();
  }

  withdraw(tile: Tile): void {
    this.#progress.done -= this.#pairsIn(tile);
    this.#left += pairsIn(this.#spec.shape, tile, true);
  }

  takeOver(tiles: Iterable<Tile>): void {
    this.queue.giveBack(tiles);
    this.#threadsSolve = true;
    this.#feedThreads();
  }

  async #startGpu(): Promise<void> {
    const gpu = await this.#spec.openAccelerator?.();
    if (this.#left === 0) this.#finish();
    if (!gpu || this.isOver) {
      gpu?.close?.();
      return this.takeOver([]);
    }
    this.#gpu = new GpuShare(this.#context, gpu, this);
    // This thread must answer the GPU promptly, and in Deno it is blocked while it waits.
    if (this.#job.workers > 0) this.#job.freeCaller();
    await this.#gpu.work();
  }

  finishTile(work: TileWork<Answer>, movable: ArrayBuffer[]): Promise<TileResult> {
    return this.#job.runFirst(work, movable);
  }

  complete(block: Block): Promise<void> {
    const { shape } = this.#spec;
    return forEachConcurrently(tiles(block, shape.symmetric, this.#isChunk), this.#job.capacity, async (part) => {
      const { row, column, rows, columns } = part;
      const within = { row: row - block.row, column: column - block.column, rows, columns };
      const known = cutBlock(block, within).values as Float64Array<ArrayBuffer>;
      if (!known.some(Number.isNaN)) return;
      const { values } = await this.#job.run({ tile: { row, column, rows, columns }, known });
      placeBlock(block, { ...within, values }, isTriangle(shape, block));
    });
  }
}
