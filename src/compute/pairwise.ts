// The driver of every pairwise job. The threads and the GPU take tiles from one queue, each when it is free, so the job
// runs at the sum of their rates. A tile from the GPU is finished by a thread, ahead of that thread's own tiles.
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import type { Context } from './context.ts';
import { AuditError, GpuError } from './gpu.ts';
import { untilGpuLoses } from './gpu-trial.ts';
import { forEachConcurrently, Job } from './job.ts';
import { longestUncutTile, type PairCost, tileCosts } from './pair-cost.ts';
import type { PairStats } from './pair-stats.ts';
import { Stopwatch } from './stopwatch.ts';
import type { Task } from './task.ts';
import { TileQueue } from './tile-queue.ts';
import {
  type Block,
  cutBlock,
  isTriangle,
  pairsIn,
  placeBlock,
  type Shape,
  type Tile,
  tiles,
  wholeTile,
} from './tiles.ts';

export interface TileWork<Answer> {
  readonly tile: Tile;
  /** Absent if the CPU must compute the tile alone. */
  readonly answer?: Answer;
  /** With no answer: the entries that are already computed, and NaN for the rest. */
  readonly known?: Float64Array<ArrayBuffer>;
}

export interface TileResult {
  /** Row by row. A square on the diagonal is mirrored. */
  readonly values: Float64Array<ArrayBuffer>;
  /** The GPU left more to the CPU than one thread should take, and those entries are NaN. */
  readonly isPartial?: boolean;
  readonly provedFromGpu?: number;
  readonly repaired?: number;
  readonly audited?: number;
  /** What was wrong with the GPU's answer. Then `values` mean nothing. */
  readonly fault?: string;
  /** Spent on a tile from the GPU. */
  readonly seconds?: number;
}

/** Called between submissions with the share of the batch that is done. Resolves to false if the batch is not wanted. */
export type Pace = (share: number) => Promise<boolean>;

/** A GPU's side of a job. Every fault of the device is a GpuError. */
export interface Accelerator<Answer> {
  readonly name: string;
  /** The share of a batch that a tile would fill now. */
  load(tile: Tile): number;
  /** An answer for each tile, or undefined if it gave the batch back. */
  solve(tiles: readonly Tile[], pace: Pace): Promise<Answer[] | undefined>;
  /** The buffers of an answer that a worker may take over. */
  movable(answer: Answer): ArrayBuffer[];
  close?(): void;
}

export interface PairwiseJob<Setup, Answer> {
  /** For progress. */
  readonly stage: string;
  readonly shape: Shape;
  /** Whether an item's entry with itself is computed. */
  readonly withDiagonal: boolean;
  readonly task: Task<Setup, TileWork<Answer>, TileResult>;
  readonly setup: Setup;
  readonly cost: PairCost;
  /** Resolves to undefined if the CPU should do the job. */
  openAccelerator?(): Promise<Accelerator<Answer> | undefined>;
  onBlock?(block: Block): void;
}

export interface PairwiseResult {
  readonly matrix: Matrix;
  readonly stats: PairStats;
  readonly audited: number;
  /** The time that the driver and the threads spent on the GPU's answers. */
  readonly hostSeconds: number;
}

const CHUNK_SECONDS = 0.015;
/** A GPU tile would take a thread this long to solve, and takes it a tenth of that or less to finish. */
const GPU_TILE_SECONDS = 0.5;
const MOST_SIDE = 256;
/** The lanes of a workgroup. A GPU tile with a shorter side would leave some idle. */
const GRAIN = 32;
/** So that planning, solving and reading back overlap. */
const BATCHES_IN_FLIGHT = 3;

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

class PairwiseRun<Setup, Answer> {
  readonly #context: Context;
  readonly #spec: PairwiseJob<Setup, Answer>;
  readonly #start = performance.now();
  readonly #matrix: Matrix;
  readonly #seconds: (tile?: Tile) => number;
  readonly #queue: TileQueue;
  readonly #job: Job<Setup, TileWork<Answer>, TileResult>;
  readonly #counts = { provedFromGpu: 0, repaired: 0, audited: 0, done: 0, reported: 0 };
  readonly #host = new Stopwatch();
  readonly #work = { threads: 0, gpu: 0 };
  /** Tiles that the GPU is solving, and those that it has solved. */
  readonly #held = new Set<Tile>();
  readonly #fromGpu: Tile[] = [];
  /** Entries to go, the diagonal's included, so that every tile has some. */
  #left: number;
  #solving = 0;
  #threadsSolve: boolean;
  #gpu: Accelerator<Answer> | undefined;
  #adapter: string | null = null;
  #failedAudit = false;
  #pause: Promise<void> | undefined;
  #trialTimer: ReturnType<typeof setTimeout> | undefined;
  #isOver = false;
  #finish = (): void => {};
  #fail = (_error: unknown): void => {};
  readonly #abort = (): void => this.#fail(this.#context.signal?.reason);

