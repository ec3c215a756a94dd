import {
  type Comparison,
  diagramsToCsv,
  type Explanation,
  explain,
  explanationsToCsv,
  explanationsToXyz,
  type GeodesicKernel,
  gramFromDistances,
  matrixToCsv,
  matrixToNpy,
  modelToJson,
  predictionsToCsv,
} from 'topokernel';
import { modelReportHtml, reportHtml } from 'topokernel/report';
import type { Analysis } from './comparison.ts';
import type { Job } from './job.ts';
import type { Fitted } from './model.ts';
import type { Predicted } from './predictions.ts';
import type { Tuning } from './views.ts';

export interface Results {
  readonly model: Fitted;
  readonly comparison: Analysis;
  readonly predictions: Predicted;
}

type Parts = Iterable<BlobPart>;

function explainAll({ model, items, predictors }: Predicted, job: Job): Promise<Explanation[]> {
  return explain(model, items, { ...job, ...predictors });
}

/** By file name. Each is offered beside the result that it is made from. */
export const DOWNLOADS = {
  'diagrams.csv': ({ comparison }) => diagramsToCsv(comparison.diagrams),
  'distances.csv': ({ comparison }) => matrixToCsv(comparison.distances),
  'distances.npy': ({ comparison }) => matrixToNpy(comparison.distances),
  'kernel.csv': ({ comparison: { distances, comparison } }, tuning) => {
    const { model, bandwidth } = tuning as Tuning;
    const kernel = comparison?.models[model].kernel as GeodesicKernel;
    return matrixToCsv(gramFromDistances(distances, { kernel, bandwidth }));
  },
  'report.html': async ({ comparison }) => [await reportHtml(comparison.comparison as Comparison)],
  'model.json': ({ model }) => [modelToJson(model.model)],
  'model.html': async ({ model }) => [await modelReportHtml(model.model)],
  'predictions.csv': ({ predictions: { model, predictions } }) => predictionsToCsv(model, predictions),
  'shares.csv': async ({ predictions }, _, job) =>
    explanationsToCsv(await explainAll(predictions, job), predictions.items),
  'shares.xyz': async ({ predictions }, _, job) =>
    explanationsToXyz(await explainAll(predictions, job), predictions.items),
} satisfies Record<string, (results: Results, tuning: Tuning | undefined, job: Job) => Parts | Promise<Parts>>;

export type DownloadName = keyof typeof DOWNLOADS;
