import type { Context } from '../../compute/context.ts';
import { runTask } from '../../compute/job.ts';
import type { Task } from '../../compute/task.ts';
import type { Matrix } from '../../core/matrix.ts';
import { fitSmoothers, type SmootherData, type SmootherFit, type SmootherName } from './smoother.ts';

interface Setup {
  readonly data: SmootherData;
  readonly models: readonly SmootherName[];
}

interface Costs {
  readonly kernel: string;
  readonly costs: Matrix;
}

const SEARCH_SECONDS_PER_ENTRY = 5e-7;

export const searchTask: Task<Setup, Costs, SmootherFit[]> = {
  name: 'bandwidth-search',
  prepare:
    ({ data, models }: Setup) =>
    ({ kernel, costs }: Costs): SmootherFit[] =>
      fitSmoothers(costs, data, models).map((fit) => ({ kernel, ...fit })),
};

/** Finds the best bandwidth of each model for each kernel, one kernel a thread. The fits come in any order. */
export async function searchBandwidths(
  context: Context,
  setup: Setup,
  kernels: readonly Costs[],
): Promise<SmootherFit[]> {
  const seconds = SEARCH_SECONDS_PER_ENTRY * setup.data.names.length ** 2;
  const fits: SmootherFit[][] = [];
  const report = (): void => context.onProgress({ stage: 'bandwidths', done: fits.length, total: kernels.length });
  report();
  await runTask(context, searchTask, {
    setup,
    cost: { seconds: seconds * kernels.length, longestChunkSeconds: seconds },
    chunks: kernels,
    onResult(output: SmootherFit[]): void {
      fits.push(output);
      report();
    },
  });
  return fits.flat();
}
