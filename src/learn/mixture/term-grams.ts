// Every term of a mixture among some reference items, for the sums and traces that each step on the weights needs.
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { combineRows } from '../../numeric/dense.ts';
import { rowOf } from '../matrices.ts';
import { take } from '../observations.ts';
import { indices } from '../view.ts';
import { placesWithFeatures } from './feature-products.ts';
import { addTerm, CONSTANT_VARIANCE, type TermData } from './terms.ts';

/** Terms that are zero but for the same items, as those of a rare element are. */
interface Group {
  readonly terms: readonly number[];
  /** Those items' places in the sample, ascending. */
  readonly places: Int32Array;
  /** A row for each term, which holds its lower triangle among those items. */
  readonly triangles: Matrix;
}

/** A term that more of the items have is kept among all, since picking out its entries would cost more than it saved. */
const MOST_SHARE = 0.75;

export class TermGrams {
  readonly #terms: number;
  readonly #groups: Group[];
  readonly #square: Matrix;
  readonly #packed: Float64Array;
  readonly #outer: Float64Array;

  constructor(data: TermData, items: Int32Array) {
    this.#terms = data.terms.length;
    this.#square = zeroMatrix(items.length, items.length);
    this.#packed = new Float64Array(triangleSize(items.length));
    this.#outer = this.#packed.slice();
    const all = indices(items.length);
    const groups = new Map<string, { terms: number[]; places: Int32Array }>();
    for (const [term, source] of data.sources.entries()) {
      const own = 'nodes' in source ? placesWithFeatures(source, items) : all;
      const [key, places] = own.length > MOST_SHARE * items.length ? ['all', all] : [own.join(), own];
      groups.set(key, { terms: [...(groups.get(key)?.terms ?? []), term], places });
    }
    this.#groups = [...groups.values()].map(({ terms, places }) => {
      const triangles = zeroMatrix(terms.length, triangleSize(places.length));
      const own = places.map((place) => items[place]);
      const gram = { rows: own.length, columns: own.length, values: this.#square.values.subarray(0, own.length ** 2) };
      gram.values.fill(0);
      for (const [row, term] of terms.entries()) {
        addTerm(gram, data, term, 1, own, own);
        moveLower(gram, rowOf(triangles, row));
      }
      return { terms, places, triangles };
    });
  }

  /** The lower triangle of the terms' weighted sum and the constant. The next call overwrites it. */
  mixed(weights: Float64Array): Matrix {
    const square = this.#square;
    square.values.fill(CONSTANT_VARIANCE);
    for (const { terms, places, triangles } of this.#groups) {
      const packed = this.#packed.fill(0, 0, triangles.columns);
      combineRows(
        triangles,
        terms.map((term) => weights[term]),
        packed,
      );
      addUnpacked(square, places, packed);
    }
    return square;
  }

  /** For each term, tr(M·Kₖ) and the sum of vᵀKₖv over the vectors. One pass gives both, as memory sets the pace. */
  traces(matrix: Matrix, vectors: readonly Float64Array[]): { traces: Float64Array; forms: Float64Array } {
    const [traces, forms] = [new Float64Array(this.#terms), new Float64Array(this.#terms)];
    const sums = new Float64Array(8);
    for (const { terms, places, triangles } of this.#groups) {
      packDoubled(matrix, places, this.#packed);
      this.#outer.fill(0, 0, triangles.columns);
      for (const vector of vectors) addDoubledOuter(this.#outer, take(vector, places));
      for (const [row, term] of terms.entries()) {
        if (row % 4 === 0) dotFourRows(triangles, row, this.#packed, this.#outer, sums);
        traces[term] = sums[row % 4];
        forms[term] = sums[4 + (row % 4)];
      }
    }
    return { traces, forms };
  }
}

function triangleSize(side: number): number {
  return (side * (side + 1)) / 2;
}

/** Packs the lower triangle, and leaves zeros in it. */
function moveLower({ rows, values }: Matrix, packed: Float64Array): void {
  for (let i = 0; i < rows; i++) {
    packed.set(values.subarray(i * rows, i * rows + i + 1), triangleSize(i));
    values.fill(0, i * rows, i * rows + i + 1);
  }
}

function addUnpacked({ columns, values }: Matrix, places: Int32Array, packed: Float64Array): void {
  for (let i = 0, at = 0; i < places.length; i++) {
    const start = places[i] * columns;
    for (let j = 0; j <= i; j++) values[start + places[j]] += packed[at++];
  }
}

/** An entry off the diagonal stands for its mirror image too. */
function packDoubled({ columns, values }: Matrix, places: Int32Array, packed: Float64Array): void {
  for (let i = 0, at = 0; i < places.length; i++) {
    const start = places[i] * columns;
    for (let j = 0; j < i; j++) packed[at++] = 2 * values[start + places[j]];
    packed[at++] = values[start + places[i]];
  }
}

function addDoubledOuter(packed: Float64Array, vector: Float64Array): void {
  for (let i = 0, at = 0; i < vector.length; i++) {
    const doubled = 2 * vector[i];
    for (let j = 0; j < i; j++) packed[at++] += doubled * vector[j];
    packed[at++] += vector[i] * vector[i];
  }
}

/** Writes the products of four rows with `x`, and then with `y`. Past the edge, the last row is used again. */
function dotFourRows(
  { rows, columns, values }: Matrix,
  first: number,
  x: Float64Array,
  y: Float64Array,
  sums: Float64Array,
): void {
  const r0 = first * columns;
  const r1 = Math.min(first + 1, rows - 1) * columns;
  const r2 = Math.min(first + 2, rows - 1) * columns;
  const r3 = Math.min(first + 3, rows - 1) * columns;
  let x0 = 0;
  let x1 = 0;
  let x2 = 0;
  let x3 = 0;
  let y0 = 0;
  let y1 = 0;
  let y2 = 0;
  let y3 = 0;
  for (let j = 0; j < columns; j++) {
    const a = values[(r0 + j) | 0];
    const b = values[(r1 + j) | 0];
    const c = values[(r2 + j) | 0];
    const d = values[(r3 + j) | 0];
    x0 += a * x[j];
    x1 += b * x[j];
    x2 += c * x[j];
    x3 += d * x[j];
    y0 += a * y[j];
    y1 += b * y[j];
    y2 += c * y[j];
    y3 += d * y[j];
  }
  sums.set([x0, x1, x2, x3, y0, y1, y2, y3]);
}
