// Decides where a point-sum kernel's matrix is computed.
import { type Context, chooseGpu, wantsGpu } from '../../compute/context.ts';
import { tileCosts } from '../../compute/pair-cost.ts';
import { cpuStats, type PairStats } from '../../compute/pair-stats.ts';
import { pairsIn, type Shape, wholeTile } from '../../compute/tiles.ts';
import { InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { runPairTask } from '../pairwise.ts';
import type { Planes } from '../planes.ts';
import { type PointSum, pointSumCost, pointSumTask, scaleSpaceSum } from './point-sum.ts';
import {
  SCALE_SPACE_GPU_ERROR,
  type ScaleSpaceDevice,
  ScaleSpaceSums,
  suppliedDevice,
  webGpuDevice,
} from './scale-space-gpu.ts';

export type KernelStats = PairStats;

export interface Computed {
  readonly matrix: Matrix;
  readonly stats: PairStats;
}

export function onCpu(matrix: Matrix, shape: Shape): Computed {
  return { matrix, stats: cpuStats(pairsIn(shape, wholeTile(shape), true)) };
}

export function pointSumMatrix(context: Context, sum: PointSum, shape: Shape): Promise<Computed> {
  return runPairTask(context, pointSumTask, { shape, data: sum, cost: pointSumCost(sum) });
}

/** A GPU sums in float32, so it is used only where it is asked for, or `tolerance` covers its error. */
export function allowsFloat32({ backend }: Context, tolerance = 0): boolean {
  return backend === 'gpu' || tolerance >= SCALE_SPACE_GPU_ERROR;
}

export async function scaleSpaceMatrix(
  context: Context,
  planes: Planes,
  bandwidth: number,
  shape: Shape,
  tolerance = 0,
): Promise<Computed> {
  const factor = 1 / (8 * Math.PI * bandwidth);
  if (!(factor > 1e-300 && factor < 1e300))
    throw new InputError(`a bandwidth of ${bandwidth} is out of float64's range`);
  const sum = scaleSpaceSum(planes, bandwidth);
  const cost = pointSumCost(sum);
  const { matrix, stats } = await runPairTask(context, pointSumTask, {
    shape,
    data: sum,
    cost,
    async openAccelerator() {
      if (!allowsFloat32(context, tolerance)) return undefined;
      const device = await chooseDevice(context, tileCosts(shape, cost)());
      return device && new ScaleSpaceSums(device, sum, shape);
    },
  });
  for (let i = 0; i < matrix.values.length; i++) matrix.values[i] *= factor;
  return { matrix, stats: stats.backend === 'gpu' ? { ...stats, completedOnCpu: stats.solvedOnCpu } : stats };
}

async function chooseDevice(context: Context, cpuSeconds: number): Promise<ScaleSpaceDevice | undefined> {
  const supplied = suppliedDevice(context.engine);
  if (supplied) return wantsGpu(context, cpuSeconds) ? supplied : undefined;
  const gpu = await chooseGpu(context, cpuSeconds);
  return gpu && webGpuDevice(gpu);
}
