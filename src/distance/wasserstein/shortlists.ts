import type { Cost } from '../layer/cost.ts';
import { GRAPH } from './gain-graph.ts';
import type { Side } from './pairing.ts';
import { SiteTree } from './site-tree.ts';

/** The most columns on a row's shortlist. */
export const SHORTLIST = 16;

/** Up to this many columns, scanning a copy of them all beats the tree. */
const FLAT_SITES = 128;
/** V8 compiles the addresses of a module's constants into the inner loop. */
const FLAT = {
  births: new Float64Array(FLAT_SITES),
  deaths: new Float64Array(FLAT_SITES),
  duals: new Float64Array(FLAT_SITES),
  found: new Int32Array(FLAT_SITES),
};

/**
 * For each row, the few columns of lowest reduced cost, and a bound on all the others. Both stay valid while the
 * columns' duals only fall, so most work on a pair reads these and not the whole side.
 */
export class Shortlists {
  readonly tree: SiteTree = new SiteTree();
  /** Row r's entries start at `r * SHORTLIST`. */
  columns: Int32Array = new Int32Array(0);
  costs: Float64Array = new Float64Array(0);
  lengths: Int32Array = new Int32Array(0);
  /** By row: no column off its list has a lower reduced cost. */
  bounds: Float64Array = new Float64Array(0);
  #rows!: Side;
  #other!: Side;
  #cost!: Cost;

  /** Starts with empty lists. */
  load(rows: Side, columns: Side, cost: Cost): void {
    const { sites } = rows.layer;
    this.#reserve(sites);
    this.#rows = rows;
    this.#other = columns;
    this.#cost = cost;
    this.tree.load(columns, cost);
    for (let row = 0; row < sites; row++) {
      this.lengths[row] = 0;
      this.bounds[row] = -Infinity;
    }
  }

  /** Lists a row's best columns among those of reduced cost below `limit`. */
  build(row: number, limit: number): void {
    const { tree } = this;
    const { births, deaths } = this.#rows.layer;
    this.#store(row, tree.found, tree.query(births[row], deaths[row], limit, SHORTLIST));
    this.bounds[row] = tree.bound;
  }

  /** Builds every row's list, each under its own limit. */
  buildAll(limits: Float64Array): void {
    const other = this.#other;
    const rows = this.#rows;
    const cost = this.#cost;
    const { sites } = other.layer;
    if (sites > FLAT_SITES) {
      for (let row = 0; row < rows.layer.sites; row++) this.build(row, limits[row]);
      return;
    }
    const { births, deaths, duals, found } = FLAT;
    for (let column = 0; column < sites; column++) {
      births[column] = other.layer.births[column];
      deaths[column] = other.layer.deaths[column];
      duals[column] = other.duals[column];
    }
    for (let row = 0; row < rows.layer.sites; row++) {
      const birth = rows.layer.births[row];
      const death = rows.layer.deaths[row];
      const limit = limits[row];
      let count = 0;
      for (let column = 0; column < sites; column++) {
        found[count] = column;
        count = (count + Number(cost.of(births[column] - birth, deaths[column] - death) - duals[column] < limit)) | 0;
      }
      this.bounds[row] = limit;
      if (count > SHORTLIST) this.build(row, limit);
      else this.#store(row, found, count);
    }
  }

  /** Leaves the lists empty, and bounds each row by the gain graph of these sides, or by its limit if that is lower. */
  boundByGraph(rows: Side, { duals }: Side, limits: Float64Array): void {
    const { starts, sites, costs } = GRAPH;
    this.#reserve(rows.layer.sites);
    for (let row = 0; row < rows.layer.sites; row++) {
      let least = Math.min(limits[row], rows.diagonal[row]);
      for (let edge = starts[row], end = starts[row + 1]; edge < end; edge++) {
        const value = costs[edge] - duals[sites[edge]];
        if (value < least) least = value;
      }
      this.lengths[row] = 0;
      this.bounds[row] = least;
    }
  }

  #reserve(sites: number): void {
    if (sites <= this.lengths.length) return;
    const capacity = Math.ceil(1.25 * sites);
    this.columns = new Int32Array(capacity * SHORTLIST);
    this.costs = new Float64Array(capacity * SHORTLIST);
    this.lengths = new Int32Array(capacity);
    this.bounds = new Float64Array(capacity);
  }

  #store(row: number, found: Int32Array, count: number): void {
    const own = this.#rows.layer;
    const { births, deaths } = this.#other.layer;
    for (let i = 0; i < count; i++) {
      const column = found[i];
      this.columns[row * SHORTLIST + i] = column;
      this.costs[row * SHORTLIST + i] = this.#cost.of(
        births[column] - own.births[row],
        deaths[column] - own.deaths[row],
      );
    }
    this.lengths[row] = count;
  }
}
