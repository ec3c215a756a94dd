import { checkOptions } from '../../core/options.ts';
import { DataFile, type FileContent } from '../file.ts';
import { unpack } from '../formats/gzip.ts';
import type { Item } from '../item.ts';
import { checkLimit, MAX_COMMENT_KEYS } from '../limits.ts';
import type { Table, TableOptions } from './table-types.ts';

export type { Table, TableOptions };

/** One object of options may serve both for reading a table and for joining it. */
export const TARGET_OPTIONS = [
  'nameColumn',
  'namePattern',
  'inOrder',
  'target',
  'group',
  'covariates',
  'skipMissing',
  'onWarning',
];

/** Reads a table as a spreadsheet, pandas, R or NumPy saves it. */
export async function parseTable(fileName: string, content: FileContent, options: TableOptions = {}): Promise<Table> {
  checkOptions('reading a table', options, TARGET_OPTIONS);
  const { tableOfTargets } = await import('../targets/target-rows.ts');
  return tableOfTargets(new DataFile(fileName, await unpack(fileName, content)), options);
}

/** The `key=value` pairs on the comment lines of extended XYZ, as a table. Undefined if no item has any. */
export function tableOfProperties(items: readonly Pick<Item, 'name' | 'properties' | 'origin'>[]): Table | undefined {
  const file = items[0]?.origin?.file ?? '';
  const source = /\.(sdf?|mol|txt)(\.gz)?$/i.test(file) ? file : 'the xyz comment line';
  const keys = [...new Set(items.flatMap(({ properties }) => Object.keys(properties ?? {})))].filter(
    (key) => !/^(name|properties|lattice|pbc)$/i.test(key),
  );
  if (keys.length === 0) return undefined;
  checkLimit(source, keys.length, MAX_COMMENT_KEYS, 'different keys');
  return {
    source,
    columns: ['name', ...keys],
    nameColumn: 0,
    rows: items.map(({ name, properties = {} }) => [
      name,
      ...keys.map((key) => (Object.hasOwn(properties, key) ? properties[key] : '')),
    ]),
  };
}
