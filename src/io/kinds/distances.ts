// Distances between points, in the layouts that Ripser, SciPy, R and spreadsheets use.
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import type { EdgeList, PointDistances } from '../../persistence/sample.ts';
import type { DataFile } from '../file.ts';
import { checkLimit, MAX_POINTS } from '../limits.ts';
import type { MATRIX_KINDS } from '../options.ts';
import { counts } from '../table/header.ts';
import type { NumberBlock } from './number-block.ts';

type Half = 'lower' | 'upper';

/** A symmetric matrix, of which `entry` gives the lower triangle. */
interface Triangle {
  readonly size: number;
  entry(row: number, column: number): number;
}

/** The rounding of a matrix computed in float32 or printed with six digits. */
const SYMMETRY_TOLERANCE = 1e-5;
/** A few points can form a symmetric array with a zero diagonal by chance; more cannot. */
const SMALLEST_RECOGNISED_MATRIX = 4;

function isSquare({ shape }: NumberBlock): boolean {
  return shape.length === 2 && shape[0] === shape[1];
}

/** Which triangle the lengths of the rows show: 1, 2, 3, … or …, 3, 2, 1. */
function raggedHalf({ rowLengths }: NumberBlock): Half | undefined {
  if (rowLengths?.every((length, row) => length === row + 1)) return 'lower';
  return rowLengths?.every((length, row) => length === rowLengths.length - row) ? 'upper' : undefined;
}

/** Which triangle of a square holds its entries, if the other is all zeros, as `numpy.triu` leaves it. */
function filledHalf({ shape: [size], values }: NumberBlock, diagonal: number): Half | undefined {
  const isEmpty = (side: number): boolean =>
    values.every((value, i) => {
      const offset = (i % size) - Math.floor(i / size);
      return value === 0 || (offset === 0 ? value === diagonal : offset * side < 0);
    });
  const [noUpper, noLower] = [isEmpty(1), isEmpty(-1)];
  return noUpper === noLower ? undefined : noUpper ? 'lower' : 'upper';
}

/** The first entry that keeps a square from being symmetric with `diagonal` on its diagonal, or -1. */
function firstAsymmetry({ shape: [size], values }: NumberBlock, diagonal: number): number {
  // Small entries may carry the rounding of larger ones, but not that of a stand-in for infinity, such as 1e9.
  const nearests = new Float64Array(size).fill(Infinity);
  let largest = 0;
  for (let i = 0; i < size; i++) {
    for (let at = i * size; at < (i + 1) * size; at++) {
      const value = values[at];
      if (value > 0 && value < nearests[i]) nearests[i] = value;
      if (value > largest && value < Infinity) largest = value;
    }
  }
  const nearest = nearests.sort()[size >> 1];
  const scale = diagonal || Math.min(largest, 100 * nearest);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const entry = values[i * size + j];
      const mirror = i === j ? diagonal : values[j * size + i];
      if (Math.abs(entry - mirror) > SYMMETRY_TOLERANCE * Math.max(scale, Math.min(entry, mirror))) return i * size + j;
    }
  }
  return -1;
}

/** The square that is left without a first row, or a first column, of whole numbers that label it. */
function withoutNumberLabels(block: NumberBlock, diagonal: number): NumberBlock {
  const [rows, columns] = block.shape;
  const size = Math.min(rows, columns);
  if (block.shape.length !== 2 || Math.abs(rows - columns) !== 1 || size < 3) return block;
  const isLabel = (index: number): boolean => (rows > columns ? index < columns : index % columns === 0);
  const labels = block.values.filter((_, i) => isLabel(i));
  const square = { ...block, shape: [size, size], values: block.values.filter((_, i) => !isLabel(i)) };
  const areLabels = labels.every(Number.isInteger) && new Set(labels).size === size;
  return areLabels && firstAsymmetry(square, diagonal) < 0 ? square : block;
}

export function looksLikeMatrix(given: NumberBlock, diagonal: number): boolean {
  if (given.rowLengths)
    return diagonal === 0 && raggedHalf(given) === 'lower' && given.rowLengths.length + 1 >= SMALLEST_RECOGNISED_MATRIX;
  const block = withoutNumberLabels(given, diagonal);
  if (!isSquare(block) || block.shape[0] < SMALLEST_RECOGNISED_MATRIX) return false;
  if (firstAsymmetry(block, diagonal) < 0) return true;
  const [size] = block.shape;
  const isHalfFull = block.values.filter(Boolean).length === (size * (size - 1)) / 2 + diagonal * size;
  return isHalfFull && filledHalf(block, diagonal) !== undefined;
}

