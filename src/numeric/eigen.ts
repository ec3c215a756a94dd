// Dense symmetric eigenproblems: Householder reduction to tridiagonal form, then the QL algorithm. Only the lower
// triangle is read.
import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { addScaled, dot, identity } from './dense.ts';
import { type SpectralBasis, TridiagonalEigen } from './tridiagonal.ts';

export interface Eigen {
  readonly values: Float64Array;
  /** Row k is the unit eigenvector of `values[k]`. */
  readonly vectors: Matrix;
}

export interface DenseBasis extends SpectralBasis {
  /** Vᵀ times any vector, in O(n²). */
  project(vector: ArrayLike<number>): Float64Array;
}

/** The eigenvalues, ascending. */
export function symmetricEigenvalues(matrix: Matrix): Float64Array {
  return reduce(matrix).eigen.values;
}

/** All eigenvalues, ascending, and their vectors. About five times the work of `spectralBasis`. */
export function symmetricEigen(matrix: Matrix): Eigen {
  const { reflectors, eigen } = reduce(matrix);
  const size = matrix.rows;
  // Reflector k acts on the first k coordinates, so taken in ascending order they fill a growing corner.
  const basis = identity(size).values;
  for (let k = 1; k < size; k++) {
    for (let row = 0; row < k; row++) reflect(basis.subarray(row * size, row * size + k), reflectors, k * size);
  }
  return { values: eigen.values, vectors: { rows: size, columns: size, values: eigen.projectRows(basis) } };
}

/** What is needed for f(matrix) times `vector`, for any number of functions f, without forming the eigenvectors. */
export function spectralBasis(matrix: Matrix, vector: ArrayLike<number>): DenseBasis {
  const { reflectors, eigen } = reduce(matrix);
  const size = matrix.rows;
  const project = (x: ArrayLike<number>): Float64Array => {
    const reflected = Float64Array.from(x);
    for (let k = size - 1; k > 0; k--) reflect(reflected.subarray(0, k), reflectors, k * size);
    return eigen.project(reflected);
  };
  return {
    values: eigen.values,
    weights: project(vector),
    project,
    combine(coefficients: ArrayLike<number>): Float64Array {
      const result = eigen.combine(coefficients);
      for (let k = 1; k < size; k++) reflect(result.subarray(0, k), reflectors, k * size);
      return result;
    },
  };
}

/** Applies I - uuᵀ. */
function reflect(x: Float64Array, reflectors: Float64Array, start: number): void {
  addScaled(x, -dot(x, 0, reflectors, start, x.length), reflectors, start);
}

/** Clears the rows from the last up. Row k of `reflectors` holds the u, of length k and |u|² = 2, that cleared it. */
function reduce(matrix: Matrix): { reflectors: Float64Array; eigen: TridiagonalEigen } {
  const size = matrix.rows;
  if (matrix.columns !== size) throw new InputError(`a ${size} × ${matrix.columns} matrix has no eigenvalues`);
  const a = matrix.values.slice();
  const diagonal = new Float64Array(size);
  const beside = new Float64Array(size);
  // Each reflection changes the rest of the matrix by -uwᵀ - wuᵀ. That waits for the next row's pass over it.
  let u = new Float64Array(size);
  let w = new Float64Array(size);
  for (let k = size - 1; k >= 0; k--) {
    const row = a.subarray(k * size, k * size + k + 1);
    addScaled(row, -u[k], w);
    addScaled(row, -w[k], u);
    diagonal[k] = row[k];
    if (!Number.isFinite(diagonal[k]))
      throw new InputError('a matrix with entries that are not finite has no spectrum');
    if (k === 0) break;
    const nextU = row.subarray(0, k);
    beside[k - 1] = toReflector(nextU);
    const nextW = new Float64Array(k);
    updateAndMultiply(a, size, u, w, nextU, nextW);
    addScaled(nextW, -dot(nextU, 0, nextW, 0, k) / 2, nextU);
    u = nextU;
    w = nextW;
  }
  return { reflectors: a, eigen: new TridiagonalEigen(diagonal, beside) };
}

/** Replaces x by the u that reflects it onto the last axis, and returns the coordinate it gets there. */
function toReflector(x: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < x.length; i++) largest = Math.max(largest, Math.abs(x[i]));
  if (largest === 0) return 0;
  for (let i = 0; i < x.length; i++) x[i] /= largest;
  const last = x.length - 1;
  const length = Math.sqrt(dot(x, 0, x, 0, x.length)) * (x[last] < 0 ? -1 : 1);
  x[last] += length;
  const factor = 1 / Math.sqrt(length * x[last]);
  for (let i = 0; i < x.length; i++) x[i] *= factor;
  return -length * largest;
}

/** Subtracts uwᵀ + wuᵀ from the leading lower triangle and adds its product with x to `product`, two rows a pass. */
function updateAndMultiply(
  a: Float64Array,
  size: number,
  u: Float64Array,
  w: Float64Array,
  x: Float64Array,
  product: Float64Array,
): void {
  const odd = x.length % 2;
  if (odd) {
    a[0] -= 2 * u[0] * w[0];
    product[0] = a[0] * x[0];
  }
  for (let i = odd; i < x.length; i += 2) {
    const r0 = i * size;
    const r1 = r0 + size;
    const u0 = u[i];
    const u1 = u[i + 1];
    const w0 = w[i];
    const w1 = w[i + 1];
    const x0 = x[i];
    const x1 = x[i + 1];
    let s0 = 0;
    let s1 = 0;
    for (let j = 0; j < i; j++) {
      const uj = u[j];
      const wj = w[j];
      const xj = x[j];
      const a0 = a[r0 + j] - (u0 * wj + w0 * uj);
      const a1 = a[r1 + j] - (u1 * wj + w1 * uj);
      a[r0 + j] = a0;
      a[r1 + j] = a1;
      s0 += a0 * xj;
      s1 += a1 * xj;
      product[j] += a0 * x0 + a1 * x1;
    }
    a[r0 + i] -= 2 * u0 * w0;
    a[r1 + i] -= u1 * w0 + w1 * u0;
    a[r1 + i + 1] -= 2 * u1 * w1;
    product[i] += s0 + a[r0 + i] * x0 + a[r1 + i] * x1;
    product[i + 1] += s1 + a[r1 + i] * x0 + a[r1 + i + 1] * x1;
  }
}
