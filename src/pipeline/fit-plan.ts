// What `fit` is asked to do. Everything here is checked before any diagram or distance is computed.
import { randomLcg } from 'd3-random';
import { checkChoice, checkPositive, checkWhole, InputError } from '../core/errors.ts';
import { givenNames, pick } from '../core/options.ts';
import { SELECT_OPTIONS } from '../diagram/select.ts';
import type { DistanceMatrix } from '../distance/index.ts';
import { GEODESIC_KERNELS } from '../kernel/kernels/geodesic.ts';
import { KERNEL_OWN_OPTIONS, type Kernel, type KernelOwnOptions, kernelList } from '../kernel/settings.ts';
import type { EstimatorDefinition, EstimatorOptions } from '../learn/definition.ts';
import {
  ESTIMATOR_DEFINITIONS,
  ESTIMATOR_OPTIONS,
  estimatorDefinition,
  MODELS,
  type ModelChoice,
  type ModelName,
} from '../learn/estimator.ts';
import {
  type Labels,
  PREDICTOR_OPTIONS,
  type Predictors,
  toDesign,
  toLabels,
  toNumbers,
} from '../learn/observations.ts';
import { SCHEMES, type Scheme, shuffled } from '../learn/selection/folds.ts';
import type { LearningData, LearningTask } from '../learn/training.ts';
import { indices } from '../learn/view.ts';
import { DIAGRAM_OPTIONS, type DiagramOptions } from './diagrams.ts';
import type { PrecomputedKind } from './precomputed.ts';

export interface FitOptions extends Predictors, DiagramOptions, KernelOwnOptions, EstimatorOptions {
  /** One for each input. Text makes it a classification. */
  readonly targets: ArrayLike<number> | readonly string[];
  /** Takes numeric targets as classes. */
  readonly classify?: boolean;
  /** Treats the classes as equally common, and so finds more of a rare one. For `mixture`. */
  readonly balance?: boolean;
  /** Takes each element's number of atoms as a covariate. A `mixture` always has those. */
  readonly elementCounts?: boolean;
  /** Default: `mixture` or, given a kernel, distances or a setting of another model, `best-single`. */
  readonly model?: ModelChoice;
  /** A kernel, or several to choose from. Default: `gaussian` and `laplacian`. */
  readonly kernel?: Kernel | readonly Kernel[];
  /** Default: chosen by validation. */
  readonly bandwidth?: number;
  /** Default: `group` if the groups are families of near twins; else `plain`, or `stratified` for classes. */
  readonly validation?: Scheme;
  /** Their number, or each item's fold. Default: 10, and 5 beyond 1,000 items. */
  readonly folds?: number | readonly (string | number)[];
  /** Decides the folds and the landmarks. Default: 1. */
  readonly seed?: number;
  /** The inputs' distances, if already computed: one matrix, or one for each homology dimension to choose from. */
  readonly distances?: DistanceMatrix | readonly DistanceMatrix[];
  /** What the model calls the targets and the groups. */
  readonly targetName?: string;
  readonly groupName?: string;
  /** The input is the user's own matrix of this kind, among the training items. */
  readonly precomputed?: PrecomputedKind;
}

/** The options that apply to a precomputed matrix too, but for the compute options. */
export const LEARNING_OPTIONS = /* @__PURE__ */ (() =>
  [
    'targets',
    'classify',
    'balance',
    'model',
    'kernel',
    'bandwidth',
    ...(Object.keys(ESTIMATOR_OPTIONS) as (keyof EstimatorOptions)[]),
    'validation',
    'folds',
    'seed',
    'targetName',
    'groupName',
    'precomputed',
    ...PREDICTOR_OPTIONS,
  ] as const)();
export const FIT_OPTIONS = /* @__PURE__ */ (() =>
  [...LEARNING_OPTIONS, 'distances', 'elementCounts', ...KERNEL_OWN_OPTIONS, ...DIAGRAM_OPTIONS] as const)();

