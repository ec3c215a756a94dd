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
  const longer = a.descendingLengths;
  const shorter = b.descendingLengths;
  let total = 0;
  for (let i = 0; i < longer.length; i++) {
    const difference = Math.abs(longer[i] - (i < shorter.length ? shorter[i] : 0));
    const step = cost.toDiagonal(Math.max(0, difference - ROUNDING * longer[i]));
    total = worstOnly ? Math.max(total, step) : total + step;
  }
  return total;
}
