import { BLOCK, inBlocks } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Pairs } from './pairs.ts';

export const RISING = 1;
export const FALLING = -1;
export type Direction = typeof RISING | typeof FALLING;

/** The mark of a node that has links beyond those at hand. */
export const SHARED = 255;

/** A graph whose nodes and links each appear at a value. */
export interface FilteredGraph {
  readonly nodeValues: Float64Array;
  readonly linkValues: Float64Array;
  /** The two nodes of each link in turn. */
  readonly ends: Int32Array;
}

/** What union-find reads and writes besides the graph. */
export interface Forest {
  /** For each node, the step to its parent, so that zeros make every node a root. */
  readonly leads: Int32Array;
  /** For each node, `SHARED` or any other byte. */
  readonly marks: Uint8Array;
  /** For each link, 1 once it has ended a component. Such a link is skipped. */
  readonly joined: Uint8Array;
  /** Receives the links that are put off. */
  readonly putOff: Int32Array;
}

export function findRoot(parents: Int32Array, node: number): number {
  let at = node;
  while (parents[at] !== at) {
    parents[at] = parents[parents[at]];
    at = parents[at];
  }
  return at;
}

/** As `findRoot`, for steps to parents. */
export function followLeads(leads: Int32Array, node: number): number {
  let at = node;
  do {
    leads[at] += leads[(at + leads[at]) | 0];
    at = (at + leads[at]) | 0;
  } while (leads[at] !== 0);
  return at;
}

/**
 * Joins components along some of a graph's links; at each join the younger one ends. If it holds no shared node, it
 * ends just as it would in the whole graph. Otherwise it may have ended before, so the link is put off, with its ends
 * moved to the younger root and the older. Only those links matter to the rest of the graph.
 */
export class UnionFind {
  /** How many links are listed in `putOff`. */
  putOffCount = 0;
  readonly #graph: FilteredGraph;
  readonly #forest: Forest;
  readonly #falls: number;
  readonly #pairs: Pairs;
  #order: Int32Array;

  constructor({ nodeValues, linkValues, ends }: FilteredGraph, direction: Direction, forest: Forest, pairs: Pairs) {
    this.#graph = { nodeValues, linkValues, ends };
    this.#forest = forest;
    this.#falls = +(direction === FALLING);
    this.#pairs = pairs;
    this.#order = ends;
  }

  /** `order` lists links by rising value. Falling, they are taken from the last. Progress goes to `workspace`. */
  join(order: Int32Array, workspace?: Workspace): void {
    this.#order = order;
    if (workspace) workspace.inSteps(this, this.#joinLinks, order.length, BLOCK);
    else inBlocks(this, this.#joinLinks, 0, order.length);
  }

  // This is the hottest loop of most filtrations, so it calls nothing and finds both roots at once.
  #joinLinks(start: number, end: number): void {
    const { nodeValues, linkValues, ends } = this.#graph;
    const { leads, marks, joined, putOff } = this.#forest;
    const { points, cells, step } = this.#pairs;
    const order = this.#order;
    const falls = this.#falls;
    const last = falls * (order.length - 1);
    let { length } = this.#pairs;
    let putOffCount = this.putOffCount;
    for (let i = start; i < end; i++) {
      const link = order[Math.abs(last - i)];
      if (joined[link] !== 0) continue;
      let a = ends[link << 1];
      let b = ends[(link << 1) | 1];
      do {
        const stepA = (leads[a] + leads[(a + leads[a]) | 0]) | 0;
        const stepB = (leads[b] + leads[(b + leads[b]) | 0]) | 0;
        leads[a] = stepA;
        leads[b] = stepB;
        a = (a + stepA) | 0;
        b = (b + stepB) | 0;
      } while ((leads[a] | leads[b]) !== 0);
      if (a === b) continue;
      const younger = b ^ ((a ^ b) & (0 - (+(nodeValues[a] > nodeValues[b]) ^ falls)));
      const older = a ^ b ^ younger;
      leads[younger] = older - younger;
      if (marks[younger] === SHARED) {
        marks[older] = SHARED;
        ends[link << 1] = younger;
        ends[(link << 1) | 1] = older;
        putOff[putOffCount++] = link;
        continue;
      }
      joined[link] = 1;
      const birth = nodeValues[younger];
      const death = linkValues[link];
      points[length | falls] = birth;
      points[length | (falls ^ 1)] = death;
      if (cells !== undefined) {
        cells[length | falls] = younger;
        cells[length | (falls ^ 1)] = link;
      }
      length += step & (0 - (+(birth < death) | +(death < birth)));
    }
    this.#pairs.length = length;
    this.putOffCount = putOffCount;
  }
}
