import { InputError } from '../../core/errors.ts';
import { quote, someOf } from '../../core/faults.ts';
import { didYouMean } from '../../core/suggest.ts';
import { unpack } from '../formats/gzip.ts';
import type { Item } from '../item.ts';
import { checkLimit, MAX_COMMENT_KEYS, MAX_ITEMS } from '../limits.ts';
import { type FileContent, TextFile } from '../text.ts';
import { findHeader, forEachRecord, requireColumn } from './header.ts';
import { Lines } from './lines.ts';
import { type Delimiter, guessDelimiter, splitLine } from './rows.ts';

/** A table of text with a row for each item, as read from a file of targets. */
export interface Table {
  /** The file's name, for messages. */
  readonly source: string;
  readonly columns: readonly string[];
  /** Which of them holds the items' names. */
  readonly nameColumn: number;
  /** Cells as they were written. */
  readonly rows: readonly (readonly string[])[];
  /** The line of the file on which each row starts. */
  readonly lines?: readonly number[];
  readonly delimiter?: Delimiter;
}

export interface TableOptions {
  /** The column that holds the items' names. Default: `name`. */
  readonly nameColumn?: string;
}

/** Reads a table as a spreadsheet, pandas or R saves it. The header is the first line that has the name column. */
export async function parseTable(fileName: string, content: FileContent, options: TableOptions = {}): Promise<Table> {
  const { nameColumn = 'name' } = options;
  const file = new TextFile(fileName, await unpack(fileName, content));
  const header = findHeader(file, [nameColumn]);
  if (!header) {
    const firstLine = splitLine(new Lines(file).nextFilled() ?? '', guessDelimiter(file));
    const hint = didYouMean(nameColumn, firstLine) || `; use --name-column to choose from ${someOf(firstLine, 8)}`;
    throw new InputError(
      `${fileName}: found no header with a column ${quote(nameColumn)} and at least one more${hint}`,
    );
  }
  const { columns, delimiter } = header;
  const rows: string[][] = [];
  const lines: number[] = [];
  forEachRecord(file, header, 1, (cells, line) => {
    checkLimit(fileName, rows.push(cells), MAX_ITEMS, 'rows');
    lines.push(line);
  });
  return {
    source: fileName,
    columns,
    nameColumn: requireColumn(fileName, columns, nameColumn),
    rows,
    lines,
    delimiter,
  };
}

/** The `key=value` pairs on the comment lines of extended XYZ, as a table. Undefined if no item has any. */
export function tableOfProperties(items: readonly Pick<Item, 'name' | 'properties'>[]): Table | undefined {
  const source = 'the xyz comment line';
  const keys = [...new Set(items.flatMap(({ properties }) => Object.keys(properties ?? {})))].filter(
    (key) => !/^(name|properties|lattice|pbc)$/i.test(key),
  );
  if (keys.length === 0) return undefined;
  checkLimit(source, keys.length, MAX_COMMENT_KEYS, 'different keys');
  return {
    source,
    columns: ['name', ...keys],
    nameColumn: 0,
    rows: items.map(({ name, properties = {} }) => [
      name,
      ...keys.map((key) => (Object.hasOwn(properties, key) ? properties[key] : '')),
    ]),
  };
}
