// Shortest augmenting paths (Jonker and Volgenant, 1987), with the diagonal as a sink and source of any capacity.
//
// Given feasible duals and a matching of tight pairs, a search from an unmatched bar follows the cheapest alternating
// path to an unmatched bar of the other side, or to the diagonal, and shifts the duals to make that path tight. Each
// search settles some bars and unsettles none, so one pass over each side ends at an optimum.
import { pulse } from '../pulse.ts';
import { AlternatingTree, TREE } from './alternating-tree.ts';
import { FIRST_LENGTH, grow } from './growth.ts';
import { MATCHED } from './matching.ts';
import { DIAGONAL, NODES, type Pairing, type Side } from './pairing.ts';

/** Most searches use little of their leeway, so each may have this many times an equal share of the allowance. */
const GENEROSITY = 4;
const GOLDEN_SECTION = 0.618;

export const PATHS = {
  /** By node: its distance from the root. A column's is Infinity until it is offered, and -Infinity once it is closed. */
  distances: new Float64Array(FIRST_LENGTH),
  /** The columns whose distance is final, in order, and those distances. */
  closed: new Int32Array(FIRST_LENGTH),
  closedDistances: new Float64Array(FIRST_LENGTH),
};

/** What the searches share. They differ in how they find a row's columns. */
export abstract class AugmentingSearch extends AlternatingTree {
  protected closedCount = 0;
  /** The length of the best path so far. */
  protected best = Infinity;
  /** The search may stop when no path can be more than this much shorter than the best. */
  protected leeway = 0;
  /** Set by a search: no path is shorter than this. */
  protected sure = Infinity;
  /** Set by a search to leave the remaining bars to another solver. */
  protected resigned = false;

  /** Grows the planted tree until its best path is the shortest, within the leeway. Leaves no column offered. */
  protected abstract search(columns: Side): void;

  /** Settles every bar of `rows`. The duals of `columns` only fall. */
  protected settle(pairing: Pairing, rows: Side, columns: Side): void {
    const nodes = pairing.columns.end;
    this.prepare(nodes);
    if (nodes > PATHS.closed.length) grow(PATHS, nodes);
    const { distances } = PATHS;
    const { duals, diagonals } = NODES;
    const { unmatched } = MATCHED;
    for (let column = columns.first; column < columns.end; column++) distances[column] = Infinity;
    const { sites, size } = rows.layer;
    const fairShare = (GENEROSITY * pairing.allowance) / size;
    // Neighbours in turn would push each other along; a scattered order keeps paths short.
    const stride = scatteringStride(sites);
    for (let turn = 0, site = 0; turn < sites && !this.resigned; turn++) {
      const root = rows.first + site;
      for (let left = unmatched[root]; left > 0 && duals[root] < diagonals[root]; ) {
        this.plant(root);
        distances[root] = 0;
        this.closedCount = 0;
        this.best = Infinity;
        this.leeway = Math.min(fairShare, pairing.allowance / left);
        this.search(columns);
        this.#shiftDuals();
        const moved = this.flip(left);
        left -= moved;
        pairing.allowance = Math.max(0, pairing.allowance - moved * (this.best - this.sure));
        pulse(this.reachedCount * columns.layer.sites);
      }
      site += stride - (sites & -Number(site + stride >= sites));
    }
  }

  /** Makes a column's distance final, and reaches the rows matched to it. */
  protected close(column: number, distance: number): void {
    const { distances, closed, closedDistances } = PATHS;
    distances[column] = -Infinity;
    closed[this.closedCount] = column;
    closedDistances[this.closedCount++] = distance;
    const known = this.reachedCount;
    this.reachMates(column);
    for (let i = known; i < this.reachedCount; i++) distances[TREE.reached[i]] = distance;
  }

  /** Shifts only as far as the search is sure of, so the duals stay feasible and the path's last edge keeps the rest. */
  #shiftDuals(): void {
    const { distances, closed, closedDistances } = PATHS;
    const { duals, diagonals } = NODES;
    const { reached } = TREE;
    const { sure, closedCount, reachedCount, lastRow } = this;
    for (let i = 0; i < closedCount; i++) {
      const shift = sure - closedDistances[i];
      if (shift > 0) duals[closed[i]] -= shift;
      distances[closed[i]] = Infinity;
    }
    for (let i = 0; i < reachedCount; i++) duals[reached[i]] += sure - distances[reached[i]];
    if (this.lastColumn === DIAGONAL && sure === this.best) duals[lastRow] = diagonals[lastRow];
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
