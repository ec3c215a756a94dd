// Runs a source tile by tile. Tiles are nodes of one fixed halving of the matrix, taken at whatever depth makes them
// last about the time wanted at the speed measured so far. So a run can resume with another speed, or backend.

import type { Context } from '../compute/context.ts';
import { addStats, cpuStats, type PairStats } from '../compute/pair-stats.ts';
import { type Block, type Tile, tiles } from '../compute/tiles.ts';
import { checkWhole } from '../core/errors.ts';
import { localSolver, type Solver, warmGpu } from './piece.ts';
import type { QueueOptions } from './queue/options.ts';
import { isKernel } from './record.ts';
import { distinctPairs, type TileSource, wholeOf } from './source.ts';

export interface TileOptions extends Partial<QueueOptions> {
  /** The most rows or columns of a tile. Default: 2,048, or 1,024 with a queue. */
  readonly tileSize?: number;
}

export interface Run {
  readonly source: TileSource;
  readonly options: TileOptions;
  /** The parts of the matrix to do. */
  readonly gaps: readonly Tile[];
  /** The same for a restart of this run, and different for any other. */
  readonly identity: string;
  /** Called once, at the end. */
  onStats?(stats: PairStats): void;
  /** Called when a GPU fails an audit, before the blocks that any GPU made are yielded again. */
  onDoubt?(): Promise<void>;
}

interface Computed {
  readonly tile: Tile;
  readonly block: Block;
  readonly stats: PairStats;
}

/** A tile is what a crash loses. It takes a tenth of the time so far, within these bounds. */
const SHORTEST_TILE_SECONDS = 1;
const LONGEST_TILE_SECONDS = 30;
/** Towards its end, a job shared by several machines is cut this fine, so that none is left working alone. */
const SHORTEST_SHARED_SECONDS = 0.1;

/** A job carries its diagrams through Redis; this many points are 11 MB. */
const MOST_QUEUED_POINTS = 500_000;

/** The largest tiles that cover what `finished` does not. */
export function gapsIn(whole: Tile, symmetric: boolean, finished: readonly Tile[]): Tile[] {
  if (finished.some((tile) => contains(tile, whole))) return [];
  const inside = finished.filter((tile) => contains(whole, tile));
  if (inside.length === 0) return [whole];
  return [...tiles(whole, symmetric, (tile) => tile !== whole)].flatMap((part) => gapsIn(part, symmetric, inside));
}

/** Yields blocks as they finish. The next is already being computed while the caller handles one. */
export async function* runTiles(outer: Context, run: Run): AsyncGenerator<Block> {
  const { source, options, gaps } = run;
  const { description } = source;
  const stop = new AbortController();
  const warned = new Set<string>();
  const context: Context = {
    ...outer,
    signal: AbortSignal.any([stop.signal, ...(outer.signal ? [outer.signal] : [])]),
    onWarning(message: string): void {
      if (!warned.has(message)) outer.onWarning(message);
      warned.add(message);
    },
  };
  const sumOverGaps = (measure: (tile: Tile) => number): number => gaps.reduce((sum, gap) => sum + measure(gap), 0);
  let workLeft = sumOverGaps(source.work);
  if (options.tileSize !== undefined) checkWhole('tileSize', options.tileSize, 1);
  const solver = await openSolver(context, run, workLeft);

  const stage = isKernel(description.settings) ? 'kernel' : 'distances';
  const total = source.pairs(wholeOf(description));
  let done = total - sumOverGaps(source.pairs);
  const start = performance.now();
  let secondsPerWork = options.queue ? 1 : 1 / context.threads;

  const isSmall = (tile: Tile): boolean => {
    let wanted = Math.min(LONGEST_TILE_SECONDS, Math.max(SHORTEST_TILE_SECONDS, (performance.now() - start) / 1e4));
    if (options.queue) {
      if (source.points(tile) > MOST_QUEUED_POINTS) return false;
      wanted = Math.min(wanted, Math.max(SHORTEST_SHARED_SECONDS, (workLeft * secondsPerWork) / solver.capacity()));
    }
    const side = Math.max(tile.rows, tile.columns);
    const seconds = source.work(tile) * secondsPerWork;
    // With long pairs, a tile of the wanted time would have too few to occupy every thread.
    const fewPairs = !options.queue && source.pairs(tile) <= 8 * context.threads;
    return side <= (options.tileSize ?? solver.tileSize) && (seconds <= 1.5 * wanted || fewPairs);
  };

  const fromGpu = new Map<Tile, PairStats>();
  const again: Tile[] = [];
  let onCpu = cpuStats();
  const compute = async (tile: Tile): Promise<Computed> => {
    context.signal?.throwIfAborted();
    const work = source.work(tile);
    workLeft -= work;
    let stats = cpuStats();
    const values = await source.values(tile, async (piece) => {
      const pairs = distinctPairs(piece.rows.length, piece.columns?.length);
      let counted = 0;
      const count = (fraction: number): void => {
        done += Math.round(fraction * pairs) - counted;
        counted = Math.round(fraction * pairs);
        context.onProgress({ stage, done, total });
      };
      const solved = await solver.solve(piece, count);
      count(1);
      stats = addStats(stats, solved.stats);
      return solved.values;
    });
    if (work > 0 && stats.seconds > 0) secondsPerWork = stats.seconds / work;
    return { block: { ...tile, values }, tile, stats };
  };
  const account = async ({ tile, stats }: Computed): Promise<void> => {
    if (stats.failedAudit) {
      await run.onDoubt?.();
      for (const doubted of fromGpu.keys()) {
        again.push(doubted);
        done -= source.pairs(doubted);
        workLeft += source.work(doubted);
      }
      fromGpu.clear();
    }
    if (stats.backend === 'gpu') fromGpu.set(tile, stats);
    else onCpu = addStats(onCpu, stats);
  };

  const waiting = (function* (): Generator<Tile> {
    for (const gap of gaps) yield* tiles(gap, !description.columns, isSmall);
  })();
  const running = new Set<Promise<Computed>>();
  const finished: Promise<Computed>[] = [];
  let wake = (): void => {};
  const fill = (): void => {
    while (running.size < solver.capacity()) {
      const tile = again.pop() ?? waiting.next().value;
      if (!tile) return;
      const block = compute(tile);
      const report = (): void => {
        finished.push(block);
        wake();
      };
      running.add(block);
      block.then(report, report);
    }
  };
  try {
    for (fill(); running.size > 0; ) {
      const block = finished.shift();
      if (block) {
        const result = await block;
        running.delete(block);
        await account(result);
        fill();
        yield result.block;
      } else {
        // Capacity grows as workers join, also while no tile finishes.
        const timer = setInterval(fill, 500);
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        clearInterval(timer);
      }
    }
  } finally {
    stop.abort();
    await Promise.allSettled(running);
    await solver.close();
    run.onStats?.([...fromGpu.values()].reduce(addStats, onCpu));
  }
}

async function openSolver(context: Context, { source, options, identity }: Run, work: number): Promise<Solver> {
  const { queue, queueName } = options;
  if (queue !== undefined && work > 0) {
    const { Coordinator } = await import('./queue/coordinator.ts');
    return Coordinator.open(context, { queue, queueName }, identity);
  }
  await warmGpu(context, source.description.settings, work);
  return localSolver(context);
}

function contains(outer: Tile, inner: Tile): boolean {
  return (
    outer.row <= inner.row &&
    outer.column <= inner.column &&
    outer.row + outer.rows >= inner.row + inner.rows &&
    outer.column + outer.columns >= inner.column + inner.columns
  );
}
