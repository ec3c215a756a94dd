// Rows of cells, from any format.
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';
import type { Delimiter } from '../options.ts';
import type { Cells } from './cells.ts';

export interface Row {
  /** Without the empty cells at its end, so a blank line has none. */
  readonly cells: string[];
  readonly line: number;
  /** The number of cells, with the empty ones. */
  readonly length: number;
  /** The line as written, if it has quotation marks. */
  readonly quoted?: string;
  /** A quotation mark is not closed, which only a title or comment can afford. */
  readonly isBroken: boolean;
}

export interface RowSource {
  readonly file: DataFile;
  readonly rows: IterableIterator<Row>;
  /** Puts the next row in `cells` in place of `rows`, if it is one that can be read faster so. */
  scan?(cells: Cells): boolean;
  readonly delimiter?: Delimiter;
  /** Whether the first row is a header, if the format says. */
  readonly hasHeader?: boolean;
}

export function valueRows(file: DataFile, values: readonly (readonly unknown[])[], hasHeader?: boolean): RowSource {
  const text = (value: unknown): string => (value instanceof Date ? value.toJSON() : String(value ?? ''));
  const rows = values.map((row, i) => toRow(row.map(text), i + 1));
  return { file, rows: rows.values(), hasHeader };
}

/** Named lists of one length, as JSON and NumPy keep a table. */
export function columnRows(file: DataFile, columns: readonly (readonly [string, ArrayLike<unknown>])[]): RowSource {
  const length = columns[0]?.[1].length ?? 0;
  const odd = columns.find(([, values]) => values.length !== length);
  if (odd)
    throw new InputError(
      `${file.name}: ${quote(odd[0])} has ${odd[1].length} values, but ${quote(columns[0][0])} has ${length}`,
    );
  const rows = Array.from({ length }, (_, row) => columns.map(([, values]) => values[row]));
  return valueRows(file, [columns.map(([name]) => name), ...rows], true);
}

/** On short lines these loops are about twice as fast as `String.split`. */
export function split(text: string, delimiter: Delimiter): string[] {
  const cells: string[] = [];
  let start = 0;
  if (delimiter === ' ') {
    for (let at = 0; at <= text.length; at++) {
      if (at < text.length && text.charCodeAt(at) > 32) continue;
      if (at > start) cells.push(text.slice(start, at));
      start = at + 1;
    }
    return cells;
  }
  for (let end = text.indexOf(delimiter); end >= 0; end = text.indexOf(delimiter, start)) {
    cells.push(text.slice(start, end));
    start = end + 1;
  }
  cells.push(text.slice(start));
  return cells;
}

export function toRow(cells: string[], line: number, quoted?: string, least = 0, isBroken = false): Row {
  const { length } = cells;
  while (cells.length > least && !isFilled(cells[cells.length - 1])) cells.pop();
  return { cells, line, length, quoted, isBroken };
}

export function isFilled(cell: string): boolean {
  const code = cell.charCodeAt(0);
  return (code > 32 && code < 127) || cell.trim() !== '';
}

/** Whether a row starts as a `#` comment does. A spreadsheet's `#N/A` or `#DIV/0!` is a value that went wrong. */
export function isHashed({ cells }: Row): boolean {
  return cells[0].charCodeAt(0) <= 35 && /^\s*#(?!N\/A\b|[A-Z/0]+[!?]\s*$)/.test(cells[0]);
}
