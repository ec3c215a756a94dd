import type { Matrix } from '../core/matrix.ts';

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

/**
 * Halves `whole` until each part is `smallEnough` or a single entry. If `symmetric`, only the upper triangle is
 * covered: by squares on the diagonal, for which `row === column`, and rectangles above it.
 */
export function* tiles(whole: Tile, symmetric: boolean, smallEnough: (tile: Tile) => boolean): Generator<Tile> {
  const pending = whole.rows > 0 && whole.columns > 0 ? [whole] : [];
  for (let tile = pending.pop(); tile; tile = pending.pop()) {
    const { row, column, rows, columns } = tile;
    if (rows * columns === 1 || smallEnough(tile)) {
      yield tile;
    } else if (symmetric && row === column) {
      const half = rows >> 1;
      pending.push(
        { row: row + half, column: column + half, rows: rows - half, columns: rows - half },
        { row, column: column + half, rows: half, columns: rows - half },
        { row, column, rows: half, columns: half },
      );
    } else if (rows >= columns) {
      const half = rows >> 1;
      pending.push({ row: row + half, column, rows: rows - half, columns }, { row, column, rows: half, columns });
    } else {
      const half = columns >> 1;
      pending.push({ row, column: column + half, rows, columns: columns - half }, { row, column, rows, columns: half });
    }
  }
}

/** Copies a block into a matrix, and into its mirror image if the matrix is `symmetric`. */
export function placeBlock(matrix: Matrix, block: Block, symmetric: boolean): void {
  const { values, columns: stride } = matrix;
  for (let i = 0; i < block.rows; i++) {
    // A square on the diagonal is read from its upper triangle alone.
    for (let j = symmetric && block.row === block.column ? i : 0; j < block.columns; j++) {
      const value = block.values[i * block.columns + j];
      values[(block.row + i) * stride + block.column + j] = value;
      if (symmetric) values[(block.column + j) * stride + block.row + i] = value;
    }
  }
}
