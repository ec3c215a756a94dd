// `fit` with the default model.
import type { Context } from '../compute/context.ts';
import { runTask } from '../compute/job.ts';
import { choiceOf } from '../diagram/channel.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { commonFiltration, selectBars } from '../diagram/select.ts';
import { domainRadius, nearestOthers } from '../learn/conformal.ts';
import { chooseBasis } from '../learn/mixture/basis.ts';
import { designColumns, type Mixture, widthsOf } from '../learn/mixture/mixture.ts';
import { type FittedProcess, type MixtureData, weightBytes } from '../learn/mixture/process.ts';
import {
  LEAST_FOR_UNEVENNESS,
  type MixtureSetup,
  MOST_FOR_UNEVENNESS,
  mixtureTask,
  type Unevenness,
  unevennessTask,
} from '../learn/mixture/tasks.ts';
import { LEAST_NOISE } from '../learn/mixture/weights.ts';
import { checkLinearTerms, take } from '../learn/observations.ts';
import { nearTwins } from '../learn/selection/near-twins.ts';
import { type HeldOut, runRounds } from '../learn/selection/rounds.ts';
import { membersOf } from '../learn/selection/units.ts';
import { indices, KernelBlock } from '../learn/view.ts';
import { mean } from '../numeric/statistics.ts';
import { type ChannelRecipe, channelDiagrams, defaultChannels } from '../persistence/channels.ts';
import type { Sample } from '../persistence/sample.ts';
import { DiagramSet } from './diagram-set.ts';
import { checkHasBars, type Input, trainingDiagrams } from './diagrams.ts';
import { covariateRanges, elementShares } from './domain.ts';
import type { FitOptions, FitPlan } from './fit-plan.ts';
import type { Model } from './model.ts';
import { foldsFor, holdingFor, scoreFolds } from './validation.ts';

/** How many times the 95th percentile of held-out spreads a new item's may be. */
const SPREAD_RATIO = 3;
/** For the unevenness, errors count as at most this many times their mean. */
const LARGEST_ERROR = 5;

