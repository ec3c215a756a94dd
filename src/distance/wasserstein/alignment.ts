import type { Cost } from '../layer/cost.ts';
import type { Layer } from '../layer/layer.ts';
import { pulse } from '../pulse.ts';

/** Keeps the path that gave the upper bound, whose sum may round differently in the recurrence. */
const SAFETY = 1 + 1e-9;

/** The recurrence takes bars one by one. With this many pairs of bars for each pair of sites, moving them in bulk is quicker. */
const MOST_REPEATS = 64;

/** Whether all bars of both layers are born together, as in dimension 0 of a point cloud, and few are equal. */
export function suitsAlignment(a: Layer, b: Layer): boolean {
  return a.commonBirth === b.commonBirth && a.size * b.size <= MOST_REPEATS * a.sites * b.sites;
}

/**
 * The least cost of matching bars that are born together. They lie on a line, where a convex cost never gains from
 * crossed pairs, so the edit-distance recurrence over sorted deaths is exact. It only adds costs, so nothing cancels.
 */
export class Alignment {
  #best: Float64Array = new Float64Array(0);
  #skipColumn: Float64Array = new Float64Array(0);

  /** `rows` must not be the larger layer. */
  total(rows: Layer, columns: Layer, cost: Cost): number {
    const { commonBirth: birth, descendingDeaths: a } = rows;
    const b = columns.descendingDeaths;
    if (this.#best.length < b.length + 2) {
      this.#best = new Float64Array(2 * b.length + 2);
      this.#skipColumn = new Float64Array(2 * b.length + 2);
    }
    const best = this.#best;
    const skipColumn = this.#skipColumn;
    // Pairing by rank bounds the optimum. Long bars come first, so few partial alignments stay under that bound.
    let bound = 0;
    for (let j = 0; j < b.length; j++) {
      const skip = cost.toDiagonal(b[j] - birth);
      skipColumn[j] = skip;
      bound += j < a.length ? Math.min(cost.of(0, a[j] - b[j]), skip + cost.toDiagonal(a[j] - birth)) : skip;
    }
    bound *= SAFETY;

    // best[j], for j from `first` to `last`, aligns the rows so far with the first j columns.
    let first = 0;
    let last = 0;
    for (best[0] = 0; last < b.length && best[last] <= bound; last++) best[last + 1] = best[last] + skipColumn[last];
    for (let i = 0; i < a.length; i++) {
      const skipRow = cost.toDiagonal(a[i] - birth);
      let corner = best[first];
      let value = corner + skipRow;
      best[first] = value;
      let j = first;
      for (; j < b.length && (j <= last || value <= bound); j++) {
        const above = j < last ? best[j + 1] : Infinity;
        value = Math.min(value + skipColumn[j], Math.min(above + skipRow, corner + cost.of(0, a[i] - b[j])));
        corner = above;
        best[j + 1] = value;
      }
      pulse(j - first);
      for (last = j; best[last] > bound; ) last--;
      while (best[first] > bound) first++;
    }
    return best[b.length];
  }
}
