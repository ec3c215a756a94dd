// Proves in float64 how near a matching is to optimal, whoever made it, by weak duality. Nothing that a solver claims
// is trusted: the rows' duals are derived here from the columns', and so are feasible by construction.
import { DIAGONAL, type Pairing } from './pairing.ts';
import { SHORTLIST, Shortlists } from './shortlists.ts';

/** Each reduced cost is rounded once and compared with another; this covers both, twice over. */
const ROUNDING = 2 * Number.EPSILON;

export class Proof {
  readonly #lists: Shortlists = new Shortlists();
  /** By row bar: the cost of its edge in the matching. */
  #edgeCosts: Float64Array = new Float64Array(0);
  /** By row: the reduced cost below which an edge is kept. */
  #limits: Float64Array = new Float64Array(0);

  /**
   * Makes the one pass over all pairs of sites, or over the edges of the pairing's gain graph if that is built. Returns
   * the matching's cost.
   */
  load(pairing: Pairing, hasGraph: boolean): number {
    const total = this.#price(pairing);
    if (hasGraph) {
      this.#lists.boundByGraph(pairing.rows, pairing.columns, this.#limits);
    } else {
      this.#lists.load(pairing.rows, pairing.columns, pairing.cost);
      this.#lists.buildAll(this.#limits);
    }
    return total;
  }

  /** An upper bound on the matching's cost less the optimum. Sets the rows' duals. */
  gap(pairing: Pairing): number {
    const { rows, columns } = pairing;
    const { firstBar, sites } = rows.layer;
    const lists = this.#lists;
    let gap = 0;
    for (let row = 0; row < sites; row++) {
      let dual = Math.min(rows.diagonal[row], lists.bounds[row]);
      for (let i = row * SHORTLIST, end = i + lists.lengths[row]; i < end; i++) {
        dual = Math.min(dual, lists.costs[i] - columns.duals[lists.columns[i]]);
      }
      rows.duals[row] = dual;
      for (let bar = firstBar[row]; bar < firstBar[row + 1]; bar++) {
        gap += this.#reducedCost(pairing, bar) - dual + ROUNDING * Math.abs(dual);
      }
    }
    for (let column = 0; column < columns.layer.sites; column++) {
      gap += columns.unmatched[column] * (columns.diagonal[column] - columns.duals[column]);
    }
    return gap;
  }

  /** Sets the edges' costs and the rows' limits, and returns the matching's cost. */
  #price(pairing: Pairing): number {
    const { rows, columns } = pairing;
    const { firstBar, sites, size } = rows.layer;
    if (size > this.#edgeCosts.length) {
      this.#edgeCosts = new Float64Array(rows.mates.length);
      this.#limits = new Float64Array(rows.mates.length);
    }
    let total = 0;
    for (let column = 0; column < columns.layer.sites; column++) {
      columns.setDual(column, columns.duals[column]);
      total += columns.unmatched[column] * columns.diagonal[column];
    }
    for (let row = 0; row < sites; row++) {
      let value = 0;
      for (let bar = firstBar[row]; bar < firstBar[row + 1]; bar++) {
        const mate = rows.mates[bar];
        this.#edgeCosts[bar] =
          mate === DIAGONAL ? rows.diagonal[row] : pairing.between(row, columns.layer.siteOf[mate]);
        total += this.#edgeCosts[bar];
        value = this.#reducedCost(pairing, bar);
      }
      this.#limits[row] = value;
    }
    return total;
  }

  /** The reduced cost of a row bar's own edge. */
  #reducedCost({ rows, columns }: Pairing, bar: number): number {
    const mate = rows.mates[bar];
    return mate === DIAGONAL ? this.#edgeCosts[bar] : this.#edgeCosts[bar] - columns.duals[columns.layer.siteOf[mate]];
  }
}
