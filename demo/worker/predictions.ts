import {
  type AnyModel,
  InputError,
  joinTargets,
  neededColumns,
  type Prediction,
  type Predictors,
  predict,
  type SummaryBlock,
  scorePredictions,
  testSummary,
} from 'topokernel';
import { numberOf, type Values } from '../options.ts';
import { counted } from '../words.ts';
import type { Dataset } from './dataset.ts';
import type { DownloadName } from './downloads.ts';
import type { Job } from './job.ts';
import type { Machine } from './machine.ts';
import { type Fitted, optionsOfModel } from './model.ts';
import { backendOf } from './observations.ts';
import { explains } from './pictured.ts';

export interface Predicted extends Fitted {
  readonly predictions: readonly Prediction[];
  /** The scores on the items whose targets are known, if there are any. */
  readonly score: readonly SummaryBlock[];
}

export interface PredictionsView extends Pick<Predicted, 'score'> {
  readonly rows: readonly Prediction[];
  readonly downloads: readonly DownloadName[];
}

export function predictionsView({ model, items, predictions, score }: Predicted): PredictionsView {
  const inSpace = items.every((item) => 'kind' in item && item.kind === 'points' && item.dimension <= 3);
  const shares = !explains(model) ? [] : inSpace ? (['shares.csv', 'shares.xyz'] as const) : (['shares.csv'] as const);
  return { rows: predictions, score, downloads: ['predictions.csv', ...shares] };
}

export async function predictItems(
  { model }: Fitted,
  dataset: Dataset,
  values: Values,
  machine: Machine,
  job: Job,
): Promise<Predicted> {
  const { items, origin } = dataset;
  if (dataset.matrix && !model.precomputed) throw new InputError('this model was fitted to items, not to a matrix');
  checkUnambiguous(model, dataset);
  const coverage = model.classes || !values.coverage ? undefined : numberOf('coverage', String(values.coverage));
  const predictors = predictorsFor(model, dataset, job);
  const backend = machine.distanceBackend(backendOf(values));
  const predictions = await predict(model, dataset.matrix ?? items, { ...job, ...predictors, coverage, backend });
  const intervals = model.classes ? '' : `, with ${Number((100 * (coverage ?? 0.9)).toPrecision(6))}% intervals`;
  return {
    model,
    items: dataset.matrix ? [] : items,
    predictors,
    options: optionsOfModel(model),
    predictions,
    score: scoreOf(model, dataset, predictions, job),
    caption: `${model.targetName ?? 'The target'} of ${counted(items.length, 'item')} from ${origin}${intervals}`,
  };
}

/** A model may not know how its files were read, and two columns can be points or bars. */
function checkUnambiguous({ reading, pointDimension }: AnyModel, { items }: Dataset): void {
  if (reading || pointDimension !== 2 || items[0].origin?.reading.input) return;
  const bare = items.find((item) => 'bars' in item && item.bars[0].dimension === null && !item.filtration);
  if (bare) throw new InputError(`${bare.name} could be points or a diagram; say which under “Files hold”`);
}

/** The groups and covariates that the model needs, from the columns that it was fitted with. */
function predictorsFor(model: AnyModel, { items, table }: Dataset, { onWarning }: Job): Predictors {
  const { group, covariates } = neededColumns(model);
  const needed = [group ?? [], covariates].flat();
  if (needed.length === 0) return {};
  if (!table) throw new InputError(`this model needs each item's ${needed.join(', ')}; add a table that has them`);
  const joined = joinTargets(items, table, { group, covariates, onWarning });
  // The table may spell its headings in another letter case.
  const columns = Object.values(joined.covariates ?? {});
  return { groups: joined.groups, covariates: Object.fromEntries(covariates.map((name, k) => [name, columns[k]])) };
}

function scoreOf(
  model: AnyModel,
  { items, table }: Dataset,
  predictions: readonly Prediction[],
  { onWarning }: Job,
): SummaryBlock[] {
  const { targetName: target = 'target' } = model;
  if (!table?.columns.includes(target)) return [];
  try {
    const known = joinTargets(items, table, {
      target,
      skipMissing: true,
      onWarning: (message) => onWarning(`in scoring, ${message}`),
    });
    const isKnown = new Set(known.items);
    return testSummary(
      scorePredictions(
        model,
        predictions.filter((_, i) => isKnown.has(items[i])),
        known.targets,
      ),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    onWarning(`the predictions are not scored: ${error.message}`);
    return [];
  }
}
