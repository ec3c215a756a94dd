// Reads files with the formats that recognise them.
import { InputError } from '../core/errors.ts';
import type { Reading } from '../core/reading.ts';
import { DataFile, type FileContent } from './file.ts';
import type { FileFormat } from './formats/format.ts';
import { unpack } from './formats/gzip.ts';
import { formatOf, rowsOf } from './formats/index.ts';
import { graphFolder, graphFolderOf } from './formats/tu-folder.ts';
import { type Item, type ItemOrigin, warn } from './item.ts';
import { type ItemFile, withUniqueNames } from './names.ts';
import { itemsFromRows } from './on-demand.ts';
import { FORMAT_OPTIONS, type ParseOptions, readSettings } from './options.ts';
import { WarningList } from './warnings.ts';

export interface InputFile {
  /** The path or name, which names the file in messages, may name its items, and tells its format. */
  readonly name: string;
  readonly content: FileContent;
}

interface ParsedFile extends ItemFile {
  readonly origin: ItemOrigin;
}

/** The diagrams or raw data in one file. */
export function parseItems(fileName: string, content: FileContent, options: ParseOptions = {}): Promise<Item[]> {
  return parseFiles([{ name: fileName, content }], options);
}

/** The items of several files, in order. Repeated names are made unique, with a warning. */
export async function parseFiles(
  files: Iterable<InputFile> | AsyncIterable<InputFile>,
  options: ParseOptions = {},
): Promise<Item[]> {
  const settings = readSettings(options);
  const { given, ...reading } = settings;
  const unused = new Set(FORMAT_OPTIONS.filter((option) => given[option]));
  const warnings = new WarningList();
  const read = async (file: DataFile, format: FileFormat = formatOf(file, settings)): Promise<ParsedFile> => {
    const { name } = file;
    const items = await (format.items?.(file, settings) ?? itemsFromRows(await rowsOf(file, settings), settings));
    if (items.length === 0) throw new InputError(`${name}: the file holds no data`);
    for (const option of format.options ?? []) unused.delete(option);
    warnings.add(file);
    return {
      name,
      items,
      hasTitles: format.hasTitles,
      origin: { file: name, reading: reading as Reading, ...file.notes },
    };
  };
  // A file that may be part of a folder of graphs waits until its companions are known.
  const slots: (ParsedFile | DataFile)[] = [];
  const folders = new Map<string, Map<string, DataFile>>();
  for await (const { name, content } of files) {
    const file = new DataFile(name, await unpack(name, content));
    const [folder, part] = graphFolderOf(name);
    if (part) folders.set(folder, (folders.get(folder) ?? new Map()).set(part, file));
    slots.push(part ? file : await read(file));
  }
  const parsed: ParsedFile[] = [];
  for (const slot of slots) {
    const [folder, part] = graphFolderOf(slot.name);
    const parts = folders.get(folder);
    if (!(slot instanceof DataFile)) parsed.push(slot);
    else if (!parts?.has('A') || !parts.has('graph_indicator')) parsed.push(await read(slot));
    else if (part === 'A') parsed.push(await read(slot, graphFolder(parts)));
  }
  const origins = parsed.flatMap(({ items, origin }) => items.map(() => origin));
  warnings.give(options);
  for (const option of unused)
    warn(options, `--${flagName(option)} is ignored, since it does not apply to files of this format`);
  return withUniqueNames(parsed, options).map((item, i) =>
    Object.defineProperty(item, 'origin', { value: origins[i] }),
  );
}

function flagName(option: string): string {
  return option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
