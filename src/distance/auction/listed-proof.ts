// Makes a matching the cheapest among its own edges, a list of other edges and the diagonal, and proves it in float64.
//
// An edge's gain is what it saves over sending both its bars to the diagonal. Each column gets the least price at which no
// row prefers it to its own, by Bellman-Ford. If no free column has a price, and no row pays more than it gains, the prices
// are duals that prove the matching. Otherwise the edges that raised them form a path or cycle that improves it.
import { LISTED, MATCHING, MAX_EDGES } from './loaded-pair.ts';
import { MAX_GPU_BARS } from './result.ts';

/** Sweeps after which the pair is better solved from nothing. */
const MAX_SWEEPS = 400;
const NO_PARENT = -1;
/** In place of a parent: the column changed hands in this pass, so prices that came through it mean nothing. */
const MOVED = -2;
/** What a sweep did, as bits. */
const RAISED = 1;
const IMPROVED = 2;

const SEARCH = {
  prices: new Float64Array(MAX_GPU_BARS + 1),
  /** By column: the edge that set its price. */
  parents: new Int32Array(MAX_GPU_BARS + 1),
};

export class ListedProof {
  /** Whether the last call changed the matching. */
  repaired = false;
  #edges = 0;

  /** Returns whether it ended with a proof, in which each edge is within `slack` of feasible. */
  prove(edges: number, slack: number): boolean {
    this.#edges = edges;
    this.repaired = false;
    this.#clearPrices();
    for (let sweep = 0, moved = false; sweep < MAX_SWEEPS && 2 * this.#edges <= MAX_EDGES; sweep++) {
      const outcome = this.#sweep(slack, sweep % 2 === 0 ? 1 : -1);
      moved ||= outcome >= IMPROVED;
      if (outcome % 2 === RAISED) continue;
      if (!moved) return true;
      this.repaired = true;
      moved = false;
      this.#clearPrices();
    }
    return false;
  }

  #clearPrices(): void {
    const { prices, parents } = SEARCH;
    for (let edge = 0; edge < this.#edges; edge++) {
      const column = LISTED.columns[edge];
      const own = MATCHING.columns[LISTED.rows[edge]];
      prices[column] = prices[own] = 0;
      parents[column] = parents[own] = NO_PARENT;
    }
    prices[0] = 0;
    parents[0] = NO_PARENT;
  }

  /** Sweeps go each way in turn, so that a price travels far along a chain of either direction. */
  #sweep(slack: number, step: number): number {
    const { prices, parents } = SEARCH;
    const { rows, columns, gains } = LISTED;
    const count = this.#edges;
    let outcome = 0;
    for (let i = 0, edge = step > 0 ? 0 : count - 1; i < count; i++, edge += step) {
      const column = columns[edge];
      const own = MATCHING.columns[rows[edge]];
      const offer = gains[edge] - MATCHING.gains[rows[edge]] + prices[own];
      if (!(offer > prices[column] + slack) || column === 0) continue;
      let root = own;
      while (root !== column && parents[root] >= 0) root = MATCHING.columns[rows[parents[root]]];
      if (parents[root] === MOVED || parents[column] === MOVED) continue;
      const owner = MATCHING.owners[column] - MATCHING.stamp[0];
      if (root === column || owner < 0 || offer > MATCHING.gains[owner] + slack) {
        if (root !== column && owner >= 0) this.#evict(owner);
        this.#flip(edge);
        outcome |= IMPROVED;
      } else {
        prices[column] = offer;
        parents[column] = edge;
        outcome |= RAISED;
      }
    }
    return outcome;
  }

  /** Sends a row to the diagonal. Its edge joins the list. */
  #evict(row: number): void {
    const edge = this.#edges++;
    LISTED.rows[edge] = row;
    LISTED.columns[edge] = MATCHING.columns[row];
    LISTED.gains[edge] = MATCHING.gains[row];
    MATCHING.columns[row] = 0;
    MATCHING.gains[row] = 0;
  }

  /** Gives an edge's row its column, and that row's old column to the row that priced it, and so on back. */
  #flip(last: number): void {
    const { parents } = SEARCH;
    for (let edge = last; edge >= 0; ) {
      const row = LISTED.rows[edge];
      const taken = LISTED.columns[edge];
      const left = MATCHING.columns[row];
      const gain = LISTED.gains[edge];
      LISTED.columns[edge] = left;
      LISTED.gains[edge] = MATCHING.gains[row];
      MATCHING.columns[row] = taken;
      MATCHING.gains[row] = gain;
      MATCHING.owners[taken] = MATCHING.stamp[0] + row;
      parents[taken] = MOVED;
      // A cycle ends at the column that was taken first, and a path at the diagonal or at a column with no price.
      edge = parents[left];
      if (edge === NO_PARENT && left !== 0) {
        MATCHING.owners[left] = 0;
        parents[left] = MOVED;
      }
    }
  }
}
