// Decides which clouds of a batch have their distances estimated on a GPU, and fetches those estimates.
import type { Context } from '../compute/context.ts';
import { CloudMetric, pairCount } from './metric.ts';
import { type PlannedSample, pointCount } from './plan.ts';
import { choosePointDevice, type PointDistanceDevice } from './rips/device.ts';
import { type Estimates, toDeviceCloud } from './rips/estimates.ts';
import type { PointCloud } from './sample.ts';

const MOST_POINTS = 8192;
const MOST_DIMENSIONS = 16_384;
/** These fill WebGPU's default limit on a binding. */
const MOST_COORDINATES = 2 ** 24;

// In nanoseconds a pair: about a third of the coordinates' work is ruled out, and the estimate has to be read back.
const SAVED_PER_DIMENSION = 0.3;
const READBACK = 10;

/** The CPU seconds that estimates would save, which is negative in few dimensions; undefined if they have no use. */
function savedSeconds({ sample, filtration, dimensions, plan }: PlannedSample): number | undefined {
  if (sample.kind !== 'points' || filtration.kind !== 'rips' || plan.search || dimensions.at(-1) === 0)
    return undefined;
  const size = pointCount(sample);
  const fits =
    size <= MOST_POINTS && sample.dimension <= MOST_DIMENSIONS && sample.coordinates.length <= MOST_COORDINATES;
  if (!fits || size < 2 || size > (filtration.subsample ?? size)) return undefined;
  return pairCount(size) * (SAVED_PER_DIMENSION * sample.dimension - READBACK) * 1e-9;
}

export class Screening {
  readonly #context: Context;
  #device: PointDistanceDevice | undefined;

  constructor(context: Context, device: PointDistanceDevice | undefined) {
    this.#context = context;
    this.#device = device;
  }

  static async start(context: Context, items: readonly PlannedSample[]): Promise<Screening> {
    const saved = items.reduce((sum, item) => sum + Math.max(savedSeconds(item) ?? 0, 0), 0);
    return new Screening(context, await choosePointDevice(context, saved));
  }

  /** The items, with estimates for those that gain from them, or for all that can use them on the gpu backend. */
  async withEstimates(items: readonly PlannedSample[]): Promise<readonly PlannedSample[]> {
    const device = this.#device;
    if (!device) return items;
    const least = this.#context.backend === 'gpu' ? -Infinity : 0;
    const chosen = items.filter((item) => (savedSeconds(item) ?? -Infinity) > least);
    if (chosen.length === 0) return items;
    const { pointMetric = 'euclidean' } = chosen[0].filtration;
    const clouds = chosen.map(({ sample }) => toDeviceCloud(CloudMetric.of(sample as PointCloud, pointMetric)));
    try {
      const triangles = await device.distances(clouds, pointMetric === 'cosine' ? 'euclidean' : pointMetric);
      const estimates = new Map<PlannedSample, Estimates>();
      for (const [index, item] of chosen.entries())
        estimates.set(item, { lower: triangles[index], unit: clouds[index].unit });
      return items.map((item) => ({ ...item, estimates: estimates.get(item) }));
    } catch (error) {
      this.#context.signal?.throwIfAborted();
      this.abandon((error as Error).message);
      return items;
    }
  }

  /** Leaves the rest of the batch to the CPU. */
  abandon(reason: string): void {
    if (this.#device)
      this.#context.onWarning(`point distances failed on ${this.#device.name} (${reason}); using the CPU`);
    this.#device = undefined;
  }
}
