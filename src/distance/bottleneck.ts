// The exact bottleneck distance, by augmenting paths under a rising threshold (Derigs and Zimmermann, 1978).
//
// Bars further than the threshold from the diagonal need a mate within it. When no path can give one a mate, the rows
// reached have too few neighbours, so by Hall's theorem the distance is at least the next length that would add one.
// Columns leave the k-d tree as a search meets them, as in Efrat, Itai and Katz (2001).

import { MinHeap } from '../core/min-heap.ts';
import { type Cost, costAt } from './layer/cost.ts';
import { leafStart } from './layer/kd-order.ts';
import { compareLayers, type Layer } from './layer/layer.ts';
import { pulse } from './pulse.ts';
import { Threshold } from './threshold.ts';
import { AlternatingTree, TREE } from './wasserstein/alternating-tree.ts';
import { positivePart } from './wasserstein/cells.ts';
import { FIRST_LENGTH, grow } from './wasserstein/growth.ts';
import { MATCHED } from './wasserstein/matching.ts';
import { DIAGONAL, NODES, Pairing, type Side } from './wasserstein/pairing.ts';

/** Lengths this far below the scale may have vanished when squared, so the pair is solved again at their own. */
const UNDERFLOW_RISK = 1e-40;

const SEARCH = {
  /** The rows that are reached and not scanned. */
  waiting: new Int32Array(FIRST_LENGTH),
  /** By column and by cell of the tree: the last search that met it, or all of it. */
  columnMetIn: new Int32Array(FIRST_LENGTH),
  cellMetIn: new Int32Array(FIRST_LENGTH),
  /** By cell: 1 if all its bars are known to have mates. */
  isFull: new Int32Array(FIRST_LENGTH),
};

