// Matrix products, all through one loop that adds six rows to six others. It has no running sums, which V8 would keep
// in memory for want of registers, and so it runs about 1.5 times as fast as a tile of inner products.
import type { Matrix } from '../core/matrix.ts';

export const BLOCK = 6;

/** The weight of source row k in the r-th target row is `factor · values[start + r · rowStep + k · step]`. */
export interface Weights {
  readonly values: Float64Array;
  readonly start: number;
  readonly rowStep: number;
  readonly step: number;
  readonly factor: number;
}

/** Rows `first` up to `end`, and columns `from` up to `to`. */
export interface Span {
  readonly first: number;
  readonly end: number;
  readonly from: number;
  readonly to: number;
}

// These are constants so that V8 reads them at fixed addresses, with no check of bounds.
const w = new Float64Array(BLOCK * BLOCK);
const targetStarts = new Int32Array(BLOCK);
const sourceStarts = new Int32Array(BLOCK);

/** Adds weighted sums of a span of `source` to the same columns of at most six rows of `target`. */
export function addCombinations(
  target: Matrix,
  rows: ArrayLike<number>,
  weights: Weights,
  source: Matrix,
  { first, end, from, to }: Span,
): void {
  // Past an edge, the last row is used again with no weight.
  for (let r = 0; r < BLOCK; r++) targetStarts[r] = rows[Math.min(r, rows.length - 1)] * target.columns;
  for (let k = first; k < end; k += BLOCK) {
    const count = Math.min(BLOCK, end - k);
    for (let c = 0; c < BLOCK; c++) sourceStarts[c] = (k + Math.min(c, count - 1)) * source.columns;
    loadWeights(weights, rows.length, k, count);
    addBlock(target.values, source.values, from, to);
  }
}

function loadWeights(
  { values, start, rowStep, step, factor }: Weights,
  rows: number,
  first: number,
  count: number,
): void {
  for (let r = 0; r < BLOCK; r++) {
    for (let c = 0; c < BLOCK; c++) {
      w[BLOCK * r + c] = r < rows && c < count ? factor * values[start + r * rowStep + (first + c) * step] : 0;
    }
  }
}

function addBlock(target: Float64Array, source: Float64Array, from: number, to: number): void {
  const s0 = sourceStarts[0];
  const s1 = sourceStarts[1];
  const s2 = sourceStarts[2];
  const s3 = sourceStarts[3];
  const s4 = sourceStarts[4];
  const s5 = sourceStarts[5];
  const t0 = targetStarts[0];
  const t1 = targetStarts[1];
  const t2 = targetStarts[2];
  const t3 = targetStarts[3];
  const t4 = targetStarts[4];
  const t5 = targetStarts[5];
  for (let j = from; j < to; j++) {
    const a = source[(s0 + j) | 0];
    const b = source[(s1 + j) | 0];
    const c = source[(s2 + j) | 0];
    const d = source[(s3 + j) | 0];
    const e = source[(s4 + j) | 0];
    const f = source[(s5 + j) | 0];
    target[(t0 + j) | 0] += w[0] * a + w[1] * b + w[2] * c + w[3] * d + w[4] * e + w[5] * f;
    target[(t1 + j) | 0] += w[6] * a + w[7] * b + w[8] * c + w[9] * d + w[10] * e + w[11] * f;
    target[(t2 + j) | 0] += w[12] * a + w[13] * b + w[14] * c + w[15] * d + w[16] * e + w[17] * f;
    target[(t3 + j) | 0] += w[18] * a + w[19] * b + w[20] * c + w[21] * d + w[22] * e + w[23] * f;
    target[(t4 + j) | 0] += w[24] * a + w[25] * b + w[26] * c + w[27] * d + w[28] * e + w[29] * f;
    target[(t5 + j) | 0] += w[30] * a + w[31] * b + w[32] * c + w[33] * d + w[34] * e + w[35] * f;
  }
}

/** The block of rows that starts at `first`, of `count` in all. */
export function blockAt(first: number, count: number): number[] {
  return Array.from({ length: Math.min(BLOCK, count - first) }, (_, r) => first + r);
}

/** Columns `first` on of a matrix, as weights. */
export function columnWeights({ columns, values }: Matrix, first: number, factor = 1): Weights {
  return { values, start: first, rowStep: 1, step: columns, factor };
}

/** Rows `first` on of a matrix, as weights. */
export function rowWeights({ columns, values }: Matrix, first: number, factor = 1): Weights {
  return { values, start: first * columns, rowStep: columns, step: 1, factor };
}

/** a·b. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const product = { rows: a.rows, columns: b.columns, values: new Float64Array(a.rows * b.columns) };
  const whole = { first: 0, end: b.rows, from: 0, to: b.columns };
  for (let i = 0; i < a.rows; i += BLOCK) addCombinations(product, blockAt(i, a.rows), rowWeights(a, i), b, whole);
  return product;
}

/** Adds aᵀ·a to `sum`, of which only the lower triangle is then sure to be right. With `lower`, `a` is zero above its diagonal. */
export function addColumnProducts(sum: Matrix, a: Matrix, lower = false): void {
  for (let i = 0; i < a.columns; i += BLOCK) {
    const span = { first: lower ? i : 0, end: a.rows, from: 0, to: Math.min(i + BLOCK, a.columns) };
    addCombinations(sum, blockAt(i, a.columns), columnWeights(a, i), a, span);
  }
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const turned = new Float64Array(values.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) turned[j * rows + i] = values[i * columns + j];
  return { rows: columns, columns: rows, values: turned };
}
