// The one model of a table, behind points, matrices, series, diagrams and targets: a header or none, row labels or
// none, and typed columns. It is judged from the first rows, and the rest are read once, in order.

import { faultAt, quote } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import type { DataFile } from '../file.ts';
import type { Delimiter } from '../options.ts';
import { Cells } from './cells.ts';
import { requireColumn } from './column-names.ts';
import { findTop, type HeaderDoubt, type HeaderOptions, LABEL_HEADING } from './header.ts';
import { isNumber, isWhole, isWord } from './numbers.ts';
import { isHashed, type Row, type RowSource } from './rows.ts';

/** Missing values count for none of these. */
export type ColumnType = 'numbers' | 'text' | 'mixed' | 'empty';

/** `gap` is an empty row just above. */
type RowVisitor = (cells: Cells, gap: Pick<Row, 'line' | 'length'> | undefined) => void;

const SAMPLE_ROWS = 200;
const SAMPLE_CELLS = 20_000;

export class Sheet {
  readonly file: DataFile;
  readonly delimiter: Delimiter | undefined;
  readonly headings: readonly string[] | undefined;
  readonly doubt: HeaderDoubt | undefined;
  /** The lines above the header, or above the data if there is none. */
  readonly titles: readonly Row[];
  /** The first rows of data. */
  readonly sample: readonly Row[];
  /** Whether `sample` is all of them. */
  readonly isSampleWhole: boolean = false;
  readonly width: number;
  readonly #types: ColumnType[] = [];
  /** The rows of data that were taken from the source to judge it. */
  readonly #taken: readonly Row[];
  readonly #source: RowSource;

  constructor(source: RowSource, options: HeaderOptions) {
    const rows: Row[] = [];
    for (let count = 0, cells = 0; count < SAMPLE_ROWS && (cells < SAMPLE_CELLS || count < 4); ) {
      const { done, value } = source.rows.next();
      this.isSampleWhole = Boolean(done);
      if (done) break;
      cells += value.cells.length;
      // Comments may run long, and one blank row is enough to mark a gap.
      if (value.cells.length > 0) count += isHashed(value) ? 0.1 : 1;
      if (value.cells.length > 0 || rows.at(-1)?.cells.length) rows.push(value);
    }
    const filled = rows.filter(({ cells }) => cells.length > 0);
    const { headings, start, doubt, strayLine } = filled.length > 0 ? findTop(filled, source, options) : { start: 0 };
    this.file = source.file;
    this.delimiter = source.delimiter;
    this.headings = headings;
    this.doubt = doubt;
    this.titles = filled.slice(0, headings ? start - 1 : start);
    const body = filled.slice(start);
    this.sample = body.every(isHashed) ? body : body.filter((row) => !isHashed(row));
    if (body.length === 0 && filled.length > 0 && !this.isSampleWhole) {
      const { line } = filled[filled.length - 1];
      throw faultAt(this.file, line, 'no data has started yet; remove some of the titles and comments above it');
    }
    this.width = headings?.length ?? Math.max(0, ...this.sample.map(({ cells }) => cells.length));
    this.#taken = body.length > 0 ? rows.slice(rows.indexOf(body[0])) : [];
    this.#source = source;
    for (const title of this.titles) this.file.notes.skipped.add(isHashed(title) ? 'comments' : 'title lines');
    if (strayLine)
      this.file.warn('this line may be data, but is passed over, since the header lies below it', strayLine);
  }

  /** A column's first cells. */
  cellsOf(column: number): string[] {
    return this.sample.map(({ cells }) => cells[column]?.trim() ?? '');
  }

  typeOf(column: number): ColumnType {
    const has = (test: (cell: string) => boolean): boolean =>
      this.sample.some(({ cells }) => test(cells[column] ?? ''));
    this.#types[column] ??= has(isWord) ? (has(isNumber) ? 'mixed' : 'text') : has(isNumber) ? 'numbers' : 'empty';
    return this.#types[column];
  }

  /** Its heading, or else its number from 1. */
  nameOf(column: number): string {
    return this.headings?.[column] || `${column + 1}`;
  }

