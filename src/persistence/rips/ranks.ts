// An edge's rank is its position in the filtration.

import type { Workspace } from '../../core/workspace.ts';
import { pairCount, pairIndex } from '../metric.ts';
import type { Edges } from './edges.ts';

/** The rank of a pair that is never joined. */
const NEVER = 2 ** 30 - 1;

export interface Ranks {
  /** Makes `get` right for this edge. For an edge that was not noted, it may give any earlier rank. */
  note(a: number, b: number, rank: number): void;
  get(a: number, b: number): number;
}

export class RankMatrix implements Ranks {
  readonly #lower: Int32Array;

  constructor(size: number, workspace: Workspace) {
    workspace.charge(4 * pairCount(size));
    this.#lower = workspace.ints(pairCount(size));
  }

  note(a: number, b: number, rank: number): void {
    this.#lower[pairIndex(a, b)] = rank;
  }

  get(a: number, b: number): number {
    return this.#lower[pairIndex(a, b)];
  }
}

/** Each vertex's neighbours in ascending order, with the ranks of their edges. */
export class RankLists implements Ranks {
  /** Where each vertex's list begins. */
  readonly starts: Int32Array;
  readonly neighbours: Int32Array;
  readonly ranks: Int32Array;

  constructor({ size, ends }: Edges, order: Int32Array, workspace: Workspace) {
    workspace.charge(12 * ends.length);
    const starts = workspace.ints(size + 1);
    for (let i = 0; i < ends.length; i++) starts[ends[i] + 1]++;
    for (let vertex = 0; vertex < size; vertex++) starts[vertex + 1] += starts[vertex];
    const rankOf = workspace.ints(order.length);
    for (let rank = 0; rank < order.length; rank++) rankOf[order[rank]] = rank;
    const unsorted = workspace.ints(ends.length);
    const next = starts.slice();
    for (let i = 0; i < ends.length; i++) unsorted[next[ends[i]]++] = i;
    this.starts = starts;
    this.neighbours = workspace.ints(ends.length);
    this.ranks = workspace.ints(ends.length);
    // Handing each vertex in turn to its neighbours leaves every list sorted.
    next.set(starts);
    for (let i = 0; i < ends.length; i++) {
      const end = unsorted[i];
      const at = next[ends[end ^ 1]]++;
      this.neighbours[at] = ends[end];
      this.ranks[at] = rankOf[end >> 1];
    }
  }

  degree(vertex: number): number {
    return this.starts[vertex + 1] - this.starts[vertex];
  }

  note(): void {}

  get(a: number, b: number): number {
    let low = this.starts[a];
    for (let length = this.degree(a); length > 1; ) {
      const half = length >> 1;
      low += half * +(this.neighbours[low + half] <= b);
      length -= half;
    }
    return this.neighbours[low] === b ? this.ranks[low] : NEVER;
  }
}
