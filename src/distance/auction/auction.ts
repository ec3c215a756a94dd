// Runs the auction shader over batches of tiles.
import shader from '../../../shaders/auction.wgsl?raw';
import { type Gpu, GpuError, type GpuScope } from '../../compute/gpu.ts';
import type { Tile } from '../../compute/tiles.ts';
import { DiagramMetric } from '../diagram-metric.ts';
import { diagonalShare } from '../layer/cost.ts';
import { type Problem, tileWeigher } from '../problem.ts';
import { allowedGap } from '../wasserstein/wasserstein.ts';
import { AuctionPlanner, BUCKETS, PAIR_WORDS } from './plan.ts';
import { type AuctionResults, TOP_COST } from './result.ts';

/** Loop steps after which a dispatch stops. With one more scan of MAX_GPU_BARS, it is under Mesa's cap of 65,535. */
const STEP_BUDGET = 24_000;
/** Workgroups × lanes in a full batch, which is enough to occupy a large GPU. */
const BATCH_LANES = 2 ** 18;
/** Bars in a batch, which keeps their state under the default binding limit of 128 MiB. */
const BATCH_BARS = 2 ** 21;
/**
 * Batches start at this share of a full one. They double while they take under half of BATCH_SECONDS and halve when
 * they take more than all of it, so a slow adapter stays clear of a desktop's watchdog, reports progress and can stop.
 */
const LEAST_BATCH_SHARE = 1 / 32;
const BATCH_SECONDS = 0.5;
const MOST_DISPATCHES_A_READ = 16;
/** For exact distances the auction stops this near the optimum, where its matching nearly always is the optimum. */
const EXACT_GAP_SHARE = 1e-6;
/** Leaves room in a tolerance for float32 costs. */
const TOLERANCE_MARGIN = 0.9;
/** A software adapter runs one vector of lanes at a time, and on small pairs the others would mostly wait. */
const SOFTWARE_LANES = 8;
const BAR_BYTES = 20;
const PROGRESS_WORDS = 5;

/** Work that the shader did, which unlike time means the same on every adapter. */
export interface AuctionCounts {
  rounds: number;
  bids: number;
  /** Loop steps, summed over workgroups. */
  steps: number;
  dispatches: number;
  bytesRead: number;
}

export class Auction {
  readonly counts: AuctionCounts = { rounds: 0, bids: 0, steps: 0, dispatches: 0, bytesRead: 0 };
  private readonly gpu: Gpu;
  private readonly problem: Problem;
  private readonly planner: AuctionPlanner;
  private readonly jobScope: GpuScope;
  private batchShare: number = LEAST_BATCH_SHARE;
  private points: Promise<GPUBuffer> | undefined;

  /** `jobScope` holds the diagrams, and must outlast every batch. */
  constructor(gpu: Gpu, jobScope: GpuScope, problem: Problem, everything: boolean) {
    const { order = 2, ground = 2, tolerance } = problem.settings;
    this.gpu = gpu;
    this.jobScope = jobScope;
    this.problem = problem;
    this.planner = new AuctionPlanner(problem, new DiagramMetric(problem.packed, problem.settings), {
      everything,
      gapShare: Math.max(EXACT_GAP_SHARE, TOLERANCE_MARGIN * allowedGap(order, tolerance)),
      diagonalShare: diagonalShare(ground),
    });
  }

  /** Groups tiles into batches that fill the GPU without overrunning it. */
  *batches(tiles: Iterable<Tile>): Generator<Tile[]> {
    const lanes = (bars: number): number => BUCKETS.find((bucket) => 2 * bars <= bucket.bars)?.lanes ?? 0;
    const share = tileWeigher(this.problem, (bars) => Math.max(lanes(bars) / 2 / BATCH_LANES, bars / BATCH_BARS));
    let batch: Tile[] = [];
    let filled = 0;
    for (const tile of tiles) {
      if (filled > 0 && filled + share(tile) > this.batchShare) {
        yield batch;
        batch = [];
        filled = 0;
      }
      batch.push(tile);
      filled += share(tile);
    }
    if (batch.length > 0) yield batch;
  }

