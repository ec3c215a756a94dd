// The pairs of points within a threshold, by comparing the boxes of a k-d tree, without looking at every pair.

import type { Workspace } from '../../core/workspace.ts';
import { CloudMetric } from '../metric.ts';
import { pickPoints, sortSpatially } from '../spatial-order.ts';
import type { Edges } from './edges.ts';

const LEAF_SIZE = 16;

interface Box {
  readonly start: number;
  readonly end: number;
  readonly low: number[];
  readonly high: number[];
  readonly halves?: readonly [Box, Box];
}

/** Points are renumbered so that near ones have near numbers. */
export function nearbyEdges(cloud: CloudMetric, threshold: number, workspace: Workspace): Edges {
  const { size, dimension, kind, scale } = cloud;
  const order = workspace.indices(size);
  sortSpatially(cloud, order, 0, size);
  const metric = new CloudMetric(pickPoints(cloud, order), kind, scale);
  // Point 0 is the origin, and point 1 the gap between two boxes.
  const gap = new CloudMetric({ dimension, coordinates: new Float64Array(2 * dimension) }, kind, scale);
  let ends = workspace.ints(2 * size);
  let lengths = workspace.floats(size);
  let count = 0;

  const joinLeaves = (a: Box, b: Box): void => {
    if (count + LEAF_SIZE ** 2 > lengths.length) {
      lengths = workspace.grown(lengths, count + LEAF_SIZE ** 2);
      ends = workspace.grown(ends, 2 * lengths.length);
    }
    for (let i = a.start; i < a.end; i++) {
      for (let j = b.start, end = Math.min(b.end, i); j < end; j++) {
        const length = metric.between(i, j);
        if (length > threshold) continue;
        ends[2 * count] = i;
        ends[2 * count + 1] = j;
        lengths[count++] = length;
      }
    }
  };
  // Joins a leaf to the points of a box that come before it.
  const join = (leaf: Box, box: Box): void => {
    if (box.start >= leaf.end) return;
    for (let k = 0; k < dimension; k++) {
      gap.coordinates[dimension + k] = Math.max(0, leaf.low[k] - box.high[k], box.low[k] - leaf.high[k]);
    }
    if (gap.between(0, 1) > threshold) return;
    if (box.halves) for (const half of box.halves) join(leaf, half);
    else joinLeaves(leaf, box);
  };

  const leaves: Box[] = [];
  const root = boxOf(metric, 0, size, leaves);
  for (const [index, leaf] of leaves.entries()) {
    if ((index & 15) === 0) workspace.progress(index / leaves.length);
    join(leaf, root);
  }
  return { size, ends: ends.subarray(0, 2 * count), lengths: lengths.subarray(0, count), points: order };
}

function boxOf(metric: CloudMetric, start: number, end: number, leaves: Box[]): Box {
  if (end - start > LEAF_SIZE) {
    const middle = (start + end) >>> 1;
    const [a, b] = [boxOf(metric, start, middle, leaves), boxOf(metric, middle, end, leaves)];
    const low = a.low.map((value, k) => Math.min(value, b.low[k]));
    const high = a.high.map((value, k) => Math.max(value, b.high[k]));
    return { start, end, low, high, halves: [a, b] };
  }
  const { dimension, coordinates } = metric;
  const low = new Array<number>(dimension).fill(Infinity);
  const high = new Array<number>(dimension).fill(-Infinity);
  for (let i = start; i < end; i++) {
    for (let k = 0; k < dimension; k++) {
      low[k] = Math.min(low[k], coordinates[dimension * i + k]);
      high[k] = Math.max(high[k], coordinates[dimension * i + k]);
    }
  }
  const leaf = { start, end, low, high, halves: undefined };
  leaves.push(leaf);
  return leaf;
}
