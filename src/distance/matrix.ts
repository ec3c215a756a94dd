import { type ComputeOptions, type Context, chooseGpu, withContext } from '../compute/context.ts';
import { type Gpu, GpuError } from '../compute/gpu.ts';
import { forEachConcurrently, Job } from '../compute/job.ts';
import { type Block, placeBlock, type Tile, tiles } from '../compute/tiles.ts';
import { type NamedMatrix, zeroMatrix } from '../core/matrix.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import type { AuctionCounts } from './auction/auction.ts';
import { SUITED_GPU_BARS } from './auction/plan.ts';
import { matrixTask, type TileWork } from './matrix-task.ts';
import { layerSeconds, longestPairSeconds, type Problem, pairsIn, poseProblem, tileWeigher } from './problem.ts';
import type { DistanceSettings, MetricOptions } from './settings.ts';

export interface DistanceOptions extends MetricOptions, ComputeOptions {
  /** The columns' diagrams. Default: the rows' own, which gives a symmetric matrix. */
  readonly against?: readonly DiagramInput[];
  /** Receives each part of the matrix as it is finished. A symmetric matrix's lower parts are not repeated. */
  readonly onBlock?: (block: Block) => void;
}

/** How the pairs were solved. Those proved, repaired and solved on the CPU sum to `pairs`. */
export interface DistanceStats {
  readonly pairs: number;
  readonly backend: 'cpu' | 'gpu';
  readonly adapter: string | null;
  readonly seconds: number;
  /** The GPU's own matching was proved good enough. */
  readonly provedFromGpu: number;
  /** The CPU improved the GPU's matching, starting from its prices. */
  readonly repaired: number;
  readonly solvedOnCpu: number;
  /** On the GPU backend: the shader's work, and the time that all CPU threads spent on proof and repair. */
  readonly auction?: AuctionCounts & { readonly hostSeconds: number };
}

export interface DistanceMatrix extends NamedMatrix {
  readonly settings: DistanceSettings;
  readonly stats: DistanceStats;
}

const CHUNK_SECONDS = 0.015;
/** The GPU gives a pair one workgroup, so it takes many pairs to fill it. */
const AUTO_LEAST_PAIRS = 1000;

/** The distances between all pairs of diagrams, or between each diagram and each of `against`. */
export function distanceMatrix(
  diagrams: readonly DiagramInput[],
  options: DistanceOptions = {},
): Promise<DistanceMatrix> {
  return withContext(options, async (context) => {
    const start = performance.now();
    const { problem, rowNames, columnNames } = poseProblem(diagrams, options.against, options);
    const matrix = zeroMatrix(problem.rows, problem.columns);
    const whole = { row: 0, column: 0, rows: problem.rows, columns: problem.columns };
    const pairs = pairsIn(problem, whole);
    const seconds = tileWeigher(problem, layerSeconds(problem.settings));
    const gpu = await gpuFor(context, problem, whole);
    const chunks = tiles(whole, problem.symmetric, (tile) => seconds(tile) <= CHUNK_SECONDS);
    const longestChunkSeconds = Math.max(CHUNK_SECONDS, longestPairSeconds(problem));
    const job = new Job(context, matrixTask, problem, { seconds: seconds(whole), longestChunkSeconds });

    const counts = { provedFromGpu: 0, repaired: 0 };
    let hostSeconds = 0;
    let done = 0;
    const finish = async (work: TileWork): Promise<void> => {
      const { values, provedFromGpu, repaired, seconds: spent } = await job.run(work);
      placeBlock(matrix, { ...work.tile, values }, problem.symmetric);
      options.onBlock?.({ ...work.tile, values });
      counts.provedFromGpu += provedFromGpu;
      hostSeconds += spent;
      counts.repaired += repaired;
      done += pairsIn(problem, work.tile);
      context.onProgress({ stage: 'distances', done, total: pairs });
    };
    let auction: AuctionCounts | undefined;
    try {
      if (gpu) auction = await auctionTiles(context, gpu, problem, chunks, finish);
      else await forEachConcurrently(chunks, job.capacity, (tile) => finish({ tile }));
    } finally {
      job.close();
    }

    const stats: DistanceStats = {
      pairs,
      backend: gpu ? 'gpu' : 'cpu',
      adapter: gpu?.info.name ?? null,
      seconds: (performance.now() - start) / 1000,
      ...counts,
      solvedOnCpu: pairs - counts.provedFromGpu - counts.repaired,
      ...(auction && { auction: { ...auction, hostSeconds } }),
    };
    return { ...matrix, rowNames, columnNames, settings: problem.settings, stats };
  });
}

async function gpuFor(context: Context, problem: Problem, whole: Tile): Promise<Gpu | undefined> {
  const { metric } = problem.settings;
  if (metric !== 'wasserstein') {
    if (context.backend === 'gpu') context.onWarning(`the ${metric} distance has no GPU kernel; using the CPU`);
    return undefined;
  }
  const seconds = layerSeconds(problem.settings);
  const suited = tileWeigher(problem, (bars, bornTogether) =>
    bars > SUITED_GPU_BARS || bornTogether ? 0 : seconds(bars),
  )(whole);
  return chooseGpu(context, pairsIn(problem, whole) < AUTO_LEAST_PAIRS ? 0 : suited);
}

/** Passes each tile through the auction and on to `finish`. If the GPU fails, the rest go to `finish` directly. */
function auctionTiles(
  context: Context,
  gpu: Gpu,
  problem: Problem,
  chunks: Iterable<Tile>,
  finish: (work: TileWork) => Promise<void>,
): Promise<AuctionCounts> {
  return gpu.scope(async (scope) => {
    const { Auction } = await import('./auction/auction.ts');
    const auction = new Auction(gpu, scope, problem, context.backend === 'gpu');
    let failed = false;
    const fallBack = (error: unknown): undefined => {
      if (!(error instanceof GpuError)) throw error;
      if (!failed) context.onWarning(`the GPU failed (${error.message}); the job goes on, on the CPU`);
      failed = true;
    };
    // Several batches are in flight, so that planning, solving, reading back and proving overlap.
    const inFlight = 3 + Math.floor(context.threads / 8);
    await forEachConcurrently(auction.batches(chunks), inFlight, async (batch) => {
      const results = failed ? undefined : await auction.run(batch, context.signal).catch(fallBack);
      await Promise.all(batch.map((tile, i) => finish({ tile, auction: results?.[i] })));
    });
    return auction.counts;
  });
}
