// Rips persistence in one pass over the edges, shortest first, adding only the critical simplices of each.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import { ZERO } from '../reduction/classes.ts';
import { findRoot } from '../reduction/union-find.ts';
import type { Edges } from './edges.ts';
import { forecastMemory, LEAST_EDGES_TO_FORECAST } from './forecast.ts';
import { type History, Homology } from './homology.ts';
import { DenseLinks, type Links, SparseLinks } from './links.ts';
import { LinkMatching, PIVOT } from './matching.ts';
import { RankLists, RankMatrix, type Ranks } from './ranks.ts';

/** Edges whose ends are fetched together. */
const BLOCK = 1024;

export function sweepEdges(edges: Edges, barcode: Barcode, workspace: Workspace): void {
  const sweep = new Sweep(edges, barcode, workspace);
  const count = edges.lengths.length;
  for (let start = 0; start < count; start += BLOCK) {
    workspace.progress(start / count);
    sweep.advance(start, Math.min(start + BLOCK, count));
  }
  sweep.finish();
}

// Tables over all pairs are faster, and are used while they are small or the edges fill enough of them.
function chooseGraph(edges: Edges, order: Int32Array, workspace: Workspace): { ranks: Ranks; newLinks(): Links } {
  const { size } = edges;
  const sparsity = (size * size) / (order.length + 1);
  const dense = (): Links => new DenseLinks(size, workspace);
  if (size <= 1024 || sparsity < 16) return { ranks: new RankMatrix(size, workspace), newLinks: dense };
  const ranks = new RankLists(edges, order, workspace);
  return { ranks, newLinks: size <= 4096 || sparsity < 256 ? dense : () => new SparseLinks(size, ranks, workspace) };
}

const blockEnds = new Int32Array(2 * BLOCK);

// Fetching a block's ends together lets the cache misses overlap, which they cannot do between unpredictable branches.
function gatherEnds(ends: Int32Array, order: Int32Array, start: number, end: number): Int32Array {
  for (let rank = start; rank < end; rank++) {
    blockEnds[2 * (rank - start)] = ends[2 * order[rank]];
    blockEnds[2 * (rank - start) + 1] = ends[2 * order[rank] + 1];
  }
  return blockEnds;
}

// Returns the first edge that closes no triangle.
function addWhileTriangles(links: Links, ends: Int32Array, start: number, end: number): number {
  let i = start;
  for (; i < end && !links.isEmpty(ends[2 * i], ends[2 * i + 1]); i++) links.add(ends[2 * i], ends[2 * i + 1]);
  return i;
}

class Sweep implements History {
  readonly ranks: Ranks;
  readonly matching: LinkMatching;
  readonly roots: Int32Array;
  readonly #edges: Edges;
  readonly #order: Int32Array;
  readonly #links: Links;
  readonly #barcode: Barcode;
  readonly #workspace: Workspace;
  readonly #top: number;
  readonly #parents: Int32Array;
  /** Dimension 1 and up, as far as critical simplices have appeared. */
  readonly #homology: Homology[] = [];
  #components: number;
  /** Classes alive above dimension 0. */
  #alive = 0;

  constructor(edges: Edges, barcode: Barcode, workspace: Workspace) {
    // A class of dimension d needs at least 2d + 2 vertices, and 2d(d + 1) edges.
    const highest = Math.min(edges.size / 2 - 1, Math.sqrt(edges.lengths.length / 2));
    this.#top = Math.max(0, ...[...barcode.keys()].filter((dimension) => dimension <= highest));
    this.#edges = edges;
    this.#barcode = barcode;
    this.#workspace = workspace;
    this.#order = sortedOrder(edges.lengths, workspace);
    const { ranks, newLinks } = chooseGraph(edges, this.#order, workspace);
    if (this.#top > 1 && this.#order.length >= LEAST_EDGES_TO_FORECAST) {
      forecastMemory(edges, this.#order, newLinks(), this.#top, workspace);
    }
    this.#links = newLinks();
    this.ranks = ranks;
    this.matching = new LinkMatching(this.#links, this.#top, workspace);
    this.roots = workspace.scratch(this.#order.length)[0];
    this.#parents = workspace.indices(edges.size);
    this.#components = edges.size;
  }

  advance(start: number, end: number): void {
    const links = this.#links;
    const ends = gatherEnds(this.#edges.ends, this.#order, start, end);
    for (let i = 0; i < end - start; i++) {
      // In dimension 1, with no class alive, an edge that closes a triangle changes nothing.
      if (this.#top === 1 && this.#alive === 0) i = addWhileTriangles(links, ends, i, end - start);
      if (i < end - start) this.#addEdge(ends[2 * i], ends[2 * i + 1], start + i);
    }
  }

  finish(): void {
    const bars = this.#barcode.get(0);
    for (let i = 1; i < this.#components; i++) bars?.add(0, Infinity);
    bars?.addEssential(0);
    for (const homology of this.#homology) homology.finish();
  }

  #addEdge(a: number, b: number, rank: number): void {
    if (this.#top === 0) this.#join(a, b, rank);
    else if (this.#alive > 0 || this.#mayStartClass(a, b)) this.#addSimplices(a, b, rank);
    this.#links.add(a, b);
  }

  // With no class alive there is nothing to end and every annotation is zero, so no tree has to be kept.
  #mayStartClass(a: number, b: number): boolean {
    const { matching } = this;
    if (this.#top > 1) matching.add(a, b, this.#top - 1);
    matching.length = 0;
    return this.#top === 1 || matching.criticalCount > 0;
  }

  #addSimplices(a: number, b: number, rank: number): void {
    const { matching } = this;
    this.ranks.note(a, b, rank);
    this.roots[rank] = matching.length;
    matching.add(a, b, this.#top);
    for (let dimension = 1, left = matching.criticalCount; left > 0; dimension++) {
      for (let i = 0; i < matching.criticalCount; i++) {
        if (matching.critical[i * matching.recordSize] !== dimension + 1) continue;
        this.#addCritical(i * matching.recordSize, dimension, rank);
        left--;
      }
    }
  }

  // A critical simplex either ends a class of the dimension below or starts one of its own.
  #addCritical(record: number, dimension: number, rank: number): void {
    const { critical, tree } = this.matching;
    const length = this.#edges.lengths[this.#order[rank]];
    let node = ZERO;
    if (dimension === 1) {
      if (!this.#join(critical[record + 2], critical[record + 3], rank)) node = this.#create(1, rank, length);
    } else if (this.#homologyIn(dimension - 1).fill(critical, record + 2, length)) {
      this.#alive--;
    } else if (dimension <= this.#top) {
      node = this.#create(dimension, rank, length);
    }
    if (dimension <= this.#top) tree[critical[record + 1] + PIVOT] = ~node;
  }

  #create(dimension: number, rank: number, length: number): number {
    this.#alive++;
    return this.#homologyIn(dimension).create(rank, length);
  }

  #homologyIn(dimension: number): Homology {
    for (let next = this.#homology.length + 1; next <= dimension; next++) {
      this.#homology.push(new Homology(next, this, this.#barcode.get(next), this.#workspace));
    }
    return this.#homology[dimension - 1];
  }

  // Says whether the edge joined two components.
  #join(a: number, b: number, rank: number): boolean {
    const rootA = findRoot(this.#parents, a);
    const rootB = findRoot(this.#parents, b);
    if (rootA === rootB) return false;
    this.#parents[rootA] = rootB;
    this.#components--;
    this.#barcode.get(0)?.add(0, this.#edges.lengths[this.#order[rank]]);
    return true;
  }
}
