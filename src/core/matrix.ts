import { InputError } from './errors.ts';

/** A dense matrix, row by row: entry (i, j) is `values[i * columns + j]`. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float64Array;
}

/** A matrix over named items. */
export interface NamedMatrix extends Matrix {
  readonly rowNames: readonly string[];
  readonly columnNames: readonly string[];
}

/** The most entries of a matrix held in memory: 4 GB, or 22,360 items against themselves. */
export const MAX_MATRIX_ENTRIES = 500_000_000;

/** A matrix of zeros. Refuses one that is too large to hold. */
export function zeroMatrix(rows: number, columns: number): Matrix {
  if (rows * columns > MAX_MATRIX_ENTRIES) {
    throw new InputError(
      `a ${rows} × ${columns} matrix needs ${((rows * columns * 8) / 1e9).toFixed(1)} GB, above the 4 GB held in memory; stream it to a .npy file or use landmarks`,
    );
  }
  return { rows, columns, values: new Float64Array(rows * columns) };
}
