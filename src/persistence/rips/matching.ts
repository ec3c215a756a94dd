// The simplices that enter with an edge are that edge joined to each clique of its link. A matching tree
// (Bousquet-Mélou, Linusson and Nevo) pairs nearly all of them without listing them: take a pivot vertex, and pair
// each clique among its neighbours with that clique plus the pivot. Every other clique holds a vertex that is not
// joined to the pivot, so branch on those vertices in turn. A branch that runs out of vertices is a critical
// simplex, and only those can start or end a bar. An edge that edge collapse would remove is a tree of one node.
import type { Workspace } from '../../core/workspace.ts';
import type { Links } from './links.ts';

// A node's fields: the vertex that it adds; its pivot, or for a critical simplex the complement of its class; and
// where its descendants, which follow it, end.
export const VERTEX = 0;
export const PIVOT = 1;
export const END = 2;
export const NODE_FIELDS = 3;

const NONE = -1;

/** The matching trees of successive edges, and the critical simplices of the latest. */
export class LinkMatching {
  tree: Int32Array;
  length = 0;
  /** Records of `recordSize` entries: the number of vertices, the node (if below the top), and the vertices. */
  critical: Int32Array;
  criticalCount = 0;
  readonly recordSize: number;
  readonly #links: Links;
  readonly #workspace: Workspace;
  /** For each depth, the vertices that can extend the path; and after the last, room for one more set. */
  readonly #sets: Int32Array;
  readonly #scratch: number;
  /** The edge, then the vertex added at each depth. */
  readonly #path: Int32Array;
  #words = 0;
  #depthLimit = 0;

  /** `top` is the highest homology dimension. */
  constructor(links: Links, top: number, workspace: Workspace) {
    this.#links = links;
    this.#workspace = workspace;
    this.recordSize = top + 4;
    this.tree = workspace.ints(1024);
    this.critical = workspace.ints(16 * this.recordSize);
    this.#scratch = top * links.width;
    this.#sets = workspace.ints((top + 1) * links.width);
    this.#path = workspace.ints(top + 2);
  }

  /** Appends the tree of the next edge, and lists its critical simplices up to dimension `depthLimit + 1`. */
  add(a: number, b: number, depthLimit: number): void {
    this.#path[0] = a;
    this.#path[1] = b;
    this.#depthLimit = depthLimit;
    this.criticalCount = 0;
    this.#words = this.#links.open(a, b, this.#sets);
    this.#branch(0);
  }

  #branch(depth: number): void {
    const node = this.length;
    if (node + NODE_FIELDS > this.tree.length) this.tree = this.#workspace.grown(this.tree, 0);
    this.length += NODE_FIELDS;
    const set = depth * this.#links.width;
    let pivot = this.#first(set);
    if (pivot === NONE) {
      this.#record(depth, node);
    } else if (depth + 1 === this.#depthLimit) {
      this.#findComponents(depth, pivot);
    } else {
      pivot = this.#choosePivot(set, pivot);
      this.#branchOnStrangers(depth, pivot);
    }
    this.tree[node + VERTEX] = this.#path[depth + 1];
    this.tree[node + PIVOT] = pivot === NONE ? NONE : this.#links.vertex(pivot);
    this.tree[node + END] = this.length;
  }

  // Finds a vertex joined to all the others if there is one, and a central one otherwise: each vertex that the
  // candidate misses rules out every candidate that misses it too.
  #choosePivot(set: number, first: number): number {
    const candidates = this.#scratch;
    for (let pivot = first, from = set; ; from = candidates) {
      const stranger = this.#firstWith(set, pivot, -1);
      if (stranger === NONE) return pivot;
      const next = this.#filter(from, stranger, 0, candidates);
      if (next === NONE) return pivot;
      pivot = next;
    }
  }

  #branchOnStrangers(depth: number, pivot: number): void {
    const links = this.#links;
    const sets = this.#sets;
    const set = depth * links.width;
    const row = links.row(pivot);
    for (let i = 0; i < this.#words; i++) {
      for (let rest = sets[set + i] & ~links.rows[row + links.columns[i]]; rest !== 0; rest &= rest - 1) {
        const member = this.#lowest(i, rest);
        sets[set + i] ^= 1 << member;
        this.#filter(set, member, 0, set + links.width);
        this.#path[depth + 2] = links.vertex(member);
        this.#branch(depth + 1);
      }
    }
  }

  // At the last depth it is enough to report a vertex from every component but the pivot's. Vertices leave the set
  // of strangers as they are reached, many at a time.
  #findComponents(depth: number, pivot: number): void {
    const set = depth * this.#links.width;
    const strangers = this.#scratch;
    for (let next = this.#filter(set, pivot, -1, strangers); next !== NONE; ) {
      let bridge = this.#firstReached(set, next);
      if (bridge === NONE) {
        bridge = next;
        this.#path[depth + 2] = this.#links.vertex(next);
        this.#record(depth + 1, NONE);
      }
      next = this.#filter(strangers, bridge, -1, strangers);
    }
  }

  #record(depth: number, node: number): void {
    const start = this.recordSize * this.criticalCount++;
    if (start === this.critical.length) this.critical = this.#workspace.grown(this.critical, 0);
    this.critical[start] = depth + 2;
    this.critical[start + 1] = node;
    for (let i = 0; i < depth + 2; i++) this.critical[start + 2 + i] = this.#path[i];
  }

  // Keeps a member's neighbours (flip 0) or the rest (flip -1), and returns the first that is kept.
  #filter(from: number, member: number, flip: number, to: number): number {
    const row = this.#links.row(member);
    const { rows, columns } = this.#links;
    const sets = this.#sets;
    for (let i = 0, words = this.#words; i < words; i++)
      sets[to + i] = sets[from + i] & (rows[row + columns[i]] ^ flip);
    return this.#first(to);
  }

  #first(set: number): number {
    for (let i = 0; i < this.#words; i++) if (this.#sets[set + i] !== 0) return this.#lowest(i, this.#sets[set + i]);
    return NONE;
  }

  // The first that `#filter` would keep.
  #firstWith(set: number, member: number, flip: number): number {
    const row = this.#links.row(member);
    const { rows, columns } = this.#links;
    for (let i = 0; i < this.#words; i++) {
      const word = this.#sets[set + i] & (rows[row + columns[i]] ^ flip);
      if (word !== 0) return this.#lowest(i, word);
    }
    return NONE;
  }

  // A neighbour that is in the set and is no longer a stranger.
  #firstReached(set: number, member: number): number {
    const row = this.#links.row(member);
    const { rows, columns } = this.#links;
    for (let i = 0; i < this.#words; i++) {
      const word = this.#sets[set + i] & ~this.#sets[this.#scratch + i] & rows[row + columns[i]];
      if (word !== 0) return this.#lowest(i, word);
    }
    return NONE;
  }

  #lowest(index: number, word: number): number {
    return 32 * this.#links.columns[index] + 31 - Math.clz32(word & -word);
  }
}
