import type { Task } from '../compute/task.ts';
import { firstColumnItem } from '../compute/tiles.ts';
import { DiagramMetric } from './diagram-metric.ts';
import { combine, costFor, LEAST_TRUSTED_COST } from './layer/cost.ts';
import { costLowerBound } from './layer/lower-bound.ts';
import type { Problem } from './problem.ts';
import { withPulse } from './pulse.ts';

export interface NearestSetup {
  readonly problem: Problem;
  readonly k: number;
}

/** Queries `first` up to `end`. */
export interface QueryRange {
  readonly first: number;
  readonly end: number;
}

export interface NearestFound {
  /** For each query, nearest first; ties go to the lower index. */
  readonly nearest: { readonly index: number; readonly distance: number }[][];
  readonly solved: number;
}

/** Covers the rounding of a bound's sum. */
const SAFETY = 1 - 1e-9;

/** Solves each query's candidates in the order of a lower bound, until that bound passes the k-th distance. */
export const nearestTask: Task<NearestSetup, QueryRange, NearestFound> = {
  name: 'nearest-diagrams',
  prepare({ problem, k }) {
    const metric = new DiagramMetric(problem.packed, problem.settings);
    const lowerBound = lowerBounder(metric, problem);
    const firstColumn = firstColumnItem(problem);
    const bounds = new Float64Array(problem.columns);
    const search = ({ first, end }: QueryRange): NearestFound => {
      const nearest: NearestFound['nearest'] = [];
      let solved = 0;
      for (let query = first; query < end; query++) {
        const candidates: number[] = [];
        for (let index = 0; index < problem.columns; index++) {
          if (problem.symmetric && index === query) continue;
          bounds[index] = lowerBound(query, firstColumn + index);
          candidates.push(index);
        }
        const best: NearestFound['nearest'][number] = [];
        for (const index of candidates.sort((i, j) => bounds[i] - bounds[j] || 0)) {
          if (best.length === k && bounds[index] > best[k - 1].distance) break;
          const distance = metric.distance(query, firstColumn + index);
          solved++;
          const ahead = best.findLastIndex((other) => (other.distance - distance || other.index - index) < 0);
          best.splice(ahead + 1, 0, { index, distance });
          best.length = Math.min(best.length, k);
        }
        nearest.push(best);
      }
      return { nearest, solved };
    };
    return (range, tick) => withPulse(tick, () => search(range));
  },
};

function lowerBounder(metric: DiagramMetric, { settings }: Problem): (i: number, j: number) => number {
  const { ground } = settings;
  if (ground === undefined) return (i, j) => metric.essentialPart(i, j);
  const { order } = metric;
  return (i, j) => {
    let bound = metric.essentialPart(i, j);
    for (let layer = 0; layer < metric.packed.layers; layer++) {
      const a = metric.layer(i, layer);
      const b = metric.layer(j, layer);
      const cost = costFor(settings.order ?? 1, ground, a, b);
      const total = costLowerBound(a, b, cost, order === Infinity);
      if (total > LEAST_TRUSTED_COST) bound = combine(bound, cost.toDistance(total), order);
    }
    return SAFETY * bound;
  };
}
