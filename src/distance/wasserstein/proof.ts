// Proves in float64 how near a matching is to optimal, whoever made it, by weak duality. Nothing that a solver claims
// is trusted: the rows' duals are derived here from the columns', and so are feasible by construction.
import { DIAGONAL, type Pairing, unmatch } from './pairing.ts';
import { SHORTLIST, Shortlists } from './shortlists.ts';

/** Each reduced cost is rounded once and compared with another; this covers both, twice over. */
const ROUNDING = 2 * Number.EPSILON;
/** Corrections travel at least one edge a sweep; needing more than this many means a cheaper matching exists. */
const MAX_SWEEPS = 64;

export class Proof {
  private readonly lists: Shortlists = new Shortlists();
  /** By row bar: the cost of its edge in the matching. */
  private edgeCosts: Float64Array = new Float64Array(0);
  /** By row: the reduced cost below which an edge is kept. */
  private limits: Float64Array = new Float64Array(0);

  /**
   * Makes the one pass over all pairs of sites, keeping the edges within `margin` of tight. Returns the matching's cost.
   */
  load(pairing: Pairing, margin: number): number {
    const total = this.price(pairing, margin);
    this.lists.load(pairing.rows, pairing.columns, pairing.cost);
    this.lists.buildAll(this.limits);
    return total;
  }

  /** As `load` with no margin. If the pairing's gain graph is built, the pass needs only its edges. */
  loadSolved(pairing: Pairing, hasGraph: boolean): number {
    if (!hasGraph) return this.load(pairing, 0);
    const total = this.price(pairing, 0);
    this.lists.boundByGraph(pairing.rows, pairing.columns, this.limits);
    return total;
  }

  /** An upper bound on the matching's cost less the optimum. Sets the rows' duals. */
  gap(pairing: Pairing): number {
    const { rows, columns } = pairing;
    const { firstBar, sites } = rows.layer;
    const { lists } = this;
    let gap = 0;
    for (let row = 0; row < sites; row++) {
      let dual = Math.min(rows.diagonal[row], lists.bounds[row]);
      for (let i = row * SHORTLIST, end = i + lists.lengths[row]; i < end; i++) {
        dual = Math.min(dual, lists.costs[i] - columns.duals[lists.columns[i]]);
      }
      rows.duals[row] = dual;
      for (let bar = firstBar[row]; bar < firstBar[row + 1]; bar++) {
        gap += this.reducedCost(pairing, bar) - dual + ROUNDING * Math.abs(dual);
      }
    }
    for (let column = 0; column < columns.layer.sites; column++) {
      gap += columns.unmatched[column] * (columns.diagonal[column] - columns.duals[column]);
    }
    return gap;
  }

  /**
   * Lowers the columns' duals until no row prefers another column to its own, by Bellman-Ford on the kept edges. If
   * the matching is optimal and the duals started within the margin above its own, the gap is then only rounding.
   */
  relax(pairing: Pairing): void {
    const { firstBar, sites } = pairing.rows.layer;
    const { duals } = pairing.columns;
    const { columns, costs, lengths } = this.lists;
    for (let sweep = 0, changed = true; changed && sweep < MAX_SWEEPS; sweep++) {
      changed = false;
      for (let row = 0; row < sites; row++) {
        for (let bar = firstBar[row]; bar < firstBar[row + 1]; bar++) {
          const value = this.reducedCost(pairing, bar);
          for (let i = row * SHORTLIST, end = i + lengths[row]; i < end; i++) {
            const lowered = costs[i] - value;
            const excess = duals[columns[i]] - lowered;
            if (excess <= ROUNDING * (costs[i] + Math.abs(value))) continue;
            duals[columns[i]] = lowered;
            changed = true;
          }
        }
      }
    }
  }

  /** After `gap`, parts the pairs that are not tight, which leaves a start for augmenting paths. */
  dropSlackPairs(pairing: Pairing): void {
    const { rows, columns } = pairing;
    for (let bar = 0; bar < rows.layer.size; bar++) {
      const dual = rows.duals[rows.layer.siteOf[bar]];
      const slack = this.reducedCost(pairing, bar) - dual;
      if (rows.mates[bar] !== DIAGONAL && slack > ROUNDING * (this.edgeCosts[bar] + Math.abs(dual))) {
        unmatch(rows, bar, columns);
      }
    }
  }

  /** Sets the edges' costs and the rows' limits, and returns the matching's cost. */
  private price(pairing: Pairing, margin: number): number {
    const { rows, columns } = pairing;
    const { firstBar, sites, size } = rows.layer;
    if (size > this.edgeCosts.length) {
      this.edgeCosts = new Float64Array(rows.mates.length);
      this.limits = new Float64Array(rows.mates.length);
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
        this.edgeCosts[bar] = mate === DIAGONAL ? rows.diagonal[row] : pairing.between(row, columns.layer.siteOf[mate]);
        total += this.edgeCosts[bar];
        value = this.reducedCost(pairing, bar);
      }
      this.limits[row] = value + margin;
    }
    return total;
  }

  /** The reduced cost of a row bar's own edge. */
  private reducedCost({ rows, columns }: Pairing, bar: number): number {
    const mate = rows.mates[bar];
    return mate === DIAGONAL ? this.edgeCosts[bar] : this.edgeCosts[bar] - columns.duals[columns.layer.siteOf[mate]];
  }
}
