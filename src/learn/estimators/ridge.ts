// Ridge regression in a Krein space. With K = V diag(e) Vᵀ, the coefficients are V diag(sign(e) / (|e| + λ)) Vᵀ(y - ȳ).
// That is ordinary ridge regression on the flipped spectrum, with the flip of new rows folded into the coefficients,
// and the other repairs fold in likewise.
import type { Matrix } from '../../core/matrix.ts';
import { crossFactor, REPAIRS, type Repair, repairedEigenvalue } from '../../kernel/spectrum.ts';
import { addScaled, combineRows, multiplyVector } from '../../numeric/dense.ts';
import { spectralBasis, symmetricEigen } from '../../numeric/eigen.ts';
import { addColumnProducts, multiply, transpose } from '../../numeric/products.ts';
import { mean } from '../../numeric/statistics.ts';
import type { EstimatorDefinition } from '../definition.ts';
import { kernelUnit, rowOf } from '../matrices.ts';
import type { KernelBlock } from '../view.ts';

/** Output c of an item is `offsets[c]` plus the product of its row of the unmodified kernel with `weights[c]`. */
export interface Ridge {
  readonly weights: readonly Float64Array[];
  readonly offsets: readonly number[];
}

export interface RidgeOptions {
  /** The values of λ, as multiples of the kernel's mean diagonal entry. One model is returned for each. */
  readonly regularisations: readonly number[];
  readonly spectrum: Repair;
}

/** The options that the SVM has too. */
export const MACHINE_OPTIONS = {
  regularisation: { type: 'number', value: 'lambda', help: "for krein-ridge and krein-svm; the SVM's C is 1/lambda" },
  repair: { type: REPAIRS, help: 'how to treat negative eigenvalues (default: flip)' },
} as const;

export const kreinRidge: EstimatorDefinition<'krein-ridge', Ridge> = {
  name: 'krein-ridge',
  uses: 'machine',
  options: {
    regularisation: MACHINE_OPTIONS.regularisation,
    repair: MACHINE_OPTIONS.repair,
    landmarks: {
      type: 'whole',
      value: 'count',
      help: 'compare items with only this many (default beyond 2,000 items: up to 1,500, or 500 for krein-ridge)',
    },
  },
  stored: { weights: ['floats'], offsets: ['number'] },
  settings: ({ regularisation }) =>
    regularisation ? [regularisation] : Array.from({ length: 14 }, (_, i) => 4 ** (3 - i)),
  fit(training, bandwidth, regularisations) {
    const { items, references, data } = training;
    const options = { regularisations, spectrum: data.spectrum };
    const gram = references.gram(bandwidth);
    return gram.rows === items.length
      ? fitRidge(gram, training.outputs(), options)
      : fitLandmarkRidge(gram, gramSlices(training.cross(items), bandwidth), training.outputs(), options);
  },
  outputs: (ridge, cross, bandwidth) => ridgeOutputs(ridge, cross.gram(bandwidth)),
};

function* gramSlices(block: KernelBlock, bandwidth: number): Generator<Matrix> {
  for (const slice of block.slices()) yield slice.gram(bandwidth);
}

/** Eigenvalues below this part of the largest are rounding noise, whose inverse would swamp the features. */
const LEAST_LANDMARK_EIGENVALUE = 1e-12;
/** With more products than this for each row of the matrix, forming its eigenvectors is the quicker way. */
const EIGENVECTORS_PAY_FROM = 0.6;

export function fitRidge(gram: Matrix, outputs: readonly Float64Array[], options: RidgeOptions): Ridge[] {
  const { regularisations, spectrum } = options;
  const { offsets, centred } = centre(outputs);
  const unit = kernelUnit(gram);
  const filters = regularisations.map(
    (lambda): Filter =>
      (value, least) =>
        crossFactor(value, spectrum) / (repairedEigenvalue(value, spectrum, least) + lambda * unit),
  );
  return toRidges(applyFilters(gram, filters, centred), offsets);
}

/**
 * The Nyström form (Oglic and Gärtner, 2019). With the landmarks' own Gram matrix U diag(d) Uᵀ, an item's features are
 * its kernel row times U diag(|d|^-½), and the rest is linear ridge regression. If every item is a landmark, this
 * gives the same model as `fitRidge`. `slices` are the training items' kernel rows, in order, a few at a time.
 */
