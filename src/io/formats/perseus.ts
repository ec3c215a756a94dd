// An image as Perseus and GUDHI keep it: the number of axes, the length of each, and then a value a line.
import { InputError } from '../../core/errors.ts';
import { entryCount } from '../kinds/number-block.ts';
import { itemsFromRows } from '../on-demand.ts';
import { numbersKind } from '../options.ts';
import type { FileFormat } from './format.ts';

export const perseus: FileFormat = {
  extensions: [],
  recognises: (file, settings) =>
    numbersKind(file.name, settings) === 'image' &&
    !settings.stack &&
    /^\s*[23]\s*\n(\s*-?\d+\s*\n){2}/.test(file.head),
  async items(file, settings) {
    const { textRows } = await import('../table/text-rows.ts');
    const [column] = await itemsFromRows(textRows(file), settings);
    if (!('values' in column)) return [column];
    const [axes] = column.values;
    // The first axis varies fastest.
    const shape = [...column.values.subarray(1, 1 + axes)].reverse();
    const values = column.values.subarray(1 + axes);
    if (Math.abs(entryCount(shape)) !== values.length) {
      file.warn('it starts as a Perseus image does, but its length does not fit, so it is read as one column');
      return [column];
    }
    if (shape.some((length) => length < 0))
      throw new InputError(`${file.name}: periodic Perseus images are not supported`);
    if (values.includes(-1)) file.warn('-1 is read as a value; write inf for a cell that Perseus would leave out');
    file.notes.skipped.add("Perseus's header");
    return [{ ...column, shape, values }];
  },
};
