// Shortest augmenting paths (Jonker and Volgenant, 1987), with the diagonal as a sink and source of any capacity.
//
// Given feasible duals and a matching of tight pairs, a search from an unmatched bar follows the cheapest alternating
// path to an unmatched bar of the other side, or to the diagonal, and shifts the duals to make that path tight. Each
// search settles its bar and unsettles none, so one pass over each side ends at an optimum.
import { AlternatingTree } from './alternating-tree.ts';
import { DIAGONAL, type Pairing, type Side } from './pairing.ts';

/** Most searches use little of their leeway, so each may have this many times an equal share of the allowance. */
const GENEROSITY = 4;
const GOLDEN_SECTION = 0.618;

/** What the dense and the sparse search share. */
export abstract class AugmentingSearch extends AlternatingTree {
  /** By row: its distance from the root. */
  protected rowDistances: Float64Array = new Float64Array(0);
  /** The columns whose distance is final, in order, and those distances. */
  protected closed: Int32Array = new Int32Array(0);
  protected closedDistances: Float64Array = new Float64Array(0);
  protected closedCount = 0;
  /** The length of the best path so far. */
  protected best = Infinity;
  /** The search may stop when no path can be more than this much shorter than the best. */
  protected leeway = 0;
  /** Set by a search to leave the remaining bars to another solver. */
  protected resigned = false;

  /** Grows the planted tree until its best path is the shortest, within the leeway. */
  protected abstract search(rows: Side, columns: Side): void;

  protected override allocate(capacity: number): void {
    super.allocate(capacity);
    this.rowDistances = new Float64Array(capacity);
    this.closed = new Int32Array(capacity);
    this.closedDistances = new Float64Array(capacity);
  }

  /** Settles every bar of `rows`. The duals of `columns` only fall. */
  protected settle(pairing: Pairing, rows: Side, columns: Side): void {
    const { sites } = rows.layer;
    const fairShare = (GENEROSITY * pairing.allowance) / rows.layer.size;
    // Neighbours in turn would push each other along; a scattered order keeps paths short.
    const stride = scatteringStride(sites);
    for (let turn = 0, root = 0; turn < sites && !this.resigned; turn++) {
      for (let left = rows.unmatched[root]; left > 0 && rows.duals[root] < rows.diagonal[root]; left--) {
        this.plant(rows, root);
        this.rowDistances[root] = 0;
        this.closedCount = 0;
        this.best = Infinity;
        this.leeway = Math.min(fairShare, pairing.allowance);
        this.search(rows, columns);
        this.#shiftDuals(pairing, rows, columns);
        this.flip(rows, columns);
      }
      root += root + stride < sites ? stride : stride - sites;
    }
  }

  /** Makes a column's distance final, and reaches the rows matched to it. */
  protected close(rows: Side, columns: Side, column: number, distance: number): void {
    this.closed[this.closedCount] = column;
    this.closedDistances[this.closedCount++] = distance;
    const known = this.reachedCount;
    this.reachMates(rows, columns, column);
    for (let i = known; i < this.reachedCount; i++) this.rowDistances[this.reached[i]] = distance;
  }

  /** Shifts only as far as the search is sure of, so the duals stay feasible and the path's last edge keeps the rest. */
  #shiftDuals(pairing: Pairing, rows: Side, columns: Side): void {
    const { best, reached, closedCount, lastRow } = this;
    const sure = Math.min(best, Math.max(best - this.leeway, this.rowDistances[reached[this.reachedCount - 1]]));
    for (let i = 0; i < closedCount; i++) {
      const shift = sure - this.closedDistances[i];
      if (shift > 0) columns.duals[this.closed[i]] -= shift;
    }
    for (let i = 0; i < this.reachedCount; i++) rows.duals[reached[i]] += sure - this.rowDistances[reached[i]];
    if (sure < best) pairing.allowance = Math.max(0, pairing.allowance - (best - sure));
    else if (this.lastColumn === DIAGONAL) rows.duals[lastRow] = rows.diagonal[lastRow];
  }
}

/** A step near 0.618 of `count` that visits every index once. */
function scatteringStride(count: number): number {
  for (let stride = Math.max(1, Math.floor(GOLDEN_SECTION * count)); ; stride--) {
    let a = count;
    let b = stride;
    while (b > 0) {
      const remainder = a % b;
      a = b;
      b = remainder;
    }
    if (a <= 1) return stride;
  }
}
