// A Gram or distance matrix, made anywhere, as the items of `compare` and `fit`.
import { InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';
import { bandwidthRange } from '../kernel/bandwidth.ts';
import { type Kernel, kernelDefinition } from '../kernel/settings.ts';
import { rowOf, submatrix } from '../learn/matrices.ts';
import { rowNamesOf } from '../learn/observations.ts';
import { type Units, unitsWhere } from '../learn/selection/units.ts';
import { type CostSource, indices } from '../learn/view.ts';
import type { CandidateSettings, ItemRecord, ItemSet, KernelCandidate } from './item-set.ts';
import { dissimilarities, type Precomputed, type PrecomputedKind } from './precomputed.ts';

/** Programs that find a distance from inner products leave this part of a typical one between equal items. */
const DISTANCE_ROUNDING = 1e-7;
const GRAM_ROUNDING = 1e-12;

export class MatrixSet implements ItemSet {
  readonly names: readonly string[];
  readonly #matrix: Matrix;
  /** The columns of the landmarks, or else all. */
  readonly #columns: Matrix;
  readonly #kernels: readonly Kernel[];
  readonly #precomputed: Precomputed;

  /** The matrix is square and checked. `kernels` apply to distances. */
  constructor(matrix: Matrix, kind: PrecomputedKind, kernels: readonly Kernel[], landmarks?: Int32Array) {
    const other = kernels.find((kernel) => kernel !== 'gaussian' && kernel !== 'laplacian');
    if (other) throw new InputError(`the ${other} kernel needs the diagrams, and not only their distances`);
    this.names = rowNamesOf(matrix);
    this.#matrix = matrix;
    this.#columns = landmarks ? submatrix(matrix, indices(matrix.rows), landmarks) : matrix;
    this.#kernels = kernels;
    this.#precomputed = {
      kind,
      named: (matrix as Partial<NamedMatrix>).rowNames !== undefined,
      ...(kind === 'gram' && { greatest: matrix.values.reduce((a, b) => Math.max(a, b)) }),
    };
  }

  twins(): Units {
    const matrix = this.#matrix;
    const { rows, values } = matrix;
    if (this.#precomputed.kind === 'distances') {
      const slack = DISTANCE_ROUNDING * bandwidthRange(matrix).typical;
      return unitsWhere(rows, (i, j) => values[i * rows + j] <= slack);
    }
    const near = (a: number, b: number): boolean => Math.abs(a - b) <= GRAM_ROUNDING * Math.abs(a);
    return unitsWhere(rows, (i, j) => {
      const own = values[i * rows + i];
      if (!near(own, values[i * rows + j]) || !near(own, values[j * rows + j])) return false;
      // Unless the kernel is positive definite, those three entries do not settle it.
      return rowOf(matrix, i).every((value, k) => near(own + value - values[j * rows + k], own));
    });
  }

  sizesOf(): number[] {
    return [];
  }

  async roughDistances(items: Int32Array): Promise<Matrix> {
    const among = submatrix(this.#matrix, items, items);
    if (this.#precomputed.kind === 'distances') return among;
    const { rows, values } = among;
    const own = (i: number): number => values[i * rows + i];
    const distance = (value: number, at: number): number =>
      Math.sqrt(Math.abs(own(Math.floor(at / rows)) + own(at % rows) - 2 * value));
    return { ...among, values: values.map(distance) };
  }

  async candidates(): Promise<KernelCandidate[]> {
    if (this.#precomputed.kind === 'gram') {
      const kernel = 'precomputed';
      return [{ kernel, source: { grams: new Map([[1, this.#columns]]) }, settings: { kernel } }];
    }
    return this.#kernels.map((kernel) => ({
      kernel,
      source: distanceSource(this.#columns, kernel),
      settings: { kernel },
    }));
  }

  async domainDistances(): Promise<CostSource> {
    return { parts: [dissimilarities(this.#columns, this.#precomputed)], order: 1, squared: false };
  }

  record(_: CandidateSettings, references: Int32Array): ItemRecord {
    return {
      references: Array.from(references, (item) => ({ name: this.names[item], bars: [] })),
      precomputed: this.#precomputed,
    };
  }
}

export function distanceSource(distances: Matrix, kernel: Kernel): CostSource {
  const definition = kernelDefinition(kernel);
  return { parts: [distances], order: 1, squared: definition.form === 'distance' && definition.squared };
}
