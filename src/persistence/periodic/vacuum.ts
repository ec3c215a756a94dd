// Plane-wave codes make every cell periodic, and hold a slab, wire or molecule apart from its copies by a vacuum.
import type { PointCloud } from '../sample.ts';
import { latticeOf } from './lattice.ts';

/** The cloud in one piece, without the cell vectors that cross an empty layer wider than `width`. */
export function withoutVacuum(cloud: PointCloud, width: number): PointCloud {
  const { vectors, periodic, heights, xyz, fractions } = latticeOf(cloud);
  const kept = vectors.slice(0, periodic).filter((vector, k) => {
    const levels = fractions.filter((_, at) => at % 3 === k);
    const sorted = levels.toSorted();
    const gaps = sorted.map((level, i) => (sorted[i + 1] ?? sorted[0] + 1) - level);
    const widest = gaps.reduce((best, gap, i) => (gap > gaps[best] ? i : best), 0);
    if (gaps[widest] * heights[k] <= width) return true;
    for (let at = 0; at < xyz.length; at++) if (levels[Math.floor(at / 3)] <= sorted[widest]) xyz[at] += vector[at % 3];
    return false;
  });
  if (kept.length === periodic) return cloud;
  return {
    ...cloud,
    dimension: 3,
    coordinates: xyz,
    cell: kept.length > 0 ? Float64Array.from(kept.flat()) : undefined,
  };
}
