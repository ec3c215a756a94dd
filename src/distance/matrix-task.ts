import { AuditError } from '../compute/gpu.ts';
import type { TileResult, TileWork } from '../compute/pairwise-job.ts';
import { Stopwatch } from '../compute/stopwatch.ts';
import type { Task } from '../compute/task.ts';
import { firstColumnItem, isTriangle, mirror, type Tile } from '../compute/tiles.ts';
import type { AuctionAnswer } from './auction/result.ts';
import { type Verified, Verifier } from './auction/verify.ts';
import { DiagramMetric } from './diagram-metric.ts';
import { combine } from './layer/cost.ts';
import type { Problem } from './problem.ts';
import { withPulse } from './pulse.ts';
import { slicedTile } from './sliced.ts';

/** After this long, the searches that a GPU tile still needs are shared among the threads. */
const LEFTOVERS_MS = 100;

/** Finishes the pairs of a tile. */
export const matrixTask: Task<Problem, TileWork<AuctionAnswer>, TileResult> = {
  name: 'distance-matrix',
  prepare(problem) {
    const metric = new DiagramMetric(problem.packed, problem.settings);
    let verifier: Verifier | undefined;
    const finish = ({ tile, answer, known }: TileWork<AuctionAnswer>): TileResult => {
      if (problem.settings.metric === 'sliced') return { values: slicedTile(problem, metric, tile) };
      if (!answer) return { values: solveTile(problem, metric, tile, known) };
      const host = new Stopwatch();
      try {
        const result = host.time(() => {
          verifier ??= new Verifier(problem, answer.typicalLength);
          return completeTile(problem, metric, tile, verifier.verify(answer), verifier.hasEssential);
        });
        return { ...result, seconds: host.seconds };
      } catch (error) {
        if (!(error instanceof AuditError)) throw error;
        return { values: new Float64Array(0), fault: error.message };
      }
    };
    return (work, tick) => withPulse(tick, () => finish(work));
  },
  movable: ({ values }) => [values.buffer],
};

function solveTile(
  problem: Problem,
  metric: DiagramMetric,
  tile: Tile,
  known?: Float64Array<ArrayBuffer>,
): Float64Array<ArrayBuffer> {
  const values = known ?? new Float64Array(tile.rows * tile.columns);
  const firstColumn = firstColumnItem(problem) + tile.column;
  const triangle = isTriangle(problem, tile);
  for (let i = 0; i < tile.rows; i++) {
    for (let j = triangle ? i + 1 : 0; j < tile.columns; j++) {
      const entry = i * tile.columns + j;
      if (!known || Number.isNaN(known[entry])) values[entry] = metric.distance(tile.row + i, firstColumn + j);
    }
  }
  return triangle ? mirror(values, tile.rows) : values;
}

/** Adds the essential bars and the layers that the GPU left. A pair counts by the layer that needed most from the CPU. */
function completeTile(
  problem: Problem,
  metric: DiagramMetric,
  tile: Tile,
  verified: Verified,
  hasEssential: boolean,
): TileResult {
  const { layers } = problem.packed;
  const { distances, repairs, audited } = verified;
  const area = tile.rows * tile.columns;
  const values = layers === 1 ? distances : new Float64Array(area);
  const firstColumn = firstColumnItem(problem) + tile.column;
  const triangle = isTriangle(problem, tile);
  let provedFromGpu = 0;
  let repaired = 0;
  let isPartial = false;
  const deadline = performance.now() + LEFTOVERS_MS;
  for (let i = 0; i < tile.rows; i++) {
    if (triangle) values[i * tile.columns + i] = 0;
    for (let j = triangle ? i + 1 : 0; j < tile.columns; j++) {
      const entry = i * tile.columns + j;
      let distance = hasEssential ? metric.essentialPart(tile.row + i, firstColumn + j) : 0;
      let fromGpu = 0;
      let wasRepaired = 0;
      let searched = false;
      for (let layer = 0; layer < layers && distance < Infinity; layer++) {
        let part = distances[layer * area + entry];
        if (Number.isNaN(part)) {
          part = isPartial ? part : metric.layerDistance(tile.row + i, firstColumn + j, layer);
          searched ||= isPartial || metric.searched;
          isPartial ||= searched && performance.now() > deadline;
        } else {
          fromGpu = 1;
          wasRepaired |= repairs[layer * area + entry];
        }
        distance = distance === 0 ? part : combine(distance, part, metric.order);
      }
      values[entry] = distance;
      if (searched) continue;
      provedFromGpu += fromGpu - wasRepaired;
      repaired += wasRepaired;
    }
  }
  return { values: triangle ? mirror(values, tile.rows) : values, isPartial, provedFromGpu, repaired, audited };
}
