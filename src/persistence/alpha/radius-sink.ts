import type { Barcode, BarList } from '../barcode.ts';
import type { BarSink } from '../reduction/components.ts';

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
  readonly #bars: BarList;
  readonly #dimension: number;
  readonly #rules: RadiusRules;

  constructor(bars: BarList, dimension: number, rules: RadiusRules) {
    this.#bars = bars;
    this.#dimension = dimension;
    this.#rules = rules;
  }

  add(squaredBirth: number, squaredDeath: number, creator: number, killer: number): void {
    if (squaredBirth >= AFTER_EVERYTHING || squaredDeath <= squaredBirth * ROUNDING) return;
    const { scale, pointsOf, noise = 0, lastBirth = Infinity } = this.#rules;
    const birth = Math.sqrt(squaredBirth) * scale;
    const death = Math.sqrt(squaredDeath) * scale;
    if (death - birth <= noise || birth > lastBirth) return;
    if (!pointsOf) {
      this.#bars.add(birth, death);
      return;
    }
    // All points are born together, so no one of them creates a component's bar.
    const birthPoints = this.#dimension === 0 ? [] : pointsOf(this.#dimension, creator);
    this.#bars.addTraced(birth, death, birthPoints, pointsOf(this.#dimension + 1, killer));
  }
}
