import { COMPUTE_OPTIONS, type ComputeOptions, withContext } from '../compute/context.ts';
import { runTask } from '../compute/job.ts';
import { tileCosts } from '../compute/pair-cost.ts';
import { checkWhole } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import { nearestTask } from './nearest-task.ts';
import { distanceCost, poseProblem } from './problem.ts';
import { METRIC_OPTIONS, type MetricOptions } from './settings.ts';

export interface NearestOptions extends MetricOptions, ComputeOptions {
  /** How many neighbours to find. Default: 1. */
  readonly k?: number;
}

export interface Neighbour {
  /** Among the candidates. */
  readonly index: number;
  readonly name: string;
  readonly distance: number;
}

export interface Neighbours {
  readonly queryNames: readonly string[];
  /** For each query, its `k` nearest, or all the candidates if there are fewer. Ties go to the lower index. */
  readonly neighbours: readonly (readonly Neighbour[])[];
  readonly pairs: number;
  /** The pairs that no lower bound could skip. */
  readonly solved: number;
}

const CHUNK_SECONDS = 0.05;

/** The nearest candidates of each query, on the CPU. With no candidates, each query's nearest among the others. */
export function nearestDiagrams(
  queries: readonly DiagramInput[],
  candidates?: readonly DiagramInput[],
  options: NearestOptions = {},
): Promise<Neighbours> {
  return withContext(options, async (context) => {
    checkOptions('nearestDiagrams', options, [...METRIC_OPTIONS, ...COMPUTE_OPTIONS, 'k']);
    const k = checkWhole('k', options.k ?? 1, 1);
    const { problem, rowNames, columnNames } = poseProblem(queries, candidates, options);
    const { rows, columns } = problem;
    const seconds = tileCosts(problem, distanceCost(problem))() * (problem.symmetric ? 2 : 1);
    const step = Math.min(rows, Math.ceil((CHUNK_SECONDS * rows) / seconds)) || 1;
    const neighbours: Neighbour[][] = new Array(rows);
    let solved = 0;
    let done = 0;
    await runTask(context, nearestTask, {
      setup: { problem, k },
      cost: { seconds, longestChunkSeconds: (seconds * step) / (rows || 1) },
      chunks: Array.from({ length: Math.ceil(rows / step) }, (_, i) => ({
        first: i * step,
        end: Math.min(rows, (i + 1) * step),
      })),
      onResult(found, { first, end }) {
        for (const [i, nearest] of found.nearest.entries()) {
          neighbours[first + i] = nearest.map(({ index, distance }) => ({ index, name: columnNames[index], distance }));
        }
        solved += found.solved;
        done += end - first;
        context.onProgress({ stage: 'nearest', done, total: rows });
      },
    });
    return { queryNames: rowNames, neighbours, pairs: rows * (problem.symmetric ? columns - 1 : columns), solved };
  });
}
