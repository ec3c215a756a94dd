// The features and distances that a mixture's terms are computed from.
import type { Context } from '../../compute/context.ts';
import { MAX_MATRIX_ENTRIES, type Matrix, zeroMatrix } from '../../core/matrix.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { distanceMatrix } from '../../distance/index.ts';
import { sharedFloats } from '../matrices.ts';
import { indices } from '../view.ts';
import { addProducts } from './feature-products.ts';
import { type Features, type Frame, featuresOf, finiteBars, squaredNorm } from './lattice.ts';
import type { MixtureData } from './process.ts';
import type { Term } from './terms.ts';

/** All that decides a mixture's kernels. None of it comes from the targets. */
export interface Basis {
  /** One for each channel. */
  readonly frames: readonly Frame[];
  /** Empty unless the items are molecules. */
  readonly elements: readonly string[];
  /** Whether they are cells of crystals. Nothing may then tell a cell from its supercell, but for a total. */
  readonly periodic: boolean;
  /** For standardising the shares and then the covariates. */
  readonly columns: readonly { readonly centre: number; readonly deviation: number }[];
  readonly terms: readonly Term[];
}

export interface MixtureItems {
  /** With their channels aligned. */
  readonly diagrams: readonly Diagram[];
  readonly covariates: readonly Float64Array[];
}

export type Shape = Pick<Term, 'kind' | 'channels' | 'width'>;

export const WIDTHS = [0.05, 0.25, 1.25];

const ROUNDING = 1e-13;

export function atomCount({ composition = {} }: Diagram): number {
  return Object.values(composition).reduce((sum, count) => sum + count, 0);
}

export function sizesAndShares(
  diagrams: readonly Diagram[],
  { elements, periodic }: Pick<Basis, 'elements' | 'periodic'>,
): Pick<MixtureData, 'sizes' | 'shares'> {
  const sizes = Float64Array.from(diagrams, (diagram) => (elements.length > 0 && atomCount(diagram)) || 1);
  const shares = elements.map((symbol) => sizes.map((size, i) => (diagrams[i].composition?.[symbol] ?? 0) / size));
  return { sizes, shares: elements.length > 0 ? [...shares, sizes.map((size) => (periodic ? 0 : 1 / size))] : [] };
}

/** Computes each source once. Distances are from the first `rowCount` items to the `references`. */
export class Sources {
  readonly #context: Context;
  readonly #basis: Basis;
  readonly #items: Omit<MixtureData, 'terms' | 'sources'>;
  /** By channel and then by item. */
  readonly #lists: readonly Float64Array[][];
  readonly #rows: Int32Array;
  readonly #references: Int32Array;
  readonly #known = new Map<string, Features | Matrix>();

  /** A term may rest on the scales of those before it in the basis. */
  constructor(context: Context, basis: Basis, items: MixtureItems, rowCount: number, references: Int32Array) {
    const { diagrams, covariates } = items;
    const columnOf = new Int32Array(diagrams.length).fill(-1);
    for (const [column, item] of references.entries()) columnOf[item] = column;
    this.#context = context;
    this.#basis = basis;
    this.#items = { ...sizesAndShares(diagrams, basis), covariates, columnOf };
    this.#lists = basis.frames.map((frame, k) => diagrams.map(({ bars }) => finiteBars(bars[k].points, frame)));
    this.#rows = indices(rowCount);
    this.#references = references;
  }

