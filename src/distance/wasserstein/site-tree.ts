import type { Cost } from '../layer/cost.ts';
import { pulse } from '../pulse.ts';
import { CELLS, cellBound, loadCells, refreshCells } from './cells.ts';
import { FIRST_LENGTH, grow } from './growth.ts';
import { DIAGONAL, NODES, type Side } from './pairing.ts';

const MAX_DEPTH = 64;
const TRIAL_QUERIES = 256;
const PENDING = { cells: new Int32Array(MAX_DEPTH), bounds: new Float64Array(MAX_DEPTH) };

/** The nodes that the last query found, and their reduced costs, in no order. */
export const FOUND = { nodes: new Int32Array(FIRST_LENGTH), values: new Float64Array(FIRST_LENGTH) };

/**
 * Finds the nodes of one side whose reduced cost from a row, cost less the node's dual, is lowest. Answers stay right while
 * duals only fall; `refresh` makes them quick again. Loading any tree replaces the one before.
 */
export class SiteTree {
  /** No node that the last query left out has a lower reduced cost. */
  bound = 0;
  nearest = DIAGONAL;
  /** Counts the nodes that queries have looked at since the tree was loaded. */
  work = 0;
  #leastQueries = 0;
  #leaves = 1;
  #cost!: Cost;

  load(side: Side, cost: Cost): void {
    if (side.layer.sites > FOUND.nodes.length) grow(FOUND, side.layer.sites);
    this.#leaves = side.layer.leaves;
    this.#cost = cost;
    this.work = this.#leastQueries = 0;
    loadCells(side, cost);
  }

  refresh(): void {
    refreshCells(this.#leaves);
  }

  /** A row's least reduced cost, or `limit` if that is lower. `nearest` is then the node that has it, or DIAGONAL. */
  least(row: number, limit: number): number {
    this.nearest = DIAGONAL;
    this.query(row, limit, 0);
    // Where nearly all reduced costs tie, the cells rule nothing out, and one scan of the root is quicker.
    if (++this.#leastQueries === TRIAL_QUERIES && 2 * this.work > TRIAL_QUERIES * (CELLS.ends[1] - CELLS.firsts[1])) {
      this.#leaves = 1;
    }
    return this.bound;
  }

  /** Finds the nodes of reduced cost below `limit`, lowering it until at most `most` are left. Returns how many. */
  query(row: number, limit: number, most: number): number {
    const { nodes: found, values: foundValues } = FOUND;
    const { cells: pendingCells, bounds: pendingBounds } = PENDING;
    const { firsts, ends } = CELLS;
    const { births, deaths, duals } = NODES;
    const cost = this.#cost;
    const leaves = this.#leaves;
    const birth = births[row];
    const death = deaths[row];
    let bound = +limit;
    let count = 0;
    let pending = 0;
    let work = 0;
    for (let cell = 1; ; ) {
      if (cell < leaves) {
        const left = cellBound(cost, 2 * cell, birth, death);
        const right = cellBound(cost, 2 * cell + 1, birth, death);
        const leftFirst = left < right;
        const near = leftFirst ? left : right;
        const far = leftFirst ? right : left;
        cell = leftFirst ? 2 * cell : 2 * cell + 1;
        // A bound that overflowed to NaN rules nothing out.
        if (!(far >= bound)) {
          pendingCells[pending] = cell ^ 1;
          pendingBounds[pending++] = far;
        }
        if (!(near >= bound)) continue;
      } else {
        const end = ends[cell];
        work += end - firsts[cell];
        for (let node = firsts[cell]; node < end; node = (node + 1) | 0) {
          const value = cost.of(births[node] - birth, deaths[node] - death) - duals[node];
          if (!(value < bound)) continue;
          if (most === 0) {
            bound = value;
            this.nearest = node;
          } else {
            found[count] = node;
            foundValues[count++] = value;
          }
        }
        if (count > most) {
          count = this.#thin(count, most);
          bound = this.bound;
        }
      }
      while (pending > 0 && pendingBounds[pending - 1] >= bound) pending--;
      if (pending === 0) break;
      cell = pendingCells[--pending];
    }
    this.bound = bound;
    this.work += work;
    pulse(work);
    return count;
  }

  /** Drops the dearest nodes found. An exact selection would cost more than the few entries that it would save. */
  #thin(count: number, most: number): number {
    const { nodes: found, values: foundValues } = FOUND;
    while (count > most) {
      let sum = 0;
      let largest = -Infinity;
      for (let i = 0; i < count; i++) {
        sum += foundValues[i];
        if (foundValues[i] > largest) largest = foundValues[i];
      }
      const mean = Math.min(largest, sum / count);
      const cut = count > 1.5 * most ? mean : 0.5 * (mean + largest);
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const value = foundValues[i];
        found[kept] = found[i];
        foundValues[kept] = value;
        kept += Number(value < cut);
      }
      this.bound = cut;
      count = kept;
    }
    return count;
  }
}
