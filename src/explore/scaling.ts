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

/** Reads the lower triangle alone. */
function multiplyBySquares({ rows: size, values }: Matrix, vector: Float64Array, product: Float64Array): void {
  product.fill(0);
  for (let i = 0; i < size; i++) {
    const first = i - (i % 4);
    const isInFour = first + 4 <= size;
    if (isInFour && i === first) addFourRows(values, first, vector, product);
    for (let j = isInFour ? first : 0; j < i; j++) {
      const square = values[i * size + j] * values[i * size + j];
      product[i] += square * vector[j];
      product[j] += square * vector[i];
    }
  }
}

/** Their entries left of column `first`, and the mirror images of those. */
function addFourRows(values: Float64Array, first: number, vector: Float64Array, product: Float64Array): void {
  const r0 = first * vector.length;
  const r1 = r0 + vector.length;
  const r2 = r1 + vector.length;
  const r3 = r2 + vector.length;
  const w0 = vector[first];
  const w1 = vector[first + 1];
  const w2 = vector[first + 2];
  const w3 = vector[first + 3];
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let j = 0; j < first; j++) {
    const x = vector[j];
    let a = values[(r0 + j) | 0];
    let b = values[(r1 + j) | 0];
    let c = values[(r2 + j) | 0];
    let d = values[(r3 + j) | 0];
    a *= a;
    b *= b;
    c *= c;
    d *= d;
    s0 += a * x;
    s1 += b * x;
    s2 += c * x;
    s3 += d * x;
    product[j] += a * w0 + b * w1 + (c * w2 + d * w3);
  }
  product[first] += s0;
  product[first + 1] += s1;
  product[first + 2] += s2;
  product[first + 3] += s3;
}
