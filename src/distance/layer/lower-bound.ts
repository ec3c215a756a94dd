import type { Cost } from './cost.ts';
import type { Layer } from './layer.ts';

/** Covers the rounding of a persistence, which can be large beside the difference of two. */
const ROUNDING = 4 * Number.EPSILON;

/**
 * A lower bound on the cost of any matching, or with `worstOnly` on its dearest edge, in linear time. A bar's distance
 * to the diagonal changes no faster than the bar moves, and on a line it is best to match by rank.
 */
export function costLowerBound(a: Layer, b: Layer, cost: Cost, worstOnly = false): number {
  if (a.size < b.size) return costLowerBound(b, a, cost, worstOnly);
  const { lengths, starts } = a.ranked;
  const { lengths: otherLengths, starts: otherStarts } = b.ranked;
  let total = 0;
  for (let i = 0, j = 0, bars = 0; bars < a.size; ) {
    const otherEnd = j < b.sites ? otherStarts[j + 1] : a.size;
    const end = Math.min(starts[i + 1], otherEnd);
    const step = cost.toDiagonal(Math.max(0, Math.abs(lengths[i] - otherLengths[j]) - ROUNDING * lengths[i]));
    total = worstOnly ? Math.max(total, step) : total + (end - bars) * step;
    if (starts[i + 1] === end) i++;
    if (otherEnd === end) j++;
    bars = end;
  }
  return total;
}
