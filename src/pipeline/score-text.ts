// Scores as tables.
import { alignTable, formatScore, wrap } from '../core/text.ts';
import type { Measure, Score } from '../learn/scores.ts';

/** A paragraph, or a table whose first `textColumns` are words and the rest numbers. */
export type SummaryBlock = string | { rows: string[][]; textColumns: number; headed: boolean };

const MOST_CLASSES_SHOWN = 12;

export function blocksText(blocks: readonly SummaryBlock[]): string {
  const texts = blocks.map((block) =>
    typeof block === 'string' ? wrap(block) : alignTable(block.rows, block.textColumns),
  );
  return `${texts.join('\n\n')}\n`;
}

export function scoreHeadings(ofClasses: boolean): string[] {
  return ofClasses ? ['accuracy', 'errors', 'balanced accuracy', 'AUC'] : ['RSS', 'RMSE', 'MAE', 'R²'];
}

/** A version 1 model has only the RSS or the accuracy. */
export function scoreCells(score: Score, count: number): string[] {
  const { rss, accuracy = 0, standardErrors = {} } = score;
  const cell = (
    measure: Measure,
    format: (value: number, digits: number) => string,
    value = score[measure],
  ): string => {
    const error = standardErrors[measure];
    return value === undefined ? '' : `${format(value, 3)}${error === undefined ? '' : ` ± ${format(error, 2)}`}`;
  };
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const fixed = (value: number): string => (Math.abs(value) < 100 ? value.toFixed(3) : formatScore(value, 3));
  return rss === undefined
    ? [
        cell('accuracy', percent),
        String(Math.round((1 - accuracy) * count)),
        cell('balancedAccuracy', percent),
        cell('auc', fixed),
      ]
    : [
        formatScore(rss),
        cell('rmse', formatScore, Math.sqrt(rss / count)),
        cell('mae', formatScore),
        cell('r2', fixed),
      ];
}

/** None for a regression, or for more classes than a page is wide. */
export function confusionBlocks({ confusion }: Score, classes: readonly string[] = []): SummaryBlock[] {
  if (!confusion || classes.length > MOST_CLASSES_SHOWN) return [];
  const rows = confusion.map((counts, code) => [classes[code], ...counts.map(String)]);
  return [{ rows: [['class \\ predicted', ...classes], ...rows], textColumns: 1, headed: true }];
}