  /** As `nameOf`, but safe to paste into a command. */
  flagFor(column: number): string {
    return /^[\p{L}\d_.][\p{L}\d_.-]*$/u.test(this.nameOf(column)) ? this.nameOf(column) : `${column + 1}`;
  }

  noteSkipped(column: number): void {
    const heading = this.headings?.[column];
    this.file.notes.skipped.add(heading ? `the column ${quote(heading)}` : 'row labels');
  }

  /** The column that names or numbers the rows, if one does, other than `except`. */
  labelColumn(except?: number): number | undefined {
    const { headings } = this;
    if (!headings) return except !== 0 && this.width > 1 && this.typeOf(0) === 'text' ? 0 : undefined;
    // A matrix labels its rows as it does its columns.
    if (except !== 0 && (headings[0] === '' ? this.typeOf(0) !== 'empty' : this.cellsOf(0)[0] === headings[1]))
      return 0;
    const holdsLabels = (i: number): boolean => this.cellsOf(i).every((cell) => isWhole(cell) || isWord(cell));
    const column = headings.findIndex(
      (name, i) => i !== except && name && LABEL_HEADING.test(fold(name)) && holdsLabels(i),
    );
    return column < 0 ? undefined : column;
  }

  /** The column with this heading or number, which must be there. */
  column(name: string): number {
    return requireColumn(
      this.file.name,
      Array.from({ length: this.width }, (_, i) => this.headings?.[i] ?? `${i + 1}`),
      name,
    );
  }

  /** Refuses, or warns of, a first row that is read as data and may be a header. */
  checkDoubt(ignored?: HeaderDoubt): void {
    if (!this.doubt || this.doubt === ignored) return;
    const { line, cells } = this.sample[0];
    const cause = `${quote(cells.join(this.delimiter ?? ','))} may be a header`;
    if (this.doubt === 'strong') throw faultAt(this.file, line, `${cause}; give --header or --no-header`);
    this.file.warn(`${cause}, but is read as data; give --header or --no-header`, line);
  }

  /**
   * Visits each row of data, once. A row that starts with `#` is a comment, unless it has the shape of the others and
   * the first column holds text or is the column of `names`.
   */
  forEachRow({ names, isRagged }: { names?: number; isRagged?: boolean }, visit: RowVisitor): void {
    const { file, headings, width } = this;
    const isSpaced = this.delimiter === ' ';
    const holdsNumbers = (column: number): boolean => this.typeOf(column) === 'numbers';
    const isData = ({ cells, length }: Row): boolean =>
      (names === 0 || !holdsNumbers(0)) &&
      (isSpaced
        ? cells.length === width && cells[0] !== '#'
        : (cells.length > 1 || (names === 0 && length >= width)) && cells.length <= width) &&
      ((!isSpaced && length >= width && cells.some(isNumber)) ||
        !cells.some((cell, i) => i > 0 && isWord(cell) && holdsNumbers(i)));
    // Between white space, a missing cell would move the later ones.
    const least = isSpaced && !isRagged ? width : 0;
    const cells = new Cells(file, this.delimiter);
    let gap: Parameters<RowVisitor>[1];
    for (let index = 0; this.#take(index, cells); index++) {
      const { count, line, held } = cells;
      if (count === 0) {
        gap = { line, length: cells.length };
      } else if (held && isHashed(held) && !isData(held)) {
        file.notes.skipped.add('comments');
      } else {
        if (held?.isBroken) throw faultAt(file, line, 'a quotation mark is not closed, or text follows it');
        if (headings && (count > width || count < least)) {
          throw faultAt(file, line, `there are ${count} cells, but the header has ${width}`);
        }
        if (gap) file.notes.skipped.add('empty rows');
        visit(cells, gap);
        gap = undefined;
      }
    }
  }

  #take(index: number, cells: Cells): boolean {
    const wasTaken = index < this.#taken.length;
    if (!wasTaken && this.#source.scan?.(cells)) return true;
    const row: Row | undefined = wasTaken ? this.#taken[index] : this.#source.rows.next().value;
    if (row) cells.hold(row);
    return row !== undefined;
  }
}
