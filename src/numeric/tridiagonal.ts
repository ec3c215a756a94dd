// The implicit QL algorithm with Wilkinson's shift (Bowdler, Martin, Reinsch and Wilkinson, 1968). It keeps its
// O(n²) plane rotations, so that the eigenvectors can be applied to a vector without the O(n³) of forming them.

/** The eigenvalues of a symmetric matrix, and one vector in the basis V of its eigenvectors. */
export interface SpectralBasis {
  /** Ascending. */
  readonly values: Float64Array;
  /** Vᵀ times the vector. */
  readonly weights: Float64Array;
  /** V times the coefficients. With f(values[k]) · weights[k], that is f(matrix) times the vector. */
  combine(coefficients: ArrayLike<number>): Float64Array;
}

const MAX_SWEEPS = 100;

/** The eigendecomposition of a symmetric tridiagonal matrix. `beside[i]` joins rows i and i + 1. */
export class TridiagonalEigen {
  /** Ascending. */
  readonly values: Float64Array;
  /** Where each of `values` ended on the diagonal. */
  readonly #places: Uint32Array;
  /** Each sweep rotates rows (i, i + 1) for i from `top` downwards, by a cosine and sine each. */
  readonly #sweeps: { top: number; turns: Float64Array }[] = [];

  constructor(diagonal: ArrayLike<number>, beside: ArrayLike<number>) {
    const size = diagonal.length;
    let norm = 0;
    for (let i = 0; i < size; i++) norm = Math.max(norm, Math.abs(diagonal[i]), i > 0 ? Math.abs(beside[i - 1]) : 0);
    // Scaled to 1, sums of squares can neither overflow nor, where they matter, underflow.
    const scale = norm || 1;
    const d = Float64Array.from(diagonal, (value) => value / scale);
    const e = Float64Array.from(d, (_, i) => (i + 1 < size ? beside[i] / scale : 0));
    for (let first = 0; first < size; first++) {
      for (let sweep = 0; ; sweep++) {
        let last = first;
        while (Math.abs(e[last]) > Number.EPSILON / 2) last++;
        if (last === first) break;
        if (sweep === MAX_SWEEPS) throw new Error('the eigenvalue iteration did not converge');
        this.#sweeps.push({ top: last - 1, turns: sweepOnce(d, e, first, last) });
      }
    }
    this.#places = Uint32Array.from(d.keys()).sort((a, b) => d[a] - d[b]);
    this.values = Float64Array.from(this.#places, (place) => d[place] * scale);
  }

  /** Vᵀ times a vector. */
  project(vector: ArrayLike<number>): Float64Array {
    const x = Float64Array.from(vector);
    for (const { top, turns } of this.#sweeps) {
      let carried = x[top + 1];
      let i = top;
      for (let t = 0; t < turns.length; t += 2, i--) {
        const value = x[i];
        x[i + 1] = turns[t + 1] * value + turns[t] * carried;
        carried = turns[t] * value - turns[t + 1] * carried;
      }
      x[i + 1] = carried;
    }
    return Float64Array.from(this.#places, (place) => x[place]);
  }

  /** V times a vector. */
  combine(coefficients: ArrayLike<number>): Float64Array {
    const x = new Float64Array(this.values.length);
    for (let k = 0; k < x.length; k++) x[this.#places[k]] = coefficients[k];
    for (let sweep = this.#sweeps.length - 1; sweep >= 0; sweep--) {
      const { top, turns } = this.#sweeps[sweep];
      let i = top + 1 - turns.length / 2;
      let carried = x[i];
      for (let t = turns.length - 2; t >= 0; t -= 2, i++) {
        const value = x[i + 1];
        x[i] = turns[t] * carried + turns[t + 1] * value;
        carried = turns[t] * value - turns[t + 1] * carried;
      }
      x[i] = carried;
    }
    return x;
  }

  /** Vᵀ times a square matrix, whose rows it rotates in place. */
  projectRows(matrix: Float64Array): Float64Array {
    const size = this.values.length;
    for (const { top, turns } of this.#sweeps) {
      let t = 0;
      for (; t + 3 < turns.length; t += 4) rotateThreeRows(matrix, (top - t / 2 - 1) * size, size, turns, t);
      if (t < turns.length) rotateTwoRows(matrix, (top - t / 2) * size, size, turns[t], turns[t + 1]);
    }
    const sorted = new Float64Array(matrix.length);
    for (const [k, place] of this.#places.entries()) {
      sorted.set(matrix.subarray(place * size, (place + 1) * size), k * size);
    }
    return sorted;
  }
}

/** Chases one bulge from `last` up to `first`, and returns the rotations that did it. */
function sweepOnce(d: Float64Array, e: Float64Array, first: number, last: number): Float64Array {
  const turns = new Float64Array(2 * (last - first));
  const gap = (d[first + 1] - d[first]) / (2 * e[first]);
  let g = d[last] - d[first] + e[first] / (gap + (gap < 0 ? -1 : 1) * Math.sqrt(gap * gap + 1));
  let sine = 1;
  let cosine = 1;
  let shift = 0;
  for (let i = last - 1, t = 0; i >= first; i--, t += 2) {
    const bulge = sine * e[i];
    const b = cosine * e[i];
    const squared = bulge * bulge + g * g;
    const radius = squared > 1e-280 ? Math.sqrt(squared) : Math.hypot(bulge, g);
    e[i + 1] = radius;
    sine = radius === 0 ? 0 : bulge / radius;
    cosine = radius === 0 ? 1 : g / radius;
    g = d[i + 1] - shift;
    const r = (d[i] - g) * sine + 2 * cosine * b;
    shift = sine * r;
    d[i + 1] = g + shift;
    g = cosine * r - b;
    turns[t] = cosine;
    turns[t + 1] = sine;
  }
  d[first] -= shift;
  e[first] = g;
  e[last] = 0;
  return turns;
}

function rotateTwoRows(matrix: Float64Array, start: number, size: number, cosine: number, sine: number): void {
  for (let j = start; j < start + size; j++) {
    const upper = matrix[j];
    const lower = matrix[j + size];
    matrix[j + size] = sine * upper + cosine * lower;
    matrix[j] = cosine * upper - sine * lower;
  }
}

/** Two successive rotations in one pass over memory. */
function rotateThreeRows(matrix: Float64Array, start: number, size: number, turns: Float64Array, t: number): void {
  const c0 = turns[t];
  const s0 = turns[t + 1];
  const c1 = turns[t + 2];
  const s1 = turns[t + 3];
  for (let j = start; j < start + size; j++) {
    const upper = matrix[j];
    const middle = matrix[j + size];
    const lower = matrix[j + 2 * size];
    const carried = c0 * middle - s0 * lower;
    matrix[j + 2 * size] = s0 * middle + c0 * lower;
    matrix[j + size] = s1 * upper + c1 * carried;
    matrix[j] = c1 * upper - s1 * carried;
  }
}
