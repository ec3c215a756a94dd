import type { Task } from '../compute/task.ts';
import { firstColumnItem, isTriangle, type Tile } from '../compute/tiles.ts';
import { MinHeap } from '../core/min-heap.ts';
import { DiagramMetric } from './diagram-metric.ts';
import { combine, costFor, LEAST_TRUSTED_COST } from './layer/cost.ts';
import { costLowerBound } from './layer/lower-bound.ts';
import type { Problem } from './problem.ts';
import { withPulse } from './pulse.ts';
import { slicedTile } from './sliced.ts';

export interface NearestSetup {
  readonly problem: Problem;
  readonly k: number;
}

export interface NearestSearch {
  /** The queries, and their candidates. */
  readonly tile: Tile;
  /** In a set's second pass: for every item, the k-th distance that its own first pass found. */
  readonly reaches?: Float64Array;
  /** For each query, the distances of its nearest so far. */
  readonly known: readonly (readonly number[])[];
}

export interface NearestFound {
  /** The query, the candidate and the distance of each pair that was solved, in turn. */
  readonly solved: Float64Array;
  /** Each query's k-th distance. It solved those of its candidates whose lower bound is at most this, and no others. */
  readonly reaches: readonly number[];
}

/** Covers the rounding of a bound's sum. */
const SAFETY = 1 - 1e-9;

export const nearestTask: Task<NearestSetup, NearestSearch, NearestFound> = {
  name: 'nearest-diagrams',
  prepare({ problem, k }) {
    const metric = new DiagramMetric(problem.packed, problem.settings);
    // The sliced distance has no lower bound here, so all its pairs are computed.
    const searcher = problem.settings.metric === 'sliced' ? undefined : new Searcher(problem, metric, k);
    const sweep = (tile: Tile): NearestFound => ({
      solved: entriesOf(slicedTile(problem, metric, tile), tile, isTriangle(problem, tile)),
      reaches: [],
    });
    return (work, tick) => withPulse(tick, () => searcher?.search(work) ?? sweep(work.tile));
  },
};

/**
 * Solves each query's candidates in the order of a lower bound, until that bound passes the k-th distance. A set against
 * itself takes two passes, so that no pair is solved twice: in the first a pair belongs to one of its two items, and in
 * the second, if that item did not reach it, to the other.
 */
class Searcher {
  readonly #problem: Problem;
  readonly #metric: DiagramMetric;
  readonly #k: number;
  readonly #lowerBound: (i: number, j: number) => number;
  readonly #candidates = new MinHeap();
  /** The k least distances so far, negated, each in a slot of its own. */
  readonly #best = new MinHeap();

  constructor(problem: Problem, metric: DiagramMetric, k: number) {
    this.#problem = problem;
    this.#metric = metric;
    this.#k = k;
    this.#lowerBound = lowerBounder(metric, problem);
    for (const heap of [this.#candidates, this.#best]) heap.reserve(problem.columns);
  }

  search({ tile, reaches, known }: NearestSearch): NearestFound {
    const solved: number[] = [];
    const own = known.map((distances, i) => {
      for (const heap of [this.#candidates, this.#best]) while (heap.size > 0) heap.drop();
      for (const distance of distances) this.#keep(distance);
      this.#list(tile.row + i, reaches);
      this.#solve(tile.row + i, solved);
      return this.#reach;
    });
    return { solved: Float64Array.from(solved), reaches: own };
  }

  get #reach(): number {
    return this.#best.size < this.#k ? Infinity : -this.#best.leastKey;
  }

  #keep(distance: number): void {
    const best = this.#best;
    if (best.size < this.#k) best.offer(best.size, -distance);
    else if (distance < this.#reach) best.offer(best.pop(), -distance);
  }

  #list(query: number, reaches?: Float64Array): void {
    const { columns, symmetric } = this.#problem;
    const firstColumn = firstColumnItem(this.#problem);
    const reach = this.#reach;
    for (let index = 0; index < columns; index++) {
      if (symmetric && (index === query || goesFirst(query, index) !== !reaches)) continue;
      // Both passes must round a pair's bound alike.
      const bound = this.#lowerBound(Math.min(query, firstColumn + index), Math.max(query, firstColumn + index));
      if (bound <= reach && !(reaches && bound <= reaches[index])) this.#candidates.offer(index, bound);
    }
  }

  #solve(query: number, solved: number[]): void {
    const candidates = this.#candidates;
    while (candidates.size > 0 && candidates.leastKey <= this.#reach) {
      const index = candidates.pop();
      const distance = this.#metric.distance(query, firstColumnItem(this.#problem) + index);
      solved.push(query, index, distance);
      this.#keep(distance);
    }
  }
}

/** True for one order of each pair. It gives every item half the others, spread over the whole set. */
function goesFirst(query: number, index: number): boolean {
  return ((query + index) % 2 === 1) === index < query;
}

function entriesOf(values: Float64Array, { row, column, rows, columns }: Tile, triangle: boolean): Float64Array {
  const entries = new Float64Array(3 * (triangle ? (rows * (rows - 1)) / 2 : values.length));
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = triangle ? i + 1 : 0; j < columns; j++) {
      entries[at++] = row + i;
      entries[at++] = column + j;
      entries[at++] = values[i * columns + j];
    }
  }
  return entries;
}

function lowerBounder(metric: DiagramMetric, { settings }: Problem): (i: number, j: number) => number {
  const { ground = 2 } = settings;
  const { order } = metric;
  return (i, j) => {
    let bound = metric.essentialPart(i, j);
    for (let layer = 0; layer < metric.packed.layers; layer++) {
      const a = metric.layer(i, layer);
      const b = metric.layer(j, layer);
      const cost = costFor(settings.order ?? 1, ground, a, b);
      const total = costLowerBound(a, b, cost, order === Infinity);
      if (total > LEAST_TRUSTED_COST) bound = combine(bound, cost.toDistance(total), order);
    }
    return SAFETY * bound;
  };
}
