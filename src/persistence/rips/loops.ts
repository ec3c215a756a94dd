// Rips persistence up to dimension 1, which is most of what is asked for, and needs no matching trees. An edge that
// closes no triangle joins two components or starts a loop. Any other stands for the sum of the other sides of
// one triangle, and can end a loop only with a triangle from another component of its link.

import type { Workspace } from '../../core/workspace.ts';
import type { BarList } from '../barcode.ts';
import { Classes, ZERO } from '../reduction/classes.ts';
import type { Components, EdgeSweep, RankedEdges } from './edge-sweep.ts';
import type { Links } from './links.ts';
import type { Ranks } from './ranks.ts';

export class LoopSweep implements EdgeSweep {
  readonly #edges: RankedEdges;
  readonly #links: Links;
  readonly #ranks: Ranks;
  readonly #components: Components;
  readonly #bars: BarList | undefined;
  readonly #classes: Classes;
  readonly #workspace: Workspace;
  /** For each edge, by rank: its node, or until that is needed, the complement of its triangle's apex. */
  readonly #annotations: Int32Array;
  /** The link of the edge at hand, and its members that are not yet reached. */
  readonly #link: Int32Array;
  readonly #strangers: Int32Array;
  /** The apex of the edge's own triangle, and then those of the triangles that may end loops. */
  readonly #apexes: Int32Array;
  readonly #terms: Int32Array;
  /** Pairs of vertices whose edges wait for their nodes. A search can go far deeper than the call stack. */
  #stack: Int32Array;
  #alive = 0;
  /** Earlier edges have annotation zero, since no class was alive just before this rank. */
  #since = 0;

  constructor(
    edges: RankedEdges,
    { links, ranks }: { links: Links; ranks: Ranks },
    components: Components,
    bars: BarList | undefined,
    workspace: Workspace,
  ) {
    this.#edges = edges;
    this.#links = links;
    this.#ranks = ranks;
    this.#components = components;
    this.#bars = bars;
    this.#classes = new Classes(workspace.floats(0), workspace);
    this.#annotations = workspace.scratch(edges.count)[0];
    this.#workspace = workspace;
    this.#stack = workspace.ints(1024);
    this.#link = workspace.ints(links.width);
    this.#strangers = workspace.ints(links.width);
    this.#apexes = workspace.ints(32 * links.width);
    this.#terms = workspace.ints(3);
  }

  advance(start: number, end: number): void {
    const links = this.#links;
    const ends = this.#edges.endsOf(start, end);
    for (let i = 0; i < end - start; i++) {
      // With no class alive, an edge that closes a triangle changes nothing.
      if (this.#alive === 0) i = addWhileTriangles(links, ends, i, end - start);
      if (i < end - start) this.#addEdge(ends[2 * i], ends[2 * i + 1], start + i);
    }
  }

  finish(): void {
    for (let node = 1; this.#alive > 0 && node < this.#classes.count; node++) {
      if (this.#classes.isAlive(node)) this.#bars?.add(this.#classes.births[node], Infinity);
    }
  }

  #addEdge(a: number, b: number, rank: number): void {
    const count = this.#findApexes(a, b);
    this.#annotations[rank] = count > 0 ? ~this.#apexes[0] : this.#start(a, b, rank);
    this.#ranks.note(a, b, rank);
    this.#links.add(a, b);
    for (let i = 1; i < count && this.#alive > 0; i++) this.#fill(a, b, this.#apexes[i], rank);
  }

  #start(a: number, b: number, rank: number): number {
    const length = this.#edges.lengthOf(rank);
    if (this.#components.join(a, b, length)) return ZERO;
    if (this.#alive++ === 0) this.#since = rank;
    return this.#classes.create(length);
  }

  // Adds a triangle, after working out the nodes of its sides.
  #fill(first: number, second: number, third: number, rank: number): void {
    const ranks = this.#ranks;
    const annotations = this.#annotations;
    const terms = this.#terms;
    let stack = this.#stack;
    for (let height = 0; ; ) {
      // The triangle at hand is the given one, or that of the edge on top of the stack, which is its third side.
      const own = height > 0 ? ranks.get(stack[height - 2], stack[height - 1]) : -1;
      let a = height > 0 ? stack[height - 1] : first;
      let b = height > 0 ? ~annotations[own] : second;
      let c = height > 0 ? stack[height - 2] : third;
      const sides = height > 0 ? 2 : 3;
      let side = 0;
      for (; side < sides; side++) {
        const earlier = ranks.get(a, b);
        terms[side] = earlier < this.#since ? ZERO : annotations[earlier];
        if (terms[side] < 0) break;
        const next = a;
        a = b;
        b = c;
        c = next;
      }
      if (side < sides) {
        if (height === stack.length) this.#stack = stack = this.#workspace.grown(stack, 0);
        stack[height++] = a;
        stack[height++] = b;
      } else if (height > 0) {
        const isPlain = terms[0] === ZERO || terms[1] === ZERO || terms[0] === terms[1];
        annotations[own] = isPlain ? terms[0] ^ terms[1] : this.#classes.sum(terms, 0, 2);
        height -= 2;
      } else {
        break;
      }
    }
    const ended = this.#classes.bound(terms, 0, 3);
    if (ended === ZERO) return;
    this.#alive--;
    this.#bars?.add(this.#classes.births[ended], this.#edges.lengthOf(rank));
  }

  // Lists at least one vertex from each component of the edge's link. A stranger that has no reached neighbour is
  // listed; then it, or that neighbour, reaches all that it is joined to.
  #findApexes(a: number, b: number): number {
    const links = this.#links;
    const link = this.#link;
    const strangers = this.#strangers;
    const words = links.open(a, b, link);
    const { columns } = links;
    for (let i = 0; i < words; i++) strangers[i] = link[i];
    let count = 0;
    for (let first = 0; first < words; ) {
      let member = 32 * columns[first] + 31 - Math.clz32(strangers[first] & -strangers[first]);
      let row = links.row(member);
      const { rows } = links;
      let reached = 0;
      let at = -1;
      while (count > 0 && reached === 0 && ++at < words) reached = link[at] & ~strangers[at] & rows[row + columns[at]];
      if (reached === 0) this.#apexes[count++] = links.vertex(member);
      else member = 32 * columns[at] + 31 - Math.clz32(reached & -reached);
      row = links.row(member);
      for (let i = first; i < words; i++) strangers[i] &= ~rows[row + columns[i]];
      while (first < words && strangers[first] === 0) first++;
    }
    return count;
  }
}

// Returns the first edge that closes no triangle.
function addWhileTriangles(links: Links, ends: Int32Array, start: number, end: number): number {
  let i = start;
  for (; i < end && !links.isEmpty(ends[2 * i], ends[2 * i + 1]); i++) links.add(ends[2 * i], ends[2 * i + 1]);
  return i;
}
