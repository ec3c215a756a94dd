// A periodic cloud in a standard form: three short cell vectors, and every point inside their cell.
import { InputError } from '../../core/errors.ts';
import type { PointCloud } from '../sample.ts';

type Vector = readonly number[];

export interface Lattice {
  /** The directions that do not repeat get vectors so long that the copies along them stay apart. */
  readonly vectors: readonly Vector[];
  /** How many of the vectors, the first ones, are the cloud's own. */
  readonly periodic: number;
  /** The distances between the cell's opposite faces. */
  readonly heights: Vector;
  /** Three coordinates for each point, and the same in parts of the vectors, from 0 to 1. */
  readonly xyz: Float64Array;
  readonly fractions: Float64Array;
  /** The cloud's own bars end before this radius, and those between the added copies begin after it. */
  readonly reach: number;
}

/** A cell this much thinner than it is long has vectors that are dependent but for rounding. */
const FLAT = 1e-6;
/** A point more cells away than this has too few digits left to say where in its cell it lies. */
const FARTHEST = 1e9;
const AXES: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const norm = (a: Vector): number => Math.hypot(a[0], a[1], a[2]);
const plus = (a: Vector, factor: number, b: Vector): Vector => a.map((value, k) => value + factor * b[k]);
const unit = (a: Vector): Vector => a.map((value) => value / norm(a));
const cross = (a: Vector, b: Vector): Vector =>
  [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);

export function latticeOf({ name, dimension, coordinates, cell = new Float64Array(0) }: PointCloud): Lattice {
  const rowsOf = (values: Float64Array): Vector[] =>
    Array.from({ length: values.length / dimension }, (_, i) =>
      [0, 1, 2].map((k) => (k < dimension ? values[dimension * i + k] : 0)),
    );
  const own = shortened(rowsOf(cell));
  const points = rowsOf(coordinates);
  const normals = normalsOf(own);
  const ranges = normals.map((normal) => {
    const levels = points.map((point) => dot(point, normal));
    const least = levels.reduce((a, b) => Math.min(a, b), levels[0] ?? 0);
    return { least, width: levels.reduce((a, b) => Math.max(a, b), least) - least };
  });
  // No place between the points is farther than this from one of them.
  const reach =
    1.01 *
    Math.hypot(
      own.reduce((sum, vector) => sum + norm(vector) / 2, 0),
      ...ranges.map(({ width }) => width),
    );
  const gap = 2.1 * reach;
  const vectors = [...own, ...normals.map((normal, i) => normal.map((value) => value * (ranges[i].width + gap)))];
  const origin = normals.reduce((sum, normal, i) => plus(sum, ranges[i].least - gap / 2, normal), [0, 0, 0]);
  const faces = [0, 1, 2].map((k) => unit(cross(unit(vectors[(k + 1) % 3]), unit(vectors[(k + 2) % 3]))));
  const signedHeights = faces.map((face, k) => dot(face, vectors[k]));
  const heights = signedHeights.map(Math.abs);
  if (!heights.every((height) => height > FLAT * Math.max(...vectors.map(norm)))) {
    throw new InputError(`${name}: the cell is flat, or a million times as long as it is thick`);
  }
  const xyz = new Float64Array(3 * points.length);
  const fractions = new Float64Array(3 * points.length);
  for (const [i, point] of points.entries()) {
    let inside = plus(point, -1, origin);
    for (let k = 0; k < 3; k++) {
      const fraction = dot(inside, faces[k]) / signedHeights[k];
      if (!(Math.abs(fraction) <= FARTHEST))
        throw new InputError(`${name}: point ${i + 1} is over a billion cells away`);
      inside = plus(inside, -Math.floor(fraction), vectors[k]);
      fractions[3 * i + k] = fraction - Math.floor(fraction);
    }
    xyz.set(inside, 3 * i);
  }
  return { vectors, periodic: own.length, heights, xyz, fractions, reach };
}

/** Minkowski's reduction: takes whole multiples of the other vectors, their sum or their difference, while that shortens one. */
function shortened(given: readonly Vector[]): Vector[] {
  const vectors = [...given];
  for (let changed = true; changed; ) {
    changed = false;
    for (let i = 0; i < vectors.length; i++) {
      const others = vectors.toSpliced(i, 1);
      if (others.length === 2) others.push(plus(others[0], 1, others[1]), plus(others[0], -1, others[1]));
      for (const other of others) {
        const shorter = plus(vectors[i], -Math.round(dot(vectors[i], unit(other)) / norm(other)), other);
        if (!(norm(shorter) < 0.999999 * norm(vectors[i]))) continue;
        vectors[i] = shorter;
        changed = true;
      }
    }
  }
  return vectors;
}

/** Unit vectors that are perpendicular to the given ones and to each other. */
function normalsOf(vectors: readonly Vector[]): Vector[] {
  if (vectors.length === 3) return [];
  const along = unit(vectors[0]);
  if (vectors.length === 2) return [unit(cross(along, unit(vectors[1])))];
  const first = unit(AXES.map((axis) => cross(along, axis)).sort((a, b) => norm(b) - norm(a))[0]);
  return [first, cross(along, first)];
}

/**
 * The images of the points that lie within `margins` of the cell, in cells along each vector, but not within `covered`.
 * Each is four numbers: its point, and its steps along the vectors.
 */
export function imagesWithin({ fractions }: Lattice, margins: Vector, covered?: Vector): number[] {
  const images: number[] = [];
  for (let point = 0; 3 * point < fractions.length; point++) {
    const first = (k: number, margin: Vector): number => Math.ceil(-margin[k] - fractions[3 * point + k]);
    const last = (k: number, margin: Vector): number => Math.floor(1 + margin[k] - fractions[3 * point + k]);
    const isNew = (k: number, step: number): boolean => !covered || step < first(k, covered) || step > last(k, covered);
    for (let i = first(0, margins); i <= last(0, margins); i++) {
      for (let j = first(1, margins); j <= last(1, margins); j++) {
        for (let k = first(2, margins); k <= last(2, margins); k++) {
          if (isNew(0, i) || isNew(1, j) || isNew(2, k)) images.push(point, i, j, k);
        }
      }
    }
  }
  return images;
}

/** The coordinates of images. */
export function placeImages(
  { xyz, vectors: [a, b, c] }: Pick<Lattice, 'xyz' | 'vectors'>,
  images: ArrayLike<number>,
): Float64Array {
  const placed = new Float64Array((3 * images.length) / 4);
  for (let at = 0, to = 0; at < images.length; at += 4) {
    for (let k = 0; k < 3; k++) {
      placed[to++] = xyz[3 * images[at] + k] + images[at + 1] * a[k] + images[at + 2] * b[k] + images[at + 3] * c[k];
    }
  }
  return placed;
}
