// The exact bottleneck distance, by augmenting paths under a rising threshold (Derigs and Zimmermann, 1978).
//
// Bars further than the threshold from the diagonal need a mate within it. When no path can give one a mate, the rows
// reached have too few neighbours, so by Hall's theorem the distance is at least the next length that would add one.
// Columns leave the k-d tree as a search meets them, as in Efrat, Itai and Katz (2001).

import { MinHeap } from '../core/min-heap.ts';
import { costAt } from './layer/cost.ts';
import { leafStart } from './layer/kd-order.ts';
import { compareLayers, type Layer } from './layer/layer.ts';
import { pulse } from './pulse.ts';
import { AlternatingTree, TREE } from './wasserstein/alternating-tree.ts';
import { MATCHED } from './wasserstein/matching.ts';
import { DIAGONAL, NODES, Pairing, type Side } from './wasserstein/pairing.ts';
import { boxCost } from './wasserstein/site-tree.ts';

/** Lengths this far below the scale may have vanished when squared, so the pair is solved again at their own. */
const UNDERFLOW_RISK = 1e-40;

export class Bottleneck extends AlternatingTree {
  /** Its rows are the lesser layer by `compareLayers`. */
  readonly pairing: Pairing = new Pairing();
  readonly #ground: number;
  #threshold = 0;
  /** The rows scanned, each keyed by a length below which it has no more neighbours. */
  readonly #exhausted: MinHeap = new MinHeap();
  #nextLength = 0;
  #found = false;
  /** By column and by tree node: the last search that met it, or all of it. */
  #columnMetIn: Float64Array = new Float64Array(0);
  #nodeMetIn: Float64Array = new Float64Array(0);
  #searches = 0;

  constructor(ground: number) {
    super();
    this.#ground = ground;
  }

  distance(a: Layer, b: Layer): number {
    return this.match(a, b);
  }

  /** Finds the distance and leaves its matching in `pairing`. */
  match(a: Layer, b: Layer): number {
    if (compareLayers(a, b) > 0) return this.match(b, a);
    const { pairing } = this;
    this.prepare(a.sites + b.sites);
    // The longest bar of all tends to decide the threshold, which then makes the rest easy.
    const [first, second] = a.longest > b.longest ? [pairing.rows, pairing.columns] : [pairing.columns, pairing.rows];
    for (let scale = Math.max(a.longest, b.longest); ; ) {
      pairing.load(a, b, costAt(1, this.#ground, scale));
      this.#threshold = 0;
      this.#cover(first, second);
      this.#cover(second, first);
      const longest = pairing.longestStep();
      if (longest === 0 || longest >= scale * UNDERFLOW_RISK) return longest;
      scale = longest;
    }
  }

  protected override prepare(nodes: number): void {
    super.prepare(nodes);
    this.#exhausted.reserve(nodes);
    if (nodes + 2 <= this.#columnMetIn.length) return;
    this.#columnMetIn = new Float64Array(Math.ceil(1.25 * nodes) + 2);
    this.#nodeMetIn = new Float64Array(this.#columnMetIn.length);
  }

  #cover(rows: Side, columns: Side): void {
    const { diagonals } = NODES;
    const { unmatched } = MATCHED;
    const { sites } = rows.layer.ranked;
    for (let rank = 0; rank < sites.length && diagonals[rows.first + sites[rank]] > this.#threshold; rank++) {
      const root = rows.first + sites[rank];
      while (unmatched[root] > 0 && diagonals[root] > this.#threshold) {
        this.plant(root);
        this.#search(columns);
        this.flip(unmatched[root]);
      }
    }
  }

  #search(columns: Side): void {
    const exhausted = this.#exhausted;
    this.#searches++;
    this.#found = false;
    for (let scanned = 0; !this.#found; ) {
      if (scanned < this.reachedCount) {
        this.lastRow = TREE.reached[scanned++];
      } else {
        this.#threshold = Math.max(this.#threshold, exhausted.leastKey);
        this.lastRow = exhausted.pop();
      }
      this.#nextLength = NODES.diagonals[this.lastRow];
      this.lastColumn = DIAGONAL;
      if (this.#nextLength <= this.#threshold) break;
      this.#visit(columns, 1);
      pulse(columns.layer.sites);
      exhausted.offer(this.lastRow, this.#nextLength);
    }
    while (exhausted.size > 0) exhausted.drop();
  }

  /** Meets the new columns under a node that lie within the threshold of the last row. True if none is left. */
  #visit(columns: Side, node: number): boolean {
    const { lastRow: row } = this;
    const searches = this.#searches;
    const threshold = this.#threshold;
    const columnMetIn = this.#columnMetIn;
    if (this.#nodeMetIn[node] === searches) return true;
    if (this.#found) return false;
    const { cost } = this.pairing;
    const { births, deaths } = NODES;
    const { leaves, sites } = columns.layer;
    const birth = births[row];
    const death = deaths[row];
    const least = node === 1 ? 0 : boxCost(cost, columns.layer.boxes, node, birth, death);
    if (least > threshold) {
      this.#nextLength = Math.min(this.#nextLength, least);
      return false;
    }
    let allMet = true;
    if (node < leaves) {
      allMet = this.#visit(columns, 2 * node);
      allMet = this.#visit(columns, 2 * node + 1) && allMet;
    } else {
      const end = columns.first + leafStart(node - leaves + 1, leaves, sites);
      for (let column = columns.first + leafStart(node - leaves, leaves, sites); column < end; column++) {
        if (columnMetIn[column] === searches) continue;
        const length = cost.of(births[column] - birth, deaths[column] - death);
        if (length > threshold) {
          if (length < this.#nextLength) this.#nextLength = length;
          allMet = false;
        } else if (MATCHED.unmatched[column] > 0) {
          this.lastColumn = column;
          this.#found = true;
          return false;
        } else {
          columnMetIn[column] = searches;
          TREE.previous[column] = row;
          this.reachMates(column);
        }
      }
    }
    if (allMet) this.#nodeMetIn[node] = searches;
    return allMet;
  }
}
