// Makes a matching the cheapest among its own edges, a list of other edges and the diagonal, and proves it in float64.
//
// An edge's gain is what it saves over sending both its bars to the diagonal. Each column gets the least price at which no
// row prefers it to its own, by Bellman-Ford. If no free column has a price, and no row pays more than it gains, the prices
// are duals that prove the matching. Otherwise the edges that raised them form a path or cycle that improves it.
import { LISTED, MATCHING, MAX_EDGES } from './loaded-pair.ts';
import { MAX_GPU_BARS } from './result.ts';

/** After this many visits for each edge, the pair is better solved from nothing. */
const MOST_VISITS = 400;
const NO_EDGE = -1;
/** In place of a parent: the column changed hands in this pass, so prices that came through it mean nothing. */
const MOVED = -2;
/** A power of two, with room for every column. */
const QUEUE_LENGTH = 2 * MAX_GPU_BARS;

const SEARCH = {
  prices: new Float64Array(MAX_GPU_BARS + 1),
  /** By column: the edge that set its price. */
  parents: new Int32Array(MAX_GPU_BARS + 1),
  /** By column: the first edge of its row, from which `nextEdges` leads to the others. */
  firstEdges: new Int32Array(MAX_GPU_BARS + 1),
  nextEdges: new Int32Array(MAX_EDGES),
  /** The columns whose prices have risen since their rows' edges were last visited. */
  queue: new Int32Array(QUEUE_LENGTH),
  isQueued: new Int32Array(MAX_GPU_BARS + 1),
};

export class ListedProof {
  /** Whether the last call changed the matching. */
  repaired = false;
  #edges = 0;
  #queued = 0;
  #moved = false;

  /** Returns whether it ended with a proof, in which each edge is within `slack` of feasible. */
  prove(edges: number, slack: number): boolean {
    const { firstEdges, nextEdges, queue, isQueued } = SEARCH;
    this.#edges = edges;
    this.repaired = false;
    for (let visits = MOST_VISITS * edges; visits >= 0; visits -= this.#edges) {
      const count = this.#edges;
      this.#beginPass();
      for (let edge = 0; edge < count; edge++) this.#visit(edge, slack);
      for (let served = 0; served < this.#queued; served++) {
        const column = queue[served & (QUEUE_LENGTH - 1)];
        isQueued[column] = 0;
        for (let edge = firstEdges[column]; edge !== NO_EDGE; edge = nextEdges[edge], visits--)
          this.#visit(edge, slack);
        if (visits < 0) return false;
      }
      if (!this.#moved) return true;
      this.repaired = true;
      // A pass evicts at most one row from each column.
      if (this.#edges + MAX_GPU_BARS > MAX_EDGES) break;
    }
    return false;
  }

  #beginPass(): void {
    const { prices, parents, firstEdges, nextEdges, isQueued } = SEARCH;
    this.#queued = 0;
    this.#moved = false;
    for (let edge = 0; edge < this.#edges; edge++) {
      const column = LISTED.columns[edge];
      const own = MATCHING.columns[LISTED.rows[edge]];
      prices[column] = prices[own] = 0;
      parents[column] = parents[own] = firstEdges[column] = firstEdges[own] = NO_EDGE;
      isQueued[column] = 0;
    }
    prices[0] = 0;
    parents[0] = NO_EDGE;
    for (let edge = 0; edge < this.#edges; edge++) {
      const own = MATCHING.columns[LISTED.rows[edge]];
      nextEdges[edge] = firstEdges[own];
      firstEdges[own] = edge;
    }
  }

  /** Raises the price of an edge's column until its row no longer prefers it, or else improves the matching. */
  #visit(edge: number, slack: number): void {
    const { prices, parents, queue, isQueued } = SEARCH;
    const { rows, columns, gains } = LISTED;
    const column = columns[edge];
    const own = MATCHING.columns[rows[edge]];
    const offer = gains[edge] - MATCHING.gains[rows[edge]] + prices[own];
    if (!(offer > prices[column] + slack) || column === 0) return;
    let root = own;
    while (root !== column && parents[root] >= 0) root = MATCHING.columns[rows[parents[root]]];
    if (parents[root] === MOVED || parents[column] === MOVED) return;
    const owner = MATCHING.owners[column] - MATCHING.stamp[0];
    if (root === column || owner < 0 || offer > MATCHING.gains[owner] + slack) {
      if (root !== column && owner >= 0) this.#evict(owner);
      this.#flip(edge);
      this.#moved = true;
      return;
    }
    prices[column] = offer;
    parents[column] = edge;
    queue[this.#queued & (QUEUE_LENGTH - 1)] = column;
    this.#queued += 1 - isQueued[column];
    isQueued[column] = 1;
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
      if (edge === NO_EDGE && left !== 0) {
        MATCHING.owners[left] = 0;
        parents[left] = MOVED;
      }
    }
  }
}
