// New items for a model: their diagrams and columns, and the model's outputs for them.
import type { Context } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { givenNames, pick } from '../core/options.ts';
import { listOf } from '../core/text.ts';
import { isChosen } from '../diagram/channel.ts';
import type { Bars } from '../diagram/diagram.ts';
import { type Diagram, toDiagram } from '../diagram/diagram.ts';
import { commonFiltration } from '../diagram/select.ts';
import { distanceMatrix } from '../distance/index.ts';
import { prepareKernel } from '../kernel/gram.ts';
import { conflictBetween, type Kernel, type KernelSettings } from '../kernel/settings.ts';
import { type Estimator, estimatorDefinition, estimatorOutputs, type ModelName } from '../learn/estimator.ts';
import { lineValues } from '../learn/line.ts';
import { type Design, type Predictors, takeDesign, toDesign } from '../learn/observations.ts';
import { indices, KernelBlock, type KernelSource } from '../learn/view.ts';
import { channelDiagrams } from '../persistence/channels.ts';
import { filtrationOf } from '../persistence/filtrations.ts';
import { filtrationOptions } from '../persistence/index.ts';
import { settingsOf } from '../persistence/options.ts';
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
import { elementCounts, type NewItem } from './domain.ts';
import { distanceSource } from './matrix-set.ts';
import { type AnyModel, type Model, neededColumns } from './model.ts';
import { dissimilarities, hasNegative, type MatrixInput, type Precomputed, referenceColumns } from './precomputed.ts';

/** New items are taken in batches of this many kernel values, so that memory does not grow with their number. */
const BATCH_ENTRIES = 2 ** 23;

/** A mixture holds several matrices, and the features of its items. */
const MIXTURE_BATCH = 1000;

/** What a model gives for some new items. */
export interface NewBatch {
  readonly outputs: Float64Array[];
  /** To its references. */
  readonly distances: Matrix;
  /** Each interval is in proportion to this. Default: all alike. */
  readonly widths?: Float64Array;
  readonly confident?: readonly boolean[];
}

/** New items, which may be too many to compare with the references at once. */
export interface NewItems {
  readonly names: readonly string[];
  readonly design: Design;
  readonly traits?: readonly Omit<NewItem, 'nearestDistance'>[];
  batches(): AsyncIterable<NewBatch> | Iterable<NewBatch>;
}

export interface NewItemOptions extends Predictors, DiagramOptions {}

/** Only the columns that the model uses. */
function designFor(
  { onWarning }: Context,
  model: AnyModel,
  { groups, covariates = {}, items }: Predictors,
  names: readonly string[],
): Design {
  const needed = neededColumns(model);
  const unused = givenNames({ ...covariates, groups: needed.group ? undefined : groups }).filter(
    (column) => !needed.covariates.includes(column),
  );
  if (unused.length > 0) onWarning(`this ${model.estimator.model} model does not use ${listOf(unused)}`);
  const used = Object.fromEntries(needed.covariates.map((name) => [name, covariates[name]]));
  return toDesign({ items, covariates: used, groups: needed.group ? (groups ?? []) : undefined }, names);
}

function singleOutputs({ estimator, kernel, line }: AnyModel, source: KernelSource, design: Design): Float64Array[] {
  const outputs = estimatorOutputs(estimator as Estimator, KernelBlock.whole(source), kernel.bandwidth, design);
  if (!line) return outputs;
  const columns = design.covariates.map(({ values }) => values);
  return [lineValues(line, columns, outputs[0].length).map((value, i) => value + outputs[0][i])];
}

export function matrixItems(
  context: Context,
  model: AnyModel,
  precomputed: Precomputed,
  input: MatrixInput,
  options: NewItemOptions,
): NewItems {
  const { kernel, bandwidth } = model.kernel;
  const references = model.references.map(({ name }) => name);
  const matrix = referenceColumns(input, precomputed, model.names, references);
  if (estimatorDefinition(model.estimator.model as ModelName).uses === 'smoother' && hasNegative(matrix)) {
    throw new InputError(`${model.estimator.model} takes kernel values as weights, and some of these are negative`);
  }
  const source =
    kernel === 'precomputed' ? { grams: new Map([[bandwidth, matrix]]) } : distanceSource(matrix, kernel as Kernel);
  const design = designFor(context, model, options, matrix.rowNames);
  return {
    names: matrix.rowNames,
    design,
    batches: () => [{ outputs: singleOutputs(model, source, design), distances: dissimilarities(matrix, precomputed) }],
  };
}

