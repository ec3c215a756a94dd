import { SORT_BYTES } from '../../core/sort.ts';
import type { Filtration } from '../../diagram/filtration.ts';
import { CloudMetric, pairCount } from '../metric.ts';
import { NANOSECOND, type SamplePlan } from '../plan.ts';
import type { Grid, PointCloud, Sample } from '../sample.ts';
import { countWithin } from './edges.ts';

/** An edge's ends and length. */
const EDGE_BYTES = 16;
/** An edge's rank, and its matching tree if that is one node. */
const EDGE_HISTORY_BYTES = 16;
/** An edge's entries in the lists of neighbours of a sparse graph. */
const EDGE_LIST_BYTES = 32;
const SEARCH_LEAST_POINTS = 1024;
const SEARCH_MOST_SHARE = 0.2;

export function planRips(sample: Exclude<Sample, Grid>, size: number, filtration: Filtration, top: number): SamplePlan {
  const { threshold } = filtration;
  const pairs = pairCount(size);
  let edges = pairs;
  if (sample.kind === 'edges') edges = countWithin(sample.lengths, threshold ?? Infinity);
  else if (threshold !== undefined && size > SEARCH_LEAST_POINTS) {
    const share =
      sample.kind === 'points'
        ? shareWithin(sample, filtration, threshold)
        : countWithin(sample.lower, threshold) / sample.lower.length;
    edges *= share;
  }
  const dimension = sample.kind === 'points' ? sample.dimension : 0;
  const search = dimension > 0 && edges < SEARCH_MOST_SHARE * pairs && (top > 0 || edges < 100 * size);
  const measured = sample.kind === 'edges' ? 0 : search && dimension < 8 ? 10 * edges : pairs;
  if (top === 0 && !search && sample.kind !== 'edges') edges = size;
  const matrixBytes = dimension > 0 && top > 0 && !search ? 8 * (pairs - edges) : 0;
  const reserved = matrixBytes + edges * (SORT_BYTES + (search ? 0 : EDGE_BYTES)) + size * (32 + 16 * dimension);
  const degree = edges / Math.max(size, 1);
  // Each further dimension multiplies the work by a factor that depends on the shape; this is on the slow side.
  const branching = Math.max(1, degree / 3) ** (Math.min(Math.max(top, 1), 8) - 1);
  const steps = measured * (dimension + 3) + 200 * size + edges * (100 + degree / 10) * branching;
  const remedies = [
    threshold === undefined ? 'set a threshold' : 'lower the threshold',
    ...(sample.kind === 'edges' ? [] : ['subsample the points']),
    ...(top > 1 ? ['ask for a lower dimension'] : []),
  ];
  return {
    seconds: steps * NANOSECOND,
    bytes:
      reserved + edges * (EDGE_HISTORY_BYTES + (search ? EDGE_BYTES : 0) + (edges < pairs / 8 ? EDGE_LIST_BYTES : 0)),
    reserved,
    remedy: remedies.join(', '),
    search,
  };
}

// Estimates the share of pairs within the threshold, from pairs spread evenly by two irrational steps.
function shareWithin(cloud: PointCloud, { pointMetric }: Filtration, threshold: number): number {
  const metric = CloudMetric.of(cloud, pointMetric);
  const trials = Math.min(4 * metric.size, 200_000);
  let within = 0;
  for (let trial = 1; trial <= trials; trial++) {
    const i = Math.floor(((trial * Math.SQRT2) % 1) * metric.size);
    const j = Math.floor(((trial * Math.LN2) % 1) * metric.size);
    if (i !== j && metric.between(i, j) <= threshold) within++;
  }
  return within / trials;
}
