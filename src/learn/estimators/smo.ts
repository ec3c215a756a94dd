// Sequential minimal optimisation of the support vector machine's dual, with the second-order choice of pairs of Fan,
// Chen and Lin (2005). In the signed coefficients β it reads: minimise ½βᵀKβ - yᵀβ, with Σβ = 0 and 0 ≤ yβ ≤ C.
import type { Matrix } from '../../core/matrix.ts';

/** How far the margins may miss their optimality conditions. */
const TOLERANCE = 1e-4;
/** Stands in for the curvature between two items that the kernel cannot tell apart. */
const LEAST_CURVATURE = 1e-12;
/** A large C on overlapping classes converges very slowly, and validation rejects it whether or not it has. */
const MAX_STEPS_PER_ITEM = 100;

/** A two-class machine on a positive semidefinite Gram matrix. It can be solved for each of a rising series of C. */
export class DualSolver {
  readonly coefficients: Float64Array;
  readonly #gram: Float64Array;
  readonly #diagonal: Float64Array;
  readonly #signs: Float64Array;
  /** y - Kβ. */
  readonly #residuals: Float64Array;

  constructor({ rows, values }: Matrix, signs: Float64Array) {
    this.coefficients = new Float64Array(rows);
    this.#gram = values;
    this.#diagonal = signs.map((_, i) => values[i * (rows + 1)]);
    this.#signs = signs;
    this.#residuals = signs.slice();
  }

  /** Moves `coefficients` to the optimum for this C, and returns the offset of the decision function. */
  solve(bound: number): number {
    const beta = this.coefficients;
    const gram = this.#gram;
    const diagonal = this.#diagonal;
    const residuals = this.#residuals;
    const size = beta.length;
    const upper = this.#signs.map((sign) => (sign > 0 ? bound : 0));
    const lower = this.#signs.map((sign) => (sign > 0 ? 0 : -bound));
    for (let step = 0; ; step++) {
      let rising = 0;
      let highest = -Infinity;
      for (let t = 0; t < size; t++) {
        if (residuals[t] > highest && beta[t] < upper[t]) {
          highest = residuals[t];
          rising = t;
        }
      }
      let falling = 0;
      let lowest = Infinity;
      let bestGain = 0;
      let move = 0;
      for (let t = 0; t < size; t++) {
        if (beta[t] <= lower[t]) continue;
        if (residuals[t] < lowest) lowest = residuals[t];
        const slope = highest - residuals[t];
        const curvature = Math.max(diagonal[rising] + diagonal[t] - 2 * gram[rising * size + t], LEAST_CURVATURE);
        if (slope > 0 && slope * slope > bestGain * curvature) {
          move = slope / curvature;
          bestGain = slope * move;
          falling = t;
        }
      }
      // At the optimum the two meet if any coefficient is between its bounds, and otherwise bracket the offset.
      if (highest - lowest < TOLERANCE || step === MAX_STEPS_PER_ITEM * size) return (highest + lowest) / 2;
      const headroom = upper[rising] - beta[rising];
      const footroom = beta[falling] - lower[falling];
      move = Math.min(move, headroom, footroom);
      beta[rising] = move === headroom ? upper[rising] : beta[rising] + move;
      beta[falling] = move === footroom ? lower[falling] : beta[falling] - move;
      for (let t = 0; t < size; t++) residuals[t] -= move * (gram[rising * size + t] - gram[falling * size + t]);
    }
  }
}
