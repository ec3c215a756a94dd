// The sliced Wasserstein distance (Carrière, Cuturi and Oudot, 2017): the mean, over evenly spaced directions, of the
// 1-Wasserstein distance between each diagram's projection joined with the projection of the other's diagonal images.
import { sortedOrder } from '../core/sort.ts';
import { Workspace } from '../core/workspace.ts';
import { compareLayers, type Layer } from './layer/layer.ts';
import { directionAngle, slicedByDifferences } from './sliced-by-differences.ts';

/** Sorted projections are kept for reuse in a pool of this many numbers, which is emptied when full. */
const POOL_LIMIT = 2 ** 22;
const RADIX_SORT_FROM = 64;
/** Projections serve while their rounding cannot pass this share of the distance. */
const MOST_ROUNDING = 1e-9;

/** The sum over two directions. Each layer's projections are at its start, and its gap further on. */
type Comparer = (a: Layer, startA: number, gapA: number, b: Layer, startB: number, gapB: number) => number;

/** Layers' sorted projections, end to end. */
class Projections {
  readonly compare: Comparer;
  readonly #pool: Float64Array;
  readonly #workspace: Workspace = new Workspace();
  #used = 0;
  #directions = 0;
  #starts: WeakMap<Layer, number> = new WeakMap();

  constructor(capacity: number) {
    this.#pool = new Float64Array(capacity);
    this.compare = comparerOver(this.#pool);
  }

  /** Forgets what is kept, unless it is of as many directions and leaves room for this many numbers. */
  makeRoom(needed: number, directions: number): void {
    if (this.#used + needed <= this.#pool.length && directions === this.#directions) return;
    this.#used = 0;
    this.#directions = directions;
    this.#starts = new WeakMap();
  }

  has(layer: Layer): boolean {
    return this.#starts.has(layer);
  }

  /** Where a layer's projections in all directions are kept. */
  startOf(layer: Layer): number {
    let start = this.#starts.get(layer);
    if (start === undefined) {
      start = this.project(layer, 0, this.#directions);
      this.#starts.set(layer, start);
    }
    return start;
  }

  /** Appends, for each direction, the sorted bars and then their sorted diagonal images, each ended by Infinity. */
  project(layer: Layer, first: number, count: number): number {
    const { births, deaths, siteOf, size } = layer;
    const directions = this.#directions;
    const start = this.#used;
    const pool = this.#pool;
    const middles = Float64Array.from(siteOf, (site) => births[site] / 2 + deaths[site] / 2).sort();
    for (let direction = first, at = start; direction < first + count; direction++, at += span(layer)) {
      const angle = directionAngle(direction, directions);
      // A direction and its opposite give the same distance; this one keeps the middles in order.
      const sign = Math.cos(angle) + Math.sin(angle) < 0 ? -1 : 1;
      const x = sign * Math.cos(angle);
      const y = sign * Math.sin(angle);
      for (let bar = 0; bar < size; bar++) {
        pool[at + bar] = x * births[siteOf[bar]] + y * deaths[siteOf[bar]];
        pool[at + size + 1 + bar] = (x + y) * middles[bar];
      }
      this.#sort(pool.subarray(at, at + size));
      pool[at + size] = Infinity;
      pool[at + 2 * size + 1] = Infinity;
    }
    this.#used += count * span(layer);
    return start;
  }

  #sort(values: Float64Array): void {
    if (values.length < RADIX_SORT_FROM) return void values.sort();
    const workspace = this.#workspace;
    workspace.begin();
    const order = sortedOrder(values, workspace);
    const copy = workspace.floats(values.length);
    copy.set(values);
    for (let i = 0; i < order.length; i++) values[i] = copy[order[i]];
  }
}

/** All of a thread's work shares one pool, because V8 compiles an array's address into a closure that is made once. */
let shared: Projections | undefined;

export class Sliced {
  readonly #directions: number;

  constructor(directions: number) {
    this.#directions = directions;
  }

  distance(a: Layer, b: Layer): number {
    const directions = this.#directions;
    const spans = span(a) + span(b);
    shared ??= new Projections(POOL_LIMIT);
    const projections = 2 * spans <= POOL_LIMIT ? shared : new Projections(2 * spans);
    const keeps = spans * directions <= POOL_LIMIT;
    if (keeps) projections.makeRoom(projections.has(a) && projections.has(b) ? 0 : spans * directions, directions);
    const keptA = keeps ? projections.startOf(a) : 0;
    const keptB = keeps ? projections.startOf(b) : 0;
    let total = 0;
    for (let direction = 0; direction < directions; direction += 2) {
      // An odd direction out is taken twice, at half weight.
      const count = Math.min(2, directions - direction);
      if (!keeps) projections.makeRoom(Infinity, directions);
      const startA = keeps ? keptA + direction * span(a) : projections.project(a, direction, count);
      const startB = keeps ? keptB + direction * span(b) : projections.project(b, direction, count);
      total += (count / 2) * projections.compare(a, startA, (count - 1) * span(a), b, startB, (count - 1) * span(b));
    }
    const rounding = 2 * Number.EPSILON * (a.sumOfMagnitudes + b.sumOfMagnitudes);
    if (rounding <= (MOST_ROUNDING * total) / directions) return total / directions;
    const comparison = compareLayers(a, b);
    if (comparison === 0) return 0;
    return comparison < 0 ? slicedByDifferences(a, b, directions) : slicedByDifferences(b, a, directions);
  }
}

/** Walks the four merges of two directions at once, because each step of a merge waits for the step before. */
function comparerOver(pool: Float64Array): Comparer {
  return (a, startA, gapA, b, startB, gapB) => {
    let firstA = startA;
    let firstB = startB;
    let secondA = (startA + gapA) | 0;
    let secondB = (startB + gapB) | 0;
    const gap = (gapA + gapB) | 0;
    const excess = (a.size - b.size) | 0;
    let total = 0;
    // A merge advances in its bars or in its images, so their two positions have a known sum.
    for (let sum = (startA + startB + b.size + 1) | 0, end = sum + a.size + b.size; sum < end; sum = (sum + 1) | 0) {
      let image = (sum - firstA) | 0;
      let take = Number(pool[firstA] < pool[image]);
      let value = pool[choose(take, firstA, image)];
      firstA = (firstA + take) | 0;
      image = (sum + excess - firstB) | 0;
      take = Number(pool[firstB] < pool[image]);
      total += Math.abs(value - pool[choose(take, firstB, image)]);
      firstB = (firstB + take) | 0;

      image = (sum + gap - secondA) | 0;
      take = Number(pool[secondA] < pool[image]);
      value = pool[choose(take, secondA, image)];
      secondA = (secondA + take) | 0;
      image = (sum + gap + excess - secondB) | 0;
      take = Number(pool[secondB] < pool[image]);
      total += Math.abs(value - pool[choose(take, secondB, image)]);
      secondB = (secondB + take) | 0;
    }
    return total;
  };
}

/** By arithmetic, since a branch would be mispredicted half the time. */
function choose(first: number, a: number, b: number): number {
  return b ^ ((a ^ b) & -first);
}

function span(layer: Layer): number {
  return 2 * layer.size + 2;
}
