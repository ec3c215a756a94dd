import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { gramFromCosts, kernelCosts } from '../kernel/kernels/geodesic.ts';
import { toCosts } from './cost-rows.ts';
import { nearestColumns, submatrix } from './matrices.ts';

/** A kernel exp(-cost/h). The cost is the `order`-norm of the parts, one for each homology dimension, or its square. */
export interface CostSource {
  readonly parts: readonly Matrix[];
  readonly order: number;
  readonly squared: boolean;
}

/** A kernel's values at each of a few bandwidths. */
export interface GramSource {
  readonly grams: ReadonlyMap<number, Matrix>;
}

/** Kernel values between all items, as rows, and the reference items, as columns: all of them, or the landmarks. */
export type KernelSource = CostSource | GramSource;

/** Some rows and columns of a source. It keeps what it last computed, for the next setting that is tried. */
export class KernelBlock {
  readonly source: KernelSource;
  readonly rows: Int32Array;
  readonly columns: Int32Array;
  #costs: Matrix | undefined;
  #gram: { bandwidth: number; matrix: Matrix } | undefined;
  #nearest: { count: number; columns: number[][] } | undefined;

  constructor(source: KernelSource, rows: Int32Array, columns: Int32Array) {
    this.source = source;
    this.rows = rows;
    this.columns = columns;
  }

  static whole(source: KernelSource): KernelBlock {
    const [{ rows, columns }] = matricesOf(source);
    return new KernelBlock(source, indices(rows), indices(columns));
  }

  gram(bandwidth: number): Matrix {
    if (this.#gram?.bandwidth !== bandwidth) {
      const { source, rows, columns } = this;
      const matrix =
        'grams' in source
          ? submatrix(source.grams.get(bandwidth) as Matrix, rows, columns)
          : gramFromCosts(this.costs(bandwidth).costs, bandwidth);
      this.#gram = { bandwidth, matrix };
    }
    return this.#gram.matrix;
  }

  /** The kernel at this bandwidth, as exp(-costs/scale). */
  costs(bandwidth: number): { costs: Matrix; scale: number } {
    if ('grams' in this.source) return { costs: costsOfGram(this.gram(bandwidth)), scale: 1 };
    this.#costs ??= combineParts(this.source, this.rows, this.columns);
    return { costs: this.#costs, scale: bandwidth };
  }

  /** At least the `count` nearest columns of each row, where it has so many. For a `CostSource`. */
  nearest(count: number): number[][] {
    if (!this.#nearest || this.#nearest.count < count) {
      this.#nearest = { count, columns: nearestColumns(this.costs(1).costs, count) };
    }
    return this.#nearest.columns;
  }

  /** The same entries, a few rows at a time, so that a tall block is never held whole. */
  *slices(): Generator<KernelBlock> {
    for (let start = 0; start < this.rows.length; start += SLICE_ROWS) {
      yield new KernelBlock(this.source, this.rows.subarray(start, start + SLICE_ROWS), this.columns);
    }
  }
}

const SLICE_ROWS = 256;

function costsOfGram({ rows, columns, values }: Matrix): Matrix {
  return { rows, columns, values: toCosts(values.slice()) };
}

export function matricesOf(source: KernelSource): readonly Matrix[] {
  return 'grams' in source ? [...source.grams.values()] : source.parts;
}

export function indices(count: number): Int32Array {
  return new Int32Array(count).map((_, i) => i);
}

/** All the costs of a source, without a copy where none is needed. */
export function wholeCosts(source: CostSource): Matrix {
  const { parts, squared } = source;
  if (parts.length > 1) return KernelBlock.whole(source).costs(1).costs;
  return kernelCosts(parts[0], squared ? 'gaussian' : 'laplacian');
}

function combineParts({ parts, order, squared }: CostSource, rows: Int32Array, columns: Int32Array): Matrix {
  const inSquares = order === 2 && parts.length > 1;
  const costs = inSquares ? zeroMatrix(rows.length, columns.length) : submatrix(parts[0], rows, columns);
  const total = costs.values;
  for (const part of parts.slice(inSquares ? 0 : 1)) {
    if (inSquares) {
      addSquares(total, part, rows, columns);
    } else {
      const { values } = submatrix(part, rows, columns);
      for (let i = 0; i < total.length; i++) total[i] = norm(total[i], values[i], order);
    }
  }
  if (inSquares !== squared) raise(total, squared);
  return costs;
}

/** The usual order, in one pass. */
function addSquares(total: Float64Array, part: Matrix, rows: Int32Array, columns: Int32Array): void {
  const { values } = part;
  for (let i = 0, at = 0; i < rows.length; i++) {
    const start = rows[i] * part.columns;
    for (let j = 0; j < columns.length; j++) {
      const distance = values[start + columns[j]];
      total[at++] += distance * distance;
    }
  }
}

/** Squares each value, or takes its square root. */
function raise(values: Float64Array, square: boolean): void {
  for (let i = 0; i < values.length; i++) values[i] = square ? values[i] * values[i] : Math.sqrt(values[i]);
}

function norm(a: number, b: number, order: number): number {
  const larger = Math.max(a, b);
  if (larger === 0 || larger === Infinity || order === Infinity) return larger;
  return larger * (1 + (Math.min(a, b) / larger) ** order) ** (1 / order);
}