  /** Runs the auctions of a batch to their end, and returns each tile's results. */
  run(tiles: readonly Tile[], signal?: AbortSignal): Promise<AuctionResults[]> {
    return this.gpu.scope(async (scope) => {
      const start = performance.now();
      const plan = this.planner.plan(tiles);
      const points = await this.uploadPoints();
      const results = scope.allocate(4 * plan.resultWords);
      await Promise.all(
        plan.lists.map(async (list, bucket) => {
          if (list.count === 0) return;
          const kernel = await this.kernel(bucket);
          const buffers = [
            scope.upload(list.words.subarray(0, list.count * PAIR_WORDS)),
            points,
            scope.allocate(list.bars * BAR_BYTES),
            scope.allocate(list.count * 4 * (PROGRESS_WORDS + this.lanes(bucket))),
            results,
          ];
          await this.dispatchUntilFinished(scope, { kernel, buffers, pairs: list.count }, signal);
        }),
      );
      const words = new Uint32Array(await scope.read(results, 4 * Math.max(1, plan.resultWords)));
      this.counts.bytesRead += words.byteLength;
      this.resizeBatches((performance.now() - start) / 1000);
      return plan.tiles.map((tile) => ({ offsets: tile.offsets, words: words.slice(tile.start, tile.end) }));
    });
  }

  private resizeBatches(seconds: number): void {
    if (seconds > BATCH_SECONDS) this.batchShare = Math.max(LEAST_BATCH_SHARE, this.batchShare / 2);
    else if (seconds < BATCH_SECONDS / 2) this.batchShare = Math.min(1, 2 * this.batchShare);
  }

  private uploadPoints(): Promise<GPUBuffer> {
    const upload = async (): Promise<GPUBuffer> => {
      const buffer = this.jobScope.upload(this.planner.points);
      await this.jobScope.check();
      return buffer;
    };
    this.points ??= upload();
    return this.points;
  }

  private lanes(bucket: number): number {
    return bucket === 0 && this.gpu.info.software ? SOFTWARE_LANES : BUCKETS[bucket].lanes;
  }

  private kernel(bucket: number): Promise<GPUComputePipeline> {
    const { bars, resident } = BUCKETS[bucket];
    const { order = 2, ground = 2 } = this.problem.settings;
    return this.gpu.kernel(shader, {
      LANES: this.lanes(bucket),
      RESIDENT_BARS: resident ? bars : 1,
      ORDER: order,
      GROUND: ground === Infinity ? 0 : ground,
      STEP_BUDGET,
      TOP_COST,
    });
  }

  private async dispatchUntilFinished(
    scope: GpuScope,
    { kernel, buffers, pairs }: { kernel: GPUComputePipeline; buffers: GPUBuffer[]; pairs: number },
    signal?: AbortSignal,
  ): Promise<void> {
    const counters = scope.allocate(16);
    // Finished pairs leave a dispatch at once, so spare dispatches cost less than the reads that would avoid them.
    for (let dispatches = 2, finished = 0; finished < pairs; ) {
      signal?.throwIfAborted();
      scope.write(counters, new Uint32Array(4));
      for (let i = 0; i < dispatches; i++) scope.dispatch(kernel, [...buffers, counters], pairs);
      const [newlyFinished, rounds, bids, steps] = new Uint32Array(await scope.read(counters, 16));
      if (rounds === 0) throw new GpuError('the auction shader made no progress');
      finished += newlyFinished;
      this.counts.rounds += rounds;
      this.counts.bids += bids;
      this.counts.steps += steps;
      this.counts.dispatches += dispatches;
      dispatches = Math.min(2 * dispatches, MOST_DISPATCHES_A_READ);
    }
  }
}
