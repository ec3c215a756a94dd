import { InputError } from '../core/errors.ts';
import { numberOf } from './formats/diagram-json.ts';
import { entryCount, type NumberArray } from './formats/npy.ts';
import { numberedName } from './item.ts';
import { checkLimit, MAX_ITEMS } from './limits.ts';

/** The numbers of one item, from any format, before they are given a meaning. */
export interface NumberBlock extends NumberArray {
  readonly name: string;
  /** Present if rows differ in length, in which case the shape is flat. */
  readonly rowLengths?: Float64Array;
  readonly elements?: readonly string[];
  /** The file and line of an entry, for a message. */
  placeOf(index: number): string;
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
  const { rowLengths, values } = block;
  const [count = 1, ...shape] = rowLengths ? [rowLengths.length] : block.shape;
  checkLimit(block.placeOf(0), count, MAX_ITEMS, 'items');
  let end = 0;
  return Array.from({ length: count }, (_, i) => {
    const start = end;
    end += rowLengths?.[i] ?? entryCount(shape);
    return {
      name: numberedName(block.name, i, count),
      shape: rowLengths ? [rowLengths[i]] : shape,
      values: values.slice(start, end),
      placeOf: (index: number) => block.placeOf(start + index),
    };
  });
}

/** Nested JSON lists, all equally long at each level. */
export function blockFromJson(place: string, name: string, json: unknown): NumberBlock {
  const shape: number[] = [];
  for (let level = json; Array.isArray(level); level = level[0]) shape.push(level.length);
  if (shape.length === 0) throw new InputError(`${place}: expected nested lists of numbers`);
  const values: number[] = [];
  const gather = (value: unknown, axis: number): void => {
    if (axis === shape.length) values.push(numberOf(value));
    else if (Array.isArray(value) && value.length === shape[axis]) for (const part of value) gather(part, axis + 1);
    else throw new InputError(`${place}: the lists at depth ${axis} do not all have ${shape[axis]} entries`);
  };
  gather(json, 0);
  return blockFromArray(place, name, { shape, values: new Float64Array(values) });
}
