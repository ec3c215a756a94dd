import { InputError } from '../core/errors.ts';
import { Workspace } from '../core/workspace.ts';
import { pairCount } from './metric.ts';
import { MISSING, TupleTable } from './reduction/tuple-table.ts';
import type { EdgeList, Grid, PointCloud, PointDistances, Sample, SampleInput } from './sample.ts';

/** Validates a sample, first building it if it is a plain list, which then takes `listName` as its name. */
export function toSample(input: SampleInput, listName: string): Sample {
  const sample = isList(input) ? fromLists(input, listName) : (input as Sample);
  switch (sample?.kind) {
    case 'points':
      return checkPoints(sample);
    case 'distances':
      return checkDistances(sample);
    case 'edges':
      return checkEdges(sample);
    case 'grid':
      return checkGrid(sample);
    default:
      throw new InputError(`${listName} is neither a sample nor a list of points`);
  }
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function fromLists(lists: ArrayLike<unknown>, name: string): Sample {
  const shape: number[] = [];
  for (let list: unknown = lists; isList(list) && shape.length < 3; list = list[0]) shape.push(list.length);
  const values = new Float64Array(shape.reduce((product, length) => product * length));
  let count = 0;
  const copy = (list: unknown, depth: number, index: number): void => {
    if (!isList(list) || list.length !== shape[depth]) {
      throw new InputError(`${name}: row ${index + 1} is not a list of ${shape[depth]} entries, as the first is`);
    }
    for (let i = 0; i < list.length; i++) {
      const entry = list[i];
      if (depth + 1 < shape.length) copy(entry, depth + 1, i);
      else values[count++] = typeof entry === 'number' ? entry : Number.NaN;
    }
  };
  copy(lists, 0, 0);
  if (shape.length === 2) return { kind: 'points', name, dimension: shape[1], coordinates: values };
  if (lists.length === 0) throw new InputError(`${name} has no points`);
  return { kind: 'grid', name, shape, values };
}

// Sending a view to a worker would copy all of its buffer.
function ownFloats(values: ArrayLike<number>, name: string): Float64Array {
  if (!isList(values)) throw new InputError(`${name} has no array of values`);
  const isWhole = values instanceof Float64Array && values.byteLength === values.buffer.byteLength;
  return isWhole ? values : Float64Array.from(values as ArrayLike<number>);
}

export function firstOutside(values: Float64Array, least: number, most: number): number {
  for (let i = 0; i < values.length; i++) if (!(values[i] >= least && values[i] <= most)) return i;
  return -1;
}

// `includes` is a built-in loop, which needs no compiling.
function firstNaN(values: Float64Array): number {
  return values.includes(Number.NaN) ? values.findIndex(Number.isNaN) : -1;
}

export function describeCoordinate(index: number, dimension: number): string {
  return `coordinate ${(index % dimension) + 1} of point ${Math.floor(index / dimension) + 1}`;
}

// Infinities pass here, since the rows may be those of an image with cells left out.
function checkPoints(cloud: PointCloud): PointCloud {
  const { name, dimension, elements } = cloud;
  const coordinates = ownFloats(cloud.coordinates, name);
  const count = coordinates.length / dimension;
  if (coordinates.length === 0) throw new InputError(`${name} has no points`);
  if (!Number.isInteger(dimension) || !Number.isInteger(count) || count < 0) {
    throw new InputError(`${name}: ${coordinates.length} coordinates do not make points of dimension ${dimension}`);
  }
  if (elements && elements.length !== count) {
    throw new InputError(`${name} has ${count} points but ${elements.length} chemical symbols`);
  }
  const bad = firstNaN(coordinates);
  if (bad >= 0) throw new InputError(`${name}: ${describeCoordinate(bad, dimension)} is not a finite number`);
  return {
    kind: 'points',
    name,
    dimension,
    coordinates,
    elements,
    ...(cloud.faces && { faces: checkFaces(name, cloud.faces, count) }),
    ...checkVertexValues(cloud, count),
    ...(cloud.cell && { cell: checkCell(cloud, cloud.cell) }),
  };
}

function checkFaces(name: string, given: Int32Array, count: number): Int32Array {
  const faces = ownFloats(given, name);
  const bad = faces.findIndex((point) => !(Number.isInteger(point) && point >= 0 && point < count));
  if (bad >= 0)
    throw new InputError(`${name}: a face has the point ${faces[bad]}, which is not among 0 to ${count - 1}`);
  if (faces.length % 3 !== 0) throw new InputError(`${name}: ${faces.length} corners do not make triangles`);
  return Int32Array.from(faces);
}

function checkVertexValues(
  { name, vertexValues: given }: PointCloud | EdgeList,
  count: number,
): Pick<EdgeList, 'vertexValues'> {
  if (given === undefined) return {};
  const vertexValues = ownFloats(given, name);
  if (vertexValues.length === count && vertexValues.every(Number.isFinite)) return { vertexValues };
  throw new InputError(`${name}: vertexValues must be ${count} finite numbers`);
}

function checkCell({ name, dimension }: PointCloud, given: Float64Array): Float64Array {
  const cell = ownFloats(given, name);
  const count = cell.length / dimension;
  if (Number.isInteger(count) && count >= 1 && count <= dimension && cell.every(Number.isFinite)) return cell;
  throw new InputError(
    `${name}: the cell must be 1 to ${dimension} vectors of ${dimension} finite numbers, in one flat list`,
  );
}

function checkSize({ name, size }: PointDistances | EdgeList): void {
  if (!Number.isInteger(size) || size < 1) throw new InputError(`${name} has no points`);
}

function checkDistances(matrix: PointDistances): PointDistances {
  const { name, size } = matrix;
  const lower = ownFloats(matrix.lower, name);
  checkSize(matrix);
  if (lower.length !== pairCount(size)) {
    throw new InputError(`${name}: ${size} points need ${pairCount(size)} distances, not ${lower.length}`);
  }
  const bad = firstOutside(lower, 0, Infinity);
  if (bad >= 0) {
    const row = Math.floor((1 + Math.sqrt(1 + 8 * bad)) / 2);
    throw new InputError(
      `${name}: the distance between points ${bad - pairCount(row) + 1} and ${row + 1} is ${lower[bad]}`,
    );
  }
  return { kind: 'distances', name, size, lower };
}

let edgeWorkspace: Workspace | undefined;

// Returns each edge once, and no loops, since a sparse matrix may list both triangles and the diagonal.
function checkEdges(list: EdgeList): EdgeList {
  const { name, size } = list;
  const given = ownFloats(list.lengths, name);
  checkSize(list);
  if (list.ends?.length !== 2 * given.length)
    throw new InputError(`${name}: ${given.length} edges need ${2 * given.length} ends`);
  // Shared, since making one would take longer than a small graph's persistence.
  edgeWorkspace ??= new Workspace();
  edgeWorkspace.begin();
  const seen = new TupleTable(2, given.length, edgeWorkspace);
  const key = new Int32Array(2);
  const ends = new Int32Array(2 * given.length);
  const lengths = new Float64Array(given.length);
  let count = 0;
  for (let edge = 0; edge < given.length; edge++) {
    const a = Math.min(list.ends[2 * edge], list.ends[2 * edge + 1]);
    const b = Math.max(list.ends[2 * edge], list.ends[2 * edge + 1]);
    const length = given[edge];
    key[0] = a;
    key[1] = b;
    const earlier = seen.get(key);
    let fault: string | undefined;
    if (key[0] !== a || key[1] !== b || a < 0 || b >= size) fault = `is not among points 0 to ${size - 1}`;
    else if (!(length >= 0) || (a === b && length > 0)) fault = `has length ${length}`;
    else if (earlier !== MISSING && lengths[earlier] !== length)
      fault = `has lengths ${lengths[earlier]} and ${length}`;
    if (fault) throw new InputError(`${name}: the edge from ${a} to ${b} ${fault}`);
    if (a === b || earlier !== MISSING) continue;
    seen.add(key, count);
    ends[2 * count] = a;
    ends[2 * count + 1] = b;
    lengths[count++] = length;
  }
  return {
    kind: 'edges',
    name,
    size,
    ends: ends.subarray(0, 2 * count),
    lengths: lengths.subarray(0, count),
    ...(list.unweighted && { unweighted: true }),
    ...checkVertexValues(list, size),
  };
}

function checkGrid(grid: Grid): Grid {
  const { name, shape } = grid;
  const values = ownFloats(grid.values, name);
  if (values.length === 0) throw new InputError(`${name} has no values`);
  const isShape = Array.isArray(shape) && shape.every((length) => Number.isInteger(length) && length > 0);
  if (!isShape || shape.reduce((product, length) => product * length, 1) !== values.length) {
    throw new InputError(`${name}: ${values.length} values do not fill the shape ${JSON.stringify(shape)}`);
  }
  const bad = firstNaN(values);
  if (bad >= 0) throw new InputError(`${name}: value ${bad + 1} is not a finite number`);
  return { kind: 'grid', name, shape, values };
}
