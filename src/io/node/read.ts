import { Buffer } from 'node:buffer';
import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import process from 'node:process';
import { didYouMean } from '../../core/suggest.ts';
import { dataFilesAmong } from '../folder.ts';
import { parseMatrix, type StoredMatrix } from '../formats/matrix.ts';
import type { Item, WarningOptions } from '../item.ts';
import { checkLimit, MAX_FILE_BYTES, MAX_PIPE_BYTES } from '../limits.ts';
import type { ParseOptions } from '../options.ts';
import { type InputFile, parseFiles } from '../parse.ts';
import { parseTable, type Table, type TableOptions } from '../table/table.ts';
import { fileFault } from './errors.ts';

/** The diagrams or raw data in files and folders, in order. `-` is standard input. */
export function readItems(paths: string | readonly string[], options: ParseOptions = {}): Promise<Item[]> {
  async function* files(): AsyncGenerator<InputFile> {
    // All paths are checked before any is parsed.
    for (const path of [paths].flat().flatMap((given) => filesAt(given, options))) {
      yield { name: path === '-' ? 'stdin' : path, content: await readBytes(path) };
    }
  }
  return parseFiles(files(), options);
}

/** A table of targets. */
export async function readTable(path: string, options: TableOptions = {}): Promise<Table> {
  return parseTable(path, await readBytes(path), options);
}

/** A matrix in a `.npy` or CSV file. */
export async function readMatrix(path: string, options: WarningOptions = {}): Promise<StoredMatrix> {
  return parseMatrix(path, await readBytes(path), options);
}

/** A whole file, refused before it is read if it is too large. */
export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    if (path === '-') return await readStream('stdin', process.stdin);
    const stats = statSync(path);
    if (!stats.isFile()) return await readStream(path, createReadStream(path));
    checkLimit(path, stats.size, MAX_FILE_BYTES, 'bytes');
    // For a folder of small files, waiting on the thread pool takes several times as long.
    return readFileSync(path);
  } catch (error) {
    throw readFault(path, error);
  }
}

async function readStream(name: string, stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let total = 0;
  for await (const piece of stream) {
    total += piece.length;
    checkLimit(name, total, MAX_PIPE_BYTES, 'bytes');
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

function readFault(path: string, error: unknown): unknown {
  const folder = dirname(path);
  const isMistyped = (error as NodeJS.ErrnoException).code === 'ENOENT' && statSync(folder, { throwIfNoEntry: false });
  return fileFault('read', path, error, isMistyped ? didYouMean(basename(path), readdirSync(folder)) : '');
}

/**
 * The data files of a folder and its subfolders, in natural order: 2 before 10.
 * `except` is a table of targets that may lie among them.
 */
export function filesAt(path: string, options: WarningOptions, except?: string): string[] {
  let names: string[];
  try {
    if (path === '-' || !statSync(path).isDirectory()) return [path];
    names = namesUnder(path).filter((name) => resolve(path, name) !== (except && resolve(except)));
  } catch (error) {
    throw readFault(path, error);
  }
  return dataFilesAmong(path, names, options).map((name) => join(path, name));
}

/** A folder that is not entered ends in a slash: a link, which may form a loop, or an unfinished matrix. */
function namesUnder(root: string, folder = '', order = new Intl.Collator('en', { numeric: true })): string[] {
  const entries = readdirSync(join(root, folder), { withFileTypes: true }).filter(
    ({ name }) => !/^(\.|~\$)/.test(name),
  );
  return entries
    .sort((a, b) => order.compare(a.name, b.name))
    .flatMap((entry) => {
      const name = join(folder, entry.name);
      if (entry.isDirectory())
        return /\.partial$|^node_modules$/.test(entry.name) ? `${name}/` : namesUnder(root, name, order);
      return entry.isSymbolicLink() && statSync(join(root, name), { throwIfNoEntry: false })?.isDirectory()
        ? `${name}/`
        : name;
    });
}
