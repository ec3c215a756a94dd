import { checkChoice, checkPositive, InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { type GeodesicKernel, kernelCosts } from '../../kernel/kernels/geodesic.ts';
import { residualSquares } from '../../numeric/statistics.ts';
import { type PartiallyLinear, predictPartiallyLinear, Robinson } from '../estimators/robinson.ts';
import { type Smoothed, smooth, smootherRange, smoothOver } from '../estimators/smooth.ts';
import { checkDistances, type Design, type Predictors, rowNamesOf, toDesign, toNumbers } from '../observations.ts';
import { type BandwidthCurve, bestBandwidth, refineCurve, toCurve } from './bandwidth-search.ts';

export const SMOOTHERS = ['nadaraya-watson', 'robinson'] as const;
export type SmootherName = (typeof SMOOTHERS)[number];

export interface SmootherOptions extends Predictors {
  readonly targets: ArrayLike<number>;
  /** Default: `gaussian`. */
  readonly kernel?: GeodesicKernel;
  /** Default: `robinson` if there are groups or covariates, else `nadaraya-watson`, which ignores them. */
  readonly model?: SmootherName;
  /** Default: the one with the least leave-one-out error. */
  readonly bandwidth?: number;
}

/** A fitted smoother, as plain data. */
export interface SmootherFit<Kernel extends string = string> extends PartiallyLinear {
  readonly kernel: Kernel;
  readonly model: SmootherName;
  readonly bandwidth: number;
  /** The training error, with each item in its own smoother. It falls to zero with the bandwidth. */
  readonly rss: number;
  /** The error with each item left out of its own smoother. */
  readonly looRss: number;
  readonly fitted: Float64Array;
  readonly looFitted: Float64Array;
  readonly curve: BandwidthCurve;
}

/** The items of a regression, in the order of its matrix. */
export interface SmootherData {
  readonly names: readonly string[];
  readonly targets: Float64Array;
  readonly design: Design;
}

/** Fits the Nadaraya-Watson or Robinson estimator to the distances among the training items. */
export function fitSmoother(distances: Matrix, options: SmootherOptions): SmootherFit<GeodesicKernel> {
  checkDistances(distances, distances.rows);
  const names = rowNamesOf(distances);
  const data = { names, targets: toNumbers('target', options.targets, names), design: toDesign(options, names) };
  const { kernel = 'gaussian', model = hasLinearPart(data.design) ? 'robinson' : 'nadaraya-watson' } = options;
  checkChoice('model', model, SMOOTHERS);
  return { kernel, ...fitSmoothers(kernelCosts(distances, kernel), data, [model], options.bandwidth)[0] };
}

/** Predicts new items from their distances to the training items, one new item a row. */
export function predictSmoother(
  fit: SmootherFit<GeodesicKernel>,
  distances: Matrix,
  predictors: Predictors = {},
): Float64Array {
  checkDistances(distances, fit.fitted.length);
  const names = rowNamesOf(distances);
  const design = toDesign(predictors, names);
  const { groups } = design;
  if (groups && fit.intercepts.length > 0) {
    const known = new Set(fit.intercepts.map(({ name }) => name));
    const level = groups.levels.findIndex((name) => !known.has(name));
    if (level >= 0) {
      throw new InputError(`${names[groups.codes.indexOf(level)]}: no training item has group ${groups.levels[level]}`);
    }
  }
  const predictions = predictPartiallyLinear(fit, kernelCosts(distances, fit.kernel), fit.bandwidth, design);
  checkReached(predictions.findIndex(Number.isNaN), names);
  return predictions;
}

export function hasLinearPart({ groups, covariates }: Design): boolean {
  return groups !== undefined || covariates.length > 0;
}

/** Fits several models to one square matrix of costs. They share every pass over it. */
export function fitSmoothers(
  costs: Matrix,
  { names, targets, design }: SmootherData,
  models: readonly SmootherName[],
  bandwidth?: number,
): Omit<SmootherFit, 'kernel'>[] {
  if (names.length < 2) throw new InputError(`regression needs at least 2 items, not ${names.length}`);
  const robinson = models.includes('robinson');
  if (robinson && !hasLinearPart(design)) throw new InputError("Robinson's estimator needs groups or covariates");
  const plain = new Robinson(targets, { covariates: [] });
  const full = robinson ? new Robinson(targets, design) : plain;
  const estimators = models.map((model) => (model === 'robinson' ? full : plain));
  const smoothAt = (h: number): Smoothed => smooth(costs, full.columns, { bandwidth: h, leaveOut: true })[0];
  const errors = new Map<number, number[]>();
  const score = (smoothed: Smoothed): number[] => {
    checkReached(smoothed.means.values.findIndex(Number.isNaN) / smoothed.means.columns, names);
    const row = estimators.map((estimator) => residualSquares(targets, estimator.solve(smoothed).looFitted));
    errors.set(smoothed.bandwidth, row);
    return row;
  };
  const fixed = bandwidth === undefined ? undefined : smoothAt(checkPositive('bandwidth', bandwidth));
  for (const smoothed of fixed ? [fixed] : searchGrid(costs, full)) score(smoothed);
  const grid = [...errors];
  return models.map((model, m) => {
    const curve = refineCurve(
      toCurve(grid.map(([h, row]) => [h, row[m]])),
      (h) => (errors.get(h) ?? score(smoothAt(h)))[m],
    );
    return { model, ...describeFit(costs, targets, estimators[m], fixed ?? smoothAt(bestBandwidth(curve))), curve };
  });
}

/** Two bandwidths an octave. */
function* searchGrid(costs: Matrix, { columns }: Robinson): Generator<Smoothed> {
  const { greatest, octaves } = smootherRange(costs);
  for (const top of [greatest, greatest * Math.SQRT1_2])
    yield* smoothOver(costs, columns, { greatest: top, octaves }, true);
}

function describeFit(
  costs: Matrix,
  targets: Float64Array,
  estimator: Robinson,
  smoothed: Smoothed,
): Omit<SmootherFit, 'kernel' | 'model' | 'curve'> {
  const { bandwidth, logDensity } = smoothed;
  const { model, looFitted } = estimator.solve(smoothed);
  // Joining its own smoother draws an item's fit towards its target, by its share of the weight.
  const fitted = looFitted.map((loo, i) => {
    const ownShare = 1 / (1 + Math.exp(logDensity[i] + costs.values[i * costs.columns + i] / bandwidth));
    return loo + ownShare * (targets[i] - loo);
  });
  const rss = residualSquares(targets, fitted);
  return { bandwidth, rss, looRss: residualSquares(targets, looFitted), fitted, looFitted, ...model };
}

/** `row` is the first that has no finite cost, or negative if all have one. */
export function checkReached(row: number, names: readonly string[]): void {
  if (row < 0) return;
  throw new InputError(
    `${names[row]} has no neighbour at a finite distance, as no other diagram has the same number of essential bars; drop or cap them with the essential option`,
  );
}
