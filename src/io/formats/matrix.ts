// Distance and Gram matrices as .npy and CSV.
import { InputError } from '../../core/errors.ts';
import { faultAt } from '../../core/faults.ts';
import type { Matrix, NamedMatrix } from '../../core/matrix.ts';
import { evenRows } from '../samples.ts';
import { type Content, csvCell, inPieces, textOf } from '../table/csv.ts';
import { findHeader, type Header } from '../table/header.ts';
import { NumberList } from '../table/number-list.ts';
import { parseNumberTable } from '../table/number-table.ts';
import { formatNumber, NumberReader } from '../table/numbers.ts';
import { type Delimiter, dropEmptyEnd, forEachRow } from '../table/rows.ts';
import { type FileContent, TextFile } from '../text.ts';
import { unpack } from './gzip.ts';
import { isNpy, npyHeader, parseNpy } from './npy.ts';

/** A matrix from a file, with names if the file has them. */
export type StoredMatrix = Matrix & Partial<NamedMatrix>;

const PIECE_ENTRIES = 1 << 20;

/** A float64 `.npy` file, which has no place for names. */
export function matrixToNpy({ rows, columns, values }: Matrix): Content {
  return {
    *[Symbol.iterator]() {
      yield npyHeader([rows, columns]);
      for (let start = 0; start < values.length; start += PIECE_ENTRIES) {
        yield new Uint8Array(values.slice(start, start + PIECE_ENTRIES).buffer);
      }
    },
  };
}

/** CSV with the column names in its first row and the row names in its first column, which is headed `name`. */
export function matrixToCsv({ columns, values, rowNames, columnNames }: NamedMatrix): Content {
  function* lines(): Generator<string> {
    yield `name,${columnNames.map(csvCell).join(',')}\n`;
    for (const [row, name] of rowNames.entries()) {
      const entries = values.subarray(row * columns, (row + 1) * columns);
      const text = entries.every(Number.isFinite) ? entries.join(',') : Array.from(entries, formatNumber).join(',');
      yield `${csvCell(name)},${text}\n`;
    }
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}

/** Reads a `.npy` matrix, or a table of numbers with or without names. */
export async function parseMatrix(fileName: string, content: FileContent): Promise<StoredMatrix> {
  const unpacked = await unpack(fileName, content);
  const file = isNpy(unpacked) ? undefined : new TextFile(fileName, unpacked);
  const header = file && namesLine(file);
  if (header) return parseNamedMatrix(file, header);
  const [array] = file ? parseNumberTable(file, {}).map(evenRows) : [parseNpy(fileName, unpacked as Uint8Array)];
  if (array?.shape.length !== 2) throw new InputError(`${fileName}: this is not a matrix`);
  return { rows: array.shape[0], columns: array.shape[1], values: array.values };
}

/** The line of column names. We head its first cell `name`; pandas and R leave that cell empty. */
function namesLine(file: TextFile): Omit<Header, 'columns'> | undefined {
  const delimiter = /^(?:"")?([,;\t])/.exec(file.head)?.[1] as Delimiter | undefined;
  return findHeader(file, ['name']) ?? (delimiter && { delimiter, line: 1 });
}

function parseNamedMatrix(file: TextFile, { delimiter, line: first }: Omit<Header, 'columns'>): NamedMatrix {
  const numbers = new NumberReader(file.name, delimiter);
  const values = new NumberList(file.name);
  const rowNames: string[] = [];
  let columnNames: string[] | undefined;
  forEachRow(file, delimiter, first - 1, ([name, ...cells], line) => {
    dropEmptyEnd(cells, columnNames?.length ?? 0);
    if (!columnNames) {
      columnNames = cells.map(textOf);
      return;
    }
    if (cells.length !== columnNames.length) {
      throw faultAt(file, line, `there are ${cells.length} entries, but the header names ${columnNames.length}`);
    }
    rowNames.push(textOf(name));
    for (const cell of cells) values.push(numbers.read(cell, line, 'an entry'));
  });
  numbers.checkMarks();
  columnNames ??= [];
  return { rows: rowNames.length, columns: columnNames.length, values: values.view().slice(), rowNames, columnNames };
}
