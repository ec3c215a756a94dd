import { COMPUTE_OPTIONS, type Context, withContext } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { checkOptions, givenNames, pick } from '../core/options.ts';
import { readingOf } from '../core/reading.ts';
import { listOf } from '../core/text.ts';
import { SELECT_OPTIONS } from '../diagram/select.ts';
import { kernelDefinition } from '../kernel/settings.ts';
import { rowNamesOf } from '../learn/observations.ts';
import { channelDiagrams, defaultChannels } from '../persistence/channels.ts';
import type { Sample } from '../persistence/sample.ts';
import { usefulDimensions } from '../persistence/useful-dimensions.ts';
import { DiagramSet } from './diagram-set.ts';
import { type Input, isRaw, namesOf, sampleOf, trainingDiagrams } from './diagrams.ts';
import { elementCounts } from './domain.ts';
import { fitItems } from './fit-items.ts';
import {
  FIT_OPTIONS,
  type FitOptions,
  type FitPlan,
  isMixture,
  kernelsFor,
  LEARNING_OPTIONS,
  planFit,
} from './fit-plan.ts';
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

const MOST_VALUES_OF_CLASSES = 6;

function suggestClasses({ onWarning }: Context, { data, targets }: FitPlan, { classify }: FitOptions): void {
  const { size } = new Set(targets);
  if (data.classes || classify === false || size < 2 || size > MOST_VALUES_OF_CLASSES) return;
  if (targets.length < 3 * size || !targets.every(Number.isInteger)) return;
  onWarning(`the target has only ${size} values, all whole, and is taken as a number; for classes, give --classify`);
}