  constructor(context: Context, spec: PairwiseJob<Setup, Answer>) {
    const { shape, cost } = spec;
    this.#context = context;
    this.#spec = spec;
    this.#matrix = zeroMatrix(shape.rows, shape.columns);
    this.#seconds = tileCosts(shape, cost);
    this.#queue = new TileQueue(shape, GRAIN);
    this.#left = pairsIn(shape, wholeTile(shape), true);
    this.#threadsSolve = context.backend !== 'gpu';
    const longestChunkSeconds = Math.max(CHUNK_SECONDS, Math.min(this.#seconds(), longestUncutTile(shape, cost)));
    this.#job = new Job(context, spec.task, spec.setup, { seconds: this.#seconds(), longestChunkSeconds });
    context.signal?.addEventListener('abort', this.#abort);
  }

  async finished(): Promise<PairwiseResult> {
    await new Promise<void>((resolve, reject) => {
      this.#finish = resolve;
      this.#fail = reject;
      // The threads do not wait for the GPU to start, and the job does not either.
      this.#feedThreads();
      this.#startGpu().catch(reject);
    });
    const { provedFromGpu, repaired, audited } = this.#counts;
    const pairs = this.#pairsIn(wholeTile(this.#spec.shape));
    const usedGpu = provedFromGpu + repaired > 0;
    const stats: PairStats = {
      pairs,
      backend: usedGpu ? 'gpu' : 'cpu',
      adapter: usedGpu ? this.#adapter : null,
      seconds: (performance.now() - this.#start) / 1000,
      provedFromGpu,
      repaired,
      solvedOnCpu: pairs - provedFromGpu - repaired,
      ...(this.#failedAudit && { failedAudit: true }),
    };
    return { matrix: this.#matrix, stats, audited, hostSeconds: this.#host.seconds };
  }

  close(): void {
    this.#isOver = true;
    this.#context.signal?.removeEventListener('abort', this.#abort);
    this.#stopGpu();
    this.#job.close();
  }

  #pairsIn(tile: Tile): number {
    return pairsIn(this.#spec.shape, tile, this.#spec.withDiagonal);
  }

  readonly #isChunk = (tile: Tile): boolean =>
    Math.max(tile.rows, tile.columns) <=
    (this.#spec.cost.side ?? (this.#seconds(tile) <= CHUNK_SECONDS ? MOST_SIDE : 1));

  #feedThreads(): void {
    while (this.#threadsSolve && !this.#isOver && this.#solving < this.#job.capacity) {
      const tile = this.#queue.takeFirst(this.#isChunk);
      if (!tile) {
        // Rather than wait for a GPU that has done less than they have, idle threads take its tiles.
        const [held] = this.#held;
        if (!held || this.#solving > this.#job.workers || this.#work.gpu > this.#work.threads) return;
        this.#held.delete(held);
        this.#queue.giveBack([held]);
        continue;
      }
      this.#solving++;
      const solve = async (): Promise<void> => {
        const { values } = await this.#job.run({ tile });
        this.#solving--;
        this.#work.threads += this.#seconds(tile);
        this.#place({ ...tile, values });
        this.#feedThreads();
      };
      solve().catch(this.#fail);
    }
  }

  #place(block: Block): void {
    if (this.#isOver) return;
    const { shape, stage } = this.#spec;
    const counts = this.#counts;
    placeBlock(this.#matrix, block, shape.symmetric);
    this.#spec.onBlock?.(block);
    counts.done += this.#pairsIn(block);
    counts.reported = Math.max(counts.reported, counts.done);
    this.#context.onProgress({ stage, done: counts.reported, total: this.#pairsIn(wholeTile(shape)) });
    this.#left -= pairsIn(shape, block, true);
    if (this.#left === 0) this.#finish();
  }

  async #startGpu(): Promise<void> {
    const gpu = await this.#spec.openAccelerator?.();
    if (this.#left === 0) this.#finish();
    if (!gpu || this.#isOver) {
      gpu?.close?.();
      return this.#stopGpu();
    }
    this.#gpu = gpu;
    this.#adapter = gpu.name;
    // This thread must answer the GPU promptly, and in Deno it is blocked while it waits.
    if (this.#job.workers > 0) this.#job.freeCaller();
    const drive = (): Promise<void> => this.#driveGpu(gpu).catch((error) => this.#giveUpGpu(error));
    await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, drive));
    // A GPU with no tiles left has not lost its trial.
    clearTimeout(this.#trialTimer);
  }

  async #driveGpu(gpu: Accelerator<Answer>): Promise<void> {
    const isSmall = (tile: Tile): boolean => {
      const side = Math.max(tile.rows, tile.columns);
      return side <= GRAIN || (side <= MOST_SIDE && this.#seconds(tile) <= GPU_TILE_SECONDS);
    };
    for (let lastProofs: Promise<unknown> | undefined; this.#gpu; await this.#pause) {
      const batch = this.#queue.takeLast((tile) => gpu.load(tile), isSmall);
      if (batch.length === 0) return;
      for (const tile of batch) this.#held.add(tile);
      const work = batch.reduce((sum, tile) => sum + this.#seconds(tile), 0);
      let counted = 0;
      const count = (share: number): void => {
        this.#work.gpu += (share - counted) * work;
        counted = share;
      };
      const answers = await gpu.solve(batch, async (share) => {
        count(share);
        this.#beginTrial();
        await this.#pause;
        return batch.some((tile) => this.#held.has(tile));
      });
      count(answers ? 1 : 0);
      const proofs = batch.map((tile, i) => {
        if (!this.#held.delete(tile)) return undefined;
        return answers ? this.#prove(gpu, tile, answers[i]) : this.#queue.giveBack([tile]);
      });
      // The GPU may run one batch ahead of the proofs, and no more.
      await lastProofs;
      lastProofs = Promise.all(proofs).catch(this.#fail);
    }
  }

  async #prove(gpu: Accelerator<Answer>, tile: Tile, answer: Answer): Promise<void> {
    const counts = this.#counts;
    const proof = this.#host.time(() => this.#job.runFirst({ tile, answer }, gpu.movable(answer)));
    const { values, isPartial, fault, provedFromGpu = 0, repaired = 0, audited = 0, seconds = 0 } = await proof;
    if (isPartial) await this.#complete({ ...tile, values });
    if (fault !== undefined || this.#failedAudit) {
      this.#queue.giveBack([tile]);
      return fault === undefined ? this.#feedThreads() : this.#giveUpGpu(new AuditError(fault));
    }
    counts.provedFromGpu += provedFromGpu;
    counts.repaired += repaired;
    counts.audited += audited;
    this.#fromGpu.push(tile);
    this.#host.seconds += seconds;
    this.#host.time(() => this.#place({ ...tile, values }));
  }

  /** Has all the threads fill in the entries of a block that are NaN. */
  #complete(block: Block): Promise<void> {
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

  #beginTrial(): void {
    if (!this.#threadsSolve || !this.#gpu || this.#trialTimer !== undefined) return;
    const pauseGpu = (): (() => void) => {
      let resume = (): void => {};
      this.#pause = new Promise((resolve) => {
        resume = resolve;
      });
      return resume;
    };
    const wait = (seconds: number): Promise<number> =>
      new Promise((resolve) => {
        const start = performance.now();
        this.#trialTimer = setTimeout(() => resolve((performance.now() - start) / 1000), 1000 * seconds);
      });
    untilGpuLoses({ work: () => ({ ...this.#work }), pauseGpu, wait }).then(() => {
      this.#context.engine.slot(this.#context.gpu).rest();
      this.#stopGpu();
    });
  }

  #giveUpGpu(error: unknown): void {
    if (!(error instanceof GpuError)) throw error;
    if (this.#isOver) return;
    const isFirstAudit = error instanceof AuditError && !this.#failedAudit;
    if (isFirstAudit) {
      this.#failedAudit = true;
      Object.assign(this.#counts, { provedFromGpu: 0, repaired: 0 });
      for (const tile of this.#fromGpu) {
        this.#counts.done -= this.#pairsIn(tile);
        this.#left += pairsIn(this.#spec.shape, tile, true);
      }
      this.#queue.giveBack(this.#fromGpu.splice(0));
      this.#context.onWarning(
        `the GPU failed a check (${error.message}); all its pairs are computed again, on the CPU`,
      );
    } else if (this.#gpu && !(error instanceof AuditError)) {
      this.#context.onWarning(`the GPU failed (${error.message}); the job goes on, on the CPU`);
    }
    this.#context.engine.slot(this.#context.gpu).failed = true;
    this.#stopGpu();
  }

  /** Leaves the rest of the job to the threads. */
  #stopGpu(): void {
    clearTimeout(this.#trialTimer);
    this.#gpu?.close?.();
    this.#gpu = undefined;
    this.#queue.giveBack(this.#held);
    this.#held.clear();
    this.#threadsSolve = true;
    this.#feedThreads();
  }
}
