// The kernels of a mixture, and their values.
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { decay } from '../../numeric/exponential.ts';
import { rowOf } from '../matrices.ts';
import { addProducts } from './feature-products.ts';
import { type Features, squaredNorm } from './lattice.ts';

export const TERM_KINDS = ['additive', 'line', 'features', 'covariates', 'gaussian', 'laplacian'] as const;

/**
 * One kernel. `additive` is the inner product of one channel's features and `line` that of the standardised element
 * counts and covariates. `features` and `covariates` are Gaussians on those, and the last two are the geodesic kernels.
 */
export interface Term {
  readonly kind: (typeof TERM_KINDS)[number];
  /** The places of its channels among the model's. */
  readonly channels: readonly number[];
  /** Of its features, as a share of each channel's spread. */
  readonly width?: number;
  /** Present if it is exp(-cost/bandwidth). */
  readonly bandwidth?: number;
  /** It is divided by this, its variance over the training items. */
  readonly scale: number;
  /** Added for an item with itself, which makes an indefinite kernel positive. */
  readonly shift?: number;
}

/** What the terms are computed from. */
export interface TermData {
  readonly terms: readonly Term[];
  /** For each term: the features of all items, or the squared distances from items to the reference items. */
  readonly sources: readonly (Features | Matrix)[];
  /** Each item's column in those distances, or -1. */
  readonly columnOf: Int32Array;
}

/** The prior variance of the constant, where the targets have variance 1. */
export const CONSTANT_VARIANCE = 1;

/** Adds a term between items and reference items. If `rows` is `columns`, only the lower triangle is sure to be right. */
export function addTerm(
  sum: Matrix,
  { terms, sources, columnOf }: TermData,
  term: number,
  weight: number,
  rows: Int32Array,
  columns: Int32Array,
): void {
  const { kind, scale, bandwidth = 1, shift = 0 } = terms[term];
  const source = sources[term];
  const factor = weight / scale;
  if ('nodes' in source) {
    addProducts(sum, factor, source, rows, columns);
    return;
  }
  const squares = new Float64Array(source.columns);
  const places = columns.map((item) => columnOf[item]);
  for (let i = 0; i < rows.length; i++) {
    const total = rowOf(sum, i).subarray(0, rows === columns ? i + 1 : columns.length);
    // Picking entries out of a row in memory would wait for each in turn; a copy streams it into the cache.
    squares.set(rowOf(source, rows[i]));
    addDecays(total, factor, squares, places, 1 / bandwidth, kind === 'laplacian');
    if (rows === columns) total[i] += factor * shift;
  }
}

function addDecays(
  total: Float64Array,
  factor: number,
  squares: Float64Array,
  places: Int32Array,
  rate: number,
  root: boolean,
): void {
  for (let j = 0; j < total.length; j++) {
    const square = squares[places[j]];
    total[j] += factor * decay(rate * (root ? Math.sqrt(square) : square));
  }
}

/** The weighted sum of all terms, and the constant. */
export function mixedKernel(data: TermData, weights: Float64Array, rows: Int32Array, columns: Int32Array): Matrix {
  const sum = zeroMatrix(rows.length, columns.length);
  sum.values.fill(CONSTANT_VARIANCE);
  for (const [term, weight] of weights.entries()) if (weight > 0) addTerm(sum, data, term, weight, rows, columns);
  return sum;
}

/** Its value for each item with itself. */
export function mixedDiagonal({ terms, sources }: TermData, weights: Float64Array, items: Int32Array): Float64Array {
  return Float64Array.from(items, (item) =>
    terms.reduce((sum, { scale, shift = 0 }, term) => {
      const source = sources[term];
      return sum + (weights[term] / scale) * ('nodes' in source ? squaredNorm(source, item) : 1 + shift);
    }, CONSTANT_VARIANCE),
  );
}
