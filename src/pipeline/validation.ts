// The folds of `fit`, and the scores of what they held out, beside the baselines.
import type { Context } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { formatScore } from '../core/text.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { heldOutMeans } from '../learn/baseline.ts';
import { decide } from '../learn/estimator.ts';
import { fitLine, lineValues, moments } from '../learn/line.ts';
import type { Labels } from '../learn/observations.ts';
import { balanced, fitSharpness, probabilitiesOf } from '../learn/probabilities.ts';
import { classScore, regressionScore, type Score } from '../learn/scores.ts';
import type { Folding, Scheme } from '../learn/selection/folds.ts';
import type { HeldOut, ValidationPlan } from '../learn/selection/rounds.ts';
import type { Units } from '../learn/selection/units.ts';
import { elementCounts } from './domain.ts';
import type { FitOptions, FitPlan } from './fit-plan.ts';
import { decideHoldingOut, fewestLeft, type HoldingOut } from './holding-out.ts';
import type { ItemSet } from './item-set.ts';
import type { Model, Validation } from './model.ts';

export interface Folds extends ValidationPlan {
  readonly holding: HoldingOut;
  /** One for each folding. */
  readonly schemes: readonly Validation['scheme'][];
}

export async function holdingFor(
  context: Context,
  items: ItemSet,
  { data, givenFolds }: FitPlan,
  asked: Scheme | undefined,
): Promise<HoldingOut> {
  const holding = await decideHoldingOut(context, items, data, givenFolds ? 'plain' : asked);
  const [count, left] = [items.names.length, fewestLeft(holding.twins)];
  if (left < 2)
    throw new InputError(`${count - left} of the ${count} items are equal, which leaves too few to learn from`);
  return holding;
}

export function foldsFor(context: Context, plan: FitPlan, holding: HoldingOut, asked: Scheme | undefined): Folds {
  const schemes = schemesFor(context, plan, holding, asked);
  const foldings = schemes.map((scheme) => foldingFor(context, plan, holding, scheme));
  const skipped = holding.byGroup ? schemes.indexOf('group') : 0;
  return { holding, schemes, foldings, skipped, items: plan.targets.length, folds: plan.folds, seed: plan.seed };
}

/** With groups, the last holds them out whole. */
function schemesFor({ onWarning }: Context, plan: FitPlan, holding: HoldingOut, asked?: Scheme): Folds['schemes'] {
  if (asked === 'group') return [asked];
  const scheme = plan.givenFolds ? 'given' : (asked ?? (plan.data.classes ? 'stratified' : 'plain'));
  if (holding.wholeGroups) return [scheme, 'group'];
  if (plan.data.design.groups) {
    onWarning('there is no score for whole groups, since holding one out leaves too few items');
  }
  return [scheme];
}

function foldingFor(context: Context, plan: FitPlan, holding: HoldingOut, scheme: Validation['scheme']): Folding {
  const { twins, wholeGroups } = holding;
  if (scheme === 'group' && wholeGroups) return { units: [wholeGroups, twins] };
  if (plan.givenFolds) return { units: [keptTogether(context, plan.givenFolds, twins), twins], count: Infinity };
  return { units: [twins], strata: scheme === 'stratified' ? plan.targets : undefined };
}

/** The user's folds, with each item in the fold of its first twin. */
function keptTogether({ onWarning }: Context, { codes }: Labels, twins: Units): Units {
  const foldOf = new Map<number, number>();
  for (const [item, unit] of twins.entries()) if (!foldOf.has(unit)) foldOf.set(unit, codes[item]);
  const folds = twins.map((unit) => foldOf.get(unit) as number);
  const moved = folds.filter((fold, item) => fold !== codes[item]).length;
  if (moved > 0)
    onWarning(`${moved} of the items equal one in another of the given folds, and were moved to that fold`);
  if (fewestLeft(folds) < 2) throw new InputError('holding out the largest of the given folds leaves too few items');
  return folds;
}

/** Columns that a user would fit a line to before trying diagrams. */
interface Trend {
  readonly name: string;
  readonly columns: readonly Float64Array[];
}

/** Of these, the one that does best is the baseline. */
function trendsOf({ data }: FitPlan, diagrams: readonly Diagram[]): Trend[] {
  const covariates = data.design.covariates.map(({ values }) => values);
  const trend = (what: string, columns: readonly Float64Array[]): Trend => ({
    name: `line on ${[what || [], covariates.length > 0 ? 'covariates' : []].flat().join(', ')}`,
    columns: [...columns, ...covariates],
  });
  const counts = Object.values(elementCounts(diagrams) ?? {});
  if (counts.some((column) => moments(column).deviation > 0)) {
    const atoms = counts[0].map((_, i) => counts.reduce((sum, column) => sum + column[i], 0) || 1);
    const shares = [...counts, atoms.map(() => 1)].map((column) => column.map((count, i) => count / atoms[i]));
    return [trend('element counts', counts), trend('element shares', shares)];
  }
  if (covariates.length > 0) return [trend('', [])];
  const dimensions = new Set(diagrams[0]?.bars.map(({ dimension }) => dimension));
  const lengths = [...dimensions].map((wanted) =>
    Float64Array.from(diagrams, ({ bars }) =>
      bars.reduce((sum, { dimension, points }) => sum + (dimension === wanted ? totalLength(points) : 0), 0),
    ),
  );
  return lengths.length > 0 ? [trend('total persistence', lengths)] : [];
}

