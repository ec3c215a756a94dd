// The row that is being read. The cells of a plain line stay places in the file, and its numbers are found on the way.
import type { DataFile, Lines } from '../file.ts';
import type { Delimiter } from '../options.ts';
import { DecimalScanner } from './decimal.ts';
import { toNumber } from './numbers.ts';
import { isFilled, type Row, split, toRow } from './rows.ts';

const [LINE_FEED, RETURN, SPACE, QUOTE, HASH, BACKSLASH, LAST_ASCII] = [10, 13, 32, 34, 35, 92, 127];
/** Longer ones are left to the reader of any line, which has the limits. */
const MOST_CELLS = 1 << 19;
const LONGEST_CELL = 120;

/** One object serves for every row of a file, so nothing may hold on to it. */
export class Cells {
  line = 0;
  /** Without the empty cells at the end, so a blank line has none. */
  count = 0;
  /** With the empty cells. */
  length = 0;
  /** The row, unless it was scanned. */
  held: Row | undefined;
  /** What `DecimalScanner` found in each cell that `hasNumber`. */
  values = new Float64Array(8);
  marks = new Uint8Array(8);
  /** The start and the end of each cell. */
  #bounds = new Uint32Array(16);
  #scanned = 0;
  readonly #bytes: Uint8Array;
  readonly #delimiter: number;
  readonly #decimal: DecimalScanner;

  constructor({ bytes }: DataFile, delimiter: Delimiter = ',') {
    this.#bytes = bytes;
    this.#delimiter = delimiter.charCodeAt(0);
    this.#decimal = new DecimalScanner(bytes, delimiter !== ',');
  }

  /** Empty for a column that the row lacks, such as -1. */
  text(column: number): string {
    if (column < 0 || column >= this.count) return '';
    if (this.held) return this.held.cells[column];
    const start = this.#bounds[2 * column];
    const codes = new Array<number>(this.#bounds[2 * column + 1] - start);
    for (let i = 0; i < codes.length; i++) codes[i] = this.#bytes[start + i];
    return codes.length === 1 ? String.fromCharCode(codes[0]) : String.fromCharCode(...codes);
  }

  /** At least `least` of them. */
  texts(least = 0): string[] {
    const texts = new Array<string>(Math.max(least, this.count));
    for (let column = 0; column < texts.length; column++) texts[column] = this.text(column);
    return texts;
  }

  /** Whether the cell's text is `text`, with no string made for it. */
  is(column: number, text: string): boolean {
    if (column < 0) return text.length === 0;
    if (column >= this.#scanned) return this.text(column) === text;
    const start = this.#bounds[2 * column];
    if (this.#bounds[2 * column + 1] - start !== text.length) return false;
    for (let i = text.length - 1; i >= 0; i--) if (this.#bytes[start + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** If not, its text may still be a number. */
  hasNumber(column: number): boolean {
    return column >= 0 && column < this.#scanned && !Number.isNaN(this.values[column]);
  }

  /** Whether each of these cells `hasNumber`, with no mark but those `known`. */
  areNumbers(start: number, end: number, known: number): boolean {
    const { values, marks } = this;
    if (end > this.#scanned) return false;
    for (let i = start; i < end; i++) if (Number.isNaN(values[i]) || marks[i] & ~known) return false;
    return true;
  }

  /** NaN if it is none. A file that may have decimal commas needs a `NumberReader`. */
  number(column: number): number {
    return this.hasNumber(column) ? this.values[column] : toNumber(this.text(column));
  }

  isFilled(column: number): boolean {
    if (column < 0 || column >= this.#scanned) return isFilled(this.text(column));
    const start = this.#bounds[2 * column];
    return start < this.#bounds[2 * column + 1] && (this.#bytes[start] > SPACE || isFilled(this.text(column)));
  }

  hold(row: Row): void {
    this.held = row;
    this.line = row.line;
    this.count = row.cells.length;
    this.length = row.length;
    this.#scanned = 0;
  }

  /** For cells that are parted by white space: takes the next line that has `wordsOf` its own, if there is one. */
  takeWords(lines: Lines, wordsOf = (line: string): string[] => split(line, ' ')): boolean {
    do {
      if (lines.scan(this)) continue;
      const line = lines.next();
      if (line === undefined) return false;
      this.hold(toRow(wordsOf(line.trim()), lines.number));
    } while (this.count === 0);
    return true;
  }

  /**
   * Takes the line that begins at `start` and returns the place of its line feed, which it must have. Returns -1 unless
   * the line is plain: ASCII with no `#` or backslash, and with quotation marks only around whole cells.
   */
  scan(start: number, line: number): number {
    const bytes = this.#bytes;
    const delimiter = this.#delimiter;
    const decimal = this.#decimal;
    // Any white space parts cells as a space does.
    const isSpaced = delimiter === SPACE;
    let count = 0;
    let at = start;
    let code = 0;
    let hasQuotes = false;
    for (; code !== LINE_FEED; at++) {
      let from = at;
      code = bytes[at];
      while (code === SPACE || (isSpaced && code < SPACE && code !== LINE_FEED)) code = bytes[++at];
      if (isSpaced) {
        if (code === LINE_FEED) continue;
        from = at;
      }
      if (count === this.values.length && !this.#grow()) return -1;
      const isQuoted = code === QUOTE && at === from;
      if (isQuoted) from = ++at;
      at = decimal.scan(at);
      let { value } = decimal;
      for (code = bytes[at]; isQuoted ? code !== QUOTE : code !== delimiter && code !== LINE_FEED; code = bytes[++at]) {
        if (!isQuoted && (isSpaced ? code <= SPACE : code === RETURN && bytes[at + 1] === LINE_FEED)) break;
        if (code === QUOTE || code === HASH || code === BACKSLASH || code === LINE_FEED || code > LAST_ASCII) return -1;
        if (code !== SPACE) value = Number.NaN;
      }
      if (at - from > LONGEST_CELL) return -1;
      this.values[count] = value;
      this.marks[count] = decimal.mark;
      this.#bounds[2 * count] = from;
      this.#bounds[2 * count + 1] = at;
      count++;
      if (isQuoted) code = bytes[++at];
      if (code === RETURN && bytes[at + 1] === LINE_FEED) code = bytes[++at];
      if (isQuoted && code !== LINE_FEED && code !== delimiter) return -1;
      hasQuotes ||= isQuoted;
    }
    // A lone "" is no blank line.
    if (hasQuotes && count === 1) return -1;
    this.held = undefined;
    this.line = line;
    this.length = this.count = this.#scanned = count;
    if (!this.hasNumber(count - 1)) this.#dropEmptyEnd();
    return at - 1;
  }

  #dropEmptyEnd(): void {
    while (this.count > 0 && !this.isFilled(this.count - 1)) this.#scanned = --this.count;
  }

  #grow(): boolean {
    const { values, marks } = this;
    const bounds = this.#bounds;
    if (values.length >= MOST_CELLS) return false;
    this.values = new Float64Array(4 * values.length);
    this.marks = new Uint8Array(4 * marks.length);
    this.#bounds = new Uint32Array(4 * bounds.length);
    this.values.set(values);
    this.marks.set(marks);
    this.#bounds.set(bounds);
    return true;
  }
}
