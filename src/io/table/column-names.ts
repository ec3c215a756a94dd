import { InputError } from '../../core/errors.ts';
import { quote, someOf } from '../../core/faults.ts';
import { didYouMean, foldHeading } from '../../core/suggest.ts';
import { isWhole } from './numbers.ts';

/** The index of the column called `name`, whatever its letter case, or -1. Refuses a name that two columns share. */
export function findColumn(fileName: string, columns: readonly string[], name: string): number {
  const indicesOf = (same: (column: string) => boolean): number[] =>
    columns.flatMap((column, index) => (same(column) ? [index] : []));
  const exact = indicesOf((column) => column === name);
  const found = exact.length > 0 ? exact : indicesOf((column) => foldHeading(column) === foldHeading(name));
  if (found.length > 1) throw new InputError(`${fileName}: ${found.length} columns are called ${quote(name)}`);
  return found[0] ?? -1;
}

/** As `findColumn`, but the column must be there. A number that is no heading counts the columns from 1. */
export function requireColumn(fileName: string, columns: readonly string[], name: string): number {
  const index = findColumn(fileName, columns, name);
  if (index >= 0) return index;
  if (isWhole(name) && columns[Number(name) - 1] !== undefined) return Number(name) - 1;
  const hint = columns.every((column, i) => column === `${i + 1}`)
    ? `; it has no header, so choose a column by its number, from 1 to ${columns.length}`
    : didYouMean(name, columns) || `; it has ${someOf(columns.filter(Boolean), 12)}`;
  throw new InputError(`${fileName} has no column ${quote(name)}${hint}`);
}
