// Costs that are read a row at a time, so that squaring or masking a large matrix takes no copy of it.
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { rowOf } from './matrices.ts';

interface ComputedRows {
  readonly rows: number;
  readonly columns: number;
  /** Valid until the next call. Rows are best read in order. */
  read(row: number): Float64Array;
}

export type CostRows = Matrix | ComputedRows;

/** Rows unpacked together, which share the cache lines of their mirror images. */
const BLOCK = 16;
/** A matrix of this side takes 8 MB, and is unpacked once. */
const MOST_KEPT_WHOLE = 1000;

export function costRow(costs: CostRows, row: number): Float64Array {
  return 'read' in costs ? costs.read(row) : rowOf(costs, row);
}

/** The symmetric matrix that has this `lowerTriangle`, or its entries' squares. */
export function symmetricRows(triangle: Float64Array, size: number, squared: boolean): CostRows {
  const height = size <= MOST_KEPT_WHOLE ? size : BLOCK;
  const block = zeroMatrix(height, size);
  let first = -1;
  const read = (row: number): Float64Array => {
    if (first !== row - (row % height)) {
      first = row - (row % height);
      unpack(triangle, first, Math.min(height, size - first), block, squared);
    }
    return rowOf(block, row - first);
  };
  return { rows: size, columns: size, read };
}

function unpack(triangle: Float64Array, first: number, count: number, block: Matrix, squared: boolean): void {
  const { columns: size, values } = block;
  for (let j = first, start = (first * (first + 1)) / 2; j < size; start += ++j) {
    const end = Math.min(count, j - first);
    for (let i = 0, at = j; i < end; i++, at += size) {
      const value = triangle[start + first + i];
      values[at] = squared ? value * value : value;
    }
    if (j - first >= count) continue;
    const row = values.subarray((j - first) * size, (j - first) * size + j + 1);
    row.set(triangle.subarray(start, start + j + 1));
    if (squared) square(row);
  }
}

export function squaredRows(matrix: Matrix): CostRows {
  return changedRows(matrix, square);
}

export function gramCostRows(gram: Matrix): CostRows {
  return changedRows(gram, toCosts);
}

function changedRows(matrix: Matrix, change: (row: Float64Array) => Float64Array): CostRows {
  const copy = new Float64Array(matrix.columns);
  const read = (row: number): Float64Array => {
    copy.set(rowOf(matrix, row));
    return change(copy);
  };
  return { rows: matrix.rows, columns: matrix.columns, read };
}

/** Replaces a kernel's values by the costs for which it is exp(-cost). Rounding can leave a value just below zero. */
export function toCosts(values: Float64Array): Float64Array {
  for (let k = 0; k < values.length; k++) values[k] = -Math.log(Math.max(values[k], 0));
  return values;
}

function square(values: Float64Array): Float64Array {
  for (let k = 0; k < values.length; k++) values[k] *= values[k];
  return values;
}

/** With infinite costs between the members of each unit that has several. */
export function separatedRows(costs: CostRows, units: readonly (readonly number[])[]): CostRows {
  const unitOf = new Map(units.flatMap((unit) => unit.map((item) => [item, unit] as const)));
  const masked = new Float64Array(costs.columns);
  const read = (row: number): Float64Array => {
    const unit = unitOf.get(row);
    if (!unit) return costRow(costs, row);
    masked.set(costRow(costs, row));
    for (const item of unit) masked[item] = Infinity;
    return masked;
  };
  return { rows: costs.rows, columns: costs.columns, read };
}