/** `raw` is the inputs as samples, if all are raw data. */
export async function fitMixture(
  context: Context,
  inputs: readonly Input[],
  raw: readonly Sample[] | undefined,
  plan: FitPlan,
  options: FitOptions,
): Promise<Model> {
  const { design, outputs, classes } = plan.data;
  const recipes = raw && (await defaultChannels(raw, options));
  const diagrams =
    raw && recipes
      ? await diagramsBy(context, raw, recipes, options)
      : await trainingDiagrams(context, inputs, options);
  const items = new DiagramSet(context, diagrams, { kernels: [], known: [], choose: 'nothing' });
  const holding = await holdingFor(context, items, plan, options.validation);
  // Beside covariates, groups are predictors too, unless new items will be of new groups.
  const groups = design.covariates.length > 0 && !holding.byGroup ? (design.groups?.levels ?? []) : [];
  checkLinearTerms(groups.length > 0 ? design : { covariates: design.covariates });
  const covariates = designColumns(design, groups);
  const landmarks = plan.landmarks ?? indices(diagrams.length);
  const periodic = raw?.every((sample) => sample.kind === 'points' && sample.cell && sample.elements) ?? false;
  const { basis, sources } = await chooseBasis(context, { diagrams, covariates }, landmarks, periodic);
  const data = await sources.data();
  const squares = await sources.nearness();
  const isFree = !holding.byGroup && !options.validation && !plan.givenFolds;
  const near = isFree ? nearTwins(squares, landmarks, holding.twins) : undefined;
  const folds = foldsFor(context, plan, { ...holding, twins: near ?? holding.twins }, options.validation);

  const setup = { data, outputs, mayBeTotal: !classes, twins: covariates.length > 0 ? undefined : holding.twins };
  const copied = [...new Set(data.sources)].filter(({ values }) => values.buffer instanceof ArrayBuffer);
  const bytes = copied.reduce((sum, { values }) => sum + values.byteLength, weightBytes(data));
  const rounds = { task: mixtureTask, setup, bytes, shuffles: true };
  const { final, heldOut } = await runRounds<MixtureSetup, FittedProcess>(context, rounds, folds);
  const { process, references, factor, isClear } = final;
  if (process.noise <= LEAST_NOISE && process.unit > 0 && !classes) {
    context.onWarning('the noise ended at the lower edge of its range: the target is all but exact');
  }
  const { spreads } = heldOut[0];
  const unevenness = classes ? undefined : await unevennessOf(context, data, plan.targets, heldOut[0], references);
  const perAtom = spreads.map((spread, i) => spread / (process.total ? data.sizes[i] : 1)).sort();
  const estimator: Mixture = {
    model: 'mixture',
    basis,
    process,
    factor,
    groups,
    columns: covariates.map((column) => take(column, references)),
    unevenness: unevenness?.process,
    widths: widthsOf(spreads, unevenness?.heldOut),
    greatestSpread: SPREAD_RATIO * perAtom[Math.floor(0.95 * (perAtom.length - 1))],
  };
  const sizes = data.sizes.toSorted();
  const isUnclear = !classes && !isClear && basis.elements.length > 0;
  const [units] = folds.foldings[folds.skipped].units;
  const distances = KernelBlock.whole({ parts: [squares], order: 1, squared: false });
  const nearest = nearestOthers(
    distances,
    units,
    landmarks.map((item) => units[item]),
  ).map(Math.sqrt);
  return {
    ...scoreFolds(context, plan, folds, heldOut, diagrams, options),
    names: items.names,
    filtration: recipes?.[0].filtration ?? commonFiltration(diagrams),
    recipes,
    kernel: { kernel: 'mixture', bandwidth: 1, ...choiceOf(diagrams[0].bars), essential: options.essential ?? 'keep' },
    estimator,
    references: Array.from(references, (item, place) => referenceOf(diagrams[item], place === 0)),
    domain: {
      radius: domainRadius(nearest),
      covariates: covariateRanges(design),
      elements: elementShares(diagrams),
      ...(isUnclear && { atoms: { least: sizes[0], greatest: sizes[sizes.length - 1] } }),
    },
    ...(near && { nearTwins: membersOf(near).length }),
  };
}

async function diagramsBy(
  context: Context,
  samples: readonly Sample[],
  recipes: readonly ChannelRecipe[],
  options: FitOptions,
): Promise<Diagram[]> {
  const diagrams = selectBars(await channelDiagrams(context, samples, recipes, options), options);
  checkHasBars(diagrams);
  return diagrams;
}

/** Only the first keeps its empty channels and their filtrations, which would be half the model file. */
function referenceOf({ name, bars, composition }: Diagram, isFirst: boolean): Diagram {
  const lists = bars
    .filter(({ points }) => isFirst || points.length > 0)
    .map(({ channel, dimension, filtration, points }) => ({
      ...(channel !== undefined && { channel }),
      ...(isFirst && filtration && { filtration }),
      dimension,
      points,
    }));
  return { name, bars: lists, ...(composition && { composition }) };
}

async function unevennessOf(
  context: Context,
  data: MixtureData,
  targets: Float64Array,
  { outputs: [predictions], spreads }: HeldOut,
  references: Int32Array,
): Promise<Unevenness | undefined> {
  const errors = targets.map((target, i) => Math.abs(target - predictions[i]) / spreads[i]);
  const typical = mean(errors);
  if (references.length < LEAST_FOR_UNEVENNESS || !(typical > 0 && typical < Infinity)) return undefined;
  const seconds = references.length / 1000;
  let found: Unevenness | undefined;
  await runTask(context, unevennessTask, {
    setup: { data, outputs: [errors.map((error) => Math.min(error / typical, LARGEST_ERROR))] },
    cost: { seconds, longestChunkSeconds: seconds },
    chunks: [references.slice(0, MOST_FOR_UNEVENNESS)],
    onResult(output: Unevenness | undefined): void {
      found = output;
    },
  });
  return found;
}
