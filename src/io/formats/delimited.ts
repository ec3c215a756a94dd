import type { DataFile } from '../file.ts';
import { DELIMITERS, type ReadSettings, TABLE_OPTIONS } from '../options.ts';
import type { RowSource } from '../table/rows.ts';
import type { FileFormat } from './format.ts';

/** Any text that no other format recognises. */
export const delimitedText: FileFormat = {
  extensions: ['csv', 'tsv', 'txt', 'dat', 'pers', 'dgm', 'lower_distance_matrix'],
  options: [...TABLE_OPTIONS, 'vertexColumn'],
  rows: rowsOfText,
};

export async function rowsOfText(file: DataFile, { delimiter }: ReadSettings): Promise<RowSource> {
  return (await import('../table/text-rows.ts')).textRows(file, delimiter && DELIMITERS[delimiter]);
}
