// What can be predicted without looking at the diagrams.
import { residualSquares } from '../numeric/statistics.ts';
import type { Labels } from './observations.ts';
import { membersOf } from './selection/units.ts';

export interface LooBaseline {
  /** The mean of all targets, or of the item's own group. */
  readonly name: 'mean' | 'group mean';
  readonly rss: number;
  readonly looRss: number;
}

/** `units` says which items are left out together. */
export function looBaselines(targets: Float64Array, units: Int32Array, groups?: Labels): LooBaseline[] {
  const scores = (within?: Labels): Omit<LooBaseline, 'name'> => ({
    rss: residualSquares(targets, heldOutMeans(targets, undefined, within)),
    looRss: residualSquares(targets, heldOutMeans(targets, units, within)),
  });
  const overall = { name: 'mean', ...scores() } as const;
  return groups ? [{ name: 'group mean', ...scores(groups) }, overall] : [overall];
}

/** For each item, the mean outside its fold: of its own group, if any of that is left. With no folds, none is held out. */
export function heldOutMeans(values: Float64Array, foldOf: Int32Array | undefined, groups?: Labels): Float64Array {
  const overall = meansOutside(values, foldOf, new Int32Array(values.length));
  if (!groups) return overall;
  return meansOutside(values, foldOf, groups.codes).map((mean, i) => (Number.isNaN(mean) ? overall[i] : mean));
}

/** Sums the folds before and those after. Subtracting a fold from the total would let one huge value erase the rest. */
function meansOutside(values: Float64Array, foldOf: Int32Array | undefined, groupOf: Int32Array): Float64Array {
  const means = new Float64Array(values.length);
  const sumOf = (items: readonly number[]): number => items.reduce((sum, item) => sum + values[item], 0);
  for (const group of membersOf(groupOf)) {
    const folds = foldOf ? membersOf(foldOf, group) : [group];
    const after = new Float64Array(folds.length);
    for (let k = folds.length - 1; k > 0; k--) after[k - 1] = after[k] + sumOf(folds[k]);
    let before = 0;
    for (const [k, fold] of folds.entries()) {
      const mean = foldOf ? (before + after[k]) / (group.length - fold.length) : sumOf(group) / group.length;
      for (const item of fold) means[item] = mean;
      before += sumOf(fold);
    }
  }
  return means;
}
