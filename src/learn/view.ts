import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { gramFromCosts } from '../kernel/kernels/geodesic.ts';
import { nearestColumns } from './estimators/neighbours.ts';
import { submatrix } from './matrices.ts';

/** A kernel exp(-cost/h). The cost is the `order`-norm of the layers, one a homology dimension, or its square. */
export interface CostSource {
  readonly layers: readonly Matrix[];
  readonly order: number;
  readonly squared: boolean;
}

/** A kernel that must be computed afresh for each bandwidth. */
export interface GramSource {
  readonly grams: ReadonlyMap<number, Matrix>;
}

/** Kernel values between all items, as rows, and the reference items, as columns: all of them, or the landmarks. */
export type Source = CostSource | GramSource;

/** One way to compare diagrams: a kernel on some homology dimensions. */
export interface View {
  readonly kernel: string;
  readonly source: Source;
  /** The bandwidths to choose from, ascending. */
  readonly bandwidths: readonly number[];
  /** The places in `bandwidths` to try first. */
  readonly starts: readonly number[];
}

/** Some rows and columns of a source. It keeps what it last computed, for the next setting that is tried. */
export class Block {
  readonly source: Source;
  readonly rows: Int32Array;
  readonly columns: Int32Array;
  #costs: Matrix | undefined;
  #gram: { bandwidth: number; matrix: Matrix } | undefined;
  #nearest: { count: number; columns: number[][] } | undefined;

  constructor(source: Source, rows: Int32Array, columns: Int32Array) {
    this.source = source;
    this.rows = rows;
    this.columns = columns;
  }

  static whole(source: Source): Block {
    const [{ rows, columns }] = matricesOf(source);
    return new Block(source, indices(rows), indices(columns));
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
    this.#costs ??= combineLayers(this.source, this.rows, this.columns);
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
  *slices(): Generator<Block> {
    for (let start = 0; start < this.rows.length; start += SLICE_ROWS) {
      yield new Block(this.source, this.rows.subarray(start, start + SLICE_ROWS), this.columns);
    }
  }
}

const SLICE_ROWS = 256;

/** The costs for which a kernel is exp(-cost). Rounding can leave a kernel value just below zero. */
export function costsOfGram({ rows, columns, values }: Matrix): Matrix {
  return { rows, columns, values: values.map((value) => -Math.log(Math.max(value, 0))) };
}

export function matricesOf(source: Source): readonly Matrix[] {
  return 'grams' in source ? [...source.grams.values()] : source.layers;
}

export function indices(count: number): Int32Array {
  return new Int32Array(count).map((_, i) => i);
}

function combineLayers({ layers, order, squared }: CostSource, rows: Int32Array, columns: Int32Array): Matrix {
  const inSquares = order === 2 && layers.length > 1;
  const costs = inSquares ? zeroMatrix(rows.length, columns.length) : submatrix(layers[0], rows, columns);
  const total = costs.values;
  for (const layer of layers.slice(inSquares ? 0 : 1)) {
    if (inSquares) {
      addSquares(total, layer, rows, columns);
    } else {
      const { values } = submatrix(layer, rows, columns);
      for (let i = 0; i < total.length; i++) total[i] = norm(total[i], values[i], order);
    }
  }
  if (inSquares !== squared) raise(total, squared);
  return costs;
}

/** The usual order, in one pass. */
function addSquares(total: Float64Array, layer: Matrix, rows: Int32Array, columns: Int32Array): void {
  const { values } = layer;
  for (let i = 0, at = 0; i < rows.length; i++) {
    const start = rows[i] * layer.columns;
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
