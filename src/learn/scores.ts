// How good predictions are. Standard errors treat the items as independent draws, by the delta method.
import { mean, residualSquares } from '../numeric/statistics.ts';

export const MEASURES = ['rmse', 'mae', 'r2', 'accuracy', 'balancedAccuracy', 'auc'] as const;
export type Measure = (typeof MEASURES)[number];

/** Some of these, as the task is a regression or a classification. */
export interface Score {
  /** The residual sum of squares. */
  readonly rss?: number;
  readonly rmse?: number;
  readonly mae?: number;
  /** Absent if the targets are all equal. */
  readonly r2?: number;
  /** The share of items given their own class. */
  readonly accuracy?: number;
  /** The mean of that share over the classes. */
  readonly balancedAccuracy?: number;
  /** The area under the ROC curve of each class against the rest, averaged. */
  readonly auc?: number;
  /** Row i and column j count the items of class i that were given class j. */
  readonly confusion?: readonly (readonly number[])[];
  readonly standardErrors?: Partial<Record<Measure, number>>;
}

/** Of the mean of these values. It is 0 for a single one. */
function standardError(values: Float64Array): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1));
}

/** Of a share, with one hit and one miss added, so that a few items without an error do not look like certainty. */
function shareError(hits: Float64Array): number {
  const share = (mean(hits) * hits.length + 1) / (hits.length + 2);
  return Math.sqrt((share * (1 - share)) / hits.length);
}

export function regressionScore(targets: Float64Array, predictions: Float64Array): Score {
  const sizes = targets.map((target, i) => Math.abs(target - predictions[i]));
  const squares = sizes.map((size) => size * size);
  const rmse = Math.sqrt(mean(squares));
  const centre = mean(targets);
  const deviations = targets.map((target) => (target - centre) ** 2);
  const variance = mean(deviations);
  const left = rmse ** 2 / variance;
  const varies = variance > 0 && targets.some((target) => target !== targets[0]);
  return {
    rss: residualSquares(targets, predictions),
    rmse,
    mae: mean(sizes),
    ...(varies && { r2: 1 - left }),
    standardErrors: {
      rmse: rmse && standardError(squares.map((square) => square / rmse)) / 2,
      mae: standardError(sizes),
      ...(varies && { r2: standardError(squares.map((square, i) => (square - left * deviations[i]) / variance)) }),
    },
  };
}

/** `ranks` has a column for each class, which is higher where that class is likelier. */
export function classScore(
  targets: Float64Array,
  predictions: Float64Array,
  classes: number,
  ranks?: readonly Float64Array[],
): Score {
  const confusion = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  for (const [i, code] of targets.entries()) confusion[code][predictions[i]]++;
  const hits = targets.map((code, i) => +(code === predictions[i]));
  const present = [...confusion.keys()].filter((code) => targets.includes(code));
  const byClass = present.map((code) => hits.filter((_, i) => targets[i] === code));
  const areas = ranks && present.length > 1 ? present.map((code) => areaUnderCurve(ranks[code], targets, code)) : [];
  return {
    accuracy: mean(hits),
    balancedAccuracy: mean(byClass.map(mean)),
    ...(areas.length > 0 && { auc: mean(areas) }),
    confusion,
    standardErrors: {
      accuracy: shareError(hits),
      // One class for all has 1 / classes, whatever the sample.
      balancedAccuracy: new Set(predictions).size === 1 ? 0 : Math.hypot(...byClass.map(shareError)) / present.length,
    },
  };
}

/** The chance that an item of the class outranks one of another, with ties as a half. */
function areaUnderCurve(ranks: Float64Array, targets: Float64Array, code: number): number {
  const order = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
  let [wins, members, others] = [0, 0, 0];
  for (let start = 0, end = 0; start < order.length; start = end) {
    let tied = 0;
    do tied += +(targets[order[end]] === code);
    while (++end < order.length && ranks[order[end]] === ranks[order[start]]);
    wins += tied * (others + (end - start - tied) / 2);
    members += tied;
    others += end - start - tied;
  }
  return wins / (members * others);
}
