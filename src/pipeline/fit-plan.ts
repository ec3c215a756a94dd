// What `fit` is asked to do. Everything here is checked before any diagram or distance is computed.
import { randomLcg } from 'd3-random';
import { checkChoice, checkPositive, checkWhole, InputError } from '../core/errors.ts';
import { type DistanceMatrix, type DistanceSettings, distanceSettings } from '../distance/index.ts';
import { GEODESIC_KERNELS } from '../kernel/kernels/geodesic.ts';
import { KERNELS, type Kernel, type KernelParameters } from '../kernel/settings.ts';
import { REPAIRS, type Repair } from '../kernel/spectrum.ts';
import { type Dataset, MODELS, type ModelName } from '../learn/estimator.ts';
import { checkLinearTerms } from '../learn/estimators/robinson.ts';
import { type Labels, type Predictors, toDesign, toLabels, toNumbers } from '../learn/observations.ts';
import { SCHEMES, type Scheme, shuffled } from '../learn/selection/folds.ts';
import { hasLinearPart } from '../learn/selection/smoother.ts';
import type { Plan } from '../learn/selection/validate.ts';
import { indices } from '../learn/view.ts';
import type { DiagramOptions } from './diagrams.ts';

export interface FitOptions extends Predictors, DiagramOptions, Omit<KernelParameters, 'kernel'> {
  /** One for each input. Text makes it a classification. */
  readonly targets: ArrayLike<number> | readonly string[];
  /** Takes numeric targets as classes. */
  readonly classify?: boolean;
  /** Default: the best by validation; with covariates, `robinson`. */
  readonly model?: ModelName;
  /** A kernel, or several to choose from. Default: `gaussian` and `laplacian`. */
  readonly kernel?: Kernel | readonly Kernel[];
  /** These three are chosen by validation unless given. */
  readonly bandwidth?: number;
  readonly regularisation?: number;
  readonly neighbours?: number;
  /** How ridge regression and the SVM treat negative eigenvalues. Default: `flip`, which gives the Krein models. */
  readonly repair?: Repair;
  /** How many items Krein ridge compares the others with. Default: all, up to 2,000 items, and beyond that 500. */
  readonly landmarks?: number;
  /** Default: `plain` for a regression and `stratified` for a classification. */
  readonly validation?: Scheme;
  /** Default: 10, and 5 beyond 1,000 items. */
  readonly folds?: number;
  /** Decides the folds and the landmarks. Default: 1. */
  readonly seed?: number;
  /** The inputs' distances, if already computed: one matrix, or one for each homology dimension to choose from. */
  readonly distances?: DistanceMatrix | readonly DistanceMatrix[];
  /** What the model calls the targets and the groups. */
  readonly targetName?: string;
  readonly groupName?: string;
}

export interface FitPlan extends Plan {
  readonly data: Dataset;
  /** The targets, or their classes' codes. */
  readonly targets: Float64Array;
  readonly models: readonly ModelName[];
  readonly kernels: readonly Kernel[];
  /** The items that are the columns of the kernel matrices, unless all are. */
  readonly landmarks?: Int32Array;
}

const LEAST_ITEMS = 4;
const MOST_CLASSES = 200;
/** Beyond this, each fold's eigendecomposition would take longer than all the rest. */
const LARGE_ITEMS = 2000;
const DEFAULT_LANDMARKS = 500;
const MOST_FOR_TEN_FOLDS = 1000;
const MOST_RIDGE_REFERENCES = 8000;
/** Items in the two largest classes, which share a machine: when the SVM is one of the choices, and when asked for. */
const MOST_FOR_TRYING_SVM = 600;
const MOST_FOR_SVM = 3000;

export function planFit(names: readonly string[], options: FitOptions): FitPlan {
  if (names.length < LEAST_ITEMS) throw new InputError(`fit needs at least ${LEAST_ITEMS} items, not ${names.length}`);
  const classify = options.classify || typeof options.targets?.[0] === 'string';
  const classes = classify ? toClasses(options, names) : undefined;
  const targets = classes ? Float64Array.from(classes.codes) : toNumbers('target', options.targets, names);
  const outputs = classes?.levels.map((_, c) => targets.map((code) => +(code === c))) ?? [targets];
  const design = toDesign(options, names);
  const spectrum = checkChoice('repair', options.repair ?? 'flip', REPAIRS);
  const seed = checkWhole('seed', options.seed ?? 1, 0);
  const allowed = modelsFor(options, { classes, design });
  const landmarks = chooseLandmarks(names.length, allowed, options, seed);
  const columnOf = landmarks ? new Int32Array(names.length).fill(-1) : indices(names.length);
  for (const [column, item] of landmarks?.entries() ?? []) columnOf[item] = column;
  return {
    data: { outputs, classes, design, columnOf, spectrum },
    targets,
    models: landmarks ? ['krein-ridge'] : allowed,
    kernels: kernelsFor(options),
    landmarks,
    schemes: schemesFor(options.validation ?? (classes ? 'stratified' : 'plain'), design.groups),
    folds: checkWhole('folds', options.folds ?? (names.length > MOST_FOR_TEN_FOLDS ? 5 : 10), 2),
    seed,
  };
}

