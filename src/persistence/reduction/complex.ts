// Persistence of a filtered simplicial complex that fills a ball in the plane or in space. The bottom dimension comes from
// its edges, and the top one from the dual graph by Alexander duality. In space, the edges and faces that those two
// passes leave unpaired are exactly the births and deaths of dimension 1, so nothing else is reduced.

import { inBlocks } from '../../core/blocks.ts';
import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { Classes, ZERO } from './classes.ts';
import { mergeComponents } from './components.ts';
import { type BarSink, Pairs } from './pairs.ts';
import { FALLING, type FilteredGraph, RISING } from './union-find.ts';

export interface CellComplex {
  /** Vertices and edges. */
  readonly skeleton: FilteredGraph;
  /** Top cells, with one at Infinity for the outside, linked by the facets between them. */
  readonly dual: FilteredGraph;
  /** The three edges of each facet in turn. A complex in the plane has none, since its facets are its edges. */
  readonly facetEdges?: Int32Array;
  /** The vertices of a cell, if the sinks need them. */
  readonly verticesOf?: (dimension: number, cell: number) => number[];
}

/** Sends the finite bars of each dimension to its sink, where there is one. Overwrites the complex. */
export function reduceComplex(
  { skeleton, dual, facetEdges }: CellComplex,
  sinks: readonly (BarSink | undefined)[],
  workspace: Workspace,
): void {
  const [components, loops, voids] = sinks;
  if (!facetEdges) {
    const order = sortedOrder(skeleton.linkValues, workspace);
    workspace.stage(1 / 2);
    // In the plane, an edge of the dual tree closes a loop, and so cannot join components.
    const joined = loops && mergeComponents(dual, FALLING, loops, workspace, { order });
    workspace.stage(1);
    if (components) mergeComponents(skeleton, RISING, components, workspace, { joined, order });
    return;
  }
  workspace.stage(1 / 3);
  const dualTree = (voids || loops) && mergeComponents(dual, FALLING, voids, workspace);
  workspace.stage(1 / 3);
  const tree = (components || loops) && mergeComponents(skeleton, RISING, components, workspace);
  workspace.stage(1);
  if (!loops || !tree || !dualTree) return;
  new LoopPairing({ skeleton, dual, facetEdges }, tree, dualTree, loops, workspace).run(workspace);
}

/**
 * Each edge outside the spanning tree starts a loop, and each triangle outside the dual tree ends one. A triangle that
 * is the first to hold its youngest edge ends that edge's loop (an apparent pair); only the others are sorted.
 */
class LoopPairing {
  readonly #tree: Uint8Array;
  readonly #dualTree: Uint8Array;
  /** The edges of each triangle, until they are replaced by their classes. Edge e starts class e + 1. */
  readonly #terms: Int32Array;
  readonly #facetValues: Float64Array;
  readonly #pairs: Pairs;
  readonly #classes: Classes;
  /** For each class, the value of the first triangle that holds it. */
  readonly #earliest: Float64Array;
  readonly #waiting: Int32Array;
  readonly #waitingValues: Float64Array;
  #waitingCount = 0;
  #order: Int32Array;

  constructor(
    { skeleton, dual, facetEdges }: Required<Omit<CellComplex, 'verticesOf'>>,
    tree: Uint8Array,
    dualTree: Uint8Array,
    bars: BarSink,
    workspace: Workspace,
  ) {
    this.#tree = tree;
    this.#dualTree = dualTree;
    this.#terms = facetEdges;
    this.#facetValues = dual.linkValues;
    this.#pairs = new Pairs(tree.length, bars, workspace);
    this.#classes = new Classes(skeleton.linkValues, workspace);
    this.#earliest = workspace.floats(tree.length + 1).fill(Infinity);
    this.#waiting = workspace.ints(tree.length);
    this.#waitingValues = workspace.floats(tree.length);
    this.#order = this.#waiting;
  }

  run(workspace: Workspace): void {
    inBlocks(this, this.#findEarliest, 0, this.#dualTree.length);
    inBlocks(this, this.#pairApparent, 0, this.#dualTree.length);
    this.#order = sortedOrder(this.#waitingValues.subarray(0, this.#waitingCount), workspace);
    workspace.inSteps(this, this.#reduce, this.#waitingCount);
    this.#pairs.send();
  }

  // Also puts each triangle's youngest class first.
  #findEarliest(start: number, end: number): void {
    const terms = this.#terms;
    const tree = this.#tree;
    const earliest = this.#earliest;
    const { births } = this.#classes;
    for (let facet = start; facet < end; facet++) {
      if (this.#dualTree[facet]) continue;
      const value = this.#facetValues[facet];
      let youngest = ZERO;
      for (let at = 3 * facet; at < 3 * facet + 3; at++) {
        const term = (terms[at] + 1) & (tree[terms[at]] - 1);
        const isYounger =
          +(births[term] > births[youngest]) | (+(births[term] >= births[youngest]) & +(term > youngest));
        const swap = (term ^ youngest) & (0 - isYounger);
        terms[at] = term ^ swap;
        youngest ^= swap;
        earliest[term & (0 - +(value < earliest[term]))] = value;
      }
      terms[3 * facet] = youngest;
    }
  }

  #pairApparent(start: number, end: number): void {
    const classes = this.#classes;
    for (let facet = start; facet < end; facet++) {
      if (this.#dualTree[facet]) continue;
      const value = this.#facetValues[facet];
      const youngest = this.#terms[3 * facet];
      if (this.#earliest[youngest] === value && classes.isAlive(youngest)) {
        classes.endAsSum(youngest, this.#terms[3 * facet + 1], this.#terms[3 * facet + 2]);
        this.#pairs.add(classes.births[youngest], value, youngest - 1, facet);
      } else {
        this.#waiting[this.#waitingCount] = facet;
        this.#waitingValues[this.#waitingCount++] = value;
      }
    }
  }

  #reduce(start: number, end: number): void {
    for (let i = start; i < end; i++) {
      const facet = this.#waiting[this.#order[i]];
      const ended = this.#classes.bound(this.#terms, 3 * facet, 3);
      this.#pairs.add(this.#classes.births[ended], this.#facetValues[facet], ended - 1, facet);
    }
  }
}
