import type { Diagram } from '../diagram/diagram.ts';
import { optimalMatching } from '../distance/index.ts';

/** Bars that share one bar of the mean, at most one from each diagram. The other diagrams give it the diagonal. */
interface Group {
  size: number;
  /** The mean of its bars' midpoints. */
  middle: number;
  /** The sum of its bars' half lengths. */
  reach: number;
}

/** Diagrams matched between each clearing out and sorting of the groups. */
const TIDY_INTERVAL = 50;

/** Sorts the finite bars of some diagrams into groups, whose centres are the bars of their mean. */
export class Grouping {
  readonly #diagrams: readonly Float64Array[];
  /** For each diagram that has been matched, the group of each of its bars. */
  readonly #memberships: Group[][] = [];
  #groups: Group[] = [];

  constructor(diagrams: readonly Float64Array[]) {
    this.#diagrams = diagrams;
  }

  /** The mean of the diagrams matched so far. */
  mean(): Float64Array {
    return this.#centres(this.#groups.filter(({ size }) => size > 0));
  }

  /** Regroups one diagram's bars by its optimal matching to the mean. Diagrams first come in their order. */
  match(diagram: number): void {
    if (diagram % TIDY_INTERVAL === 0)
      this.#groups = this.#groups.filter(({ size }) => size > 0).sort((a, b) => a.middle - b.middle);
    const points = this.#diagrams[diagram];
    const before = this.#memberships[diagram];
    const after = new Array<Group>(points.length / 2);
    const rivals = this.#rivalsFor(points);
    for (const { a: bar, b: partner } of optimalMatching(unnamed(points), unnamed(this.#centres(rivals))).matches) {
      if (bar < 0) continue;
      after[bar] = rivals[partner] ?? { size: 0, middle: 0, reach: 0 };
      if (partner < 0) this.#groups.push(after[bar]);
      if (after[bar] === before?.[bar]) continue;
      count(after[bar], points[2 * bar], points[2 * bar + 1], 1);
      if (before) count(before[bar], points[2 * bar], points[2 * bar + 1], -1);
    }
    this.#memberships[diagram] = after;
  }

  /** Half the sum of the squared distances from the diagrams to the mean, along the present matchings. */
  energy(): number {
    const total = this.#memberships.length;
    let energy = 0;
    for (const { size, reach } of this.#groups) energy += (total - size) * (reach / total) ** 2;
    for (const [diagram, groups] of this.#memberships.entries()) {
      const points = this.#diagrams[diagram];
      for (const [bar, { middle, reach }] of groups.entries()) {
        const half = (points[2 * bar + 1] - points[2 * bar]) / 2;
        energy += (points[2 * bar] + half - middle) ** 2 + (half - reach / total) ** 2;
      }
    }
    return energy;
  }

  #centres(groups: readonly Group[]): Float64Array {
    const points = new Float64Array(2 * groups.length);
    for (let g = 0; g < groups.length; g++) {
      const { middle, reach } = groups[g];
      points[2 * g] = middle - reach / this.#memberships.length;
      points[2 * g + 1] = middle + reach / this.#memberships.length;
    }
    return points;
  }

  /**
   * The groups that an optimal matching can need, which are few of the mean's many short bars. Pairing bars of half
   * lengths h and h' whose midpoints are Δ apart gains 2hh' - Δ², and one of n bars needs only its n best gains.
   */
  #rivalsFor(points: Float64Array): Group[] {
    const size = points.length / 2;
    const bars = Array.from({ length: size }, (_, bar) => {
      const half = (points[2 * bar + 1] - points[2 * bar]) / 2;
      return { half, middle: points[2 * bar] + half, gains: [] as number[], groups: [] as Group[] };
    }).sort((a, b) => a.middle - b.middle);
    const middles = Float64Array.from(bars, ({ middle }) => middle);
    const halves = Float64Array.from(bars, ({ half }) => half);
    const longest = halves.reduce((most, half) => Math.max(most, half), 0);
    const share = 2 / this.#memberships.length;
    let first = 0;
    for (const group of this.#groups) {
      const { middle } = group;
      const length = share * group.reach;
      const range = Math.sqrt(longest * length);
      // The groups are nearly in order, so this moves little.
      while (first > 0 && middles[first - 1] > middle - range) first--;
      while (first < size && middles[first] <= middle - range) first++;
      for (let bar = first; bar < size && middles[bar] < middle + range; bar++) {
        const gain = halves[bar] * length - (middles[bar] - middle) * (middles[bar] - middle);
        if (gain <= 0) continue;
        bars[bar].gains.push(gain);
        bars[bar].groups.push(group);
      }
    }
    const rivals = new Set<Group>();
    for (const { gains, groups } of bars) {
      const least = gains.length > size ? new Float64Array(gains).sort()[gains.length - size] : 0;
      for (let k = 0; k < gains.length; k++) if (gains[k] >= least) rivals.add(groups[k]);
    }
    return [...rivals];
  }
}

/** Adds a bar to a group, or with sign -1 takes it out. */
function count(group: Group, birth: number, death: number, sign: 1 | -1): void {
  const half = (death - birth) / 2;
  group.size += sign;
  group.middle = group.size > 0 ? group.middle + (sign * (birth + half - group.middle)) / group.size : 0;
  group.reach = group.size > 0 ? Math.max(0, group.reach + sign * half) : 0;
}

function unnamed(points: Float64Array): Diagram {
  return { name: '', bars: [{ dimension: null, points }] };
}
