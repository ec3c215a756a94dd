// Runs the auction shader over batches of tiles.
import { BatchSize } from '../../compute/batch-size.ts';
import { type Gpu, GpuError, GpuScope } from '../../compute/gpu.ts';
import { tileCosts } from '../../compute/pair-cost.ts';
import type { Accelerator, Pace } from '../../compute/pairwise-job.ts';
import { Stopwatch } from '../../compute/stopwatch.ts';
import { pairsIn, type Tile } from '../../compute/tiles.ts';
import type { Problem } from '../problem.ts';
import { allowedGap } from '../wasserstein/wasserstein.ts';
import { FAR, LayerEncoder } from './encoding.ts';
import { finiteBars } from './finite-bars.ts';
import { LEAST_EDGES_A_BAR, LIST_CLASSES, ListRoom, SPARE_BARS } from './list-room.ts';
import { AuctionPlanner, type BatchPlan, laneBytes } from './plan.ts';
import { type AuctionAnswer, GROUP_FIELDS, LANES, MAX_FLAT_BARS, MAX_GPU_BARS, TOP_COST } from './result.ts';

const AUCTION_SHADER = Object.values(
  import.meta.glob<string>('../../../shaders/auction/*.wgsl', { query: '?raw', import: 'default', eager: true }),
).join('\n');

/** Below this tolerance float32 often cannot bound a cost closely enough, so results have room for lists. */
const LEAST_UNLISTED_TOLERANCE = 1e-3;
/** Several times what the largest GPUs run at once. */
const MOST_LANES = 2 ** 18;
const MOST_STATE_BYTES = 768 * 2 ** 20;
const MOST_RESULT_INDICES = 2 ** 26;
/** How long one submission should take: far below any watchdog, and far above the cost of waiting for it. */
const SUBMISSION_SECONDS = 0.05;
/** A software adapter keeps no screen waiting, and does so little in that time that the batches' own costs would show. */
const SOFTWARE_SECONDS = 0.25;
/** A batch's size counts pairs that bid for a whole dispatch, as those of about this many bars do. */
const BUSY_BARS = 85;
/** A dispatch by leaves does little, so a batch starts with several. Together they take about LEAF_WEIGHT flat ones. */
const LEAF_DISPATCHES = 8;
const LEAF_WEIGHT = 4;
const MOST_DISPATCHES = 64;
/** More than the largest pair takes to run out of bids. */
const MOST_SUBMISSIONS = 50_000;
/** The CPU solves the last few pairs of a batch, which would keep the GPU nearly idle. */
const STRAGGLER_SHARE = 2e-4;
/** For the progress of a batch that no pair has finished. */
const BIDS_A_BAR = 6;
const COUNTER_BYTES = 4 * (3 + LIST_CLASSES);

/** What a device has shown of its speed outlasts a job. */
const batchSizes = new WeakMap<Gpu, BatchSize>();

export class Auction implements Accelerator<AuctionAnswer> {
  readonly name: string;
  readonly counts = { bids: 0, dispatches: 0, bytesRead: 0 };
  readonly host: Stopwatch = new Stopwatch();
  readonly #gpu: Gpu;
  readonly #problem: Problem;
  readonly #encoder: LayerEncoder;
  readonly #planner: AuctionPlanner;
  readonly #batchSize: BatchSize;
  readonly #listRoom: ListRoom | undefined;
  readonly #rowBars: (tile: Tile) => number;
  readonly #weight: (tile: Tile) => number;
  readonly #bytes: (tile: Tile) => number;
  /** Buffers that no batch is using. */
  readonly #idleScopes: GpuScope[] = [];
  #isClosed = false;
  #lastRead = 0;

