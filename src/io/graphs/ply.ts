// The Stanford polygon format, as text or binary.
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { DataFile, Lines } from '../file.ts';
import { Cells } from '../table/cells.ts';
import { NumberList } from '../table/number-list.ts';
import { FaceList } from './faces.ts';

interface PlyElement {
  readonly name: string;
  readonly count: number;
  /** A list has the type of its length too. */
  readonly properties: { name: string; type: string; lengthType?: string }[];
}

/** Gives the numbers of the body in turn, and NaN at its end. `endRow` says whether a row held no more. */
interface NumberSource {
  next(type: string): number;
  endRow(): boolean;
}

const CORNERS = /^vertex_ind(ex|ices)$/;
const LONGEST_HEADER = 1 << 16;
const TYPES = ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64'] as const;
const OLD_TYPE_NAMES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'float', 'double'];

export function readPly(file: DataFile, vertexColumn: string | undefined): PointCloud {
  const fault = (cause: string): InputError => new InputError(`${file.name}: ${cause}`);
  // One character a byte, so that the header's length is known.
  const header = /^[\s\S]*?end_header[ \t]*(\r\n|\r|\n)/.exec(
    new TextDecoder('latin1').decode(file.bytes.subarray(0, LONGEST_HEADER)),
  )?.[0];
  if (!header) throw fault('the PLY header has no end_header');
  const elements = elementsOf(new TextDecoder().decode(file.bytes.subarray(0, header.length)));
  const vertex = elements.find(({ name }) => name === 'vertex');
  const names = vertex?.properties.flatMap(({ name, lengthType }) => (lengthType ? [] : name)) ?? [];
  const axes = ['x', 'y', 'z'].filter((axis) => names.includes(axis));
  if (!vertex || !(vertex.count > 0) || axes.length < 2)
    throw fault('there are no vertices with the properties x and y');
  if (vertexColumn !== undefined && !names.includes(vertexColumn))
    throw fault(`the vertices have ${names.join(', ')}, and no ${quote(vertexColumn)}`);
  const face = elements.find(({ name }) => name === 'face');
  if (face?.count && !face.properties.some(({ name }) => CORNERS.test(name)))
    throw fault('the faces have no list called vertex_indices');
  file.notes.columns = [...axes, ...(vertexColumn === undefined ? [] : [vertexColumn])];
  if (names.length > file.notes.columns.length) file.notes.skipped.add('other properties');

  const body = file.bytes.subarray(header.length);
  const order = /format\s+binary_(little|big)_endian/.exec(header)?.[1];
  const source = order ? binarySource(body, order === 'little') : textSource(new DataFile(file.name, body));
  const coordinates = new NumberList(file.name);
  const values = new NumberList(file.name);
  const faces = new FaceList(file, vertex.count);
  const row = new Map<string, number>();
  for (const { name: element, count, properties } of elements) {
    for (let index = 1; index <= count && properties.length > 0; index++) {
      const malformed = (): InputError =>
        fault(`expected ${element} ${index} of ${count}, with ${properties.map(({ name }) => name).join(', ')}`);
      const next = (type: string): number => {
        const value = source.next(type);
        if (Number.isNaN(value)) throw malformed();
        return value;
      };
      for (const { name, type, lengthType } of properties) {
        if (!lengthType) row.set(name, source.next(type));
        const list: number[] = [];
        for (let left = lengthType ? next(lengthType) : 0; left > 0; left--) list.push(next(type));
        if (element === 'face' && CORNERS.test(name)) faces.add(list);
      }
      if (!source.endRow()) throw malformed();
      if (element !== 'vertex') continue;
      for (const [i, column] of file.notes.columns.entries()) {
        const value = row.get(column) as number;
        if (!Number.isFinite(value)) throw malformed();
        (i < axes.length ? coordinates : values).push(value);
      }
    }
  }
  return faces.meshOf({
    kind: 'points',
    name: file.stem,
    dimension: axes.length,
    coordinates: coordinates.view(),
    ...(vertexColumn !== undefined && { vertexValues: values.view() }),
  });
}

function elementsOf(header: string): PlyElement[] {
  const elements: PlyElement[] = [];
  for (const line of header.split(/[\r\n]+/)) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'element') elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    if (keyword !== 'property') continue;
    const isList = words[0] === 'list';
    elements
      .at(-1)
      ?.properties.push(
        isList ? { lengthType: words[1], type: words[2], name: words[3] } : { type: words[0], name: words[1] },
      );
  }
  return elements;
}

function textSource(body: DataFile): NumberSource {
  const lines = new Lines(body);
  const cells = new Cells(body, ' ');
  let taken = 0;
  let hasRow = false;
  return {
    next() {
      if (taken++ === 0) hasRow = cells.takeWords(lines, (line) => line.match(/\S+/g) ?? []);
      return hasRow ? cells.number(taken - 1) : Number.NaN;
    },
    endRow() {
      const isWhole = hasRow && taken === cells.count;
      taken = 0;
      return isWhole;
    },
  };
}

function binarySource(body: Uint8Array, isLittleEndian: boolean): NumberSource {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const readers = new Map(
    TYPES.flatMap((type, i) => {
      const reader = { size: Number(type.replace(/\D+/, '')) / 8, get: view[`get${type}`].bind(view) };
      return [type.toLowerCase(), OLD_TYPE_NAMES[i]].map((name) => [name, reader] as const);
    }),
  );
  let end = 0;
  return {
    next(type) {
      const reader = readers.get(type);
      end += reader?.size ?? Infinity;
      return reader && end <= body.length ? reader.get(end - reader.size, isLittleEndian) : Number.NaN;
    },
    endRow: () => end <= body.length,
  };
}
