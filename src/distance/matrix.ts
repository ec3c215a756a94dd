import { COMPUTE_OPTIONS, type ComputeOptions, type Context, chooseGpu, withContext } from '../compute/context.ts';
import { tileCosts } from '../compute/pair-cost.ts';
import type { PairStats } from '../compute/pair-stats.ts';
import { runPairwise } from '../compute/pairwise.ts';
import type { Block } from '../compute/tiles.ts';
import type { NamedMatrix } from '../core/matrix.ts';
import { checkOptions } from '../core/options.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import type { Auction } from './auction/auction.ts';
import { MAX_GPU_BARS, MAX_GPU_ORDER } from './auction/result.ts';
import { matrixTask } from './matrix-task.ts';
import { distanceCost, type Problem, poseProblem } from './problem.ts';
import { type DistanceSettings, METRIC_OPTIONS, type MetricOptions } from './settings.ts';

export interface DistanceOptions extends MetricOptions, ComputeOptions {
  /** The columns' diagrams. Default: the rows' own, which gives a symmetric matrix. */
  readonly against?: readonly DiagramInput[];
  /**
   * Receives each part of the matrix as it is finished. A symmetric matrix's lower parts are not repeated. If the GPU
   * fails an audit, its parts come again with the right values.
   */
  readonly onBlock?: (block: Block) => void;
}

export type DistanceStats = PairStats;

export interface DistanceMatrix extends NamedMatrix {
  readonly settings: DistanceSettings;
  readonly stats: DistanceStats;
}

/** The distances between all pairs of diagrams, or between each diagram and each of `against`. */
export function distanceMatrix(
  diagrams: readonly DiagramInput[],
  options: DistanceOptions = {},
): Promise<DistanceMatrix> {
  return withContext(options, async (context) => {
    checkOptions('distanceMatrix', options, [...METRIC_OPTIONS, ...COMPUTE_OPTIONS, 'against', 'onBlock']);
    const start = performance.now();
    const { problem, rowNames, columnNames } = poseProblem(diagrams, options.against, options);
    let auction: Auction | undefined;
    const { matrix, stats, audited, hostSeconds } = await runPairwise(context, {
      stage: 'distances',
      shape: problem,
      withDiagonal: false,
      task: matrixTask,
      setup: problem,
      cost: distanceCost(problem),
      onBlock: options.onBlock,
      async openAccelerator() {
        auction = await openAuction(context, problem);
        return auction;
      },
    });
    const work = auction && {
      auction: { ...auction.counts, audited, hostSeconds: auction.host.seconds + hostSeconds },
    };
    const seconds = (performance.now() - start) / 1000;
    return { ...matrix, rowNames, columnNames, settings: problem.settings, stats: { ...stats, seconds, ...work } };
  });
}

async function openAuction(context: Context, problem: Problem): Promise<Auction | undefined> {
  const { metric, order = 1 } = problem.settings;
  if (context.backend === 'cpu') return undefined;
  if (metric !== 'wasserstein' || order > MAX_GPU_ORDER) {
    const what = metric === 'wasserstein' ? `an order above ${MAX_GPU_ORDER}` : `the ${metric} distance`;
    if (context.backend === 'gpu') context.onWarning(`${what} has no GPU kernel; using the CPU`);
    return undefined;
  }
  const suited = distanceCost(problem, (bars, bornTogether) => bars <= MAX_GPU_BARS && !bornTogether);
  const gpu = await chooseGpu(context, tileCosts(problem, suited)());
  if (!gpu) return undefined;
  const { Auction } = await import('./auction/auction.ts');
  return new Auction(gpu, problem, context.backend === 'gpu');
}
