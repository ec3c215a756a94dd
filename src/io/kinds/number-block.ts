import { InputError } from '../../core/errors.ts';
import { numberedName } from '../item.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';

/** An array of numbers in which the last index varies fastest. */
export interface NumberArray {
  readonly shape: readonly number[];
  readonly values: Float64Array;
}

/** The numbers of one item, from any format, before they are given a meaning. */
export interface NumberBlock extends NumberArray {
  readonly name: string;
  /** Present if rows differ in length, in which case the shape is flat. */
  readonly rowLengths?: Float64Array;
  readonly elements?: readonly string[];
  /** The label of its row, in a stack. */
  readonly alias?: string;
  readonly labels?: { readonly rows: readonly string[]; readonly columns: readonly string[] };
  /** The file and line of an entry, for a message. */
  placeOf(index: number): string;
}

export function entryCount(shape: readonly number[]): number {
  return shape.reduce((count, length) => count * length, 1);
}

export function blockFromArray(place: string, name: string, array: NumberArray): NumberBlock {
  const indices = (index: number): number[] =>
    array.shape.map((length, axis) => Math.floor(index / entryCount(array.shape.slice(axis + 1))) % length);
  const placeOf = (index: number): string =>
    array.values.length > 0 ? `${place}, entry [${indices(index).join(', ')}]` : place;
  return { ...array, name, placeOf };
}

/** One block for each index of the first axis. */
export function unstack(block: NumberBlock): NumberBlock[] {
  const { rowLengths, values, labels } = block;
  const [count = 1, ...shape] = rowLengths ? [rowLengths.length] : block.shape;
  checkLimit(block.placeOf(0), count, MAX_ITEMS, 'items');
  let end = 0;
  return Array.from({ length: count }, (_, i) => {
    const start = end;
    end += rowLengths?.[i] ?? entryCount(shape);
    return {
      name: numberedName(block.name, i, count),
      ...(labels && { alias: labels.rows[i] }),
      shape: rowLengths ? [rowLengths[i]] : shape,
      values: values.slice(start, end),
      placeOf: (index: number) => block.placeOf(start + index),
    };
  });
}

/** Refuses a block whose rows differ in length, naming the first that differs. */
export function evenRows(block: NumberBlock): NumberBlock {
  const { rowLengths, placeOf } = block;
  if (!rowLengths) return block;
  const row = rowLengths.findIndex((length) => length !== rowLengths[0]);
  throw new InputError(
    `${placeOf(row * rowLengths[0])}: there are ${rowLengths[row]} numbers, but the rows above have ${rowLengths[0]}`,
  );
}
