// A Gaussian process whose kernel is a weighted sum of terms, on what a line leaves of the targets.
import { InputError } from '../../core/errors.ts';
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { invert, solve, solveTransposed, whitenRows } from '../../numeric/cholesky.ts';
import { combineRows, dot, multiplyVector } from '../../numeric/dense.ts';
import { addColumnProducts } from '../../numeric/products.ts';
import { mean } from '../../numeric/statistics.ts';
import { fitLine, type Line, lineValues } from '../line.ts';
import { diagonalOf, fromLowerTriangle, lowerTriangle, rowOf, submatrix } from '../matrices.ts';
import { take } from '../observations.ts';
import { indices } from '../view.ts';
import { mixedDiagonal, mixedKernel, type TermData } from './terms.ts';
import { factorWithNoise, LEAST_NOISE, Likelihood, STEPS, type Weights } from './weights.ts';

/** The items of a mixture, without their targets. */
export interface MixtureData extends TermData {
  /** Each item's number of atoms, or 1 if the items are not molecules. */
  readonly sizes: Float64Array;
  /** For molecules: each element's share of the atoms, and then 1 / atoms, or 0 for a crystal. */
  readonly shares: readonly Float64Array[];
  readonly covariates: readonly Float64Array[];
}

/** An output is (line + unit · Σ coefficient · kernel), times the item's size if it is a `total`. */
export interface Process extends Weights {
  readonly total: boolean;
  readonly unit: number;
  readonly outputs: readonly (Line & { readonly coefficients: Float64Array })[];
}

export interface FittedProcess {
  readonly process: Process;
  /** The items that the coefficients run over. */
  readonly references: Int32Array;
  /** The lower triangle of the Cholesky factor among the first few of them, from which spreads follow. */
  readonly factor: Float64Array;
  /** Whether the data say clearly if the target is a total. */
  readonly isClear: boolean;
}

export interface ProcessOptions {
  /** Whether the target may be a sum over atoms. */
  readonly mayBeTotal?: boolean;
  /** Of items with the same number here, only one is used to learn the weights. */
  readonly twins?: Int32Array;
}

const MOST_FOR_WEIGHTS = 1000;
/** For all the terms' matrices among those. */
const WEIGHT_BYTES = 4.5e8;
const MOST_FOR_FORM = 400;
const CLEAR_ODDS = 3;
const STEPS_FOR_FORM = 8;
const MOST_FOR_SPREADS = 300;
const SLICE_ROWS = 512;
const LANDMARK_JITTER = 1e-8;

interface Residuals extends Pick<Process, 'total' | 'unit'> {
  readonly lines: readonly Line[];
  /** Over all items, in that unit. */
  readonly values: readonly Float64Array[];
}

function mostForWeights({ terms }: MixtureData): number {
  return Math.min(MOST_FOR_WEIGHTS, Math.floor(Math.sqrt(WEIGHT_BYTES / 4 / terms.length)));
}

/** About what learning the weights holds at once. */
export function weightBytes(data: MixtureData): number {
  return 4 * data.terms.length * Math.min(mostForWeights(data), data.sizes.length) ** 2;
}

/** `train` is in random order. */
export function fitProcess(
  data: MixtureData,
  outputs: readonly Float64Array[],
  train: Int32Array,
  { mayBeTotal, twins }: ProcessOptions = {},
): FittedProcess {
  const references = train.filter((item) => data.columnOf[item] >= 0);
  if (references.length === 0) throw new InputError('a training fold has no landmark; ask for more landmarks');
  const seen = new Set<number>();
  const distinct = twins ? references.filter((item) => seen.size < seen.add(twins[item]).size) : references;
  const sample = distinct.slice(0, mostForWeights(data));
  const sizesDiffer = train.some((item) => data.sizes[item] !== data.sizes[train[0]]);
  const forms = (mayBeTotal && sizesDiffer ? [false, true] : [false]).map((total) =>
    residualsOf(data, outputs, train, total),
  );
  const { form, weights, odds } = learnWeights(data, forms, sample);
  const { total, unit, lines, values } = form;
  const gram = mixedKernel(data, weights.weights, references, references);
  const first = indices(Math.min(references.length, MOST_FOR_SPREADS));
  const factor = lowerTriangle(factorWithNoise(submatrix(gram, first, first), weights.noise));
  const exact = references.length === train.length ? factorWithNoise(gram, weights.noise) : undefined;
  const coefficients = exact
    ? values.map((output) => solve(exact, take(output, references)))
    : landmarkCoefficients(data, weights, gram, references, train, values);
  return {
    process: { ...weights, total, unit, outputs: lines.map((line, k) => ({ ...line, coefficients: coefficients[k] })) },
    references,
    isClear: Math.abs(odds) > CLEAR_ODDS,
    factor,
  };
}

/** The line's columns, for a target divided by the size if it is a `total`. */
export function lineColumns(
  { shares, covariates, sizes }: Pick<MixtureData, 'shares' | 'covariates' | 'sizes'>,
  total: boolean,
): Float64Array[] {
  return [...shares, ...covariates.map((column) => (total ? column.map((value, i) => value / sizes[i]) : column))];
}

