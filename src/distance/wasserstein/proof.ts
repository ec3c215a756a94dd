// Proves in float64 how near a matching is to optimal, whoever made it, by weak duality. Nothing that a solver claims
// is trusted: the rows' duals are derived here from the columns', and so are feasible by construction.
import { GRAPH } from './gain-graph.ts';
import { LINKS, MATCHED, NO_LINK } from './matching.ts';
import { between, NODES, type Pairing, setDual } from './pairing.ts';
import { SiteTree } from './site-tree.ts';

/** Each reduced cost is rounded once and compared with another; this covers both, twice over. */
const ROUNDING = 2 * Number.EPSILON;

export class Proof {
  readonly #tree: SiteTree = new SiteTree();

  /**
   * An upper bound on the matching's cost less the optimum. It takes one pass over the edges of the pairing's gain graph
   * if that is built, and else over all pairs of nodes that a tree cannot rule out.
   */
  gap({ rows, columns, cost }: Pairing, hasGraph: boolean): number {
    const { diagonals, duals } = NODES;
    const { unmatched, firstLinks } = MATCHED;
    const { partners, amounts, next } = LINKS;
    let gap = 0;
    for (let column = columns.first; column < columns.end; column++) {
      setDual(column, duals[column]);
      gap += unmatched[column] * (diagonals[column] - duals[column]);
    }
    if (!hasGraph) this.#tree.load(columns, cost);
    for (let row = 0; row < rows.end; row++) {
      // The row's own edges are usually its best, so starting from them rules the others out soonest.
      let dual = diagonals[row];
      for (let link = firstLinks[row]; link !== NO_LINK; link = next[link]) {
        dual = Math.min(dual, between(cost, row, partners[link]) - duals[partners[link]]);
      }
      dual = hasGraph ? leastInGraph(row, dual) : this.#tree.least(row, dual);
      const rounding = ROUNDING * Math.abs(dual);
      gap += unmatched[row] * (diagonals[row] - dual + rounding);
      for (let link = firstLinks[row]; link !== NO_LINK; link = next[link]) {
        gap += amounts[link] * (between(cost, row, partners[link]) - duals[partners[link]] - dual + rounding);
      }
    }
    return gap;
  }
}

/** The least reduced cost of a row's edges, or `limit` if that is lower. */
function leastInGraph(row: number, limit: number): number {
  const { starts, ends, nodes, costs } = GRAPH;
  const { duals } = NODES;
  let least = limit;
  for (let edge = starts[row], end = ends[row]; edge < end; edge = (edge + 1) | 0) {
    const value = costs[edge] - duals[nodes[edge]];
    if (value < least) least = value;
  }
  return least;
}
