import type { PairCost } from '../../compute/pair-cost.ts';
import type { Matrix } from '../../core/matrix.ts';
import { pairTask } from '../pairwise.ts';

/** Squared Euclidean distances between rows, summed from differences so that close rows keep their digits. */
export const featureDistanceTask = pairTask('feature-distance', ({ columns, values }: Matrix) => (i, j) => {
  const a = i * columns;
  const b = j * columns;
  let even = 0;
  let odd = 0;
  let k = 0;
  for (; k + 1 < columns; k += 2) {
    const first = values[a + k] - values[b + k];
    const second = values[a + k + 1] - values[b + k + 1];
    even += first * first;
    odd += second * second;
  }
  return even + odd + (k < columns ? (values[a + k] - values[b + k]) ** 2 : 0);
});

export function featureDistanceCost({ rows, columns }: Matrix): PairCost {
  return { sizes: new Uint8Array(rows).fill(1), seconds: 1e-9 * (columns + 20) };
}
