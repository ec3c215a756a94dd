// The two-sample test of Robinson and Turner, "Hypothesis testing for topological data analysis".

import { randomLcg } from 'd3-random';
import { COMPUTE_OPTIONS, type ComputeOptions, withContext } from '../compute/context.ts';
import { checkWhole, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { checkOptions } from '../core/options.ts';
import { rowNamesOf, toLabels } from '../learn/observations.ts';
import { shuffled } from '../learn/selection/folds.ts';
import { dot } from '../numeric/dense.ts';
import { checkAllPairs } from './symmetric.ts';
import { emptyLabellings, sumWithin } from './within.ts';

export interface PermutationOptions extends ComputeOptions {
  /** A label for each item. There must be two different ones. */
  readonly groups: readonly (string | number)[];
  /** How many random relabellings to try. If there are no more than that in all, each is tried once. Default: 999. */
  readonly permutations?: number;
  /** Default: 1. */
  readonly seed?: number;
}

export interface PermutationTest {
  /** Half the mean squared distance within each group, summed over the two. It is small if the groups differ. */
  readonly statistic: number;
  /** The share of labellings, the given one included, whose statistic is as small. */
  readonly pValue: number;
  /** How many labellings were tried besides the given one. */
  readonly permutations: number;
  /** Whether those were all that there are. */
  readonly exact: boolean;
}

/** At a quarter of a byte each. */
const MOST_LABELS = 1e9;
/** Equal statistics may differ by rounding, in proportion to the sum of all squares that they are taken from. */
const TIE = 1e-13;

/** Tests whether two groups of items come from the same distribution, given the distances among all of them. */
export function permutationTest(distances: Matrix, options: PermutationOptions): Promise<PermutationTest> {
  return withContext(options, async (context) => {
    checkOptions('permutationTest', options, ['groups', 'permutations', 'seed', ...COMPUTE_OPTIONS]);
    checkAllPairs(distances, 'the permutation test');
    const { rows: count, values } = distances;
    const given = smallerGroup(distances, options.groups);
    const wanted = checkWhole('permutations', options.permutations ?? 999, 1);
    const possible = Math.round(given.reduce((ways, _, k) => (ways * (count - k)) / (k + 1), 1));
    const permutations = Math.min(wanted, possible - 1);
    const exact = permutations === possible - 1;
    const size = given.length;
    if (permutations * count > MOST_LABELS) {
      throw new InputError(`permutations must be at most ${Math.floor(MOST_LABELS / count)} for ${count} items`);
    }
    // The larger group's sum follows from the smaller's, and from the sums of the smaller's rows.
    const rowSums = Float64Array.from({ length: count }, (_, i) => dot(values, i * count, values, i * count, count));
    const labellings = emptyLabellings(permutations + 1, count);
    const groupRows = new Float64Array(permutations + 1);
    const random = randomLcg(checkWhole('seed', options.seed ?? 1, 0));
    const items = Int32Array.from(rowSums.keys());
    for (let p = 0, members: Int32Array = Int32Array.from(given); p <= permutations; p++) {
      for (const item of members) {
        labellings.nibbles[(item >> 2) * labellings.count + p] |= 1 << (item & 3);
        groupRows[p] += rowSums[item];
      }
      members = exact ? nextSubset(members, count) : shuffled(items, random).subarray(0, size);
    }
    const total = rowSums.reduce((sum, row) => sum + row) / 2;
    const largerPairs = (count - size) * (count - size - 1);
    const statistics = (await sumWithin(context, distances, labellings)).map(
      (sum, p) => sum / (size * (size - 1)) + Math.max(0, total - groupRows[p] + sum) / largerPairs,
    );
    const [statistic] = statistics;
    const asSmall = statistics.filter((other) => other <= statistic + TIE * (statistic + total / largerPairs));
    return { statistic, pValue: asSmall.length / statistics.length, permutations, exact };
  });
}

function smallerGroup(distances: Matrix, groups: readonly (string | number)[]): number[] {
  const { levels, codes } = toLabels('group', groups, rowNamesOf(distances));
  if (levels.length !== 2) throw new InputError(`the permutation test needs 2 groups, not ${levels.length}`);
  const both = levels.map((_, level) => [...codes.keys()].filter((item) => codes[item] === level));
  const level = both[1].length < both[0].length ? 1 : 0;
  if (both[level].length < 2) throw new InputError(`group ${levels[level]} has 1 item, but the test needs at least 2`);
  return both[level];
}

/** The next subset of 0 to count - 1 in dictionary order, and after the last, the first. */
function nextSubset(subset: Int32Array, count: number): Int32Array {
  const moved = subset.findLastIndex((item, k) => item < count - subset.length + k);
  return subset.map((item, k) => (moved < 0 ? k : k < moved ? item : subset[moved] + 1 + k - moved));
}
