import type { DataFile } from '../file.ts';
import type { Item } from '../item.ts';
import type { FORMAT_OPTIONS, ReadSettings } from '../options.ts';
import type { RowSource } from '../table/rows.ts';

/** All there is to know of a format that is read. A new one is a file here and a line in `index.ts`. */
export interface FileFormat {
  /** Files with these extensions are read from a folder. */
  readonly extensions: readonly string[];
  /** The reading options that it takes, besides those that say what its numbers mean. */
  readonly options?: readonly (typeof FORMAT_OPTIONS)[number][];
  /** Whether its items' own names may be titles that repeat, so that the file's name is then better. */
  readonly hasTitles?: boolean;
  /** Default: the file has one of `extensions`. */
  recognises?(file: DataFile, settings: ReadSettings): boolean;
  /** For a format that can hold a table, of data or of targets. */
  rows?(file: DataFile, settings: ReadSettings): RowSource | Promise<RowSource>;
  /** Default: the items of its `rows`. */
  items?(file: DataFile, settings: ReadSettings): Item[] | Promise<Item[]>;
}
