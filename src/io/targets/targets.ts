// Joins a table to items by name, or in order where the user asked for that.
import { InputError } from '../../core/errors.ts';
import { quote, someOf } from '../../core/faults.ts';
import { checkOptions } from '../../core/options.ts';
import { didYouMean, fold, nearTwins } from '../../core/suggest.ts';
import { stemOf, withoutExtension } from '../file-names.ts';
import { isDataFile } from '../formats/index.ts';
import { type ItemNotes, warn } from '../item.ts';
import { requireColumn } from '../table/column-names.ts';
import { textOf } from '../table/csv.ts';
import { isMissing, isNumber, NumberReader } from '../table/numbers.ts';
import { TARGET_OPTIONS, type Table, tableOfProperties } from '../table/table.ts';

export interface TargetOptions {
  /** The column to predict. Without it, `targets` is empty. */
  readonly target?: string;
  /** A column of class labels. */
  readonly group?: string;
  /** Columns of numbers. */
  readonly covariates?: readonly string[];
  /** Leave out items that have no row or an empty cell, with a warning, instead of refusing them. */
  readonly skipMissing?: boolean;
  /** Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

/** Lists with an entry for each of `items`. */
export interface Joined<Named> {
  readonly items: Named[];
  /** Numbers if the column holds numbers, else class labels. */
  readonly targets: number[] | string[];
  readonly groups?: string[];
  readonly covariates?: Record<string, number[]>;
}

type NamedItem = { readonly name: string } & ItemNotes;

const NUMBER_WITH_UNIT = /^([$€£] ?[-+]?[\d.,]+|[-+]?\d+[.,]\d+ ?[^\d\s.,]+|[-+]?\d+ ?%)$/;

/** Looks up each item's row. With no table, the keys of extended XYZ comment lines are the columns. */
export function joinTargets<Named extends NamedItem>(
  allItems: readonly Named[],
  givenTable: Table | undefined,
  options: TargetOptions,
): Joined<Named> {
  checkOptions('joinTargets', options, TARGET_OPTIONS);
  const table = givenTable ?? tableOfProperties(allItems);
  if (!table) throw new InputError('there are no targets: give a table with --targets, or keys in extended XYZ');
  const columnOf = (name: string): number => requireColumn(table.source, table.columns, name);
  const target = options.target === undefined ? undefined : columnOf(options.target);
  const group = options.group === undefined ? undefined : columnOf(options.group);
  const covariates = options.covariates?.map(columnOf) ?? [];
  const used = [target, group, ...covariates].filter((column) => column !== undefined);

  const repeated: string[] = [];
  const rowOf = rowFinder(table, used, (name) => repeated.push(name));
  const allRows = table.nameColumn < 0 ? rowsInOrder(table, allItems.length) : allItems.map(rowOf);
  if (repeated.length > 0) warn(options, `${table.source} repeats the rows of ${someOf(repeated)}, with equal values`);
  const lacks = (row: number): number | undefined => used.find((column) => isAbsent(table.rows[row][column]));
  const isComplete = allRows.map((row) => row >= 0 && lacks(row) === undefined);
  const incomplete = allItems.filter((_, i) => !isComplete[i]).map(({ name }) => name);
  if (incomplete.length > 0) {
    if (!options.skipMissing || incomplete.length === allItems.length) {
      const row = allRows[isComplete.indexOf(false)];
      throw missingFault(table, incomplete, row, row < 0 ? undefined : lacks(row), allRows);
    }
    warn(
      options,
      `left out ${incomplete.length} of ${allItems.length} items for missing values: ${someOf(incomplete)}`,
    );
  }
  const items = allItems.filter((_, i) => isComplete[i]);
  const rows = allRows.filter((_, i) => isComplete[i]);
  checkRowsDiffer(table, items, rows);
  const numbers = (column: number): number[] => numbersIn(table, column, rows);
  const labels = (column: number): string[] => labelsIn(table, column, rows, options);
  const areClasses =
    !givenTable && target !== undefined && items.every(({ classKeys }) => classKeys?.includes(table.columns[target]));
  return {
    items,
    targets:
      target === undefined ? [] : !areClasses && holdsNumbers(table, target, rows) ? numbers(target) : labels(target),
    ...(group !== undefined && { groups: labels(group) }),
    ...(options.covariates && {
      covariates: Object.fromEntries(covariates.map((column) => [table.columns[column], numbers(column)])),
    }),
  };
}

/** `none` and `-` can be classes, but not the marks that programs write for a missing value. */
function isAbsent(cell: string): boolean {
  return isMissing(cell) && !/^\s*(none|-|Na)\s*$/.test(cell);
}

function placeOf({ source, lines }: Table, row: number): string {
  return lines ? `${source}, line ${lines[row]}` : source;
}

function nameIn(table: Table, row: number): string {
  return table.nameColumn < 0 ? `row ${row + 1}` : textOf(table.rows[row][table.nameColumn]);
}

function rowsInOrder({ source, rows, mayHaveHeader }: Table, count: number): number[] {
  const first = mayHaveHeader && rows.length === count + 1 ? 1 : 0;
  if (rows.length === first + count) return Array.from({ length: count }, (_, i) => first + i);
  const hint = rows.length === count + 1 ? '; if the first row is a header, give it a word' : '';
  throw new InputError(`${source} has ${rows.length} rows, but there are ${count} items to match in order${hint}`);
}

/** Finds an item's row by its exact name; failing that, whatever the case and spacing; then by its file's name. */
function rowFinder(
  table: Table,
  used: readonly number[],
  onRepeat: (name: string) => void,
): (item: NamedItem) => number {
  const index = (key: (name: string) => string): Map<string, number[]> => {
    const rows = new Map<string, number[]>();
    for (let row = 0; row < table.rows.length; row++) {
      const name = key(nameIn(table, row));
      const same = rows.get(name);
      if (same) same.push(row);
      else rows.set(name, [row]);
    }
    return rows;
  };
  const exact = index((name) => name);
  let loose: Map<string, number[]>[] | undefined;
  const lookUp = ({ name, alias, origin }: NamedItem): number[] | undefined => {
    if (exact.has(name)) return exact.get(name);
    const path = (cell: string): string =>
      fold(isDataFile(cell) ? withoutExtension(cell) : cell)
        .replaceAll('\\', '/')
        .replace(/^\.\//, '');
    loose ??= [index(fold), index(path), index((cell) => fold(isDataFile(cell) ? stemOf(cell) : cell))];
    const [byName, byPath, byStem] = loose;
    // An item that stands for its file answers to the ends of the file's path, the longest first.
    const file =
      origin && [name, alias].some((own) => own && stemOf(`${own}.x`) === stemOf(origin.file))
        ? path(withoutExtension(origin.file)).split('/')
        : [];
    const byEnd = file.map((_, i) => byPath.get(file.slice(i).join('/'))).find(Boolean);
    const byAlias =
      alias === undefined ? undefined : (exact.get(alias) ?? byName.get(fold(alias)) ?? byStem.get(fold(alias)));
    return byName.get(fold(name)) ?? byEnd ?? byStem.get(fold(name)) ?? byAlias;
  };
  return (item) => {
    const { name } = item;
    const [first, ...others] = lookUp(item) ?? [-1];
    const other = others.find((row) =>
      used.some((column) => table.rows[row][column].trim() !== table.rows[first][column].trim()),
    );
    if (others.length > 0) onRepeat(name);
    if (other === undefined) return first;
    const earlier = table.lines ? `on line ${table.lines[first]}` : 'above';
    throw new InputError(`${placeOf(table, other)}: ${quote(name)} is also ${earlier}, with other values`);
  };
}

function missingFault(
  table: Table,
  names: readonly string[],
  row: number,
  column: number | undefined,
  matchedRows: readonly number[],
): InputError {
  const more = names.length > 1 ? ` (${names.length} items lack values)` : '';
  const remedy = names.length < matchedRows.length ? '; --skip-missing leaves out such items' : '';
  if (column !== undefined) {
    return new InputError(`${placeOf(table, row)}: ${quote(names[0])} has no ${table.columns[column]}${more}${remedy}`);
  }
  const matched = new Set(matchedRows);
  const unmatched = table.rows.flatMap((_, other) => (matched.has(other) ? [] : [nameIn(table, other)]));
  return new InputError(
    `${table.source} has no row for ${quote(names[0])}${more}${remedy}${didYouMean(names[0], unmatched)}`,
  );
}

function checkRowsDiffer(table: Table, items: readonly NamedItem[], rows: readonly number[]): void {
  const owners = new Map<number, string>();
  for (const [i, { name }] of items.entries()) {
    const owner = owners.get(rows[i]) ?? name;
    if (owner !== name) {
      throw new InputError(`${placeOf(table, rows[i])}: this row matches both ${quote(owner)} and ${quote(name)}`);
    }
    owners.set(rows[i], name);
  }
}

/** A column that is mostly numbers is numbers, so that a typing slip in it is an error and not a class. */
function holdsNumbers(table: Table, column: number, rows: readonly number[]): boolean {
  const cells = rows.map((row) => textOf(table.rows[row][column]));
  return 2 * cells.filter((cell) => isNumber(cell) || NUMBER_WITH_UNIT.test(cell)).length >= cells.length;
}

function numbersIn(table: Table, column: number, rows: readonly number[]): number[] {
  // Rows that no item uses can still show which decimal mark the column has.
  const cells = table.rows.map((row) => textOf(row[column]));
  const wanted = new Set(rows);
  const reader = new NumberReader(table.source, table.delimiter);
  const values = cells.map((cell, row) => {
    if (!wanted.has(row) && !isNumber(cell)) return Number.NaN;
    const what = `the ${table.columns[column]} of ${quote(nameIn(table, row))}`;
    const value = reader.read(cell, table.lines?.[row] ?? row + 1, what);
    if (wanted.has(row) && !Number.isFinite(value)) throw new InputError(`${placeOf(table, row)}: ${what} is infinite`);
    return value;
  });
  reader.checkMarks();
  return rows.map((row) => values[row]);
}

/** Labels keep their letter case, which may matter (`Cs` and `CS`), but near twins are reported. */
function labelsIn(table: Table, column: number, rows: readonly number[], options: TargetOptions): string[] {
  const labels = rows.map((row) => textOf(table.rows[row][column]).normalize());
  const twins = nearTwins(new Set(labels));
  if (twins) warn(options, `${table.source}: ${quote(twins[0])} and ${quote(twins[1])} count as different classes`);
  return labels;
}
