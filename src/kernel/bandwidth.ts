import { checkWhole } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';

/** Bandwidths worth trying on some data. `typical` is the default, and the ends bound a search. */
export interface BandwidthRange {
  readonly least: number;
  readonly typical: number;
  readonly greatest: number;
}

/** Medians are taken over this many items, so that a default costs little however large the batch is. */
export const SAMPLED_ITEMS = 64;

/**
 * The range for a kernel exp(-cost/h). At `least` an item sees little but its nearest neighbour, at `typical` the
 * median pair has weight 1/e, and at `greatest` the kernel is nearly linear in the cost.
 */
export function bandwidthRange({ rows, columns, values }: Matrix): BandwidthRange {
  const sampledColumns = spreadIndices(columns, SAMPLED_ITEMS);
  const sample = spreadIndices(rows, SAMPLED_ITEMS).flatMap((i) => sampledColumns.map((j) => values[i * columns + j]));
  const typical = positiveMedian(sample) ?? 1;
  return { least: typical * 1e-4, typical, greatest: typical * 1e2 };
}

/** `count` bandwidths from one end of the range to the other, evenly spaced in their logarithm. */
export function bandwidthGrid({ least, greatest }: BandwidthRange, count: number): number[] {
  checkWhole('the number of bandwidths', count, 2);
  return Array.from({ length: count }, (_, i) => least * (greatest / least) ** (i / (count - 1)));
}

/** The upper median of the values that are finite and above zero. */
export function positiveMedian(values: readonly number[]): number | undefined {
  const usable = Float64Array.from(values.filter((value) => value > 0 && value < Infinity)).sort();
  return usable[usable.length >> 1];
}

/** Up to `limit` ascending indices below `count`, one from each equal stretch, jittered so as to follow no period. */
export function spreadIndices(count: number, limit: number): number[] {
  const length = Math.min(count, limit);
  return Array.from({ length }, (_, i) => {
    const start = Math.floor((i * count) / length);
    const end = Math.floor(((i + 1) * count) / length);
    return start + Math.floor(((i * Math.SQRT2) % 1) * (end - start));
  });
}

/** Up to `limit` items, spread over the list. */
export function spreadSample<Item>(items: readonly Item[], limit: number): Item[] {
  return spreadIndices(items.length, limit).map((index) => items[index]);
}
