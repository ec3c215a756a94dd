// The triangulation keeps 45 digits below the largest coordinate, so one stray point at 1e50 would erase the rest.
// But a cluster about the origin has filled in long before its balls reach a point that is far outside it. Its bars
// are then its own, and to the far points it is one point.
import { magnitudeOf, type Points, pickPoints } from '../spatial-order.ts';

/** A point this much nearer the origin than the farthest loses digits. */
const ENDANGERED = 2 ** -99;
/** Across a gap of this ratio, taking the cluster as one point moves the outer bars by this part of their size. */
const GAP = 2 ** -40;

/** Sets of points whose finite bars, taken together, are those of all the points. Nearly always, just the one. */
export function splitByScale(points: Points): Points[] {
  const { dimension, coordinates } = points;
  const limit = ENDANGERED * magnitudeOf(coordinates);
  let endangered = false;
  for (let i = 0; i < coordinates.length; i++) endangered ||= coordinates[i] !== 0 && Math.abs(coordinates[i]) < limit;
  if (!endangered) return [points];
  const sizes = Float64Array.from({ length: coordinates.length / dimension }, (_, point) =>
    Math.hypot(...coordinates.subarray(point * dimension, (point + 1) * dimension)),
  );
  const cut = sizes.toSorted().findLast((size, rank, sorted) => size > 0 && size < GAP * sorted[rank + 1]);
  if (cut === undefined) return [points];
  const inner = [...sizes.keys()].filter((point) => sizes[point] <= cut);
  const outer = [...sizes.keys()].filter((point) => sizes[point] > cut);
  return [pickPoints(points, [inner[0], ...outer]), ...splitByScale(pickPoints(points, inner))];
}
