import { wholeTile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { packDiagrams } from '../diagram/packed.ts';
import { selectBars } from '../diagram/select.ts';
import { DiagramMetric, type LayerMetric, layerMetric } from './diagram-metric.ts';
import { combine } from './layer/cost.ts';
import type { EssentialBars } from './layer/essential.ts';
import { checkedDistanceSettings, type DistanceSettings, type MetricOptions } from './settings.ts';
import { slicedTile } from './sliced.ts';
import { DIAGONAL } from './wasserstein/pairing.ts';

/** Two bars matched to each other, by their indices within one channel. -1 is the diagonal. */
export interface Match {
  readonly channel?: string;
  readonly dimension: number | null;
  readonly a: number;
  readonly b: number;
}

export interface Matching {
  readonly distance: number;
  /** Every bar appears once, apart from essential ones that were dropped. Empty if the distance is infinite. */
  readonly matches: Match[];
}

// Callers often loop over pairs, and a solver's tables cost more to allocate than a small pair does to solve.
let recent: { key: string; solver: LayerMetric } | undefined;

function prepare(diagrams: Diagram[], settings: DistanceSettings): DiagramMetric {
  const key = JSON.stringify(settings);
  if (recent?.key !== key) recent = { key, solver: layerMetric(settings) };
  return new DiagramMetric(packDiagrams(diagrams), settings, recent.solver);
}

/** The distance between two diagrams, computed on the calling thread. */
export function distance(a: DiagramInput, b: DiagramInput, options: MetricOptions = {}): number {
  const settings = checkedDistanceSettings(options, 'distance');
  const metric = prepare(selectBars(toDiagrams([a, b]), settings), settings);
  if (settings.metric !== 'sliced') return metric.distance(0, 1);
  const problem = { packed: metric.packed, settings, rows: 1, columns: 1, symmetric: false };
  return slicedTile(problem, metric, wholeTile(problem))[0];
}

/** A matching that attains the Wasserstein or bottleneck distance, in the caller's indices. */
export function optimalMatching(a: DiagramInput, b: DiagramInput, options: MetricOptions = {}): Matching {
  const settings = checkedDistanceSettings(options, 'optimalMatching');
  const given = selectBars(toDiagrams([a, b]), { ...settings, essential: 'keep' });
  const metric = prepare(selectBars(given, settings), settings);
  const { solver } = metric;
  if (settings.metric === 'sliced') throw new InputError('the sliced distance has no single optimal matching');
  let total = metric.essentialPart(0, 1);
  if (total === Infinity) return { distance: total, matches: [] };
  const matches = given[0].bars.flatMap(({ channel, dimension }, layer) => {
    const where = { ...(channel !== undefined && { channel }), dimension };
    const first = metric.layer(0, layer);
    total = combine(total, solver.match(first, metric.layer(1, layer)), metric.order);
    const [indicesA, indicesB] = given.map(({ bars }) => keptIndices(bars[layer].points, settings));
    const mates = new Int32Array(indicesA.length).fill(DIAGONAL);
    for (const [row, column] of solver.pairing.matches()) {
      if (solver.pairing.rows.layer === first) mates[row] = column;
      else mates[column] = row;
    }
    matchEssential(mates, metric.essential(0, layer), metric.essential(1, layer));
    const taken = new Set(mates);
    return [
      ...indicesA.map((index, i) => ({ ...where, a: index, b: indicesB[mates[i]] ?? DIAGONAL })),
      ...indicesB.filter((_, j) => !taken.has(j)).map((index) => ({ ...where, a: DIAGONAL, b: index })),
    ];
  });
  return { distance: total, matches };
}

/** The caller's index of each bar that selection keeps. */
function keptIndices(points: Float64Array, { essential }: DistanceSettings): number[] {
  return Array.from({ length: points.length / 2 }, (_, i) => i).filter(
    (i) => essential !== 'drop' || (points[2 * i] > -Infinity && points[2 * i + 1] < Infinity),
  );
}

function matchEssential(mates: Int32Array, a: EssentialBars, b: EssentialBars): void {
  for (const [kind, bars] of a.entries()) {
    for (const [rank, { index }] of bars.entries()) mates[index] = b[kind][rank].index;
  }
}
