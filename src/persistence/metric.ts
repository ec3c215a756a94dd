import type { PointMetric } from '../diagram/filtration.ts';
import type { PointDistances } from './sample.ts';
import { magnitudeOf, type Points } from './spatial-order.ts';

/** A finite metric space, or any table of dissimilarities. */
export interface PointSpace {
  readonly size: number;
  between(i: number, j: number): number;
}

export function pairCount(size: number): number {
  return (size * (size - 1)) / 2;
}

/** Where pair (i, j) lies in a strict lower triangle. */
export function pairIndex(i: number, j: number): number {
  return i > j ? pairCount(i) + j : pairCount(j) + i;
}

export class MatrixMetric implements PointSpace {
  readonly size: number;
  readonly #lower: Float64Array;

  constructor({ size, lower }: PointDistances) {
    this.size = size;
    this.#lower = lower;
  }

  between(i: number, j: number): number {
    return i === j ? 0 : this.#lower[pairIndex(i, j)];
  }
}

/** Distances between points. Each grows with every coordinate's difference, so boxes can bound them. */
export class CloudMetric implements PointSpace, Points {
  readonly size: number;
  readonly dimension: number;
  /** Divided by `scale`; for cosine distance, unit vectors. */
  readonly coordinates: Float64Array;
  readonly kind: PointMetric;
  readonly scale: number;

  constructor({ dimension, coordinates }: Points, kind: PointMetric, scale: number) {
    this.size = (coordinates.length / dimension) | 0;
    this.dimension = dimension;
    this.coordinates = coordinates;
    this.kind = kind;
    this.scale = scale;
  }

  static of({ dimension, coordinates }: Points, kind: PointMetric = 'euclidean'): CloudMetric {
    if (kind === 'cosine')
      return new CloudMetric({ dimension, coordinates: unitVectors(coordinates, dimension) }, kind, 1);
    const largest = magnitudeOf(coordinates);
    // Huge values shrink no more than they must, or the squared distances among the other points would underflow.
    const scale = largest < 2 ** -200 ? largest : Math.max(1, largest / 2 ** 490);
    if (scale === 1) return new CloudMetric({ dimension, coordinates }, kind, 1);
    return new CloudMetric({ dimension, coordinates: coordinates.map((value) => value / scale) }, kind, scale);
  }

  between(i: number, j: number): number {
    const { coordinates, dimension, kind } = this;
    const a = dimension * i;
    const b = dimension * j;
    let total = 0;
    if (kind === 'manhattan') {
      for (let k = 0; k < dimension; k++) total += Math.abs(coordinates[a + k] - coordinates[b + k]);
    } else if (kind === 'chebyshev') {
      for (let k = 0; k < dimension; k++) total = Math.max(total, Math.abs(coordinates[a + k] - coordinates[b + k]));
    } else {
      let odd = 0;
      // Two sums, so that each addition need not wait for the one before.
      for (let p = a + 1, q = b + 1, end = a + dimension; p < end; p = (p + 2) | 0, q = (q + 2) | 0) {
        total += square(coordinates[(p - 1) | 0] - coordinates[(q - 1) | 0]);
        odd += square(coordinates[p] - coordinates[q]);
      }
      total += odd + (dimension & 1) * square(coordinates[a + dimension - 1] - coordinates[b + dimension - 1]);
      // Between unit vectors this equals 1 - cos, and does not cancel at small angles.
      total = kind === 'cosine' ? total / 2 : Math.sqrt(total);
    }
    return total * this.scale;
  }
}

function square(value: number): number {
  return value * value;
}

function unitVectors(coordinates: Float64Array, dimension: number): Float64Array {
  const units = coordinates.slice();
  for (let start = 0; start < units.length; start += dimension) {
    let largest = 0;
    let squares = 0;
    for (let i = start; i < start + dimension; i++) largest = Math.max(largest, Math.abs(units[i]));
    for (let i = start; i < start + dimension; i++) {
      units[i] /= largest;
      squares += units[i] * units[i];
    }
    for (let i = start; i < start + dimension; i++) units[i] /= Math.sqrt(squares);
  }
  return units;
}
