import { InputError } from '../../core/errors.ts';
import { faultAt, someOf } from '../../core/faults.ts';
import { didYouMean } from '../../core/suggest.ts';
import { DataFile, type FileContent } from '../file.ts';
import { unpack } from '../formats/gzip.ts';
import { rowsOf } from '../formats/index.ts';
import type { Item, WarningOptions } from '../item.ts';
import { checkLimit, MAX_COMMENT_KEYS, MAX_ITEMS } from '../limits.ts';
import type { Delimiter } from '../options.ts';
import { WarningList } from '../warnings.ts';
import { findColumn, requireColumn } from './column-names.ts';
import { isWhole } from './numbers.ts';
import type { Sheet } from './sheet.ts';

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

const FIELD = /\{([^{}]+)\}/g;

/** Reads a table as a spreadsheet, pandas, R or NumPy saves it. */
export async function parseTable(fileName: string, content: FileContent, options: TableOptions = {}): Promise<Table> {
  const { nameColumn, namePattern, inOrder, target } = options;
  if ([nameColumn, namePattern, inOrder].filter(Boolean).length > 1) {
    throw new InputError('give only one of --name-column, --name-pattern and --in-order');
  }
  const fields = Array.from(namePattern?.matchAll(FIELD) ?? [], (match) => match[1]);
  if (namePattern !== undefined && fields.length === 0)
    throw new InputError('--name-pattern needs columns in braces, as in c{size}-{isomer}');
  const keys = inOrder || namePattern ? fields : [nameColumn ?? 'name'];
  const expected = [[...keys, target ?? ''], keys, [target ?? '']].map((names) =>
    names.filter((name) => name && !isWhole(name)),
  );
  const file = new DataFile(fileName, await unpack(fileName, content));
  const { Sheet } = await import('./sheet.ts');
  const sheet = new Sheet(await rowsOf(file), { expected });
  const { width, headings, delimiter } = sheet;
  checkLimit(fileName, width, MAX_ITEMS, 'columns');
  const columns = Array.from({ length: width }, (_, i) => headings?.[i] ?? `${i + 1}`);
  if (width === 1 && (!headings || isWhole(columns[0]))) columns[0] = 'target';
  const fieldColumns = new Map(fields.map((field) => [field, requireColumn(fileName, columns, field)]));
  const names = inOrder ? -1 : namePattern ? width : findNames(sheet, columns, nameColumn);
  const rows: string[][] = [];
  const lines: number[] = [];
  sheet.forEachRow({ names }, ({ cells, line }, gap) => {
    // In order, an empty row may be a missing value, and dropping it would move the later ones.
    if (inOrder && gap && width === 1 && sheet.sample[1]?.line === sheet.sample[0].line + 1) {
      rows.push(['']);
      lines.push(gap.line);
    }
    if (delimiter === ' ' && cells.length !== width)
      throw faultAt(file, line, `there are ${cells.length} cells, but other rows have ${width}`);
    while (cells.length < width) cells.push('');
    if (namePattern)
      cells[width] = namePattern.replace(FIELD, (_, field) => keyText(cells[fieldColumns.get(field) as number]));
    checkLimit(fileName, rows.push(cells), MAX_ITEMS, 'rows');
    lines.push(line);
  });
  new WarningList().add(file).give(options);
  return {
    source: fileName,
    columns: namePattern ? [...columns, namePattern] : columns,
    nameColumn: names,
    rows,
    lines,
    delimiter,
    mayHaveHeader: width === 1 && sheet.doubt !== undefined,
  };
}

/** pandas writes 60 as 60.0 in a column that has a gap. */
function keyText(cell: string): string {
  return cell.trim().replace(/^(\d+)[.,]0$/, '$1');
}

function findNames(sheet: Sheet, columns: readonly string[], nameColumn: string | undefined): number {
  const { file, headings } = sheet;
  if (nameColumn !== undefined) return requireColumn(file.name, columns, nameColumn);
  const named = findColumn(file.name, columns, 'name');
  if (columns.length > 1 && named >= 0) return named;
  if (columns.length > 1 && !headings?.[0] && /text|mixed/.test(sheet.typeOf(0))) return 0;
  const choice = columns.length > 1 ? `use --name-column or --name-pattern with ${someOf(columns, 8)}, or ` : '';
  const hint =
    (columns.length > 1 && didYouMean('name', columns)) ||
    `; ${choice}give --in-order if the rows are in the items' order`;
  throw new InputError(`${file.name}: found no header with a column "name" and at least one more${hint}`);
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
