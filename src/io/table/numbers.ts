// Numbers as programs and spreadsheets spell them.

import { faultAt, quote } from '../../core/faults.ts';
import { type Cursor, POINT, scanDecimal, ZERO } from './decimal.ts';
import type { Delimiter } from './rows.ts';

const INFINITY = /^[+-]?(inf|infinity|∞)$/i;
const MISSING = /^(|-+|\?|\.|[+-]?nan|#?n\/?a|<na>|null|none)$/i;
const DECIMAL_COMMA = /^[+-]?(\d*|\d{1,3}([. ']\d{3})+),\d+(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$/;
/** The mark in 1,234 or 1.234 may set off thousands or decimals. */
const TWO_READINGS = /^\s*[+-]?[1-9]\d{0,2}[.,]\d{3}\s*$/;
const LONGEST_DOUBTFUL = ' -123.456 '.length;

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
  return !Number.isNaN(toNumber(cell));
}

function unusualNumber(cell: string): number {
  // Typeset minus signs and spaces, then Fortran's and Mathematica's exponents.
  const plain = cell
    .trim()
    .replaceAll('−', '-')
    .replace(/\s/g, ' ')
    .replace(/(?<=[\d.])(d|\*\^)(?=[+-]?\d+$)/i, 'e');
  if (INFINITY.test(plain)) return plain[0] === '-' ? -Infinity : Infinity;
  if (DECIMAL_COMMA.test(plain)) return Number(plain.replace(/[. ']/g, '').replace(',', '.'));
  return Number(GROUPED.test(plain) ? plain.replace(/[, ']/g, '') : plain);
}

interface Cell {
  readonly text: string;
  readonly line: number;
}

/** Reads the numbers of one file or column, and refuses those whose decimal mark the others leave in doubt. */
export class NumberReader {
  readonly #file: { readonly name: string };
  readonly #delimiter: Delimiter;
  /** For each mark, the first cell that surely uses it for decimals, and the first that may. */
  readonly #sure: Record<string, Cell | undefined> = {};
  readonly #doubtful: Record<string, Cell | undefined> = {};

  constructor(fileName: string, delimiter: Delimiter) {
    this.#file = { name: fileName };
    this.#delimiter = delimiter;
  }

  /** `what` and its `owner` name the cell in a message. The result may be infinite but is never NaN. */
  read(cell: string, line: number, what: string, owner?: string): number {
    const plain = Number(cell);
    // Once a decimal point has been seen, further ones matter only in the short form 1.234.
    if (plain % 1 && this.#sure['.'] && (cell.length > LONGEST_DOUBTFUL || this.#doubtful['.'])) return plain;
    const value = toNumber(cell);
    if (Number.isNaN(value)) {
      const text = cell.trim();
      const subject = owner === undefined ? what : `${what} of ${quote(owner)}`;
      throw faultAt(this.#file, line, `${subject} is ${text === '' ? 'empty' : `${quote(text)}, not a number`}`);
    }
    if (cell.length > 2) this.#noteMark(cell, line);
    return value;
  }

  /** The plain, finite decimal at the cursor. NaN means that `read` must decide. */
  scan(cursor: Cursor): number {
    const start = cursor.at;
    const value = scanDecimal(cursor);
    const { text, at } = cursor;
    const hasThreeDecimals = at - start > 4 && text.charCodeAt(at - 4) === POINT;
    const isFirstDoubtful = hasThreeDecimals && !this.#doubtful['.'] && TWO_READINGS.test(text.slice(start, at));
    return Number.isFinite(value) && !isFirstDoubtful ? value : Number.NaN;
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
    (TWO_READINGS.test(cell) ? this.#doubtful : this.#sure)[mark] ??= { text: cell.trim(), line };
  }
}

/** The shortest text that reads back as the same float64. */
export function formatNumber(value: number): string {
  if (Number.isFinite(value)) return String(value);
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}