/** For correlations, the distance is 1 - |c|. */
export function distancesFromBlock(
  file: DataFile,
  given: NumberBlock,
  kind: (typeof MATRIX_KINDS)[number],
): PointDistances {
  const diagonal = kind === 'correlation-matrix' ? 1 : 0;
  const block = withoutNumberLabels(given, diagonal);
  if (block !== given) file.notes.skipped.add(given.shape[0] > given.shape[1] ? 'the header' : 'row labels');
  const { name, values, placeOf } = block;
  const noun = diagonal ? 'correlation matrix' : 'distance matrix';
  const asked = kind === 'lower-distance' ? 'lower' : kind === 'upper-distance' ? 'upper' : undefined;
  const half = raggedHalf(block) ?? asked;
  if (asked && half !== asked) {
    throw new InputError(
      `${placeOf(0)}: the rows have the lengths of the ${half} triangle; use --input ${half}-distance`,
    );
  }
  let triangle: Triangle;
  if (isSquare(block) && !(asked && values.length === 1)) triangle = fromSquare(file, block, diagonal, noun);
  else if (half) triangle = fromTriangle(block, half, diagonal);
  else {
    const found = block.rowLengths ? 'its rows differ in length' : `its shape is ${block.shape.join(' × ')}`;
    throw new InputError(`${placeOf(0)}: a ${noun} must be square or a triangle, but ${found}`);
  }
  const { size, entry } = triangle;
  const lower = new Float64Array((size * (size - 1)) / 2);
  for (let row = 1, next = 0; row < size; row++) {
    for (let column = 0; column < row; column++) {
      const value = entry(row, column);
      if (diagonal ? Math.abs(value) > 1 + SYMMETRY_TOLERANCE : value < 0) {
        const cause = diagonal ? `${value} is not a correlation` : `the distance ${value} is negative`;
        throw new InputError(`${placeOf(values.indexOf(value))}: ${cause}`);
      }
      lower[next++] = diagonal ? Math.max(0, 1 - Math.abs(value)) : value;
    }
  }
  return { kind: 'distances', name, size, lower };
}

function fromSquare(file: DataFile, block: NumberBlock, diagonal: number, noun: string): Triangle {
  const { shape, values, placeOf } = block;
  const [size] = shape;
  checkLabels(file, block);
  const index = firstAsymmetry(block, diagonal);
  const half = index < 0 ? 'lower' : size > 2 && filledHalf(block, diagonal);
  if (!half) {
    const [row, column] = [Math.floor(index / size), index % size];
    const expected =
      row === column ? `on its diagonal, not ${diagonal}` : `but ${values[column * size + row]} across the diagonal`;
    throw new InputError(`${placeOf(index)}: the ${noun} has ${values[index]} in column ${column + 1}, ${expected}`);
  }
  if (index >= 0) file.notes.skipped.add('a triangle of zeros');
  return { size, entry: (row, column) => values[half === 'lower' ? row * size + column : column * size + row] };
}

function checkLabels(file: DataFile, { labels, placeOf, shape }: NumberBlock): void {
  // R puts X before a heading that starts with a digit, and turns punctuation into points.
  const bare = (label: string): string => fold(label).replace(/^[xv](?=\d)|[^\p{L}\d]/gu, '');
  const [rows, columns] = [labels?.rows ?? [], labels?.columns ?? []].map((names) => names.map(bare));
  const row = rows.findIndex((name, i) => name !== columns[i]);
  if (!labels || row < 0 || columns.length === 0) return;
  const cause = `row ${row + 1} is labelled ${quote(labels.rows[row])}, but column ${row + 1} ${quote(labels.columns[row] ?? '')}`;
  if (rows.toSorted().join() === columns.toSorted().join()) {
    throw new InputError(`${placeOf(row * shape[0])}: ${cause}; put the rows and columns in one order`);
  }
  if (!counts(rows) && !counts(columns)) file.warn(`${cause}; they are taken to be one point`);
}

