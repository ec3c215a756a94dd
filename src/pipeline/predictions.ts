// Predictions scored against known targets, and as a table.
import { InputError } from '../core/errors.ts';
import { toLabels, toNumbers } from '../learn/observations.ts';
import { classScore, regressionScore, type Score } from '../learn/scores.ts';
import { indexOfLeast, mean } from '../numeric/statistics.ts';
import type { AnyModel } from './model.ts';
import type { Prediction } from './predict.ts';
import { confusionBlocks, type SummaryBlock, scoreCells, scoreHeadings } from './score-text.ts';

export interface TestScore extends Score {
  readonly items: number;
  /** The model's classes, and then any others among the targets. */
  readonly classes?: readonly string[];
  /** The training items' mean or commonest class. */
  readonly baseline: Score & { readonly name: string };
  /** How many items have an interval, and how many of those hold their target. */
  readonly intervals: number;
  readonly covered: number;
}

/** `targets` has one for each prediction. */
export function scorePredictions(
  model: AnyModel,
  predictions: readonly Prediction[],
  targets: ArrayLike<number> | readonly string[],
): TestScore {
  if (predictions.length === 0) throw new InputError('there are no predictions to score');
  const names = predictions.map(({ name }) => name);
  const items = names.length;
  if (!model.classes) {
    const known = toNumbers('target', targets, names);
    const values = Float64Array.from(predictions, ({ prediction }) => prediction as number);
    return {
      items,
      ...regressionScore(known, values),
      baseline: { name: 'training mean', ...regressionScore(known, values.slice().fill(mean(model.targets))) },
      intervals: predictions.filter(({ lower }) => lower !== undefined).length,
      covered: predictions.filter(({ lower = NaN, upper = NaN }, i) => lower <= known[i] && known[i] <= upper).length,
    };
  }
  const { levels, codes } = toLabels('target', targets, names);
  const classes = [...new Set([...model.classes, ...levels])];
  const known = Float64Array.from(codes, (code) => classes.indexOf(levels[code]));
  const given = Float64Array.from(predictions, ({ prediction }) => classes.indexOf(prediction as string));
  const ranks =
    predictions[0].probabilities &&
    classes.map((label) => Float64Array.from(predictions, ({ probabilities }) => Number(probabilities?.[label]) || 0));
  const commonest = indexOfLeast(model.classes.map((_, code) => -model.targets.filter((own) => own === code).length));
  return {
    items,
    classes,
    ...classScore(known, given, classes.length, ranks),
    baseline: { name: 'commonest class', ...classScore(known, given.slice().fill(commonest), classes.length) },
    intervals: 0,
    covered: 0,
  };
}

export function testSummary(score: TestScore): SummaryBlock[] {
  const { items, classes, baseline, intervals, covered } = score;
  const rows = [
    [`${items} items`, ...scoreHeadings(!!classes)],
    ['this model', ...scoreCells(score, items)],
    [baseline.name, ...scoreCells(baseline, items)],
  ];
  return [
    { rows, textColumns: 1, headed: true },
    ...confusionBlocks(score, classes),
    ...(intervals > 0 ? [`${covered} of the ${intervals} intervals hold their target.`] : []),
  ];
}
