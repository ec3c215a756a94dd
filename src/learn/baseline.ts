// What can be predicted without looking at the diagrams.

import { mean, residualSquares } from '../numeric/statistics.ts';
import { type Dataset, decide } from './estimator.ts';
import type { Labels } from './observations.ts';
import type { Split } from './selection/folds.ts';

export interface LooBaseline {
  /** The mean of all targets, or of the item's own group. */
  readonly name: 'mean' | 'group mean';
  readonly rss: number;
  readonly looRss: number;
}

export function looBaselines(targets: Float64Array, groups?: Labels): LooBaseline[] {
  const overall = mean(targets);
  const looOverall = targets.map((target) => overall + (overall - target) / (targets.length - 1));
  const baselines: LooBaseline[] = [
    {
      name: 'mean',
      rss: residualSquares(
        targets,
        targets.map(() => overall),
      ),
      looRss: residualSquares(targets, looOverall),
    },
  ];
  if (!groups) return baselines;
  const { means, counts } = groupMeans(targets, groups, targets.keys());
  const fitted = targets.map((_, i) => means[groups.codes[i]]);
  const looFitted = fitted.map((own, i) => {
    const others = counts[groups.codes[i]] - 1;
    return others > 0 ? own + (own - targets[i]) / others : looOverall[i];
  });
  return [
    { name: 'group mean', rss: residualSquares(targets, fitted), looRss: residualSquares(targets, looFitted) },
    ...baselines,
  ];
}

/** Each item's prediction from its fold's training mean or commonest class: within its group, if that is there. */
export function heldOutBaseline({ outputs }: Dataset, splits: readonly Split[], groups?: Labels): Float64Array {
  return decide(
    outputs.map((output) => {
      const predictions = new Float64Array(output.length);
      for (const { train, test } of splits) {
        const overall = train.reduce((sum, item) => sum + output[item], 0) / train.length;
        const within = groups && groupMeans(output, groups, train);
        for (const item of test) {
          const code = groups?.codes[item] ?? 0;
          predictions[item] = within?.counts[code] ? within.means[code] : overall;
        }
      }
      return predictions;
    }),
  );
}

function groupMeans(
  values: Float64Array,
  { levels, codes }: Labels,
  items: Iterable<number>,
): { means: Float64Array; counts: Float64Array } {
  const sums = new Float64Array(levels.length);
  const counts = new Float64Array(levels.length);
  for (const item of items) {
    sums[codes[item]] += values[item];
    counts[codes[item]]++;
  }
  return { means: sums.map((sum, level) => sum / counts[level]), counts };
}