/** New inputs, checked, with their diagrams and the columns that the model uses. */
export async function newDiagrams(
  context: Context,
  model: Model,
  inputs: readonly Input[],
  options: NewItemOptions,
): Promise<{ items: (Sample | Diagram)[]; diagrams: Diagram[]; design: Design }> {
  const design = designFor(context, model, options, namesOf(inputs));
  const items = inputs.map((input, i) =>
    isRaw(input, options) || isRawList(model, input) ? sampleOf(input, i) : toDiagram(input, nameOf(input, i)),
  );
  const diagrams = await diagramsFor(context, model, items, options);
  const counts = model.elementCounts ? elementCounts(diagrams, model.domain.elements) : {};
  if (!counts) throw new InputError('the model counts atoms, so it needs molecules and not their diagrams');
  const covariates = [...design.covariates, ...Object.entries(counts).map(([name, values]) => ({ name, values }))];
  return { items, diagrams, design: { ...design, covariates } };
}

/** The rows of each batch of new items. */
export function* batchesOf({ estimator, references }: Model, count: number): Generator<Int32Array> {
  const size = estimator.model === 'mixture' ? MIXTURE_BATCH : Math.ceil(BATCH_ENTRIES / references.length);
  const all = indices(count);
  for (let start = 0; start < count; start += size) yield all.subarray(start, start + size);
}

export async function diagramItems(
  context: Context,
  model: Model,
  inputs: readonly Input[],
  options: NewItemOptions,
): Promise<NewItems> {
  const { items, diagrams, design } = await newDiagrams(context, model, inputs, options);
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
  async function* batches(): AsyncGenerator<NewBatch> {
    for (const rows of batchesOf(model, diagrams.length)) {
      const some = Array.from(rows, (row) => diagrams[row]);
      yield await applyModel(context, model, some, takeDesign(design, rows));
    }
  }
  return { names: namesOf(inputs), design, traits, batches };
}

async function diagramsFor(
  context: Context,
  model: Model,
  items: readonly (Sample | Diagram)[],
  options: NewItemOptions,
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
  const unnamed = model.recipes?.[0].channel && items.find((item) => 'bars' in item && !item.bars[0]?.channel);
  if (unnamed) {
    throw new InputError(
      `${unnamed.name} is a diagram of one filtration, but the model has channels; give it the raw data`,
    );
  }
  if (!raw) return computeDiagrams(context, items, options);
  if (model.recipes) {
    const [{ filtration }] = model.recipes;
    const asked = { ...filtrationOptions(filtration), ...pick(options, DIAGRAM_OPTIONS) };
    const given = filtrationOf(asked.filtration ?? filtration.kind, settingsOf(asked));
    commonFiltration([
      { name: 'the model', bars: [], filtration },
      { name: raw.name, bars: [], filtration: given },
    ]);
    const samples = items.filter((item): item is Sample => !('bars' in item));
    const computed = (await channelDiagrams(context, samples, model.recipes, options)).values();
    return items.map((item) => ('bars' in item ? item : (computed.next().value as Diagram)));
  }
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

async function applyModel(
  context: Context,
  model: Model,
  diagrams: readonly Diagram[],
  design: Design,
): Promise<NewBatch> {
  if (model.estimator.model === 'mixture') {
    const { applyMixture, joinReferences } = await import('./apply-mixture.ts');
    return applyMixture(model.estimator, joinReferences(context, model, diagrams, design));
  }
  // The coefficients already hold the spectrum repair, so the kernel is used as it is.
  const { bandwidth, repair: _, ...kernel } = model.kernel as KernelSettings;
  // The name is for messages about diagrams that do not match these.
  const against = model.references.map(({ bars }) => ({ name: 'the model', bars, filtration: model.filtration }));
  const family = await prepareKernel(diagrams, { ...kernel, ...context, against });
  const source = family.costs
    ? { parts: [family.costs], order: 1, squared: false }
    : { grams: new Map([[bandwidth, await family.gram(bandwidth)]]) };
  return {
    outputs: singleOutputs(model, source, design),
    distances: family.distances ?? (await distanceMatrix(diagrams, { ...domainSettings(kernel), ...context, against })),
  };
}
