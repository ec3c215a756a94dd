import { DELIMITERS, TABLE_OPTIONS } from '../options.ts';
import type { FileFormat } from './format.ts';

/** Any text that no other format recognises. */
export const delimitedText: FileFormat = {
  extensions: ['edges', 'edgelist', 'csv', 'tsv', 'txt', 'dat', 'pers', 'dgm', 'lower_distance_matrix'],
  options: [...TABLE_OPTIONS, 'vertexColumn'],
  rows: async (file, { delimiter }) =>
    (await import('../table/text-rows.ts')).textRows(file, delimiter && DELIMITERS[delimiter]),
};
