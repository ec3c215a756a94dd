// The Fisher information metric of Le and Yamada, "Persistence Fisher Kernel", 2018. Each diagram, joined with the
// other's projections onto the diagonal, is smoothed into a probability on the points and projections of both.
//
// Along and across the diagonal the Gaussian factorises, so one pass with two exponentials a pair serves the points
// and their projections together.

import type { PairCost } from '../../compute/pair-cost.ts';
import { decay } from '../../numeric/exponential.ts';
import { pairTask } from '../pairwise.ts';
import type { Planes } from '../planes.ts';

export interface FisherData {
  readonly planes: Planes;
  /** The Gaussian's standard deviation. */
  readonly smoothing: number;
}

/**
 * Three sums at each point x over the points y of one diagram, of the Gaussian between: x and y; their projections;
 * x's projection and y.
 */
const SUMS = 3;

export const fisherTask = pairTask('fisher', (data: FisherData) => {
  const metric = new FisherMetric(data);
  return (i, j) => metric.between(i, j);
});

export function fisherCost({ count, layers, offsets }: Planes): PairCost {
  const sizes = Float64Array.from({ length: count }, (_, i) => 4 + offsets[(i + 1) * layers] - offsets[i * layers]);
  return { sizes, seconds: 8e-9 };
}

class FisherMetric {
  readonly #planes: Planes;
  readonly #scale: number;
  /** The Gaussian between each point and its own projection. */
  readonly #nearness: Float64Array;
  /** Each point's sums over its own diagram, once `#hasOwn` says so, and over the other diagram of the pair. */
  readonly #own: Float64Array;
  readonly #other: Float64Array;
  readonly #hasOwn: Uint8Array;

  constructor({ planes, smoothing }: FisherData) {
    const { count, layers, offsets, points, essential } = planes;
    this.#planes = planes;
    this.#scale = Math.SQRT1_2 / smoothing;
    this.#nearness = new Float64Array(points.length / 2);
    this.#own = new Float64Array(SUMS * this.#nearness.length);
    this.#other = new Float64Array(this.#own.length);
    this.#hasOwn = new Uint8Array(count * layers);
    for (let slot = 0; slot < count * layers; slot++) {
      for (let i = offsets[slot]; i < offsets[slot + 1] && !essential[slot % layers]; i++) {
        this.#nearness[i] = decay(((points[2 * i + 1] - points[2 * i]) * this.#scale) ** 2 / 2);
      }
    }
  }

  between(i: number, j: number): number {
    if (i === j) return 0;
    const { layers, offsets } = this.#planes;
    for (let plane = 0; plane < layers; plane++) {
      const a = i * layers + plane;
      const b = j * layers + plane;
      this.#findOwnSums(a);
      this.#findOwnSums(b);
      this.#other.fill(0, SUMS * offsets[b], SUMS * offsets[b + 1]);
      this.#accumulate(a, b, this.#other);
    }
    const [startI, endI, startJ, endJ] = [i, i + 1, j, j + 1].map((item) => offsets[item * layers]);
    const massI = this.#mass(startI, endI, this.#own, this.#other) + this.#mass(startJ, endJ, this.#other, this.#own);
    const massJ = this.#mass(startJ, endJ, this.#own, this.#other) + this.#mass(startI, endI, this.#other, this.#own);
    const chord = this.#chord(startI, endI, 1 / massI, 1 / massJ) + this.#chord(startJ, endJ, 1 / massJ, 1 / massI);
    // This is the arc cosine of Σ√(pq), which as written there would lose half the digits of a small distance.
    return 2 * Math.asin(Math.sqrt(chord) / 2);
  }

  /** The total, over a run of points and their projections, of one diagram's points and another's projections. */
  #mass(start: number, end: number, ofPoints: Float64Array, ofProjections: Float64Array): number {
    let mass = 0;
    for (let x = start; x < end; x++) {
      mass += ofPoints[SUMS * x] + ofPoints[SUMS * x + 2] + (1 + this.#nearness[x]) * ofProjections[SUMS * x + 1];
    }
    return mass;
  }

  /** Σ(√p - √q)² over a run of points and their projections. */
  #chord(start: number, end: number, ownFactor: number, otherFactor: number): number {
    const own = this.#own;
    const other = this.#other;
    let sum = 0;
    for (let x = start; x < end; x++) {
      const k = SUMS * x;
      const atPoint =
        Math.sqrt(ownFactor * (own[k] + this.#nearness[x] * other[k + 1])) -
        Math.sqrt(otherFactor * (other[k] + this.#nearness[x] * own[k + 1]));
      const atProjection =
        Math.sqrt(ownFactor * (own[k + 2] + other[k + 1])) - Math.sqrt(otherFactor * (other[k + 2] + own[k + 1]));
      sum += atPoint * atPoint + atProjection * atProjection;
    }
    return sum;
  }

  #findOwnSums(slot: number): void {
    if (this.#hasOwn[slot]) return;
    this.#hasOwn[slot] = 1;
    this.#accumulate(slot, slot, this.#own);
  }

  /** Sets the sums over b at the points of a in `target`, and adds those over a at the points of b to `#other`. */
  #accumulate(a: number, b: number, target: Float64Array): void {
    const { offsets, points } = this.#planes;
    const scale = this.#scale;
    const nearness = this.#nearness;
    const other = this.#other;
    const end = offsets[b + 1];
    for (let x = offsets[a]; x < offsets[a + 1]; x++) {
      const birth = points[2 * x];
      const death = points[2 * x + 1];
      const near = nearness[x];
      let ofPoints = 0;
      let ofProjections = 0;
      let atProjection = 0;
      for (let y = offsets[b]; y < end; y++) {
        const births = (birth - points[2 * y]) * scale;
        const deaths = (death - points[2 * y + 1]) * scale;
        const direct = decay(births * births + deaths * deaths);
        const projected = decay((births + deaths) * (births + deaths) * 0.5);
        ofPoints += direct;
        ofProjections += projected;
        atProjection += projected * nearness[y];
        other[SUMS * y] += direct;
        other[SUMS * y + 1] += projected;
        other[SUMS * y + 2] += projected * near;
      }
      target[SUMS * x] = ofPoints;
      target[SUMS * x + 1] = ofProjections;
      target[SUMS * x + 2] = atProjection;
    }
  }
}
