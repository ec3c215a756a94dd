// The classes of one homology dimension during the sweep. A simplex's annotation is worked out only when a critical
// simplex needs it: one paired with a cofacet is the sum of that cofacet's other facets, and one paired with a facet
// is zero.

import type { Workspace } from '../../core/workspace.ts';
import type { BarList } from '../barcode.ts';
import { Classes, ZERO } from '../reduction/classes.ts';
import { MISSING, TupleTable } from '../reduction/tuple-table.ts';
import { END, type LinkMatching, NODE_FIELDS, PIVOT, VERTEX } from './matching.ts';
import type { Ranks } from './ranks.ts';

/** What the sweep has recorded about earlier edges. */
export interface History {
  readonly ranks: Ranks;
  readonly matching: LinkMatching;
  /** The root of each edge's tree, by rank. */
  readonly roots: Int32Array;
}

// A frame of the search is a cofacet whose facets are being annotated. Its fields: the next facet; the facet that
// it defines, if any; then its vertices in ascending order; then an annotation for each facet.
const NEXT = 0;
const DEFINED = 1;
const VERTICES = 2;

export class Homology {
  /** How many classes are alive. */
  alive = 0;
  /** Simplices with no edge of this rank or later have annotation zero, since no class was alive just before it. */
  #since = 0;
  readonly #corners: number;
  readonly #history: History;
  readonly #bars: BarList | undefined;
  readonly #workspace: Workspace;
  readonly #classes: Classes;
  readonly #known: TupleTable;
  readonly #facet: Int32Array;
  #frames: Int32Array;

  constructor(dimension: number, history: History, bars: BarList | undefined, workspace: Workspace) {
    this.#corners = dimension + 1;
    this.#history = history;
    this.#bars = bars;
    this.#workspace = workspace;
    this.#classes = new Classes(workspace.floats(0), workspace);
    this.#known = new TupleTable(dimension + 1, 160, workspace);
    this.#facet = workspace.ints(dimension + 1);
    this.#frames = workspace.ints(32 * (dimension + 3));
  }

  /** Starts a class at the edge of this rank and length, and returns its node. */
  create(rank: number, length: number): number {
    if (this.alive++ === 0) this.#since = rank;
    return this.#classes.create(length);
  }

  /** Adds a critical simplex of the next dimension, and says whether it ended a class. */
  fill(vertices: Int32Array, start: number, length: number): boolean {
    if (this.alive === 0) return false;
    for (let i = 0; i <= this.#corners; i++) this.#insertVertex(0, i, vertices[start + i]);
    this.#annotateFacets();
    const ended = this.#classes.bound(this.#frames, VERTICES + this.#corners + 1, this.#corners + 1);
    if (ended === ZERO) return false;
    this.alive--;
    this.#bars?.add(this.#classes.births[ended], length);
    return true;
  }

  /** Reports the classes that outlive the filtration. */
  finish(): void {
    for (let node = 1; this.alive > 0 && node < this.#classes.count; node++) {
      if (this.#classes.isAlive(node)) this.#bars?.add(this.#classes.births[node], Infinity);
    }
  }

  // Annotates the facets of the first frame, by a search that may be far deeper than the call stack.
  #annotateFacets(): void {
    const corners = this.#corners;
    const terms = VERTICES + corners + 1;
    const frameSize = terms + corners + 1;
    this.#frames[NEXT] = 0;
    this.#frames[DEFINED] = -1;
    for (let frame = 0; ; ) {
      const frames = this.#frames;
      const next = frames[frame + NEXT];
      let node = ZERO;
      if (next > corners) {
        if (frame === 0) return;
        node = this.#classes.sum(frames, frame + terms, corners + 1);
        this.#loadFacet(frame, frames[frame + DEFINED]);
        this.#known.add(this.#facet, node);
        frame -= frameSize;
      } else if (next !== frames[frame + DEFINED]) {
        this.#loadFacet(frame, next);
        node = this.#lookUp();
        if (node < 0) {
          frame += frameSize;
          this.#openFrame(frame, frameSize, ~node);
          continue;
        }
      }
      frames[frame + terms + frames[frame + NEXT]++] = node;
    }
  }

  // The annotation of #facet if it is known, and otherwise the complement of the vertex that it is paired by.
  #lookUp(): number {
    const facet = this.#facet;
    const { ranks, roots, matching } = this.#history;
    let rank = 0;
    for (let i = 1; i < facet.length; i++)
      for (let j = 0; j < i; j++) rank = Math.max(rank, ranks.get(facet[i], facet[j]));
    if (rank < this.#since) return ZERO;
    const { tree } = matching;
    let node = roots[rank];
    for (let child = node + NODE_FIELDS; child < tree[node + END]; ) {
      if (this.#facetHas(tree[child + VERTEX])) {
        node = child;
        child += NODE_FIELDS;
      } else {
        child = tree[child + END];
      }
    }
    const pivot = tree[node + PIVOT];
    if (pivot < 0) return ~pivot;
    if (this.#facetHas(pivot)) return ZERO;
    const known = this.#known.get(facet);
    return known === MISSING ? ~pivot : known;
  }

  #facetHas(vertex: number): boolean {
    for (let i = 0; i < this.#corners; i++) if (this.#facet[i] === vertex) return true;
    return false;
  }

  #loadFacet(frame: number, omitted: number): void {
    for (let i = 0; i < this.#corners; i++) this.#facet[i] = this.#frames[frame + VERTICES + i + +(i >= omitted)];
  }

  #openFrame(frame: number, frameSize: number, pivot: number): void {
    if (frame + frameSize > this.#frames.length) this.#frames = this.#workspace.grown(this.#frames, 0);
    for (let i = 0; i < this.#corners; i++) this.#frames[frame + VERTICES + i] = this.#facet[i];
    this.#frames[frame + NEXT] = 0;
    this.#frames[frame + DEFINED] = this.#insertVertex(frame, this.#corners, pivot);
  }

  // Adds a vertex to the first `count` of a frame, and returns its place among them.
  #insertVertex(frame: number, count: number, vertex: number): number {
    const frames = this.#frames;
    let at = frame + VERTICES + count;
    for (; at > frame + VERTICES && frames[at - 1] > vertex; at--) frames[at] = frames[at - 1];
    frames[at] = vertex;
    return at - frame - VERTICES;
  }
}
