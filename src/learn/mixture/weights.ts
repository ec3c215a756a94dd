// The weights of a mixture, by marginal likelihood. With K = Σ wₖKₖ and α = K⁻¹y, the likelihood is stationary where
// αᵀKₖα = tr(K⁻¹Kₖ) for every k. MacKay's iteration multiplies each weight by the ratio of the two.
import { InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { factorise, invert, logDeterminant, solve } from '../../numeric/cholesky.ts';
import { dot } from '../../numeric/dense.ts';
import { mean } from '../../numeric/statistics.ts';
import { diagonalOf } from '../matrices.ts';
import { TermGrams } from './term-grams.ts';
import type { TermData } from './terms.ts';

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

/** The marginal likelihood on some reference items. */
export class Likelihood {
  readonly #grams: TermGrams;
  readonly #terms: number;
  readonly #scratch: Float64Array;
  readonly #pools: number[][];

  constructor(data: TermData, items: Int32Array) {
    const { terms } = data;
    this.#grams = new TermGrams(data, items);
    this.#terms = terms.length;
    this.#scratch = new Float64Array(items.length ** 2);
    const additive = [...terms.keys()].filter((term) => terms[term].kind === 'additive');
    const widths = new Set(additive.map((term) => terms[term].width));
    this.#pools = [...widths].map((width) => additive.filter((term) => terms[term].width === width));
  }

  #factor({ weights, noise }: Weights): Matrix {
    return factorWithNoise(this.#grams.mixed(weights), noise);
  }

  /** The logarithm of the marginal likelihood, less a constant. */
  evidence(outputs: readonly Float64Array[], weights: Weights): number {
    const factor = this.#factor(weights);
    const cost = (output: Float64Array): number =>
      dot(output, 0, solve(factor, output), 0, output.length) + logDeterminant(factor);
    return outputs.reduce((sum, output) => sum - cost(output) / 2, 0);
  }

  /**
   * Returns a function that goes on until so many steps have been taken in all. The outputs have variance about 1, and
   * share the weights.
   */
  learner(outputs: readonly Float64Array[]): (steps: number) => Weights {
    const count = this.#terms;
    // The noise comes last.
    const all = new Float64Array(count + 1).fill(1 / count).fill(FIRST_NOISE, count);
    const current = (): Weights => ({ weights: all.slice(0, count), noise: all[count] });
    const last = new Float64Array(count + 1);
    const step = (): void => {
      const factor = this.#factor(current());
      const solved = outputs.map((output) => solve(factor, output));
      const squares = solved.reduce((sum, vector) => sum + dot(vector, 0, vector, 0, vector.length), 0);
      const inverse = invert(factor, this.#scratch);
      const { traces, forms } = this.#grams.traces(inverse, solved);
      const fits = [...forms, squares];
      const expected = [...traces, diagonalOf(inverse).reduce((sum, value) => sum + value)];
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
    };
    let taken = 0;
    return (steps) => {
      for (; taken < steps; taken++) step();
      return current();
    };
  }
}

/**
 * Overwrites gram with the factor of gram + noise·I. Should rounding or an indefinite term defeat that, the noise is
 * raised until it works.
 */
export function factorWithNoise(gram: Matrix, noise: number): Matrix {
  const diagonal = diagonalOf(gram);
  for (let retry = 0; retry < MOST_RETRIES; retry++) {
    for (let i = 0; i < gram.rows; i++) gram.values[i * (gram.rows + 1)] = diagonal[i] + noise * 10 ** retry;
    if (factorise(gram)) return gram;
  }
  throw new InputError('the bars or targets span too many orders of magnitude to fit; look for a stray value');
}
