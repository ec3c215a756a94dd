// The weights of a mixture, by marginal likelihood. With K = Σ wₖKₖ and α = K⁻¹y, the likelihood is stationary where
// αᵀKₖα = tr(K⁻¹Kₖ) for every k. MacKay's iteration multiplies each weight by the ratio of the two.
import { InputError } from '../../core/errors.ts';
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { factorise, inverseFactor, logDeterminant, solve } from '../../numeric/cholesky.ts';
import { addScaled, combineRows, dot, multiplyVector } from '../../numeric/dense.ts';
import { mean } from '../../numeric/statistics.ts';
import { addRowProducts, fromLowerTriangle, lowerTriangle } from '../matrices.ts';
import { addTerm, CONSTANT_VARIANCE, type TermData } from './terms.ts';

export interface Weights {
  readonly weights: Float64Array;
  /** The variance of the noise. */
  readonly noise: number;
}

/** Later steps fit the sample and not the population. */
export const STEPS = 12;
export const LEAST_NOISE = 1e-6;
const FIRST_NOISE = 0.1;
const MOMENTUM = 0.5;
const LONGEST_STEP = 2;
/** Draws each additive weight towards the others of its width, as strongly as this many items would. */
export const POOLING = 0.3;
const MOST_RETRIES = 12;

/** Every term among some reference items. */
export class TermGrams {
  readonly #size: number;
  /** A row for each term, which holds its lower triangle. */
  readonly #triangles: Matrix;
  readonly #pools: number[][];

  constructor(data: TermData, items: Int32Array) {
    const { terms } = data;
    this.#size = items.length;
    this.#triangles = zeroMatrix(terms.length, (items.length * (items.length + 1)) / 2);
    const gram = zeroMatrix(items.length, items.length);
    for (const term of terms.keys()) {
      gram.values.fill(0);
      addTerm(gram, data, term, 1, items, items);
      this.#triangles.values.set(lowerTriangle(gram), term * this.#triangles.columns);
    }
    const additive = [...terms.keys()].filter((term) => terms[term].kind === 'additive');
    const widths = new Set(additive.map((term) => terms[term].width));
    this.#pools = [...widths].map((width) => additive.filter((term) => terms[term].width === width));
  }

  #factor({ weights, noise }: Weights): Matrix {
    const sum = new Float64Array(this.#triangles.columns).fill(CONSTANT_VARIANCE);
    return factorWithNoise(fromLowerTriangle(combineRows(this.#triangles, weights, sum), this.#size), noise);
  }

  /** The logarithm of the marginal likelihood, less a constant. */
  evidence(outputs: readonly Float64Array[], weights: Weights): number {
    const factor = this.#factor(weights);
    const cost = (output: Float64Array): number =>
      dot(output, 0, solve(factor, output), 0, output.length) + logDeterminant(factor);
    return outputs.reduce((sum, output) => sum - cost(output) / 2, 0);
  }

  /** The outputs have variance about 1, and share the weights. */
  learn(outputs: readonly Float64Array[], steps = STEPS): Weights {
    const count = this.#triangles.rows;
    // The noise comes last.
    const all = new Float64Array(count + 1).fill(1 / count).fill(FIRST_NOISE, count);
    const current = (): Weights => ({ weights: all.slice(0, count), noise: all[count] });
    const last = new Float64Array(count + 1);
    for (let step = 0; step < steps; step++) {
      const factor = this.#factor(current());
      const fits = this.#traces(outerProducts(outputs.map((output) => solve(factor, output))));
      const expected = this.#traces(inverse(factor));
      const pull = new Float64Array(count + 1).fill(1);
      for (const pool of this.#pools) {
        const centre = Math.exp(mean(pool.map((term) => Math.log(all[term]))));
        for (const term of pool) pull[term] = Math.sqrt(centre / all[term]);
      }
      for (const [k, weight] of all.entries()) {
        const gain = Math.max(0, weight * fits[k]) + POOLING * pull[k];
        const move = Math.log(gain / (Math.max(0, weight * expected[k] * outputs.length) + POOLING));
        const pushed = move * last[k] > 0 ? move + MOMENTUM * last[k] : move;
        last[k] = Math.min(Math.max(pushed, -LONGEST_STEP), LONGEST_STEP);
        all[k] *= Math.exp(last[k]);
      }
      all[count] = Math.max(all[count], LEAST_NOISE);
    }
    return current();
  }

  /** tr(M·Kₖ) for each term, and then tr(M). */
  #traces(matrix: Matrix): number[] {
    const doubled = lowerTriangle(matrix).map((value) => 2 * value);
    let trace = 0;
    for (let i = 0; i < this.#size; i++) {
      doubled[(i * (i + 3)) / 2] /= 2;
      trace += doubled[(i * (i + 3)) / 2];
    }
    return [...multiplyVector(this.#triangles, doubled), trace];
  }
}

/** The factor of gram + noise·I. Should rounding or an indefinite term defeat that, the noise is raised until it works. */
export function factorWithNoise(gram: Matrix, noise: number): Matrix {
  for (let retry = 0; retry < MOST_RETRIES; retry++) {
    const factor = { ...gram, values: gram.values.slice() };
    for (let i = 0; i < gram.rows; i++) factor.values[i * (gram.rows + 1)] += noise * 10 ** retry;
    if (factorise(factor)) return factor;
  }
  throw new InputError('the bars or targets span too many orders of magnitude to fit; look for a stray value');
}

function inverse(factor: Matrix): Matrix {
  const half = inverseFactor(factor);
  const sum = zeroMatrix(factor.rows, factor.rows);
  addRowProducts(sum, half, half, true, true);
  return sum;
}

function outerProducts(vectors: readonly Float64Array[]): Matrix {
  const size = vectors[0].length;
  const sum = zeroMatrix(size, size);
  for (const vector of vectors) {
    for (let i = 0; i < size; i++) addScaled(sum.values.subarray(i * size, i * size + i + 1), vector[i], vector);
  }
  return sum;
}
