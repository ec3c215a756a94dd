import { memoryUsage } from 'node:process';
import { type Context, withContext } from '../compute/context.ts';
import type { PairStats } from '../compute/pair-stats.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import { spreadSample } from '../kernel/bandwidth.ts';
import { bytesOf } from './matrix-file.ts';
import { LOCAL_TILE_SIZE, solvePiece, warmGpu } from './piece.ts';
import { type MatrixSettings, shapeOf } from './record.ts';
import { type Batch, batchSource, describe, wholeOf } from './source.ts';
import { gapsIn } from './stream.ts';
import { diskSpace, finishedTiles } from './unfinished.ts';
import { targetOf, type WriteOptions, withSource } from './write.ts';

export interface Estimate extends Pick<PairStats, 'backend' | 'adapter'> {
  readonly rows: number;
  readonly columns: number;
  readonly settings: MatrixSettings;
  /** Pairs still to compute. */
  readonly pairs: number;
  /** The size of the finished file. */
  readonly fileBytes: number;
  readonly freeBytes: number;
  readonly fits: boolean;
  readonly memoryBytes: number;
  /** Computing time on this machine alone, from a sample. */
  readonly seconds: number;
}

/** Long enough for every thread to start and for its code to be compiled. */
const SAMPLE_SECONDS = 0.7;
/** One being computed, one being written with its mirror image, and those not yet collected as garbage. */
const TILES_IN_MEMORY = 8;

/** What `writeMatrix` would need, given the same arguments. It writes nothing. */
export function estimateMatrix(
  path: string,
  inputs: readonly DiagramInput[],
  options: WriteOptions = {},
): Promise<Estimate> {
  return withContext({ ...options, onProgress: undefined }, (context) =>
    withSource(context, inputs, options, async (source, dtype, batch) => {
      const { description } = source;
      const { rows, columns, symmetric } = shapeOf(description);
      const target = targetOf(path, source, dtype);
      const gaps = gapsIn(
        wholeOf(description),
        symmetric,
        options.restart ? [] : await finishedTiles(context, target, source),
      );
      const work = gaps.reduce((sum, gap) => sum + source.work(gap), 0);
      const { needed, free } = await diskSpace(target);
      const tileSize = options.tileSize ?? LOCAL_TILE_SIZE;
      const tileBytes = 8 * Math.min(rows, tileSize) * Math.min(columns, tileSize);
      await warmGpu(context, description.settings, work);
      const { stats, secondsPerWork } = await timeSample(context, batch);
      return {
        rows,
        columns,
        settings: description.settings,
        pairs: gaps.reduce((sum, gap) => sum + source.pairs(gap), 0),
        fileBytes: bytesOf({ rows, columns, dtype: target.dtype }),
        freeBytes: free,
        fits: needed <= free,
        memoryBytes: memoryUsage.rss() + Math.min(TILES_IN_MEMORY * tileBytes, 16 * rows * columns),
        seconds: work * secondsPerWork,
        backend: stats.backend,
        adapter: stats.adapter,
      };
    }),
  );
}

/** Computes ever larger samples, spread over the batch, until one takes long enough to time. */
async function timeSample(context: Context, batch: Batch): Promise<{ stats: PairStats; secondsPerWork: number }> {
  const longerSide = Math.max(batch.rows.length, batch.columns?.length ?? 0);
  for (let side = Math.ceil(Math.sqrt(2 * context.threads)) + 1; ; side = Math.ceil(side * 1.7)) {
    const sample = {
      settings: batch.settings,
      rows: spreadSample(batch.rows, side),
      columns: batch.columns && spreadSample(batch.columns, side),
    };
    const { stats } = await solvePiece(context, sample);
    if (stats.seconds >= SAMPLE_SECONDS || side >= Math.min(longerSide, LOCAL_TILE_SIZE)) {
      const description = describe(sample);
      return {
        stats,
        secondsPerWork: stats.seconds / (batchSource({ ...sample, description }).work(wholeOf(description)) || 1),
      };
    }
  }
}
