// Distance and Gram matrices as .npy and CSV.
import { InputError } from '../../core/errors.ts';
import type { Matrix, NamedMatrix } from '../../core/matrix.ts';
import { DataFile, type FileContent } from '../file.ts';
import type { WarningOptions } from '../item.ts';
import { evenRows, type NumberBlock } from '../kinds/number-block.ts';
import { type Content, csvCell, inPieces, numberLines, textOf } from '../table/csv.ts';
import { jsonNumber } from '../table/numbers.ts';
import { WarningList } from '../warnings.ts';
import { unpack } from './gzip.ts';
import { rowsOf } from './index.ts';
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
    const entries: (number | string)[] = [];
    for (const [row, name] of rowNames.entries()) {
      for (let i = 0; i < columns; i++) entries[i] = jsonNumber(values[row * columns + i]);
      yield numberLines(`${csvCell(name)},`, [entries], '\n');
    }
  }
  return { [Symbol.iterator]: () => inPieces(lines()) };
}

/** Reads a `.npy` matrix, or a table of numbers with or without names. */
export async function parseMatrix(
  fileName: string,
  content: FileContent,
  options: WarningOptions = {},
): Promise<StoredMatrix> {
  const file = new DataFile(fileName, await unpack(fileName, content));
  const array: Partial<NumberBlock> | undefined = isNpy(file.bytes)
    ? parseNpy(fileName, file.bytes)
    : await readTable(file);
  if (!array?.values || array.shape?.length !== 2) throw new InputError(`${fileName}: this is not a matrix`);
  new WarningList().add(file).give(options);
  const { shape, values, labels } = array;
  const matrix = { rows: shape[0], columns: shape[1], values };
  if (!labels?.columns.length) return matrix;
  if (labels.columns.length !== shape[1]) {
    throw new InputError(
      `${array.placeOf?.(0)}: there are ${shape[1]} entries, but the header names ${labels.columns.length}`,
    );
  }
  return { ...matrix, rowNames: labels.rows, columnNames: labels.columns.map(textOf) };
}

async function readTable(file: DataFile): Promise<NumberBlock | undefined> {
  const [{ Sheet }, { readBlocks }, { refuseTotals }] = await Promise.all([
    import('../table/sheet.ts'),
    import('../table/number-rows.ts'),
    import('../kinds/totals.ts'),
  ]);
  const sheet = new Sheet(await rowsOf(file), { expected: [['name']] });
  // We head the column of names `name`, and pandas and R leave it unheaded. The names may be numbers.
  const label = /^(name|)$/i.test(sheet.headings?.[0] ?? '-') ? 0 : sheet.labelColumn();
  const choice = label === 0 ? { data: 1, label, areNames: true } : { data: 0 };
  const [block] = readBlocks(sheet, choice, 'image', { given: {} }).map(evenRows);
  if (block) refuseTotals(block);
  if (block && block.shape[0] !== block.shape[1] && sheet.doubt && sheet.doubt !== 'slight') {
    file.warn('this row may be a header, but is read as data; remove it if it is one', sheet.sample[0].line);
  }
  return block;
}
