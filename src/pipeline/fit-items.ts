// Chooses one kernel and an estimator for a set of items, and fits it.
import type { Context } from '../compute/context.ts';
import { pick } from '../core/options.ts';
import { formatScore } from '../core/text.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { domainRadius, nearestOthers } from '../learn/conformal.ts';
import { estimatorDefinition } from '../learn/estimator.ts';
import { checkReached } from '../learn/observations.ts';
import { type View, viewOf } from '../learn/selection/candidate.ts';
import { nearTwins } from '../learn/selection/near-twins.ts';
import { runRounds } from '../learn/selection/rounds.ts';
import type { Choice } from '../learn/selection/select.ts';
import { type SingleSetup, type Trained, validationTask } from '../learn/selection/validate.ts';
import { indices, KernelBlock, matricesOf, wholeCosts } from '../learn/view.ts';
import { covariateRanges } from './domain.ts';
import type { FitOptions, FitPlan } from './fit-plan.ts';
import type { ItemSet, KernelCandidate } from './item-set.ts';
import type { AnyModel } from './model.ts';
import { foldsFor, holdingFor, scoreFolds } from './validation.ts';

export async function fitItems(
  context: Context,
  items: ItemSet,
  plan: FitPlan,
  options: FitOptions,
  diagrams: readonly Diagram[] = [],
  given?: readonly KernelCandidate[],
): Promise<AnyModel> {
  const { data, models, landmarks } = plan;
  const { names } = items;
  const folds = foldsFor(context, plan, await holdingFor(context, items, plan, options.validation), options.validation);
  const candidates = given ?? (await items.candidates());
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
  const source = await items.domainDistances(settings);
  const distances = KernelBlock.whole(source);
  const nearest = nearestOthers(distances, units, landmarks?.map((item) => units[item]) ?? units);
  if (uses !== 'machine' && options.model === choice.model) checkReached(nearest.indexOf(Infinity), names);
  warnOfEdges(context, setup, choice);
  const { byGroup, families, twins } = folds.holding;
  if (
    !byGroup &&
    !families &&
    nearTwins(wholeCosts({ ...source, squared: true }), landmarks ?? indices(names.length), twins)
  ) {
    context.onWarning(
      'most items have near twins, so this score is too good for new ones; name their families as groups',
    );
  }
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