  constructor(gpu: Gpu, problem: Problem, everything: boolean) {
    const { ground = 2, tolerance } = problem.settings;
    const { count, layers } = problem.packed;
    const encoder = this.host.time(() => new LayerEncoder(finiteBars(problem.packed), ground));
    const sumOverLayers = (value: (bars: number) => number): ((tile: Tile) => number) => {
      const each = new Float64Array(count);
      for (let slot = 0; slot < count * layers; slot++) {
        each[Math.floor(slot / layers)] += value(Math.min(encoder.sizeOf(slot), MAX_GPU_BARS)) / 2;
      }
      return tileCosts(problem, { each });
    };
    this.name = gpu.info.name;
    this.#gpu = gpu;
    this.#problem = problem;
    this.#encoder = encoder;
    this.#planner = new AuctionPlanner(problem, encoder, everything);
    this.#listRoom = tolerance < LEAST_UNLISTED_TOLERANCE ? new ListRoom() : undefined;
    this.#rowBars = sumOverLayers((bars) => bars + SPARE_BARS);
    this.#weight = sumOverLayers((bars) =>
      bars > MAX_FLAT_BARS ? LEAF_WEIGHT : Math.min(1, ((bars + 8) / BUSY_BARS) ** 2),
    );
    this.#bytes = sumOverLayers((bars) => laneBytes(bars, bars));
    this.#batchSize =
      batchSizes.get(gpu) ??
      new BatchSize(8 * LANES, 4 * LANES, gpu.info.software ? SOFTWARE_SECONDS : SUBMISSION_SECONDS);
    batchSizes.set(gpu, this.#batchSize);
  }

