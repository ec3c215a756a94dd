// Vector and matrix products on flat arrays. Each keeps several sums going, since one chain of additions would
// leave the processor waiting.
import type { Matrix } from '../core/matrix.ts';

/** So many entries of a sum stay in the cache while rows are added to it. */
const STRIP = 16_384;

/** The inner product of `length` entries of two arrays, from the given starts. */
export function dot(a: Float64Array, aStart: number, b: Float64Array, bStart: number, length: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    s0 += a[aStart + i] * b[bStart + i];
    s1 += a[aStart + i + 1] * b[bStart + i + 1];
    s2 += a[aStart + i + 2] * b[bStart + i + 2];
    s3 += a[aStart + i + 3] * b[bStart + i + 3];
  }
  for (; i < length; i++) s0 += a[aStart + i] * b[bStart + i];
  return s0 + s1 + (s2 + s3);
}

/** Adds `factor` times the entries of `source` from `start` to all of `target`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array, start = 0): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[start + i];
}

/** The product of a matrix and a vector. */
export function multiplyVector(
  { rows, columns, values }: Matrix,
  vector: Float64Array,
  product: Float64Array = new Float64Array(rows),
): Float64Array {
  let row = 0;
  for (; row + 3 < rows; row += 4) {
    const r0 = row * columns;
    const r1 = r0 + columns;
    const r2 = r1 + columns;
    const r3 = r2 + columns;
    let s0 = 0;
    let s1 = 0;
    let s2 = 0;
    let s3 = 0;
    for (let j = 0; j < columns; j++) {
      const x = vector[j];
      s0 += values[r0 + j] * x;
      s1 += values[r1 + j] * x;
      s2 += values[r2 + j] * x;
      s3 += values[r3 + j] * x;
    }
    product[row] = s0;
    product[row + 1] = s1;
    product[row + 2] = s2;
    product[row + 3] = s3;
  }
  // Summed in the same order as the rows above, so that a row's product does not depend on its place.
  for (; row < rows; row++) {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += values[row * columns + j] * vector[j];
    product[row] = sum;
  }
  return product;
}

/** The product of a matrix's transpose and a vector: its rows, weighted and added to `sum`. */
export function combineRows(
  matrix: Matrix,
  weights: ArrayLike<number>,
  sum: Float64Array = new Float64Array(matrix.columns),
): Float64Array {
  for (let from = 0; from < matrix.columns; from += STRIP) {
    combineStrip(matrix, weights, sum, from, Math.min(from + STRIP, matrix.columns));
  }
  return sum;
}

function combineStrip(
  { rows, columns, values }: Matrix,
  weights: ArrayLike<number>,
  sum: Float64Array,
  from: number,
  to: number,
): void {
  let row = 0;
  for (; row + 3 < rows; row += 4) {
    const r0 = row * columns;
    const r1 = r0 + columns;
    const r2 = r1 + columns;
    const r3 = r2 + columns;
    const w0 = weights[row];
    const w1 = weights[row + 1];
    const w2 = weights[row + 2];
    const w3 = weights[row + 3];
    for (let j = from; j < to; j++) {
      sum[j] += w0 * values[r0 + j] + w1 * values[r1 + j] + (w2 * values[r2 + j] + w3 * values[r3 + j]);
    }
  }
  for (; row < rows; row++) addScaled(sum.subarray(from, to), weights[row], values, row * columns + from);
}

export function identity(size: number): Matrix {
  const values = new Float64Array(size * size);
  for (let i = 0; i < size; i++) values[i * size + i] = 1;
  return { rows: size, columns: size, values };
}
