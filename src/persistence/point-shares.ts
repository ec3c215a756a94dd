// Passes what is ascribed to bars on to the points of their simplices.
import { simplexOf } from '../diagram/columns.ts';
import type { Bars } from '../diagram/diagram.ts';
import { elementSymbol } from './options.ts';
import { pointCount } from './plan.ts';
import type { PointCloud } from './sample.ts';
import { equivalentPoints } from './symmetry.ts';

/**
 * Each point's part of `barShares`, which has a number for each bar of each list. The parts have the same sum. A bar
 * gives half to each of its two simplices. One with neither, such as the oldest component, is spread over its channel.
 */
export function pointShares(
  sample: PointCloud,
  lists: readonly Bars[],
  barShares: readonly ArrayLike<number>[],
): Float64Array {
  const shares = new Float64Array(pointCount(sample));
  const spread = (amount: number, points: readonly number[]): void => {
    for (const point of points) shares[point] += amount / points.length;
  };
  for (const [k, { points, birthPoints, deathPoints, filtration }] of lists.entries()) {
    let unplaced = 0;
    for (let bar = 0; bar < points.length / 2; bar++) {
      const simplices = [simplexOf(birthPoints, bar), simplexOf(deathPoints, bar)].filter(({ length }) => length > 0);
      if (simplices.length === 0) unplaced += barShares[k][bar];
      for (const simplex of simplices) spread(barShares[k][bar] / simplices.length, simplex);
    }
    const symbols = filtration?.elements?.split(' ');
    const isMember = (point: number): boolean =>
      symbols?.includes(elementSymbol(sample.elements?.[point] ?? '')) ?? true;
    if (unplaced !== 0) spread(unplaced, [...shares.keys()].filter(isMember));
  }
  // Among simplices that tie, the choice is arbitrary, so points that are alike pool what they got.
  for (const points of equivalentPoints(sample)) {
    const mean = points.reduce((sum, point) => sum + shares[point], 0) / points.length;
    for (const point of points) shares[point] = mean;
  }
  return shares;
}