export class Bottleneck extends AlternatingTree {
  /** Its rows are the lesser layer by `compareLayers`. */
  readonly pairing: Pairing = new Pairing();
  readonly #ground: number;
  readonly #threshold: Threshold = new Threshold();
  /** The rows scanned, each keyed by a length below which it has no more neighbours. */
  readonly #exhausted: MinHeap = new MinHeap();
  #columns: Side = this.pairing.columns;
  #boxes: Float64Array = new Float64Array(0);
  #nextLength = 0;
  /** The persistence of the last column. */
  #longestFree = 0;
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
    const nodes = a.sites + b.sites;
    this.prepare(nodes);
    this.#exhausted.reserve(nodes);
    if (nodes > SEARCH.waiting.length) grow(SEARCH, nodes);
    // The longest bar of all tends to decide the threshold, which then makes the rest easy.
    const [first, second] = a.longest > b.longest ? [pairing.rows, pairing.columns] : [pairing.columns, pairing.rows];
    for (let scale = Math.max(a.longest, b.longest); ; ) {
      pairing.load(a, b, costAt(1, this.#ground, scale));
      this.#threshold.reset(nodes);
      do {
        this.#cover(first, second);
        this.#cover(second, first);
      } while (this.#threshold.lower(pairing));
      const longest = pairing.longestStep();
      if (longest === 0 || longest >= scale * UNDERFLOW_RISK) return longest;
      scale = longest;
    }
  }

  #cover(rows: Side, columns: Side): void {
    const { diagonals } = NODES;
    const { unmatched } = MATCHED;
    const { columnMetIn, cellMetIn, isFull } = SEARCH;
    const { sites } = rows.layer.ranked;
    this.#columns = columns;
    this.#boxes = columns.layer.boxes;
    this.#searches = 0;
    for (let column = columns.first; column < columns.end; column++) columnMetIn[column] = 0;
    for (let cell = 1; cell < 2 * columns.layer.leaves; cell++) cellMetIn[cell] = isFull[cell] = 0;
    for (let rank = 0; rank < sites.length && diagonals[rows.first + sites[rank]] > this.#threshold.value; rank++) {
      const root = rows.first + sites[rank];
      while (unmatched[root] > 0 && diagonals[root] > this.#threshold.value) {
        this.plant(root);
        this.#search();
        this.flip(unmatched[root]);
      }
    }
  }

  #search(): void {
    const { waiting } = SEARCH;
    const exhausted = this.#exhausted;
    this.#searches++;
    for (let known = 0, oldest = 0, end = 0, inVain = 0, turn = 0; ; turn++) {
      while (known < this.reachedCount) waiting[end++] = TREE.reached[known++];
      // The newest row has the most new neighbours, and the oldest keeps the search from straying. They take turns.
      if (oldest < end) {
        this.lastRow = turn % 2 === 0 ? waiting[oldest++] : waiting[--end];
      } else {
        this.#threshold.raise(exhausted.leastKey, known - inVain);
        inVain = known;
        this.lastRow = exhausted.pop();
      }
      this.#nextLength = NODES.diagonals[this.lastRow];
      this.#longestFree = 0;
      this.lastColumn = DIAGONAL;
      if (this.#nextLength <= this.#threshold.value) break;
      this.#findFree(1);
      if (this.lastColumn !== DIAGONAL) break;
      this.#meet(1);
      pulse(this.#columns.layer.sites);
      exhausted.offer(this.lastRow, this.#nextLength);
    }
    while (exhausted.size > 0) exhausted.drop();
  }

  /**
   * Sets `lastColumn` to the longest column of a cell that has a free bar and is within the threshold of the last row.
   * Roots come longest first, so that is the one that later roots can least use.
   */
  #findFree(cell: number): void {
    const { isFull } = SEARCH;
    const boxes = this.#boxes;
    if (isFull[cell] || longestIn(boxes, cell) <= this.#longestFree) return;
    const { births, deaths } = NODES;
    const { cost } = this.pairing;
    const { first, layer } = this.#columns;
    const birth = births[this.lastRow];
    const death = deaths[this.lastRow];
    if (boxCost(cost, boxes, cell, birth, death) > this.#threshold.value) return;
    if (cell < layer.leaves) {
      const longer = 2 * cell + Number(longestIn(boxes, 2 * cell + 1) > longestIn(boxes, 2 * cell));
      this.#findFree(longer);
      this.#findFree(longer ^ 1);
      isFull[cell] = isFull[2 * cell] & isFull[2 * cell + 1];
      return;
    }
    isFull[cell] = 1;
    const end = first + leafStart(cell - layer.leaves + 1, layer.leaves, layer.sites);
    for (let column = first + leafStart(cell - layer.leaves, layer.leaves, layer.sites); column < end; column++) {
      if (MATCHED.unmatched[column] === 0) continue;
      isFull[cell] = 0;
      const persistence = deaths[column] - births[column];
      if (persistence <= this.#longestFree) continue;
      if (cost.of(births[column] - birth, deaths[column] - death) > this.#threshold.value) continue;
      this.#longestFree = persistence;
      this.lastColumn = column;
    }
  }

  /** Meets the new columns of a cell that lie within the threshold of the last row. True if none is left. */
  #meet(cell: number): boolean {
    const { columnMetIn, cellMetIn } = SEARCH;
    const searches = this.#searches;
    if (cellMetIn[cell] === searches) return true;
    const { lastRow: row } = this;
    const threshold = this.#threshold.value;
    const { cost } = this.pairing;
    const { births, deaths } = NODES;
    const { first, layer } = this.#columns;
    const birth = births[row];
    const death = deaths[row];
    const least = cell === 1 ? 0 : boxCost(cost, this.#boxes, cell, birth, death);
    if (least > threshold) {
      this.#nextLength = Math.min(this.#nextLength, least);
      return false;
    }
    let allMet = true;
    if (cell < layer.leaves) {
      allMet = this.#meet(2 * cell);
      allMet = this.#meet(2 * cell + 1) && allMet;
    } else {
      const end = first + leafStart(cell - layer.leaves + 1, layer.leaves, layer.sites);
      for (let column = first + leafStart(cell - layer.leaves, layer.leaves, layer.sites); column < end; column++) {
        if (columnMetIn[column] === searches) continue;
        const length = cost.of(births[column] - birth, deaths[column] - death);
        if (length > threshold) {
          if (length < this.#nextLength) this.#nextLength = length;
          allMet = false;
        } else {
          columnMetIn[column] = searches;
          TREE.previous[column] = row;
          this.reachMates(column);
        }
      }
    }
    if (allMet) cellMetIn[cell] = searches;
    return allMet;
  }
}

/** The least cost from a point to a cell's box. Rounding is monotone, so no site inside comes out cheaper. */
function boxCost(cost: Cost, boxes: Float64Array, cell: number, birth: number, death: number): number {
  return cost.of(
    positivePart(boxes[4 * cell] - birth) + positivePart(birth - boxes[4 * cell + 1]),
    positivePart(boxes[4 * cell + 2] - death) + positivePart(death - boxes[4 * cell + 3]),
  );
}

/** No bar of the cell is longer. */
function longestIn(boxes: Float64Array, cell: number): number {
  return boxes[4 * cell + 3] - boxes[4 * cell];
}
