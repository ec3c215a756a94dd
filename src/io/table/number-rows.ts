// Reads the chosen columns of a table as blocks of numbers.
import { faultAt, quote, someOf } from '../../core/faults.ts';
import { nearTwins } from '../../core/suggest.ts';
import { elementOf } from '../elements.ts';
import { type DataFile, detached } from '../file.ts';
import type { NumberBlock } from '../kinds/number-block.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import { isMatrixKind, type NumbersKind, type ReadSettings } from '../options.ts';
import { type ColumnChoice, chooseColumns } from './columns.ts';
import { textOf } from './csv.ts';
import { NumberList } from './number-list.ts';
import { isMissing, NumberReader } from './numbers.ts';
import { RowPlaces } from './row-places.ts';
import type { Sheet } from './sheet.ts';

interface ItemRows {
  readonly values: NumberList;
  readonly places: RowPlaces;
  readonly elements: string[];
  readonly labels: string[];
}

const WIDE = 50;
export const SUMMARY_LABEL = /^((grand )?totals?|sum|mean|average)\W?$/i;

/** One block, or with `splitBy` one for each value of that column. */
export function blocksFromSheet(sheet: Sheet, kind: NumbersKind, settings: ReadSettings): NumberBlock[] {
  const { file } = sheet;
  if (sheet.sample.length === 0) {
    const last = sheet.titles.findLast(({ cells }) => !cells[0].startsWith('#'));
    if (last) throw faultAt(file, last.line, `expected numbers, but found ${someOf(last.cells)}`);
    return [];
  }
  return readBlocks(sheet, chooseColumns(sheet, kind, settings), kind, settings);
}

export function readBlocks(
  sheet: Sheet,
  choice: ColumnChoice,
  kind: NumbersKind,
  settings: ReadSettings,
): NumberBlock[] {
  const { file, headings } = sheet;
  const { data, label, split, element } = choice;
  const isTriangle = isMatrixKind(kind);
  const isRun = typeof data === 'number';
  if (!isRun) file.notes.columns = data.map((column) => sheet.nameOf(column));
  else if (headings) file.notes.skipped.add('the header');
  const subjects = isRun ? [] : Array.from({ length: sheet.width }, (_, i) => `column ${sheet.nameOf(i)}`);
  const numbers = new NumberReader(file.name, sheet.delimiter);
  const items = new Map<string, ItemRows>();
  // A missing step of a series is an empty row, unless another column, such as the time, fills it.
  const hasGaps = kind === 'series' && !settings.stack && (isRun ? data === 0 : data.length === sheet.width);
  let gaps = 0;
  let firstGap: number | undefined;
  let rows: ItemRows | undefined;
  let key = '';
  // The items of a long table are often of one size.
  let expected = isRun ? likelyCount(sheet, data) : undefined;
  let runStart = 0;
  sheet.forEachRow({ names: choice.areNames ? label : split, isRagged: isRun }, (cells, gap) => {
    const { line } = cells;
    if (!rows || (split !== undefined && !cells.is(split, key))) {
      key = cells.text(split ?? -1);
      const name = split === undefined ? file.stem : textOf(key);
      if (name === '') throw faultAt(file, line, `${settings.splitBy} is empty`);
      if (rows) expected = rows.values.length - runStart;
      rows = items.get(name);
      if (!rows) {
        rows = {
          values: new NumberList(file.name, expected),
          places: new RowPlaces(file.name),
          elements: [],
          labels: [],
        };
        checkLimit(file.name, items.set(detached(name), rows).size, MAX_ITEMS, 'items');
      }
      runStart = rows.values.length;
    } else if (gap && hasGaps && gap.length >= sheet.width) {
      firstGap ??= gap.line;
      gaps++;
    }
    if (label !== undefined) {
      const text = textOf(cells.text(label));
      if (!choice.areNames && rows.labels.length > 0) checkLabel(sheet, label, text, rows.labels[0], line);
      if (rows.labels.length < (isRun ? MAX_ITEMS : 1)) rows.labels.push(detached(text));
    }
    const { values } = rows;
    const before = values.length;
    if (isRun) {
      let start = data;
      let end = cells.count;
      // A spreadsheet, or R, leaves the other half of a matrix empty or NA.
      while (isTriangle && start < end && isMissing(cells.text(start))) start++;
      while (isTriangle && start < end && isMissing(cells.text(end - 1))) end--;
      if (isTriangle && start >= end) return;
      numbers.readRun(cells, start, end, values);
    } else {
      for (const column of data) values.push(numbers.readCell(cells, column, subjects[column]));
    }
    rows.places.add(line, values.length - before);
    if (element === undefined) return;
    const symbol = textOf(cells.text(element));
    rows.elements.push(elementOf(symbol) ?? symbol);
  });
  numbers.checkMarks();
  // A file may also be double-spaced throughout.
  if (firstGap && gaps < (rows?.places.count ?? 0) - 1) {
    const cause = 'this empty row may be a missing value';
    if (settings.window) throw faultAt(file, firstGap, `${cause}, which would shift later steps; fill it or remove it`);
    file.warn(`${cause}; it is passed over`, firstGap);
  }
  const lone = [...items].filter(([, { places }]) => places.count === 1).map(([name]) => name);
  if (lone.length > 0 && lone.length < items.size)
    file.warn(`${settings.splitBy} gives items of only one row: ${someOf(lone)}`);
  warnOfTwins(file, items.keys());
  const columns = isRun && label !== undefined ? (headings?.slice(data) ?? []) : undefined;
  return Array.from(items, ([name, rows]) => toBlock(file.name, name, rows, columns));
}

/** The numbers from column `first` on, if the table is even and so wide that counting its lines costs less than a copy. */
function likelyCount({ file, sample, width, delimiter }: Sheet, first: number): number | undefined {
  if (!delimiter || width < WIDE || sample.length === 0 || sample.some(({ cells }) => cells.length !== width))
    return undefined;
  // Every number takes two bytes at least.
  const most = file.bytes.length >> 1;
  const lines = file.countLines(most / width + sample[0].line);
  return Math.min(Math.max(lines - sample[0].line + 1, 0) * (width - first), most);
}

export function warnOfTwins(file: DataFile, names: Iterable<string>): void {
  const twins = nearTwins(names);
  if (twins) file.warn(`${quote(twins[0])} and ${quote(twins[1])} are read as two items`);
}

/** Labels are left out of the numbers, so they must not be data in disguise. */
function checkLabel(sheet: Sheet, column: number, text: string, first: string, line: number): void {
  if (text === first) {
    const remedy = `if it names an item, give --split-by ${sheet.flagFor(column)}; if not, choose with --columns`;
    throw faultAt(sheet.file, line, `the label ${quote(text)} repeats; ${remedy}`);
  }
  if ((text === '' || SUMMARY_LABEL.test(text)) && !sheet.headings?.includes(text || '-')) {
    throw faultAt(
      sheet.file,
      line,
      `the row labelled ${quote(text)} may sum up the others; remove it, or choose with --columns`,
    );
  }
}

function toBlock(fileName: string, name: string, rows: ItemRows, columns: readonly string[] | undefined): NumberBlock {
  const { places } = rows;
  const values = rows.values.view();
  return {
    name,
    values,
    shape: places.isEven ? [places.count, places.width] : [values.length],
    ...(!places.isEven && { rowLengths: places.lengths() }),
    ...(rows.elements.length > 0 && { elements: rows.elements }),
    ...(columns && { labels: { rows: rows.labels, columns } }),
    placeOf: (index) => (places.count > 0 ? `${fileName}, line ${places.lineOf(index)}` : fileName),
  };
}
