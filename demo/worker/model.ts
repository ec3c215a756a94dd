// Fitting a model, or opening one.
import {
  type AnyModel,
  type DiagramOptions,
  type FitOptions,
  filtrationOptions,
  fit,
  InputError,
  type Item,
  joinTargets,
  modelFromJson,
  neededColumns,
} from 'topokernel';
import { namesIn, optionsOf, type Values } from '../options.ts';
import type { Dataset } from './dataset.ts';
import { bytesOf, type Chosen } from './files.ts';
import type { Job } from './job.ts';
import type { Machine } from './machine.ts';
import { backendOf, diagramOptions, observe } from './observations.ts';
import { matrixAmong } from './own-matrix.ts';
import type { Subject } from './pictured.ts';

/** A model that was opened, or fitted to a matrix, has no items to show. */
export interface Fitted extends Subject {
  readonly model: AnyModel;
  readonly caption: string;
}

export async function fitModel(dataset: Dataset, values: Values, machine: Machine, job: Job): Promise<Fitted> {
  const { items, caption, targets = [], ...columns } = observe(dataset, values, job);
  const { foldColumn, ...options } = optionsOf<Partial<FitOptions> & { foldColumn?: string }>(
    values,
    namesIn('distances', 'kernel', 'model', 'validation'),
  );
  if (foldColumn && options.folds) throw new InputError('give “Folds” or “Fold column”, not both');
  const settings = {
    ...job,
    ...diagramOptions(values),
    ...options,
    ...foldsOf(dataset, items, foldColumn),
    ...columns,
    targets,
    classify: values.classify ? true : undefined,
    backend: machine.distanceBackend(backendOf(values)),
  };
  const { matrix, precomputed } = dataset;
  const model =
    matrix && precomputed
      ? await fit(matrixAmong(matrix, dataset.items, items), { ...settings, precomputed })
      : await fit(items, settings);
  const { group } = neededColumns(model);
  const predictors = { groups: group ? columns.groups : undefined, covariates: columns.covariates };
  return {
    model,
    items: matrix ? [] : items,
    options: optionsOfModel(model),
    predictors,
    caption: `Fitted to ${caption}`,
  };
}

/** What gives an item the diagram that the model sees. */
export function optionsOfModel({ filtration, kernel: { dimensions, channels, essential } }: AnyModel): DiagramOptions {
  return { ...(filtration && filtrationOptions(filtration)), dimensions, channels, essential };
}

/** Each item's fold, if a column gives them. */
function foldsOf(
  { items: all, table }: Dataset,
  items: readonly Item[],
  column: string | undefined,
): { folds?: string[] } {
  if (!column) return {};
  // Joined with all the items, since the rows may go by their order.
  const joined = joinTargets(all, table, { group: column, skipMissing: true, onWarning() {} });
  const foldOf = new Map(joined.items.map((item, i) => [item, joined.groups?.[i]]));
  return { folds: items.map((item) => foldOf.get(item) ?? '') };
}

export async function openModel(chosen: Chosen): Promise<Fitted> {
  const model = modelFromJson(new TextDecoder().decode(await bytesOf(chosen)), chosen.path);
  return { model, items: [], options: {}, caption: `Opened from ${chosen.path}` };
}
