// The pair that the solvers and the proof are working on: a partial matching, and a dual value for each node. The nodes are
// the rows' sites and then the columns'.
//
// The duals are feasible when dual(row) + dual(column) <= cost(row, column) for every pair, and no dual exceeds its
// node's cost of going to the diagonal. Summed over all bars, feasible duals are a lower bound on any matching's
// cost. The bound is met when matched pairs are tight and each unmatched bar's dual equals its diagonal cost.
import { type Cost, diagonalShare } from '../layer/cost.ts';
import { Layer } from '../layer/layer.ts';
import { FIRST_LENGTH, grow } from './growth.ts';
import { clearMatching, LINKS, MATCHED, NO_LINK } from './matching.ts';

/** The mate of a bar that is not matched to another bar. */
export const DIAGONAL = -1;

export const NODES = {
  births: new Float64Array(FIRST_LENGTH),
  deaths: new Float64Array(FIRST_LENGTH),
  /** The cost of sending one bar to the diagonal. */
  diagonals: new Float64Array(FIRST_LENGTH),
  duals: new Float64Array(FIRST_LENGTH),
};

const EMPTY = new Layer(new Float64Array(0));

/** One layer's part in a pairing: its sites are the nodes from `first` up to `end`. */
export class Side {
  layer: Layer = EMPTY;
  first = 0;
  end = 0;

  load(layer: Layer, first: number): void {
    const { births, deaths, duals } = NODES;
    const { unmatched } = MATCHED;
    const { births: ownBirths, deaths: ownDeaths, firstBar, sites } = layer;
    this.layer = layer;
    this.first = first;
    this.end = first + sites;
    for (let site = 0, node = first | 0; site < sites; site++, node++) {
      births[node] = ownBirths[site];
      deaths[node] = ownDeaths[site];
      duals[node] = 0;
      unmatched[node] = firstBar[site + 1] - firstBar[site];
    }
  }
}

/** No dual may pass its diagonal cost, which also replaces a NaN. */
export function setDual(node: number, value: number): void {
  const { duals, diagonals } = NODES;
  duals[node] = value;
  if (!(value <= diagonals[node])) duals[node] = diagonals[node];
}

/** The cost of matching a bar of one node with a bar of another. */
export function between(cost: Cost, a: number, b: number): number {
  const { births, deaths } = NODES;
  return cost.of(births[a] - births[b], deaths[a] - deaths[b]);
}

/** Loading any pairing replaces the nodes and the matching of the one before. */
export class Pairing {
  readonly rows: Side = new Side();
  readonly columns: Side = new Side();
  cost!: Cost;
  /** The most that sending a bar to the diagonal costs. */
  cap = Infinity;
  /** How much slack a solver may still leave in the matching, in all. */
  allowance = 0;

  /** Starts with nothing matched. */
  load(rows: Layer, columns: Layer, cost: Cost, cap = Infinity): void {
    const nodes = rows.sites + columns.sites;
    if (nodes > NODES.duals.length) grow(NODES, nodes);
    clearMatching(nodes, Math.min(rows.size, columns.size, rows.sites * columns.sites));
    this.allowance = 0;
    this.rows.load(rows, 0);
    this.columns.load(columns, rows.sites);
    this.reprice(cost, cap);
  }

  /** Keeps the matching and changes the cost. */
  reprice(cost: Cost, cap = Infinity): void {
    const { births, deaths, diagonals } = NODES;
    this.cost = cost;
    this.cap = cap;
    for (let node = 0, end = this.columns.end; node < end; node++) {
      diagonals[node] = Math.min(cost.toDiagonal(deaths[node] - births[node]), cap);
    }
  }

  /** The matching's cost, summed from its own edges so that nothing cancels. */
  total(): number {
    const { diagonals } = NODES;
    const { unmatched, firstLinks } = MATCHED;
    const { partners, amounts, next } = LINKS;
    const { rows, columns, cost } = this;
    let total = 0;
    for (let column = columns.first; column < columns.end; column++) {
      if (unmatched[column] > 0) total += unmatched[column] * diagonals[column];
    }
    for (let row = 0; row < rows.end; row++) {
      if (unmatched[row] > 0) total += unmatched[row] * diagonals[row];
      for (let link = firstLinks[row]; link !== NO_LINK; link = next[link]) {
        total += amounts[link] * between(cost, row, partners[link]);
      }
    }
    return total;
  }

  /** A lower bound on every matching's cost, if the duals are feasible. */
  dualSum(): number {
    let sum = 0;
    for (const { layer, first } of [this.rows, this.columns]) {
      const { firstBar, sites } = layer;
      for (let site = 0; site < sites; site++) sum += (firstBar[site + 1] - firstBar[site]) * NODES.duals[first + site];
    }
    return sum;
  }

  /** The longest step that the matching takes, in the ground norm. */
  longestStep(): number {
    const { births, deaths } = NODES;
    const { unmatched, firstLinks } = MATCHED;
    const { partners, next } = LINKS;
    const { rows, columns, cost } = this;
    let longest = 0;
    for (let node = 0; node < columns.end; node++) {
      if (unmatched[node] > 0) longest = Math.max(longest, (deaths[node] - births[node]) * diagonalShare(cost.ground));
    }
    for (let row = 0; row < rows.end; row++) {
      for (let link = firstLinks[row]; link !== NO_LINK; link = next[link]) {
        const column = partners[link];
        longest = Math.max(longest, cost.length(births[row] - births[column], deaths[row] - deaths[column]));
      }
    }
    return longest;
  }

  /** The matched bars, each as its row's and its column's index among the points that their layers were made from. */
  *matches(): Generator<[number, number]> {
    const { partners, amounts, next } = LINKS;
    const { layer: rows } = this.rows;
    const { layer: columns, first } = this.columns;
    const nextBars = columns.firstBar.slice();
    for (let row = 0; row < rows.sites; row++) {
      let bar = rows.firstBar[row];
      for (let link = MATCHED.firstLinks[row]; link !== NO_LINK; link = next[link]) {
        for (let left = amounts[link]; left > 0; left--) {
          yield [rows.sourceOf[bar++], columns.sourceOf[nextBars[partners[link] - first]++]];
        }
      }
    }
  }
}
