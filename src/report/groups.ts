import * as Plot from '@observablehq/plot';
import { COLOURS, INK, type Swatch, swatch } from './figure.ts';

/** How the items' groups are drawn, the same in every figure. */
export interface GroupStyles {
  /** Sorted; by value if all are numbers. */
  readonly levels: readonly string[];
  /** Empty if there are no groups, or too many to tell apart. */
  readonly legend: readonly Swatch[];
  of(item: number): Swatch;
}

const LONGEST_LEGEND = 30;
/** The text's colour, and Paul Tol's muted palette, which is also made for colour blindness. */
const MORE_COLOURS = `${INK} #882255 #999933 #aa4499 #117733 #ddcc77 #332288 #cc6677 #44aa99 #88ccee`.split(' ');

export function groupStyles(groups: readonly string[] = []): GroupStyles {
  const levels = [...new Set(groups)];
  const numeric = levels.every((level) => Number.isFinite(Number(level)));
  levels.sort(numeric ? (a, b) => Number(a) - Number(b) : new Intl.Collator('en', { numeric: true }).compare);
  const ramp = Plot.scale({
    color: { type: 'linear', scheme: 'viridis', domain: [levels.length, -levels.length / 10] },
  });
  const palette = [COLOURS, MORE_COLOURS].find(({ length }) => length >= levels.length);
  const swatches = levels.map((level, i) => swatch(level, i, palette?.[i] ?? ramp.apply(i)));
  const byLevel = new Map(swatches.map((entry) => [entry.label, entry]));
  const plain = swatch('', 0);
  return {
    levels,
    legend: levels.length > LONGEST_LEGEND ? [] : swatches,
    of: (item) => byLevel.get(groups[item]) ?? plain,
  };
}
