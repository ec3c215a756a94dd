// Tables whose header can be told by the columns that it must have.
import { InputError } from '../../core/errors.ts';
import { faultAt, quote, someOf } from '../../core/faults.ts';
import { didYouMean, fold, foldHeading } from '../../core/suggest.ts';
import type { TextFile } from '../text.ts';
import { type Delimiter, forEachRow, isFilled, type RowVisitor, splitLine } from './rows.ts';

export interface Header {
  readonly delimiter: Delimiter;
  readonly columns: readonly string[];
  readonly line: number;
}

/** Titles and notes may take this many lines above a header. */
const HEADER_LINES = 100;
/** White space comes last, because it also parts the words of a title. */
const DELIMITERS = [',', ';', '\t', '|', ' '] as const;

/** Finds the first line that has all of the `required` columns, and with it the delimiter. */
export function findHeader(file: TextFile, required: readonly string[]): Header | undefined {
  const wanted = required.map(fold);
  const [firstWord] = wanted[0].split(' ');
  const lines = file.head.split('\n', HEADER_LINES);
  const candidates = [...lines.keys()].filter((index) => lines[index].normalize().toLowerCase().includes(firstWord));
  for (const delimiter of DELIMITERS) {
    for (const index of candidates) {
      const bare = lines[index].replace(/^#+ *(?=\w)/, '');
      const columns = splitLine(bare, delimiter).map((cell) => cell.trim());
      if (columns.length < 2 || !wanted.every((column) => columns.map(fold).includes(column))) continue;
      // NumPy writes a header as a comment, but a comment may also just describe what follows.
      const next = lines[index + 1] ?? '';
      const isProse =
        bare !== lines[index] &&
        (splitLine(next, delimiter).length !== columns.length || candidates.includes(index + 1));
      if (!isProse) return { delimiter, columns, line: index + 1 };
    }
  }
  return undefined;
}

/** Calls `visit` on each row below the header, with a cell for every column. A row may omit those after `least`. */
export function forEachRecord(file: TextFile, header: Header, least: number, visit: RowVisitor): void {
  const { delimiter, columns } = header;
  let rowNames: boolean | undefined;
  forEachRow(file, delimiter, header.line, (cells, line, lines) => {
    // A name may start with #, so a comment must also lack the shape of a row.
    if (cells[0][0] === '#' && (cells.length < columns.length || (delimiter === ' ' && cells[0] === '#'))) return;
    // R's write.table gives its row names no heading.
    rowNames ??= (delimiter === ' ' || delimiter === '\t') && cells.length === columns.length + 1 && isRowName(cells);
    if (rowNames) cells.shift();
    const tooMany = cells.length > columns.length && cells.slice(columns.length).some(isFilled);
    if (tooMany || cells.length < (delimiter === ' ' || rowNames ? columns.length : least)) {
      throw faultAt(file, line, `there are ${cells.length} cells, but the header has ${columns.length}`);
    }
    while (cells.length < columns.length) cells.push('');
    visit(cells, line, lines);
  });
}

function isRowName(cells: readonly string[]): boolean {
  return /^(\d+|\[\d+,\])$/.test(cells[0]) && isFilled(cells[cells.length - 1]);
}

/** The index of the column called `name`, whatever its letter case, or -1. Refuses a name that two columns share. */
export function findColumn(fileName: string, columns: readonly string[], name: string): number {
  const indicesOf = (same: (column: string) => boolean): number[] =>
    columns.flatMap((column, index) => (same(column) ? [index] : []));
  const exact = indicesOf((column) => column === name);
  const found = exact.length > 0 ? exact : indicesOf((column) => foldHeading(column) === foldHeading(name));
  if (found.length > 1) throw new InputError(`${fileName}: ${found.length} columns are called ${quote(name)}`);
  return found[0] ?? -1;
}

/** As `findColumn`, but the column must be there. */
export function requireColumn(fileName: string, columns: readonly string[], name: string): number {
  const index = findColumn(fileName, columns, name);
  if (index >= 0) return index;
  const hint = didYouMean(name, columns) || `; it has ${someOf(columns.filter(isFilled), 12)}`;
  throw new InputError(`${fileName} has no column ${quote(name)}${hint}`);
}
