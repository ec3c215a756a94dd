// Which columns of a table hold an item's numbers. docs/formats.md states these rules.
import { faultAt, quote, someOf } from '../../core/faults.ts';
import { fold, foldHeading } from '../../core/suggest.ts';
import { elementOf } from '../elements.ts';
import { isMatrixKind, type NumbersKind, type ReadSettings } from '../options.ts';
import { counts } from './header.ts';
import { isWhole, toNumber } from './numbers.ts';
import { isFilled } from './rows.ts';
import type { Sheet } from './sheet.ts';

export interface ColumnChoice {
  /** A list, or the first of a run that ends with each row, so that rows may differ in length. */
  readonly data: readonly number[] | number;
  readonly label?: number;
  /** Whether the labels are surely names, so that they may repeat or start with `#`. */
  readonly areNames?: boolean;
  readonly split?: number;
  readonly element?: number;
}

const AXIS_HEADING = /^#?(?:pos(?:ition)?[ _.]?)?([xyzw])(_.*| ?[([].*)?$/;
const ELEMENT_HEADING = /^(element|symbol|species|atom)$/;
const TIME_HEADING = /^#?(t|time(stamp|step)?|date(time)?|step|frame|year|day|sec(ond)?s?)(_.*| ?[([].*)?$/;
const CLASS_HEADING = /^(label|class|target|cluster|group|category|species|type|subject|sample|colou?r)[ _]?(id)?$/;
const LENGTH_HEADING = /^(w|weight|length|d|dist|distance)$/;
/** A table with no header can be one row of millions of numbers. */
const JUDGED_COLUMNS = 2000;

export function chooseColumns(sheet: Sheet, kind: NumbersKind, settings: ReadSettings): ColumnChoice {
  const { headings, file } = sheet;
  const split = settings.splitBy === undefined ? undefined : sheet.column(settings.splitBy);
  const isMatrix = isMatrixKind(kind) || (kind === 'raw' && hasDiagonal(sheet));
  const isCloud = (kind === 'points' || kind === 'raw') && !settings.stack && !isMatrix;
  const isSeries = kind === 'series' && !settings.stack;
  const element = isCloud ? elementColumn(sheet, split) : undefined;
  if (settings.columns) return { data: settings.columns.map((name) => sheet.column(name)), split, element };

  const margin = Math.max(0, sheet.sample[0].cells.findIndex(isFilled));
  // A spreadsheet may have a margin, or an empty column between headed ones.
  const isBlank = (column: number): boolean =>
    (headings ? !headings[column] : column < margin) && sheet.cellsOf(column).every((cell) => !cell);
  let label = element === 0 ? undefined : sheet.labelColumn(split);
  const all = [...Array(headings?.length ?? Math.min(sheet.width, JUDGED_COLUMNS)).keys()];
  const unclaimed = all.filter((column) => ![split, element, label].includes(column) && (isMatrix || !isBlank(column)));
  const time = isSeries && unclaimed.length > 1 ? timeColumn(sheet, unclaimed, split) : undefined;
  const isPassed = (column: number): boolean =>
    isNote(sheet, column, split) || Boolean(settings.stack && CLASS_HEADING.test(headingOf(sheet, column)));
  const passed = new Set([label, ...unclaimed.filter((column) => column === time || isPassed(column))]);
  for (const column of passed) if (column !== undefined) sheet.noteSkipped(column);
  label = time ?? label;
  if (isSeries && settings.window && label !== undefined && !isEven(stepsOf(sheet, label, split))) {
    file.warn(`the steps of column ${sheet.nameOf(label)} are uneven, but windows take the rows as they come`);
  }
  let data = unclaimed.filter((column) => !passed.has(column));
  if (data.every((column) => sheet.typeOf(column) === 'text')) {
    throw faultAt(file, sheet.sample[0].line, `expected numbers, but found ${someOf(sheet.sample[0].cells)}`);
  }
  if (isCloud) refuseTargets(sheet, unclaimed, data, label);
  if (isCloud || isSeries) data = coordinatesAmong(sheet, data, isSeries, split);
  else if (kind === 'image' || settings.stack) warnOfEnds(sheet, data, false);
  if (kind === 'image' && data.filter((column) => AXIS_HEADING.test(headingOf(sheet, column))).length > 1) {
    throw faultAt(file, sheet.sample[0].line, 'an image is a grid with a value in each cell, not rows of x and y');
  }
  const isLength = (column: number): number => Number(LENGTH_HEADING.test(headingOf(sheet, column)));
  if (kind === 'edges') data.sort((a, b) => isLength(a) - isLength(b));
  const isRun = data.every((column, i) => column === all.length - data.length + i) && split === undefined;
  return { data: isRun && !(headings && (isCloud || isSeries)) ? data[0] : data, label, split, element };
}

