// NumPy's .npz: named arrays, each an item, or a homology dimension, or a column of a table.
import { InputError } from '../../core/errors.ts';
import { someOf } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';
import { diagramFromBlock, dimensionsOfKeys } from '../kinds/bare-bars.ts';
import { blockFromArray, type NumberBlock } from '../kinds/number-block.ts';
import { itemsFromBlocks, itemsFromRows } from '../on-demand.ts';
import { numbersKind } from '../options.ts';
import { requireColumn } from '../table/column-names.ts';
import { columnRows, type RowSource } from '../table/rows.ts';
import type { FileFormat } from './format.ts';
import { parseNpy, parseNpyHeader } from './npy.ts';
import { unzip } from './zip.ts';

export const npz: FileFormat = {
  extensions: ['npz'],
  options: ['columns', 'stack'],
  async rows(file) {
    const isList = (place: string, bytes: Uint8Array): boolean => parseNpyHeader(place, bytes).shape.length === 1;
    return rowsOfLists(file, await readArrays(file, undefined, isList));
  },
  async items(file, settings) {
    const arrays = await readArrays(file, settings.columns);
    const names = arrays.map(({ name }) => name);
    if (names.includes('birth') && names.includes('death'))
      return itemsFromRows(rowsOfLists(file, arrays), { given: {} });
    const dimensions = numbersKind(file.name, settings) === 'diagrams' ? dimensionsOfKeys(file, names) : undefined;
    if (dimensions && arrays.every(({ shape, values }) => shape.at(-1) === 2 || values.length === 0)) {
      const bars = arrays.map((array, i) => ({ ...diagramFromBlock(array, true).bars[0], dimension: dimensions[i] }));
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

async function readArrays(
  file: DataFile,
  chosen: readonly string[] | undefined,
  isWanted = (_place: string, _bytes: Uint8Array): boolean => true,
): Promise<NumberBlock[]> {
  const entries = await unzip(file, (name) => name.endsWith('.npy'));
  const all = Object.keys(entries).map((name) => name.slice(0, -'.npy'.length));
  const names = chosen?.map((name) => all[requireColumn(file.name, all, name)]) ?? all;
  if (chosen) file.notes.columns = names;
  return names.flatMap((name) => {
    const [place, bytes] = [`${file.name}, array ${name}`, entries[`${name}.npy`]];
    return isWanted(place, bytes) ? [blockFromArray(place, name, parseNpy(place, bytes))] : [];
  });
}

function rowsOfLists(file: DataFile, arrays: readonly NumberBlock[]): RowSource {
  return columnRows(
    file,
    arrays.map(({ name, values }) => [name, values]),
  );
}
