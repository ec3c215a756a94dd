// Some programs write a huge number, such as 1e30, for a bar that never dies. Distances can take that literally.
// A kernel that squares coordinates, or lays one grid over all bars, would lose every other bar beside it.
import { InputError } from '../core/errors.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { SAMPLED_ITEMS, spreadSample } from './bandwidth.ts';

/** Squares, and sums of them, stay finite below this. */
const LARGEST_VALUE = 1e150;
/** On a grid this many times as wide as a bar, float64 keeps only a few of that bar's digits. */
const WIDEST_GRID = 1e12;
/** A bar shorter than this part of its death may be rounding noise, which sets no scale. */
const NOISE = 1e-6;

/** Refuses a finite bar that would overflow or, `onGrid`, that dwarfs the typical one. Known `extremes` spare a pass. */
export function checkMagnitudes(
  diagrams: readonly Diagram[],
  onGrid: boolean,
  extremes?: readonly Record<'first' | 'last' | 'longest', number>[],
): void {
  const longest = onGrid ? WIDEST_GRID * typicalLength(diagrams) : Infinity;
  if (extremes?.every((of) => Math.max(-of.first, of.last) <= LARGEST_VALUE && of.longest <= longest)) return;
  for (const { name, bars } of diagrams) {
    for (const { points } of bars) {
      for (let i = 0; i < points.length; i += 2) {
        const birth = points[i];
        const death = points[i + 1];
        const size = Math.max(birth > -Infinity ? Math.abs(birth) : 0, death < Infinity ? Math.abs(death) : 0);
        if (size <= LARGEST_VALUE && (death - birth <= longest || death - birth === Infinity)) continue;
        throw new InputError(
          `${name}: the bar (${birth}, ${death}) is so large that this kernel would lose the others; write inf if it never dies`,
        );
      }
    }
  }
}

/** The lower median. */
function typicalLength(diagrams: readonly Diagram[]): number {
  const lengths: number[] = [];
  for (const { points } of spreadSample(diagrams, SAMPLED_ITEMS).flatMap(({ bars }) => bars)) {
    for (let i = 0; i < points.length; i += 2) {
      const length = points[i + 1] - points[i];
      if (length > NOISE * Math.abs(points[i + 1]) && length < Infinity) lengths.push(length);
    }
  }
  return Float64Array.from(lengths).sort()[(lengths.length - 1) >> 1] ?? Infinity;
}
