// One smoother, from distances that are already computed.
import { checkChoice, checkPositive, InputError } from '../../core/errors.ts';
import type { Matrix } from '../../core/matrix.ts';
import { checkOptions } from '../../core/options.ts';
import { GEODESIC_KERNELS, type GeodesicKernel } from '../../kernel/kernels/geodesic.ts';
import { type CostRows, squaredRows } from '../cost-rows.ts';
import { predictPartiallyLinear, robinson } from '../estimators/robinson.ts';
import {
  checkDistances,
  checkReached,
  hasLinearPart,
  PREDICTOR_OPTIONS,
  type Predictors,
  rowNamesOf,
  toDesign,
  toLabels,
  toNumbers,
} from '../observations.ts';
import { LeaveOneOut, SMOOTHERS, type SmootherFit, type SmootherName } from './leave-one-out.ts';
import { coincidentUnits, joinUnits, orSingles } from './units.ts';

export interface SmootherOptions extends Predictors {
  readonly targets: ArrayLike<number>;
  /** Default: `gaussian`. */
  readonly kernel?: GeodesicKernel;
  /** Default: `robinson` if there are groups or covariates, else `nadaraya-watson`, which ignores them. */
  readonly model?: SmootherName;
  /** Default: the one with the least leave-one-out error. */
  readonly bandwidth?: number;
  /** A label for each item. Items that share one are left out together, as those at distance 0 always are. */
  readonly families?: readonly (string | number)[];
}

/** Fits the Nadaraya-Watson or Robinson estimator to the distances among the training items. */
export function fitSmoother(distances: Matrix, options: SmootherOptions): SmootherFit<GeodesicKernel> {
  checkOptions('fitSmoother', options, ['targets', 'kernel', 'model', 'bandwidth', 'families', ...PREDICTOR_OPTIONS]);
  checkDistances(distances, distances.rows);
  const names = rowNamesOf(distances);
  if (names.length < 2) throw new InputError(`regression needs at least 2 items, not ${names.length}`);
  const targets = toNumbers('target', options.targets, names);
  const design = toDesign(options, names);
  const { kernel = 'gaussian', model = hasLinearPart(design) ? 'robinson' : 'nadaraya-watson', families } = options;
  if (checkChoice('model', model, SMOOTHERS) === robinson.name) robinson.check?.({ outputs: [targets], design });
  const twins = coincidentUnits(distances);
  const units = orSingles(families ? joinUnits(twins, toLabels('family', families, names).codes) : twins);
  const scorer = new LeaveOneOut(costRows(distances, kernel), { models: [model], names, targets, design, units });
  const { bandwidth } = options;
  const [fit] = bandwidth === undefined ? scorer.search() : scorer.at(checkPositive('bandwidth', bandwidth));
  return { kernel, ...fit };
}

/** Predicts new items from their distances to the training items, one new item a row. */
export function predictSmoother(
  fit: SmootherFit<GeodesicKernel>,
  distances: Matrix,
  predictors: Predictors = {},
): Float64Array {
  checkOptions('predictSmoother', predictors, PREDICTOR_OPTIONS);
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
  const predictions = predictPartiallyLinear(fit, costRows(distances, fit.kernel), fit.bandwidth, design);
  checkReached(predictions.findIndex(Number.isNaN), names);
  return predictions;
}

function costRows(distances: Matrix, kernel: GeodesicKernel): CostRows {
  return checkChoice('kernel', kernel, GEODESIC_KERNELS) === 'gaussian' ? squaredRows(distances) : distances;
}
