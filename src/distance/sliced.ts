// The sliced Wasserstein distance (Carrière, Cuturi and Oudot, 2017): the mean, over evenly spaced directions, of the
// 1-Wasserstein distance between each diagram's projection joined with the projection of the other's diagonal images.
import type { PairCost } from '../compute/pair-cost.ts';
import { firstColumnItem, isTriangle, mirror, type Tile } from '../compute/tiles.ts';
import type { DiagramMetric } from './diagram-metric.ts';
import { essentialDistance } from './layer/essential.ts';
import { compareLayers, isFiniteBar, type Layer } from './layer/layer.ts';
import type { Problem } from './problem.ts';
import { slicedByDifferences } from './sliced-by-differences.ts';
import { MOST_SIDE, type Pool, sweepPool, sweptArea } from './sliced-sweep.ts';

/** Projections serve while their rounding cannot pass this share of the distance. */
const MOST_ROUNDING = 1e-9;
/** Of a bar's two projections, as a share of its larger coordinate. */
const ROUNDING = 4 * Number.EPSILON;

/** A tile is as large as memory allows, so that many pairs share its sorting. */
const MOST_BARS_A_SIDE = 2 ** 17;
/** For one bar and direction: once in a tile, and once in each of its pairs. */
const SWEEP_SECONDS = 5.5e-8;
const MEETING_SECONDS = 4e-10;

export function slicedCost({ packed, settings, rows, columns }: Problem): PairCost {
  const { count, layers, offsets } = packed;
  const bars = Float64Array.from({ length: count }, (_, i) => offsets[(i + 1) * layers] - offsets[i * layers]);
  const meanBars = offsets[count * layers] / (count * layers) || 1;
  const side = Math.min(MOST_SIDE, Math.ceil(MOST_BARS_A_SIDE / meanBars));
  const sharers = (i: number): number => Math.min(side, i < rows ? columns : rows) || 1;
  const directions = settings.directions ?? 1;
  return {
    each: bars.map((size, i) => 2e-8 + directions * size * (SWEEP_SECONDS / sharers(i) + MEETING_SECONDS)),
    side,
  };
}

/** The distances of a tile, row by row. Each depends on its two diagrams alone, to the last bit. */
export function slicedTile(problem: Problem, metric: DiagramMetric, tile: Tile): Float64Array<ArrayBuffer> {
  const { rows, columns } = tile;
  const directions = problem.settings.directions ?? 1;
  const triangle = isTriangle(problem, tile);
  const items = Array.from({ length: triangle ? rows : rows + columns }, (_, i) =>
    i < rows ? tile.row + i : firstColumnItem(problem) + tile.column + i - rows,
  );
  const values = new Float64Array(rows * columns);
  const addToPairs = (part: (i: number, j: number) => number): void => {
    const firstColumn = items.length - columns;
    for (let i = 0; i < rows; i++) {
      for (let j = Math.max(firstColumn, i + 1); j < items.length; j++)
        values[i * columns + j - firstColumn] += part(i, j);
    }
  };
  for (let layer = 0; layer < problem.packed.layers; layer++) {
    const lists = new BarLists(metric, items, layer);
    if (lists.hasEssential) {
      addToPairs((i, j) => essentialDistance(metric.essential(items[i], layer), metric.essential(items[j], layer), 1));
    }
    sweepPool(lists.pool(rows), directions);
    addToPairs((i, j) => lists.distance(i, j, directions));
  }
  return triangle ? mirror(values, rows) : values;
}

/** One layer of each of a tile's diagrams. Only bars of finite length above zero count. */
class BarLists {
  hasEssential = false;
  readonly #points: readonly Float64Array[];
  /** Built only to settle a tie, or for a pair that is too close to sweep. */
  readonly #layer: (list: number) => Layer;
  readonly #sizes: Int32Array;
  readonly #longest: Float64Array;
  /** The sum of each bar's larger coordinate. */
  readonly #magnitudes: Float64Array;

  constructor(metric: DiagramMetric, items: readonly number[], layer: number) {
    const { layers, offsets, points } = metric.packed;
    this.#points = items.map((item) =>
      points.subarray(2 * offsets[item * layers + layer], 2 * offsets[item * layers + layer + 1]),
    );
    this.#layer = (list) => metric.layer(items[list], layer);
    this.#sizes = new Int32Array(items.length);
    this.#longest = new Float64Array(items.length);
    this.#magnitudes = new Float64Array(items.length);
    for (const list of items.keys()) this.#measure(list);
  }

  /** In an order that follows from the lists' bars, so that the sweep takes a pair's ties alike in any tile. */
  pool(rows: number): Pool {
    const [sizes, longest] = [this.#sizes, this.#longest];
    const order = [...sizes.keys()].sort(
      (i, j) => sizes[i] - sizes[j] || longest[i] - longest[j] || this.#compare(i, j),
    );
    const size = sizes.reduce((sum, count) => sum + count, 0);
    const pool = {
      rows,
      sizes,
      middles: new Float64Array(size),
      halves: new Float64Array(size),
      owners: new Int32Array(size),
    };
    order.reduce((start, list) => append(pool, start, this.#points[list], list), 0);
    return pool;
  }

  /** Once their pool is swept. */
  distance(i: number, j: number, directions: number): number {
    const mean = sweptArea(i, j) / directions;
    if (ROUNDING * (this.#magnitudes[i] + this.#magnitudes[j]) <= MOST_ROUNDING * mean && mean < Infinity) return mean;
    const comparison = this.#compare(i, j);
    if (comparison === 0) return 0;
    return slicedByDifferences(this.#layer(comparison < 0 ? i : j), this.#layer(comparison < 0 ? j : i), directions);
  }

  #compare(i: number, j: number): number {
    return compareLayers(this.#layer(i), this.#layer(j));
  }

  #measure(list: number): void {
    const points = this.#points[list];
    for (let i = 0; i < points.length; i += 2) {
      if (isFiniteBar(points[i], points[i + 1])) {
        this.#sizes[list]++;
        this.#longest[list] = Math.max(this.#longest[list], points[i + 1] - points[i]);
        this.#magnitudes[list] += Math.max(-points[i], points[i + 1]);
      } else if (points[i] < points[i + 1]) this.hasEssential = true;
    }
  }
}

/** Returns where the next list starts. */
function append({ middles, halves, owners }: Pool, start: number, points: Float64Array, owner: number): number {
  let at = start;
  for (let i = 0; i < points.length; i += 2) {
    if (!isFiniteBar(points[i], points[i + 1])) continue;
    middles[at] = points[i] / 2 + points[i + 1] / 2;
    halves[at] = points[i + 1] / 2 - points[i] / 2;
    owners[at++] = owner;
  }
  return at;
}
