import { AugmentingSearch } from './augmenting.ts';
import { GRAPH, MAX_GRAPH_SITES } from './gain-graph.ts';
import { DIAGONAL, matchFreeBars, type Pairing, type Side } from './pairing.ts';

const SEARCH = {
  /** By column: its distance from the root. Infinity until it is reached, and -Infinity once it is closed. */
  distances: new Float64Array(MAX_GRAPH_SITES).fill(Infinity),
  /** The columns that are reached and not closed. */
  open: new Int32Array(MAX_GRAPH_SITES + 1),
};

/** Augmenting paths along the edges of the gain graph, which must have been built for the pairing. */
export class GraphSolver extends AugmentingSearch {
  /** The node of the first site on the side that searches start from. */
  #firstNode = 0;

  /** Gives each row the largest dual that the columns allow, and the column that sets it if that is free. */
  start({ rows, columns }: Pairing): void {
    const { starts, sites, costs } = GRAPH;
    const { duals } = columns;
    for (let row = 0; row < rows.layer.sites; row++) {
      let least = rows.diagonal[row];
      let nearest = DIAGONAL;
      for (let edge = starts[row], end = starts[row + 1]; edge < end; edge++) {
        const value = costs[edge] - duals[sites[edge]];
        if (value < least) {
          least = value;
          nearest = sites[edge];
        }
      }
      rows.duals[row] = least;
      if (nearest !== DIAGONAL) matchFreeBars(rows, row, columns, nearest);
    }
  }

  /** Completes a pairing whose duals are feasible. */
  complete(pairing: Pairing): void {
    const { rows, columns } = pairing;
    this.reserve(Math.max(rows.layer.sites, columns.layer.sites));
    this.#firstNode = rows.layer.sites;
    this.settle(pairing, columns, rows);
    this.#firstNode = 0;
    this.settle(pairing, rows, columns);
  }

  protected search(rows: Side, columns: Side): void {
    const { starts, sites, costs } = GRAPH;
    const { distances, open } = SEARCH;
    const { duals, unmatched } = columns;
    const { previous } = this;
    const firstNode = this.#firstNode;
    let openCount = 0;
    let best = Infinity;
    for (let scanned = 0; ; ) {
      while (scanned < this.reachedCount) {
        const row = this.reached[scanned++];
        const offset = this.rowDistances[row] - rows.duals[row];
        if (rows.diagonal[row] + offset < best) {
          best = rows.diagonal[row] + offset;
          this.lastRow = row;
          this.lastColumn = DIAGONAL;
        }
        for (let edge = starts[firstNode + row], end = starts[firstNode + row + 1]; edge < end; edge++) {
          const column = sites[edge];
          const distance = costs[edge] - duals[column] + offset;
          // Neither test can be predicted, so they share one branch.
          if ((Number(distance < distances[column]) & Number(distance < best)) === 0) continue;
          if (unmatched[column] === 0) {
            open[openCount] = column;
            openCount = (openCount + Number(distances[column] === Infinity)) | 0;
            distances[column] = distance;
            previous[column] = row;
          } else {
            best = distance;
            this.lastRow = row;
            this.lastColumn = column;
          }
        }
      }
      let least = best - this.leeway;
      let nearest = -1;
      for (let i = 0; i < openCount; i++) {
        if (distances[open[i]] < least) {
          least = distances[open[i]];
          nearest = i;
        }
      }
      if (nearest < 0) break;
      const column = open[nearest];
      open[nearest] = open[--openCount];
      distances[column] = -Infinity;
      this.close(rows, columns, column, least);
    }
    for (let i = 0; i < openCount; i++) distances[open[i]] = Infinity;
    for (let i = 0; i < this.closedCount; i++) distances[this.closed[i]] = Infinity;
    this.best = best;
  }
}
