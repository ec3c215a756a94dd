// What a block of numbers means as raw data.
import { InputError } from '../core/errors.ts';
import type { Grid, PointCloud, Sample } from '../persistence/sample.ts';
import {
  firstAsymmetry,
  fromCorrelationMatrix,
  fromDistanceMatrix,
  fromEdgeRows,
  fromTriangle,
  isLowerTriangle,
  isSquare,
} from './formats/distance-blocks.ts';
import { type InputKind, type ParseOptions, warn } from './item.ts';
import { type NumberBlock, unstack } from './number-block.ts';

export type RawKind = Exclude<InputKind, 'diagrams' | 'xyz'>;

/** A few points can form a symmetric array with a zero diagonal by chance; more cannot. */
const SMALLEST_RECOGNISED_MATRIX = 4;

/** With no `kind`, the block is points unless it is laid out as distances. */
export function samplesFromBlock(block: NumberBlock, kind: RawKind | undefined, options: ParseOptions): Sample[] {
  if (block.values.length === 0) throw new InputError(`${block.placeOf(0)}: there are no numbers`);
  refuseValue(block, Number.NaN, 'not a number');
  const stacked = options.stack || block.shape.length > (kind === 'image' ? 3 : 2);
  return (stacked ? unstack(block) : [block]).map((part) => toSample(part, kind ?? guessKind(part, options), options));
}

function guessKind(block: NumberBlock, options: ParseOptions): RawKind {
  const rows = block.rowLengths?.length ?? block.shape[0];
  if (isLowerTriangle(block) && rows + 1 >= SMALLEST_RECOGNISED_MATRIX) return 'lower-distance';
  if (!isSquare(block) || rows < SMALLEST_RECOGNISED_MATRIX) return 'points';
  if (firstAsymmetry(block, 0) < 0) {
    warn(options, `${block.name} is read as a distance matrix, being symmetric with a zero diagonal; see --input`);
    return 'distance-matrix';
  }
  if (firstAsymmetry(block, 1) >= 0) return 'points';
  throw new InputError(`${block.placeOf(0)}: this looks like correlations; give --input correlation-matrix or points`);
}

function toSample(block: NumberBlock, kind: RawKind, options: ParseOptions): Sample {
  switch (kind) {
    case 'distance-matrix':
      return fromDistanceMatrix(block);
    case 'correlation-matrix':
      return fromCorrelationMatrix(block);
    case 'lower-distance':
      return fromTriangle(block, 'lower');
    case 'upper-distance':
      return fromTriangle(block, 'upper');
    case 'edges':
      return fromEdgeRows(evenRows(block));
    case 'points':
      return toPoints(evenRows(block), options);
    case 'image':
      return toImage(evenRows(block));
    case 'series':
      return toSeries(evenRows(block), options);
  }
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

function refuseValue({ values, placeOf }: NumberBlock, value: number, cause: string): void {
  if (!values.includes(value)) return;
  throw new InputError(`${placeOf(values.findIndex((entry) => Object.is(entry, value)))}: a value is ${cause}`);
}

function toPoints(block: NumberBlock, options: ParseOptions): PointCloud {
  const { name, shape, values, elements } = block;
  if (shape.length > 2) throw new InputError(`${block.placeOf(0)}: points need 2 axes, not ${shape.length}`);
  for (const value of [Infinity, -Infinity]) refuseValue(block, value, 'infinite');
  const [count, dimension = 1] = shape;
  if (count <= 3 && dimension >= 10) {
    warn(options, `${name} is read as ${count} points with ${dimension} coordinates each, since a row is a point`);
  }
  return { kind: 'points', name, dimension, coordinates: values, ...(elements && { elements }) };
}

function toImage({ name, shape, values, placeOf }: NumberBlock): Grid {
  if (shape.length > 3) throw new InputError(`${placeOf(0)}: an image has at most 3 axes, not ${shape.length}`);
  return { kind: 'grid', name, shape, values };
}

function toSeries({ name, shape, values, placeOf }: NumberBlock, { window }: ParseOptions): Grid {
  if (window && shape.length === 2) return { kind: 'grid', name, shape, values };
  if (shape.filter((length) => length > 1).length > 1) {
    throw new InputError(
      `${placeOf(0)}: a series is one row or column, not ${shape.join(' × ')}; choose one with --columns, or give --stack if each row is a series`,
    );
  }
  return { kind: 'grid', name, shape: [values.length], values };
}
