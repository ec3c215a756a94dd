import { COMPUTE_OPTIONS, type Context, withContext } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { checkOptions, givenNames, pick } from '../core/options.ts';
import { readingOf } from '../core/reading.ts';
import { formatScore, listOf } from '../core/text.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { SELECT_OPTIONS } from '../diagram/select.ts';
import { kernelDefinition } from '../kernel/settings.ts';
import { domainRadius, nearestOthers } from '../learn/conformal.ts';
import { estimatorDefinition } from '../learn/estimator.ts';
import { checkReached, rowNamesOf } from '../learn/observations.ts';
import { type View, viewOf } from '../learn/selection/candidate.ts';
import { runRounds } from '../learn/selection/rounds.ts';
import type { Choice } from '../learn/selection/select.ts';
import { type SingleSetup, type Trained, validationTask } from '../learn/selection/validate.ts';
import { KernelBlock, matricesOf } from '../learn/view.ts';
import { channelDiagrams, defaultChannels } from '../persistence/channels.ts';
import { usefulDimensions } from '../persistence/diagrams.ts';
import type { Sample } from '../persistence/sample.ts';
import { DiagramSet } from './diagram-set.ts';
import { type Input, isRaw, namesOf, sampleOf, trainingDiagrams } from './diagrams.ts';
import { covariateRanges, elementCounts } from './domain.ts';
import {
  FIT_OPTIONS,
  type FitOptions,
  type FitPlan,
  isMixture,
  kernelsFor,
  LEARNING_OPTIONS,
  planFit,
} from './fit-plan.ts';
import type { ItemSet } from './item-set.ts';
import { checkKnownDistances, kernelsToTry, knownSettings, usesDistances } from './known-distances.ts';
import { MatrixSet } from './matrix-set.ts';
import type { AnyModel, Model } from './model.ts';
import {
  hasNegative,
  type MatrixInput,
  PRECOMPUTED_KINDS,
  type PrecomputedKind,
  trainingMatrix,
} from './precomputed.ts';
import { foldsFor, holdingFor, scoreFolds } from './validation.ts';

/** Fits a mixture of kernels, or chooses one kernel and an estimator, and scores that whole procedure. */
export function fit(
  matrix: MatrixInput,
  options: FitOptions & { readonly precomputed: PrecomputedKind },
): Promise<AnyModel>;
export function fit(inputs: readonly Input[], options: FitOptions): Promise<Model>;
export function fit(inputs: readonly Input[] | MatrixInput, options: FitOptions): Promise<AnyModel> {
  return withContext(options, (context) => {
    checkOptions('fit', options, FIT_OPTIONS);
    return options.precomputed === undefined
      ? fitInputs(context, inputs as readonly Input[], options)
      : fitMatrix(
          context,
          inputs as MatrixInput,
          checkChoice('precomputed', options.precomputed, PRECOMPUTED_KINDS),
          options,
        );
  });
}

async function fitInputs(context: Context, inputs: readonly Input[], options: FitOptions): Promise<AnyModel> {
  const names = namesOf(inputs);
  const plan = isMixture(options) ? planFit(names, options) : undefined;
  if (plan) suggestClasses(context, plan, options);
  const raw = inputs.every((input) => isRaw(input, options)) ? inputs.map(sampleOf) : undefined;
  const model = plan
    ? await (await import('./fit-mixture.ts')).fitMixture(context, inputs, raw, plan, options)
    : await fitSingle(context, inputs, raw, options);
  const pointDimensions = new Set(raw?.map((sample) => (sample.kind === 'points' ? sample.dimension : undefined)));
  return {
    ...model,
    reading: readingOf(inputs),
    pointDimension: pointDimensions.size === 1 ? [...pointDimensions][0] : undefined,
  };
}

async function fitSingle(
  context: Context,
  inputs: readonly Input[],
  raw: readonly Sample[] | undefined,
  given: FitOptions,
): Promise<AnyModel> {
  const names = kernelsFor(given);
  const known = [given.distances ?? []].flat();
  const options = { ...given, ...knownSettings(known, given) };
  const kernels = kernelsToTry(names, given, known);
  if (known.length > 0 && !names.some((kernel) => usesDistances(kernel, options))) {
    throw new InputError(`the given distances do not apply to the ${listOf(names)} kernel`);
  }
  const onlySums = names.every((kernel) => kernelDefinition(kernel).form === 'sum');
  const lacks = onlySums ? { ranks: `a kernel that is a function of a distance, which ${names[0]} is not` } : {};
  const counted = checkChoice('elementCounts', given.elementCounts ?? false, [true, false]);
  const planWith = (counts?: FitOptions['covariates']): FitPlan =>
    planFit(namesOf(inputs), { ...given, covariates: { ...given.covariates, ...counts } }, lacks);
  const early = counted ? undefined : planWith();
  const dimensions = options.dimensions ?? (raw && known.length === 0 ? usefulDimensions(raw, options) : undefined);
  const recipes = raw && options.channels ? await defaultChannels(raw, options) : undefined;
  const computed = raw && recipes ? await channelDiagrams(context, raw, recipes, options) : undefined;
  const diagrams = await trainingDiagrams(
    context,
    computed ?? raw ?? inputs,
    computed ? pick(options, SELECT_OPTIONS) : { ...options, dimensions },
  );
  const counts = counted ? elementCounts(diagrams) : {};
  if (!counts) throw new InputError('element counts need molecules, and diagram files do not record their elements');
  const plan = early ?? planWith(counts);
  suggestClasses(context, plan, given);
  for (const matrix of known) checkKnownDistances(matrix, diagrams);
  // A grid that is given is for all the channels together.
  const choose = options.channels || options.ranges ? 'nothing' : options.dimensions ? 'names' : 'channels';
  const items = new DiagramSet(context, diagrams, { kernels, known, choose, landmarks: plan.landmarks });
  return {
    ...(await fitItems(context, items, plan, options, diagrams)),
    ...(recipes && { recipes }),
    ...(counted && { elementCounts: true }),
  };
}

