// Persistence of connected components. Run backwards on the dual graph, it gives the top dimension.

import { inBlocks } from '../../core/blocks.ts';
import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { type BarSink, Pairs } from './pairs.ts';
import { type Direction, type FilteredGraph, type Forest, followLeads, UnionFind } from './union-find.ts';

/** Fewer links are sorted within the cache, which is quicker than rounds. */
const LEAST_LINKS_FOR_ROUND = 1 << 15;

/**
 * Sends the finite bars to `bars`, and returns `joined` with a 1 for each link that made a join. Overwrites the graph's
 * `ends`. Links that have a 1 already are left out, and nodes start out joined as `leads` says.
 */
export function mergeComponents(
  graph: FilteredGraph,
  direction: Direction,
  bars: BarSink | undefined,
  workspace: Workspace,
  start: Partial<Pick<Forest, 'joined' | 'leads'>> = {},
): Uint8Array {
  const nodes = graph.nodeValues.length;
  const links = graph.linkValues.length;
  const { leads = workspace.ints(nodes), joined = workspace.bytes(links) } = start;
  const forest = { leads, marks: workspace.bytes(nodes), joined, putOff: workspace.ints(0) };
  const pairs = new Pairs(Math.min(nodes, links), bars, workspace);
  const unionFind = new UnionFind(graph, direction, forest, pairs);
  if (links < LEAST_LINKS_FOR_ROUND) unionFind.join(sortedOrder(graph.linkValues, workspace));
  else new Rounds(graph, direction, forest, workspace).run(unionFind);
  pairs.send();
  return joined;
}

/**
 * A component whose earliest link leads to an older one ends at that link, whatever else happens. As in Borůvka's
 * algorithm, rounds of such joins settle most of a graph in the order that it lies in memory; the rest is sorted.
 */
class Rounds {
  readonly #nodeValues: Float64Array;
  readonly #linkValues: Float64Array;
  readonly #ends: Int32Array;
  readonly #direction: Direction;
  readonly #forest: Forest;
  readonly #workspace: Workspace;
  /** The links that may still join components, each less its position, so that zeros list them all. */
  readonly #links: Int32Array;
  readonly #chosen: Int32Array;
  /** For each component, the value of its earliest link times the direction; and one spare entry. */
  readonly #earliest: Float64Array;
  #count = 0;

  constructor(graph: FilteredGraph, direction: Direction, forest: Forest, workspace: Workspace) {
    this.#nodeValues = graph.nodeValues;
    this.#linkValues = graph.linkValues;
    this.#ends = graph.ends;
    this.#direction = direction;
    this.#forest = forest;
    this.#workspace = workspace;
    this.#links = workspace.ints(graph.linkValues.length);
    this.#chosen = workspace.ints(graph.nodeValues.length + 1);
    this.#earliest = workspace.floats(graph.nodeValues.length + 1);
  }

  run(unionFind: UnionFind): void {
    const total = this.#linkValues.length;
    let left = total;
    for (let round = 0; ; round++) {
      const before = left;
      this.#workspace.progress(1 - left / total);
      this.#earliest.fill(Infinity);
      left = this.#pass(this.#findEarliest, left);
      // The first round drops no links. Later ones go on while they drop enough to repay themselves.
      if (left < LEAST_LINKS_FOR_ROUND || (round > 0 && left > 0.8 * before)) break;
      unionFind.join(this.#chosen.subarray(0, this.#pass(this.#choose, left)));
    }
    this.#joinRest(left, unionFind);
  }

  #joinRest(count: number, unionFind: UnionFind): void {
    const links = this.#links;
    const linkValues = this.#linkValues;
    const values = this.#workspace.floats(count);
    inBlocks(
      values,
      function (start, end) {
        for (let i = start; i < end; i++) this[i] = linkValues[i + links[i]];
      },
      0,
      count,
    );
    const order = sortedOrder(values, this.#workspace);
    inBlocks(
      order,
      function (start, end) {
        for (let i = start; i < end; i++) this[i] += links[this[i]];
      },
      0,
      count,
    );
    unionFind.join(order);
  }

  // Returns the number of links that the loop lists.
  #pass(loop: (start: number, end: number) => void, length: number): number {
    this.#count = 0;
    inBlocks(this, loop, 0, length);
    return this.#count;
  }

  // Also moves each link's ends to their roots, and drops it if they are the same.
  #findEarliest(start: number, end: number): void {
    const { leads, joined } = this.#forest;
    const links = this.#links;
    const linkValues = this.#linkValues;
    const ends = this.#ends;
    const earliest = this.#earliest;
    const spare = earliest.length - 1;
    let count = this.#count;
    for (let i = start; i < end; i++) {
      const link = (i + links[i]) | 0;
      if (joined[link] !== 0) continue;
      const a = followLeads(leads, ends[link << 1]);
      const b = followLeads(leads, ends[(link << 1) | 1]);
      if (a === b) continue;
      const key = this.#direction * linkValues[link];
      // Which link is earliest cannot be predicted, so a later one is written to the spare entry.
      earliest[spare ^ ((a ^ spare) & (0 - +(key < earliest[a])))] = key;
      earliest[spare ^ ((b ^ spare) & (0 - +(key < earliest[b])))] = key;
      ends[link << 1] = a;
      ends[(link << 1) | 1] = b;
      links[count] = link - count;
      count++;
    }
    this.#count = count;
  }

  #choose(start: number, end: number): void {
    const links = this.#links;
    const nodeValues = this.#nodeValues;
    const ends = this.#ends;
    const earliest = this.#earliest;
    const direction = this.#direction;
    let count = this.#count;
    for (let i = start; i < end; i++) {
      const link = (i + links[i]) | 0;
      const a = ends[link << 1];
      const b = ends[(link << 1) | 1];
      const first = direction * nodeValues[a];
      const second = direction * nodeValues[b];
      const younger = b ^ ((a ^ b) & (0 - (+(first > second) | (+(first >= second) & +(a > b)))));
      if (earliest[younger] < direction * this.#linkValues[link]) continue;
      earliest[younger] = -Infinity;
      this.#chosen[count++] = link;
    }
    this.#count = count;
  }
}
