// Rectangles of a .npy matrix, read and written in place. Offsets are numbers, which are exact far past 4 GB.
// A tile is thousands of short transfers to the page cache, so they are synchronous: the thread pool costs more.
import { createHash } from 'node:crypto';
import { readSync, writeSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Block, Tile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { type Dtype, npyHeader } from '../io/formats/npy.ts';

export { DTYPES, type Dtype } from '../io/formats/npy.ts';

type Entries = Float64Array | Float32Array;
type Move = (fd: number, bytes: Uint8Array, offset: number, length: number, position: number) => number;

export interface MatrixLayout {
  readonly rows: number;
  readonly columns: number;
  readonly dtype: Dtype;
}

const ARRAYS = { float64: Float64Array, float32: Float32Array };
const CHECKED_PLACES = 32;
const CHECKED_ENTRIES = 512;
/** A block is written in strips this high, which stay in the cache as they are transposed. */
const STRIP_ROWS = 8;
const LONGEST_TURN_MS = 10;
/** Node refuses a single read or write of 2 GiB. */
const LONGEST_TRANSFER = 2 ** 30;

export function headerOf({ rows, columns, dtype }: MatrixLayout): Uint8Array {
  return npyHeader([rows, columns], dtype);
}

export function bytesOf(layout: MatrixLayout): number {
  return headerOf(layout).length + layout.rows * layout.columns * ARRAYS[layout.dtype].BYTES_PER_ELEMENT;
}

export class MatrixFile {
  readonly handle: FileHandle;
  readonly layout: MatrixLayout;
  readonly #start: number;
  readonly #beforeWrite: () => void;

  /** `beforeWrite` can stop a write by throwing, and is called every few rows. */
  constructor(handle: FileHandle, layout: MatrixLayout, beforeWrite: () => void = () => {}) {
    this.#beforeWrite = beforeWrite;
    this.handle = handle;
    this.layout = layout;
    this.#start = headerOf(layout).length;
  }

  /** Where an entry starts in the file. */
  offsetOf(row: number, column: number): number {
    return this.#start + (row * this.layout.columns + column) * ARRAYS[this.layout.dtype].BYTES_PER_ELEMENT;
  }

  readTile(tile: Tile): Float64Array {
    const entries = this.newRun(tile.rows * tile.columns);
    this.#transferTile(readSync, tile, entries);
    return entries instanceof Float64Array ? entries : new Float64Array(entries);
  }

  /** Fills `entries` with those that follow one another in the file from the given place. */
  readRun(row: number, column: number, entries: Entries): void {
    this.#transfer(readSync, entries, this.offsetOf(row, column));
  }

  newRun(length: number): Entries {
    return new ARRAYS[this.layout.dtype](length);
  }

  /** Writes a block, and its mirror image if asked. It pauses often, so that this thread goes on feeding workers. */
  async writeBlock(block: Block, mirrored: boolean): Promise<void> {
    const { row, column, rows, columns, values } = block;
    const strip = this.newRun(STRIP_ROWS * Math.max(rows, columns));
    let lastPause = performance.now();
    const writeStrip = async (tile: Tile): Promise<void> => {
      this.#beforeWrite();
      this.#transferTile(writeSync, tile, strip.subarray(0, tile.rows * tile.columns));
      if (performance.now() - lastPause < LONGEST_TURN_MS) return;
      await setImmediate();
      lastPause = performance.now();
    };
    for (let top = 0; top < rows; top += STRIP_ROWS) {
      const height = Math.min(STRIP_ROWS, rows - top);
      strip.set(values.subarray(top * columns, (top + height) * columns));
      await writeStrip({ row: row + top, column, rows: height, columns });
    }
    for (let left = 0; mirrored && left < columns; left += STRIP_ROWS) {
      const width = Math.min(STRIP_ROWS, columns - left);
      transposeInto(strip, block, left, width);
      await writeStrip({ row: column + left, column: row, rows: width, columns: rows });
    }
  }

  writeHeader(): void {
    this.#beforeWrite();
    this.#transfer(writeSync, headerOf(this.layout), 0);
  }

  /** A hash of entries from all over the file, and of `tiles`. Stored records hold it, so the recipe must never change. */
  checksum(tiles: readonly Tile[]): string {
    const total = this.layout.rows * this.layout.columns;
    const run = this.newRun(Math.min(total, CHECKED_ENTRIES));
    const hash = createHash('sha256');
    for (let i = 0; i < CHECKED_PLACES; i++) {
      this.readRun(0, Math.floor((i * (total - run.length)) / (CHECKED_PLACES - 1)), run);
      hash.update(run);
    }
    for (const tile of tiles) hash.update(this.readTile(tile));
    return hash.digest('base64url');
  }

  #transferTile(move: Move, { row, column, rows, columns }: Tile, entries: Entries): void {
    const length = columns === this.layout.columns ? rows * columns : columns;
    for (let i = 0; i * length < entries.length; i++) {
      this.#transfer(move, entries.subarray(i * length, (i + 1) * length), this.offsetOf(row + i, column));
    }
  }

  /** One call may move only some of the bytes, as a write does when the disk fills. */
  #transfer(move: Move, data: ArrayBufferView, position: number): void {
    for (let moved = 0; moved < data.byteLength; ) {
      const length = Math.min(data.byteLength - moved, LONGEST_TRANSFER);
      const bytes = new Uint8Array(data.buffer, data.byteOffset + moved, length);
      const count = move(this.handle.fd, bytes, 0, length, position + moved);
      if (count === 0) throw new InputError('a stored matrix ended before its last entry');
      moved += count;
    }
  }
}

/** The entries at the given stored rows and columns. An index of -1 leaves zeros. */
export function gather(file: MatrixFile, rows: ArrayLike<number>, columns: ArrayLike<number>): Matrix {
  const matrix = zeroMatrix(rows.length, columns.length);
  const known = Int32Array.from(columns)
    .filter((column) => column >= 0)
    .sort();
  if (known.length === 0) return matrix;
  const first = known[0];
  const run = file.newRun(known[known.length - 1] - first + 1);
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] < 0) continue;
    file.readRun(rows[i], first, run);
    for (let j = 0; j < columns.length; j++) {
      if (columns[j] >= 0) matrix.values[i * columns.length + j] = run[columns[j] - first];
    }
  }
  return matrix;
}

/** Makes `width` columns of a block the rows of `strip`. */
function transposeInto(strip: Entries, { rows, columns, values }: Block, left: number, width: number): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < width; j++) strip[j * rows + i] = values[i * columns + left + j];
  }
}