function headingOf({ headings }: Sheet, column: number): string {
  return fold(headings?.[column] ?? '');
}

/** A matrix, whatever its headings, has zeros or ones on its diagonal, which row labels move to the right. */
function hasDiagonal({ sample }: Sheet): boolean {
  const holds = (value: number, offset: number): boolean =>
    sample.every(({ cells }, i) => toNumber(cells[i + offset] ?? '') === value);
  return sample.length > 3 && [0, 1].some((value) => holds(value, 0) || holds(value, 1));
}

function elementColumn(sheet: Sheet, split: number | undefined): number | undefined {
  const first = (column: number): string => sheet.cellsOf(column)[0];
  if (!sheet.headings) return sheet.width === 4 && split !== 0 && elementOf(first(0)) === first(0) ? 0 : undefined;
  return [...sheet.headings.keys()].find((column) => {
    const heading = headingOf(sheet, column);
    if (column === split || !ELEMENT_HEADING.test(heading)) return false;
    // Whole numbers under "atom" or "species" count or class the rows.
    return elementOf(first(column)) && (heading === 'element' || !isWhole(first(column)));
  });
}

/** Text that does not name items: another column does, or it has gaps, never repeats or never changes. */
function isNote(sheet: Sheet, column: number, split: number | undefined): boolean {
  if (!sheet.headings || sheet.typeOf(column) !== 'text') return false;
  const cells = sheet.cellsOf(column);
  const { size } = new Set(cells);
  return split !== undefined || cells.includes('') || size === cells.length || (size === 1 && sheet.isSampleWhole);
}

/** The differences between a column's values in the first item, or none if it holds text other than dates. */
function stepsOf(sheet: Sheet, column: number, split?: number): number[] {
  const items = sheet.cellsOf(split ?? -1);
  const cells = sheet.cellsOf(column).filter((_, row) => items[row] === items[0]);
  const values = cells.map((cell) => (/^\d{4}-\d\d-/.test(cell) ? Date.parse(cell) : toNumber(cell)));
  return values.some(Number.isNaN) ? [] : values.slice(1).map((value, i) => value - values[i]);
}

/** With room for months, which differ in length. */
function isEven(steps: readonly number[]): boolean {
  return steps.every((step) => Math.abs(step / steps[0] - 1) < 0.15);
}

function timeColumn(sheet: Sheet, columns: readonly number[], split: number | undefined): number | undefined {
  const column = columns.find((i) => TIME_HEADING.test(headingOf(sheet, i)));
  if (column === undefined || stepsOf(sheet, column, split).every((step, _, [first]) => step * first > 0))
    return column;
  const remedy = 'sort the rows, or give --split-by or --columns';
  throw faultAt(
    sheet.file,
    sheet.sample[0].line,
    `the column ${sheet.nameOf(column)} may be a time, but is not in order; ${remedy}`,
  );
}

/** A table of targets often lies among the clouds, and would pass for one with labelled points. */
function refuseTargets(sheet: Sheet, columns: number[], data: number[], label: number | undefined): void {
  const names = [label ?? -1, ...columns].find((column) => column >= 0 && sheet.typeOf(column) === 'text');
  if (names === undefined || data.some((column) => AXIS_HEADING.exec(headingOf(sheet, column))?.[1] === 'x')) return;
  if (data.length > 1 && headingOf(sheet, names) !== 'name') return;
  const remedy = `if it holds points, give --columns ${data.slice(0, 6).map((column) => sheet.flagFor(column))}`;
  throw faultAt(sheet.file, sheet.sample[0].line, `this may be a table of targets; ${remedy}`);
}

