// Text that is mostly numbers, with perhaps titles and a header above them and labels beside them.

import { faultAt, quote, someOf } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import { elementOf } from '../elements.ts';
import { stemOf } from '../file-names.ts';
import { type ParseOptions, warn } from '../item.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import type { NumberBlock } from '../number-block.ts';
import type { TextFile } from '../text.ts';
import { textOf } from './csv.ts';
import type { Lines } from './lines.ts';
import { countsFrom, isHeading, type Layout, layoutOf, type Row } from './number-layout.ts';
import { NumberList } from './number-list.ts';
import { isNumber, NumberReader } from './numbers.ts';
import { type Delimiter, dropEmptyEnd, forEachRow, guessDelimiter, isComment } from './rows.ts';

/** The rows of one item. */
class Rows {
  readonly values: NumberList;
  readonly lengths: NumberList;
  readonly lines: NumberList;
  readonly elements: string[] = [];
  firstLabel: string | undefined;

  constructor(fileName: string) {
    this.values = new NumberList(fileName);
    this.lengths = new NumberList(fileName);
    this.lines = new NumberList(fileName);
  }
}

/** One block, or with `splitBy` one for each value of that column. */
export function parseNumberTable(file: TextFile, options: ParseOptions): NumberBlock[] {
  const delimiter = guessDelimiter(file);
  const numbers = new NumberReader(file.name, delimiter);
  const stem = stemOf(file.name);
  const items = new Map<string, Rows>();
  let heading: Row | undefined;
  let layout: Layout | undefined;
  forEachRow(file, delimiter, 0, (cells, line, lines) => {
    if (isComment(cells[0])) return;
    // Trailing comments and delimiters are not cells.
    const comment = cells.findIndex((cell) => cell[0] === '#' && isComment(cell));
    if (comment > 0 && layout?.split === undefined) cells.length = comment;
    dropEmptyEnd(cells, 1);
    if (!layout) {
      if (isHeading(cells)) {
        heading = { cells, line };
        return;
      }
      layout = layoutOf(file, delimiter, heading, { cells, line }, options);
      if (!layout.header && cells.length > 1 && countsFrom(0, cells) && /\.\d/.test(file.head)) {
        warn(options, `${file.name}: line ${line} is read as data; remove it if it is the header that pandas writes`);
      }
    }
    const name = layout.split === undefined ? stem : textOf(cells[layout.split] ?? '');
    if (name === '') throw faultAt(file, line, `${options.splitBy} is empty`);
    let rows = items.get(name);
    if (!rows) {
      rows = new Rows(file.name);
      checkLimit(file.name, items.set(name, rows).size, MAX_ITEMS, 'items');
    }
    checkLabel(file, layout, rows, cells, line);
    addRow(file, layout, numbers, rows, cells, line);
    if (isAllNumbers(layout)) while (scanRow(lines, delimiter, numbers, rows, layout.columns?.length));
  });
  numbers.checkMarks();
  if (heading && !layout) throw faultAt(file, heading.line, `expected numbers, but found ${someOf(heading.cells)}`);
  warnOfStrayItems(file, items, options);
  return Array.from(items, ([name, rows]) => toBlock(file.name, name, rows));
}

/** A mistyped name or a row of totals would otherwise become an item unnoticed. */
function warnOfStrayItems(file: TextFile, items: ReadonlyMap<string, Rows>, options: ParseOptions): void {
  const names = [...items.keys()];
  const lone = names.filter((name) => items.get(name)?.lines.length === 1);
  if (lone.length > 0 && lone.length < names.length) {
    warn(options, `${file.name}: ${options.splitBy} gives items of only one row: ${someOf(lone)}`);
  }
  const lastSpelling = new Map(names.map((name) => [fold(name), name]));
  const twin = names.find((name) => lastSpelling.get(fold(name)) !== name);
  if (twin === undefined) return;
  warn(options, `${file.name}: ${quote(twin)} and ${quote(lastSpelling.get(fold(twin)) ?? '')} are read as two items`);
}

/** Labels are dropped, so they must not be data in disguise. */
function checkLabel(file: TextFile, { label, header }: Layout, rows: Rows, cells: string[], line: number): void {
  if (label === undefined) return;
  const text = cells[label]?.trim() ?? '';
  if (text === rows.firstLabel) {
    const remedy = header?.[label] ? `--split-by ${header[label]}` : 'the column a heading and use --split-by';
    throw faultAt(file, line, `the label ${quote(text)} repeats; if it names an item, give ${remedy}`);
  }
  if (rows.firstLabel !== undefined && isNumber(text) && (!header || (!header[label] && /[.,]/.test(text)))) {
    throw faultAt(file, line, `the first cell is a number, but was the label ${quote(rows.firstLabel)} above`);
  }
  rows.firstLabel ??= text;
}

function addRow(
  file: TextFile,
  layout: Layout,
  numbers: NumberReader,
  rows: Rows,
  cells: string[],
  line: number,
): void {
  const { columns, header, label, element } = layout;
  const { values } = rows;
  const before = values.length;
  if (columns && header) {
    if (cells.length > header.length) {
      throw faultAt(file, line, `there are ${cells.length} cells, but the header has ${header.length}`);
    }
    for (const column of columns) values.push(numbers.read(cells[column] ?? '', line, header[column] || 'a cell'));
  } else {
    const first = (label ?? element ?? -1) + 1;
    for (let i = first; i < cells.length; i++) values.push(numbers.read(cells[i], line, 'a cell'));
  }
  rows.lengths.push(values.length - before);
  rows.lines.push(line);
  if (element === undefined) return;
  const symbol = textOf(cells[element] ?? '');
  rows.elements.push(elementOf(symbol) ?? symbol);
}

function isAllNumbers({ columns, header, label, split, element }: Layout): boolean {
  if ((label ?? split ?? element) !== undefined) return false;
  return !columns || (columns.length === header?.length && columns.every((column, i) => column === i));
}

/** Takes the next line if it holds only plain numbers, and `width` of them if that is given. */
function scanRow(lines: Lines, delimiter: Delimiter, numbers: NumberReader, rows: Rows, width?: number): boolean {
  if (!lines.startScan()) return false;
  const { values } = rows;
  const before = values.length;
  if (delimiter !== '\t') lines.skipDelimiter(' ');
  for (let value = numbers.scan(lines); !Number.isNaN(value); value = numbers.scan(lines)) {
    values.push(value);
    const isParted = lines.skipDelimiter(delimiter);
    if ((width === undefined || values.length - before === width) && lines.endScan()) {
      rows.lengths.push(values.length - before);
      rows.lines.push(lines.number);
      return true;
    }
    if (!isParted) break;
  }
  values.length = before;
  return false;
}

function toBlock(fileName: string, name: string, rows: Rows): NumberBlock {
  const lengths = rows.lengths.view();
  const isEven = lengths.every((length) => length === lengths[0]);
  return {
    name,
    values: rows.values.view().slice(),
    shape: isEven ? [lengths.length, lengths[0]] : [rows.values.length],
    ...(!isEven && { rowLengths: lengths }),
    ...(rows.elements.length > 0 && { elements: rows.elements }),
    placeOf(index: number): string {
      let row = 0;
      for (let end = lengths[0]; end <= index && row + 1 < lengths.length; end += lengths[row]) row++;
      return `${fileName}, line ${rows.lines.view()[row]}`;
    },
  };
}
