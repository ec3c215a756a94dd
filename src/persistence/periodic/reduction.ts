// The bars of an infinite crystal, for one cell. In the boundary, a face that lies (i, j, k) cells away has the factor
// xⁱyʲzᵏ, with x, y and z generic in a finite field. H0 and H2 need no arithmetic, and leave H1's births and deaths.
import { MinHeap } from '../../core/min-heap.ts';
import { sortedOrder } from '../../core/sort.ts';
import { PROGRESS_STEP, type Workspace } from '../../core/workspace.ts';
import { type BarSink, Pairs } from '../reduction/pairs.ts';
import { type Direction, FALLING, type FilteredGraph, RISING } from '../reduction/union-find.ts';
import { factorOf, inverse, multiply, PRIME } from './field.ts';

/** Its last node is older than all others, and stands for every component that is infinite. */
interface PeriodicGraph extends FilteredGraph {
  /** How far each link's second node lies from its first. */
  readonly shifts: Int32Array;
}

export interface PeriodicComplex {
  readonly skeleton: PeriodicGraph;
  readonly dual: PeriodicGraph;
  /** For the three sides of each triangle: its edge, where that lies, and whether it runs against the triangle. */
  readonly facetEdges: Int32Array;
  readonly sideShifts: Int32Array;
  readonly isReversed: Uint8Array;
  readonly verticesOf: (dimension: number, cell: number) => number[];
}

export function reducePeriodic(
  complex: PeriodicComplex,
  sinks: readonly (BarSink | undefined)[],
  workspace: Workspace,
): void {
  const edges = mergeFinite(complex.skeleton, RISING, sinks[0], workspace);
  const facets = mergeFinite(complex.dual, FALLING, sinks[2], workspace);
  if (sinks[1]) pairLoops(complex, edges, facets.reverse(), sinks[1], workspace);
}

/**
 * Union-find in which a component also ends when it first reaches a translate of itself. Returns the links that
 * ended none, in the order of the sweep.
 */
function mergeFinite(
  graph: PeriodicGraph,
  direction: Direction,
  bars: BarSink | undefined,
  workspace: Workspace,
): Int32Array {
  const { nodeValues, linkValues, ends, shifts } = graph;
  const infinite = nodeValues.length - 1;
  const parents = workspace.indices(nodeValues.length);
  /** Where each node lies from its parent. */
  const offsets = workspace.ints(nodeValues.length);
  let offset = 0;
  const rootOf = (node: number): number => {
    let at = node;
    for (offset = 0; parents[at] !== at; at = parents[at]) {
      offsets[at] += offsets[parents[at]];
      parents[at] = parents[parents[at]];
      offset = (offset + offsets[at]) | 0;
    }
    return at;
  };
  const order = sortedOrder(linkValues, workspace);
  if (direction === FALLING) order.reverse();
  const pairs = new Pairs(nodeValues.length, bars, workspace);
  let count = 0;
  for (let i = 0; i < order.length; i++) {
    const link = order[i];
    const a = rootOf(ends[2 * link]);
    const reached = offset + shifts[link];
    const b = rootOf(ends[2 * link + 1]);
    const between = (reached - offset) | 0;
    if (a === b && (a === infinite || between === 0)) {
      order[count++] = link;
      continue;
    }
    const younger = direction * nodeValues[a] > direction * nodeValues[b] ? a : b;
    parents[younger] = a === b ? infinite : a ^ b ^ younger;
    offsets[younger] = younger === b ? between : -between;
    if (direction === RISING) pairs.add(nodeValues[younger], linkValues[link], younger, link);
    else pairs.add(linkValues[link], nodeValues[younger], link, younger);
  }
  pairs.send();
  return order.subarray(0, count);
}

/** The ordinary column reduction, on the edges that start a loop and the triangles that end one, each in rising order. */
function pairLoops(
  complex: PeriodicComplex,
  edges: Int32Array,
  facets: Int32Array,
  bars: BarSink,
  workspace: Workspace,
): void {
  const { skeleton, dual, facetEdges, sideShifts, isReversed } = complex;
  const rows = workspace.ints(skeleton.linkValues.length).fill(-1);
  for (let row = 0; row < edges.length; row++) rows[edges[row]] = row;
  const pairs = new Pairs(facets.length, bars, workspace);
  const matrix = new ReducedColumns(edges.length, workspace);
  for (let i = 0; i < facets.length; i++) {
    if (i % PROGRESS_STEP === 0) workspace.progress(i / facets.length);
    const facet = facets[i];
    for (let side = 3 * facet; side < 3 * facet + 3; side++) {
      const factor = factorOf(sideShifts[side]);
      if (rows[facetEdges[side]] >= 0) matrix.add(rows[facetEdges[side]], isReversed[side] ? PRIME - factor : factor);
    }
    const edge = edges[matrix.reduce()];
    pairs.add(skeleton.linkValues[edge], dual.linkValues[facet], edge, facet);
  }
  pairs.send();
}

class ReducedColumns {
  readonly #workspace: Workspace;
  /** The column at hand, and a heap of the rows that it may have. */
  readonly #column: Int32Array;
  readonly #rows = new MinHeap();
  /** For each pivot, where the rest of its column lies in #entries, as rows and factors in turn. */
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  #entries: Int32Array;
  #length = 0;

  constructor(size: number, workspace: Workspace) {
    this.#workspace = workspace;
    this.#column = workspace.ints(size);
    this.#rows.reserve(size);
    this.#starts = workspace.ints(size).fill(-1);
    this.#ends = workspace.ints(size);
    this.#entries = workspace.ints(4 * size);
  }

  add(row: number, factor: number): void {
    this.#column[row] = (this.#column[row] + factor) % PRIME;
    this.#rows.offer(row, -row);
  }

  /** Reduces and keeps the column at hand, and returns its pivot. */
  reduce(): number {
    while (this.#rows.size > 0) {
      const row = this.#rows.pop();
      const factor = this.#column[row];
      this.#column[row] = 0;
      if (factor === 0) continue;
      if (this.#starts[row] < 0) return this.#keep(row, PRIME - inverse(factor));
      for (let at = this.#starts[row]; at < this.#ends[row]; at += 2) {
        this.add(this.#entries[at], multiply(factor, this.#entries[at + 1]));
      }
    }
    throw new Error('a triangle of the periodic complex ends no loop');
  }

  // Scaled so that the pivot equals the sum of the entries.
  #keep(pivot: number, scale: number): number {
    const needed = this.#length + 2 * this.#rows.size;
    if (needed > this.#entries.length) this.#entries = this.#workspace.grown(this.#entries, needed);
    this.#starts[pivot] = this.#length;
    while (this.#rows.size > 0) {
      const row = this.#rows.drop();
      if (this.#column[row] === 0) continue;
      this.#entries[this.#length++] = row;
      this.#entries[this.#length++] = multiply(scale, this.#column[row]);
      this.#column[row] = 0;
    }
    this.#ends[pivot] = this.#length;
    return pivot;
  }
}