function totalLength(points: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < points.length; i += 2) if (points[i + 1] - points[i] < Infinity) sum += points[i + 1] - points[i];
  return sum;
}

export type Validated = Pick<
  Model,
  | 'targetName'
  | 'groupName'
  | 'classes'
  | 'balance'
  | 'sharpness'
  | 'targets'
  | 'seed'
  | 'validation'
  | 'groupValidation'
  | 'repeats'
  | 'families'
>;

/** Warns if the headline score is no better than a baseline's. */
export function scoreFolds(
  context: Context,
  plan: FitPlan,
  { holding, schemes, skipped }: Folds,
  heldOut: readonly HeldOut[],
  diagrams: readonly Diagram[],
  { targetName, groupName }: FitOptions,
): Validated {
  const { data, targets, balance, seed } = plan;
  const trends = trendsOf(plan, diagrams);
  const [validation, groupValidation] = heldOut.map((result, k) =>
    scoreOne(plan, schemes[skipped + k], result, trends),
  );
  const best = validation.baselines.reduce((a, b) => (lossOf(plan, b) < lossOf(plan, a) ? b : a));
  if (!(lossOf(plan, validation) < lossOf(plan, best)) && lossOf(plan, validation) > 0) {
    const shown = ({ rmse, accuracy = 0, balancedAccuracy = 0 }: Score): string =>
      formatScore(rmse ?? (balance ? balancedAccuracy : accuracy), 3);
    const measure = data.classes ? `${balance ? 'balanced ' : ''}accuracy` : 'RMSE';
    context.onWarning(
      `the model does not beat the ${best.name}: ${measure} ${shown(validation)} against ${shown(best)}`,
    );
  }
  return {
    ...(targetName !== undefined && { targetName }),
    ...(groupName !== undefined && { groupName }),
    classes: data.classes?.levels,
    ...(balance && { balance }),
    ...(data.classes && { sharpness: fitSharpness(scoresOf(plan, heldOut[0].outputs), targets, balance) }),
    targets,
    seed,
    validation,
    groupValidation: holding.byGroup && holding.families ? validation : groupValidation,
    ...(holding.repeats > 0 && { repeats: holding.repeats }),
    ...(holding.families && { families: true }),
  };
}

function lossOf({ balance }: FitPlan, { rss, accuracy = 0, balancedAccuracy = 0 }: Score): number {
  return rss ?? 1 - (balance ? balancedAccuracy : accuracy);
}

function scoresOf({ balance, targets }: FitPlan, outputs: Float64Array[]): Float64Array[] {
  return balance ? balanced(outputs, targets) : outputs;
}

function scoreOne(plan: FitPlan, scheme: Validation['scheme'], heldOut: HeldOut, trends: readonly Trend[]): Validation {
  const { data, targets } = plan;
  const { splits } = heldOut;
  const score = (outputs: Float64Array[]): Score =>
    data.classes
      ? classScore(targets, decide(outputs), outputs.length, probabilitiesOf(outputs, 1))
      : regressionScore(targets, outputs[0]);
  const foldOf = new Int32Array(targets.length);
  for (const [fold, { test }] of splits.entries()) for (const item of test) foldOf[item] = fold;
  const means = (folds?: Int32Array, groups?: Labels): Float64Array[] =>
    data.outputs.map((output) => heldOutMeans(output, folds, groups));
  const name = data.classes ? 'commonest class' : 'mean';
  // Holding items out makes their class the rarer one, so a fold's commonest class would be too easy to beat.
  const overall = { name, ...score(means(data.classes ? undefined : foldOf)) };
  const baselines = [overall];
  const { groups } = data.design;
  if (groups && scheme !== 'group') {
    baselines.unshift({ name: `group ${name}`, ...score(scoresOf(plan, means(foldOf, groups))) });
  }
  const lines = trends.map(({ name, columns }) => {
    const outputs = data.outputs.map((output) => {
      const values = splits.map(({ train }) => lineValues(fitLine(columns, output, train), columns, output.length));
      return output.map((_, item) => values[foldOf[item]][item]);
    });
    return { name, ...score(scoresOf(plan, outputs)) };
  });
  // With too few items a line is flat, and is the mean again.
  const isFlat = ({ rss = NaN }: Score): boolean => Math.abs(rss / (overall.rss as number) - 1) < 1e-9;
  const usable = lines.filter((line) => Number.isFinite(lossOf(plan, line)) && !isFlat(line));
  baselines.push(...usable.sort((a, b) => lossOf(plan, a) - lossOf(plan, b)).slice(0, 1));
  const outputs = scoresOf(plan, heldOut.outputs);
  return { scheme, folds: splits.length, ...score(outputs), baselines, predictions: decide(outputs) };
}
