// The one search for a bandwidth. `compare` scores a bandwidth by leaving items out, and `fit` by inner folds; each
// then takes the moves here that it can afford.
import { indexOfLeast } from '../../numeric/statistics.ts';

/** Leave-one-out error against bandwidth, at every bandwidth tried, ascending. */
export interface BandwidthCurve {
  readonly bandwidths: number[];
  readonly looRss: number[];
}

export interface Scored {
  readonly bandwidth: number;
  readonly loss: number;
}

/** A climb goes on while each step multiplies the loss by less than this. */
const CLIMB_RATIO = 0.99;
/** A dip that is this close to the lowest on the grid may be the lowest once refined. */
const RIVAL_RATIO = 1.02;
const MAX_DIPS = 3;
const GOLDEN_STEPS = 13;
const GOLDEN_PART = (3 - Math.sqrt(5)) / 2;

/** Of equals, the first. */
export function leastLoss<Trial extends Scored>(trials: readonly Trial[]): Trial {
  return trials[indexOfLeast(trials.map(({ loss }) => loss))];
}

/** The trials of one estimator with one kernel. No bandwidth is scored twice. */
export class BandwidthSearch<Trial extends Scored = Scored> {
  readonly #score: (bandwidth: number) => Trial;
  readonly #trials = new Map<number, Trial>();

  constructor(score: (bandwidth: number) => Trial) {
    this.#score = score;
  }

  /** Of equals, the narrowest. */
  best(): Trial {
    return leastLoss(this.#ascending());
  }

  curve(): BandwidthCurve {
    const trials = this.#ascending();
    return { bandwidths: trials.map(({ bandwidth }) => bandwidth), looRss: trials.map(({ loss }) => loss) };
  }

  at(bandwidth: number): Trial {
    const trial = this.#trials.get(bandwidth) ?? this.#score(bandwidth);
    this.#trials.set(bandwidth, trial);
    return trial;
  }

  tryAll(bandwidths: Iterable<number>): this {
    for (const bandwidth of bandwidths) this.at(bandwidth);
    return this;
  }

  /** Tries every `stride`-th bandwidth of an ascending ladder, and then those beside the best. */
  scan(ladder: readonly number[], stride: number): this {
    this.tryAll(ladder.filter((_, rung) => rung % stride === 0));
    const coarse = ladder.indexOf(this.best().bandwidth);
    return this.tryAll(ladder.filter((_, rung) => Math.abs(rung - coarse) < stride));
  }

  /** From the best so far, steps to wider bandwidths while that pays, or else to narrower ones. */
  climb(ladder: readonly number[], stride: number): this {
    const start = this.best();
    for (const step of [stride, -stride]) {
      for (let paid = true; paid; ) {
        const { bandwidth, loss } = this.best();
        const next = ladder[ladder.indexOf(bandwidth) + step];
        paid = next !== undefined && this.at(next).loss < CLIMB_RATIO * loss;
      }
      if (this.best() !== start) break;
    }
    return this;
  }

  /**
   * Adds points about the lowest dips, by golden section in log h. The curve has spikes and steps, which would mislead
   * a search that fits parabolas or starts from the whole range.
   */
  refine(): this {
    const grid = this.#ascending();
    const rivalLimit = RIVAL_RATIO * leastLoss(grid).loss;
    const dips = grid
      .filter(({ loss }, i) => loss < grid[i - 1]?.loss && loss <= grid[i + 1]?.loss && loss <= rivalLimit)
      .sort((a, b) => a.loss - b.loss);
    for (const dip of dips.slice(0, MAX_DIPS)) {
      const place = grid.indexOf(dip);
      let [low, best, high] = grid.slice(place - 1, place + 2).map(({ bandwidth }) => bandwidth);
      for (let step = 0; step < GOLDEN_STEPS; step++) {
        const trial = best * ((high / best > best / low ? high : low) / best) ** GOLDEN_PART;
        const improves = this.at(trial).loss < this.at(best).loss;
        const bound = improves ? best : trial;
        if (improves) best = trial;
        if (bound < best) low = bound;
        else high = bound;
      }
    }
    return this;
  }

  #ascending(): Trial[] {
    return [...this.#trials.values()].sort((a, b) => a.bandwidth - b.bandwidth);
  }
}
