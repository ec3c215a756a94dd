import { checkOptions } from '../../core/options.ts';
import { DataFile, type FileContent } from '../file.ts';
import { unpack } from '../formats/gzip.ts';
import type { Item, WarningOptions } from '../item.ts';
import { checkLimit, MAX_COMMENT_KEYS } from '../limits.ts';
import type { Delimiter } from '../options.ts';

/** A table of text with a row for each item, as read from a file of targets. */
export interface Table {
  /** The file's name, for messages. */
  readonly source: string;
  /** The headings, or with no header the numbers from 1. */
  readonly columns: readonly string[];
  /** Which of them holds the items' names, or -1 if the rows are in the items' order. */
  readonly nameColumn: number;
  /** Cells as they were written. */
  readonly rows: readonly (readonly string[])[];
  /** The line of the file on which each row starts. */
  readonly lines?: readonly number[];
  readonly delimiter?: Delimiter;
  /** The first row of a lone column may be the 0 with which pandas heads it. */
  readonly mayHaveHeader?: boolean;
}

export interface TableOptions extends WarningOptions {
  /** The heading or number of the column of names. Default: `name`, or a first column with no heading. */
  readonly nameColumn?: string;
  /** Makes each row's name from its cells, as in `c{size}-iso-{isomer}`. */
  readonly namePattern?: string;
  /** The rows have no names, and are in the items' order. */
  readonly inOrder?: boolean;
  /** A heading that the table has, which helps to find its header. */
  readonly target?: string;
}

/** One object of options may serve both for reading a table and for joining it. */
export const TARGET_OPTIONS = [
  'nameColumn',
  'namePattern',
  'inOrder',
  'target',
  'group',
  'covariates',
  'skipMissing',
  'onWarning',
];

/** Reads a table as a spreadsheet, pandas, R or NumPy saves it. */
export async function parseTable(fileName: string, content: FileContent, options: TableOptions = {}): Promise<Table> {
  checkOptions('reading a table', options, TARGET_OPTIONS);
  const { tableOfTargets } = await import('../targets/target-rows.ts');
  return tableOfTargets(new DataFile(fileName, await unpack(fileName, content)), options);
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
