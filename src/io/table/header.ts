// Where a table's data starts, and which line above it is the header. Both are judged once, from its first rows.
import { fold, foldHeading } from '../../core/suggest.ts';
import type { Delimiter } from '../options.ts';
import { isNumber, isWhole, isWord } from './numbers.ts';
import { isHashed, type Row, type RowSource } from './rows.ts';

export interface HeaderOptions {
  readonly header?: boolean;
  /** Sets of headings that the caller looks for, the likeliest first. A line that has all of one set is the header. */
  readonly expected?: readonly (readonly string[])[];
}

/** How likely it is that a first row of numbers is a header, such as the 0, 1, 2 that pandas writes. */
export type HeaderDoubt = 'strong' | 'fair' | 'slight';

export interface TableTop {
  readonly headings?: readonly string[];
  /** The index of the first row of data. */
  readonly start: number;
  readonly doubt?: HeaderDoubt;
  /** A line above the header that could be data. */
  readonly strayLine?: number;
}

export const LABEL_HEADING = /^(|#|id|index|no\.?|name|unnamed: 0)$/;
/** A value that went wrong, and so no heading: #DIV/0!, <0.1, 2.5 mm or about 2.5. */
const SPOILT_VALUE = /^#[A-Z/0]+[!?]$|^[^\p{L}[]*\p{Nd}\P{L}*$|(^|\s)-?\d+[.,]\d+(\s\S+|\p{L}{1,2})?$/u;
const JUDGED_COLUMNS = 50;
const COMPLETE_RUN = 12;

/** Whether the cells count up from 0 or 1, as pandas and R number rows and columns. */
export function counts(cells: readonly string[], starts = [0, 1]): boolean {
  return starts.some((first) => cells.every((cell, i) => cell.trim() === `${first + i}`));
}

/** `rows` are the first that are not blank. */
export function findTop(rows: readonly Row[], source: RowSource, options: HeaderOptions): TableTop {
  const { header = source.hasHeader, expected = [] } = options;
  if (source.hasHeader !== undefined) return header ? { headings: rows[0].cells, start: 1 } : { start: 0 };
  const lines = judge(rows, source.delimiter);
  const at = ({ headings, index }: JudgedLine): TableTop => ({ headings, start: index + 1 });
  const first = lines.find(({ isData }) => isData);
  const start = first?.index ?? rows.length;
  if (header === false) return { start };
  const asked = expected.map((names) => withHeadings(lines, names)).find(Boolean);
  const named = asked ?? wordsOverNumbers(lines, start);
  // Details of an export, such as `Rows,12`, look like data, but not as much as a row of numbers does.
  const isStray = named && start < named.index && !(asked && rows[start].cells.some(isWord));
  if (named) return { ...at(named), ...(isStray && { strayLine: rows[start].line }) };
  if (!first) return { start };
  const [top, ...below] = rows.slice(start);
  // Hera's diagrams often start with the bar 0 1.
  const doubt =
    source.delimiter === ' ' && top.cells.length < 3 && top.cells[0] === '0' ? undefined : doubtOf(top, below);
  const isSure = doubt === 'strong' && top.cells.filter(isNumber).length > 2;
  return header || isSure || isSetApart(first, top, below) ? at(first) : { start, doubt };
}

/** A line, as measured against the later ones. Those lie below any titles, and show which columns hold numbers. */
interface JudgedLine {
  readonly index: number;
  readonly line: number;
  /** Its cells, were it the header. */
  readonly headings: readonly string[];
  readonly isComment: boolean;
  readonly hasNumber: boolean;
  /** It has a word in a column of numbers. */
  readonly headsNumbers: boolean;
  /** It has a heading for each column. */
  readonly fits: boolean;
  /** It is not a title or a comment, though it may be damaged. */
  readonly isData: boolean;
  /** It has a number in every column of numbers. */
  readonly isComplete: boolean;
  /** Its cells all differ, and unlike the clauses of a title they start with no space. */
  readonly isPlainHeader: boolean;
  readonly isSpaced: boolean;
}

function judge(rows: readonly Row[], delimiter: Delimiter | undefined): JudgedLine[] {
  const isSpaced = delimiter === ' ';
  const plain = rows.filter((row) => !isHashed(row));
  const numbered = rows.filter(({ cells }) => cells.some(isNumber));
  // Every row may have a name such as #1, and a table may have no numbers.
  const hashNamed = numbered.filter(({ cells }) => /^#\S/.test(cells[0]) && isNumber(cells[cells.length - 1]));
  const body = [numbered.filter((row) => !isHashed(row)), hashNamed].find(({ length }) => length > 0) ?? plain;
  const later = body.slice(body.length >> 1).slice(-20);
  const width = Math.max(0, ...later.map(({ cells }) => cells.length));
  const tally = (column: number, test: (cell: string) => boolean): number =>
    later.filter(({ cells }) => test(cells[column] ?? '')).length;
  const numeric = [...Array(Math.min(width, JUDGED_COLUMNS)).keys()].filter(
    (i) => tally(i, isNumber) > tally(i, isWord),
  );
  // Nothing below a run of complete rows can be the header, and many small files should not pay for judging it.
  const isComplete = (row: Row): boolean => body.includes(row) && numeric.every((i) => isNumber(row.cells[i] ?? ''));
  const run = numeric.length > 0 ? rows.findIndex((_, i) => rows.slice(i, i + COMPLETE_RUN).every(isComplete)) : -1;
  return rows.slice(0, run < 0 ? undefined : run + 1).map((row, index) => {
    const { cells } = row;
    const isComment = isHashed(row);
    const hasNumber =
      numbered.includes(row) ||
      (cells.length === width &&
        numeric.length > 0 &&
        numeric.every((column) => SPOILT_VALUE.test(cells[column].trim())));
    // NumPy writes a header as a comment.
    const own = cells
      .slice(isSpaced && cells[0] === '#' ? 1 : 0)
      .map((cell, i) => (i > 0 ? cell : cell.replace(/^\s*# +/, '')).trim());
    const headsNumbers = numeric.some((column) => isWord(own[column] ?? ''));
    const mayBeHeader = headsNumbers || !hasNumber || isAllQuoted(row) || (index === 0 && counts(cells));
    const headings = mayBeHeader && lacksLabelHeading(row, own.length, body, delimiter) ? ['', ...own] : own;
    const isOdd = cells.length !== width;
    const isTitle = hasNumber
      ? isWord(cells[0]) && isOdd && headsNumbers
      : headsNumbers || (isOdd && cells.some(isWord));
    const isNamedRow = body.includes(row) || (!isOdd && numeric[0] > 0 && cells[0] !== '#' && !headsNumbers);
    return {
      index,
      line: row.line,
      headings,
      isComment,
      hasNumber,
      headsNumbers,
      fits: headings !== own || own.length === width || (own.length > width && !isSpaced && !isComment),
      isData: isComment ? isNamedRow : !isTitle,
      isComplete: isComplete(row),
      isPlainHeader:
        !isSpaced &&
        !hasNumber &&
        width > 1 &&
        new Set(cells).size === width &&
        cells.slice(1).every((cell) => /^\S/.test(cell)),
      isSpaced,
    };
  });
}

/** R gives its row names no heading. Unless it quotes them, decimal commas could explain the extra cell too. */
function lacksLabelHeading(row: Row, length: number, body: readonly Row[], delimiter: Delimiter | undefined): boolean {
  const below = body.filter(({ line }) => line > row.line);
  if (length + 1 !== Math.max(...below.map(({ cells }) => cells.length))) return false;
  if (isAllQuoted(row) && below[0].quoted?.startsWith('"') && !isAllQuoted(below[0])) return true;
  const labels = below.map(({ cells }) => cells[0]);
  const areLabels = counts(labels) || below.every(({ cells }) => cells.findLastIndex(isWord) === 0);
  return delimiter !== ',' && length > 1 && below.length > 1 && areLabels;
}

/** Rule 1: the line that has the headings asked for. Of several above the data, the last that fits. */
function withHeadings(lines: readonly JudgedLine[], names: readonly string[]): JudgedLine | undefined {
  const wanted = names.map(foldHeading);
  const [first, ...others] = lines.filter(({ headings, fits, isComment }) => {
    const words =
      wanted.length > 0 && (fits || !isComment)
        ? headings.filter((cell) => !/^[-+\d.]*$/.test(cell)).map(foldHeading)
        : [];
    return words.length > 0 && wanted.every((name) => words.includes(name));
  });
  const end = first && (lines.find(({ index, isComplete }) => index > first.index && isComplete)?.index ?? Infinity);
  return others.findLast(({ index, fits, hasNumber }) => index < end && fits && !hasNumber) ?? first;
}

/** Rule 2: the last line above the numbers that has a word over them, no number, and a heading for each column. */
function wordsOverNumbers(lines: readonly JudgedLine[], start: number): JudgedLine | undefined {
  const end = lines.find(({ isComplete }) => isComplete)?.index ?? start;
  const worded = lines.slice(0, end).filter(({ hasNumber, headsNumbers }) => headsNumbers && !hasNumber);
  // Just above the data, a comment may be one too, and so may a short line: the longer rows are then refused.
  const isNear = ({ index, headings, isComment, fits, isSpaced }: JudgedLine): boolean =>
    index === start - 1 && (isComment ? fits && !headings.join().includes(' ') : headings.length > 1 && !isSpaced);
  const fitting = worded.filter(({ isComment, fits }) => fits && !isComment);
  // Under a whole header, a second line of words is units or spoilt data, to be refused and not passed over.
  const [above, last] = fitting.length > 1 ? fitting.slice(-2) : [];
  if (above?.isPlainHeader && above.line + 1 === last.line) return above;
  return fitting.at(-1) ?? worded.find(isNear);
}

/** Rule 3: a first row of numbers that is quoted as the others are not, or that lies beside a corner over labels. */
function isSetApart({ headings, headsNumbers }: JudgedLine, top: Row, below: readonly Row[]): boolean {
  if (below.length === 0) return false;
  if (headings.length > top.cells.length) return true;
  if (isAllQuoted(top) && !isAllQuoted(below[0]) && !top.cells.join('').includes(',')) return true;
  // pandas numbers the columns of an array, and more may have been added by name.
  const numbers = top.cells.filter(isNumber);
  if (headsNumbers && numbers.length > 1 && counts(numbers, [0])) return true;
  const [corner, ...rest] = top.cells.map((cell) => cell.trim());
  const labels = below.map(({ cells }) => cells[0].trim());
  if (isNumber(corner) || rest.length === 0) return false;
  if (below.length > 1 && labels.every((label, i) => label === rest[i])) return true;
  return (
    LABEL_HEADING.test(fold(corner)) &&
    !labels.includes('') &&
    (counts(rest) || (below.length > 1 && counts(labels)) || labels.every(isWord))
  );
}

function isAllQuoted({ quoted }: Row): boolean {
  return quoted !== undefined && /^[\s,;|]*$/.test(quoted.replace(/"[^"]*"/g, ''));
}

/** pandas numbers its columns 0, 1, 2, and writes every float with a point, so that a bare whole number stands out. */
function doubtOf(top: Row, below: readonly Row[]): HeaderDoubt | undefined {
  const numbers = top.cells.slice(0, JUDGED_COLUMNS).filter(isNumber);
  if (numbers.length === 0 || below.length === 0 || !numbers.every(isWhole)) return undefined;
  const others = below.flatMap(({ cells }) => cells.filter(isNumber));
  const standsOut = !others.some((cell) => /^\s*-?\d+\s*$/.test(cell));
  // Some programs start with the numbers of rows and columns.
  if (standsOut && Number(numbers[0]) >= below.length && Number(numbers[1]) === below[0].cells.length) return 'fair';
  if (numbers.some((cell, i) => Number(cell) <= Number(numbers[i - 1]))) return undefined;
  const isLong = numbers.length > 1 && others.length >= 8;
  if (!counts(numbers, [0])) return standsOut && isLong && numbers.length > 2 ? 'fair' : undefined;
  if (standsOut) return isLong || others.some((cell) => /\.0\s*$/.test(cell)) ? 'strong' : 'fair';
  return numbers.length > 1 ? 'slight' : undefined;
}
