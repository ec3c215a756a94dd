// Which cells of a table of raw data are its numbers, judged from its heading and its first row.

import { faultAt, quote } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import { elementOf } from '../elements.ts';
import type { ParseOptions } from '../item.ts';
import type { TextFile } from '../text.ts';
import { textOf } from './csv.ts';
import { requireColumn } from './header.ts';
import { isMissing, isNumber } from './numbers.ts';
import { type Delimiter, isFilled } from './rows.ts';

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

export interface Layout {
  /** The columns of numbers. Without this list, they are all cells after any label, however many. */
  readonly columns?: readonly number[];
  readonly header?: readonly string[];
  /** The columns that number or name the rows, that say which item a row belongs to, and that hold elements. */
  readonly label?: number;
  readonly split?: number;
  readonly element?: number;
}

const LABEL_HEADING = /^(#|id|index|no\.?|unnamed: 0)$/;
const ELEMENT_HEADING = /^(element|symbol|species|atom)$/;
const AXES = ['x', 'y', 'z', 'w'];

function isText(cell: string): boolean {
  return !isNumber(cell) && !isMissing(cell) && !cell.includes('#');
}

/** Whether the cells count up from `first`, as pandas and R number columns. */
export function countsFrom(first: number, cells: readonly string[]): boolean {
  return cells.every((cell, i) => cell.trim() === `${first + i}`);
}

/** A title or a header, as opposed to a row of data. */
export function isHeading(cells: readonly string[]): boolean {
  const rest = cells.slice(1);
  if (rest.length > 1 && !isFilled(cells[0]) && (countsFrom(0, rest) || countsFrom(1, rest))) return true;
  if (isNumber(cells[0])) return false;
  const filled = cells.filter(isFilled);
  return 2 * filled.filter(isText).length > filled.length;
}

export function layoutOf(
  file: TextFile,
  delimiter: Delimiter,
  heading: Row | undefined,
  first: Row,
  options: ParseOptions,
): Layout {
  const { cells } = first;
  const header = heading && asHeader(heading.cells, cells, delimiter);
  const { columns: chosen, splitBy } = options;
  if (!header) {
    if (chosen || splitBy) {
      throw faultAt(file, first.line, 'the data starts here with no header, so its columns cannot be chosen by name');
    }
    if (cells.length === 1 || !isText(cells[0])) return {};
    return cells.length === 4 && elementOf(textOf(cells[0])) === textOf(cells[0]) ? { element: 0 } : { label: 0 };
  }
  // A matrix labels its rows as it does its columns.
  if (!chosen && !splitBy && header.length > 1 && textOf(cells[0]) === textOf(header[1])) return { header, label: 0 };
  const find = (matches: (heading: string, cell: string, column: number) => unknown): number | undefined => {
    const column = header.findIndex((name, i) => i !== split && matches(fold(name), textOf(cells[i] ?? ''), i));
    return column < 0 ? undefined : column;
  };
  const split = splitBy === undefined ? undefined : requireColumn(file.name, header, splitBy);
  const element = find((name, cell) => ELEMENT_HEADING.test(name) && elementOf(cell));
  if (chosen) return { columns: chosen.map((name) => requireColumn(file.name, header, name)), header, split, element };
  const label = find(
    (name, cell, i) => (LABEL_HEADING.test(name) || (i === 0 && !name)) && (/^\d+$/.test(cell) || isText(cell)),
  );
  const isSpacer = (i: number): boolean => !header[i] && !isFilled(cells[i] ?? '');
  const columns = [...header.keys()].filter((i) => ![split, element, label].includes(i) && !isSpacer(i));
  return { columns: coordinatesAmong(file, header, columns, first), header, label, split, element };
}

/** The heading as names of columns, or undefined if it is a title. */
function asHeader(
  heading: readonly string[],
  cells: readonly string[],
  delimiter: Delimiter,
): readonly string[] | undefined {
  const names = heading.map((cell) => cell.trim());
  if (names.length === cells.length) return names;
  if (names.length === 1) return undefined;
  // R's write.table gives its row names no heading.
  if (delimiter !== ',' && names.length === cells.length - 1 && (cells[0] === '1' || isText(cells[0]))) {
    return ['', ...names];
  }
  return delimiter !== ' ' || names.every((name) => AXES.includes(fold(name))) ? names : undefined;
}

/** Refuses columns that may be labels, times or classes, which would silently become further coordinates. */
function coordinatesAmong(file: TextFile, header: readonly string[], columns: readonly number[], first: Row): number[] {
  const axes = AXES.flatMap((axis) => columns.filter((column) => fold(header[column]) === axis));
  const kept = axes.length >= 2 ? axes : columns.filter((column) => !isText(first.cells[column] ?? ''));
  if (kept.length === columns.length && kept.length > 0) return kept;
  const other = columns.find((column) => !kept.includes(column)) ?? 0;
  const example = kept.slice(0, 4).map((column) => header[column]);
  throw faultAt(
    file,
    first.line,
    `the column ${quote(header[other])} may not be data; choose with --columns ${example.join(',')}, and give --split-by for a column that names items`,
  );
}
