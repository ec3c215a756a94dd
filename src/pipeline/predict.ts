import { type Context, withContext } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import { listOf } from '../core/text.ts';
import { type Diagram, toDiagram } from '../diagram/diagram.ts';
import { distanceMatrix } from '../distance/index.ts';
import { prepareKernel } from '../kernel/gram.ts';
import { checkCoverage, conformalRadius } from '../learn/conformal.ts';
import { decide, estimatorOutputs } from '../learn/estimator.ts';
import { nearestColumns } from '../learn/estimators/neighbours.ts';
import { type Design, type Predictors, takeDesign, toDesign } from '../learn/observations.ts';
import { checkReached } from '../learn/selection/smoother.ts';
import { Block, indices } from '../learn/view.ts';
import { filtrationOptions } from '../persistence/index.ts';
import { domainSettings } from './candidates.ts';
import { computeDiagrams, type DiagramOptions, type Input, isRaw, nameOf, sampleOf } from './diagrams.ts';
import type { Model } from './model.ts';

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
  /** Whether the item is as near the training items as they are to each other, with familiar groups and covariates. */
  readonly inDomain: boolean;
  readonly nearestDistance: number;
  /** The reference item at that distance, if it is finite. */
  readonly nearest?: string;
}

/** New items are taken in batches of this many kernel values, so that memory does not grow with their number. */
const BATCH_ENTRIES = 2 ** 23;
/** A training item's own nearest distance may be found again with another rounding. */
const RADIUS_SLACK = 1 + 1e-9;

/** Applies a model to raw data or diagrams. Robinson's estimator also needs their groups and covariates. */
export function predict(model: Model, inputs: readonly Input[], options: PredictOptions = {}): Promise<Prediction[]> {
  return withContext(options, async (context) => {
    const coverage = checkCoverage(options.coverage ?? 0.9);
    const design = designFor(model, options, inputs.map(nameOf));
    const diagrams = await diagramsFor(context, model, inputs, options);
    const halfWidth = model.classes
      ? undefined
      : conformalRadius(model.targets, model.validation.predictions, coverage);
    if (!model.classes && halfWidth === undefined) {
      context.onWarning(`${model.names.length} training items are too few for intervals of coverage ${coverage}`);
    }
    const predictions: Prediction[] = [];
    const batchSize = Math.ceil(BATCH_ENTRIES / model.references.length);
    const items = indices(diagrams.length);
    for (let start = 0; start < diagrams.length; start += batchSize) {
      const batchDesign = takeDesign(design, items.subarray(start, start + batchSize));
      for (const row of await predictBatch(context, model, diagrams.slice(start, start + batchSize), batchDesign)) {
        const centre = row.prediction as number;
        const bounded = row.inDomain && halfWidth !== undefined;
        predictions.push(bounded ? { ...row, lower: centre - halfWidth, upper: centre + halfWidth } : row);
      }
    }
    const outside = predictions.filter(({ inDomain }) => !inDomain).map(({ name }) => name);
    if (outside.length > 0) {
      context.onWarning(
        `${outside.length} of ${predictions.length} items are outside the training domain, where the validation score does not apply: ${listOf(outside, 4)}`,
      );
    }
    return predictions;
  });
}

/** Only the columns that the model uses. */
function designFor({ estimator }: Model, { groups, covariates = {} }: Predictors, names: readonly string[]): Design {
  if (estimator.model !== 'robinson') return { covariates: [] };
  const used = estimator.slopes.map(({ name }) => [name, covariates[name]]);
  const design = toDesign({ covariates: Object.fromEntries(used) }, names);
  return estimator.intercepts.length > 0
    ? { ...design, groups: toDesign({ groups: groups ?? [] }, names).groups }
    : design;
}

function diagramsFor(
  context: Context,
  model: Model,
  inputs: readonly Input[],
  options: PredictOptions,
): Promise<Diagram[]> {
  const { dimensions, essential = 'keep' } = model.kernel;
  if (options.dimensions && String(options.dimensions.toSorted()) !== String(dimensions ?? options.dimensions)) {
    throw new InputError(`the model uses homology dimensions ${dimensions}, not ${options.dimensions}`);
  }
  if ((options.essential ?? essential) !== essential) {
    throw new InputError(`the model's rule for essential bars is ${essential}, not ${options.essential}`);
  }
  const items = inputs.map((input, i) =>
    isRaw(input, options) || isRawList(model, input) ? sampleOf(input, i) : toDiagram(input, nameOf(input, i)),
  );
  const raw = items.find((item) => isRaw(item, options));
  if (!raw) return computeDiagrams(context, items, options);
  if (!model.filtration) {
    throw new InputError(
      `${raw.name} is raw data, but the model was fitted to diagrams of unknown filtration; give it diagrams made as those were`,
    );
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return computeDiagrams(context, items, {
    ...filtrationOptions(model.filtration),
    ...Object.fromEntries(given),
    dimensions,
  });
}

/** A plain list of pairs is a diagram, unless the model was fitted to points in the plane. Any other is raw data. */
function isRawList({ filtration, pointDimension }: Model, input: Input): boolean {
  if (!filtration || !Array.isArray(input) || input.length === 0) return false;
  return pointDimension === 2 || input[0]?.length !== 2 || typeof input[0][0] !== 'number';
}

async function predictBatch(
  context: Context,
  model: Model,
  diagrams: readonly Diagram[],
  design: Design,
): Promise<Prediction[]> {
  const { kernel, estimator, classes, domain, filtration } = model;
  // The name is for messages about diagrams that do not match these.
  const against = model.references.map(({ bars }) => ({ name: 'the model', bars, filtration }));
  const family = await prepareKernel(diagrams, { ...kernel, ...context, against });
  // The coefficients already hold the spectrum repair, so the kernel is used as it is.
  const source = family.costs
    ? { layers: [family.costs], order: 1, squared: false }
    : { grams: new Map([[kernel.bandwidth, await family.gram(kernel.bandwidth)]]) };
  const values = decide(estimatorOutputs(estimator, Block.whole(source), kernel.bandwidth, design));
  const names = diagrams.map(({ name }) => name);
  checkReached(values.findIndex(Number.isNaN), names);

  const distances =
    family.distances ?? (await distanceMatrix(diagrams, { ...domainSettings(kernel), ...context, against }));
  const groups = new Set(estimator.model === 'robinson' ? estimator.intercepts.map(({ name }) => name) : []);
  const familiar = (i: number): boolean =>
    (!design.groups || groups.has(design.groups.levels[design.groups.codes[i]])) &&
    domain.covariates.every(({ name, least, greatest }) => {
      const value = design.covariates.find((column) => column.name === name)?.values[i] as number;
      return value >= least && value <= greatest;
    });
  return nearestColumns(distances, 1).map(([column], i) => {
    const nearestDistance = distances.values[i * distances.columns + column] ?? Infinity;
    return {
      name: names[i],
      prediction: classes ? classes[values[i]] : values[i],
      inDomain: nearestDistance <= domain.radius * RADIUS_SLACK && familiar(i),
      nearestDistance,
      nearest: model.references[column]?.name,
    };
  });
}
