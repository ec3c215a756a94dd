import {
  type Comparison,
  diagramsToCsv,
  type GeodesicKernel,
  gramFromDistances,
  matrixToCsv,
  matrixToNpy,
  modelToJson,
  tableToCsv,
} from 'topokernel';
import { modelReportHtml, reportHtml } from 'topokernel/report';
import type { Analysis } from './comparison.ts';
import type { Fitted } from './model.ts';
import type { Predicted } from './predictions.ts';
import type { Tuning } from './views.ts';

export interface Results {
  readonly model: Fitted;
  readonly comparison: Analysis;
  readonly predictions: Predicted;
}

type Parts = Iterable<BlobPart>;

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
  'predictions.csv': ({ predictions: { model, predictions } }) => {
    const bounds = model.classes ? [] : (['lower', 'upper'] as const);
    return tableToCsv(
      ['name', 'prediction', ...bounds, 'in_domain', 'nearest_distance', 'nearest'],
      predictions.map((row) => [
        row.name,
        row.prediction,
        ...bounds.map((bound) => row[bound]),
        row.inDomain,
        row.nearestDistance,
        row.nearest,
      ]),
    );
  },
} satisfies Record<string, (results: Results, tuning?: Tuning) => Parts | Promise<Parts>>;

export type DownloadName = keyof typeof DOWNLOADS;
