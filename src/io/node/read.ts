import { Buffer } from 'node:buffer';
import { createReadStream, type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import process from 'node:process';
import { InputError } from '../../core/errors.ts';
import { someOf } from '../../core/faults.ts';
import { didYouMean } from '../../core/suggest.ts';
import { extensionOf, isDataFile, isMoleculeFile } from '../file-names.ts';
import { parseMatrix, type StoredMatrix } from '../formats/matrix.ts';
import { type Item, type ParseOptions, warn } from '../item.ts';
import { checkLimit, MAX_FILE_BYTES, MAX_PIPE_BYTES } from '../limits.ts';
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
export async function readMatrix(path: string): Promise<StoredMatrix> {
  return parseMatrix(path, await readBytes(path));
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

/** A folder gives its molecules if it has any, else its data files, in natural order: 2 before 10. */
export function filesAt(path: string, options: Pick<ParseOptions, 'onWarning'>): string[] {
  let entries: Dirent[];
  try {
    if (path === '-' || !statSync(path).isDirectory()) return [path];
    entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  } catch (error) {
    throw readFault(path, error);
  }
  const names = entries.map(({ name }) => name).sort(new Intl.Collator('en', { numeric: true }).compare);
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  // A matrix that we stored has its record beside it.
  const matrices = names
    .filter((name) => name.endsWith('.npy.json'))
    .flatMap((name) => [name, basename(name, '.json')]);
  const notData = new Set([...folders, ...matrices]);
  const hasMolecules = names.some(isMoleculeFile);
  const isData = (name: string): boolean =>
    (hasMolecules ? isMoleculeFile(name) : isDataFile(name) || extensionOf(name) === '') &&
    !/^(readme|licen[cs]e|copying)\b/i.test(name) &&
    !notData.has(name);
  const data = new Set(names.filter(isData));
  if (data.size === 0) throw new InputError(`${path}: the folder has no data files directly in it`);
  const others = names.filter((name) => !data.has(name));
  if (others.length > 0) warn(options, `${path}: passed over ${someOf(others)}`);
  return [...data].map((name) => join(path, name));
}
