// Classical multidimensional scaling (Torgerson): the leading eigenvectors of -½ J D² J, where J removes the mean.

import { checkWhole } from '../core/errors.ts';
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { checkOptions } from '../core/options.ts';
import { leadingEigen } from '../numeric/lanczos.ts';
import { mean } from '../numeric/statistics.ts';
import { checkAllPairs } from './symmetric.ts';

export interface Scaling {
  /** A row for each item and a column for each axis. An axis whose eigenvalue is not positive is all zeros. */
  readonly coordinates: Matrix;
  /** Descending. A positive one is its axis's sum of squares. */
  readonly eigenvalues: Float64Array;
}

/** Places items in Euclidean space, by default the plane, so that their distances resemble the given ones. */
export function classicalScaling(distances: Matrix, options: { readonly axes?: number } = {}): Scaling {
  checkOptions('classicalScaling', options, ['axes']);
  checkAllPairs(distances, 'classical scaling');
  const size = distances.rows;
  const axes = checkWhole('axes', options.axes ?? 2, 1);
  const { values, vectors } = leadingEigen(
    (vector, product) => {
      const level = mean(vector);
      multiplyBySquares(
        distances,
        vector.map((x) => x - level),
        product,
      );
      const offset = mean(product);
      for (let i = 0; i < size; i++) product[i] = (offset - product[i]) / 2;
    },
    size,
    axes,
  );
  const coordinates = zeroMatrix(size, axes);
  const eigenvalues = new Float64Array(axes);
  for (const [axis, value] of values.entries()) {
    eigenvalues[axis] = value;
    const vector = vectors.values.subarray(axis * size, (axis + 1) * size);
    // An eigenvector's sign is arbitrary; this makes its largest entry positive.
    const sign = Math.sign(vector.reduce((largest, x) => (Math.abs(x) > Math.abs(largest) ? x : largest)));
    if (value > 0)
      for (let i = 0; i < size; i++) coordinates.values[i * axes + axis] = sign * Math.sqrt(value) * vector[i];
  }
  return { coordinates, eigenvalues };
}

/** Reads the lower triangle alone, two rows at a time, since memory traffic is the cost. */
function multiplyBySquares({ rows: size, values }: Matrix, vector: Float64Array, product: Float64Array): void {
  product.fill(0);
  for (let i = size % 2; i < size; i += 2) {
    const upperRow = i * size;
    const lowerRow = upperRow + size;
    const upperWeight = vector[i];
    const lowerWeight = vector[i + 1];
    let upperSum = 0;
    let lowerSum = 0;
    // The last column holds the upper row's zero diagonal, and the entry between the two rows.
    for (let j = 0; j <= i; j++) {
      const upper = values[upperRow + j] * values[upperRow + j];
      const lower = values[lowerRow + j] * values[lowerRow + j];
      upperSum += upper * vector[j];
      lowerSum += lower * vector[j];
      product[j] += upper * upperWeight + lower * lowerWeight;
    }
    product[i] += upperSum;
    product[i + 1] += lowerSum;
  }
}
