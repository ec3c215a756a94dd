// Fitting a model, or opening one.
import { type AnyModel, type FitOptions, fit, modelFromJson } from 'topokernel';
import { namesIn, optionsOf, type Values } from '../options.ts';
import type { Dataset } from './dataset.ts';
import { bytesOf, type Chosen } from './files.ts';
import type { Job } from './job.ts';
import type { Machine } from './machine.ts';
import { backendOf, diagramOptions, observe } from './observations.ts';
import { matrixAmong } from './own-matrix.ts';
import type { Subject } from './shape.ts';

/** A model that was opened, or fitted to a matrix, has no items to show. */
export interface Fitted extends Subject {
  readonly model: AnyModel;
  readonly caption: string;
}

export async function fitModel(dataset: Dataset, values: Values, machine: Machine, job: Job): Promise<Fitted> {
  const { items, caption, targets = [], ...columns } = observe(dataset, values, job);
  const options = diagramOptions(values);
  const settings = {
    ...job,
    ...options,
    ...optionsOf<Partial<FitOptions>>(values, namesIn('distances', 'kernel', 'model', 'validation')),
    ...columns,
    targets,
    classify: values.classify ? true : undefined,
    backend: machine.distanceBackend(backendOf(values)),
  };
  const made = { options, predictors: columns, caption: `Fitted to ${caption}` };
  const { matrix, precomputed } = dataset;
  if (!matrix || !precomputed) return { ...made, items, model: await fit(items, settings) };
  return {
    ...made,
    items: [],
    model: await fit(matrixAmong(matrix, dataset.items, items), { ...settings, precomputed }),
  };
}

export async function openModel(chosen: Chosen): Promise<Fitted> {
  const model = modelFromJson(new TextDecoder().decode(await bytesOf(chosen)), chosen.path);
  return { model, items: [], options: {}, caption: `Opened from ${chosen.path}` };
}
