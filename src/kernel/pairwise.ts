// Fills a matrix from a function of two items, on every core. A pair, a Gram matrix and a cross matrix all come
// through here, and an entry does not depend on the tile that holds it.
import type { Context } from '../compute/context.ts';
import { runTask } from '../compute/job.ts';
import type { Task } from '../compute/task.ts';
import { type Block, placeBlock, type Tile, tiles } from '../compute/tiles.ts';
import { type Matrix, zeroMatrix } from '../core/matrix.ts';

/** A batch holds the rows' items and then, unless the matrix is symmetric, the columns'. */
export interface Shape {
  readonly rows: number;
  readonly columns: number;
  readonly symmetric: boolean;
}

/** A tile to compute. If it brings values, only those that are NaN are computed. */
type Request = Tile & Partial<Block>;

export type PairTask<Data> = Task<{ shape: Shape; data: Data }, Request, Float64Array>;

/** A pair of items i and j takes about `seconds` · sizes[i] · sizes[j]. */
export interface PairCost {
  readonly sizes: ArrayLike<number>;
  readonly seconds: number;
}

const CHUNK_SECONDS = 0.01;
const CHUNK_SIDE = 256;

export function pairTask<Data>(
  name: string,
  measure: (data: Data) => (i: number, j: number) => number,
): PairTask<Data> {
  return {
    name,
    prepare({ shape, data }) {
      const entry = measure(data);
      const first = firstColumnItem(shape);
      return ({ row, column, rows, columns, values = new Float64Array(rows * columns).fill(Number.NaN) }) => {
        for (let i = 0; i < rows; i++) {
          for (let j = shape.symmetric && row === column ? i : 0; j < columns; j++) {
            if (Number.isNaN(values[i * columns + j])) values[i * columns + j] = entry(row + i, first + column + j);
          }
        }
        return values;
      };
    },
  };
}

export function firstColumnItem({ rows, symmetric }: Shape): number {
  return symmetric ? 0 : rows;
}

export function pairCount({ rows, columns, symmetric }: Shape): number {
  return symmetric ? (rows * (rows + 1)) / 2 : rows * columns;
}

/** Returns a function that sums any run of `values` at once. */
export function rangeSums(values: ArrayLike<number>): (first: number, count: number) => number {
  const before = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) before[i + 1] = before[i] + values[i];
  return (first, count) => before[first + count] - before[first];
}

/** Estimates one thread's time for a tile, by default the whole matrix. */
export function tileTimer(shape: Shape, { sizes, seconds }: PairCost): (tile?: Tile) => number {
  const sizeOf = rangeSums(sizes);
  const first = firstColumnItem(shape);
  return ({ row, column, rows, columns } = { row: 0, column: 0, ...shape }) => {
    const area = sizeOf(row, rows) * sizeOf(first + column, columns);
    return seconds * area * (shape.symmetric && row === column ? 0.5 : 1);
  };
}

/** Computes the matrix, or completes `partial.matrix`, in which `partial.missing` pairs are NaN. */
export async function pairwiseMatrix<Data>(
  context: Context,
  task: PairTask<Data>,
  job: { shape: Shape; data: Data; cost: PairCost; partial?: { matrix: Matrix; missing: number } },
): Promise<Matrix> {
  const { shape, data, cost, partial } = job;
  const matrix = partial?.matrix ?? zeroMatrix(shape.rows, shape.columns);
  const total = pairCount(shape);
  if (total === 0 || partial?.missing === 0) return matrix;
  const secondsOf = tileTimer(shape, cost);
  const seconds = secondsOf() * (partial ? partial.missing / total : 1);
  const largest = Array.from(cost.sizes).reduce((a, b) => Math.max(a, b));
  const isSmall = (tile: Tile): boolean =>
    secondsOf(tile) <= CHUNK_SECONDS && Math.max(tile.rows, tile.columns) <= CHUNK_SIDE;
  function* chunks(): Generator<Request> {
    for (const tile of tiles(
      { row: 0, column: 0, rows: shape.rows, columns: shape.columns },
      shape.symmetric,
      isSmall,
    )) {
      yield partial ? cutBlock(matrix, tile) : tile;
    }
  }
  let done = 0;
  await runTask(context, task, {
    setup: { shape, data },
    cost: { seconds, longestChunkSeconds: Math.max(CHUNK_SECONDS, cost.seconds * largest ** 2) },
    chunks: chunks(),
    onResult(values, tile) {
      placeBlock(matrix, { ...tile, values }, shape.symmetric);
      done += pairCount({ ...tile, symmetric: shape.symmetric && tile.row === tile.column });
      context.onProgress({ stage: 'kernel', done, total });
    },
  });
  return matrix;
}

/** A copy of one rectangle of a matrix. */
export function cutBlock(matrix: Matrix, tile: Tile): Block {
  const values = new Float64Array(tile.rows * tile.columns);
  for (let i = 0; i < tile.rows; i++) {
    const start = (tile.row + i) * matrix.columns + tile.column;
    values.set(matrix.values.subarray(start, start + tile.columns), i * tile.columns);
  }
  return { ...tile, values };
}
