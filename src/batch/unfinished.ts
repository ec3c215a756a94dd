// A matrix on its way to disk lives in the folder NAME.npy.partial, and takes its name only when it is whole.
//
//   job.json     what is being computed
//   entries      the future .npy file, which has no header until the end
//   tiles        a line for each finished tile, written only after its entries are on disk
//   record.json  the future NAME.npy.json, written just before the two renames that finish the job
import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { appendFile, mkdir, open, readFile, rename, rm, rmdir, stat, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Block, Tile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import { conflictBetween } from '../kernel/settings.ts';
import { bytesOf, type Dtype, MatrixFile } from './matrix-file.ts';
import {
  type Description,
  recordPath,
  recordToJson,
  settingsSchema,
  shapeOf,
  strandedRecord,
  toJson,
  unfinishedFolder,
} from './record.ts';

/** What is to be written, and where. */
export interface Target {
  readonly path: string;
  readonly description: Description;
  readonly dtype: Dtype;
}

const FORMAT = 'topokernel-unfinished-matrix';
const jobSchema = v.object({
  format: v.literal(FORMAT),
  version: v.literal(1),
  settings: settingsSchema,
  dtype: v.string(),
  inputs: v.string(),
});
/** A lock whose owner was killed is free again after this long. */
const STALE_LOCK_MS = 4000;

/** The tiles that an earlier run of the same job finished. Refuses the work of any other job. */
export async function finishedTiles(target: Target): Promise<Tile[]> {
  const folder = unfinishedFolder(target.path);
  const lines =
    (await readIfPresent(join(folder, 'tiles')))?.matchAll(/^(\d+) (\d+) ([1-9]\d*) ([1-9]\d*) done$/gm) ?? [];
  const finished = [...lines].map(([, ...fields]): Tile => {
    const [row, column, rows, columns] = fields.map(Number);
    return { row, column, rows, columns };
  });
  const size = (await stat(join(folder, 'entries')).catch(() => undefined))?.size ?? 0;
  if (finished.length === 0 || size === 0) return [];
  const difference = differenceFrom(target, await readIfPresent(join(folder, 'job.json')));
  if (difference) {
    throw new InputError(
      `${folder} holds unfinished work ${difference}; give --restart to discard it, or another output`,
    );
  }
  // A copy of the folder that was cut short lists tiles that it lacks.
  const shape = shapeOf(target.description);
  const reached = finished.reduce((most, { row, column, rows, columns }) => {
    const [lastRow, end] = shape.symmetric ? [column + columns - 1, row + rows] : [row + rows - 1, column + columns];
    return Math.max(most, lastRow * shape.columns + end);
  }, 0);
  const layout = { ...shape, dtype: target.dtype };
  const entryBytes = target.dtype === 'float64' ? 8 : 4;
  return size < bytesOf(layout) - entryBytes * (shape.rows * shape.columns - reached) ? [] : finished;
}

/** The bytes that the job has still to take from its disk, and the bytes free there. */
export async function diskSpace({ path, description, dtype }: Target): Promise<{ needed: number; free: number }> {
  const taken = ((await stat(join(unfinishedFolder(path), 'entries')).catch(() => undefined))?.blocks ?? 0) * 512;
  const { bavail, bsize } = await statfs(dirname(path));
  return { needed: Math.max(0, bytesOf({ ...shapeOf(description), dtype }) - taken), free: bavail * bsize };
}

/** Runs `work` as the only writer of `path`. The signal fires if the lock is lost. */
export async function withLock<Result>(path: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const { lock } = (await import('proper-lockfile')).default;
  const lost = new AbortController();
  const release = await lock(path, {
    realpath: false,
    stale: STALE_LOCK_MS,
    update: 1000,
    retries: { retries: (STALE_LOCK_MS + 2000) / 250, minTimeout: 250, factor: 1 },
    onCompromised: () => lost.abort(new InputError(`another process took over the writing of ${path}`)),
  }).catch((error) => {
    throw error.code === 'ELOCKED' ? new InputError(`another process is writing ${path}`) : error;
  });
  try {
    const stranded = strandedRecord(path);
    if (stranded) await rename(stranded, recordPath(path));
    return await work(lost.signal);
  } finally {
    if (!lost.signal.aborted) await release();
  }
}

export class UnfinishedMatrix {
  readonly #target: Target;
  readonly #file: MatrixFile;
  #isEmpty: boolean;

  private constructor(target: Target, file: MatrixFile, isEmpty: boolean) {
    this.#target = target;
    this.#file = file;
    this.#isEmpty = isEmpty;
  }

  /** Opens the folder, emptied unless `resume`. The caller holds the lock. */
  static async open(target: Target, resume: boolean): Promise<UnfinishedMatrix> {
    const { path, description, dtype } = target;
    const folder = unfinishedFolder(path);
    if (!resume) {
      await removeFolder(folder);
      await mkdir(folder, { recursive: true });
      const job = {
        format: FORMAT,
        version: 1,
        settings: description.settings,
        dtype,
        inputs: inputsHash(description),
      };
      await writeFile(join(folder, 'job.json'), toJson(job), { flush: true });
    }
    const handle = await open(join(folder, 'entries'), constants.O_RDWR | constants.O_CREAT);
    // An earlier result that was kept private stays so.
    const earlier = await stat(path).catch(() => undefined);
    if (earlier) await handle.chmod(earlier.mode);
    return new UnfinishedMatrix(target, new MatrixFile(handle, { ...shapeOf(description), dtype }), !resume);
  }

  async put(block: Block): Promise<void> {
    const { row, column, rows, columns } = block;
    await this.#file.writeBlock(block, !this.#target.description.columns && row !== column);
    await this.#file.handle.datasync();
    // The newline first ends any line that a crash tore.
    await appendFile(this.#inFolder('tiles'), `\n${row} ${column} ${rows} ${columns} done`);
    this.#isEmpty = false;
  }

  async finish(): Promise<void> {
    const { path, description } = this.#target;
    const record = recordToJson({ checksum: this.#file.checksum(), ...description });
    this.#file.writeHeader();
    await this.#file.handle.sync();
    const { mode } = await this.#file.handle.stat();
    await this.#file.handle.close();
    await writeFile(this.#inFolder('record.json'), record, { flush: true, mode });
    await rename(this.#inFolder('entries'), path);
    await rename(this.#inFolder('record.json'), recordPath(path));
    await removeFolder(unfinishedFolder(path));
  }

  /** Leaves the folder for a later run, if it holds any work or is now another process's. */
  async suspend(lockLost: boolean): Promise<void> {
    await this.#file.handle.close();
    if (this.#isEmpty && !lockLost) await removeFolder(unfinishedFolder(this.#target.path));
  }

  #inFolder(name: string): string {
    return join(unfinishedFolder(this.#target.path), name);
  }
}

/** Removes our own files, the list of tiles first, and then the folder unless it holds someone else's. */
async function removeFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  for (const name of ['tiles', 'record.json', 'entries', 'job.json']) await rm(join(folder, name), { force: true });
  await rmdir(folder).catch(() => {});
}

/** Names are left out: renaming an item changes no entry. */
function inputsHash({ rows, columns }: Description): string {
  return createHash('sha256')
    .update(toJson([rows.digests, columns?.digests]))
    .digest('base64url');
}

function differenceFrom({ description, dtype }: Target, jobText: string | undefined): string | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), jobSchema), jobText);
  if (!parsed.success) return 'that is damaged or from a newer topokernel';
  const job = parsed.output;
  if (job.inputs !== inputsHash(description)) return 'on other diagrams';
  if (job.dtype !== dtype) return `in ${job.dtype}`;
  const conflict = conflictBetween(job.settings, description.settings);
  if (conflict) return `with ${conflict}`;
  return conflictBetween(description.settings, job.settings) && 'with other settings';
}

async function readIfPresent(path: string): Promise<string | undefined> {
  return existsSync(path) ? readFile(path, 'utf8') : undefined;
}
