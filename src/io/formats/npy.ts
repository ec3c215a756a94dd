// NumPy's .npy format, versions 1 to 3: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import type { DataFile } from '../file.ts';
import { blockFromArray, entryCount, type NumberArray } from '../kinds/number-block.ts';
import { checkLimit, MAX_ARRAY_ENTRIES, MAX_ITEMS, withCommas } from '../limits.ts';
import { itemsFromBlocks, itemsFromRows } from '../on-demand.ts';
import { type RowSource, valueRows } from '../table/rows.ts';
import type { FileFormat } from './format.ts';

export const npy: FileFormat = {
  extensions: ['npy'],
  options: ['columns', 'splitBy', 'stack'],
  recognises: ({ extension, bytes }) => extension === 'npy' || isNpy(bytes),
  rows,
  items: (file, settings) =>
    settings.columns?.every((name) => /^\d+$/.test(name)) || settings.given.columns || settings.given.splitBy
      ? itemsFromRows(rows(file), settings)
      : itemsFromBlocks(file, [blockFromArray(file.name, file.stem, parseNpy(file.name, file.bytes))], settings),
};

function rows(file: DataFile): RowSource {
  const { shape, values } = parseNpyCells(file.name, file.bytes);
  const [length = 1, width = 1] = shape;
  if (shape.length > 2)
    throw new InputError(`${file.name}: it has ${shape.length} axes, so it has no columns to choose`);
  checkLimit(file.name, length, MAX_ITEMS, 'rows');
  return valueRows(
    file,
    Array.from({ length }, (_, i) => [...values.slice(i * width, (i + 1) * width)]),
    false,
  );
}

export interface NpyHeader {
  /** As NumPy spells it, such as `<f8`. */
  readonly dtype: string;
  readonly fortranOrder: boolean;
  readonly shape: readonly number[];
  /** Where the entries start. */
  readonly offset: number;
}

const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59];
const ALIGNMENT = 64;
/** NumPy's own limit on reading. */
const MAX_HEADER_BYTES = 10_000;

type EntryReader = (view: DataView, offset: number, littleEndian: boolean) => number;

const ENTRY_READERS: Readonly<Record<string, EntryReader | undefined>> = {
  f8: (view, offset, little) => view.getFloat64(offset, little),
  f4: (view, offset, little) => view.getFloat32(offset, little),
  f2: (view, offset, little) => halfToNumber(view.getUint16(offset, little)),
  i8: (view, offset, little) => Number(view.getBigInt64(offset, little)),
  i4: (view, offset, little) => view.getInt32(offset, little),
  i2: (view, offset, little) => view.getInt16(offset, little),
  i1: (view, offset) => view.getInt8(offset),
  u8: (view, offset, little) => Number(view.getBigUint64(offset, little)),
  u4: (view, offset, little) => view.getUint32(offset, little),
  u2: (view, offset, little) => view.getUint16(offset, little),
  u1: (view, offset) => view.getUint8(offset),
  b1: (view, offset) => view.getUint8(offset),
};

function halfToNumber(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

export function isNpy(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, i) => bytes[i] === byte);
}

/** The types that are written. */
export const DTYPES = ['float64', 'float32'] as const;
export type Dtype = (typeof DTYPES)[number];

/** The bytes that come before the entries of a little-endian array in C order. */
export function npyHeader(shape: readonly number[], type: Dtype = 'float64'): Uint8Array<ArrayBuffer> {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${type === 'float64' ? '<f8' : '<f4'}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const length = Math.ceil((10 + fields.length + 1) / ALIGNMENT) * ALIGNMENT - 10;
  const text = new TextEncoder().encode(`${fields.padEnd(length - 1)}\n`);
  return Uint8Array.of(...MAGIC, 1, 0, length & 255, length >> 8, ...text);
}

/** Needs only the start of the file. */
export function parseNpyHeader(fileName: string, bytes: Uint8Array): NpyHeader {
  if (!isNpy(bytes) || bytes.length < 12) throw new InputError(`${fileName}: this is not a whole .npy file`);
  const version = bytes[6];
  if (version < 1 || version > 3) throw new InputError(`${fileName}: .npy version ${version} is not known`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, length] = version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  checkLimit(fileName, length, MAX_HEADER_BYTES, 'bytes of header');
  const fields = new TextDecoder().decode(bytes.subarray(start, start + length));
  const dtype = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)/.exec(fields);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(fields);
  const shape = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(fields);
  if (!dtype || !order || !shape) throw new InputError(`${fileName}: the .npy header is damaged`);
  return {
    dtype: dtype[1] ?? 'structured',
    fortranOrder: order[1] === 'True',
    shape: (shape[1].match(/\d+/g) ?? []).map(Number),
    offset: start + length,
  };
}

/** Plain float64 entries are not copied, and so share the memory of `bytes`. */
export function parseNpy(fileName: string, bytes: Uint8Array): NumberArray {
  const { dtype, fortranOrder, shape, offset } = parseNpyHeader(fileName, bytes);
  const type = /^[<>|=]?([a-z]\d)$/.exec(dtype)?.[1] ?? '';
  const readEntry = ENTRY_READERS[type];
  if (!readEntry) {
    throw new InputError(`${fileName}: dtype ${quote(dtype)} is not read; save an array of floats or integers`);
  }
  const count = entryCount(shape);
  checkLimit(fileName, Math.max(count, ...shape), MAX_ARRAY_ENTRIES, 'entries');
  const size = Number(type[1]);
  if (bytes.length !== offset + count * size) {
    throw new InputError(
      `${fileName}: its header promises ${withCommas(offset + count * size)} bytes, but it has ${withCommas(bytes.length)}`,
    );
  }
  const start = bytes.byteOffset + offset;
  const isUsable = dtype === '<f8' && start % 8 === 0;
  const values = isUsable ? new Float64Array(bytes.buffer, start, count) : new Float64Array(count);
  if (!isUsable) {
    const view = new DataView(bytes.buffer, start, count * size);
    const littleEndian = dtype[0] !== '>';
    for (let i = 0; i < count; i++) values[i] = readEntry(view, i * size, littleEndian);
  }
  return { shape, values: fortranOrder ? toCOrder(shape, values) : values };
}

/** As `parseNpy`, but it may also be a list of names or class labels, which NumPy pads with zeros in UTF-32. */
export function parseNpyCells(
  fileName: string,
  bytes: Uint8Array,
): NumberArray | { shape: readonly number[]; values: string[] } {
  const { dtype, shape, offset } = parseNpyHeader(fileName, bytes);
  const length = Number(/^<U(\d{1,4})$/.exec(dtype)?.[1]);
  if (!length || shape.length !== 1 || bytes.length !== offset + 4 * length * shape[0])
    return parseNpy(fileName, bytes);
  const codes = new Uint32Array(new Uint8Array(bytes.subarray(offset)).buffer);
  const text = (i: number): string =>
    String.fromCodePoint(...codes.subarray(i * length, (i + 1) * length).filter((code) => code > 0 && code < 0x110000));
  return { shape, values: Array.from({ length: shape[0] }, (_, i) => text(i)) };
}

function toCOrder(shape: readonly number[], values: Float64Array): Float64Array {
  const strides = shape.map((_, axis) => entryCount(shape.slice(axis + 1)));
  const index = shape.map(() => 0);
  const ordered = new Float64Array(values.length);
  for (let from = 0, to = 0; from < values.length; from++) {
    ordered[to] = values[from];
    for (let axis = 0; axis < shape.length; axis++) {
      to += strides[axis];
      if (++index[axis] < shape[axis]) break;
      to -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return ordered;
}
