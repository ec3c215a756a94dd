// How far a Gram matrix is from positive semidefinite, and the usual repairs, with their extensions to new data
// (Chen, Garcia, Gupta, Rahimi and Cazzanti, "Similarity-based Classification", 2009).
import { randomLcg } from 'd3-random';
import { checkChoice, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { addScaled, combineRows, multiplyVector } from '../numeric/dense.ts';
import { symmetricEigen, symmetricEigenvalues } from '../numeric/eigen.ts';
import { hasConverged, type KrylovBasis, Lanczos } from '../numeric/lanczos.ts';
import { type MatrixLike, withValues } from './kernels/geodesic.ts';

export const REPAIRS = ['clip', 'flip', 'shift'] as const;
/** `clip` sets negative eigenvalues to 0, `flip` changes their sign, and `shift` raises all until the least is 0. */
export type Repair = (typeof REPAIRS)[number];

export interface Indefiniteness {
  readonly leastEigenvalue: number;
  readonly greatestEigenvalue: number;
  /** The negative eigenvalues' part of the sum of all absolute eigenvalues: 0 if positive semidefinite. */
  readonly negativeShare: number;
  /** True above 1,500 rows, where the figures come from Krylov methods. */
  readonly estimated: boolean;
}

export interface RepairedGram<Source extends Matrix> {
  readonly gram: MatrixLike<Source>;
  /** Gives a cross matrix, with new items as rows and the training items as columns, the same repair. */
  extend<Cross extends Matrix>(cross: Cross): MatrixLike<Cross>;
}

const LARGEST_EXACT_SPECTRUM = 1500;
/** The most rows for a repair, which takes about 7n³ operations and five copies of the matrix. */
export const LARGEST_REPAIR = 5000;
const PROBES = 4;
const PROBE_STEPS = 60;
const MOST_STEPS = 300;

/** What a repair makes of one eigenvalue, given the least. */
export function repairedEigenvalue(value: number, repair: Repair, least: number): number {
  return repair === 'shift' ? value - Math.min(least, 0) : value * crossFactor(value, repair);
}

/** The factor on a new row's part along the eigenvector of `value`. A shift touches only an item with itself. */
export function crossFactor(value: number, repair: Repair): number {
  if (value >= 0 || repair === 'shift') return 1;
  return repair === 'flip' ? -1 : 0;
}

/** Measures the negative part of a Gram matrix's spectrum. */
export function indefiniteness(gram: Matrix): Indefiniteness {
  checkSymmetric(gram);
  const estimated = gram.rows > LARGEST_EXACT_SPECTRUM;
  const probes = estimated ? probeSpectrum(gram) : [];
  const values = estimated ? probes[0].values : symmetricEigenvalues(gram);
  const noise = roundingNoise(values, gram.rows);
  const negative = (value: number): number => (value < -noise ? -value : 0);
  let negativeSum = estimated ? 0 : values.reduce((sum, value) => sum + negative(value), 0);
  for (const { values: nodes, weights } of probes) {
    negativeSum += nodes.reduce((sum, node, k) => sum + negative(node) * weights[k] ** 2, 0) / probes.length;
  }
  let trace = 0;
  for (let i = 0; i < gram.rows; i++) trace += gram.values[i * (gram.rows + 1)];
  return {
    leastEigenvalue: values[0] ?? 0,
    greatestEigenvalue: values.at(-1) ?? 0,
    negativeShare: negativeSum && negativeSum / (trace + 2 * negativeSum),
    estimated,
  };
}

/** Makes a Gram matrix positive semidefinite. */
export function repairSpectrum<Source extends Matrix>(gram: Source, repair: Repair): RepairedGram<Source> {
  checkRepair(repair, gram.rows);
  checkSymmetric(gram);
  const size = gram.rows;
  const { values, vectors } =
    repair === 'shift' ? { values: symmetricEigenvalues(gram), vectors: undefined } : symmetricEigen(gram);
  const noise = roundingNoise(values, size);
  const negatives = vectors && { ...vectors, rows: values.filter((value) => value < -noise).length };

  function extend<Cross extends Matrix>(cross: Cross): MatrixLike<Cross> {
    if (cross.columns !== size) {
      throw new InputError(`the cross matrix has ${cross.columns} columns, but there are ${size} training items`);
    }
    const repaired = cross.values.slice();
    for (let i = 0; negatives && i < cross.rows; i++) {
      const row = repaired.subarray(i * size, (i + 1) * size);
      addScaled(row, crossFactor(-1, repair) - 1, combineRows(negatives, multiplyVector(negatives, row)));
    }
    return withValues(cross, repaired);
  }

  const repaired = extend(gram);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) repaired.values[j * size + i] = repaired.values[i * size + j];
    if (repair === 'shift') repaired.values[i * size + i] += repairedEigenvalue(0, repair, values[0]);
  }
  return { gram: repaired, extend };
}

/** Refuses a repair that is unknown or too large, before its matrix is computed. */
export function checkRepair(repair: Repair, size: number): void {
  checkChoice('repair', repair, REPAIRS);
  if (size > LARGEST_REPAIR) {
    throw new InputError(`a spectrum repair takes at most ${LARGEST_REPAIR} training items, not ${size}`);
  }
}

/** Eigenvalues smaller than this cannot be told from zero. */
function roundingNoise(ascending: Float64Array, size: number): number {
  return size * Number.EPSILON * Math.max(-ascending[0], ascending[ascending.length - 1]);
}

/** Stochastic Lanczos quadrature (Ubaru, Chen and Saad, 2017). The first probe goes on to the least eigenvalue. */
function probeSpectrum(gram: Matrix): KrylovBasis[] {
  const random = randomLcg(0.5);
  return Array.from({ length: PROBES }, (_, probe) => {
    const signs = Array.from({ length: gram.rows }, () => (random() < 0.5 ? -1 : 1));
    const lanczos = new Lanczos((vector, product) => multiplyVector(gram, vector, product), signs);
    let basis: KrylovBasis;
    do basis = lanczos.extend(PROBE_STEPS).basis();
    while (probe === 0 && !lanczos.exhausted && lanczos.steps < MOST_STEPS && !hasConverged(basis, 0));
    return basis;
  });
}

function checkSymmetric({ rows, columns, values }: Matrix): void {
  if (rows !== columns) throw new InputError(`a ${rows} × ${columns} matrix is not a Gram matrix: it is not square`);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j <= i; j++) {
      const entry = values[i * rows + j];
      if (!(Math.abs(entry - values[j * rows + i]) <= 1e-6 * Math.abs(entry))) {
        throw new InputError(`the Gram matrix is not finite and symmetric at row ${i + 1}, column ${j + 1}`);
      }
    }
  }
}
