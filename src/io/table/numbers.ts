// Numbers as programs and spreadsheets spell them.

import { faultAt, quote } from '../../core/faults.ts';
import type { Delimiter } from '../options.ts';
import type { Cells } from './cells.ts';
import { COMMA_MARK, DOUBTFUL, POINT_MARK } from './decimal.ts';
import type { NumberList } from './number-list.ts';

const PLAIN = /^-?\d+(\.\d*)?$/;
const INFINITY = /^[+-]?(inf|infinity|∞)$/i;
const MISSING = /^(|-+|\?|\.|[+-]?nan|#?n\/?a|<na>|null|none)$/i;
const DECIMAL_COMMA = /^[+-]?(\d*|\d{1,3}([. ']\d{3})+),\d+(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$/;
/** The mark in 1,234 or 1.234 may set off thousands or decimals. */
const TWO_READINGS = /^\s*[+-]?[1-9]\d{0,2}[.,]\d{3}\s*$/;
const POINT = 46;
const ZERO = 48;

/** Whether a cell is empty or says that its value is not available. */
export function isMissing(cell: string): boolean {
  return MISSING.test(cell.trim());
}

/** The value of a cell, or NaN. A lone comma is taken as a decimal mark. */
export function toNumber(cell: string): number {
  const value = Number(cell);
  // Number() also gives 0 for a blank, and whole numbers for 0x, 0o and 0b forms.
  if (Number.isInteger(value)) return !(cell.charCodeAt(0) > ZERO) && /^\s*($|0[xob])/i.test(cell) ? Number.NaN : value;
  return Number.isNaN(value) ? unusualNumber(cell) : value;
}

export function isNumber(cell: string): boolean {
  // Judging a table asks this of most of its first cells, and the pattern takes a fifth of the time of Number().
  return PLAIN.test(cell) || !Number.isNaN(toNumber(cell));
}

export function isWord(cell: string): boolean {
  return !isNumber(cell) && !isMissing(cell);
}

export function isWhole(cell: string): boolean {
  return /^\s*\d+\s*$/.test(cell);
}

function unusualNumber(cell: string): number {
  // Typeset minus signs, digits and spaces, then Fortran's and Mathematica's exponents.
  const plain = cell
    .trim()
    .replaceAll('−', '-')
    .replace(/[＋－．０-９]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\s/g, ' ')
    .replace(/(?<=[\d.])(d|\*\^)(?=[+-]?\d+$)/i, 'e');
  if (INFINITY.test(plain)) return plain[0] === '-' ? -Infinity : Infinity;
  if (DECIMAL_COMMA.test(plain)) return Number(plain.replace(/[. ']/g, '').replace(',', '.'));
  return Number(GROUPED.test(plain) ? plain.replace(/[, ']/g, '') : plain);
}

function mayEndInThreeDecimals(cell: string): boolean {
  return cell.charCodeAt(cell.length - 4) === POINT || cell.charCodeAt(cell.length - 1) < ZERO;
}

interface MarkedCell {
  readonly text: string;
  readonly line: number;
}

/** Reads the numbers of one file or column, and refuses those whose decimal mark the others leave in doubt. */
export class NumberReader {
  readonly #file: { readonly name: string };
  readonly #delimiter: Delimiter | undefined;
  /** For each mark, the first cell that surely uses it for decimals, and the first that may. */
  readonly #sure: Record<string, MarkedCell | undefined> = {};
  readonly #doubtful: Record<string, MarkedCell | undefined> = {};
  /** The same, as the bits of `DecimalScanner`. */
  #seen = 0;

  constructor(fileName: string, delimiter?: Delimiter) {
    this.#file = { name: fileName };
    this.#delimiter = delimiter;
  }

  /** `what` and its `owner` name the cell in a message. The result may be infinite but is never NaN. */
  read(cell: string, line: number, what: string, owner?: string): number {
    const plain = Number(cell);
    // Most cells say nothing new about the marks: a short whole number, or one more fraction unlike 1.234.
    if (Number.isInteger(plain)) {
      if (cell.length < 4 && (cell.charCodeAt(0) > ZERO || cell === '0')) return plain;
    } else if (this.#sure['.'] && !Number.isNaN(plain) && (this.#doubtful['.'] || !mayEndInThreeDecimals(cell))) {
      return plain;
    }
    const value = toNumber(cell);
    if (Number.isNaN(value)) {
      const text = cell.trim();
      const subject = owner === undefined ? what : `${what} of ${quote(owner)}`;
      throw faultAt(this.#file, line, `${subject} is ${text === '' ? 'empty' : `${quote(text)}, not a number`}`);
    }
    if (cell.length > 2) this.#noteMark(cell, line);
    return value;
  }

  /** As `read`, for a cell of the row being read. */
  readCell(cells: Cells, column: number, what: string, owner?: string): number {
    if (cells.hasNumber(column) && (cells.marks[column] & ~this.#seen) === 0) return cells.values[column];
    // The plus tells V8 that both results are numbers, so that it boxes neither.
    return +this.read(cells.text(column), cells.line, what, owner);
  }

  /** Adds the row's cells from `start` to `end` to a list. */
  readRun(cells: Cells, start: number, end: number, list: NumberList): void {
    if (cells.areNumbers(start, end, this.#seen)) list.pushAll(cells.values, start, end);
    else for (let column = start; column < end; column++) list.push(this.readCell(cells, column, 'a cell'));
  }

  /** Call once all are read. */
  checkMarks(): void {
    const comma = this.#doubtful[','];
    const point = this.#doubtful['.'];
    // Spreadsheets part cells with semicolons only where the comma is the decimal mark.
    const commaIsDecimal = !this.#sure['.'] && (this.#sure[','] || this.#delimiter === ';');
    const cell = (commaIsDecimal ? undefined : comma) ?? (comma || this.#sure[','] ? point : undefined);
    if (!cell) return;
    const readings = `${toNumber(cell.text)} or ${cell.text.replace(/[.,]/, '')}`;
    throw faultAt(
      this.#file,
      cell.line,
      `${quote(cell.text)} could be ${readings}; write numbers with one kind of decimal mark and no thousands separators`,
    );
  }

  #noteMark(cell: string, line: number): void {
    const mark = cell[Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','))];
    if (mark === undefined || (this.#sure[mark] && this.#doubtful[mark])) return;
    // In 1,234,567 the mark repeats, so it is not a decimal one.
    if (cell.indexOf(mark) !== cell.lastIndexOf(mark)) return;
    const isDoubtful = TWO_READINGS.test(cell);
    (isDoubtful ? this.#doubtful : this.#sure)[mark] ??= { text: cell.trim(), line };
    this.#seen |= (mark === '.' ? POINT_MARK : COMMA_MARK) * (isDoubtful ? DOUBTFUL : 1);
  }
}

/** The shortest text that reads back as the same float64. */
export function formatNumber(value: number): string {
  if (Number.isFinite(value)) return String(value);
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}

/** A number, or its text if JSON has no form for it. */
export function jsonNumber(value: number): number | string {
  return Number.isFinite(value) ? value : formatNumber(value);
}
