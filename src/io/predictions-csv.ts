import type { AnyModel } from '../pipeline/model.ts';
import type { Prediction } from '../pipeline/predict.ts';
import { type Content, tableToCsv } from './table/csv.ts';

/** A row for each prediction. Each class's probability is in a column `p_CLASS`. */
export function predictionsToCsv({ classes, sharpness }: AnyModel, predictions: readonly Prediction[]): Content {
  const bounds = classes ? [] : (['lower', 'upper'] as const);
  const labels = (sharpness !== undefined && classes) || [];
  return tableToCsv(
    [
      'name',
      'prediction',
      ...bounds,
      'in_domain',
      'nearest_distance',
      'nearest',
      ...labels.map((label) => `p_${label}`),
    ],
    predictions.map((row) => [
      row.name,
      row.prediction,
      ...bounds.map((bound) => row[bound]),
      row.inDomain,
      row.nearestDistance,
      row.nearest,
      ...labels.map((label) => row.probabilities?.[label]),
    ]),
  );
}
