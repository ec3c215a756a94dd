import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { type ComputeOptions, type Context, withContext } from '../compute/context.ts';
import { Engine } from '../compute/engine.ts';
import { cpuStats, type PairStats } from '../compute/pair-stats.ts';
import type { Block } from '../compute/tiles.ts';
import { cutBlock } from '../compute/tiles.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import { pick } from '../core/options.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import type { DistanceMatrix } from '../distance/index.ts';
import { fileFault } from '../io/node/errors.ts';
import { checkWritable } from '../io/node/write.ts';
import { SAMPLED_ITEMS } from '../kernel/bandwidth.ts';
import { gramMatrix } from '../kernel/gram.ts';
import { KERNEL_OPTIONS } from '../kernel/settings.ts';
import { selectSides } from '../kernel/sides.ts';
import { extension } from './extend.ts';
import { bytesOf, DTYPES, type Dtype } from './matrix-file.ts';
import { checkBatchOptions, TILE_OPTIONS, WRITE_OPTIONS } from './options.ts';
import { withStored } from './read.ts';
import {
  type Description,
  isRecordFile,
  type MatrixSettings,
  recordPath,
  shapeOf,
  unfinishedFolder,
} from './record.ts';
import {
  type Batch,
  batchSource,
  copyingSource,
  describe,
  distinctPairs,
  type MatrixOptions,
  type TileSource,
  toBatch,
  wholeOf,
} from './source.ts';
import { gapsIn, runTiles, type TileOptions } from './stream.ts';
import { asOnlyWriter, diskSpace, finishedTiles, type Target, UnfinishedMatrix } from './unfinished.ts';

export interface StreamOptions extends TileOptions, ComputeOptions {
  /** Receives each block as it is finished. */
  readonly onBlock?: (block: Block) => void;
}

export interface StoreOptions extends StreamOptions {
  /** Default: `float64`, or that of the matrix extended. */
  readonly dtype?: Dtype;
  /** Discard an unfinished run instead of resuming it. */
  readonly restart?: boolean;
}

export interface WriteOptions extends MatrixOptions, StoreOptions {
  /** A stored matrix of some of these diagrams. Its entries are copied and its settings apply. */
  readonly extend?: string;
  /** As for `gramMatrix`. */
  readonly distances?: DistanceMatrix;
}

/** What a run did. `pairs` and the other counts are of this run alone. */
export interface WrittenMatrix extends PairStats {
  readonly rows: number;
  readonly columns: number;
  readonly settings: MatrixSettings;
  /** Pairs taken from an unfinished run or a stored matrix. */
  readonly reusedPairs: number;
}

/**
 * A distance matrix, or with `kernel` a Gram matrix, as blocks in no fixed order. Without `against`, they cover
 * the upper triangle only: whole squares on the diagonal, and rectangles above it.
 */
export async function* matrixTiles(
  inputs: readonly DiagramInput[],
  options: Omit<MatrixOptions, 'repair'> & StreamOptions = {},
): AsyncGenerator<Block> {
  checkBatchOptions('matrixTiles', options, TILE_OPTIONS);
  if ((options as MatrixOptions).repair) throw new InputError('a spectrum repair needs the whole matrix, not tiles');
  const engine = options.engine ?? new Engine();
  try {
    const context = await withContext({ ...options, engine }, async (resolved) => resolved);
    const source = batchSource(await toBatch(context, inputs, options));
    const gaps = [wholeOf(source.description)];
    for await (const block of runTiles(context, { source, options, gaps, identity: randomUUID() })) {
      options.onBlock?.(block);
      yield block;
    }
  } finally {
    if (!options.engine) await engine.close();
  }
}

/**
 * Streams a distance matrix, or with `kernel` a Gram matrix, to a .npy file, with its names and settings in
 * `path`.json. If the run stops, the same call continues it. A file already at `path` stays until the new one is whole.
 */
export async function writeMatrix(
  path: string,
  inputs: readonly DiagramInput[],
  options: WriteOptions = {},
): Promise<WrittenMatrix> {
  checkBatchOptions('writeMatrix', options, WRITE_OPTIONS);
  return withContext(options, async (context) => {
    const { kernel } = options;
    if (kernel === undefined || !needsWholeMatrix(inputs.length, options)) {
      return withSource(context, inputs, options, (source, dtype) =>
        store(context, path, source, { ...options, dtype }),
      );
    }
    // Faults in the path should show before the work, not after.
    outputPath(path);
    const { rows, columns } = selectSides(inputs, { ...options, ...options.distances?.settings });
    const ofKernel = pick(options, [...KERNEL_OPTIONS, 'distances']);
    const gram = await gramMatrix(rows, { ...ofKernel, ...context, kernel, against: columns });
    const description = describe({ rows, columns, settings: gram.settings });
    const source = memorySource({ ...description, allDimensions: takesAllDimensions(options) }, gram);
    return { ...(await store(context, path, source, options)), ...gram.stats, reusedPairs: 0 };
  });
}