/** A triangle row by row, however it is broken into lines. Rows that show the diagonal lose it. */
function fromTriangle(block: NumberBlock, half: Half, diagonal: number): Triangle {
  const { values, placeOf } = block;
  const side = Math.floor(Math.sqrt(2 * values.length));
  if ((side * (side + 1)) / 2 !== values.length) {
    const row = block.rowLengths?.findIndex((length, i) => length !== i + 1) ?? 0;
    const place = placeOf(half === 'lower' ? (row * (row + 1)) / 2 : 0);
    throw new InputError(`${place}: ${values.length} distances do not fill a triangle, which has n(n - 1)/2`);
  }
  // Row i of the stored triangle starts here.
  const start = (i: number): number => (half === 'lower' ? (i * (i + 1)) / 2 : i * side - (i * (i - 1)) / 2);
  const ends = Array.from({ length: side }, (_, i) => values[start(i) + (half === 'lower' ? i : 0)]);
  const shift = raggedHalf(block) && ends.every((value) => value === diagonal) ? 0 : 1;
  return {
    size: side + shift,
    entry: (row, column) =>
      values[half === 'lower' ? start(row - shift) + column : start(column) + row - column - shift],
  };
}

/** Rows of `i j length`. Points are counted from 0, or from 1 if the least that is named is 1. */
export function edgesFromBlock(
  file: DataFile,
  { name, shape, values, placeOf }: NumberBlock,
  vertexColumn?: string,
): EdgeList {
  const width = shape[1];
  if (shape.length !== 2 || (width !== 2 && width !== 3)) {
    throw new InputError(
      `${placeOf(0)}: an edge list has the 3 columns i, j and length, or the first 2, not ${shape.at(-1)}`,
    );
  }
  if (vertexColumn !== undefined && (vertexColumn !== 'loops' || width !== 3)) {
    throw new InputError(
      `${placeOf(0)}: an edge list gives vertices their values in rows of i, i and value, with --vertex-column loops`,
    );
  }
  const loops = new Map<number, number>();
  const ends = new Int32Array(2 * shape[0]);
  const lengths = new Float64Array(shape[0]);
  const named = new Set<number>();
  let size = 0;
  let count = 0;
  for (let start = 0; start < values.length; start += width) {
    const [i, j] = [values[start], values[start + 1]];
    if (vertexColumn && i === j) loops.set(i, values[start + 2]);
    const length = width === 3 && !(vertexColumn && i === j) ? values[start + 2] : +(i !== j);
    if (!Number.isInteger(i) || !Number.isInteger(j) || i < 0 || j < 0) {
      throw new InputError(`${placeOf(start)}: an edge's ends must be whole numbers from 0, not ${i} and ${j}`);
    }
    if (length < 0) throw new InputError(`${placeOf(start)}: the length ${length} is negative`);
    size = Math.max(size, i + 1, j + 1);
    if (size > MAX_POINTS) checkLimit(placeOf(start), size, MAX_POINTS, 'points');
    named.add(i).add(j);
    // A sparse matrix may list its diagonal, which says only that the point exists.
    if (i === j && length !== 0) throw new InputError(`${placeOf(start)}: point ${i} is at ${length} from itself`);
    if (i === j) continue;
    ends[2 * count] = i;
    ends[2 * count + 1] = j;
    lengths[count++] = length;
  }
  const first = !named.has(0) && named.has(1) ? 1 : 0;
  if (first)
    file.warn(
      `no edge names point 0, so points are counted from 1; add the row 0 0${width === 3 ? ' 0' : ''} if there is a point 0`,
    );
  if (2 * named.size < size)
    file.warn(`only ${named.size} of the points up to ${size - 1} are named; the others stay apart`);
  const counted = ends.slice(0, 2 * count).map((end) => end - first);
  const valueAt = (_: unknown, point: number): number => {
    const value = loops.get(point + first);
    if (value !== undefined) return value;
    throw new InputError(`${file.name}: no row gives point ${point + first} its value`);
  };
  return {
    kind: 'edges',
    name,
    size: size - first,
    ends: counted,
    lengths: lengths.slice(0, count),
    ...(width === 2 && { unweighted: true }),
    ...(vertexColumn && { vertexValues: Float64Array.from({ length: size - first }, valueAt) }),
  };
}
