import { InputError } from '../../core/errors.ts';
import { quote, someOf } from '../../core/faults.ts';
import { valueRows } from '../table/rows.ts';
import type { FileFormat } from './format.ts';
import { unzip } from './zip.ts';

/** An Excel workbook, of which the first sheet with a number is read. A formula that failed is an empty cell. */
export const xlsx: FileFormat = {
  extensions: ['xlsx'],
  options: ['columns', 'splitBy', 'stack', 'header'],
  async rows(file) {
    // The library has no limit on what it unpacks.
    await unzip(file, () => false);
    const { default: readWorkbook } = await import('read-excel-file/universal');
    const sheets = await readWorkbook(new Uint8Array(file.bytes).buffer).catch((error: Error) => {
      throw new InputError(`${file.name}: this workbook cannot be read (${quote(error.message)}); save it as CSV`);
    });
    const filled = sheets.filter(({ data }) => data.length > 0);
    const first = filled.find(({ data }) => data.some((row) => row.some(Number.isFinite))) ?? filled[0];
    const others = filled.filter((sheet) => sheet !== first);
    if (others.length > 0) {
      file.warn(`only the sheet ${quote(first.sheet)} is read, not ${someOf(others.map(({ sheet }) => sheet))}`);
    }
    const rows = first?.data ?? [];
    const margin = rows[0]?.findIndex((_, column) => rows.some((row) => row[column] !== null));
    return valueRows(
      file,
      rows.map((row) => row.slice(margin)),
    );
  },
};
