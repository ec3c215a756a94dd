// The Lanczos process with full reorthogonalisation, for symmetric matrices too large to decompose: k steps cost
// k products with the matrix and O(nk²) besides.
import { randomLcg, randomNormal } from 'd3-random';
import type { Matrix } from '../core/matrix.ts';
import { addScaled, combineRows, dot, multiplyVector } from './dense.ts';
import type { Eigen } from './eigen.ts';
import { type SpectralBasis, TridiagonalEigen } from './tridiagonal.ts';

/** Writes a symmetric matrix times `vector` into `product`. */
export type Multiply = (vector: Float64Array, product: Float64Array) => void;

/** An approximate `SpectralBasis`, with one Ritz value for each step taken. */
export interface KrylovBasis extends SpectralBasis {
  /** For each Ritz pair (θ, x), the length of Ax - θx. */
  readonly residuals: Float64Array;
}

/** An orthonormal basis of start, A·start, A²·start, …, in which A is tridiagonal. */
export class Lanczos {
  readonly #multiply: Multiply;
  readonly #size: number;
  readonly #startLength: number;
  readonly #diagonal: number[] = [];
  readonly #beside: number[] = [];
  #vectors = new Float64Array(0);
  /** The next basis vector before scaling, and its length. */
  #next: Float64Array;
  #nextLength: number;
  #norm = 0;

  constructor(multiply: Multiply, start: ArrayLike<number>) {
    this.#multiply = multiply;
    this.#size = start.length;
    this.#next = Float64Array.from(start);
    this.#startLength = lengthOf(this.#next);
    this.#nextLength = this.#startLength;
  }

  get steps(): number {
    return this.#diagonal.length;
  }

  /** Whether the basis spans all that the start can reach, so that `basis()` is exact. */
  get exhausted(): boolean {
    return this.steps === this.#size || this.#nextLength <= 8 * Number.EPSILON * this.#norm;
  }

  /** Takes `count` more steps, or fewer if that exhausts the space. */
  extend(count: number): this {
    const size = this.#size;
    const end = Math.min(size, this.steps + count);
    if (this.#vectors.length < end * size) {
      const grown = new Float64Array(Math.min(size, Math.max(end, 2 * this.steps)) * size);
      grown.set(this.#vectors);
      this.#vectors = grown;
    }
    while (this.steps < end && !this.exhausted) {
      const step = this.steps;
      const vector = this.#vectors.subarray(step * size, (step + 1) * size);
      for (let i = 0; i < size; i++) vector[i] = this.#next[i] / this.#nextLength;
      const next = new Float64Array(size);
      this.#multiply(vector, next);
      this.#norm = Math.max(this.#norm, lengthOf(next));
      if (step > 0) addScaled(next, -this.#nextLength, this.#vectors, (step - 1) * size);
      const rayleigh = dot(next, 0, vector, 0, size);
      addScaled(next, -rayleigh, vector);
      this.#diagonal.push(rayleigh);
      this.#next = next;
      this.#nextLength = orthogonalise(next, this.#taken());
      this.#beside.push(this.#nextLength);
    }
    return this;
  }

  /** The spectrum so far. `combine` with f(values[k]) · weights[k] approximates f(A) times the start. */
  basis(): KrylovBasis {
    const eigen = new TridiagonalEigen(this.#diagonal, this.#beside);
    const taken = this.#taken();
    const axis = (index: number, length: number): number[] => this.#diagonal.map((_, i) => (i === index ? length : 0));
    return {
      values: eigen.values,
      weights: eigen.project(axis(0, this.#startLength)),
      residuals: eigen.project(axis(this.steps - 1, this.#nextLength)).map(Math.abs),
      combine: (coefficients: ArrayLike<number>): Float64Array => combineRows(taken, eigen.combine(coefficients)),
    };
  }

  #taken(): Matrix {
    return { rows: this.steps, columns: this.#size, values: this.#vectors };
  }
}

const RESIDUAL_TOLERANCE = 1e-11;

/** The `count` largest eigenvalues of a symmetric matrix, descending, and their vectors. */
export function leadingEigen(multiply: Multiply, size: number, count: number): Eigen {
  const normal = randomNormal.source(randomLcg(0.5))();
  const values = new Float64Array(Math.min(count, size));
  const vectors = new Float64Array(values.length * size);
  // A Krylov space holds one vector of a repeated eigenvalue, so each is sought afresh, away from those found.
  for (let k = 0; k < values.length; k++) {
    const found = { rows: k, columns: size, values: vectors };
    const start = Float64Array.from({ length: size }, normal);
    orthogonalise(start, found);
    const lanczos = new Lanczos((vector, product) => {
      multiply(vector, product);
      orthogonalise(product, found);
    }, start);
    let basis: KrylovBasis;
    do basis = lanczos.extend(1 + (lanczos.steps >> 4)).basis();
    while (!lanczos.exhausted && !hasConverged(basis, lanczos.steps - 1));
    const top = leadingOutside(basis, found);
    values[k] = top.value;
    vectors.set(top.vector, k * size);
  }
  return { values, vectors: { rows: values.length, columns: size, values: vectors } };
}

/** Whether Ritz pair `index` is an eigenpair, to within a small part of the matrix's norm. */
export function hasConverged({ values, residuals }: KrylovBasis, index: number): boolean {
  return residuals[index] <= RESIDUAL_TOLERANCE * Math.max(-values[0], values[values.length - 1]);
}

/** Rounding lets vectors already found return with eigenvalue 0, which would hide a negative one. */
function leadingOutside(basis: KrylovBasis, found: Matrix): { value: number; vector: Float64Array } {
  for (let index = basis.values.length - 1; ; index--) {
    const vector = basis.combine(basis.values.map((_, i) => (i === index ? 1 : 0)));
    const length = orthogonalise(vector, found);
    if (length > 0.5 || index === 0) return { value: basis.values[index], vector: vector.map((x) => x / length) };
  }
}

/** Removes from `vector` its part along orthonormal rows, and returns the length left. */
function orthogonalise(vector: Float64Array, rows: Matrix): number {
  const pass = (): number => {
    addScaled(vector, -1, combineRows(rows, multiplyVector(rows, vector)));
    return lengthOf(vector);
  };
  // A pass that cancels much leaves rounding error that a second removes ("twice is enough", after Kahan).
  const before = lengthOf(vector);
  const after = pass();
  return after < before * Math.SQRT1_2 ? pass() : after;
}

function lengthOf(vector: Float64Array): number {
  return Math.sqrt(dot(vector, 0, vector, 0, vector.length));
}
