import { accessSync, constants, realpathSync, type Stats, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { InputError } from '../../core/errors.ts';
import type { Content } from '../table/csv.ts';
import { fileFault } from './errors.ts';

/** Throws now what `writeOutput` would throw for this path after the work is done. */
export function checkWritable(path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() || /(^|[/\\])$/.test(path)) throw new InputError(`cannot write ${path}: it is a folder`);
    if (stats) accessSync(path, constants.W_OK);
    if (!stats || stats.isFile()) accessSync(dirname(stats ? realpathSync(path) : path), constants.W_OK);
    return stats;
  } catch (error) {
    throw fileFault('write', path, error);
  }
}

/**
 * Writes a file whole or not at all: an existing one is replaced only once the new one is on disk. A name that ends
 * in `.gz` is gzipped.
 */
export async function writeOutput(path: string, content: Content | string | Uint8Array): Promise<void> {
  const stats = checkWritable(path);
  const writePieces = async (file: string): Promise<void> =>
    writeFile(file, /\.gz$/i.test(path) ? await gzipped(content) : content);
  try {
    // Renaming onto a pipe or a device would replace it.
    if (stats && !stats.isFile()) return await writePieces(path);
    const { default: writeFileAtomic } = await import('write-file-atomic');
    // The library's own single write() holds everything in memory and misses a short write to a full disk.
    await writeFileAtomic(path, '', { tmpfileCreated: writePieces });
  } catch (error) {
    throw fileFault('write', path, error);
  }
}

async function gzipped(content: Content | string | Uint8Array): Promise<Readable> {
  const { createGzip } = await import('node:zlib');
  // The returned stream fails if the source does, so the callback has nothing to add.
  return pipeline(Readable.from(content instanceof Uint8Array ? [content] : content), createGzip(), () => {});
}
