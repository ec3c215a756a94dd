import { MinHeap } from '../../core/min-heap.ts';
import { AugmentingSearch } from './augmenting.ts';
import { MAX_DENSE_SITES } from './dense.ts';
import { DIAGONAL, type Pairing, type Side } from './pairing.ts';
import { SHORTLIST, Shortlists } from './shortlists.ts';

/** A site costs a tree query this many times what it costs the dense solver. */
const TREE_OVERHEAD = 4;
/** Scans of every site that the tree may waste before it is judged. */
const HEAD_START = 100;
const RADIUS_GROWTH = 3;

/**
 * Augmenting paths for pairs of any size, in memory linear in it. A row offers only the columns on its shortlist.
 * The rest of its columns wait in the heap as one item, keyed by the list's bound, and are looked up if that is reached.
 */
export class SparseSolver extends AugmentingSearch {
  readonly #lists: Shortlists = new Shortlists();
  /** Holds columns, and then each row's remainder as the number of columns plus the row. */
  readonly #heap: MinHeap = new MinHeap();
  /** By row: the search in which its list was last built. */
  #builtIn: Float64Array = new Float64Array(0);
  /** By column: its distance from the root. Infinity until it is offered, and -Infinity once it is closed. */
  #distances: Float64Array = new Float64Array(0);
  #searches = 0;
  /** The sites that the dense solver would have looked at by now. */
  #denseWork = 0;
  #dualsChanged = 0;

  /**
   * Completes a pairing whose duals are feasible. Where bars must travel far compared with their spacing, trees prune
   * little; it then stops part of the way and returns false, if the dense solver can take over.
   */
  complete(pairing: Pairing): boolean {
    const { rows, columns, cost } = pairing;
    const most = Math.max(rows.layer.sites, columns.layer.sites);
    this.reserve(most);
    this.#heap.reserve(rows.layer.sites + columns.layer.sites);
    this.resigned = false;
    this.#lists.tree.work = 0;
    this.#denseWork = most > MAX_DENSE_SITES ? Infinity : HEAD_START * most;
    this.#lists.load(rows, columns, cost);
    this.settle(pairing, rows, columns);
    this.#lists.load(columns, rows, cost);
    this.settle(pairing, columns, rows);
    return !this.resigned;
  }

  protected override allocate(capacity: number): void {
    super.allocate(capacity);
    this.#builtIn = new Float64Array(capacity);
    this.#distances = new Float64Array(capacity).fill(Infinity);
  }

  protected search(rows: Side, columns: Side): void {
    const heap = this.#heap;
    const distances = this.#distances;
    const { sites } = columns.layer;
    this.#searches++;
    if (this.#dualsChanged > sites) {
      this.#lists.tree.refresh();
      this.#dualsChanged = 0;
    }
    for (let scanned = 0; ; ) {
      while (scanned < this.reachedCount) this.#scan(rows, columns, this.reached[scanned++]);
      const distance = heap.leastKey;
      if (distance >= this.best - this.leeway) break;
      const item = heap.pop();
      if (item < sites) {
        distances[item] = -Infinity;
        this.close(rows, columns, item, distance);
      } else {
        this.#widen(rows, columns, item - sites, distance);
      }
    }
    while (heap.size > 0) {
      const item = heap.drop();
      if (item < sites) distances[item] = Infinity;
    }
    for (let i = 0; i < this.closedCount; i++) distances[this.closed[i]] = Infinity;
    this.#dualsChanged += this.closedCount;
    this.#denseWork += this.reachedCount * sites;
    this.resigned = TREE_OVERHEAD * this.#lists.tree.work > this.#denseWork;
  }

  #scan(rows: Side, columns: Side, row: number): void {
    const lists = this.#lists;
    const offset = this.rowDistances[row] - rows.duals[row];
    if (rows.diagonal[row] + offset < this.best) {
      this.best = rows.diagonal[row] + offset;
      this.lastRow = row;
      this.lastColumn = DIAGONAL;
    }
    if (lists.bounds[row] === -Infinity) this.#build(rows, row);
    const start = row * SHORTLIST;
    const { columns: listed, costs } = lists;
    const { duals } = columns;
    for (let i = start, end = start + lists.lengths[row]; i < end; i++) {
      this.#offer(columns, row, listed[i], costs[i] - duals[listed[i]] + offset);
    }
    const remainder = lists.bounds[row] + offset;
    if (remainder < this.best) this.#heap.offer(columns.layer.sites + row, remainder);
  }

  #build(rows: Side, row: number): void {
    // A row's dual never passes its diagonal cost, so dearer columns can never matter.
    this.#lists.build(row, rows.diagonal[row]);
    this.#builtIn[row] = this.#searches;
  }

  /** The search has reached the bound on a row's remaining columns. */
  #widen(rows: Side, columns: Side, row: number, distance: number): void {
    if (this.#builtIn[row] !== this.#searches) {
      this.#build(rows, row);
      this.#scan(rows, columns, row);
      return;
    }
    // Even a new list is too short for this search. A growing radius bounds the work on any one row.
    const { tree } = this.#lists;
    const offset = this.rowDistances[row] - rows.duals[row];
    const grown = distance + RADIUS_GROWTH * (distance - this.rowDistances[row]);
    const stepwise = grown > distance && grown < this.best && this.closedCount < columns.layer.sites / 2;
    const radius = stepwise ? grown : this.best;
    const count = tree.query(rows.layer.births[row], rows.layer.deaths[row], radius - offset, columns.layer.sites + 1);
    for (let i = 0; i < count; i++) this.#offer(columns, row, tree.found[i], tree.foundValues[i] + offset);
    if (radius < this.best) this.#heap.offer(columns.layer.sites + row, radius);
  }

  #offer(columns: Side, row: number, column: number, distance: number): void {
    if (distance >= this.best || distance >= this.#distances[column]) return;
    if (columns.unmatched[column] > 0) {
      this.best = distance;
      this.lastRow = row;
      this.lastColumn = column;
    } else {
      this.#distances[column] = distance;
      this.previous[column] = row;
      this.#heap.offer(column, distance);
    }
  }
}