function hasFraction(sheet: Sheet, column: number): boolean {
  return sheet.sample.some(({ cells }) => toNumber(cells[column] ?? '') % 1);
}

/** Refuses columns that may be names, times or classes, which would silently become coordinates or channels. */
function coordinatesAmong(sheet: Sheet, columns: number[], isSeries: boolean, split: number | undefined): number[] {
  const axisOf = (column: number): string | undefined => AXIS_HEADING.exec(headingOf(sheet, column))?.[1];
  const axes = [...'xyzw'].flatMap((axis) => columns.filter((column) => axisOf(column) === axis));
  // Headings such as PC1 and PC2, or the 0 and 1 of pandas.
  const stems = columns.map((column) => /^(\D*)\d+$/.exec(foldHeading(headingOf(sheet, column)))?.[1]);
  const shared = new Set(stems.toSorted().filter((stem, i, sorted) => stem !== undefined && stem === sorted[i + 1]));
  const numbered = columns.filter((_, i) => shared.has(stems[i]));
  const family = [axes, numbered].find(({ length }) => length > 1);
  const steps = isSeries ? stepsOf(sheet, columns[0], split) : [];
  // Points that were typed by hand may count up too, but have neither a header nor fractions.
  const isSequence =
    (isSeries
      ? steps.length > 2 && isEven(steps)
      : sheet.sample.length > 3 && !family && counts(sheet.cellsOf(columns[0]))) &&
    (sheet.headings || columns.slice(1).every((column) => hasFraction(sheet, column)));
  const members = new Set(family ?? columns);
  const isOther = (column: number): boolean =>
    !members.has(column) ||
    [CLASS_HEADING, TIME_HEADING].some((pattern) => pattern.test(headingOf(sheet, column))) ||
    Boolean(isSequence && column === columns[0]);
  const others = columns.filter((column) => sheet.typeOf(column) === 'text' || (columns.length > 1 && isOther(column)));
  if (others.length > 0) throw faultAt(sheet.file, sheet.sample[0].line, mayNotBeData(sheet, columns, others));
  if (!family) warnOfEnds(sheet, columns, isSeries);
  return family ?? columns;
}

/** An index, a time or a class most often comes first or last, where it stands out from measured values. */
function warnOfEnds(sheet: Sheet, columns: readonly number[], isSeries: boolean): void {
  if (columns.length < 2 || sheet.sample.length < 4) return;
  const isCoded = (column: number): boolean =>
    sheet.sample.length > 5 &&
    !hasFraction(sheet, column) &&
    new Set(sheet.cellsOf(column)).size > 1 &&
    columns.slice(0, 4).every((other) => other === column || hasFraction(sheet, other));
  const steps = isSeries ? stepsOf(sheet, columns[0]) : [];
  const ascends = isSeries ? steps.length > 3 && steps.every((step) => step > 0) : counts(sheet.cellsOf(columns[0]));
  const odd = ascends ? columns[0] : [columns[0], columns[columns.length - 1]].find(isCoded);
  if (odd !== undefined)
    sheet.file.warn(mayNotBeData(sheet, columns, [odd], ', but is read as such'), sheet.sample[0].line);
}

function mayNotBeData(sheet: Sheet, columns: readonly number[], others: readonly number[], outcome = ''): string {
  const left = new Set(others);
  const kept = columns.filter((column) => !left.has(column)).map((column) => sheet.flagFor(column));
  const example = kept.length > 6 ? [...kept.slice(0, 3), '…'] : kept;
  const name = sheet.headings ? `the column ${quote(sheet.nameOf(others[0]))}` : `column ${others[0] + 1}`;
  return `${name} may not be data${outcome}; choose with --columns${example.length > 0 ? ` ${example.join()}` : ''}, and give --split-by for a column that names items`;
}
