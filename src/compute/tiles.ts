import type { Matrix } from '../core/matrix.ts';

/** The items of a job are the rows' and then, unless the matrix is symmetric, the columns'. */
export interface Shape {
  readonly rows: number;
  readonly columns: number;
  readonly symmetric: boolean;
}

/** A rectangle of a matrix: `rows` × `columns` entries, starting at (`row`, `column`). */
export interface Tile {
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

/** A tile and its entries, row by row. */
export interface Block extends Tile {
  readonly values: Float64Array;
}

export function firstColumnItem({ rows, symmetric }: Shape): number {
  return symmetric ? 0 : rows;
}

export function wholeTile({ rows, columns }: Shape): Tile {
  return { row: 0, column: 0, rows, columns };
}

/** Whether the tile is a square on the diagonal of a symmetric matrix, of which only the upper triangle is computed. */
export function isTriangle({ symmetric }: Pick<Shape, 'symmetric'>, { row, column }: Tile): boolean {
  return symmetric && row === column;
}

/** The entries that a tile has to compute. A kernel needs those of an item with itself, and a distance does not. */
export function pairsIn(shape: Shape, tile: Tile, withDiagonal: boolean): number {
  const { rows, columns } = tile;
  return isTriangle(shape, tile) ? (rows * rows + (withDiagonal ? rows : -rows)) / 2 : rows * columns;
}

/** A tile's halves, last first. A side longer than `grain` is cut at a multiple of it. */
export function halves(tile: Tile, symmetric: boolean, grain = 1): Tile[] {
  const { row, column, rows, columns } = tile;
  const side = Math.max(rows, columns);
  const half = side > grain ? grain * Math.max(1, Math.floor(side / grain / 2)) : side >> 1;
  if (symmetric && row === column) {
    return [
      { row: row + half, column: column + half, rows: rows - half, columns: rows - half },
      { row, column: column + half, rows: half, columns: rows - half },
      { row, column, rows: half, columns: half },
    ];
  }
  return rows >= columns
    ? [
        { row: row + half, column, rows: rows - half, columns },
        { row, column, rows: half, columns },
      ]
    : [
        { row, column: column + half, rows, columns: columns - half },
        { row, column, rows, columns: half },
      ];
}

/**
 * Halves `whole` until each part is `smallEnough` or a single entry. If `symmetric`, only the upper triangle is
 * covered: by squares on the diagonal, for which `row === column`, and rectangles above it.
 */
export function* tiles(whole: Tile, symmetric: boolean, smallEnough: (tile: Tile) => boolean): Generator<Tile> {
  const pending = whole.rows > 0 && whole.columns > 0 ? [whole] : [];
  for (let tile = pending.pop(); tile; tile = pending.pop()) {
    if (tile.rows * tile.columns === 1 || smallEnough(tile)) yield tile;
    else pending.push(...halves(tile, symmetric));
  }
}

/** Copies the upper triangle of a square onto its lower one. */
export function mirror<Values extends Float64Array>(values: Values, side: number): Values {
  for (let i = 1; i < side; i++) for (let j = 0; j < i; j++) values[i * side + j] = values[j * side + i];
  return values;
}

/** Copies a block into a matrix, and into its mirror image if the matrix is `symmetric`. */
export function placeBlock(matrix: Matrix, block: Block, symmetric: boolean): void {
  const { values, columns: stride } = matrix;
  const { row, column, rows, columns } = block;
  for (let i = 0; i < rows; i++)
    values.set(block.values.subarray(i * columns, (i + 1) * columns), (row + i) * stride + column);
  // A square on the diagonal is its own mirror image.
  if (!symmetric || row === column) return;
  for (let j = 0; j < columns; j++) {
    for (let i = 0, to = (column + j) * stride + row; i < rows; i++) values[to + i] = block.values[i * columns + j];
  }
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
