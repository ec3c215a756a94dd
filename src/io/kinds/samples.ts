// What a block of numbers means as raw data.
import { InputError } from '../../core/errors.ts';
import type { Grid, PointCloud, Sample } from '../../persistence/sample.ts';
import type { DataFile } from '../file.ts';
import type { Item } from '../item.ts';
import { isMatrixKind, type NumbersKind, type ReadSettings } from '../options.ts';
import { distancesFromBlock, edgesFromBlock, looksLikeMatrix } from './distances.ts';
import { evenRows, type NumberBlock, unstack } from './number-block.ts';

type RawKind = Exclude<NumbersKind, 'diagrams'>;

export function samplesFromBlock(file: DataFile, block: NumberBlock, kind: RawKind, settings: ReadSettings): Item[] {
  if (block.values.length === 0) throw new InputError(`${block.placeOf(0)}: there are no numbers`);
  refuseValue(block, Number.NaN, 'not a number');
  const stacked = settings.stack || block.shape.length > (kind === 'image' ? 3 : 2);
  return (stacked ? unstack(block) : [block]).map((part) => ({
    ...toSample(file, part, kind, settings),
    ...(part.alias && { alias: part.alias }),
  }));
}

function toSample(file: DataFile, block: NumberBlock, kind: RawKind, settings: ReadSettings): Sample {
  if (isMatrixKind(kind)) return distancesFromBlock(file, block, kind);
  if (kind === 'raw' && looksLikeMatrix(block, 0)) {
    if (!block.rowLengths)
      file.warn('it is read as a distance matrix, being laid out as one; give --input points if it is not');
    return distancesFromBlock(file, block, 'distance-matrix');
  }
  if (kind === 'raw' && looksLikeMatrix(block, 1)) {
    throw new InputError(
      `${block.placeOf(0)}: this looks like correlations; give --input correlation-matrix or points`,
    );
  }
  evenRows(block);
  if (kind === 'edges') return edgesFromBlock(file, block, settings.vertexColumn);
  if (settings.given.vertexColumn) file.warn('--vertex-column is ignored, since this is not read as an edge list');
  if (kind === 'image') return toImage(block);
  return kind === 'series' ? toSeries(block, settings) : toPoints(file, block);
}

function refuseValue({ values, placeOf }: NumberBlock, value: number, cause: string): void {
  if (!values.includes(value)) return;
  throw new InputError(`${placeOf(values.findIndex((entry) => Object.is(entry, value)))}: a value is ${cause}`);
}

function toPoints(file: DataFile, block: NumberBlock): PointCloud {
  const { name, shape, values, elements } = block;
  if (shape.length > 2) throw new InputError(`${block.placeOf(0)}: points need 2 axes, not ${shape.length}`);
  for (const value of [Infinity, -Infinity]) refuseValue(block, value, 'infinite');
  const [count, dimension = 1] = shape;
  if (dimension > 3 && file.extension === 'xyz' && file.notes.columns.length === 0) {
    throw new InputError(
      `${block.placeOf(0)}: the last of ${dimension} columns may be colours or normals; choose with --columns 1,2,3`,
    );
  }
  if (count <= 3 && dimension >= 10)
    file.warn(`it is read as ${count} points with ${dimension} coordinates each, since a row is a point`);
  return { kind: 'points', name, dimension, coordinates: values, ...(elements && { elements }) };
}

function toImage({ name, shape, values, placeOf }: NumberBlock): Grid {
  if (shape.length > 3) throw new InputError(`${placeOf(0)}: an image has at most 3 axes, not ${shape.length}`);
  return { kind: 'grid', name, shape, values };
}

function toSeries({ name, shape, values, placeOf }: NumberBlock, { window }: ReadSettings): Grid {
  if (window && shape.length === 2) return { kind: 'grid', name, shape, values };
  if (shape.filter((length) => length > 1).length > 1) {
    throw new InputError(
      `${placeOf(0)}: a series is one row or column, not ${shape.join(' × ')}; choose one with --columns, or give --stack if each row is a series`,
    );
  }
  return { kind: 'grid', name, shape: [values.length], values };
}
