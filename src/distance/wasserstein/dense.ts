import type { Cost } from '../layer/cost.ts';
import { pulse } from '../pulse.ts';
import { TREE } from './alternating-tree.ts';
import { AugmentingSearch, PATHS } from './augmenting.ts';
import { MATCHED } from './matching.ts';
import { DIAGONAL, NODES, type Pairing, type Side } from './pairing.ts';

/** The most sites on either side. */
export const MAX_DENSE_SITES = 2 ** 16;

/**
 * One side's sites, in slots, for one solve at a time. V8 compiles the addresses of
 * a module's constants into the inner loops, and pages that are never touched take no memory.
 */
const SLOTS = {
  sites: new Int32Array(MAX_DENSE_SITES),
  births: new Float64Array(MAX_DENSE_SITES),
  deaths: new Float64Array(MAX_DENSE_SITES),
  duals: new Float64Array(MAX_DENSE_SITES),
  distances: new Float64Array(MAX_DENSE_SITES),
  previous: new Int32Array(MAX_DENSE_SITES),
};

/** Augmenting paths that look at every open column from every row: for large pairs that defeat a tree. */
export class DenseSolver extends AugmentingSearch {
  #cost!: Cost;
  /** The side in the slots: first its open columns, then the closed, then those with a free bar, which end a path. */
  #slotted: Side | undefined;
  #closedStart = 0;
  #freeStart = 0;
  /** Where the last path ended, or -1. */
  #endSlot = -1;

  /** Completes a pairing whose duals are feasible. */
  complete(pairing: Pairing): void {
    const { rows, columns } = pairing;
    this.#cost = pairing.cost;
    this.#slotted = undefined;
    this.settle(pairing, rows, columns);
    this.settle(pairing, columns, rows);
  }

  protected search(columns: Side): void {
    const { sites, births, deaths, duals, distances, previous } = SLOTS;
    const cost = this.#cost;
    if (this.#slotted !== columns) this.#fillSlots(columns);
    const lastFreeStart = this.#freeStart;
    if (this.#endSlot >= 0 && MATCHED.unmatched[sites[this.#endSlot]] === 0)
      swapSlots(this.#endSlot, this.#freeStart++);
    const freeStart = this.#freeStart;
    const slotCount = columns.layer.sites;
    // The last search changed the duals of the columns that it closed, and of no others.
    for (let slot = this.#closedStart; slot < lastFreeStart; slot++) duals[slot] = NODES.duals[sites[slot]];
    let openCount = freeStart;
    let bestSlot = -1;
    let best = Infinity;
    for (let scanned = 0; ; ) {
      // With no new row to scan, the last one serves again to find the nearest open column.
      const row = TREE.reached[scanned < this.reachedCount ? scanned++ : scanned - 1];
      const birth = NODES.births[row];
      const death = NODES.deaths[row];
      const offset = PATHS.distances[row] - NODES.duals[row];
      // No path is shorter than the way to this row, so one that ties with it will do.
      const enough = PATHS.distances[row] + this.leeway;
      let end = NODES.diagonals[row] + offset;
      let endSlot = -1;
      for (let slot = freeStart; slot < slotCount && end > enough; slot++) {
        const distance = cost.of(births[slot] - birth, deaths[slot] - death) - duals[slot] + offset;
        if (distance < end) {
          end = distance;
          endSlot = slot;
        }
      }
      if (end < best) {
        best = end;
        this.lastRow = row;
        bestSlot = endSlot;
      }
      this.sure = Math.min(best, PATHS.distances[row]);
      if (best <= enough) break;
      if (row === TREE.reached[0]) distances.fill(Infinity, 0, openCount);
      let least = best;
      let nearest = -1;
      for (let slot = 0; slot < openCount; slot++) {
        let distance = cost.of(births[slot] - birth, deaths[slot] - death) - duals[slot] + offset;
        if (distance < distances[slot]) {
          distances[slot] = distance;
          previous[slot] = row;
        } else {
          distance = distances[slot];
        }
        if (distance < least) {
          least = distance;
          nearest = slot;
        }
      }
      pulse(slotCount);
      if (scanned < this.reachedCount) continue;
      this.sure = least;
      if (!(least < best - this.leeway)) break;
      const column = sites[nearest];
      TREE.previous[column] = previous[nearest];
      swapSlots(nearest, --openCount);
      distances[nearest] = distances[openCount];
      previous[nearest] = previous[openCount];
      this.close(column, least);
    }
    this.best = best;
    this.#closedStart = openCount;
    this.lastColumn = bestSlot < 0 ? DIAGONAL : sites[bestSlot];
    this.#endSlot = bestSlot;
  }

  #fillSlots(columns: Side): void {
    const { sites, births, deaths, duals } = SLOTS;
    let matched = 0;
    for (let column = columns.first, free = columns.layer.sites; column < columns.end; column++) {
      const slot = MATCHED.unmatched[column] > 0 ? --free : matched++;
      sites[slot] = column;
      births[slot] = NODES.births[column];
      deaths[slot] = NODES.deaths[column];
      duals[slot] = NODES.duals[column];
    }
    this.#slotted = columns;
    this.#endSlot = -1;
    this.#freeStart = matched;
    this.#closedStart = matched;
  }
}

function swapSlots(a: number, b: number): void {
  const { sites, births, deaths, duals } = SLOTS;
  const site = sites[a];
  const birth = births[a];
  const death = deaths[a];
  const dual = duals[a];
  sites[a] = sites[b];
  births[a] = births[b];
  deaths[a] = deaths[b];
  duals[a] = duals[b];
  sites[b] = site;
  births[b] = birth;
  deaths[b] = death;
  duals[b] = dual;
}
