import { type Matrix, zeroMatrix } from '../core/matrix.ts';

/** The inner product of each row of `a` with each row of `b`: a·bᵀ. */
export function rowProducts(a: Matrix, b: Matrix): Matrix {
  const product = { rows: a.rows, columns: b.rows, values: new Float64Array(a.rows * b.rows) };
  addRowProducts(product, a, b, false);
  return product;
}

/**
 * Adds a·bᵀ to `sum`. With `lower`, only its lower triangle is sure to be right, for half the work. With `triangular`,
 * `a` is zero below its diagonal.
 */
export function addRowProducts(sum: Matrix, a: Matrix, b: Matrix, lower: boolean, triangular = false): void {
  const tile = new Float64Array(9);
  for (let i = 0; i < a.rows; i += 3) {
    for (let j = 0; j < (lower ? i + 1 : b.rows); j += 3) {
      multiplyTile(a, i, b, j, tile, triangular ? i : 0);
      for (let r = 0; r < 3 && i + r < a.rows; r++) {
        for (let c = 0; c < 3 && j + c < b.rows; c++) sum.values[(i + r) * sum.columns + j + c] += tile[3 * r + c];
      }
    }
  }
}

/** Three rows by three is as much as the processor's registers hold. Past an edge, the last row is used again. */
function multiplyTile(a: Matrix, i: number, b: Matrix, j: number, tile: Float64Array, from: number): void {
  const length = a.columns;
  const x = a.values;
  const y = b.values;
  const a0 = i * length;
  const a1 = Math.min(i + 1, a.rows - 1) * length;
  const a2 = Math.min(i + 2, a.rows - 1) * length;
  const b0 = j * length;
  const b1 = Math.min(j + 1, b.rows - 1) * length;
  const b2 = Math.min(j + 2, b.rows - 1) * length;
  let s00 = 0;
  let s01 = 0;
  let s02 = 0;
  let s10 = 0;
  let s11 = 0;
  let s12 = 0;
  let s20 = 0;
  let s21 = 0;
  let s22 = 0;
  for (let k = from; k < length; k++) {
    const y0 = y[b0 + k];
    const y1 = y[b1 + k];
    const y2 = y[b2 + k];
    const x0 = x[a0 + k];
    s00 += x0 * y0;
    s01 += x0 * y1;
    s02 += x0 * y2;
    const x1 = x[a1 + k];
    s10 += x1 * y0;
    s11 += x1 * y1;
    s12 += x1 * y2;
    const x2 = x[a2 + k];
    s20 += x2 * y0;
    s21 += x2 * y1;
    s22 += x2 * y2;
  }
  tile[0] = s00;
  tile[1] = s01;
  tile[2] = s02;
  tile[3] = s10;
  tile[4] = s11;
  tile[5] = s12;
  tile[6] = s20;
  tile[7] = s21;
  tile[8] = s22;
}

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

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const turned = new Float64Array(values.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) turned[j * rows + i] = values[i * columns + j];
  return { rows: columns, columns: rows, values: turned };
}

export function rowOf({ columns, values }: Matrix, row: number): Float64Array {
  return values.subarray(row * columns, (row + 1) * columns);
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

/** Zeros that a worker receives without a copy. A page has shared memory only if it is cross-origin isolated. */
export function sharedFloats(length: number): Float64Array {
  return new Float64Array(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(8 * length));
}
