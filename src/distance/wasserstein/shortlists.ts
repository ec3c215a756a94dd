import type { Cost } from '../layer/cost.ts';
import { between, type Side } from './pairing.ts';
import { FOUND, SiteTree } from './site-tree.ts';

/** The most columns on a row's shortlist. */
export const SHORTLIST = 16;

/**
 * For each row, the few columns of lowest reduced cost, and a bound on all the others. Both stay valid while the
 * columns' duals only fall, so most work on a pair reads these and not the whole side. Rows count from their side's first.
 */
export class Shortlists {
  readonly tree: SiteTree = new SiteTree();
  /** Row r's entries start at `r * SHORTLIST`. */
  columns: Int32Array = new Int32Array(0);
  costs: Float64Array = new Float64Array(0);
  lengths: Int32Array = new Int32Array(0);
  /** By row: no column off its list has a lower reduced cost. */
  bounds: Float64Array = new Float64Array(0);
  firstRow = 0;
  #cost!: Cost;

  /** Starts with empty lists. */
  load(rows: Side, columns: Side, cost: Cost): void {
    const { sites } = rows.layer;
    if (sites > this.lengths.length) {
      const capacity = Math.ceil(1.25 * sites);
      this.columns = new Int32Array(capacity * SHORTLIST);
      this.costs = new Float64Array(capacity * SHORTLIST);
      this.lengths = new Int32Array(capacity);
      this.bounds = new Float64Array(capacity);
    }
    this.firstRow = rows.first;
    this.#cost = cost;
    this.tree.load(columns, cost);
    this.bounds.fill(-Infinity, 0, sites);
  }

  /** Lists a node's best columns among those of reduced cost below `limit`. */
  build(node: number, limit: number): void {
    const { tree, columns, costs } = this;
    const row = node - this.firstRow;
    const count = tree.query(node, limit, SHORTLIST);
    for (let i = 0; i < count; i++) {
      columns[row * SHORTLIST + i] = FOUND.nodes[i];
      costs[row * SHORTLIST + i] = between(this.#cost, FOUND.nodes[i], node);
    }
    this.lengths[row] = count;
    this.bounds[row] = tree.bound;
  }
}