function toClasses({ targets, targetName = 'the target' }: FitOptions, names: readonly string[]): Labels {
  const classes = toLabels('target', targets, names);
  const { length } = classes.levels;
  if (length === 1)
    throw new InputError(`${targetName} is ${classes.levels[0]} for every item, so there is nothing to learn`);
  if (length === names.length) throw new InputError(`no two items have the same class in ${targetName}`);
  if (length > MOST_CLASSES)
    throw new InputError(`${targetName} has ${length} classes, and the limit is ${MOST_CLASSES}`);
  return classes;
}

function kernelsFor(options: FitOptions): Kernel[] {
  const fixed = options.bandwidth !== undefined && checkPositive('bandwidth', options.bandwidth) > 0;
  const given = [options.kernel ?? (fixed ? 'gaussian' : GEODESIC_KERNELS)].flat();
  const kernels = [...new Set(given)].map((kernel) => checkChoice('kernel', kernel, KERNELS));
  if (kernels.length === 0) throw new InputError('kernel must name at least one kernel');
  if (fixed && kernels.length > 1) throw new InputError('a bandwidth suits one kernel only, but several are named');
  if (
    options.model === 'knn' &&
    kernels.every((kernel) => kernel === 'scale-space' || kernel === 'weighted-gaussian')
  ) {
    throw new InputError(`knn needs a kernel that is a function of a distance, which ${kernels[0]} is not`);
  }
  for (const kernel of kernels) metricFor(kernel, options);
  return kernels;
}

/** A kernel's distance. When the sliced kernel is tried beside the geodesic ones, each takes its own options. */
export function metricFor(kernel: Kernel, options: FitOptions): DistanceSettings {
  const { metric, directions, dimensions, essential } = options;
  if (kernel === 'sliced') return distanceSettings({ metric: 'sliced', directions, dimensions, essential });
  return distanceSettings({ ...options, directions: metric === 'sliced' ? directions : undefined });
}

/** The models that suit the task and that use every setting given. */
function modelsFor(options: FitOptions, { classes, design }: Pick<Dataset, 'classes' | 'design'>): ModelName[] {
  const asked = options.model ?? (design.covariates.length > 0 ? 'robinson' : undefined);
  const sizes = classes?.levels.map((_, c) => classes.codes.filter((code) => code === c).length).sort((a, b) => b - a);
  const largestPair = sizes ? sizes[0] + sizes[1] : Infinity;
  if (asked === 'krein-svm' && !classes) throw new InputError('krein-svm classifies, but the target is numeric');
  if (asked === 'krein-svm' && largestPair > MOST_FOR_SVM) {
    throw new InputError(
      `krein-svm takes at most ${MOST_FOR_SVM} items in two classes, not ${largestPair}; use krein-ridge`,
    );
  }
  if (asked === 'robinson') {
    if (classes) throw new InputError('robinson, the one model that takes covariates, needs a numeric target');
    if (!hasLinearPart(design)) throw new InputError('robinson needs groups or covariates');
    checkLinearTerms(design);
  }
  if (options.regularisation !== undefined) checkPositive('regularisation', options.regularisation);
  if (options.neighbours !== undefined) checkWhole('neighbours', options.neighbours, 1);
  let models = asked
    ? [checkChoice('model', asked, MODELS)]
    : MODELS.filter((model) => model !== 'robinson' && (model !== 'krein-svm' || largestPair <= MOST_FOR_TRYING_SVM));
  const users: [setting: string, given: unknown, models: ModelName[]][] = [
    ['covariates', design.covariates[0], ['robinson']],
    ['neighbours', options.neighbours, ['knn']],
    ['landmarks', options.landmarks, ['krein-ridge']],
    ['regularisation', options.regularisation, ['krein-ridge', 'krein-svm']],
    ['repair', options.repair, ['krein-ridge', 'krein-svm']],
    ['bandwidth', options.bandwidth, MODELS.filter((model) => model !== 'knn')],
  ];
  for (const [setting, given, using] of users) {
    if (given === undefined) continue;
    const kept = models.filter((model) => using.includes(model));
    if (kept.length === 0) throw new InputError(`${setting} is a setting of ${using.join(', ')}, not of ${models[0]}`);
    models = kept;
  }
  return models;
}

function chooseLandmarks(
  count: number,
  models: readonly ModelName[],
  options: FitOptions,
  seed: number,
): Int32Array | undefined {
  if (!models.includes('krein-ridge')) return undefined;
  const wanted = checkWhole('landmarks', options.landmarks ?? (count > LARGE_ITEMS ? DEFAULT_LANDMARKS : count), 2);
  if (Math.min(wanted, count) > MOST_RIDGE_REFERENCES) {
    throw new InputError(`landmarks must be at most ${MOST_RIDGE_REFERENCES}, not ${wanted}`);
  }
  if (wanted >= count) return undefined;
  if (options.repair === 'shift') {
    throw new InputError(`the shift repair needs every item as a landmark; set landmarks to ${count}, or clip or flip`);
  }
  // The folds are drawn from the seed itself, and must not follow the same order.
  return shuffled(indices(count), randomLcg(seed + 2 ** 30))
    .slice(0, wanted)
    .sort();
}

function schemesFor(scheme: Scheme, groups: Labels | undefined): Scheme[] {
  const grouped = (groups?.levels.length ?? 0) > 1;
  if (checkChoice('validation', scheme, SCHEMES) !== 'group') return grouped ? [scheme, 'group'] : [scheme];
  if (!grouped) throw new InputError('validation by group needs at least two groups');
  return [scheme];
}
