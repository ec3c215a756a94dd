// The cost model of pairwise jobs.
import { firstColumnItem, isTriangle, type Shape, type Tile, wholeTile } from './tiles.ts';

/** A pair of items i and j takes one thread about `each[i] + each[j] + seconds · sizes[i] · sizes[j]`. */
export interface PairCost {
  readonly each?: ArrayLike<number>;
  readonly sizes?: ArrayLike<number>;
  readonly seconds?: number;
  /** If the pairs of a tile share work: tiles are cut until their sides are at most this, and no further. */
  readonly side?: number;
}

/** Returns a function that sums any run of `values` at once. */
export function rangeSums(values: ArrayLike<number>): (first: number, count: number) => number {
  const before = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) before[i + 1] = before[i] + values[i];
  return (first, count) => before[first + count] - before[first];
}

/** Returns a function that sums a cost over the pairs of a tile, by default the whole matrix. */
export function tileCosts(shape: Shape, { each, sizes, seconds = 1 }: PairCost): (tile?: Tile) => number {
  const eachIn = each ? rangeSums(each) : (): number => 0;
  const sizeIn = sizes ? rangeSums(sizes) : (): number => 0;
  return (tile = wholeTile(shape)) => {
    const { row, rows, columns } = tile;
    const column = firstColumnItem(shape) + tile.column;
    const sums = columns * eachIn(row, rows) + rows * eachIn(column, columns);
    const products = seconds * sizeIn(row, rows) * sizeIn(column, columns);
    return (sums + products) * (isTriangle(shape, tile) ? 0.5 : 1);
  };
}

/** The most that a tile which is never cut can cost. With no `side`, that is the dearest pair. */
export function longestUncutTile(
  { rows, columns }: Shape,
  { each = [], sizes = [], seconds = 1, side = 1 }: PairCost,
): number {
  const most = (values: ArrayLike<number>): number => Array.from(values).reduce((a, b) => Math.max(a, b), 0);
  return Math.min(side, rows) * Math.min(side, columns) * (2 * most(each) + seconds * most(sizes) ** 2);
}
