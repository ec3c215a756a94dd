// The state that the Wasserstein solvers and the proof share: a partial matching, and a dual value for each site.
//
// The duals are feasible when dual(row) + dual(column) <= cost(row, column) for every pair, and no dual exceeds its
// site's cost of going to the diagonal. Summed over all bars, feasible duals are a lower bound on any matching's
// cost. The bound is met when matched pairs are tight and each unmatched bar's dual equals its diagonal cost.
import { type Cost, diagonalShare } from '../layer/cost.ts';
import { Layer } from '../layer/layer.ts';

/** The mate of a bar that is not matched to another bar. */
export const DIAGONAL = -1;

const EMPTY = new Layer(new Float64Array(0));

/** One layer's part in a pairing. Its arrays are reused from pair to pair and may be longer than needed. */
export class Side {
  layer: Layer = EMPTY;
  /** By site: the cost of sending one bar to the diagonal. */
  diagonal: Float64Array = new Float64Array(0);
  duals: Float64Array = new Float64Array(0);
  /** By site: how many of its bars have no mate. */
  unmatched: Int32Array = new Int32Array(0);
  /** By bar: a bar of the other side, or DIAGONAL. */
  mates: Int32Array = new Int32Array(0);

  /** Starts with nothing matched. No diagonal cost exceeds `cap`. */
  load(layer: Layer, cost: Cost, cap: number): void {
    if (layer.size > this.mates.length) {
      const capacity = Math.ceil(1.25 * layer.size);
      this.diagonal = new Float64Array(capacity);
      this.duals = new Float64Array(capacity);
      this.unmatched = new Int32Array(capacity);
      this.mates = new Int32Array(capacity);
    }
    this.layer = layer;
    const { firstBar, sites, size } = layer;
    const { duals, unmatched, mates } = this;
    for (let site = 0; site < sites; site++) {
      duals[site] = 0;
      unmatched[site] = firstBar[site + 1] - firstBar[site];
    }
    for (let bar = 0; bar < size; bar++) mates[bar] = DIAGONAL;
    this.priceDiagonal(cost, cap);
  }

  priceDiagonal(cost: Cost, cap: number): void {
    const { births, deaths, sites } = this.layer;
    for (let site = 0; site < sites; site++) {
      const toDiagonal = cost.toDiagonal(deaths[site] - births[site]);
      this.diagonal[site] = Math.min(toDiagonal, cap);
    }
  }

  /** No dual may pass its diagonal cost, which also replaces a NaN. */
  setDual(site: number, value: number): void {
    this.duals[site] = value;
    if (!(value <= this.diagonal[site])) this.duals[site] = this.diagonal[site];
  }

  /** A bar of the site that has no mate; there must be one. */
  freeBar(site: number): number {
    let bar = this.layer.firstBar[site];
    while (this.mates[bar] !== DIAGONAL) bar++;
    return bar;
  }
}

/** Matches two bars that have no mates. */
export function match(rows: Side, rowBar: number, columns: Side, columnBar: number): void {
  rows.mates[rowBar] = columnBar;
  columns.mates[columnBar] = rowBar;
  rows.unmatched[rows.layer.siteOf[rowBar]]--;
  columns.unmatched[columns.layer.siteOf[columnBar]]--;
}

/** Matches as many bars of two sites as have no mates. */
export function matchFreeBars(rows: Side, row: number, columns: Side, column: number): void {
  while (rows.unmatched[row] > 0 && columns.unmatched[column] > 0) {
    match(rows, rows.freeBar(row), columns, columns.freeBar(column));
  }
}

export class Pairing {
  readonly rows: Side = new Side();
  readonly columns: Side = new Side();
  cost!: Cost;
  /** The most that sending a bar to the diagonal costs. */
  cap = Infinity;
  /** How much slack a solver may still leave in the matching, in all. */
  allowance = 0;

  load(rows: Layer, columns: Layer, cost: Cost, cap = Infinity): void {
    this.cost = cost;
    this.cap = cap;
    this.allowance = 0;
    this.rows.load(rows, cost, cap);
    this.columns.load(columns, cost, cap);
  }

  /** Keeps the matching and changes the cost, with no cap. */
  reprice(cost: Cost): void {
    this.cost = cost;
    this.rows.priceDiagonal(cost, Infinity);
    this.columns.priceDiagonal(cost, Infinity);
  }

  between(row: number, column: number): number {
    const a = this.rows.layer;
    const b = this.columns.layer;
    return this.cost.of(a.births[row] - b.births[column], a.deaths[row] - b.deaths[column]);
  }

  /** The matching's cost, summed from its own edges so that nothing cancels. */
  total(): number {
    const { rows, columns } = this;
    let total = 0;
    for (let bar = 0; bar < rows.layer.size; bar++) {
      const row = rows.layer.siteOf[bar];
      const mate = rows.mates[bar];
      total += mate === DIAGONAL ? rows.diagonal[row] : this.between(row, columns.layer.siteOf[mate]);
    }
    for (let site = 0; site < columns.layer.sites; site++) {
      if (columns.unmatched[site] > 0) total += columns.unmatched[site] * columns.diagonal[site];
    }
    return total;
  }

  /** The longest step that the matching takes, in the ground norm. */
  longestStep(): number {
    const { rows, columns, cost } = this;
    let longest = 0;
    for (const side of [rows, columns]) {
      const { births, deaths, siteOf, size } = side.layer;
      const other = side === rows ? columns.layer : rows.layer;
      for (let bar = 0; bar < size; bar++) {
        const site = siteOf[bar];
        const mate = side.mates[bar];
        const step =
          mate === DIAGONAL
            ? (deaths[site] - births[site]) * diagonalShare(cost.ground)
            : cost.length(
                births[site] - other.births[other.siteOf[mate]],
                deaths[site] - other.deaths[other.siteOf[mate]],
              );
        longest = Math.max(longest, step);
      }
    }
    return longest;
  }
}
