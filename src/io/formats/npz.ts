// NumPy's .npz: named arrays, each an item, or a homology dimension, or a column of a table.
import { InputError } from '../../core/errors.ts';
import { someOf } from '../../core/faults.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import type { DataFile } from '../file.ts';
import { dimensionsOfKeys } from '../kinds/bars.ts';
import { blockFromArray } from '../kinds/number-block.ts';
import { itemsFromBlocks, itemsFromRows } from '../on-demand.ts';
import { numbersKind } from '../options.ts';
import { requireColumn } from '../table/column-names.ts';
import { columnRows, type RowSource } from '../table/rows.ts';
import type { FileFormat } from './format.ts';
import { parseNpy, parseNpyCells, parseNpyHeader } from './npy.ts';
import { unzip } from './zip.ts';

export const npz: FileFormat = {
  extensions: ['npz'],
  options: ['columns', 'stack'],
  rows: rowsOf,
  async items(file, settings) {
    const entries = await entriesOf(file);
    const all = entries.map(({ name }) => name);
    if (all.includes('birth') && all.includes('death')) return itemsFromRows(await rowsOf(file), { given: {} });
    const chosen = settings.columns?.map((name) => entries[requireColumn(file.name, all, name)]) ?? entries;
    const arrays = chosen.map(({ name, place, bytes }) => blockFromArray(place, name, parseNpy(place, bytes)));
    const names = arrays.map(({ name }) => name);
    if (settings.columns) file.notes.columns = names;
    const dimensions = numbersKind(file.name, settings) === 'diagrams' ? dimensionsOfKeys(file, names) : undefined;
    if (
      dimensions &&
      new Set(dimensions).size === arrays.length &&
      arrays.every(({ shape, values }) => shape.length < 3 && (shape.at(-1) === 2 || values.length === 0))
    ) {
      const parts = (await itemsFromBlocks(file, arrays, settings)) as Diagram[];
      const bars = parts.map((part, i) => ({ ...part.bars[0], dimension: dimensions[i] }));
      return [{ name: file.stem, bars: bars.sort((a, b) => a.dimension - b.dimension) }];
    }
    if (new Set(arrays.map(({ shape }) => shape.length)).size > 1) {
      throw new InputError(
        `${file.name}: its arrays differ in their number of axes; choose from ${someOf(names, 8)} with --columns`,
      );
    }
    return itemsFromBlocks(file, arrays.length === 1 ? [{ ...arrays[0], name: file.stem }] : arrays, settings);
  },
};

async function entriesOf(file: DataFile): Promise<{ name: string; place: string; bytes: Uint8Array }[]> {
  return Object.entries(await unzip(file, (path) => path.endsWith('.npy'))).map(([path, bytes]) => {
    const name = path.slice(0, -'.npy'.length);
    return { name, place: `${file.name}, array ${name}`, bytes };
  });
}

/** The arrays of one axis are the columns. */
async function rowsOf(file: DataFile): Promise<RowSource> {
  const lists = (await entriesOf(file)).filter(({ place, bytes }) => parseNpyHeader(place, bytes).shape.length === 1);
  return columnRows(
    file,
    lists.map(({ name, place, bytes }) => [name, parseNpyCells(place, bytes).values]),
  );
}
