import { COMPUTE_OPTIONS, type Context, withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { checkOptions, givenNames, pick } from '../core/options.ts';
import { listOf } from '../core/text.ts';
import { isChosen } from '../diagram/channel.ts';
import type { Bars } from '../diagram/diagram.ts';
import { type Diagram, toDiagram } from '../diagram/diagram.ts';
import { distanceMatrix } from '../distance/index.ts';
import { prepareKernel } from '../kernel/gram.ts';
import { conflictBetween } from '../kernel/settings.ts';
import { checkCoverage, conformalRadius } from '../learn/conformal.ts';
import { decide, estimatorDefinition, estimatorOutputs, linearPartOf } from '../learn/estimator.ts';
import { nearestColumns } from '../learn/matrices.ts';
import {
  checkReached,
  type Design,
  PREDICTOR_OPTIONS,
  type Predictors,
  takeDesign,
  toDesign,
} from '../learn/observations.ts';
import { indices, KernelBlock, type KernelSource } from '../learn/view.ts';
import { filtrationOptions } from '../persistence/index.ts';
import type { Sample } from '../persistence/sample.ts';
import { domainSettings } from './diagram-set.ts';
import {
  computeDiagrams,
  DIAGRAM_OPTIONS,
  type DiagramOptions,
  type Input,
  isRaw,
  nameOf,
  namesOf,
  sampleOf,
} from './diagrams.ts';
import { type NewItem, whyOutside } from './domain.ts';
import { distanceSource } from './matrix-set.ts';
import type { AnyModel, Model } from './model.ts';
import { dissimilarities, hasNegative, type MatrixInput, type Precomputed, referenceColumns } from './precomputed.ts';

/** Filtration settings come from the model, and any that are given must agree with it. */
export interface PredictOptions extends Predictors, DiagramOptions {
  /** The share of new targets that the intervals should hold. Default: 0.9. */
  readonly coverage?: number;
}

export interface Prediction {
  readonly name: string;
  /** A number, or a class. */
  readonly prediction: number | string;
  /** The conformal interval of a regression. An item outside the domain has none. */
  readonly lower?: number;
  readonly upper?: number;
  /** Whether the item is as near the training items as they are to each other, and like them in all else. */
  readonly inDomain: boolean;
  readonly nearestDistance: number;
  /** The reference item at that distance, if it is finite. */
  readonly nearest?: string;
}

/** New items are taken in batches of this many kernel values, so that memory does not grow with their number. */
const BATCH_ENTRIES = 2 ** 23;

/** Some new items against the model's references. */
interface NewBatch {
  readonly source: KernelSource;
  readonly distances: Matrix;
}

/** New items, which may be too many to compare with the references at once. */
interface NewItems {
  readonly names: readonly string[];
  readonly design: Design;
  readonly traits?: readonly Omit<NewItem, 'nearestDistance'>[];
  batches(): AsyncIterable<NewBatch> | Iterable<NewBatch>;
}

/**
 * Applies a model to raw data or diagrams or, if it was fitted to a precomputed matrix, to a matrix of new items (rows)
 * against the training items (columns). Robinson's estimator also needs the new items' groups and covariates.
 */
export function predict(
  model: AnyModel,
  inputs: readonly Input[] | MatrixInput,
  options: PredictOptions = {},
): Promise<Prediction[]> {
  return withContext(options, async (context) => {
    const { precomputed, classes, estimator, kernel, references } = model;
    const forItems = precomputed ? COMPUTE_OPTIONS : DIAGRAM_OPTIONS;
    // With no target, `joinTargets` gives an empty list of them.
    const { targets } = options as { targets?: ArrayLike<unknown> };
    const given = targets?.length === 0 ? { ...options, targets: undefined } : options;
    checkOptions(precomputed ? 'predict on a matrix' : 'predict', given, [
      'coverage',
      ...PREDICTOR_OPTIONS,
      ...forItems,
    ]);
    const halfWidth = halfWidthOf(context, model, options.coverage);
    const items = precomputed
      ? matrixItems(context, model, precomputed, inputs as MatrixInput, options)
      : await diagramItems(context, model as Model, inputs as readonly Input[], options);
    const predictions: Prediction[] = [];
    const outside = new Map<string, string[]>();
    for await (const { source, distances } of items.batches()) {
      const rows = indices(distances.rows).map((row) => predictions.length + row);
      const design = takeDesign(items.design, rows);
      const values = decide(estimatorOutputs(estimator, KernelBlock.whole(source), kernel.bandwidth, design));
      checkReached(rows[values.findIndex(Number.isNaN)] ?? -1, items.names);
      for (const [i, [column]] of nearestColumns(distances, 1).entries()) {
        const name = items.names[rows[i]];
        const nearestDistance = distances.values[i * distances.columns + column] ?? Infinity;
        const why = whyOutside(model, { ...items.traits?.[rows[i]], nearestDistance }, design, i);
        if (why && !outside.get(why)?.push(name)) outside.set(why, [name]);
        predictions.push({
          name,
          prediction: classes ? classes[values[i]] : values[i],
          inDomain: !why,
          nearestDistance,
          nearest: references[column]?.name,
          ...(!why && halfWidth !== undefined && { lower: values[i] - halfWidth, upper: values[i] + halfWidth }),
        });
      }
    }
    if (outside.size > 0) context.onWarning(describeOutside(outside, predictions.length));
    return predictions;
  });
}

function halfWidthOf({ onWarning }: Context, model: AnyModel, asked: number | undefined): number | undefined {
  const coverage = checkCoverage(asked ?? 0.9);
  if (model.classes) {
    if (asked !== undefined) onWarning('coverage is not used, since a class has no interval');
    return undefined;
  }
  const halfWidth = conformalRadius(model.targets, model.validation.predictions, coverage);
  if (halfWidth === undefined)
    onWarning(`${model.names.length} training items are too few for intervals of coverage ${coverage}`);
  return halfWidth;
}

function describeOutside(namesByReason: ReadonlyMap<string, readonly string[]>, total: number): string {
  const count = [...namesByReason.values()].reduce((sum, { length }) => sum + length, 0);
  const reasons = [...namesByReason].slice(0, 4).map(([why, names]) => `${names.length} ${why} (${listOf(names, 4)})`);
  return `${count} of ${total} items are outside the training domain, where the validation score does not apply: ${reasons.join('; ')}`;
}

/** Only the columns that the model uses. */
function designFor(
  { onWarning }: Context,
  { estimator }: AnyModel,
  predictors: Predictors,
  names: readonly string[],
): Design {
  const { groups, covariates = {}, items } = predictors;
  const { intercepts = [], slopes = [] } = linearPartOf(estimator) ?? {};
  const unused = givenNames({ ...covariates, groups: intercepts.length > 0 ? undefined : groups }).filter(
    (column) => !slopes.some(({ name }) => name === column),
  );
  if (unused.length > 0) onWarning(`this ${estimator.model} model does not use ${listOf(unused)}`);
  const used = Object.fromEntries(slopes.map(({ name }) => [name, covariates[name]]));
  return toDesign({ items, covariates: used, groups: intercepts.length > 0 ? (groups ?? []) : undefined }, names);
}

function matrixItems(
  context: Context,
  model: AnyModel,
  precomputed: Precomputed,
  input: MatrixInput,
  options: PredictOptions,
): NewItems {
  const { kernel, bandwidth } = model.kernel;
  const references = model.references.map(({ name }) => name);
  const matrix = referenceColumns(input, precomputed, model.names, references);
  if (estimatorDefinition(model.estimator.model).uses === 'smoother' && hasNegative(matrix)) {
    throw new InputError(`${model.estimator.model} takes kernel values as weights, and some of these are negative`);
  }
  const source = kernel === 'precomputed' ? { grams: new Map([[bandwidth, matrix]]) } : distanceSource(matrix, kernel);
  return {
    names: matrix.rowNames,
    design: designFor(context, model, options, matrix.rowNames),
    batches: () => [{ source, distances: dissimilarities(matrix, precomputed) }],
  };
}

async function diagramItems(
  context: Context,
  model: Model,
  inputs: readonly Input[],
  options: PredictOptions,
): Promise<NewItems> {
  const names = namesOf(inputs);
  const design = designFor(context, model, options, names);
  const items = inputs.map((input, i) =>
    isRaw(input, options) || isRawList(model, input) ? sampleOf(input, i) : toDiagram(input, nameOf(input, i)),
  );
  const diagrams = await diagramsFor(context, model, items, options);
  const hasBars = (test: (list: Bars) => boolean): boolean =>
    diagrams.some(({ bars }) => bars.some((list) => list.points.length > 0 && test(list)));
  if (model.kernel.channels && hasBars(() => true) && !hasBars((list) => isChosen(list, model.kernel))) {
    context.onWarning(`no new item has bars in the model's channels, ${listOf(model.kernel.channels)}`);
  }
  // The columns of an image or a series are not coordinates.
  const arePoints = /^(alpha|rips)$/.test(model.filtration?.kind ?? '') && !model.filtration?.window;
  const traits = items.map((item, i) => ({
    composition: diagrams[i].composition,
    pointDimension: arePoints && 'dimension' in item ? item.dimension : undefined,
  }));
  const size = Math.ceil(BATCH_ENTRIES / model.references.length);
  async function* batches(): AsyncGenerator<NewBatch> {
    for (let start = 0; start < diagrams.length; start += size) {
      yield await compareWithReferences(context, model, diagrams.slice(start, start + size));
    }
  }
  return { names, design, traits, batches };
}

function diagramsFor(
  context: Context,
  model: Model,
  items: readonly (Sample | Diagram)[],
  options: PredictOptions,
): Promise<Diagram[]> {
  const { dimensions, channels, essential = 'keep' } = model.kernel;
  const conflict = conflictBetween({ channels }, { channels: options.channels });
  if (conflict) throw new InputError(`the model uses ${conflict}`);
  if (options.dimensions && String(options.dimensions.toSorted()) !== String(dimensions ?? options.dimensions)) {
    throw new InputError(`the model uses homology dimensions ${dimensions}, not ${options.dimensions}`);
  }
  if ((options.essential ?? essential) !== essential) {
    throw new InputError(`the model's rule for essential bars is ${essential}, not ${options.essential}`);
  }
  const raw = items.find((item) => isRaw(item, options));
  if (!raw) return computeDiagrams(context, items, options);
  if (!model.filtration) {
    throw new InputError(
      `${raw.name} is raw data, but the model was fitted to diagrams of unknown filtration; give it diagrams made as those were`,
    );
  }
  const settings = { ...filtrationOptions(model.filtration), ...pick(options, DIAGRAM_OPTIONS), dimensions };
  return computeDiagrams(context, items, settings, true);
}

/** A plain list of pairs is a diagram, unless the model was fitted to points in the plane. Any other is raw data. */
function isRawList({ filtration, pointDimension }: Model, input: Input): boolean {
  if (!filtration || !Array.isArray(input) || input.length === 0) return false;
  return pointDimension === 2 || input[0]?.length !== 2 || typeof input[0][0] !== 'number';
}

async function compareWithReferences(context: Context, model: Model, diagrams: readonly Diagram[]): Promise<NewBatch> {
  // The coefficients already hold the spectrum repair, so the kernel is used as it is.
  const { bandwidth, repair: _, ...kernel } = model.kernel;
  // The name is for messages about diagrams that do not match these.
  const against = model.references.map(({ bars }) => ({ name: 'the model', bars, filtration: model.filtration }));
  const family = await prepareKernel(diagrams, { ...kernel, ...context, against });
  return {
    source: family.costs
      ? { parts: [family.costs], order: 1, squared: false }
      : { grams: new Map([[bandwidth, await family.gram(bandwidth)]]) },
    distances: family.distances ?? (await distanceMatrix(diagrams, { ...domainSettings(kernel), ...context, against })),
  };
}
