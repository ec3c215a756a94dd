import { type Matrix, zeroMatrix } from '../core/matrix.ts';

/** The entries at the given rows and columns. */
export function submatrix(matrix: Matrix, rows: Int32Array, columns: Int32Array): Matrix {
  const source = matrix.values;
  const values = new Float64Array(rows.length * columns.length);
  for (let i = 0, at = 0; i < rows.length; i++) {
    const start = rows[i] * matrix.columns;
    for (let j = 0; j < columns.length; j++) values[at++] = source[start + columns[j]];
  }
  return { rows: rows.length, columns: columns.length, values };
}

export function rowOf({ columns, values }: Matrix, row: number): Float64Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function diagonalOf({ rows, values }: Matrix): Float64Array {
  return Float64Array.from({ length: rows }, (_, i) => values[i * (rows + 1)]);
}

/** The unit of λ: the mean diagonal entry or, since an indefinite matrix may have none above 0, the typical entry. */
export function kernelUnit({ columns, values }: Matrix): number {
  let trace = 0;
  for (let i = 0; i < columns; i++) trace += values[i * (columns + 1)];
  return trace > 0 ? trace / columns : values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length || 1;
}

/** For each row, its `count` columns of least finite cost, nearest first. Ties go to the earlier column. */
export function nearestColumns({ rows, columns, values }: Matrix, count: number): number[][] {
  return Array.from({ length: rows }, (_, row) => {
    const start = row * columns;
    const nearest: number[] = [];
    let limit = Infinity;
    for (let j = 0; j < columns; j++) {
      const cost = values[start + j];
      if (cost >= limit) continue;
      let place = Math.min(nearest.length, count - 1);
      for (; place > 0 && values[start + nearest[place - 1]] > cost; place--) nearest[place] = nearest[place - 1];
      nearest[place] = j;
      if (nearest.length === count) limit = values[start + nearest[count - 1]];
    }
    return nearest;
  });
}

/** Row by row, with the diagonal. */
export function lowerTriangle(
  { rows, values }: Matrix,
  allocate: (length: number) => Float64Array = (length) => new Float64Array(length),
): Float64Array {
  const packed = allocate((rows * (rows + 1)) / 2);
  for (let i = 0; i < rows; i++) packed.set(values.subarray(i * rows, i * rows + i + 1), (i * (i + 1)) / 2);
  return packed;
}

export function fromLowerTriangle(packed: Float64Array, size = Math.floor(Math.sqrt(2 * packed.length))): Matrix {
  const matrix = zeroMatrix(size, size);
  for (let i = 0; i < size; i++)
    matrix.values.set(packed.subarray((i * (i + 1)) / 2, ((i + 1) * (i + 2)) / 2), i * size);
  return matrix;
}

/** Memory that a worker receives without a copy. A page can share it only if it is cross-origin isolated. */
export function sharedBuffer(bytes: number): ArrayBufferLike {
  return new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(bytes);
}

export function sharedFloats(length: number): Float64Array {
  return new Float64Array(sharedBuffer(8 * length));
}
