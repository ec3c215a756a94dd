import { type Context, withContext } from '../compute/context.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { commonFiltration, selectBars } from '../diagram/select.ts';
import type { DistanceMatrix } from '../distance/index.ts';
import { heldOutBaseline } from '../learn/baseline.ts';
import { domainRadius, nearestOthers } from '../learn/conformal.ts';
import type { Scheme } from '../learn/selection/folds.ts';
import { checkReached } from '../learn/selection/smoother.ts';
import { type HeldOut, trainAndValidate } from '../learn/selection/validate.ts';
import { Block, indices } from '../learn/view.ts';
import { residualSquares } from '../numeric/statistics.ts';
import { Candidates, domainSettings } from './candidates.ts';
import { checkHasBars, diagramsOf, type Input, isRaw, nameOf, sampleOf } from './diagrams.ts';
import { type FitOptions, type FitPlan, planFit } from './fit-plan.ts';
import { checkKnownDistances, knownSettings } from './known-distances.ts';
import type { Model, Score, Validation } from './model.ts';
import { affordableDimensions } from './raw-inputs.ts';

/** Chooses homology dimensions, a kernel and a model by validation, fits it, and scores that whole procedure. */
export function fit(inputs: readonly Input[], given: FitOptions): Promise<Model> {
  return withContext(given, async (context) => {
    const names = inputs.map(nameOf);
    const plan = planFit(names, given);
    const known = [given.distances ?? []].flat();
    const options = { ...given, ...knownSettings(known, given) };
    const raw = inputs.every((input) => isRaw(input, options)) ? inputs.map(sampleOf) : undefined;
    const dimensions =
      options.dimensions ?? (raw && known.length === 0 ? affordableDimensions(raw, options) : undefined);
    const diagrams = await diagramsOf(raw ?? inputs, { ...options, ...context, dimensions });
    checkHasBars(diagrams);
    for (const matrix of known) checkKnownDistances(matrix, diagrams);
    const model = await fitDiagrams(context, diagrams, plan, options, known);
    return { ...model, pointDimension: raw?.[0].kind === 'points' ? raw[0].dimension : undefined };
  });
}

async function fitDiagrams(
  context: Context,
  diagrams: readonly Diagram[],
  plan: FitPlan,
  options: FitOptions,
  known: readonly DistanceMatrix[],
): Promise<Model> {
  const { data, models } = plan;
  const { targetName, groupName, regularisation, neighbours } = options;
  const names = diagrams.map(({ name }) => name);
  const matrices = new Candidates(context, diagrams, plan.landmarks, options, known);
  const candidates = await matrices.list(plan.kernels);
  const problem = { ...data, models, regularisation, neighbours, views: candidates.map(({ view }) => view) };
  const { choice, estimator, references, heldOut } = await trainAndValidate(context, problem, plan);

  const { settings } = candidates[choice.view];
  const nearest = nearestOthers(Block.whole(await matrices.distances(domainSettings(settings))), data.columnOf);
  const usesRepair = choice.model === 'krein-ridge' || choice.model === 'krein-svm';
  if (!usesRepair && options.model) checkReached(nearest.indexOf(Infinity), names);
  const [validation, groupValidation] = heldOut.map((result, k) => scoreHeldOut(plan, plan.schemes[k], result));
  const selected = selectBars(diagrams, settings);
  return {
    targetName,
    groupName,
    classes: data.classes?.levels,
    names,
    targets: plan.targets,
    filtration: commonFiltration(diagrams),
    kernel: { ...settings, bandwidth: choice.bandwidth, ...(usesRepair && { repair: data.spectrum }) },
    estimator,
    regularisation: usesRepair ? choice.setting : undefined,
    references: Array.from(references, (item) => ({ name: names[item], bars: selected[item].bars })),
    domain: {
      radius: domainRadius(nearest),
      covariates: data.design.covariates.map(({ name, values }) => {
        const sorted = values.toSorted();
        return { name, least: sorted[0], greatest: sorted[sorted.length - 1] };
      }),
    },
    seed: plan.seed,
    validation,
    groupValidation,
  };
}

function scoreHeldOut({ data, targets }: FitPlan, scheme: Scheme, { splits, predictions }: HeldOut): Validation {
  const score = (predicted: Float64Array): Score =>
    data.classes
      ? { accuracy: predicted.filter((code, i) => code === targets[i]).length / targets.length }
      : { rss: residualSquares(targets, predicted) };
  const name = data.classes ? 'commonest class' : 'mean';
  // Holding items out makes their class the rarer one, so a fold's commonest class would be too easy to beat.
  const everyItem = indices(targets.length);
  const baselines = [
    { name, ...score(heldOutBaseline(data, data.classes ? [{ train: everyItem, test: everyItem }] : splits)) },
  ];
  const { groups } = data.design;
  if (groups && scheme !== 'group') {
    baselines.unshift({ name: `group ${name}`, ...score(heldOutBaseline(data, splits, groups)) });
  }
  return { scheme, folds: splits.length, ...score(predictions), baselines, predictions };
}
