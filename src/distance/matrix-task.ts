import type { Task } from '../compute/task.ts';
import type { Tile } from '../compute/tiles.ts';
import { type AuctionResults, NOT_SENT } from './auction/result.ts';
import { DiagramMetric } from './diagram-metric.ts';
import { combine } from './layer/cost.ts';
import { firstNeeded, type Problem } from './problem.ts';
import { NO_SEARCH, PROVED_FROM_GPU, REPAIRED, type Wasserstein } from './wasserstein/wasserstein.ts';

export interface TileWork {
  readonly tile: Tile;
  /** Absent if the CPU must solve the tile alone. */
  readonly auction?: AuctionResults;
}

export interface TileResult {
  /** Row by row. A square on the diagonal is mirrored. */
  readonly values: Float64Array;
  provedFromGpu: number;
  repaired: number;
  seconds: number;
}

/** Finishes the pairs of a tile. */
export const matrixTask: Task<Problem, TileWork, TileResult> = {
  name: 'distance-matrix',
  prepare(problem) {
    const metric = new DiagramMetric(problem.packed, problem.settings);
    return (work) => solveTile(problem, metric, work);
  },
};

function solveTile(problem: Problem, metric: DiagramMetric, { tile, auction }: TileWork): TileResult {
  const start = performance.now();
  const values = new Float64Array(tile.rows * tile.columns);
  const result: TileResult = { values, provedFromGpu: 0, repaired: 0, seconds: 0 };
  const { layers } = problem.packed;

  // A pair counts by the layer that needed most from the CPU.
  const fromAuction = ({ offsets, words }: AuctionResults, item: number, row: number, column: number): number => {
    const solver = metric.solver as Wasserstein;
    let distance = metric.essentialPart(row, column);
    let outcome = NO_SEARCH;
    for (let layer = 0; layer < layers && distance < Infinity; layer++) {
      const a = metric.layer(row, layer);
      const b = metric.layer(column, layer);
      const offset = offsets[item + layer];
      const part = offset === NOT_SENT ? solver.distance(a, b) : solver.distanceFromAuction(a, b, words, offset);
      distance = combine(distance, part, metric.order);
      outcome = Math.max(outcome, solver.outcome);
    }
    if (outcome === PROVED_FROM_GPU) result.provedFromGpu++;
    if (outcome === REPAIRED) result.repaired++;
    return distance;
  };

  for (let i = 0, item = 0; i < tile.rows; i++) {
    const first = firstNeeded(problem, tile, i);
    for (let j = first; j < tile.columns; j++, item += layers) {
      const row = tile.row + i;
      const column = problem.firstColumn + tile.column + j;
      const value = auction ? fromAuction(auction, item, row, column) : metric.distance(row, column);
      values[i * tile.columns + j] = value;
      if (first > 0) values[j * tile.columns + i] = value;
    }
  }
  result.seconds = (performance.now() - start) / 1000;
  return result;
}
