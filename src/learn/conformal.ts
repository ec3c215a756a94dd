// How far a prediction can be trusted: the width of its interval, and how far from the training items it may be.
import { InputError } from '../core/errors.ts';
import type { KernelBlock } from './view.ts';

/** A training item this many times as isolated as the 95th percentile does not widen the domain. */
const OUTLIER_RATIO = 3;

export function checkCoverage(coverage: number): number {
  if (coverage > 0 && coverage < 1) return coverage;
  throw new InputError(`coverage must be a share above 0 and below 1, such as 0.9, not ${coverage}`);
}

/**
 * The half-width of a cross-conformal interval: of n held-out errors, the ⌈coverage · (n + 1)⌉-th smallest. Undefined
 * if there are too few errors to reach that coverage. With `widths`, each error and the result are in units of those.
 */
export function conformalRadius(
  targets: Float64Array,
  heldOut: Float64Array,
  coverage: number,
  widths?: Float64Array,
): number | undefined {
  const errors = targets.map((target, i) => Math.abs(target - heldOut[i]) / (widths?.[i] || 1)).sort();
  // 0.07 × 100 is a little over 7 in floating point.
  return errors[Math.ceil(coverage * (errors.length + 1) - 1e-9) - 1];
}

/** Each row's distance to its nearest column in another unit, as if that row had been held out. */
export function nearestOthers(distances: KernelBlock, rowUnits: Int32Array, columnUnits: Int32Array): number[] {
  const nearest: number[] = [];
  for (const slice of distances.slices()) {
    const { columns, values } = slice.costs(1).costs;
    for (const [row, item] of slice.rows.entries()) {
      let least = Infinity;
      for (let j = 0; j < columns; j++) {
        if (columnUnits[j] !== rowUnits[item]) least = Math.min(least, values[row * columns + j]);
      }
      nearest.push(least);
    }
  }
  return nearest;
}

/** The largest distance from a training item to its nearest neighbour, outliers aside. */
export function domainRadius(nearest: readonly number[]): number {
  const sorted = Float64Array.from(nearest.filter(Number.isFinite)).sort();
  const limit = OUTLIER_RATIO * sorted[Math.floor(0.95 * (sorted.length - 1))];
  return sorted.findLast((distance) => distance <= limit) ?? 0;
}
