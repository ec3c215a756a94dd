import { combine } from './cost.ts';

/**
 * The bars of one layer that reach infinity, in three kinds that never match each other: those that never die, those
 * that were never born, and those with neither end. Each kind is sorted by its finite end.
 */
export type EssentialBars = readonly (readonly { readonly index: number; readonly end: number }[])[];

const NONE: EssentialBars = [[], [], []];

export function essentialBars(points: Float64Array): EssentialBars {
  let kinds: { index: number; end: number }[][] | undefined;
  for (let i = 0; i < points.length; i += 2) {
    const born = points[i] > -Infinity;
    const dies = points[i + 1] < Infinity;
    if (born && dies) continue;
    kinds ??= [[], [], []];
    if (born) kinds[0].push({ index: i / 2, end: points[i] });
    else if (dies) kinds[1].push({ index: i / 2, end: points[i + 1] });
    else kinds[2].push({ index: i / 2, end: 0 });
  }
  return kinds?.map((kind) => kind.sort((a, b) => a.end - b.end)) ?? NONE;
}

/** On a line, matching in sorted order is optimal for every order. Unequal counts are infinitely far apart. */
export function essentialDistance(a: EssentialBars, b: EssentialBars, order: number): number {
  if (a === b) return 0;
  let distance = 0;
  for (let kind = 0; kind < a.length; kind++) {
    if (a[kind].length !== b[kind].length) return Infinity;
    for (let i = 0; i < a[kind].length; i++) {
      distance = combine(distance, Math.abs(a[kind][i].end - b[kind][i].end), order);
    }
  }
  return distance;
}
