// The code that the definitions load on demand.
import type { Context } from '../../compute/context.ts';
import type { Shape } from '../../compute/tiles.ts';
import type { Matrix } from '../../core/matrix.ts';
import { pairwiseMatrix } from '../pairwise.ts';
import { featureDistanceCost, featureDistanceTask } from './feature-distance.ts';
import { type FisherData, fisherCost, fisherTask } from './fisher-metric.ts';
import { type Computed, onCpu } from './sum-gram.ts';

export { toPlanes } from '../planes.ts';
export { weightedGaussianSum } from './point-sum.ts';
export { pointSumMatrix, scaleSpaceMatrix } from './sum-gram.ts';

/** The squared distances between vectors. */
export async function featureCosts(
  context: Context,
  { rows, columns, values }: Matrix,
  shape: Shape,
): Promise<Computed> {
  const data = { rows, columns, values };
  const job = { shape, data, cost: featureDistanceCost(data) };
  return onCpu(await pairwiseMatrix(context, featureDistanceTask, job), shape);
}

export async function fisherCosts(context: Context, data: FisherData, shape: Shape): Promise<Computed> {
  return onCpu(await pairwiseMatrix(context, fisherTask, { shape, data, cost: fisherCost(data.planes) }), shape);
}