export interface FitPlan {
  readonly data: LearningData;
  /** The targets, or their classes' codes. */
  readonly targets: Float64Array;
  /** Those to choose among. Empty for a mixture. */
  readonly models: readonly ModelName[];
  readonly balance: boolean;
  readonly givenFolds?: Labels;
  /** The items that are the columns of the kernel matrices, unless all are. */
  readonly landmarks?: Int32Array;
  readonly folds: number;
  readonly seed: number;
}

/** For each way of using a kernel that the ones at hand do not allow, what an estimator would need. */
export type KernelLacks = Partial<Record<EstimatorDefinition['uses'], string>>;

const LEAST_ITEMS = 4;
const MOST_CLASSES = 200;
/** Beyond this, each fold's eigendecomposition would take longer than all the rest. */
const LARGE_ITEMS = 2000;
const DEFAULT_LANDMARKS = 500;
/** A mixture keeps about ten matrices of items × landmarks, so very many items get fewer. */
const MIXTURE_LANDMARKS = { most: 1500, least: 300, entries: 1.2e7 };
const MOST_FOR_TEN_FOLDS = 1000;
const MOST_REFERENCES = 8000;

/** Whether the model is a mixture. Refuses a setting that the one asked for would ignore. */
export function isMixture(options: FitOptions): boolean {
  const model = options.model === undefined ? undefined : checkChoice('model', options.model, MODELS);
  const shared = [...SELECT_OPTIONS, 'landmarks'];
  const own = [
    'kernel',
    'bandwidth',
    'distances',
    'precomputed',
    ...Object.keys(ESTIMATOR_OPTIONS),
    ...KERNEL_OWN_OPTIONS,
  ];
  const distances = [options.distances ?? []].flat()[0];
  const other = givenNames({ ...options, distances }).find((name) => own.includes(name) && !shared.includes(name));
  if (model === 'mixture' && other)
    throw new InputError(`${other} does not apply to the mixture, which has its own kernels`);
  return model ? model === 'mixture' : !other;
}

