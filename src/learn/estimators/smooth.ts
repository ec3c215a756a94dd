// Kernel-weighted means, with weights exp(-cost/h).
import type { Matrix } from '../../core/matrix.ts';
import { decay } from '../../numeric/exponential.ts';
import { type CostRows, costRow } from '../cost-rows.ts';
import type { Labels } from '../observations.ts';

/** What to average over the training items. */
export interface Columns {
  readonly numbers: readonly Float64Array[];
  /** Stands for one column of ones and zeros for each level. */
  readonly labels?: Labels;
}

export interface Smoothed {
  readonly bandwidth: number;
  /** For each row of the costs, the means of the numbers and then of the levels. NaN if no cost is finite. */
  readonly means: Matrix;
  /** The logarithm of each row's sum of weights, which may itself underflow. */
  readonly logDensity: Float64Array;
}

export interface SmoothOptions {
  readonly bandwidth: number;
  /** How many bandwidths to take, each half the one before. Default: 1. */
  readonly rungs?: number;
  /** Whether row i skips column i. */
  readonly leaveOut?: boolean;
}

/** Beside the nearest item's weight of 1, anything less is lost in rounding. */
const NEGLIGIBLE_WEIGHT = 2 ** -60;
/** Each squaring doubles a weight's relative error, so this many leave it below 1e-9. */
const MAX_RUNGS = 16;

/** Halving the bandwidth squares every weight, so a whole ladder of bandwidths needs one exponential for each cost. */
export function smooth(costs: CostRows, { numbers, labels }: Columns, options: SmoothOptions): Smoothed[] {
  const { bandwidth, rungs = 1, leaveOut = false } = options;
  const { rows, columns } = costs;
  const width = numbers.length + (labels?.levels.length ?? 0);
  const ladder = Array.from({ length: rungs }, (_, rung) => ({
    bandwidth: bandwidth / 2 ** rung,
    means: { rows, columns: width, values: new Float64Array(rows * width) },
    logDensity: new Float64Array(rows),
  }));
  const near = new Neighbourhood(columns);
  for (let row = 0; row < rows; row++) {
    const least = near.weigh(costRow(costs, row), leaveOut ? row : -1, bandwidth);
    for (let rung = 0; rung < rungs; rung++) {
      if (rung > 0) near.square();
      const means = ladder[rung].means.values;
      const start = row * width;
      for (let k = 0; k < numbers.length; k++) means[start + k] = near.sum(numbers[k]);
      if (labels) near.sumByLevel(labels.codes, means, start + numbers.length);
      for (let k = 0; k < width; k++) means[start + k] /= near.total;
      ladder[rung].logDensity[row] = Math.log(near.total) - least / ladder[rung].bandwidth;
    }
  }
  return ladder;
}

/** The items that carry weight for one row. */
class Neighbourhood {
  total = 0;
  #count = 0;
  readonly #items: Int32Array;
  readonly #weights: Float64Array;

  constructor(size: number) {
    this.#items = new Int32Array(size);
    this.#weights = new Float64Array(size);
  }

  /** Weighs a row relative to its least cost, which it returns: raw weights underflow at useful bandwidths. */
  weigh(costs: Float64Array, skipped: number, bandwidth: number): number {
    const least = Math.min(leastOf(costs, 0, skipped), leastOf(costs, skipped + 1, costs.length));
    this.#count = 0;
    this.#select(costs, 0, skipped, least, -Math.log(NEGLIGIBLE_WEIGHT) * bandwidth);
    this.#select(costs, skipped + 1, costs.length, least, -Math.log(NEGLIGIBLE_WEIGHT) * bandwidth);
    this.total = toWeights(this.#weights, this.#count, bandwidth);
    return least;
  }

  /** Appends the items within reach, with their excess costs. It has no branch, which would often be mispredicted. */
  #select(costs: Float64Array, from: number, to: number, least: number, reach: number): void {
    const items = this.#items;
    const weights = this.#weights;
    let count = this.#count;
    for (let j = from; j < to; j++) {
      const excess = costs[j] - least;
      items[count] = j;
      weights[count] = excess;
      count += +(excess <= reach);
    }
    this.#count = count;
  }

  square(): void {
    const items = this.#items;
    const weights = this.#weights;
    let kept = 0;
    let total = 0;
    for (let k = 0, count = this.#count; k < count; k++) {
      const weight = weights[k] * weights[k];
      items[kept] = items[k];
      weights[kept] = weight;
      total += weight;
      kept += +(weight >= NEGLIGIBLE_WEIGHT);
    }
    this.#count = kept;
    this.total = total;
  }

  sum(column: Float64Array): number {
    const items = this.#items;
    const weights = this.#weights;
    let sum = 0;
    for (let k = 0, count = this.#count; k < count; k++) sum += weights[k] * column[items[k]];
    return sum;
  }

  sumByLevel(codes: Int32Array, sums: Float64Array, start: number): void {
    const items = this.#items;
    const weights = this.#weights;
    // Items mostly come level by level, and adding to one place in memory again and again is slow.
    for (let k = 0, count = this.#count; k < count; ) {
      const level = codes[items[k]];
      let run = 0;
      do run += weights[k++];
      while (k < count && codes[items[k]] === level);
      sums[start + level] += run;
    }
  }
}

function leastOf(costs: Float64Array, from: number, to: number): number {
  let least = Infinity;
  for (let j = from; j < to; j++) if (costs[j] < least) least = costs[j];
  return least;
}

/** Returns their sum. */
function toWeights(excesses: Float64Array, count: number, bandwidth: number): number {
  let total = 0;
  for (let k = 0; k < count; k++) {
    const weight = decay(excesses[k] / bandwidth);
    excesses[k] = weight;
    total += weight;
  }
  return total;
}

/** The bandwidths between which a smoother goes from the plain mean to the nearest neighbour's value. */
export interface SmootherRange {
  readonly greatest: number;
  readonly octaves: number;
}

const MAX_OCTAVES = 80;

/** Taken from the median row's least and greatest cost, among those that are finite and above zero. */
export function smootherRange(costs: CostRows): SmootherRange {
  const nearest: number[] = [];
  const farthest: number[] = [];
  for (let row = 0; row < costs.rows; row++) {
    const values = costRow(costs, row);
    let least = Infinity;
    let greatest = 0;
    for (let i = 0; i < values.length; i++) {
      if (values[i] > 0 && values[i] < least) least = values[i];
      if (values[i] > greatest && values[i] < Infinity) greatest = values[i];
    }
    if (greatest === 0) continue;
    nearest.push(least);
    farthest.push(greatest);
  }
  const median = (sample: number[]): number => Float64Array.from(sample).sort()[sample.length >> 1] ?? 1;
  const greatest = 4 * median(farthest);
  return { greatest, octaves: Math.min(MAX_OCTAVES, Math.ceil(Math.log2(greatest / (median(nearest) / 512)))) };
}

/** The smoothers at `greatest` and each of its halvings in a range. */
export function* smoothOver(
  costs: CostRows,
  columns: Columns,
  { greatest, octaves }: SmootherRange,
  leaveOut: boolean,
): Generator<Smoothed> {
  for (let done = 0; done < octaves; done += MAX_RUNGS) {
    const rungs = Math.min(MAX_RUNGS, octaves - done);
    yield* smooth(costs, columns, { bandwidth: greatest / 2 ** done, rungs, leaveOut });
  }
}
