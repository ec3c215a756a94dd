// Complete-linkage clustering by the nearest-neighbour chain (see Müllner, "Modern hierarchical, agglomerative
// clustering algorithms"), in time and memory that grow as the matrix does.
import { mirror } from '../compute/tiles.ts';
import { checkWhole, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { rowOf } from '../learn/matrices.ts';
import { transpose } from '../numeric/products.ts';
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
  const size = distances.rows;
  // Were the two triangles to differ even by rounding, the chain could run in a circle.
  const symmetric = checkAllPairs(distances)
    ? distances
    : { ...distances, values: mirror(transpose(distances).values, size) };
  const merges = numberClusters(findJoins(symmetric), size);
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

/**
 * The distances among clusters, each named by one of its items. Only a merged cluster has a row of its own, and the chain
 * keeps few of those at a time, so the matrix is not copied.
 */
class Clusters {
  /** Ascending. */
  readonly active: number[];
  readonly #distances: Matrix;
  readonly #rows = new Map<number, Float64Array>();
  readonly #spare: Float64Array[] = [];

  constructor(distances: Matrix) {
    this.#distances = distances;
    this.active = Array.from({ length: distances.rows }, (_, i) => i);
  }

  /** A cluster's distances to the active ones. A lone item's are written into `buffer`. */
  rowOf(cluster: number, buffer: Float64Array): Float64Array {
    const own = this.#rows.get(cluster);
    if (own) return own;
    buffer.set(rowOf(this.#distances, cluster));
    for (const [other, row] of this.#rows) buffer[other] = row[cluster];
    return buffer;
  }

  merge(gone: number, kept: number, first: Float64Array, second: Float64Array): void {
    const { active } = this;
    const merged = this.#spare.pop() ?? new Float64Array(first.length);
    active.splice(active.indexOf(gone), 1);
    for (let k = 0; k < active.length; k++) merged[active[k]] = Math.max(first[active[k]], second[active[k]]);
    for (const cluster of [gone, kept]) {
      const row = this.#rows.get(cluster);
      if (row) this.#spare.push(row);
      this.#rows.delete(cluster);
    }
    for (const [other, row] of this.#rows) row[kept] = merged[other];
    this.#rows.set(kept, merged);
  }
}

function findJoins(distances: Matrix): Join[] {
  const clusters = new Clusters(distances);
  const { active } = clusters;
  const buffers = [new Float64Array(distances.rows), new Float64Array(distances.rows)];
  const chain: number[] = [];
  const joins: Join[] = [];
  while (active.length > 1) {
    if (chain.length === 0) chain.push(active[0]);
    const tip = chain[chain.length - 1];
    const before = chain.at(-2);
    const row = clusters.rowOf(tip, buffers[0]);
    // A tie goes to the cluster before the tip, so the chain cannot run in a circle.
    const nearest = nearestOther(row, active, tip, before ?? active[active[0] === tip ? 1 : 0]);
    if (nearest !== before) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    const [gone, kept] = tip < nearest ? [tip, nearest] : [nearest, tip];
    joins.push({ items: [gone, kept], height: row[nearest] });
    clusters.merge(gone, kept, row, clusters.rowOf(nearest, buffers[1]));
  }
  return joins;
}

function nearestOther(row: Float64Array, active: readonly number[], own: number, favoured: number): number {
  let nearest = favoured;
  let least = row[favoured];
  for (let k = 0; k < active.length; k++) {
    if (row[active[k]] < least && active[k] !== own) {
      nearest = active[k];
      least = row[nearest];
    }
  }
  return nearest;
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