export function planFit(names: readonly string[], options: FitOptions, lacks: KernelLacks = {}): FitPlan {
  if (names.length < LEAST_ITEMS) throw new InputError(`fit needs at least ${LEAST_ITEMS} items, not ${names.length}`);
  const classify =
    checkChoice('classify', options.classify ?? false, [true, false]) || typeof options.targets?.[0] === 'string';
  const classes = classify ? toClasses(options, names) : undefined;
  const targets = classes ? Float64Array.from(classes.codes) : toNumbers('target', options.targets, names);
  const outputs = classes?.levels.map((_, c) => targets.map((code) => +(code === c))) ?? [targets];
  const task = { outputs, classes, design: toDesign(options, names) };
  if (options.validation !== undefined) checkChoice('validation', options.validation, SCHEMES);
  if (options.validation === 'group' && !task.design.groups) {
    throw new InputError('validation by group needs at least two groups');
  }
  const seed = checkWhole('seed', options.seed ?? 1, 0);
  const mixture = isMixture(options);
  const balance = checkChoice('balance', options.balance ?? false, [true, false]);
  if (balance && !(classes && mixture)) {
    throw new InputError(
      `balance applies only to ${classes ? 'the mixture model' : 'classes, and the target is numeric'}`,
    );
  }
  const givenFolds = typeof options.folds === 'object' ? toLabels('fold', options.folds, names) : undefined;
  if (givenFolds && options.validation) throw new InputError('validation does not apply when the folds are given');
  const allowed = mixture ? [] : estimatorsFor(task, options, lacks);
  const withLandmarks = allowed.filter((estimator) => estimator.options?.landmarks);
  const landmarks = mixture || withLandmarks.length > 0 ? chooseLandmarks(names.length, options, seed) : undefined;
  const columnOf = landmarks ? new Int32Array(names.length).fill(-1) : indices(names.length);
  for (const [column, item] of landmarks?.entries() ?? []) columnOf[item] = column;
  return {
    data: { ...task, columnOf, spectrum: options.repair ?? 'flip' },
    targets,
    models: (landmarks ? withLandmarks : allowed).map(({ name }) => name),
    landmarks,
    balance,
    givenFolds,
    folds: checkWhole(
      'folds',
      (givenFolds ? undefined : (options.folds as number)) ?? (names.length > MOST_FOR_TEN_FOLDS ? 5 : 10),
      2,
    ),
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

export function kernelsFor({ kernel, bandwidth }: Pick<FitOptions, 'kernel' | 'bandwidth'>): Kernel[] {
  if (String(kernel) === 'precomputed') throw new InputError('for a Gram matrix of your own, set precomputed to gram');
  if (bandwidth === undefined) return kernelList(kernel ?? GEODESIC_KERNELS);
  checkPositive('bandwidth', bandwidth);
  const kernels = kernelList(kernel ?? 'gaussian');
  if (kernels.length > 1) throw new InputError('a bandwidth suits one kernel only, but several are named');
  return kernels;
}

/** The estimators that suit the task and the kernels, and that use every setting given. */
function estimatorsFor(task: LearningTask, options: FitOptions, lacks: KernelLacks): EstimatorDefinition<ModelName>[] {
  const settings = pick(options, Object.keys(ESTIMATOR_OPTIONS) as (keyof EstimatorOptions)[]);
  checkSettings(settings, task.outputs[0].length);
  const named = options.model === 'best-single' ? undefined : (options.model as ModelName | undefined);
  let estimators = named
    ? [estimatorDefinition(named)]
    : ESTIMATOR_DEFINITIONS.filter((estimator) => estimator.triedUnasked?.(task) ?? true);
  // Any other model of a number is fitted after a line on the covariates.
  const isFree = !named && givenNames(settings).length === 0;
  const covariates = isFree || task.classes ? task.design.covariates[0] : undefined;
  if (covariates && task.classes) throw new InputError('with classes, only the mixture model takes covariates');
  for (const setting of givenNames({ covariates, ...settings, bandwidth: options.bandwidth })) {
    const takes = ({ takesCovariates, uses, options = {} }: EstimatorDefinition): boolean =>
      setting === 'covariates' ? !!takesCovariates : setting === 'bandwidth' ? uses !== 'ranks' : setting in options;
    if (!estimators.some(takes)) {
      const users = ESTIMATOR_DEFINITIONS.filter(takes).map(({ name }) => name);
      throw new InputError(`${setting} is a setting of ${users.join(', ')}, not of ${estimators[0].name}`);
    }
    estimators = estimators.filter(takes);
  }
  const usable = estimators.filter(({ uses }) => !lacks[uses]);
  if (usable.length === 0) throw new InputError(`${estimators[0].name} needs ${lacks[estimators[0].uses]}`);
  for (const estimator of usable) estimator.check?.(task);
  return usable;
}

function checkSettings(settings: EstimatorOptions, items: number): void {
  for (const [name, value] of Object.entries(settings)) {
    const { type } = ESTIMATOR_OPTIONS[name as keyof EstimatorOptions];
    if (typeof type !== 'string') checkChoice(name, value, type);
    else if (type === 'whole') checkWhole(name, value, 1);
    else checkPositive(name, value);
  }
  if ((settings.neighbours ?? 0) >= items) {
    throw new InputError(`neighbours must be fewer than the ${items} items, not ${settings.neighbours}`);
  }
}

function chooseLandmarks(count: number, options: FitOptions, seed: number): Int32Array | undefined {
  const { most, least, entries } = MIXTURE_LANDMARKS;
  const usual = isMixture(options) ? Math.min(most, Math.max(least, Math.floor(entries / count))) : DEFAULT_LANDMARKS;
  const wanted = checkWhole('landmarks', options.landmarks ?? (count > LARGE_ITEMS ? usual : count), 2);
  if (Math.min(wanted, count) > MOST_REFERENCES) {
    throw new InputError(`landmarks must be at most ${MOST_REFERENCES}, not ${wanted}`);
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
