// The GPU's share of a pairwise job: it takes batches of tiles from the queue, and has the threads finish them.
import type { Context } from './context.ts';
import { AuditError, GpuError } from './gpu.ts';
import { untilGpuLoses } from './gpu-trial.ts';
import { type Accelerator, GRAIN, MOST_SIDE, type TileResult, type TileWork } from './pairwise-job.ts';
import { Stopwatch } from './stopwatch.ts';
import type { TileQueue } from './tile-queue.ts';
import type { Block, Tile } from './tiles.ts';

/** A GPU tile would take a thread this long to solve, and takes it a tenth of that or less to finish. */
const GPU_TILE_SECONDS = 0.5;
/** So that planning, solving and reading back overlap. */
const BATCHES_IN_FLIGHT = 3;

/** The rest of the job, as its GPU needs it. */
export interface SharedRun<Answer> {
  readonly queue: TileQueue;
  readonly isOver: boolean;
  /** The work that the threads have done, in the seconds that the cost model gives one of them. */
  readonly threadsWork: number;
  seconds(tile: Tile): number;
  /** Has a thread finish a tile, ahead of its own. */
  finishTile(work: TileWork<Answer>, movable: ArrayBuffer[]): Promise<TileResult>;
  /** Has all the threads fill in the entries of a block that are NaN. */
  complete(block: Block): Promise<void>;
  place(block: Block): void;
  /** Counts a tile that was placed as not done. */
  withdraw(tile: Tile): void;
  /** Leaves these tiles, and all in the queue, to the threads. */
  takeOver(tiles: Iterable<Tile>): void;
  fail(error: unknown): void;
}

export class GpuShare<Answer> {
  readonly name: string;
  readonly counts = { provedFromGpu: 0, repaired: 0, audited: 0 };
  readonly host: Stopwatch = new Stopwatch();
  failedAudit = false;
  readonly #context: Context;
  readonly #gpu: Accelerator<Answer>;
  readonly #run: SharedRun<Answer>;
  /** Tiles that the GPU is solving, and those that it has solved. */
  readonly #held = new Set<Tile>();
  readonly #placed: Tile[] = [];
  #work = 0;
  #isStopped = false;
  #pause: Promise<void> | undefined;
  #trialTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(context: Context, gpu: Accelerator<Answer>, run: SharedRun<Answer>) {
    this.name = gpu.name;
    this.#context = context;
    this.#gpu = gpu;
    this.#run = run;
  }

  /** Resolves when the GPU has no more tiles to take, or is given up. */
  async work(): Promise<void> {
    const drive = (): Promise<void> => this.#drive().catch((error) => this.#giveUp(error));
    await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, drive));
    // A GPU with no tiles left has not lost its trial.
    clearTimeout(this.#trialTimer);
  }

  /** Returns a tile to the queue, if the GPU has done less than the threads. They take it rather than wait. */
  yieldTile(): boolean {
    const [held] = this.#held;
    if (!held || this.#work > this.#run.threadsWork) return false;
    this.#held.delete(held);
    this.#run.queue.giveBack([held]);
    return true;
  }

  /** Leaves the rest of the job to the threads. */
  stop(): void {
    clearTimeout(this.#trialTimer);
    if (!this.#isStopped) this.#gpu.close?.();
    this.#isStopped = true;
    const held = [...this.#held];
    this.#held.clear();
    this.#run.takeOver(held);
  }

  async #drive(): Promise<void> {
    const gpu = this.#gpu;
    const run = this.#run;
    const isSmall = (tile: Tile): boolean => {
      const side = Math.max(tile.rows, tile.columns);
      return side <= GRAIN || (side <= MOST_SIDE && run.seconds(tile) <= GPU_TILE_SECONDS);
    };
    for (let lastProofs: Promise<unknown> | undefined; !this.#isStopped; await this.#pause) {
      const batch = run.queue.takeLast((tile) => gpu.load(tile), isSmall);
      if (batch.length === 0) return;
      for (const tile of batch) this.#held.add(tile);
      const work = batch.reduce((sum, tile) => sum + run.seconds(tile), 0);
      let counted = 0;
      const count = (share: number): void => {
        this.#work += (share - counted) * work;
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
        return answers ? this.#prove(tile, answers[i]) : run.queue.giveBack([tile]);
      });
      // The GPU may run one batch ahead of the proofs, and no more.
      await lastProofs;
      lastProofs = Promise.all(proofs).catch((error) => run.fail(error));
    }
  }

  async #prove(tile: Tile, answer: Answer): Promise<void> {
    const { counts, host } = this;
    const run = this.#run;
    const proof = host.time(() => run.finishTile({ tile, answer }, this.#gpu.movable(answer)));
    const { values, isPartial, fault, provedFromGpu = 0, repaired = 0, audited = 0, seconds = 0 } = await proof;
    if (isPartial) await run.complete({ ...tile, values });
    if (fault !== undefined) this.#giveUp(new AuditError(fault));
    if (this.failedAudit) return run.takeOver([tile]);
    counts.provedFromGpu += provedFromGpu;
    counts.repaired += repaired;
    counts.audited += audited;
    this.#placed.push(tile);
    host.seconds += seconds;
    host.time(() => run.place({ ...tile, values }));
  }

  #beginTrial(): void {
    if (this.#context.backend === 'gpu' || this.#isStopped || this.#trialTimer !== undefined) return;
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
    const work = (): { threads: number; gpu: number } => ({ threads: this.#run.threadsWork, gpu: this.#work });
    untilGpuLoses({ work, pauseGpu, wait }).then(() => {
      this.#context.engine.slot(this.#context.gpu).rest();
      this.stop();
    });
  }

  #giveUp(error: unknown): void {
    if (!(error instanceof GpuError)) throw error;
    if (this.#run.isOver) return;
    const { engine, gpu, onWarning } = this.#context;
    if (error instanceof AuditError && !this.failedAudit) {
      this.failedAudit = true;
      this.counts.provedFromGpu = this.counts.repaired = 0;
      for (const tile of this.#placed) this.#run.withdraw(tile);
      this.#run.queue.giveBack(this.#placed.splice(0));
      onWarning(`the GPU failed a check (${error.message}); all its pairs are computed again, on the CPU`);
    } else if (!this.#isStopped && !(error instanceof AuditError)) {
      onWarning(`the GPU failed (${error.message}); the job goes on, on the CPU`);
    }
    engine.slot(gpu).failed = true;
    this.stop();
  }
}