  load(tile: Tile): number {
    const { layers } = this.#problem.packed;
    // A thin tile leaves lanes idle, and there is a limit on workgroups.
    const side = Math.max(tile.rows, tile.columns);
    const padding = Math.max(1, LANES / side);
    return Math.max(
      this.#weight(tile) / this.#batchSize.size,
      (padding * layers * pairsIn(this.#problem, tile, true)) / MOST_LANES,
      (this.#rowBars(tile) * (1 + 2 * (this.#listRoom?.edgesABar(Infinity) ?? 0))) / MOST_RESULT_INDICES,
      this.#bytes(tile) / Math.min(MOST_STATE_BYTES, this.#gpu.mostBytes / 3),
    );
  }

  async solve(tiles: readonly Tile[], pace: Pace): Promise<AuctionAnswer[] | undefined> {
    const edgesABar = this.#listRoom?.edgesABar(tiles.reduce((sum, tile) => sum + this.#rowBars(tile), 0)) ?? 0;
    const plan = this.host.time(() => this.#planner.plan(tiles, edgesABar));
    const scope = this.#idleScopes.pop() ?? new GpuScope(this.#gpu);
    try {
      const results = await this.#run(scope, plan, pace);
      if (!results) return undefined;
      this.counts.bytesRead += 4 * plan.resultWords;
      const { typicalLength } = this.#encoder;
      return await scope.view(results, 4 * Math.max(1, plan.resultWords), (contents) =>
        this.host.time(() =>
          plan.tiles.map(({ start, end, ...tile }) => ({
            ...tile,
            typicalLength,
            words: new Uint32Array(contents, 4 * start, end - start).slice(),
          })),
        ),
      );
    } finally {
      if (this.#isClosed) scope.destroy();
      else this.#idleScopes.push(scope);
    }
  }

  movable({ words }: AuctionAnswer): ArrayBuffer[] {
    return [words.buffer];
  }

  close(): void {
    this.#isClosed = true;
    for (const scope of this.#idleScopes.splice(0)) scope.destroy();
  }

  /** Dispatches until the batch is finished, and returns the buffer of its results. */
  async #run(scope: GpuScope, plan: BatchPlan, pace: Pace): Promise<GPUBuffer | undefined> {
    const kernels = await Promise.all(
      plan.dispatches.map((words, leaves) => words.length > 0 && this.#kernel(leaves === 1)),
    );
    if (this.#isClosed) return undefined;
    const { groups, shared, results } = this.host.time(() => upload(scope, plan));
    const weight = plan.tiles.reduce((sum, { tile }) => sum + this.#weight(tile), 0);
    const load = (): number => plan.tiles.reduce((sum, { tile }) => sum + this.load(tile), 0);
    const firstLoad = load();
    let bids = 0;
    let left = plan.pairs;
    for (let submission = 0, repeats = 1; ; submission++) {
      const submitted = performance.now();
      const counters = this.host.time(() => {
        const counters = scope.reuse('counters', COUNTER_BYTES);
        for (const [leaves, kernel] of kernels.entries()) {
          if (!kernel) continue;
          const workgroups = plan.dispatches[leaves].length / GROUP_FIELDS;
          const times = repeats * (leaves ? LEAF_DISPATCHES : 1);
          scope.dispatch(kernel, [groups[leaves], ...shared, counters], workgroups, 1, times);
          this.counts.dispatches += times;
        }
        return counters;
      });
      const [finished, newBids, working, ...lists] = new Uint32Array(await scope.read(counters, COUNTER_BYTES));
      this.#listRoom?.record(lists);
      // The GPU works through its queue in order, so this submission began when the one before it ended.
      const seconds = (performance.now() - Math.max(submitted, this.#lastRead)) / 1000;
      this.#lastRead = performance.now();
      if (submission === 0) this.#batchSize.record(weight, seconds);
      this.counts.bids += newBids;
      bids += newBids;
      left -= finished;
      if (left <= STRAGGLER_SHARE * plan.pairs) return (await pace(1)) ? results : undefined;
      if (working === 0 || submission > MOST_SUBMISSIONS) throw new GpuError('the auction shader made no progress');
      const share = Math.max(1 - left / plan.pairs, -Math.expm1(-bids / (BIDS_A_BAR * plan.bars)));
      // A batch takes as long as its slowest pair, however small it is. So one that proves far too small starts again.
      if (submission === 0 && share < 0.2 && firstLoad > 0.4 && load() < firstLoad / 3) return undefined;
      if (!(await pace(share))) return undefined;
      repeats = Math.max(
        1,
        Math.min(2 * repeats, MOST_DISPATCHES, Math.floor((repeats * this.#batchSize.seconds) / seconds)),
      );
    }
  }

  #kernel(leaves: boolean): Promise<GPUComputePipeline> {
    const { order = 2, ground = 2, tolerance } = this.#problem.settings;
    return this.#gpu.kernel(AUCTION_SHADER, {
      LANES,
      LEAVES: leaves,
      ORDER: order,
      GROUND: ground === Infinity ? 0 : ground,
      TOP_COST,
      FAR,
      LIST_CLASSES,
      LEAST_EDGES_A_BAR,
      SPARE_BARS,
      GAP_SHARE: tolerance === 0 ? 0 : allowedGap(order, tolerance),
    });
  }
}

function upload(scope: GpuScope, plan: BatchPlan): { groups: GPUBuffer[]; shared: GPUBuffer[]; results: GPUBuffer } {
  const firstCells = new Map<Float32Array, number>();
  const layers = new Uint32Array(4 * plan.layers.length);
  const floats = new Float32Array(layers.buffer);
  let length = 0;
  for (const [i, encoded] of plan.layers.entries()) {
    if (!firstCells.has(encoded.cells)) {
      firstCells.set(encoded.cells, length / 4);
      length += encoded.cells.length;
    }
    layers[4 * i] = firstCells.get(encoded.cells) as number;
    layers[4 * i + 1] = encoded.size;
    floats[4 * i + 2] = encoded.scale;
    floats[4 * i + 3] = encoded.blur;
  }
  const cells = new Float32Array(length);
  for (const [own, first] of firstCells) cells.set(own, 4 * first);
  const groups = plan.dispatches.map((words, leaves) => scope.reuse(`groups ${leaves}`, words));
  const inputs = [scope.reuse('layers', layers), scope.reuse('cells', cells)];
  const results = scope.reuse('results', 4 * plan.resultWords);
  return { groups, shared: [...inputs, scope.reuse('state', plan.stateBytes), results], results };
}
