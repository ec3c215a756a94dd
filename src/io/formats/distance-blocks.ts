// Distances between points, in the layouts that Ripser and SciPy use.
import { InputError } from '../../core/errors.ts';
import type { EdgeList, PointDistances } from '../../persistence/sample.ts';
import { checkLimit, MAX_POINTS } from '../limits.ts';
import type { NumberBlock } from '../number-block.ts';

/** Of the largest entry: the rounding of a matrix computed in float32 or printed with six digits. */
const SYMMETRY_TOLERANCE = 1e-5;

export function isSquare({ shape }: NumberBlock): boolean {
  return shape.length === 2 && shape[0] === shape[1];
}

/** Whether the rows have 1, 2, 3, … entries. */
export function isLowerTriangle({ rowLengths }: NumberBlock): boolean {
  return rowLengths?.every((length, row) => length === row + 1) ?? false;
}

function isUpperTriangle({ rowLengths }: NumberBlock): boolean {
  return rowLengths?.every((length, row) => length === rowLengths.length - row) ?? false;
}

/** The first entry that keeps a square from being symmetric with `diagonal` on its diagonal, or -1. */
export function firstAsymmetry({ shape: [size], values }: NumberBlock, diagonal: number): number {
  let largest = 0;
  for (const value of values) if (Number.isFinite(value)) largest = Math.max(largest, Math.abs(value));
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      const mirror = column === row ? diagonal : values[column * size + row];
      if (Math.abs(values[row * size + column] - mirror) > SYMMETRY_TOLERANCE * largest) return row * size + column;
    }
  }
  return -1;
}

function lowerOf(name: string, size: number, entry: (row: number, column: number) => number): PointDistances {
  const lower = new Float64Array((size * (size - 1)) / 2);
  for (let row = 1, next = 0; row < size; row++) {
    for (let column = 0; column < row; column++) lower[next++] = entry(row, column);
  }
  return { kind: 'distances', name, size, lower };
}

function checkSymmetric(block: NumberBlock, diagonal: number, noun: string): number {
  const { shape, values, placeOf } = block;
  if (!isSquare(block)) {
    const found = block.rowLengths ? 'its rows differ in length' : `its shape is ${shape.join(' × ')}`;
    throw new InputError(`${placeOf(0)}: a ${noun} must be square, but ${found}`);
  }
  const [size] = shape;
  const index = firstAsymmetry(block, diagonal);
  if (index < 0) return size;
  const [row, column] = [Math.floor(index / size), index % size];
  const expected =
    row === column ? `on its diagonal, not ${diagonal}` : `but ${values[column * size + row]} across the diagonal`;
  throw new InputError(`${placeOf(index)}: the ${noun} has ${values[index]} in column ${column + 1}, ${expected}`);
}

function checkNotNegative({ values, placeOf }: NumberBlock): void {
  for (let i = 0; i < values.length; i++) {
    if (values[i] < 0) throw new InputError(`${placeOf(i)}: the distance ${values[i]} is negative`);
  }
}

export function fromDistanceMatrix(block: NumberBlock): PointDistances {
  if (isLowerTriangle(block)) return fromTriangle(block, 'lower');
  if (isUpperTriangle(block)) return fromTriangle(block, 'upper');
  const size = checkSymmetric(block, 0, 'distance matrix');
  const distances = lowerOf(block.name, size, (row, column) => block.values[row * size + column]);
  if (distances.lower.some((distance) => distance < 0)) checkNotNegative(block);
  return distances;
}

/** Distances are 1 - |correlation|. */
export function fromCorrelationMatrix(block: NumberBlock): PointDistances {
  const size = checkSymmetric(block, 1, 'correlation matrix');
  const index = block.values.findIndex((value) => Math.abs(value) > 1 + SYMMETRY_TOLERANCE);
  if (index >= 0) throw new InputError(`${block.placeOf(index)}: ${block.values[index]} is not a correlation`);
  return lowerOf(block.name, size, (row, column) => Math.max(0, 1 - Math.abs(block.values[row * size + column])));
}

/** A triangle row by row, however it is broken into lines. Rows that show a diagonal of zeros lose it. */
export function fromTriangle(block: NumberBlock, half: 'lower' | 'upper'): PointDistances {
  const { name, values, placeOf } = block;
  if (isSquare(block) && values.length > 1) return fromDistanceMatrix(block);
  if (half === 'lower' ? isUpperTriangle(block) : isLowerTriangle(block)) {
    const other = half === 'lower' ? 'upper' : 'lower';
    throw new InputError(
      `${placeOf(0)}: the rows have the lengths of the ${other} triangle; use --input ${other}-distance`,
    );
  }
  checkNotNegative(block);
  const side = Math.floor(Math.sqrt(2 * values.length));
  if ((side * (side + 1)) / 2 !== values.length) {
    const row = block.rowLengths?.findIndex((length, i) => length !== i + 1) ?? 0;
    const place = placeOf(half === 'lower' ? (row * (row + 1)) / 2 : 0);
    throw new InputError(`${place}: ${values.length} distances do not fill a triangle, which has n(n - 1)/2`);
  }
  // Row i of the stored triangle starts here.
  const start = (i: number): number => (half === 'lower' ? (i * (i + 1)) / 2 : i * side - (i * (i - 1)) / 2);
  const hasDiagonal =
    (isLowerTriangle(block) || isUpperTriangle(block)) &&
    Array.from({ length: side }, (_, i) => values[start(i) + (half === 'lower' ? i : 0)]).every((value) => value === 0);
  const shift = hasDiagonal ? 0 : 1;
  if (half === 'lower' && !hasDiagonal) return { kind: 'distances', name, size: side + 1, lower: values };
  return lowerOf(name, side + shift, (row, column) =>
    half === 'lower' ? values[start(row) + column] : values[start(column) + row - column - shift],
  );
}

/** Rows of `i j length`, with points counted from 0. */
export function fromEdgeRows({ name, shape, values, placeOf }: NumberBlock): EdgeList {
  if (shape.length !== 2 || shape[1] !== 3) {
    throw new InputError(`${placeOf(0)}: an edge list has the 3 columns i, j and length, not ${shape.at(-1)}`);
  }
  const ends = new Int32Array(2 * shape[0]);
  const lengths = new Float64Array(shape[0]);
  let size = 0;
  let count = 0;
  for (let start = 0; start < values.length; start += 3) {
    const [i, j, length] = [values[start], values[start + 1], values[start + 2]];
    if (!Number.isInteger(i) || !Number.isInteger(j) || i < 0 || j < 0) {
      throw new InputError(`${placeOf(start)}: an edge's ends must be whole numbers from 0, not ${i} and ${j}`);
    }
    if (length < 0) throw new InputError(`${placeOf(start)}: the length ${length} is negative`);
    size = Math.max(size, i + 1, j + 1);
    if (size > MAX_POINTS) checkLimit(placeOf(start), size, MAX_POINTS, 'points');
    // A sparse matrix may list its diagonal, which says only that the point exists.
    if (i === j && length !== 0) throw new InputError(`${placeOf(start)}: point ${i} is at ${length} from itself`);
    if (i === j) continue;
    ends[2 * count] = i;
    ends[2 * count + 1] = j;
    lengths[count++] = length;
  }
  return { kind: 'edges', name, size, ends: ends.slice(0, 2 * count), lengths: lengths.slice(0, count) };
}
