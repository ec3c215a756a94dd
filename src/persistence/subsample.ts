// Farthest-point subsampling (Gonzalez), with bounds from the stability of Čech and Rips persistence (Chazal,
// de Silva and Oudot).

import type { Workspace } from '../core/workspace.ts';
import type { Filtration } from '../diagram/filtration.ts';
import { CloudMetric, MatrixMetric, type PointSpace, pairCount } from './metric.ts';
import type { PointCloud, PointDistances } from './sample.ts';
import { pickPoints } from './spatial-order.ts';

interface Cover {
  readonly landmarks: Int32Array;
  /** Each point's nearest landmark. */
  readonly nearest: Int32Array;
  /** The largest distance from a point to its landmark. */
  readonly radius: number;
}

/**
 * Keeps as many points as the filtration's `subsample` says, if it says. `subsampleError` bounds the bottleneck
 * distance from their diagram to the whole sample's; for points, it is `bound` of the radius that they cover.
 */
export function subsample(
  sample: PointCloud | PointDistances,
  { subsample: count, pointMetric }: Filtration,
  bound: (radius: number) => number,
  workspace: Workspace,
): { sample: PointCloud | PointDistances; subsampleError?: number } {
  if (count === undefined) return { sample };
  workspace.stage(1 / 2);
  const metric = sample.kind === 'points' ? CloudMetric.of(sample, pointMetric) : new MatrixMetric(sample);
  if (count >= metric.size) return { sample, subsampleError: 0 };
  const { landmarks, nearest, radius } = farthestPoints(metric, count, workspace);
  if (sample.kind === 'points') {
    const kept = { kind: sample.kind, name: sample.name, ...pickPoints(sample, landmarks) };
    return { sample: kept, subsampleError: bound(radius) };
  }
  const lower = new Float64Array(pairCount(landmarks.length));
  for (let i = 1, at = 0; i < landmarks.length; i++) {
    for (let j = 0; j < i; j++) lower[at++] = metric.between(landmarks[i], landmarks[j]);
  }
  return {
    sample: { ...sample, size: landmarks.length, lower, ...{ sources: landmarks } },
    subsampleError: distortion(metric, nearest),
  };
}

function farthestPoints(metric: PointSpace, count: number, workspace: Workspace): Cover {
  const landmarks = workspace.ints(count);
  const nearest = workspace.ints(metric.size);
  const gaps = workspace.floats(metric.size).fill(Infinity);
  let next = 0;
  let found = 0;
  while (found < count && gaps[next] > 0) {
    workspace.progress(found / count);
    landmarks[found++] = next;
    next = addLandmark(metric, next, gaps, nearest);
  }
  return { landmarks: landmarks.subarray(0, found), nearest, radius: gaps[next] };
}

// Returns the point that is then farthest from all landmarks.
function addLandmark(metric: PointSpace, landmark: number, gaps: Float64Array, nearest: Int32Array): number {
  let farthest = 0;
  for (let point = 0; point < gaps.length; point++) {
    const gap = metric.between(landmark, point);
    if (gap < gaps[point]) {
      gaps[point] = gap;
      nearest[point] = landmark;
    }
    if (gaps[point] > gaps[farthest]) farthest = point;
  }
  return farthest;
}

// A matrix need not obey the triangle inequality, so its bound is the most that moving to landmarks changes an entry.
function distortion(metric: PointSpace, nearest: Int32Array): number {
  let most = 0;
  for (let i = 1; i < metric.size; i++) {
    for (let j = 0; j < i; j++) {
      const change = Math.abs(metric.between(i, j) - metric.between(nearest[i], nearest[j]));
      if (change > most) most = change;
    }
  }
  return most;
}