  async data(): Promise<MixtureData> {
    const { terms } = this.#basis;
    const sources: (Features | Matrix)[] = [];
    for (const term of terms) sources.push(await this.of(term));
    return { ...this.#items, terms, sources };
  }

  /** The squared distances by which a model tells what is near its training items. */
  async nearness(): Promise<Matrix> {
    return (await this.of({ kind: 'features', channels: [...this.#lists.keys()], width: WIDTHS[1] })) as Matrix;
  }

  async of(shape: Shape): Promise<Features | Matrix> {
    const key = `${shape.kind === 'laplacian' ? 'gaussian' : shape.kind} ${shape.channels} ${shape.width}`;
    const source = this.#known.get(key) ?? (await this.#compute(shape));
    this.#known.set(key, source);
    return source;
  }

  async #compute({ kind, channels, width = 1 }: Shape): Promise<Features | Matrix> {
    this.#context.signal?.throwIfAborted();
    const { sizes, shares } = this.#items;
    const { frames, terms } = this.#basis;
    if (kind === 'additive') return featuresOf(this.#lists[channels[0]], sizes, frames[channels[0]], width);
    if (kind === 'line') return this.#standardised(0);
    if (kind === 'covariates') return this.#squaredDistances([[this.#standardised(shares.length), 1]]);
    if (kind === 'features') {
      const parts: [Features, number][] = [];
      for (const term of terms) {
        if (term.kind !== 'additive' || term.width !== width || !channels.includes(term.channels[0])) continue;
        parts.push([(await this.of(term)) as Features, term.scale]);
      }
      return this.#squaredDistances(parts);
    }
    if (channels.length === 1) return this.#wasserstein(this.#lists[channels[0]]);
    const sum = this.#zeroSquares();
    for (const channel of channels) {
      const { values } = (await this.of({ kind, channels: [channel] })) as Matrix;
      for (let i = 0; i < values.length; i++) sum.values[i] += values[i];
    }
    return sum;
  }

  /** The shares and covariates from the `first`, as features. */
  #standardised(first: number): Features {
    const { sizes, shares, covariates } = this.#items;
    const columns = [...shares, ...covariates].slice(first);
    const width = columns.length;
    const values = new Float64Array(sizes.length * width).map((_, at) => {
      const { centre, deviation } = this.#basis.columns[first + (at % width)];
      return deviation && (columns[at % width][Math.floor(at / width)] - centre) / deviation;
    });
    return {
      starts: indices(sizes.length + 1).map((item) => item * width),
      nodes: indices(values.length).map((at) => at % width),
      values,
      keys: new Float64Array(width),
    };
  }

  #zeroSquares(): Matrix {
    const [rows, columns] = [this.#rows.length, this.#references.length];
    // `zeroMatrix` refuses one that is too large.
    if (rows * columns > MAX_MATRIX_ENTRIES) return zeroMatrix(rows, columns);
    return { rows, columns, values: sharedFloats(rows * columns) };
  }

  get #isSquare(): boolean {
    return this.#references.length === this.#items.sizes.length;
  }

  #squaredDistances(parts: readonly [features: Features, scale: number][]): Matrix {
    const rows = this.#rows;
    const columns = this.#isSquare ? rows : this.#references;
    const sum = this.#zeroSquares();
    for (const [features, scale] of parts) addProducts(sum, -2 / scale, features, rows, columns);
    const norms = this.#items.sizes.map((_, item) =>
      parts.reduce((total, [features, scale]) => total + squaredNorm(features, item) / scale, 0),
    );
    const { values } = sum;
    for (let i = 0; i < rows.length; i++) {
      for (let j = 0; j < (rows === columns ? i + 1 : columns.length); j++) {
        const both = norms[i] + norms[columns[j]];
        const found = values[i * columns.length + j] + both;
        const square = found > ROUNDING * both ? found : 0;
        values[i * columns.length + j] = square;
        if (rows === columns) values[j * columns.length + i] = square;
      }
    }
    return sum;
  }

  async #wasserstein(lists: readonly Float64Array[]): Promise<Matrix> {
    const diagramsAt = (items: Int32Array): Diagram[] =>
      Array.from(items, (item) => ({ name: `item ${item + 1}`, bars: [{ dimension: null, points: lists[item] }] }));
    const against = this.#isSquare ? undefined : diagramsAt(this.#references);
    const { values } = await distanceMatrix(diagramsAt(this.#rows), { ...this.#context, against });
    const squares = this.#zeroSquares();
    for (let i = 0; i < values.length; i++) squares.values[i] = values[i] * values[i];
    return squares;
  }
}