/** Gives `work` the source of a job, and the type of its entries. */
export async function withSource<Result>(
  context: Context,
  inputs: readonly DiagramInput[],
  options: WriteOptions,
  work: (source: TileSource, dtype: Dtype | undefined, batch: Batch) => Promise<Result>,
): Promise<Result> {
  if (options.extend === undefined) {
    const batch = await toBatch(context, inputs, options);
    const description = { ...batch.description, allDimensions: takesAllDimensions(options) };
    return work(batchSource({ ...batch, description }), options.dtype, batch);
  }
  return withStored(options.extend, async (stored) => {
    const { dtype } = stored.file.layout;
    if (dtype === 'float32' && options.dtype === 'float64') {
      throw new InputError(`cannot extend ${stored.path} in float64: its entries are float32`);
    }
    const { batch, source } = await extension(context, stored, inputs, options);
    return work(source, options.dtype ?? dtype, batch);
  });
}

export function memorySource(description: Description, matrix: Matrix): TileSource {
  return copyingSource(description, (tile) => cutBlock(matrix, tile).values);
}

export function targetOf(path: string, { description }: TileSource, dtype: Dtype = 'float64'): Target {
  return { path: outputPath(path), description, dtype: checkChoice('dtype', dtype, DTYPES) };
}

/** The file to replace, once it is known that it and its record can be written. */
function outputPath(path: string): string {
  const existing = checkWritable(path);
  if (existing && !existing.isFile()) throw new InputError(`cannot write a .npy matrix to ${path}: it is not a file`);
  // A link stays a link.
  const real = existing && realpathSync(path) !== resolve(path) ? realpathSync(path) : path;
  if (checkWritable(recordPath(real))?.size && !isRecordFile(recordPath(real))) {
    throw new InputError(
      `cannot write ${path}: its record would replace ${recordPath(real)}, which is another kind of file`,
    );
  }
  return real;
}

/** Writes a source's matrix, going on from an unfinished run of it. */
export async function store(
  context: Context,
  path: string,
  source: TileSource,
  options: StoreOptions,
): Promise<WrittenMatrix> {
  const start = performance.now();
  const { description } = source;
  const { rows, columns, symmetric } = shapeOf(description);
  const target = targetOf(path, source, options.dtype);
  let stats = cpuStats();
  let reusedPairs = distinctPairs(rows, symmetric ? undefined : columns);
  await asOnlyWriter(target.path, context.signal, async (claim) => {
    const finished = options.restart ? [] : await finishedTiles(context, target, source);
    const { needed, free } = await diskSpace(target);
    if (needed > free) {
      const hint = target.dtype === 'float64' && needed / 2 <= free ? '; float32 would fit' : '';
      throw new InputError(
        `${path} needs ${sizeInWords(needed)} of disk, and only ${sizeInWords(free)} is free${hint}`,
      );
    }
    const gaps = gapsIn(wholeOf(description), symmetric, finished);
    for (const gap of gaps) reusedPairs -= source.pairs(gap);
    const signal = AbortSignal.any([claim.lost, ...(context.signal ? [context.signal] : [])]);
    const identity = `${hostname()} ${resolve(target.path)}`;
    const onStats = (totals: PairStats): void => {
      stats = totals;
    };
    const matrix = await UnfinishedMatrix.open(target, claim, finished.length > 0);
    try {
      for await (const block of runTiles(
        { ...context, signal },
        { source, options, gaps, identity, onStats, onDoubt: () => matrix.forgetTiles() },
      )) {
        await matrix.put(block);
        options.onBlock?.(block);
      }
      await matrix.finish();
    } catch (error) {
      await matrix.suspend();
      throw error;
    }
  }).catch((error) => {
    const size = sizeInWords(bytesOf({ rows, columns, dtype: target.dtype }));
    const limit = error?.code === 'EFBIG' ? ` (it needs ${size}; see ulimit -f and the file system's limit)` : '';
    const kept = existsSync(unfinishedFolder(target.path)) ? '; the finished tiles are kept for the next run' : '';
    throw error?.syscall ? fileFault('write', path, error, limit + kept) : error;
  });
  const seconds = (performance.now() - start) / 1000;
  return { ...stats, seconds, rows, columns, settings: description.settings, reusedPairs };
}

export function sizeInWords(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ['GB', 1e9] : ['MB', 1e6];
  return `${(bytes / size).toLocaleString('en-US', { maximumSignificantDigits: 3 })} ${unit}`;
}

/** Distances that are handed in do not say how their dimensions came about. */
function takesAllDimensions({ dimensions, channels, distances }: WriteOptions): boolean | undefined {
  if (dimensions || channels) return false;
  return distances ? undefined : true;
}

/** A repair needs every entry, and for few items the sample that sets a default bandwidth is most of the job. */
function needsWholeMatrix(count: number, options: WriteOptions): boolean {
  const { repair, bandwidth, against, extend, queue, distances } = options;
  if (extend !== undefined) return false;
  if (repair !== undefined && queue !== undefined) throw new InputError('a spectrum repair cannot run on a queue');
  if (repair !== undefined || distances) return true;
  return bandwidth === undefined && !against && !queue && count <= 2 * SAMPLED_ITEMS;
}
