import { MinHeap } from '../../core/min-heap.ts';
import { TREE } from './alternating-tree.ts';
import { AugmentingSearch, PATHS } from './augmenting.ts';
import { MAX_DENSE_SITES } from './dense.ts';
import { MATCHED } from './matching.ts';
import { DIAGONAL, NODES, type Pairing, type Side } from './pairing.ts';
import { SHORTLIST, Shortlists } from './shortlists.ts';
import { FOUND } from './site-tree.ts';

/** A site costs a tree query this many times what it costs the dense solver. */
const TREE_OVERHEAD = 4;
/** Scans of every site that the tree may waste before it is judged. */
const HEAD_START = 100;
const RADIUS_GROWTH = 3;
/** The radius grows by this share of what is left at least, since among ties it starts at zero. */
const LEAST_STEP = 1 / 32;

/**
 * Augmenting paths for pairs of any size, in memory linear in it. A row offers only the columns on its shortlist.
 * The rest of its columns wait in the heap as one item, keyed by the list's bound, and are looked up if that is reached.
 */
export class SparseSolver extends AugmentingSearch {
  readonly #lists: Shortlists = new Shortlists();
  /** Holds columns, and rows, each of which stands for the columns off its list. */
  readonly #heap: MinHeap = new MinHeap();
  /** By row: the search in which its list was last built. */
  #builtIn: Float64Array = new Float64Array(0);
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
    if (columns.end > this.#builtIn.length) this.#builtIn = new Float64Array(Math.ceil(1.25 * columns.end));
    this.#heap.reserve(columns.end);
    this.resigned = false;
    for (const [from, to] of [
      [rows, columns],
      [columns, rows],
    ]) {
      this.#denseWork = most > MAX_DENSE_SITES ? Infinity : HEAD_START * most;
      this.#dualsChanged = 0;
      this.#lists.load(from, to, cost);
      this.settle(pairing, from, to);
    }
    return !this.resigned;
  }

  protected search(columns: Side): void {
    const heap = this.#heap;
    const { sites } = columns.layer;
    this.#searches++;
    if (this.#dualsChanged > sites) {
      this.#lists.tree.refresh();
      this.#dualsChanged = 0;
    }
    for (let scanned = 0; ; ) {
      while (scanned < this.reachedCount) this.#scan(TREE.reached[scanned++]);
      const distance = heap.leastKey;
      if (distance >= this.best - this.leeway) break;
      const node = heap.pop();
      if (node >= columns.first && node < columns.end) this.close(node, distance);
      else this.#widen(node, sites, distance);
    }
    this.sure = Math.min(this.best, heap.leastKey);
    while (heap.size > 0) {
      const node = heap.drop();
      if (node >= columns.first && node < columns.end) PATHS.distances[node] = Infinity;
    }
    this.#dualsChanged += this.closedCount;
    this.#denseWork += this.reachedCount * sites;
    this.resigned = TREE_OVERHEAD * this.#lists.tree.work > this.#denseWork;
  }

  #scan(row: number): void {
    const lists = this.#lists;
    const { duals, diagonals } = NODES;
    const offset = PATHS.distances[row] - duals[row];
    if (diagonals[row] + offset < this.best) {
      this.best = diagonals[row] + offset;
      this.lastRow = row;
      this.lastColumn = DIAGONAL;
    }
    const list = row - lists.firstRow;
    if (lists.bounds[list] === -Infinity) this.#build(row);
    const { columns, costs } = lists;
    for (let i = list * SHORTLIST, end = i + lists.lengths[list]; i < end; i++) {
      this.#offer(row, columns[i], costs[i] - duals[columns[i]] + offset);
    }
    const remainder = lists.bounds[list] + offset;
    if (remainder < this.best) this.#heap.offer(row, remainder);
  }

  #build(row: number): void {
    // A row's dual never passes its diagonal cost, so dearer columns can never matter.
    this.#lists.build(row, NODES.diagonals[row]);
    this.#builtIn[row] = this.#searches;
  }

  /** The search has reached the bound on a row's remaining columns. */
  #widen(row: number, sites: number, distance: number): void {
    if (this.#builtIn[row] !== this.#searches) {
      this.#build(row);
      this.#scan(row);
      return;
    }
    // Even a new list is too short for this search. A growing radius bounds the work on any one row.
    const { tree } = this.#lists;
    const offset = PATHS.distances[row] - NODES.duals[row];
    const grown =
      distance + Math.max(RADIUS_GROWTH * (distance - PATHS.distances[row]), LEAST_STEP * (this.best - distance));
    const stepwise = grown > distance && grown < this.best && this.closedCount < sites / 2;
    const radius = stepwise ? grown : this.best;
    const count = tree.query(row, radius - offset, sites + 1);
    for (let i = 0; i < count; i++) this.#offer(row, FOUND.nodes[i], FOUND.values[i] + offset);
    if (radius < this.best) this.#heap.offer(row, radius);
  }

  #offer(row: number, column: number, distance: number): void {
    if (distance >= this.best || distance >= PATHS.distances[column]) return;
    if (MATCHED.unmatched[column] > 0) {
      this.best = distance;
      this.lastRow = row;
      this.lastColumn = column;
    } else {
      PATHS.distances[column] = distance;
      TREE.previous[column] = row;
      this.#heap.offer(column, distance);
    }
  }
}
