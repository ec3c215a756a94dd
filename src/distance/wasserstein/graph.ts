import { TREE } from './alternating-tree.ts';
import { AugmentingSearch, PATHS } from './augmenting.ts';
import { GRAPH, MAX_GRAPH_NODES } from './gain-graph.ts';
import { MATCHED, matchFreeBars, NO_LINK } from './matching.ts';
import { DIAGONAL, NODES, type Pairing } from './pairing.ts';

const SEARCH = {
  /** The columns that are offered and not closed. */
  open: new Int32Array(MAX_GRAPH_NODES + 1),
  /** The edges of the row being scanned that shorten a path. */
  hits: new Int32Array(MAX_GRAPH_NODES + 1),
};

/** Augmenting paths along the edges of the gain graph, which must have been built for the pairing. */
export class GraphSolver extends AugmentingSearch {
  /**
   * Gives each row its column of least reduced cost, if that is free. The column's dual then falls until the row's second
   * choice is as good, which steers later rows and searches away from it.
   */
  start({ rows }: Pairing): void {
    const { starts, ends, nodes, costs } = GRAPH;
    const { duals, diagonals } = NODES;
    for (let row = 0; row < rows.end; row++) {
      let least = diagonals[row];
      let second = least;
      let nearest = DIAGONAL;
      for (let edge = starts[row], end = ends[row]; edge < end; edge = (edge + 1) | 0) {
        const value = costs[edge] - duals[nodes[edge]];
        if (value >= second) continue;
        if (value < least) {
          second = least;
          least = value;
          nearest = nodes[edge];
        } else {
          second = value;
        }
      }
      duals[row] = least;
      if (nearest === DIAGONAL) continue;
      const isTaken = MATCHED.firstLinks[nearest] !== NO_LINK;
      matchFreeBars(row, nearest);
      if (isTaken) continue;
      duals[row] = second;
      duals[nearest] -= second - least;
    }
  }

  /** Completes a pairing whose duals are feasible. */
  complete(pairing: Pairing): void {
    this.settle(pairing, pairing.columns, pairing.rows);
    this.settle(pairing, pairing.rows, pairing.columns);
  }

  protected search(): void {
    const { starts, ends, nodes, costs } = GRAPH;
    const { open, hits } = SEARCH;
    const { distances } = PATHS;
    const { duals, diagonals } = NODES;
    const { unmatched } = MATCHED;
    const { previous, reached } = TREE;
    let openCount = 0;
    let best = Infinity;
    for (let scanned = 0; ; ) {
      while (scanned < this.reachedCount) {
        const row = reached[scanned++];
        const offset = distances[row] - duals[row];
        if (diagonals[row] + offset < best) {
          best = diagonals[row] + offset;
          this.lastRow = row;
          this.lastColumn = DIAGONAL;
        }
        // Which edges shorten a path cannot be predicted, so they are gathered with no branch.
        let hitCount = 0;
        for (let edge = starts[row], end = ends[row]; edge < end; edge = (edge + 1) | 0) {
          const column = nodes[edge];
          const distance = costs[edge] - duals[column] + offset;
          hits[hitCount] = edge;
          hitCount = (hitCount + (Number(distance < distances[column]) & Number(distance < best))) | 0;
        }
        for (let i = 0; i < hitCount; i++) {
          const column = nodes[hits[i]];
          const distance = costs[hits[i]] - duals[column] + offset;
          if (unmatched[column] === 0) {
            open[openCount] = column;
            openCount = (openCount + Number(distances[column] > Number.MAX_VALUE)) | 0;
            distances[column] = distance;
            previous[column] = row;
          } else if (distance < best) {
            best = distance;
            this.lastRow = row;
            this.lastColumn = column;
          }
        }
      }
      let least = best;
      let nearest = 0;
      for (let i = 0; i < openCount; i++) {
        if (distances[open[i]] < least) {
          least = distances[open[i]];
          nearest = i;
        }
      }
      if (!(least < best - this.leeway)) {
        this.sure = least;
        break;
      }
      const column = open[nearest];
      open[nearest] = open[--openCount];
      this.close(column, least);
    }
    for (let i = 0; i < openCount; i++) distances[open[i]] = Infinity;
    this.best = best;
  }
}
