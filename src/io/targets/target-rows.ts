// A table of targets from a file: its rows as text, and where their names are.
import { InputError } from '../../core/errors.ts';
import { faultAt, someOf } from '../../core/faults.ts';
import { didYouMean } from '../../core/suggest.ts';
import type { DataFile } from '../file.ts';
import { rowsOf } from '../formats/index.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import { findColumn, requireColumn } from '../table/column-names.ts';
import { isWhole } from '../table/numbers.ts';
import { Sheet } from '../table/sheet.ts';
import type { Table, TableOptions } from '../table/table-types.ts';
import { WarningList } from '../warnings.ts';

const FIELD = /\{([^{}]+)\}/g;

export async function tableOfTargets(file: DataFile, options: TableOptions): Promise<Table> {
  const fileName = file.name;
  const { nameColumn, namePattern, inOrder, target } = options;
  if ([nameColumn, namePattern, inOrder].filter(Boolean).length > 1) {
    throw new InputError('give only one of --name-column, --name-pattern and --in-order');
  }
  const fields = Array.from(namePattern?.matchAll(FIELD) ?? [], (match) => match[1]);
  if (namePattern !== undefined && fields.length === 0)
    throw new InputError('--name-pattern needs columns in braces, as in c{size}-{isomer}');
  const keys = inOrder || namePattern ? fields : [nameColumn ?? 'name'];
  const expected = [[...keys, target ?? ''], keys, [target ?? '']].map((names) =>
    names.filter((name) => name && !isWhole(name)),
  );
  const sheet = new Sheet(await rowsOf(file), { expected });
  const { width, headings, delimiter } = sheet;
  checkLimit(fileName, width, MAX_ITEMS, 'columns');
  const columns = Array.from({ length: width }, (_, i) => headings?.[i] ?? `${i + 1}`);
  if (width === 1 && (!headings || isWhole(columns[0]))) columns[0] = 'target';
  const fieldColumns = new Map(fields.map((field) => [field, requireColumn(fileName, columns, field)]));
  const names = inOrder ? -1 : namePattern ? width : findNames(sheet, columns, nameColumn);
  const rows: string[][] = [];
  const lines: number[] = [];
  sheet.forEachRow({ names }, (row, gap) => {
    const { line, count } = row;
    // In order, an empty row may be a missing value, and dropping it would move the later ones.
    if (inOrder && gap && width === 1 && sheet.sample[1]?.line === sheet.sample[0].line + 1) {
      rows.push(['']);
      lines.push(gap.line);
    }
    if (delimiter === ' ' && count !== width)
      throw faultAt(file, line, `there are ${count} cells, but other rows have ${width}`);
    const cells = row.texts(width);
    if (namePattern)
      cells[width] = namePattern.replace(FIELD, (_, field) => keyText(cells[fieldColumns.get(field) as number]));
    checkLimit(fileName, rows.push(cells), MAX_ITEMS, 'rows');
    lines.push(line);
  });
  new WarningList().add(file).give(options);
  return {
    source: fileName,
    columns: namePattern ? [...columns, namePattern] : columns,
    nameColumn: names,
    rows,
    lines,
    delimiter,
    mayHaveHeader: width === 1 && sheet.doubt !== undefined,
  };
}

/** pandas writes 60 as 60.0 in a column that has a gap. */
function keyText(cell: string): string {
  return cell.trim().replace(/^(\d+)[.,]0$/, '$1');
}

function findNames(sheet: Sheet, columns: readonly string[], nameColumn: string | undefined): number {
  const { file, headings } = sheet;
  if (nameColumn !== undefined) return requireColumn(file.name, columns, nameColumn);
  const named = findColumn(file.name, columns, 'name');
  if (columns.length > 1 && named >= 0) return named;
  if (columns.length > 1 && !headings?.[0] && /text|mixed/.test(sheet.typeOf(0))) return 0;
  const choice = columns.length > 1 ? `use --name-column or --name-pattern with ${someOf(columns, 8)}, or ` : '';
  const hint =
    (columns.length > 1 && didYouMean('name', columns)) ||
    `; ${choice}give --in-order if the rows are in the items' order`;
  throw new InputError(`${file.name}: found no header with a column "name" and at least one more${hint}`);
}
