// The Cholesky factor L of a positive definite matrix A = L·Lᵀ, and what follows from it. Only lower triangles are read.
import type { Matrix } from '../core/matrix.ts';
import { addScaled, dot, identity } from './dense.ts';

/** Overwrites the lower triangle with L. False if the matrix is not positive definite. */
export function factorise(matrix: Matrix): boolean {
  const { rows: size, values } = matrix;
  for (let first = 0; first < size; first += 4) {
    substitute(matrix, matrix, first, 0, first);
    for (let i = first; i < Math.min(first + 4, size); i++) {
      for (let j = first; j <= i; j++) {
        const rest = values[i * size + j] - dot(values, i * size, values, j * size, j);
        if (j === i && !(rest > 0)) return false;
        values[i * size + j] = j === i ? Math.sqrt(rest) : rest / values[j * size + j];
      }
    }
  }
  return true;
}

/** Overwrites each row b with L⁻¹b. */
export function whitenRows(factor: Matrix, rows: Matrix): Matrix {
  for (let first = 0; first < rows.rows; first += 4) substitute(factor, rows, first, 0, factor.rows);
  return rows;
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
  return solveTransposed(factor, whitenRows(factor, { rows: 1, columns: factor.rows, values: vector.slice() }).values);
}

/** L⁻ᵀ, which is upper triangular. The inner products of its rows are the entries of A⁻¹. */
export function inverseFactor(factor: Matrix): Matrix {
  const inverse = identity(factor.rows);
  for (let first = 0; first < factor.rows; first += 4) substitute(factor, inverse, first, first, factor.rows);
  return inverse;
}

export function logDeterminant({ rows: size, values }: Matrix): number {
  let sum = 0;
  for (let i = 0; i < size; i++) sum += 2 * Math.log(values[i * size + i]);
  return sum;
}

/**
 * Forward substitution in columns `from` to `to` of four rows, which are zero before `from`. Two columns at a time
 * give eight products for six loads. Past an edge, the last row or column is used again.
 */
function substitute(factor: Matrix, target: Matrix, first: number, from: number, to: number): void {
  const l = factor.values;
  const x = target.values;
  const [r0, r1, r2, r3] = [0, 1, 2, 3].map((k) => Math.min(first + k, target.rows - 1) * target.columns);
  for (let j = from; j < to; j += 2) {
    const next = Math.min(j + 1, to - 1);
    const p = j * factor.columns;
    const q = next * factor.columns;
    let a0 = x[r0 + j];
    let a1 = x[r1 + j];
    let a2 = x[r2 + j];
    let a3 = x[r3 + j];
    let b0 = x[r0 + next];
    let b1 = x[r1 + next];
    let b2 = x[r2 + next];
    let b3 = x[r3 + next];
    for (let k = from; k < j; k++) {
      const u = l[p + k];
      const v = l[q + k];
      const x0 = x[r0 + k];
      a0 -= x0 * u;
      b0 -= x0 * v;
      const x1 = x[r1 + k];
      a1 -= x1 * u;
      b1 -= x1 * v;
      const x2 = x[r2 + k];
      a2 -= x2 * u;
      b2 -= x2 * v;
      const x3 = x[r3 + k];
      a3 -= x3 * u;
      b3 -= x3 * v;
    }
    x[r0 + j] = a0 / l[p + j];
    x[r1 + j] = a1 / l[p + j];
    x[r2 + j] = a2 / l[p + j];
    x[r3 + j] = a3 / l[p + j];
    if (next === j) break;
    x[r0 + next] = (b0 - x[r0 + j] * l[q + j]) / l[q + next];
    x[r1 + next] = (b1 - x[r1 + j] * l[q + j]) / l[q + next];
    x[r2 + next] = (b2 - x[r2 + j] * l[q + j]) / l[q + next];
    x[r3 + next] = (b3 - x[r3 + j] * l[q + j]) / l[q + next];
  }
}
