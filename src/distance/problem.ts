import type { PairCost } from '../compute/pair-cost.ts';
import type { Shape } from '../compute/tiles.ts';
import { type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { type PackedDiagrams, packDiagrams } from '../diagram/packed.ts';
import { selectBars } from '../diagram/select.ts';
import { type DistanceSettings, distanceSettings, type MetricOptions } from './settings.ts';
import { slicedCost } from './sliced.ts';

/** All the pairs of one call, in a form that a worker can receive. */
export interface Problem extends Shape {
  /** The rows' diagrams, followed by the columns' unless they are the same. */
  readonly packed: PackedDiagrams;
  readonly settings: DistanceSettings;
}

export interface NamedProblem {
  readonly problem: Problem;
  readonly rowNames: string[];
  readonly columnNames: string[];
}

/** Validates and packs diagrams, to be compared with `against` or else with each other. */
export function poseProblem(
  diagrams: readonly DiagramInput[],
  against: readonly DiagramInput[] | undefined,
  options: MetricOptions,
): NamedProblem {
  const settings = distanceSettings(options);
  const rows = toDiagrams(diagrams);
  const columns = against ? toDiagrams(against) : rows;
  const packed = packDiagrams(selectBars(against ? [...rows, ...columns] : rows, settings));
  return {
    problem: { packed, settings, rows: rows.length, columns: columns.length, symmetric: !against },
    rowNames: rows.map(({ name }) => name),
    columnNames: columns.map(({ name }) => name),
  };
}

/** Roughly the seconds of each pair on one thread, counting the layers for which `counts` holds. */
export function distanceCost(
  problem: Problem,
  counts: (bars: number, bornTogether: boolean) => boolean = () => true,
): PairCost {
  const { packed, settings } = problem;
  if (settings.metric === 'sliced') return slicedCost(problem);
  const { count, layers, offsets, points } = packed;
  const each = new Float64Array(count);
  for (let slot = 0; slot < count * layers; slot++) {
    let bar = offsets[slot];
    while (bar < offsets[slot + 1] && points[2 * bar] === points[2 * offsets[slot]]) bar++;
    const bars = offsets[slot + 1] - offsets[slot];
    const bornTogether = bar === offsets[slot + 1];
    if (counts(bars, bornTogether)) each[Math.floor(slot / layers)] += layerSeconds(settings, bars, bornTogether);
  }
  return { each };
}

/** What a layer adds to each of its pairs. */
function layerSeconds({ metric }: DistanceSettings, bars: number, bornTogether: boolean): number {
  if (metric === 'bottleneck') return 2e-7 + 3e-8 * bars ** 1.5;
  return 2e-7 + (bornTogether ? 2e-9 : 4e-8) * bars ** 1.5;
}
