// The Cholesky factor L of a positive definite matrix A = L·Lᵀ, and what follows from it. Only lower triangles are read.
import type { Matrix } from '../core/matrix.ts';
import { addScaled, dot } from './dense.ts';
import {
  addColumnProducts,
  addCombinations,
  BLOCK,
  blockAt,
  columnWeights,
  rowWeights,
  transpose,
} from './products.ts';

/** Rows of L⁻¹ that are taken to be equally long. */
const STAIR = 4 * BLOCK;

/**
 * Overwrites the matrix with L and, above the diagonal, Lᵀ. False if it is not positive definite; its entries below the
 * diagonal are then as they were.
 */
export function factorise(matrix: Matrix): boolean {
  const { rows: size, values } = matrix;
  // Lᵀ is built in the upper triangle, where its rows are contiguous.
  for (let first = 0; first < size; first += BLOCK) {
    const rows = blockAt(first, size);
    const end = first + rows.length;
    const corner = rows.map((i) => values.slice(i * size + first, i * size + i));
    reflect(values, size, first, end, true);
    addCombinations(matrix, rows, columnWeights(matrix, first, -1), matrix, {
      first: 0,
      end: first,
      from: first,
      to: size,
    });
    for (const i of rows) values.set(corner[i - first], i * size + first);
    for (const i of rows) {
      const row = values.subarray(i * size + i, (i + 1) * size);
      for (let k = first; k < i; k++) addScaled(row, -values[k * size + i], values, k * size + i);
      if (!(row[0] > 0)) return false;
      divide(row, Math.sqrt(row[0]));
    }
  }
  for (let first = 0; first < size; first += BLOCK) reflect(values, size, first, Math.min(first + BLOCK, size), false);
  return true;
}

/** Copies columns `first` up to `end` of the lower triangle to their mirror image, or back. */
function reflect(values: Float64Array, size: number, first: number, end: number, upwards: boolean): void {
  for (let j = first + 1; j < size; j++) {
    for (let i = first, last = Math.min(end, j); i < last; i++) {
      if (upwards) values[i * size + j] = values[j * size + i];
      else values[j * size + i] = values[i * size + j];
    }
  }
}

function divide(values: Float64Array, divisor: number): void {
  const reciprocal = 1 / divisor;
  for (let i = 0; i < values.length; i++) values[i] *= reciprocal;
}

/** L⁻¹b for each row b. */
export function whitenRows(factor: Matrix, rows: Matrix): Matrix {
  return transpose(substitute(factor, transpose(rows), false));
}

/** Overwrites B with L⁻¹B. With `lower`, B is zero above its diagonal. */
function substitute(factor: Matrix, target: Matrix, lower: boolean): Matrix {
  const { rows: size, values: l } = factor;
  const { columns, values } = target;
  const stair = lower ? STAIR : size;
  for (let first = 0; first < size; first += BLOCK) {
    const rows = blockAt(first, size);
    const weights = rowWeights(factor, first, -1);
    for (let k = 0; k < first; k += stair) {
      const end = Math.min(k + stair, first);
      addCombinations(target, rows, weights, target, { first: k, end, from: 0, to: lower ? end : columns });
    }
    for (const i of rows) {
      const row = values.subarray(i * columns, i * columns + (lower ? i + 1 : columns));
      for (let k = first; k < i; k++) addScaled(row, -l[i * size + k], values, k * columns);
      divide(row, l[i * size + i]);
    }
  }
  return target;
}

/** L⁻ᵀb. */
export function solveTransposed({ rows: size, values }: Matrix, vector: Float64Array): Float64Array {
  const solution = vector.slice();
  for (let i = size - 1; i >= 0; i--) {
    solution[i] /= values[i * size + i];
    addScaled(solution.subarray(0, i), -solution[i], values, i * size);
  }
  return solution;
}

/** A⁻¹b. */
export function solve(factor: Matrix, vector: Float64Array): Float64Array {
  const { rows: size, values } = factor;
  const white = new Float64Array(size);
  for (let i = 0; i < size; i++) white[i] = (vector[i] - dot(values, i * size, white, 0, i)) / values[i * size + i];
  return solveTransposed(factor, white);
}

/** Overwrites the factor with the lower triangle of A⁻¹. `scratch` is as long as the factor. */
export function invert(factor: Matrix, scratch: Float64Array = new Float64Array(factor.values.length)): Matrix {
  scratch.fill(0);
  for (let i = 0; i < factor.rows; i++) scratch[i * (factor.rows + 1)] = 1;
  const half = substitute(factor, { ...factor, values: scratch }, true);
  factor.values.fill(0);
  addColumnProducts(factor, half, true);
  return factor;
}

export function logDeterminant({ rows: size, values }: Matrix): number {
  let sum = 0;
  for (let i = 0; i < size; i++) sum += 2 * Math.log(values[i * size + i]);
  return sum;
}
