// The edges of a Rips filtration, from each kind of input.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { type CloudMetric, type PointSpace, pairCount } from '../metric.ts';
import type { EdgeList } from '../sample.ts';

export interface Edges extends Pick<EdgeList, 'size' | 'ends' | 'lengths'> {
  /** After a search for near pairs: the sample's point for each number in `ends`. */
  readonly points?: Int32Array;
}

/** The strict lower triangle of a cloud's distances. */
export function allDistances(metric: CloudMetric, workspace: Workspace): Float64Array {
  const lower = workspace.floats(pairCount(metric.size));
  for (let i = 1, start = 0; i < metric.size; start += i++) {
    if ((i & 63) === 0) workspace.progress(start / lower.length);
    fillRow(metric, i, lower, start);
  }
  return lower;
}

function fillRow(metric: CloudMetric, i: number, lower: Float64Array, start: number): void {
  for (let j = 0; j < i; j++) lower[start + j] = metric.between(i, j);
}

/** The least distance at which one point is joined to all. From there on the complex is a cone, and has no bars. */
export function enclosingRadius(size: number, lower: Float64Array | Float32Array, workspace: Workspace): number {
  const reach = workspace.floats(size);
  for (let i = 1, start = 0; i < size; start += i++) extendReach(lower, start, i, reach);
  return reach.reduce((least, distance) => Math.min(least, distance));
}

function extendReach(lower: Float64Array | Float32Array, start: number, i: number, reach: Float64Array): void {
  let farthest = 0;
  for (let j = 0; j < i; j++) {
    const distance = lower[start + j];
    if (distance > farthest) farthest = distance;
    if (distance > reach[j]) reach[j] = distance;
  }
  reach[i] = farthest;
}

/**
 * The pairs of a lower triangle that matter, up to a threshold. If `reuse` is set, their lengths overwrite it. Points
 * with the most edges are numbered first, since the first in a link is then likely to be joined to most of the others.
 */
export function edgesOfMatrix(
  { size, lower }: { size: number; lower: Float64Array },
  threshold: number,
  reuse: boolean,
  workspace: Workspace,
): Edges {
  const limit = Math.min(threshold, enclosingRadius(size, lower, workspace), Number.MAX_VALUE);
  const degrees = workspace.floats(size);
  let count = 0;
  for (let i = 1, start = 0; i < size; start += i++) count += countRow(lower, start, i, limit, degrees);
  const order = sortedOrder(degrees, workspace);
  const numbers = workspace.ints(size);
  for (let rank = 0; rank < size; rank++) numbers[order[rank]] = size - 1 - rank;
  const edges = {
    size,
    ends: workspace.ints(2 * count),
    lengths: reuse ? lower.subarray(0, count) : workspace.floats(count),
  };
  for (let i = 1, start = 0, found = 0; i < size; start += i++)
    found = collectRow(lower, start, i, limit, numbers, edges, found);
  return edges;
}

function countRow(lower: Float64Array, start: number, i: number, limit: number, degrees: Float64Array): number {
  let count = 0;
  for (let j = 0; j < i; j++) {
    const isEdge = +(lower[start + j] <= limit);
    degrees[j] += isEdge;
    count += isEdge;
  }
  degrees[i] = count;
  return count;
}

export function countWithin(values: Float64Array, limit: number): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) count += +(values[i] <= limit);
  return count;
}

function collectRow(
  lower: Float64Array,
  start: number,
  i: number,
  limit: number,
  numbers: Int32Array,
  edges: Edges,
  found: number,
): number {
  const { ends, lengths } = edges;
  let count = found;
  for (let j = 0; j < i; j++) {
    if (lower[start + j] > limit) continue;
    ends[2 * count] = numbers[i];
    ends[2 * count + 1] = numbers[j];
    lengths[count++] = lower[start + j];
  }
  return count;
}

/** The listed edges up to a threshold. */
export function edgesOfList({ size, ends, lengths }: Edges, threshold: number, workspace: Workspace): Edges {
  const limit = Math.min(threshold, Number.MAX_VALUE);
  const count = countWithin(lengths, limit);
  const kept = { size, ends: workspace.ints(2 * count), lengths: workspace.floats(count) };
  for (let edge = 0, at = 0; edge < lengths.length; edge++) {
    if (lengths[edge] > limit) continue;
    kept.ends[2 * at] = ends[2 * edge];
    kept.ends[2 * at + 1] = ends[2 * edge + 1];
    kept.lengths[at++] = lengths[edge];
  }
  return kept;
}

/** A minimum spanning forest by Prim's method. It has all the bars of dimension 0, and needs no matrix. */
export function spanningEdges(metric: PointSpace, threshold: number, workspace: Workspace): Edges {
  const { size } = metric;
  // Entry k starts as point k + 1. Entries move to the end as they join the tree, where they form its edges.
  const tree = { size, ends: workspace.ints(2 * (size - 1)), lengths: workspace.floats(size - 1).fill(Infinity) };
  const { ends, lengths } = tree;
  for (let k = 0; k < size - 1; k++) ends[2 * k] = k + 1;
  for (let last = size - 2, newest = 0; last >= 0; last--) {
    if ((last & 63) === 63) workspace.progress(1 - (last / size) ** 2);
    const nearest = approach(metric, newest, tree, last);
    const [point, partner, length] = [ends[2 * nearest], ends[2 * nearest + 1], lengths[nearest]];
    ends.copyWithin(2 * nearest, 2 * last, 2 * last + 2);
    lengths[nearest] = lengths[last];
    ends[2 * last] = point;
    ends[2 * last + 1] = partner;
    lengths[last] = length;
    newest = point;
  }
  return edgesOfList(tree, threshold, workspace);
}

// Offers the newest point of the tree to each entry outside it, and returns the entry nearest to the tree.
function approach(metric: PointSpace, newest: number, { ends, lengths }: Edges, last: number): number {
  let nearest = 0;
  for (let k = 0; k <= last; k++) {
    const length = metric.between(newest, ends[2 * k]);
    if (length < lengths[k]) {
      lengths[k] = length;
      ends[2 * k + 1] = newest;
    }
    if (lengths[k] < lengths[nearest]) nearest = k;
  }
  return nearest;
}
