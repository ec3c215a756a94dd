// Robinson's trimmed estimator for y = intercept of the group + slopes · covariates + m(diagram) + noise (Robinson,
// 1988). With nothing in the linear part it is the Nadaraya-Watson estimator.
import { InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { addScaled, dot, multiplyVector } from '../../numeric/dense.ts';
import { symmetricEigen } from '../../numeric/eigen.ts';
import { mean } from '../../numeric/statistics.ts';
import type { CostRows } from '../cost-rows.ts';
import type { EstimatorDefinition } from '../definition.ts';
import { checkLinearTerms, type Design, hasLinearPart, takeDesign } from '../observations.ts';
import { type Columns, type Smoothed, smooth } from './smooth.ts';

/** One coefficient of the linear part. */
export interface Effect {
  /** The group or the covariate. */
  readonly name: string;
  /** An intercept is relative to the first group's. A slope is in the covariate's own units. */
  readonly value: number;
  /** False if the kernel already explains this column, so that the data cannot tell its coefficient. */
  readonly determined: boolean;
}

/** All that is needed to predict from the costs to the training items. */
export interface PartiallyLinear {
  readonly intercepts: readonly Effect[];
  readonly slopes: readonly Effect[];
  /** Each training target less its linear part. */
  readonly partialTargets: Float64Array;
  /** The intercept of each training item. */
  readonly ownIntercepts: Float64Array;
}

const STORED_EFFECTS = [{ name: 'string', value: 'number', determined: 'boolean' }] as const;

export const robinson: EstimatorDefinition<'robinson', PartiallyLinear> = {
  name: 'robinson',
  uses: 'smoother',
  takesCovariates: true,
  stored: { intercepts: STORED_EFFECTS, slopes: STORED_EFFECTS, partialTargets: 'floats', ownIntercepts: 'floats' },
  check({ classes, design }) {
    if (classes) throw new InputError('robinson, the one model that takes covariates, needs a numeric target');
    if (!hasLinearPart(design)) throw new InputError('robinson needs groups or covariates');
    checkLinearTerms(design);
  },
  triedUnasked: ({ design }) => design.covariates.length > 0,
  fit(training, bandwidth) {
    const { costs, scale } = training.references.costs(bandwidth);
    const solver = new Robinson(training.outputs()[0], takeDesign(training.data.design, training.items));
    return [solver.solve(smooth(costs, solver.columns, { bandwidth: scale, leaveOut: true })[0]).model];
  },
  outputs(model, cross, bandwidth, design) {
    const { costs, scale } = cross.costs(bandwidth);
    return [predictPartiallyLinear(model, costs, scale, takeDesign(design, cross.rows))];
  },
};

const TRIMMED_SHARE = 0.05;
/** Absolute: below it, a coefficient's standard error is over ten times the noise. */
const LEAST_SINGULAR_VALUE = 0.1;
/** Eigenvalues of the normal equations are rounding noise below this. */
const LEAST_EIGENVALUE = 1e-10;

export class Robinson {
  /** What `solve` needs smoothed: the targets, the standardised covariates and the groups. */
  readonly columns: Columns;
  readonly #targets: Float64Array;
  readonly #design: Design;
  readonly #spreads: number[];
  /** Covariates, then the groups after the first. */
  readonly #terms: number;

  constructor(targets: Float64Array, design: Design) {
    const { groups, covariates } = design;
    this.#terms = checkLinearTerms(design);
    const centred = covariates.map(({ values }) => {
      // The mean of equal values can round to another, and standardising would magnify the difference.
      const centre = values.every((value) => value === values[0]) ? values[0] : mean(values);
      return values.map((value) => value - centre);
    });
    this.#targets = targets;
    this.#design = design;
    this.#spreads = centred.map((values) => Math.sqrt(dot(values, 0, values, 0, values.length) / values.length) || 1);
    const standardised = centred.map((values, k) => values.map((value) => value / this.#spreads[k]));
    this.columns = { numbers: [targets, ...standardised], labels: groups };
  }

  /** Fits the linear part, given `columns` smoothed with each item left out. */
  solve(smoothed: Smoothed): { model: PartiallyLinear; looFitted: Float64Array } {
    const { means } = smoothed;
    const looFitted = this.#targets.map((_, i) => means.values[i * means.columns]);
    const contrasts = this.#contrasts(means);
    const residuals = this.#targets.map((target, i) => target - looFitted[i]);
    const trimmed = this.#terms > 0 ? trimmedRows(contrasts, smoothed.logDensity) : new Int32Array(0);
    const { coefficients, determined } = leastSquares(contrasts, residuals, trimmed);
    for (const [k, value] of coefficients.entries()) addScaled(looFitted, value, contrasts.values, k * means.rows);
    return { model: this.#model(coefficients, determined), looFitted };
  }

  /** Z - SZ, one term a row. */
  #contrasts({ rows, columns, values }: Matrix): Matrix {
    const { numbers, labels } = this.columns;
    const contrasts = new Float64Array(this.#terms * rows);
    for (let term = 0; term < this.#terms; term++) {
      const level = term + 2 - numbers.length;
      const column = level > 0 ? numbers.length + level : term + 1;
      for (let i = 0; i < rows; i++) {
        const own = level > 0 ? +(labels?.codes[i] === level) : numbers[column][i];
        contrasts[term * rows + i] = own - values[i * columns + column];
      }
    }
    return { rows: this.#terms, columns: rows, values: contrasts };
  }

  #model(coefficients: Float64Array, determined: boolean[]): PartiallyLinear {
    const { groups, covariates } = this.#design;
    const slopes = covariates.map(({ name }, k) => ({
      name,
      value: coefficients[k] / this.#spreads[k],
      determined: determined[k],
    }));
    const intercepts = (groups?.levels ?? []).map((name, level) => {
      const k = covariates.length + level - 1;
      return level === 0
        ? { name, value: 0, determined: true }
        : { name, value: coefficients[k], determined: determined[k] };
    });
    const ownIntercepts = this.#targets.map((_, i) => (groups ? intercepts[groups.codes[i]].value : 0));
    const partialTargets = this.#targets.map((target, i) => target - ownIntercepts[i]);
    for (const [k, { values }] of covariates.entries()) addScaled(partialTargets, -slopes[k].value, values);
    return { intercepts, slopes, partialTargets, ownIntercepts };
  }
}

/**
 * The rows of lowest density, whose smoothed values are the least reliable, and any that have none. A small group can
 * lie wholly among them, and its intercept would then be guessed from the other groups' rows. So a row stays in if the
 * rest would predict its linear part with more variance than the noise: if its leverage is above 1.
 */
function trimmedRows(terms: Matrix, logDensity: Float64Array): Int32Array {
  const order = Int32Array.from(logDensity.keys()).sort((a, b) => logDensity[a] - logDensity[b] || a - b);
  const count = Math.floor(TRIMMED_SHARE * order.length);
  const sparse = order.filter((row, rank) => rank < count || logDensity[row] === -Infinity);
  if (sparse.length === 0) return sparse;
  const { values, vectors } = normalEigen(withoutRows(terms, sparse));
  const leverage = (row: number): number =>
    multiplyVector(
      vectors,
      values.map((_, k) => terms.values[k * terms.columns + row]),
    ).reduce((sum, part, k) => sum + part ** 2 / Math.max(values[k], LEAST_SINGULAR_VALUE ** 2), 0);
  return sparse.filter((row) => logDensity[row] === -Infinity || leverage(row) <= 1);
}

/** A copy of the terms, with zeros at the given items. */
function withoutRows(terms: Matrix, items: Int32Array): Matrix {
  const values = terms.values.slice();
  for (const item of items) for (let k = 0; k < terms.rows; k++) values[k * terms.columns + item] = 0;
  return { ...terms, values };
}

function normalEigen({ rows: count, columns: size, values }: Matrix): ReturnType<typeof symmetricEigen> {
  const normal = new Float64Array(count * count);
  for (let k = 0; k < count; k++) {
    for (let l = 0; l <= k; l++) normal[k * count + l] = dot(values, k * size, values, l * size, size);
  }
  return symmetricEigen({ rows: count, columns: count, values: normal });
}

/**
 * The least-norm solution, without the directions of small singular value. Those are so far above rounding that the
 * eigenvalues of the normal equations give them in full.
 */
function leastSquares(
  terms: Matrix,
  response: Float64Array,
  trimmed: Int32Array,
): { coefficients: Float64Array; determined: boolean[] } {
  const count = terms.rows;
  const kept = withoutRows(terms, trimmed);
  const keptResponse = withoutRows({ rows: 1, columns: response.length, values: response }, trimmed).values;
  const { values, vectors } = normalEigen(kept);
  const projected = multiplyVector(vectors, multiplyVector(kept, keptResponse));
  const coefficients = new Float64Array(count);
  const doubt = new Float64Array(count);
  for (let k = 0; k < count; k++) {
    if (values[k] >= LEAST_SINGULAR_VALUE ** 2) {
      addScaled(coefficients, projected[k] / values[k], vectors.values, k * count);
    } else {
      // A lost direction unsettles a coefficient if it gives it a large standard error, or largely consists of it.
      const weight = Math.max(LEAST_SINGULAR_VALUE ** 2 / Math.max(values[k], LEAST_EIGENVALUE), 2 * count);
      for (let l = 0; l < count; l++) doubt[l] += weight * vectors.values[k * count + l] ** 2;
    }
  }
  return { coefficients, determined: Array.from(doubt, (value) => value < 1) };
}

/** Predicts at each row of the costs. An item of a new group takes the intercepts of the items near it. */
export function predictPartiallyLinear(
  model: PartiallyLinear,
  costs: CostRows,
  bandwidth: number,
  design: Design,
): Float64Array {
  const { intercepts, slopes, partialTargets, ownIntercepts } = model;
  if (intercepts.length > 0 && !design.groups) throw new InputError('this model needs the group of each item');
  const known = new Map(intercepts.map(({ name, value }) => [name, value]));
  const { values } = smooth(costs, { numbers: [partialTargets, ownIntercepts] }, { bandwidth })[0].means;
  const predictions = Float64Array.from({ length: costs.rows }, (_, i) => {
    const intercept = design.groups && known.get(design.groups.levels[design.groups.codes[i]]);
    return values[2 * i] + (intercept ?? values[2 * i + 1]);
  });
  for (const { name, value } of slopes) {
    const covariate = design.covariates.find((column) => column.name === name);
    if (!covariate) throw new InputError(`this model needs the covariate ${name} of each item`);
    addScaled(predictions, value, covariate.values);
  }
  return predictions;
}
