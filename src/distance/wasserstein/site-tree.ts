import type { Cost } from '../layer/cost.ts';
import { leafStart } from '../layer/kd-order.ts';
import { pulse } from '../pulse.ts';
import { DIAGONAL, NODES, type Side } from './pairing.ts';

const MAX_DEPTH = 64;

/**
 * Finds the sites of one side whose reduced cost from a point, cost less the site's dual, is lowest. Each node of the
 * layer's k-d tree keeps its largest dual, as in Hera (Kerber, Morozov and Nigmetov, 2017). Answers stay right while
 * duals only fall; `refresh` makes them quick again.
 */
export class SiteTree {
  /** The sites that the last query found, and their reduced costs, in no order. */
  found: Int32Array = new Int32Array(0);
  foundValues: Float64Array = new Float64Array(0);
  /** No site that the last query left out has a lower reduced cost. */
  bound = 0;
  nearest = DIAGONAL;
  /** Counts the sites that queries look at. */
  work = 0;
  #side!: Side;
  #cost!: Cost;
  #boxes: Float64Array = new Float64Array(0);
  #largestDuals: Float64Array = new Float64Array(0);
  #leafStarts: Int32Array = new Int32Array(0);
  readonly #pendingNodes: Int32Array = new Int32Array(MAX_DEPTH);
  readonly #pendingBounds: Float64Array = new Float64Array(MAX_DEPTH);

  load(side: Side, cost: Cost): void {
    const { sites, leaves } = side.layer;
    if (sites >= this.found.length) {
      const capacity = Math.ceil(1.25 * sites) + 2;
      this.found = new Int32Array(capacity);
      this.foundValues = new Float64Array(capacity);
      this.#largestDuals = new Float64Array(capacity);
      this.#leafStarts = new Int32Array(capacity);
    }
    this.#side = side;
    this.#cost = cost;
    for (let leaf = 0; leaf <= leaves; leaf++) this.#leafStarts[leaf] = side.first + leafStart(leaf, leaves, sites);
    if (leaves === 1) return;
    this.#boxes = side.layer.boxes;
    this.refresh();
  }

  refresh(): void {
    const leafStarts = this.#leafStarts;
    const largestDuals = this.#largestDuals;
    const { duals } = NODES;
    const { layer } = this.#side;
    for (let leaf = 0; leaf < layer.leaves; leaf++) {
      let largest = -Infinity;
      for (let site = leafStarts[leaf]; site < leafStarts[leaf + 1]; site++) {
        if (duals[site] > largest) largest = duals[site];
      }
      largestDuals[layer.leaves + leaf] = largest;
    }
    for (let node = layer.leaves - 1; node > 0; node--) {
      largestDuals[node] = Math.max(largestDuals[2 * node], largestDuals[2 * node + 1]);
    }
  }

  /** A row's least reduced cost, or `limit` if that is lower. `nearest` is then the site that has it, or DIAGONAL. */
  least(row: number, limit: number): number {
    const isFound = this.query(row, limit, 1) > 0;
    this.nearest = isFound ? this.found[0] : DIAGONAL;
    return isFound ? this.foundValues[0] : this.bound;
  }

  /** Finds the sites of reduced cost below `limit`, lowering it until at most `most` are left. Returns how many. */
  query(row: number, limit: number, most: number): number {
    const { found, foundValues } = this;
    const pendingNodes = this.#pendingNodes;
    const pendingBounds = this.#pendingBounds;
    const boxes = this.#boxes;
    const leafStarts = this.#leafStarts;
    const largestDuals = this.#largestDuals;
    const cost = this.#cost;
    const { births, deaths, duals } = NODES;
    const { leaves } = this.#side.layer;
    const birth = births[row];
    const death = deaths[row];
    let count = 0;
    let pending = 0;
    const workBefore = this.work;
    for (let node = 1; ; ) {
      if (node < leaves) {
        const left = boxCost(cost, boxes, 2 * node, birth, death) - largestDuals[2 * node];
        const right = boxCost(cost, boxes, 2 * node + 1, birth, death) - largestDuals[2 * node + 1];
        const leftFirst = left < right;
        const near = leftFirst ? left : right;
        const far = leftFirst ? right : left;
        node = leftFirst ? 2 * node : 2 * node + 1;
        if (far < limit) {
          pendingNodes[pending] = node ^ 1;
          pendingBounds[pending++] = far;
        }
        if (near < limit) continue;
      } else {
        const end = leafStarts[node - leaves + 1];
        this.work += end - leafStarts[node - leaves];
        for (let site = leafStarts[node - leaves]; site < end; site++) {
          const value = cost.of(births[site] - birth, deaths[site] - death) - duals[site];
          if (value < limit) {
            found[count] = site;
            foundValues[count++] = value;
          }
        }
        if (count > most) {
          count = this.#thin(count, most);
          limit = this.bound;
        }
      }
      while (pending > 0 && pendingBounds[pending - 1] >= limit) pending--;
      if (pending === 0) break;
      node = pendingNodes[--pending];
    }
    this.bound = limit;
    pulse(this.work - workBefore);
    return count;
  }

  /** Drops the dearest sites found. An exact selection would cost more than the few entries that it would save. */
  #thin(count: number, most: number): number {
    const { found, foundValues } = this;
    while (count > most) {
      let sum = 0;
      let largest = -Infinity;
      for (let i = 0; i < count; i++) {
        sum += foundValues[i];
        if (foundValues[i] > largest) largest = foundValues[i];
      }
      const mean = Math.min(largest, sum / count);
      const cut = count > 1.5 * most ? mean : 0.5 * (mean + largest);
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const value = foundValues[i];
        found[kept] = found[i];
        foundValues[kept] = value;
        kept += Number(value < cut);
      }
      this.bound = cut;
      count = kept;
    }
    return count;
  }
}

/** The least cost from a point to a node's box. Rounding is monotone, so no site inside comes out cheaper. */
export function boxCost(cost: Cost, boxes: Float64Array, node: number, birth: number, death: number): number {
  return cost.of(
    positivePart(boxes[4 * node] - birth) + positivePart(birth - boxes[4 * node + 1]),
    positivePart(boxes[4 * node + 2] - death) + positivePart(death - boxes[4 * node + 3]),
  );
}

// Without a branch, which would be mispredicted half the time.
function positivePart(value: number): number {
  const half = 0.5 * value;
  return half + Math.abs(half);
}
