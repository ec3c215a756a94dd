// Chooses the reader for a file.
import { checkChoice, InputError } from '../core/errors.ts';
import { BarCollector } from './bars.ts';
import { extensionOf, isMoleculeFile, stemOf } from './file-names.ts';
import { diagramsFromJson, isStoredDiagrams } from './formats/diagram-json.ts';
import { diagramFromBlock, isRipserOutput, parseRipserOutput } from './formats/diagram-peers.ts';
import { parseDiagramTable } from './formats/diagram-table.ts';
import { unpack } from './formats/gzip.ts';
import { parseJson } from './formats/json.ts';
import { isNpy, parseNpy } from './formats/npy.ts';
import { parseXyz, startsWithAtomCount } from './formats/xyz.ts';
import { INPUT_KINDS, type Item, numberedName, type ParseOptions, warn } from './item.ts';
import { type ItemFile, withUniqueNames } from './names.ts';
import { blockFromArray, blockFromJson, type NumberBlock, unstack } from './number-block.ts';
import { evenRows, type RawKind, samplesFromBlock } from './samples.ts';
import { findHeader } from './table/header.ts';
import { parseNumberTable } from './table/number-table.ts';
import { type FileContent, TextFile } from './text.ts';

const OTHER_FORMAT = /^(pdb|cif|sdf|mol2?|npz|zip|xlsx?|ods|png|jpe?g|tiff?|pkl|h5|mat|rds|parquet)$/;

export interface InputFile {
  /** The path or name, which names the file in messages, may name its items, and tells `.xyz` from other text. */
  readonly name: string;
  readonly content: FileContent;
}

/** The diagrams or raw data in one file. */
export function parseItems(fileName: string, content: FileContent, options: ParseOptions = {}): Promise<Item[]> {
  return parseFiles([{ name: fileName, content }], options);
}

/** The items of several files, in order. Repeated names are made unique, with a warning. */
export async function parseFiles(
  files: Iterable<InputFile> | AsyncIterable<InputFile>,
  { like, onWarning, ...given }: ParseOptions = {},
): Promise<Item[]> {
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  const reading = { ...like, ...Object.fromEntries(chosen) };
  const options: ParseOptions = { ...reading, onWarning };
  if (options.input !== undefined) checkChoice('input', options.input, INPUT_KINDS);
  const parsed: ItemFile[] = [];
  for await (const { name, content } of files) {
    const items = parseContent(name, await unpack(name, content), options);
    if (items.length === 0) throw new InputError(`${name}: the file holds no data`);
    parsed.push({ name, items, isXyz: isXyz(name, options) });
  }
  return withUniqueNames(parsed, options).map((item) => Object.defineProperty(item, 'origin', { value: { reading } }));
}

function parseContent(name: string, content: Uint8Array | string, options: ParseOptions): Item[] {
  if (isNpy(content)) {
    const block = blockFromArray(name, stemOf(name), parseNpy(name, content));
    if (isRaw(options)) return samplesFromBlock(block, rawKind(name, options), options);
    return (block.shape.length === 3 ? unstack(block) : [block]).map((part) => diagramFromBlock(part, true));
  }
  const extension = extensionOf(name);
  if (extension === 'npy') throw new InputError(`${name}: this is not a whole .npy file`);
  if (OTHER_FORMAT.test(extension)) {
    throw new InputError(`${name}: .${extension} files are not read; convert it to .xyz, .csv or .npy`);
  }
  const file = new TextFile(name, content);
  if (isXyz(name, options)) {
    return startsWithAtomCount(file) ? parseXyz(file, options) : parseRawTable(file, 'points', options);
  }
  if (extension === 'json' || /^\s*[[{]\s*["[\]{\d-]/.test(file.head)) return itemsFromJson(file, options);
  // These say what they are, so they may be mixed with raw files.
  if (isRipserOutput(file)) return [parseRipserOutput(file, options)];
  const header = findHeader(file, ['birth', 'death']);
  if (header && !options.columns) return parseDiagramTable(file, header, options);
  if (isRaw(options) && extension !== 'pers') return parseRawTable(file, rawKind(name, options), options);
  const blocks = parseNumberTable(file, options);
  if (blocks.length > 0) return blocks.map((block) => diagramFromBlock(evenRows(block), false));
  // Hera and GUDHI write an empty diagram as an empty file, but an empty CSV file is a failed export.
  if (extension === 'csv')
    throw new InputError(`${name}: the file is empty; an empty diagram has the header birth,death`);
  warn(options, `${name} has no bars, and is read as an empty diagram`);
  return [{ name: stemOf(name), bars: new BarCollector().bars() }];
}

function isXyz(fileName: string, { input }: ParseOptions): boolean {
  return input === 'xyz' || isMoleculeFile(fileName);
}

function isRaw({ input, raw, filtration, window }: ParseOptions): boolean {
  return input === undefined ? Boolean(raw || filtration || window) : input !== 'diagrams';
}

function rawKind(fileName: string, { input, filtration, window }: ParseOptions): RawKind | undefined {
  if (input !== undefined && input !== 'diagrams' && input !== 'xyz') return input;
  if (filtration === 'cubical') return 'image';
  if (filtration === 'sublevel' || window) return 'series';
  return /\.lower_distance_matrix\b/.test(fileName) ? 'lower-distance' : undefined;
}

function parseRawTable(file: TextFile, kind: RawKind | undefined, options: ParseOptions): Item[] {
  return parseNumberTable(file, options).flatMap((block) => samplesFromBlock(block, kind, options));
}

function itemsFromJson(file: TextFile, options: ParseOptions): Item[] {
  const json = parseJson(file);
  if (!isRaw(options) || isStoredDiagrams(json)) return diagramsFromJson(file.name, json);
  const kind = rawKind(file.name, options);
  const stem = stemOf(file.name);
  // The items of a list may differ in size, which one array cannot.
  const isList = Array.isArray(json) && (options.stack || (kind !== 'image' && Array.isArray(json[0]?.[0])));
  const blocks: NumberBlock[] = isList
    ? json.map((part, i) => blockFromJson(`${file.name}, item ${i + 1}`, numberedName(stem, i, json.length), part))
    : [blockFromJson(file.name, stem, json)];
  return blocks.flatMap((block) => samplesFromBlock(block, kind, { ...options, stack: false }));
}
