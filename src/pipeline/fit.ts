import { COMPUTE_OPTIONS, type Context, withContext } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { checkOptions, givenNames, pick } from '../core/options.ts';
import { readingOf } from '../core/reading.ts';
import { listOf } from '../core/text.ts';
import { kernelDefinition } from '../kernel/settings.ts';
import { heldOutMeans } from '../learn/baseline.ts';
import { domainRadius, nearestOthers } from '../learn/conformal.ts';
import { decide, estimatorDefinition } from '../learn/estimator.ts';
import { checkReached, type Labels, rowNamesOf } from '../learn/observations.ts';
import { type View, viewOf } from '../learn/selection/candidate.ts';
import type { Folding, Scheme } from '../learn/selection/folds.ts';
import { type HeldOut, trainAndValidate } from '../learn/selection/validate.ts';
import { KernelBlock } from '../learn/view.ts';
import { residualSquares } from '../numeric/statistics.ts';
import { usefulDimensions } from '../persistence/diagrams.ts';
import { DiagramSet } from './diagram-set.ts';
import { type Input, isRaw, namesOf, sampleOf, trainingDiagrams } from './diagrams.ts';
import { covariateRanges } from './domain.ts';
import { FIT_OPTIONS, type FitOptions, type FitPlan, kernelsFor, LEARNING_OPTIONS, planFit } from './fit-plan.ts';
import { decideHoldingOut, fewestLeft, type HoldingOut } from './holding-out.ts';
import type { ItemSet } from './item-set.ts';
import { checkKnownDistances, kernelsToTry, knownSettings, usesDistances } from './known-distances.ts';
import { MatrixSet } from './matrix-set.ts';
import type { AnyModel, Model, Score, Validation } from './model.ts';
import {
  hasNegative,
  type MatrixInput,
  PRECOMPUTED_KINDS,
  type PrecomputedKind,
  trainingMatrix,
} from './precomputed.ts';

/** Chooses homology dimensions, a kernel and a model by validation, fits it, and scores that whole procedure. */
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

