import { inBlocks } from '../../core/blocks.ts';
import type { Barcode, BarList } from '../barcode.ts';
import type { BarSink } from '../reduction/pairs.ts';

/** Above every squared radius of points scaled to within 2 of the origin. */
export const AFTER_EVERYTHING = 64;
/** Squared radii closer than this ratio differ by rounding alone, as at the hypotenuse of a right triangle. */
const ROUNDING = 1 + 16 * Number.EPSILON;

export interface RadiusRules {
  readonly scale: number;
  /** The sample's own points in a cell, if bars carry their simplices. */
  readonly pointsOf?: (dimension: number, cell: number) => number[];
  /** Bars no longer than this are noise. In the sample's units, as is the next. */
  readonly noise?: number;
  /** Bars born later are not the sample's own. */
  readonly lastBirth?: number;
}

/** For H0 to H2, where they are wanted: sinks that turn squared, scaled values back into radii. */
export function radiusSinks(barcode: Barcode, rules: RadiusRules): (BarSink | undefined)[] {
  return [0, 1, 2].map((dimension) => {
    const bars = barcode.get(dimension);
    return bars && new RadiusSink(bars, dimension, rules);
  });
}

class RadiusSink implements BarSink {
  readonly traced: boolean;
  readonly #bars: BarList;
  readonly #dimension: number;
  readonly #rules: RadiusRules;

  constructor(bars: BarList, dimension: number, rules: RadiusRules) {
    this.traced = rules.pointsOf !== undefined;
    this.#bars = bars;
    this.#dimension = dimension;
    this.#rules = rules;
  }

  addAll(points: Float64Array, cells?: Int32Array): void {
    const { pointsOf } = this.#rules;
    const radii = { points, cells, rules: this.#rules, length: 0 };
    inBlocks(radii, takeRoots, 0, points.length);
    if (!pointsOf || !cells) {
      this.#bars.addAll(points.subarray(0, radii.length));
      return;
    }
    for (let i = 0; i < radii.length; i += 2) {
      // All points are born together, so no one of them creates a component's bar.
      const birthPoints = this.#dimension === 0 ? [] : pointsOf(this.#dimension, cells[i]);
      this.#bars.addTraced(points[i], points[i + 1], birthPoints, pointsOf(this.#dimension + 1, cells[i + 1]));
    }
  }
}

// Moves the bars that count to the front, as radii.
function takeRoots(
  this: { points: Float64Array; cells?: Int32Array; rules: RadiusRules; length: number },
  start: number,
  end: number,
): void {
  const { points, cells } = this;
  const { scale, noise = 0, lastBirth = Infinity } = this.rules;
  let { length } = this;
  for (let i = start; i < end; i += 2) {
    const isReal = +(points[i] < AFTER_EVERYTHING) & +(points[i + 1] > points[i] * ROUNDING);
    const birth = Math.sqrt(points[i]) * scale;
    const death = Math.sqrt(points[i + 1]) * scale;
    points[length] = birth;
    points[length + 1] = death;
    cells?.copyWithin(length, i, i + 2);
    length += 2 * (isReal & +(death - birth > noise) & +(birth <= lastBirth));
  }
  this.length = length;
}
