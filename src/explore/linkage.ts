// Complete-linkage clustering by the nearest-neighbour chain (see Müllner, "Modern hierarchical, agglomerative
// clustering algorithms"), in time and memory that grow as the matrix does.
import { checkWhole, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { checkAllPairs } from './symmetric.ts';

/** A row of SciPy's linkage matrix. Of n items, item i is cluster i, and merge k makes cluster n + k. */
export interface Merge {
  readonly left: number;
  readonly right: number;
  /** The greatest distance between an item of one side and an item of the other. */
  readonly height: number;
  readonly size: number;
}

export interface Dendrogram {
  /** Lowest first. */
  readonly merges: readonly Merge[];
  /** The items from left to right, so that no branches cross. */
  readonly order: readonly number[];
}

/** Two clusters, each named by one of its items. */
interface Join {
  readonly items: readonly [number, number];
  readonly height: number;
}

/** Clusters items by their distances. Those that are infinitely far apart merge last, at infinite height. */
export function completeLinkage(distances: Matrix): Dendrogram {
  checkAllPairs(distances);
  const size = distances.rows;
  const merges = numberClusters(findJoins(distances), size);
  const order: number[] = [];
  for (const pending = [2 * size - 2]; pending.length > 0; ) {
    const cluster = pending.pop() as number;
    if (cluster < size) order.push(cluster);
    else pending.push(merges[cluster - size].right, merges[cluster - size].left);
  }
  return { merges, order };
}

/** Each item's cluster when there are `clusters` of them, numbered from 0 in the dendrogram's order. */
export function cutDendrogram({ merges, order }: Dendrogram, clusters: number): number[] {
  const size = order.length;
  if (checkWhole('clusters', clusters, 1) > size)
    throw new InputError(`${size} items cannot form ${clusters} clusters`);
  const top = Array.from({ length: 2 * size - clusters }, (_, cluster) => cluster);
  for (let k = size - clusters - 1; k >= 0; k--) top[merges[k].left] = top[merges[k].right] = top[size + k];
  const numbers = new Map([...new Set(order.map((item) => top[item]))].map((cluster, number) => [cluster, number]));
  return top.slice(0, size).map((cluster) => numbers.get(cluster) as number);
}

function findJoins({ rows: size, values }: Matrix): Join[] {
  const lower = new Float64Array((size * (size - 1)) / 2);
  const starts = Int32Array.from({ length: size }, (_, i) => (i * (i - 1)) / 2);
  for (let i = 1; i < size; i++) lower.set(values.subarray(i * size, i * size + i), starts[i]);
  const at = (i: number, j: number): number => (i > j ? starts[i] + j : starts[j] + i);
  const active = Array.from({ length: size }, (_, i) => i);
  const chain: number[] = [];
  const joins: Join[] = [];
  while (active.length > 1) {
    if (chain.length === 0) chain.push(active[0]);
    const tip = chain[chain.length - 1];
    // A tie goes to the cluster before the tip, so the chain cannot run in a circle.
    const before = chain.at(-2);
    let nearest = before ?? active[active[0] === tip ? 1 : 0];
    let height = lower[at(tip, nearest)];
    for (let k = 0; k < active.length; k++) {
      if (active[k] !== tip && lower[at(tip, active[k])] < height) {
        nearest = active[k];
        height = lower[at(tip, nearest)];
      }
    }
    if (nearest !== before) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    const [gone, kept] = tip < nearest ? [tip, nearest] : [nearest, tip];
    joins.push({ items: [gone, kept], height });
    active.splice(active.indexOf(gone), 1);
    for (let k = 0; k < active.length; k++) {
      if (active[k] === kept) continue;
      const entry = at(kept, active[k]);
      lower[entry] = Math.max(lower[entry], lower[at(gone, active[k])]);
    }
  }
  return joins;
}

function numberClusters(joins: readonly Join[], size: number): Merge[] {
  const clusterOf = Array.from({ length: size }, (_, item) => item);
  const sizes = new Array<number>(size).fill(1);
  // A merge is never lower than its parts, and the sort is stable, so parts come first.
  return joins
    .toSorted((a, b) => Number(a.height > b.height) - Number(a.height < b.height))
    .map(({ items, height }) => {
      const [left, right] = items.map((item) => clusterOf[item]).sort((a, b) => a - b);
      clusterOf[items[1]] = sizes.push(sizes[left] + sizes[right]) - 1;
      return { left, right, height, size: sizes[left] + sizes[right] };
    });
}
