// A matrix on its way to disk lives in the folder NAME.npy.partial, and takes its name only when it is whole.
//
//   job.json     what is being computed
//   entries      the future .npy file, which has no header until the end
//   tiles        a line for each finished tile, written only after its entries are on disk
//   record.json  the future NAME.npy.json, written just before the two renames that finish the job
//   writer-ID/   the claim of the process that is writing
import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { type FileHandle, open, readFile, stat, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Context } from '../compute/context.ts';
import type { Block, Tile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import { conflictBetween } from '../kernel/settings.ts';
import { Claim } from './claim.ts';
import { bytesOf, type Dtype, MatrixFile } from './matrix-file.ts';
import {
  checksumOf,
  type Description,
  isKernel,
  recordPath,
  recordToJson,
  settingsSchema,
  shapeOf,
  strandedRecord,
  toJson,
  unfinishedFolder,
} from './record.ts';
import { holdsTilesOf } from './reordered.ts';
import type { TileSource } from './source.ts';

/** What is to be written, and where. */
export interface Target {
  readonly path: string;
  readonly description: Description;
  readonly dtype: Dtype;
}

const FORMAT = 'topokernel-unfinished-matrix';
/** Version 2 differs only in the order of the computed bars behind its hash. */
const VERSION = 2;
const jobSchema = v.object({
  format: v.literal(FORMAT),
  version: v.picklist([1, VERSION]),
  settings: settingsSchema,
  dtype: v.string(),
  inputs: v.string(),
});
const BANDWIDTH_ROUNDING = 1e-11;
const LEAST_NORMAL_FLOAT32 = 2 ** -126;

/** The tiles that an earlier run of the same job finished. Refuses the work of any other job. */
export async function finishedTiles(context: Context, target: Target, source: TileSource): Promise<Tile[]> {
  const folder = unfinishedFolder(target.path);
  const lines =
    (await readIfPresent(join(folder, 'tiles')))?.matchAll(/^(\d+) (\d+) ([1-9]\d*) ([1-9]\d*) done$/gm) ?? [];
  const finished = [...lines].map(([, ...fields]): Tile => {
    const [row, column, rows, columns] = fields.map(Number);
    return { row, column, rows, columns };
  });
  const size = (await stat(join(folder, 'entries')).catch(() => undefined))?.size ?? 0;
  if (finished.length === 0 || size === 0) return [];
  // A copy of the folder that was cut short lists tiles that it lacks.
  const shape = shapeOf(target.description);
  const reached = finished.reduce((most, { row, column, rows, columns }) => {
    const [lastRow, end] = shape.symmetric ? [column + columns - 1, row + rows] : [row + rows - 1, column + columns];
    return Math.max(most, lastRow * shape.columns + end);
  }, 0);
  const layout = { ...shape, dtype: target.dtype };
  const entryBytes = target.dtype === 'float64' ? 8 : 4;
  const isWhole = size >= bytesOf(layout) - entryBytes * (shape.rows * shape.columns - reached);
  const holdsTheseDiagrams = async (): Promise<boolean> => {
    if (!isWhole) return false;
    const handle = await open(join(folder, 'entries'));
    return holdsTilesOf(context, folder, source, new MatrixFile(handle, layout), finished).finally(() =>
      handle.close(),
    );
  };
  const difference = await differenceFrom(target, await readIfPresent(join(folder, 'job.json')), holdsTheseDiagrams);
  if (difference) {
    throw new InputError(
      `${folder} holds unfinished work ${difference}; give --restart to discard it, or another output`,
    );
  }
  return isWhole ? finished : [];
}

/** The bytes that the job has still to take from its disk, and the bytes free there. */
export async function diskSpace({ path, description, dtype }: Target): Promise<{ needed: number; free: number }> {
  const taken = ((await stat(join(unfinishedFolder(path), 'entries')).catch(() => undefined))?.blocks ?? 0) * 512;
  const { bavail, bsize } = await statfs(dirname(path));
  return { needed: Math.max(0, bytesOf({ ...shapeOf(description), dtype }) - taken), free: bavail * bsize };
}

/** Runs `work` as the only writer of `path`. */
export function asOnlyWriter<Result>(
  path: string,
  signal: AbortSignal | undefined,
  work: (claim: Claim) => Promise<Result>,
): Promise<Result> {
  return Claim.hold(unfinishedFolder(path), path, signal, async (claim) => {
    if (strandedRecord(path)) await claim.moveOut('record.json', recordPath(path));
    return work(claim);
  });
}

/**
 * Entries and tiles are written through open files, and another job always gets new files. So a write that was under
 * way when its writer lost the claim can only put a right entry of the same job in its right place.
 */
export class UnfinishedMatrix {
  readonly #target: Target;
  readonly #claim: Claim;
  readonly #file: MatrixFile;
  readonly #tiles: FileHandle;
  #isEmpty: boolean;

  private constructor(target: Target, claim: Claim, [entries, tiles]: FileHandle[], isEmpty: boolean) {
    this.#target = target;
    this.#claim = claim;
    this.#file = new MatrixFile(entries, { ...shapeOf(target.description), dtype: target.dtype }, () => claim.check());
    this.#tiles = tiles;
    this.#isEmpty = isEmpty;
  }

  /** Opens the folder, emptied unless `resume`. */
  static async open(target: Target, claim: Claim, resume: boolean): Promise<UnfinishedMatrix> {
    const { path, description, dtype } = target;
    const folder = unfinishedFolder(path);
    const handles: FileHandle[] = [];
    try {
      if (!resume) {
        await removeFiles(claim);
        const { settings } = description;
        const job = { format: FORMAT, version: VERSION, settings, dtype, inputs: inputsHash(description) };
        await claim.create('job.json', toJson(job));
        for (const name of ['entries', 'tiles']) await claim.create(name, '');
      }
      handles.push(await open(join(folder, 'entries'), 'r+'));
      handles.push(await open(join(folder, 'tiles'), constants.O_WRONLY | constants.O_APPEND));
      claim.check();
      // An earlier result that was kept private stays so.
      const earlier = await stat(path).catch(() => undefined);
      if (earlier) await handles[0].chmod(earlier.mode);
      return new UnfinishedMatrix(target, claim, handles, !resume);
    } catch (error) {
      for (const handle of handles) await handle.close();
      throw error;
    }
  }

  async put(block: Block): Promise<void> {
    const { row, column, rows, columns } = block;
    const { description, dtype } = this.#target;
    if (dtype === 'float32') checkFitsFloat32(block.values, !isKernel(description.settings));
    await this.#file.writeBlock(block, !description.columns && row !== column);
    await this.#file.handle.datasync();
    this.#claim.check();
    // The newline first ends any line that a crash tore.
    await this.#tiles.appendFile(`\n${row} ${column} ${rows} ${columns} done`);
    this.#isEmpty = false;
  }

  /** Marks every tile as still to do, so that a resumed run trusts none of them. */
  async forgetTiles(): Promise<void> {
    this.#claim.check();
    await this.#tiles.truncate();
    await this.#tiles.datasync();
  }

  async finish(): Promise<void> {
    const { path, description } = this.#target;
    const record = recordToJson({ checksum: checksumOf(this.#file, description), ...description });
    this.#file.writeHeader();
    await this.#file.handle.sync();
    const { mode } = await this.#file.handle.stat();
    await this.#close();
    await this.#claim.create('record.json', record, mode);
    await this.#claim.moveOut('entries', path);
    await this.#claim.moveOut('record.json', recordPath(path));
    await removeFiles(this.#claim);
  }

  /** Leaves the files for a later run, if they hold any work. */
  async suspend(): Promise<void> {
    await this.#close();
    if (this.#isEmpty) await removeFiles(this.#claim);
  }

  async #close(): Promise<void> {
    await Promise.all([this.#file.handle.close(), this.#tiles.close()]);
  }
}

/** The list of tiles goes first, and the record before the entries, so that a crash leaves nothing that misleads. */
async function removeFiles(claim: Claim): Promise<void> {
  for (const name of ['tiles', 'record.json', 'entries', 'job.json']) await claim.remove(name);
}

/** A kernel's value may be as good as zero, but a distance of zero says that two diagrams are the same. */
function checkFitsFloat32(values: Float64Array, areDistances: boolean): void {
  const least = areDistances ? LEAST_NORMAL_FLOAT32 : 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size < least ? size > 0 : size < Infinity && Math.fround(size) === Infinity) {
      throw new InputError(
        `the entry ${values[i]} is too ${size < 1 ? 'small' : 'large'} for float32; store the matrix as float64`,
      );
    }
  }
}

/** Names are left out: renaming an item changes no entry. */
function inputsHash({ rows, columns }: Description): string {
  return createHash('sha256')
    .update(toJson([rows.digests, columns?.digests]))
    .digest('base64url');
}

async function differenceFrom(
  { description, dtype }: Target,
  jobText: string | undefined,
  holdsTheseDiagrams: () => Promise<boolean>,
): Promise<string | undefined> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), jobSchema), jobText);
  if (!parsed.success) return 'that is damaged or from a newer topokernel';
  const job = parsed.output;
  const hashDiffers = job.inputs !== inputsHash(description);
  if (hashDiffers && (job.version > 1 || !description.filtration)) return 'on other diagrams';
  if (job.dtype !== dtype) return `in ${job.dtype}`;
  // The inputs' hash already covers what became of essential bars, and the sign of a superlevel cap has changed.
  const [was, now] = [job.settings, description.settings].map((settings) => ({ ...settings, essential: undefined }));
  // A default bandwidth comes from distances, whose last digits may differ between versions.
  if ('bandwidth' in was && 'bandwidth' in now && Math.abs(now.bandwidth / was.bandwidth - 1) < BANDWIDTH_ROUNDING) {
    now.bandwidth = was.bandwidth;
  }
  const conflict = conflictBetween(was, now);
  if (conflict) return `with ${conflict}`;
  if (conflictBetween(now, was)) return 'with other settings';
  return hashDiffers && !(await holdsTheseDiagrams()) ? 'on other diagrams' : undefined;
}

async function readIfPresent(path: string): Promise<string | undefined> {
  return existsSync(path) ? readFile(path, 'utf8') : undefined;
}