export function fitLandmarkRidge(
  landmarkGram: Matrix,
  slices: Iterable<Matrix>,
  outputs: readonly Float64Array[],
  { regularisations, spectrum }: RidgeOptions,
): Ridge[] {
  const { offsets, centred } = centre(outputs);
  const map = featureMap(landmarkGram, spectrum);
  const normal = { rows: map.rows, columns: map.rows, values: new Float64Array(map.rows ** 2) };
  const moments = centred.map(() => new Float64Array(map.rows));
  const turned = transpose(map);
  let done = 0;
  for (const slice of slices) {
    const features = multiply(slice, turned);
    addColumnProducts(normal, features);
    for (const [c, output] of centred.entries()) {
      combineRows(features, output.subarray(done, done + slice.rows), moments[c]);
    }
    done += slice.rows;
  }
  const unit = kernelUnit(landmarkGram);
  const filters = regularisations.map(
    (lambda): Filter =>
      (value) =>
        1 / (Math.abs(value) + lambda * unit),
  );
  return toRidges(multiply(applyFilters(normal, filters, moments), map), offsets);
}

/** A function of a matrix, given by what it makes of each eigenvalue. */
type Filter = (value: number, least: number) => number;

/** Each filter of a symmetric matrix times each vector: one product a row, filter by filter. */
function applyFilters(matrix: Matrix, filters: readonly Filter[], vectors: readonly Float64Array[]): Matrix {
  const size = matrix.rows;
  const rows = filters.length * vectors.length;
  const products = { rows, columns: size, values: new Float64Array(rows * size) };
  const filterAll = (values: Float64Array, projected: readonly Float64Array[]): void => {
    let at = 0;
    for (const filter of filters) {
      const factors = values.map((value) => filter(value, values[0]));
      for (const parts of projected) for (let k = 0; k < size; k++) products.values[at++] = factors[k] * parts[k];
    }
  };
  if (rows > EIGENVECTORS_PAY_FROM * size) {
    const eigen = symmetricEigen(matrix);
    filterAll(
      eigen.values,
      vectors.map((vector) => multiplyVector(eigen.vectors, vector)),
    );
    return multiply(products, eigen.vectors);
  }
  const { values, project, combine } = spectralBasis(matrix, vectors[0]);
  filterAll(values, vectors.map(project));
  for (let row = 0; row < rows; row++) rowOf(products, row).set(combine(rowOf(products, row)));
  return products;
}

function toRidges(weights: Matrix, offsets: readonly number[]): Ridge[] {
  return Array.from({ length: weights.rows / offsets.length }, (_, m) => ({
    weights: offsets.map((_, c) => rowOf(weights, m * offsets.length + c)),
    offsets,
  }));
}

/** One array for each output, over the rows of `cross`. */
export function ridgeOutputs({ weights, offsets }: Ridge, cross: Matrix): Float64Array[] {
  return weights.map((column, c) => {
    const output = multiplyVector(cross, column);
    for (let i = 0; i < output.length; i++) output[i] += offsets[c];
    return output;
  });
}

/** One row for each feature. */
function featureMap(landmarkGram: Matrix, spectrum: Repair): Matrix {
  const { values, vectors } = symmetricEigen(landmarkGram);
  const repaired = values.map((value) => repairedEigenvalue(value, spectrum, values[0]));
  const least = LEAST_LANDMARK_EIGENVALUE * Math.max(repaired[0], repaired[repaired.length - 1]);
  const kept = [...repaired.keys()].filter((k) => repaired[k] > least);
  const map = { rows: kept.length, columns: vectors.columns, values: new Float64Array(kept.length * vectors.columns) };
  for (const [row, k] of kept.entries()) addScaled(rowOf(map, row), repaired[k] ** -0.5, rowOf(vectors, k));
  return map;
}

function centre(outputs: readonly Float64Array[]): { offsets: number[]; centred: Float64Array[] } {
  const offsets = outputs.map(mean);
  return { offsets, centred: outputs.map((output, c) => output.map((value) => value - offsets[c])) };
}