function residualsOf(data: MixtureData, given: readonly Float64Array[], train: Int32Array, total: boolean): Residuals {
  const columns = lineColumns(data, total);
  const outputs = given.map((output) => (total ? output.map((value, i) => value / data.sizes[i]) : output));
  const lines = outputs.map((output) => fitLine(columns, output, train));
  const left = outputs.map((output, k) =>
    lineValues(lines[k], columns, output.length).map((value, i) => output[i] - value),
  );
  const unit = Math.sqrt(mean(left.map((values) => mean(take(values, train).map((value) => value * value)))));
  return { total, unit, lines, values: left.map((values) => values.map((value) => unit && value / unit)) };
}

/** Chooses between the plain form and a total, if both are given, and learns its weights. `odds` of a total is a logarithm. */
function learnWeights(
  data: MixtureData,
  forms: readonly Residuals[],
  sample: Int32Array,
): { form: Residuals; weights: Weights; odds: number } {
  const outputsOf = ({ values }: Residuals, items: Int32Array): Float64Array[] =>
    values.map((output) => take(output, items));
  const afresh = (form: Residuals): Weights => new Likelihood(data, sample).learner(outputsOf(form, sample))(STEPS);
  if (forms.length === 1) return { form: forms[0], weights: afresh(forms[0]), odds: 0 };
  const items = sample.slice(0, MOST_FOR_FORM);
  const likelihood = new Likelihood(data, items);
  const [plain, total] = forms.map((form) => {
    const outputs = outputsOf(form, items);
    const learn = likelihood.learner(outputs);
    // Each likelihood is of the targets in their own units, so it is less the logarithms of its divisors.
    const divisors = items.reduce((sum, item) => sum + Math.log(form.unit * (form.total ? data.sizes[item] : 1)), 0);
    return { form, learn, evidence: likelihood.evidence(outputs, learn(STEPS_FOR_FORM)) - divisors };
  });
  const odds = total.evidence - plain.evidence;
  const { form, learn } = odds > 0 ? total : plain;
  return { form, weights: items.length === sample.length ? learn(STEPS) : afresh(form), odds };
}

/**
 * Snelson and Ghahramani's approximation: ridge regression on Nyström features, in which what the landmarks miss of an
 * item counts as its noise.
 */
function landmarkCoefficients(
  data: MixtureData,
  { weights, noise }: Weights,
  gram: Matrix,
  references: Int32Array,
  train: Int32Array,
  outputs: readonly Float64Array[],
): Float64Array[] {
  const count = references.length;
  const factor = factorWithNoise(gram, LANDMARK_JITTER);
  const normal = zeroMatrix(count, count);
  const sums = outputs.map(() => new Float64Array(count));
  for (const items of slices(train)) {
    const features = whitenRows(factor, mixedKernel(data, weights, items, references));
    const precisions = mixedDiagonal(data, weights, items).map((own, i) => {
      const row = rowOf(features, i);
      const precision = 1 / Math.sqrt(noise + Math.max(0, own - dot(row, 0, row, 0, count)));
      for (let j = 0; j < count; j++) row[j] *= precision;
      return precision;
    });
    addColumnProducts(normal, features);
    for (const [k, output] of outputs.entries()) {
      combineRows(
        features,
        precisions.map((precision, i) => precision * output[items[i]]),
        sums[k],
      );
    }
  }
  const normalFactor = factorWithNoise(normal, 1);
  return sums.map((sum) => solveTransposed(factor, solve(normalFactor, sum)));
}

function* slices(items: Int32Array): Generator<Int32Array> {
  for (let start = 0; start < items.length; start += SLICE_ROWS) yield items.subarray(start, start + SLICE_ROWS);
}

export interface ProcessValues {
  readonly outputs: Float64Array[];
  /** The standard deviation of each prediction's error, by the process's own account. */
  readonly spreads: Float64Array;
}

/** Without a `factor`, the spreads are those of the prior. */
export function applyProcess(
  data: MixtureData,
  {
    process,
    references,
    factor = new Float64Array(0),
  }: Pick<FittedProcess, 'process' | 'references'> & Partial<FittedProcess>,
  rows: Int32Array,
): ProcessValues {
  const { weights, noise, unit, total } = process;
  const columns = lineColumns(data, total).map((column) => take(column, rows));
  const outputs = process.outputs.map((line) => lineValues(line, columns, rows.length));
  const spreads = mixedDiagonal(data, weights, rows);
  const lower = fromLowerTriangle(factor);
  let row = 0;
  for (const items of slices(rows)) {
    const cross = mixedKernel(data, weights, items, references);
    const sums = process.outputs.map(({ coefficients }) => multiplyVector(cross, coefficients));
    const known = whitenRows(lower, submatrix(cross, indices(items.length), indices(lower.rows)));
    for (const [i, item] of items.entries()) {
      const size = total ? data.sizes[item] : 1;
      for (const [k, output] of outputs.entries()) output[row] = size * (output[row] + unit * sums[k][i]);
      const explained = dot(known.values, i * lower.rows, known.values, i * lower.rows, lower.rows);
      spreads[row] = size * unit * Math.sqrt(noise + Math.max(0, spreads[row] - explained));
      row++;
    }
  }
  return { outputs, spreads };
}

/** The first output at each reference item, had that item been left out. All training items must be references. */
export function leftOutValues(data: MixtureData, fitted: FittedProcess, output: Float64Array): Float64Array {
  const { process, references } = fitted;
  const gram = mixedKernel(data, process.weights, references, references);
  const precisions = diagonalOf(invert(factorWithNoise(gram, Math.max(process.noise, LEAST_NOISE))));
  return Float64Array.from(
    references,
    (item, i) => output[item] - (process.unit * process.outputs[0].coefficients[i]) / precisions[i],
  );
}
