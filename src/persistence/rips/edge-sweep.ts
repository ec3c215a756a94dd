// What the sweeps over the edges have in common.

import { BLOCK } from '../../core/blocks.ts';
import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { BarList } from '../barcode.ts';
import { findRoot } from '../reduction/union-find.ts';
import type { Edges } from './edges.ts';

export interface EdgeSweep {
  /** Adds the edges with these ranks, at most `BLOCK` of them. */
  advance(start: number, end: number): void;
  /** Reports the classes above dimension 0 that outlive the filtration. */
  finish(): void;
}

/** The edges, shortest first. */
export class RankedEdges {
  readonly count: number;
  readonly order: Int32Array;
  readonly #ends: Int32Array;
  readonly #lengths: Float64Array;
  readonly #blockEnds: Int32Array;

  constructor({ ends, lengths }: Edges, workspace: Workspace) {
    this.count = lengths.length;
    this.order = sortedOrder(lengths, workspace);
    this.#ends = ends;
    this.#lengths = lengths;
    this.#blockEnds = workspace.ints(2 * BLOCK);
  }

  lengthOf(rank: number): number {
    return this.#lengths[this.order[rank]];
  }

  /** Fetching a block's ends together lets the cache misses overlap, which they cannot do between unpredictable branches. */
  endsOf(start: number, end: number): Int32Array {
    const { order } = this;
    const ends = this.#ends;
    const blockEnds = this.#blockEnds;
    for (let rank = start; rank < end; rank++) {
      blockEnds[2 * (rank - start)] = ends[2 * order[rank]];
      blockEnds[2 * (rank - start) + 1] = ends[2 * order[rank] + 1];
    }
    return blockEnds;
  }
}

/** Dimension 0. */
export class Components {
  readonly #parents: Int32Array;
  readonly #bars: BarList | undefined;
  #count: number;

  constructor(size: number, bars: BarList | undefined, workspace: Workspace) {
    this.#parents = workspace.indices(size);
    this.#bars = bars;
    this.#count = size;
  }

  /** Says whether the edge joined two components. */
  join(a: number, b: number, length: number): boolean {
    const rootA = findRoot(this.#parents, a);
    const rootB = findRoot(this.#parents, b);
    if (rootA === rootB) return false;
    this.#parents[rootA] = rootB;
    this.#count--;
    this.#bars?.add(0, length);
    return true;
  }

  finish(): void {
    for (let i = 1; i < this.#count; i++) this.#bars?.add(0, Infinity);
    this.#bars?.addEssential(0);
  }
}
