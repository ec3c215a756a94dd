import { indexOfLeast } from '../../numeric/statistics.ts';

/** Leave-one-out error against bandwidth, at every bandwidth tried, ascending. */
export interface BandwidthCurve {
  readonly bandwidths: number[];
  readonly looRss: number[];
}

/** A dip that is this close to the lowest on the grid may be the lowest once refined. */
const RIVAL_RATIO = 1.02;
const MAX_DIPS = 3;
const GOLDEN_STEPS = 13;
const GOLDEN_PART = (3 - Math.sqrt(5)) / 2;

export function toCurve(errors: Iterable<readonly [bandwidth: number, looRss: number]>): BandwidthCurve {
  const sorted = [...errors].sort(([a], [b]) => a - b);
  return { bandwidths: sorted.map(([bandwidth]) => bandwidth), looRss: sorted.map(([, error]) => error) };
}

export function bestBandwidth({ bandwidths, looRss }: BandwidthCurve): number {
  return bandwidths[indexOfLeast(looRss)];
}

/**
 * Adds points about the lowest dips of a grid, by golden section in log h. The curve has spikes and steps, which
 * would mislead a search that fits parabolas or starts from the whole range.
 */
export function refineCurve(grid: BandwidthCurve, errorAt: (bandwidth: number) => number): BandwidthCurve {
  const { bandwidths, looRss } = grid;
  const errors = new Map(bandwidths.map((bandwidth, i) => [bandwidth, looRss[i]]));
  const rivalLimit = RIVAL_RATIO * looRss[indexOfLeast(looRss)];
  const dips = [...looRss.keys()]
    .filter((i) => looRss[i] < looRss[i - 1] && looRss[i] <= looRss[i + 1] && looRss[i] <= rivalLimit)
    .sort((a, b) => looRss[a] - looRss[b]);
  for (const dip of dips.slice(0, MAX_DIPS)) {
    let [low, best, high] = bandwidths.slice(dip - 1, dip + 2);
    for (let step = 0; step < GOLDEN_STEPS; step++) {
      const trial = best * ((high / best > best / low ? high : low) / best) ** GOLDEN_PART;
      const error = errorAt(trial);
      errors.set(trial, error);
      const improves = error < (errors.get(best) as number);
      const bound = improves ? best : trial;
      if (improves) best = trial;
      if (bound < best) low = bound;
      else high = bound;
    }
  }
  return toCurve(errors);
}
