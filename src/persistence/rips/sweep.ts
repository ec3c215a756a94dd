// Rips persistence in one pass over the edges, shortest first, adding only the critical simplices of each.

import { BLOCK } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import { ZERO } from '../reduction/classes.ts';
import { Components, type EdgeSweep, RankedEdges } from './edge-sweep.ts';
import type { Edges } from './edges.ts';
import { forecastMemory, LEAST_EDGES_TO_FORECAST } from './forecast.ts';
import { type History, Homology } from './homology.ts';
import { DenseLinks, type Links, SparseLinks } from './links.ts';
import { LoopSweep } from './loops.ts';
import { LinkMatching, PIVOT } from './matching.ts';
import { RankLists, RankMatrix, type Ranks } from './ranks.ts';

export function sweepEdges(edges: Edges, barcode: Barcode, workspace: Workspace): void {
  // A class of dimension d needs at least 2d + 2 vertices, and 2d(d + 1) edges.
  const highest = Math.min(edges.size / 2 - 1, Math.sqrt(edges.lengths.length / 2));
  const top = Math.max(0, ...[...barcode.keys()].filter((dimension) => dimension <= highest));
  const ranked = new RankedEdges(edges, workspace);
  const components = new Components(edges.size, barcode.get(0), workspace);
  if (top === 0) {
    for (const edge of ranked.order)
      components.join(edges.ends[2 * edge], edges.ends[2 * edge + 1], edges.lengths[edge]);
  } else {
    const { ranks, newLinks } = chooseGraph(edges, ranked.order, workspace);
    if (top > 1 && ranked.count >= LEAST_EDGES_TO_FORECAST)
      forecastMemory(edges, ranked.order, newLinks(), top, workspace);
    const graph = { links: newLinks(), ranks };
    const sweep: EdgeSweep =
      top === 1
        ? new LoopSweep(ranked, graph, components, barcode.get(1), workspace)
        : new TreeSweep(ranked, graph, components, { barcode, top }, workspace);
    workspace.inSteps(sweep, sweep.advance, ranked.count, BLOCK);
    sweep.finish();
  }
  components.finish();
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

/** For dimensions above 1. */
class TreeSweep implements EdgeSweep, History {
  readonly ranks: Ranks;
  readonly matching: LinkMatching;
  readonly roots: Int32Array;
  readonly #edges: RankedEdges;
  readonly #links: Links;
  readonly #components: Components;
  readonly #barcode: Barcode;
  readonly #workspace: Workspace;
  readonly #top: number;
  /** Dimension 1 and up, as far as critical simplices have appeared. */
  readonly #homology: Homology[] = [];
  /** Classes alive above dimension 0. */
  #alive = 0;

  constructor(
    edges: RankedEdges,
    { links, ranks }: { links: Links; ranks: Ranks },
    components: Components,
    { barcode, top }: { barcode: Barcode; top: number },
    workspace: Workspace,
  ) {
    this.#edges = edges;
    this.#links = links;
    this.#components = components;
    this.#barcode = barcode;
    this.#top = top;
    this.#workspace = workspace;
    this.ranks = ranks;
    this.matching = new LinkMatching(links, top, workspace);
    this.roots = workspace.scratch(edges.count)[0];
  }

  advance(start: number, end: number): void {
    const ends = this.#edges.endsOf(start, end);
    for (let i = 0; i < end - start; i++) {
      const a = ends[2 * i];
      const b = ends[2 * i + 1];
      if (this.#alive > 0 || this.#mayStartClass(a, b)) this.#addSimplices(a, b, start + i);
      this.#links.add(a, b);
    }
  }

  finish(): void {
    for (const homology of this.#homology) homology.finish();
  }

  // With no class alive there is nothing to end and every annotation is zero, so no tree has to be kept.
  #mayStartClass(a: number, b: number): boolean {
    const { matching } = this;
    matching.add(a, b, this.#top - 1);
    matching.length = 0;
    return matching.criticalCount > 0;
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
    const length = this.#edges.lengthOf(rank);
    let node = ZERO;
    if (dimension === 1) {
      if (!this.#components.join(critical[record + 2], critical[record + 3], length))
        node = this.#create(1, rank, length);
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
}
