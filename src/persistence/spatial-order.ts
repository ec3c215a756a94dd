/** Points, one after another. */
export interface Points {
  readonly dimension: number;
  readonly coordinates: Float64Array;
  /** Each point's place in the sample that it was taken from, where that is followed. */
  readonly sources?: Int32Array;
}

const LEAF_SIZE = 8;
const AXIS_SAMPLES = 16;

/**
 * Arranges a range of point indices as the leaves of a k-d tree, so that points near in the order are near in space.
 * Every range splits at `(start + end) >>> 1`.
 */
export function sortSpatially(points: Points, indices: Int32Array, start: number, end: number): void {
  if (end - start <= LEAF_SIZE) return;
  const middle = (start + end) >>> 1;
  splitAtMedian(points, indices, start, end, widestAxis(points, indices, start, end));
  sortSpatially(points, indices, start, middle);
  sortSpatially(points, indices, middle, end);
}

function widestAxis({ dimension, coordinates }: Points, indices: Int32Array, start: number, end: number): number {
  const step = Math.ceil((end - start) / AXIS_SAMPLES);
  let widest = 0;
  let widestExtent = 0;
  for (let axis = 0; axis < dimension; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = start; i < end; i += step) {
      least = Math.min(least, coordinates[dimension * indices[i] + axis]);
      most = Math.max(most, coordinates[dimension * indices[i] + axis]);
    }
    if (most - least > widestExtent) {
      widest = axis;
      widestExtent = most - least;
    }
  }
  return widest;
}

// Hoare's selection.
function splitAtMedian(
  { dimension, coordinates }: Points,
  indices: Int32Array,
  start: number,
  end: number,
  axis: number,
): void {
  const middle = (start + end) >>> 1;
  for (let left = start, right = end - 1; left < right; ) {
    const pivot = coordinates[dimension * indices[middle] + axis];
    let i = left;
    let j = right;
    while (i <= j) {
      while (coordinates[dimension * indices[i] + axis] < pivot) i++;
      while (coordinates[dimension * indices[j] + axis] > pivot) j--;
      if (i > j) break;
      const index = indices[i];
      indices[i++] = indices[j];
      indices[j--] = index;
    }
    if (j < middle) left = i;
    if (i > middle) right = j;
  }
}

/** Shuffles, the same way on every run. */
export function shuffle(indices: Int32Array): void {
  for (let i = indices.length - 1, state = 1; i > 0; i--) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const j = Math.floor(((state >>> 2) / 2 ** 30) * (i + 1));
    const index = indices[i];
    indices[i] = indices[j];
    indices[j] = index;
  }
}

/** The points with the given indices, in that order. */
export function pickPoints({ dimension, coordinates, sources }: Points, indices: ArrayLike<number>): Points {
  const picked = new Float64Array(dimension * indices.length);
  for (let i = 0; i < indices.length; i++) {
    for (let axis = 0; axis < dimension; axis++)
      picked[dimension * i + axis] = coordinates[dimension * indices[i] + axis];
  }
  return { dimension, coordinates: picked, ...(sources && { sources: Int32Array.from(indices, (i) => sources[i]) }) };
}

/** A power of two near the largest magnitude. Dividing by it is exact, and keeps squares from overflow and underflow. */
export function magnitudeOf(values: Float64Array): number {
  const largest = largestMagnitude(values);
  return largest === 0 ? 1 : 2 ** Math.min(Math.floor(Math.log2(largest)), 1023);
}

function largestMagnitude(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}
