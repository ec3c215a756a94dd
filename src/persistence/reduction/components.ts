// Persistence of connected components by union-find. Run backwards on the dual graph, it gives the top dimension.

import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';

/** Receives a bar, with the numbers of the cells that create and kill it. */
export interface BarSink {
  add(birth: number, death: number, creator: number, killer: number): void;
}

/** A graph whose nodes and links each appear at a value. */
export interface FilteredGraph {
  readonly nodeValues: Float64Array;
  readonly linkValues: Float64Array;
  /** The two nodes of each link in turn. */
  readonly ends: Int32Array;
}

export const RISING = 1;
export const FALLING = -1;
export type Direction = typeof RISING | typeof FALLING;

/** Loops over a large array take this many entries a call, so that V8 can compile them between calls. */
export const BLOCK = 1024;
/** Fewer links are sorted as quickly as a round would go through them. */
const LEAST_LINKS_FOR_ROUND = 1024;

export function findRoot(parents: Int32Array, node: number): number {
  let at = node;
  while (parents[at] !== at) {
    parents[at] = parents[parents[at]];
    at = parents[at];
  }
  return at;
}

/**
 * Joins components in the given direction. At each join the younger one ends, and its bar goes to `bars`. Returns 1
 * for each link that made a join; of equal links, the first listed comes first. Overwrites the graph's `ends`.
 */
export function mergeComponents(
  graph: FilteredGraph,
  direction: Direction,
  bars: BarSink | undefined,
  workspace: Workspace,
): Uint8Array {
  const merger = new Merger(graph, direction, bars, workspace);
  const total = graph.linkValues.length;
  let count = total;
  // The first round drops no links. Later ones go on while they drop enough to repay themselves.
  for (let round = 0, before = 0; count > LEAST_LINKS_FOR_ROUND && (round < 2 || count < 0.75 * before); round++) {
    workspace.progress(1 - count / total);
    before = count;
    count = merger.round(count);
  }
  merger.finish(count);
  return merger.joined;
}

/**
 * A component whose earliest link leads to an older one ends at that link, whatever else happens. As in Borůvka's
 * algorithm, rounds of such joins settle most of a graph in the order that it lies in memory; the rest is sorted.
 */
class Merger {
  readonly joined: Uint8Array;
  readonly #nodeValues: Float64Array;
  readonly #linkValues: Float64Array;
  readonly #ends: Int32Array;
  readonly #direction: Direction;
  readonly #bars: BarSink | undefined;
  readonly #workspace: Workspace;
  readonly #parents: Int32Array;
  /** The links that may still join components. Their ends lie at the same positions in #ends. */
  readonly #links: Int32Array;
  /** For each component, the value of its earliest link times the direction. */
  readonly #earliest: Float64Array;
  /** And that link's position. */
  readonly #earliestAt: Int32Array;

  constructor(graph: FilteredGraph, direction: Direction, bars: BarSink | undefined, workspace: Workspace) {
    this.joined = workspace.bytes(graph.linkValues.length);
    this.#nodeValues = graph.nodeValues;
    this.#linkValues = graph.linkValues;
    this.#ends = graph.ends;
    this.#direction = direction;
    this.#bars = bars;
    this.#workspace = workspace;
    this.#parents = workspace.indices(graph.nodeValues.length);
    this.#links = workspace.indices(graph.linkValues.length);
    this.#earliest = workspace.floats(graph.nodeValues.length + 1);
    this.#earliestAt = workspace.ints(graph.nodeValues.length + 1);
  }

  /** Returns the number of links that are left. */
  round(count: number): number {
    this.#earliest.fill(Infinity);
    let kept = 0;
    for (let i = 0; i < count; i += BLOCK) kept = this.#dropLoops(i, Math.min(i + BLOCK, count), kept);
    for (let i = 0; i < kept; i += BLOCK) this.#joinEarliest(i, Math.min(i + BLOCK, kept));
    return kept;
  }

  finish(count: number): void {
    const keys = this.#workspace.floats(count);
    for (let i = 0; i < count; i++) keys[i] = this.#direction * this.#linkValues[this.#links[i]];
    this.#joinInOrder(sortedOrder(keys, this.#workspace));
  }

  #dropLoops(start: number, end: number, keptBefore: number): number {
    const ends = this.#ends;
    const earliest = this.#earliest;
    const spare = earliest.length - 1;
    let kept = keptBefore;
    for (let i = start; i < end; i++) {
      const a = findRoot(this.#parents, ends[2 * i]);
      const b = findRoot(this.#parents, ends[2 * i + 1]);
      if (a === b) continue;
      const link = this.#links[i];
      const key = this.#direction * this.#linkValues[link];
      // Which link is earliest cannot be predicted, so a later one is written to a spare entry.
      const toA = spare ^ ((a ^ spare) & -Number(key < earliest[a]));
      const toB = spare ^ ((b ^ spare) & -Number(key < earliest[b]));
      earliest[toA] = key;
      earliest[toB] = key;
      this.#earliestAt[toA] = kept;
      this.#earliestAt[toB] = kept;
      ends[2 * kept] = a;
      ends[2 * kept + 1] = b;
      this.#links[kept++] = link;
    }
    return kept;
  }

  #joinEarliest(start: number, end: number): void {
    for (let i = start; i < end; i++) {
      const a = this.#ends[2 * i];
      const b = this.#ends[2 * i + 1];
      const younger = this.#younger(a, b);
      if (this.#earliestAt[younger] === i) this.#join(younger, a ^ b ^ younger, this.#links[i]);
    }
  }

  #joinInOrder(order: Int32Array): void {
    for (let i = 0; i < order.length; i++) {
      const a = findRoot(this.#parents, this.#ends[2 * order[i]]);
      const b = findRoot(this.#parents, this.#ends[2 * order[i] + 1]);
      if (a === b) continue;
      const younger = this.#younger(a, b);
      this.#join(younger, a ^ b ^ younger, this.#links[order[i]]);
    }
  }

  #younger(a: number, b: number): number {
    const first = this.#direction * this.#nodeValues[a];
    const second = this.#direction * this.#nodeValues[b];
    return b ^ ((a ^ b) * (+(first > second) | (+(first === second) & +(a > b))));
  }

  #join(younger: number, older: number, link: number): void {
    this.#parents[younger] = older;
    this.joined[link] = 1;
    const birth = this.#nodeValues[younger];
    const death = this.#linkValues[link];
    if (birth === death) return;
    if (this.#direction === RISING) this.#bars?.add(birth, death, younger, link);
    else this.#bars?.add(death, birth, link, younger);
  }
}