function fitMatrix(
  context: Context,
  input: MatrixInput,
  kind: PrecomputedKind,
  options: FitOptions,
): Promise<AnyModel> {
  const applies = (name: string): boolean =>
    [...LEARNING_OPTIONS, ...COMPUTE_OPTIONS].some((own) => own === name) &&
    (kind === 'distances' || (name !== 'kernel' && name !== 'bandwidth'));
  const idle = givenNames(options).find((name) => !applies(name));
  if (idle)
    throw new InputError(`${idle} does not apply to a precomputed ${kind === 'gram' ? 'Gram' : 'distance'} matrix`);
  const matrix = trainingMatrix(input, kind);
  const lacks = kind === 'gram' && {
    ranks: 'distances, and this is a Gram matrix',
    smoother: hasNegative(matrix) ? 'kernel values that can be weights, and some of these are negative' : undefined,
  };
  const plan = planFit(rowNamesOf(matrix), options, lacks || {});
  suggestClasses(context, plan, options);
  return fitItems(context, new MatrixSet(matrix, kind, kernelsFor(options), plan.landmarks), plan, options);
}

async function fitItems(
  context: Context,
  items: ItemSet,
  plan: FitPlan,
  options: FitOptions,
  diagrams: readonly Diagram[] = [],
): Promise<AnyModel> {
  const { data, models, landmarks } = plan;
  const { names } = items;
  const folds = foldsFor(context, plan, await holdingFor(context, items, plan, options.validation), options.validation);
  const candidates = await items.candidates();
  const views: View[] = [];
  for (const candidate of candidates) views.push(await viewOf(candidate, options.bandwidth));
  const afterLine = data.design.covariates.length > 0 && !estimatorDefinition(models[0]).takesCovariates;
  const setup = { ...data, ...pick(options, ['regularisation', 'neighbours']), models, views, afterLine };
  const matrices = new Set(views.flatMap(({ source }) => matricesOf(source)));
  const bytes = [...matrices].reduce((sum, { values }) => sum + values.byteLength, 0);
  const { final, heldOut } = await runRounds<SingleSetup, Trained>(
    context,
    { task: validationTask, setup, bytes },
    folds,
  );

  const { choice, estimator, line } = final;
  const { settings } = candidates[choice.view];
  const { uses, options: own = {} } = estimatorDefinition(choice.model);
  const [units] = folds.foldings[folds.skipped].units;
  const distances = KernelBlock.whole(await items.domainDistances(settings));
  const nearest = nearestOthers(distances, units, landmarks?.map((item) => units[item]) ?? units);
  if (uses !== 'machine' && options.model === choice.model) checkReached(nearest.indexOf(Infinity), names);
  warnOfEdges(context, setup, choice);
  const { elements, ...record } = items.record(settings, final.references);
  return {
    ...scoreFolds(context, plan, folds, heldOut, diagrams, options),
    names,
    ...record,
    kernel: { ...settings, bandwidth: choice.bandwidth, ...(own.repair && { repair: data.spectrum }) },
    estimator,
    ...(line && { line }),
    regularisation: own.regularisation && choice.setting,
    domain: { radius: domainRadius(nearest), covariates: covariateRanges(data.design), elements },
  };
}

function warnOfEdges({ onWarning }: Context, setup: SingleSetup, { view, model, bandwidth, setting }: Choice): void {
  const { uses, options = {}, settings } = estimatorDefinition(model);
  const check = (name: string, value: number, tried: readonly number[] = []): void => {
    const edge = value <= Math.min(...tried) ? 'lower' : value >= Math.max(...tried) && 'upper';
    // There cannot be fewer neighbours than one.
    if (!edge || tried.length < 2 || (name === 'neighbours' && value === 1)) return;
    onWarning(`${name} ended at ${formatScore(value, 3)}, the ${edge} edge of its range; a value beyond may do better`);
  };
  if (uses !== 'ranks') check('bandwidth', bandwidth, setup.views[view].bandwidths);
  check(options.neighbours ? 'neighbours' : 'regularisation', setting, settings?.(setup, setup.columnOf.length));
}

const MOST_VALUES_OF_CLASSES = 6;

function suggestClasses({ onWarning }: Context, { data, targets }: FitPlan, { classify }: FitOptions): void {
  const { size } = new Set(targets);
  if (data.classes || classify === false || size < 2 || size > MOST_VALUES_OF_CLASSES) return;
  if (targets.length < 3 * size || !targets.every(Number.isInteger)) return;
  onWarning(`the target has only ${size} values, all whole, and is taken as a number; for classes, give --classify`);
}
