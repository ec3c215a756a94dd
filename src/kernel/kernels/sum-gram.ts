// Decides where a point-sum kernel's matrix is computed.
import { type Context, chooseGpu } from '../../compute/context.ts';
import { InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { pairCount, pairwiseMatrix, type Shape, tileTimer } from '../pairwise.ts';
import type { Planes } from '../planes.ts';
import { type PointSum, pointSumCost, pointSumTask, scaleSpaceSum } from './point-sum.ts';
import {
  SCALE_SPACE_GPU_ERROR,
  type ScaleSpaceDevice,
  sumsOnDevice,
  suppliedDevice,
  webGpuDevice,
} from './scale-space-gpu.ts';

export interface KernelStats {
  readonly pairs: number;
  readonly backend: 'gpu' | 'cpu';
  readonly adapter: string | null;
  readonly seconds: number;
  /** For scale-space on a GPU: the pairs that float32 could not give within its error bound. */
  readonly completedOnCpu?: number;
}

export interface Computed {
  readonly matrix: Matrix;
  readonly stats: Omit<KernelStats, 'seconds'>;
}

/** A modest GPU's time for one pair of points. It sums every pair, where the CPU may have a shorter way. */
const GPU_TERM_SECONDS = 5e-11;
const SUPPLIED_START_SECONDS = 0.2;

export function onCpu(matrix: Matrix, shape: Shape): Computed {
  return { matrix, stats: { pairs: pairCount(shape), backend: 'cpu', adapter: null } };
}

export async function pointSumMatrix(context: Context, sum: PointSum, shape: Shape): Promise<Computed> {
  return onCpu(await pairwiseMatrix(context, pointSumTask, { shape, data: sum, cost: pointSumCost(sum) }), shape);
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
  const allowsFloat32 = context.backend === 'gpu' || tolerance >= SCALE_SPACE_GPU_ERROR;
  const device = allowsFloat32 ? await chooseDevice(context, planes, shape, tileTimer(shape, cost)()) : undefined;
  const partial =
    device &&
    (await sumsOnDevice(context, device, sum, shape).catch((error: Error) => {
      context.signal?.throwIfAborted();
      if (error instanceof InputError) throw error;
      context.onWarning(`the GPU failed (${error.message}); computing the scale-space kernel on the CPU`);
      return undefined;
    }));
  const matrix = await pairwiseMatrix(context, pointSumTask, { shape, data: sum, cost, partial });
  for (let i = 0; i < matrix.values.length; i++) matrix.values[i] *= factor;
  if (!device || !partial) return onCpu(matrix, shape);
  return {
    matrix,
    stats: { pairs: pairCount(shape), backend: 'gpu', adapter: device.name, completedOnCpu: partial.missing },
  };
}

async function chooseDevice(
  context: Context,
  { count, layers, offsets }: Planes,
  shape: Shape,
  cpuSeconds: number,
): Promise<ScaleSpaceDevice | undefined> {
  if (context.backend === 'cpu') return undefined;
  const sizes = Float64Array.from({ length: count }, (_, i) => offsets[(i + 1) * layers] - offsets[i * layers]);
  const saved = cpuSeconds - context.threads * tileTimer(shape, { sizes, seconds: GPU_TERM_SECONDS })();
  const supplied = suppliedDevice(context.engine);
  if (supplied)
    return context.backend === 'gpu' || saved / context.threads > SUPPLIED_START_SECONDS ? supplied : undefined;
  const gpu = await chooseGpu(context, saved);
  return gpu && webGpuDevice(gpu);
}
