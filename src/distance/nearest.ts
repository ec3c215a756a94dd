import { COMPUTE_OPTIONS, type ComputeOptions, withContext } from '../compute/context.ts';
import { forEachConcurrently, Job, type JobCost } from '../compute/job.ts';
import { tileCosts } from '../compute/pair-cost.ts';
import type { Shape, Tile } from '../compute/tiles.ts';
import { checkWhole } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import { nearestTask } from './nearest-task.ts';
import { distanceCost, type Problem, poseProblem } from './problem.ts';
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
  /** The pairs that no lower bound could skip. Within one set, a pair is solved once for both its items. */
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
    const { rows, columns, symmetric } = problem;
    const shortlists = Array.from({ length: rows }, () => new Shortlist(k));
    const { chunks, cost, passes } = planSearch(problem);
    const job = new Job(context, nearestTask, { problem, k }, cost);
    let solved = 0;
    let done = 0;
    const total = passes * chunks.reduce((sum, tile) => sum + tile.rows * tile.columns, 0);
    const pass = async (earlier?: Float64Array): Promise<Float64Array> => {
      const reaches = new Float64Array(rows);
      await forEachConcurrently(chunks, job.capacity, async (tile) => {
        const own = shortlists.slice(tile.row, tile.row + tile.rows);
        const known = own.map((list) => (earlier ? list.nearest().map(({ distance }) => distance) : []));
        const found = await job.run({ tile, reaches: earlier, known });
        reaches.set(found.reaches, tile.row);
        share(found.solved, shortlists, symmetric);
        solved += found.solved.length / 3;
        done += tile.rows * tile.columns;
        context.onProgress({ stage: 'nearest', done: Math.floor((rows * done) / total), total: rows });
      });
      return reaches;
    };
    try {
      const reaches = await pass();
      if (passes > 1) await pass(reaches);
    } finally {
      job.close();
    }
    const neighbours = shortlists.map((list) =>
      list.nearest().map(({ index, distance }) => ({ index, name: columnNames[index], distance })),
    );
    return { queryNames: rowNames, neighbours, pairs: rows * (symmetric ? columns - 1 : columns), solved };
  });
}

/** The k nearest of the candidates offered. */
class Shortlist {
  readonly #k: number;
  readonly #found: Omit<Neighbour, 'name'>[] = [];
  #limit = Infinity;

  constructor(k: number) {
    this.#k = k;
  }

  offer(index: number, distance: number): void {
    if (distance <= this.#limit && this.#found.push({ index, distance }) > 2 * this.#k) this.nearest();
  }

  nearest(): readonly Omit<Neighbour, 'name'>[] {
    const found = this.#found;
    found.sort((a, b) => a.distance - b.distance || a.index - b.index).splice(this.#k);
    if (found.length === this.#k) this.#limit = found[this.#k - 1].distance;
    return found;
  }
}

function share(solved: Float64Array, shortlists: readonly Shortlist[], symmetric: boolean): void {
  for (let at = 0; at < solved.length; at += 3) {
    const query = solved[at] | 0;
    const index = solved[at + 1] | 0;
    shortlists[query].offer(index, solved[at + 2]);
    if (symmetric) shortlists[index].offer(query, solved[at + 2]);
  }
}

/** A search takes whole rows, and the sliced distance its own tiles. */
function planSearch(problem: Problem): { chunks: Tile[]; cost: JobCost; passes: number } {
  const { rows, columns, symmetric } = problem;
  const pairCost = distanceCost(problem);
  const { side } = pairCost;
  const secondsIn = tileCosts(problem, pairCost);
  const seconds = secondsIn();
  if (side) {
    const chunks = grid(problem, side, side, symmetric);
    const longestChunkSeconds = chunks.reduce((most, tile) => Math.max(most, secondsIn(tile)), 0);
    return { chunks, cost: { seconds, longestChunkSeconds }, passes: 1 };
  }
  const step = Math.min(rows, Math.ceil((CHUNK_SECONDS * rows) / seconds)) || 1;
  const chunks = grid(problem, step, columns, false);
  return { chunks, cost: { seconds, longestChunkSeconds: (seconds * step) / (rows || 1) }, passes: symmetric ? 2 : 1 };
}

function grid({ rows, columns }: Shape, height: number, width: number, upperOnly: boolean): Tile[] {
  const tiles: Tile[] = [];
  for (let row = 0; row < rows; row += height) {
    for (let column = upperOnly ? row : 0; column < columns; column += width) {
      tiles.push({ row, column, rows: Math.min(height, rows - row), columns: Math.min(width, columns - column) });
    }
  }
  return tiles;
}