async function fitInputs(context: Context, inputs: readonly Input[], given: FitOptions): Promise<AnyModel> {
  const names = kernelsFor(given);
  const known = [given.distances ?? []].flat();
  const options = { ...given, ...knownSettings(known, given) };
  const kernels = kernelsToTry(names, given, known);
  if (known.length > 0 && !names.some((kernel) => usesDistances(kernel, options))) {
    throw new InputError(`the given distances do not apply to the ${listOf(names)} kernel`);
  }
  const onlySums = names.every((kernel) => kernelDefinition(kernel).form === 'sum');
  const lacks = onlySums ? { ranks: `a kernel that is a function of a distance, which ${names[0]} is not` } : {};
  const plan = planFit(namesOf(inputs), given, lacks);
  const raw = inputs.every((input) => isRaw(input, options)) ? inputs.map(sampleOf) : undefined;
  const dimensions = options.dimensions ?? (raw && known.length === 0 ? usefulDimensions(raw, options) : undefined);
  const diagrams = await trainingDiagrams(context, raw ?? inputs, { ...options, dimensions });
  for (const matrix of known) checkKnownDistances(matrix, diagrams);
  // A grid that is given is for all the channels together.
  const choose = options.channels || options.ranges ? 'nothing' : options.dimensions ? 'names' : 'channels';
  const items = new DiagramSet(context, diagrams, { kernels, known, choose, landmarks: plan.landmarks });
  const pointDimensions = new Set(raw?.map((sample) => (sample.kind === 'points' ? sample.dimension : undefined)));
  return {
    ...(await fitItems(context, items, plan, options)),
    reading: readingOf(inputs),
    pointDimension: pointDimensions.size === 1 ? [...pointDimensions][0] : undefined,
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
  return fitItems(context, new MatrixSet(matrix, kind, kernelsFor(options), plan.landmarks), plan, options);
}

async function fitItems(context: Context, items: ItemSet, plan: FitPlan, options: FitOptions): Promise<AnyModel> {
  const { data, models, landmarks, folds, seed } = plan;
  const { names } = items;
  const holding = await decideHoldingOut(context, items, data, options.validation);
  if (fewestLeft(holding.twins) < 2) {
    throw new InputError(
      `${names.length - fewestLeft(holding.twins)} of the ${names.length} items are equal, which leaves too few to learn from`,
    );
  }
  const schemes = schemesFor(context, plan, holding, options.validation);
  const foldings = schemes.map((scheme) => foldingFor(plan, holding, scheme));
  const skipped = holding.byGroup ? schemes.indexOf('group') : 0;
  const candidates = await items.candidates();
  const views: View[] = [];
  for (const candidate of candidates) views.push(await viewOf(candidate, options.bandwidth));
  const selection = { ...data, ...pick(options, ['regularisation', 'neighbours']), models, views };
  const trained = await trainAndValidate(context, selection, { foldings, skipped, folds, seed });

  const { choice, estimator } = trained;
  const { settings } = candidates[choice.view];
  const { uses, options: own = {} } = estimatorDefinition(choice.model);
  const [units] = foldings[skipped].units;
  const distances = KernelBlock.whole(await items.domainDistances(settings));
  const nearest = nearestOthers(distances, units, landmarks?.map((item) => units[item]) ?? units);
  if (uses !== 'machine' && options.model) checkReached(nearest.indexOf(Infinity), names);
  const [validation, groupValidation] = trained.heldOut.map((result, k) =>
    scoreHeldOut(plan, schemes[skipped + k], result),
  );
  const { elements, ...record } = items.record(settings, trained.references);
  return {
    ...pick(options, ['targetName', 'groupName']),
    classes: data.classes?.levels,
    names,
    targets: plan.targets,
    ...record,
    kernel: { ...settings, bandwidth: choice.bandwidth, ...(own.repair && { repair: data.spectrum }) },
    estimator,
    regularisation: own.regularisation && choice.setting,
    domain: { radius: domainRadius(nearest), covariates: covariateRanges(data.design), elements },
    seed,
    validation,
    groupValidation: holding.byGroup && holding.families ? validation : groupValidation,
    ...(holding.repeats > 0 && { repeats: holding.repeats }),
    ...(holding.families && { families: true }),
  };
}

/** With groups, the last holds them out whole. */
function schemesFor({ onWarning }: Context, { data }: FitPlan, holding: HoldingOut, asked?: Scheme): Scheme[] {
  if (asked === 'group') return [asked];
  const scheme = asked ?? (data.classes ? 'stratified' : 'plain');
  if (holding.wholeGroups) return [scheme, 'group'];
  if (data.design.groups) onWarning('there is no score for whole groups, since holding one out leaves too few items');
  return [scheme];
}

function foldingFor({ targets }: FitPlan, { twins, wholeGroups }: HoldingOut, scheme: Scheme): Folding {
  if (scheme === 'group' && wholeGroups) return { units: [wholeGroups, twins] };
  return { units: [twins], strata: scheme === 'stratified' ? targets : undefined };
}

function scoreHeldOut({ data, targets }: FitPlan, scheme: Scheme, { splits, predictions }: HeldOut): Validation {
  const score = (predicted: Float64Array): Score =>
    data.classes
      ? { accuracy: predicted.filter((code, i) => code === targets[i]).length / targets.length }
      : { rss: residualSquares(targets, predicted) };
  const foldOf = new Int32Array(targets.length);
  for (const [fold, { test }] of splits.entries()) for (const item of test) foldOf[item] = fold;
  const baseline = (folds?: Int32Array, groups?: Labels): Score =>
    score(decide(data.outputs.map((output) => heldOutMeans(output, folds, groups))));
  const name = data.classes ? 'commonest class' : 'mean';
  // Holding items out makes their class the rarer one, so a fold's commonest class would be too easy to beat.
  const baselines = [{ name, ...baseline(data.classes ? undefined : foldOf) }];
  const { groups } = data.design;
  if (groups && scheme !== 'group') baselines.unshift({ name: `group ${name}`, ...baseline(foldOf, groups) });
  return { scheme, folds: splits.length, ...score(predictions), baselines, predictions };
}
