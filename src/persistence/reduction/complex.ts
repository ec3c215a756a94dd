// Persistence of a filtered cell complex that fills a ball in the plane or in space. The bottom dimension comes from
// its edges, and the top one from the dual graph by Alexander duality. In space, the edges and faces that those two
// passes leave unpaired are exactly the births and deaths of dimension 1, so nothing else is reduced.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { Classes } from './classes.ts';
import { type BarSink, BLOCK, FALLING, type FilteredGraph, mergeComponents, RISING } from './components.ts';

export interface CellComplex {
  /** Vertices and edges. */
  readonly skeleton: FilteredGraph;
  /** Top cells, with one at Infinity for the outside, linked by the facets between them. */
  readonly dual: FilteredGraph;
  /** The edges around each facet in turn. A complex in the plane has none, since its facets are its edges. */
  readonly facetEdges?: Int32Array;
  /** The vertices of a cell, if the sinks need them. The cells then keep their numbers. */
  readonly verticesOf?: (dimension: number, cell: number) => number[];
}

/** Sends the finite bars of each dimension to its sink, where there is one. Overwrites the complex. */
export function reduceComplex(
  { skeleton, dual, facetEdges, verticesOf }: CellComplex,
  sinks: readonly (BarSink | undefined)[],
  workspace: Workspace,
): void {
  const loops = facetEdges && sinks[1];
  const top = sinks[facetEdges ? 2 : 1];
  workspace.stage(1 / 3);
  const dualTree = (top || loops) && mergeComponents(dual, FALLING, top, workspace);
  workspace.stage(1 / 3);
  // In the plane, an edge of the dual tree closes a cycle.
  const edges =
    sinks[0] && dualTree && !facetEdges && !verticesOf ? withoutLinks(skeleton, dualTree, workspace) : skeleton;
  const tree = (sinks[0] || loops) && mergeComponents(edges, RISING, sinks[0], workspace);
  workspace.stage(1);
  if (!loops || !tree || !dualTree) return;
  const count = dual.linkValues.length;
  const pairing = new LoopPairing({ skeleton, dual, facetEdges }, tree, dualTree, loops, workspace);
  for (let start = 0; start < count; start += BLOCK) pairing.findEarliest(start, Math.min(start + BLOCK, count));
  for (let start = 0; start < count; start += BLOCK) pairing.pairApparent(start, Math.min(start + BLOCK, count));
  const order = sortedOrder(pairing.waitingValues(), workspace);
  for (let start = 0; start < order.length; start += BLOCK) {
    if (start > 0) workspace.progress(start / order.length);
    pairing.reduce(order, start, Math.min(start + BLOCK, order.length));
  }
}

function withoutLinks(graph: FilteredGraph, dropped: Uint8Array, workspace: Workspace): FilteredGraph {
  const { nodeValues, ends } = graph;
  const linkValues = workspace.floats(dropped.length);
  let count = 0;
  for (let link = 0; link < dropped.length; link++) {
    ends[2 * count] = ends[2 * link];
    ends[2 * count + 1] = ends[2 * link + 1];
    linkValues[count] = graph.linkValues[link];
    count += 1 - dropped[link];
  }
  return { nodeValues, linkValues: linkValues.subarray(0, count), ends };
}

/**
 * Each edge outside the spanning tree starts a loop, and each facet outside the dual tree ends one. A facet that is
 * the first to hold its youngest edge ends that edge's loop (an apparent pair); only the other facets are sorted.
 */
class LoopPairing {
  readonly #tree: Uint8Array;
  readonly #dualTree: Uint8Array;
  /** The edges of each facet, until they are replaced by their classes. Edge e starts class e + 1. */
  readonly #terms: Int32Array;
  readonly #sides: number;
  readonly #facetValues: Float64Array;
  readonly #bars: BarSink;
  readonly #classes: Classes;
  /** For each class, the value of the first facet that holds it. */
  readonly #earliest: Float64Array;
  readonly #waiting: Int32Array;
  readonly #waitingValues: Float64Array;
  #waitingCount = 0;

  constructor(
    complex: Required<Omit<CellComplex, 'verticesOf'>>,
    tree: Uint8Array,
    dualTree: Uint8Array,
    bars: BarSink,
    workspace: Workspace,
  ) {
    this.#tree = tree;
    this.#dualTree = dualTree;
    this.#terms = complex.facetEdges;
    this.#sides = (complex.facetEdges.length / dualTree.length) | 0;
    this.#facetValues = complex.dual.linkValues;
    this.#bars = bars;
    this.#classes = new Classes(complex.skeleton.linkValues, workspace);
    this.#earliest = workspace.floats(tree.length + 1).fill(Infinity);
    this.#waiting = workspace.ints(tree.length);
    this.#waitingValues = workspace.floats(tree.length);
  }

  findEarliest(start: number, end: number): void {
    const terms = this.#terms;
    const earliest = this.#earliest;
    for (let facet = start; facet < end; facet++) {
      if (this.#dualTree[facet]) continue;
      const value = this.#facetValues[facet];
      for (let at = this.#sides * facet; at < this.#sides * (facet + 1); at++) {
        const term = (terms[at] + 1) * (1 - this.#tree[terms[at]]);
        terms[at] = term;
        if (value < earliest[term]) earliest[term] = value;
      }
    }
  }

  pairApparent(start: number, end: number): void {
    const classes = this.#classes;
    for (let facet = start; facet < end; facet++) {
      if (this.#dualTree[facet]) continue;
      const value = this.#facetValues[facet];
      const youngest = classes.youngest(this.#terms, this.#sides * facet, this.#sides);
      if (this.#earliest[youngest] === value && classes.isAlive(youngest)) {
        classes.end(youngest, this.#terms, this.#sides * facet, this.#sides);
        this.#report(youngest, facet);
      } else {
        this.#waiting[this.#waitingCount] = facet;
        this.#waitingValues[this.#waitingCount++] = value;
      }
    }
  }

  waitingValues(): Float64Array {
    return this.#waitingValues.subarray(0, this.#waitingCount);
  }

  reduce(order: Int32Array, start: number, end: number): void {
    for (let i = start; i < end; i++) {
      const facet = this.#waiting[order[i]];
      this.#report(this.#classes.bound(this.#terms, this.#sides * facet, this.#sides), facet);
    }
  }

  #report(ended: number, facet: number): void {
    const birth = this.#classes.births[ended];
    if (birth < this.#facetValues[facet]) this.#bars.add(birth, this.#facetValues[facet], ended - 1, facet);
  }
}
