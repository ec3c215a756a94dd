// The scale-space sums in float32, on WebGPU or on a device that the caller supplies. Diagrams are cut into short
// segments; the device sums pairs of segments, and those sums are added here in float64.
//
// The error bound, in units of 2⁻²⁴ of a term: 360 from an exponent of up to 80, 330 from WGSL's exp there, 20 from
// the mirror factor and 256 from the two nested sums. That is 5.8e-5, and no term is negative, so it holds for the
// entry too. Terms that underflow could spoil only a sum below LEAST_SUM, and those are left to the CPU.
import shader from '../../../shaders/scale-space.wgsl?raw';
import type { Context } from '../../compute/context.ts';
import type { Engine } from '../../compute/engine.ts';
import type { Gpu } from '../../compute/gpu.ts';
import { forEachConcurrently } from '../../compute/job.ts';
import { type Tile, tiles } from '../../compute/tiles.ts';
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import { firstColumnItem, pairCount, type Shape } from '../pairwise.ts';
import type { PointSum } from './point-sum.ts';

/** The most that an entry of a scale-space matrix from a GPU differs from its true value, as a share of that value. */
export const SCALE_SPACE_GPU_ERROR = 1e-4;

/** Runs of 1 to 128 points. Segment s holds points `offsets[s]` up to `offsets[s + 1]`. */
export interface Segments {
  readonly offsets: Uint32Array;
  /** Four numbers a point: the whole part of u, its fraction, and the same for v. Whole parts are below 2²². */
  readonly points: Float32Array;
}

/**
 * Returns, row by row, for each pair of segments, the sum of exp(-(u-u')² - (v-v')²) · (1 - exp(-4vv')) over their
 * points. There are at most 2,048 segments a side. shaders/scale-space.wgsl shows how to keep the error bound.
 */
export interface ScaleSpaceDevice {
  readonly name: string;
  sums(rows: Segments, columns: Segments): Float32Array | Promise<Float32Array>;
}

const SEGMENT = 128;
const LANES = 64;
const LEAST_SUM = 1e-20;
const LARGEST_COORDINATE = 2 ** 22;
/** Where essential bars are put: so far from the diagonal that their mirror images count for nothing. */
const ESSENTIAL_HEIGHT = 1024;
/** A few milliseconds on a desktop GPU. */
const DISPATCH_TERMS = 2 ** 27;
const DISPATCH_SIDE = 2048;
const DISPATCHES_IN_FLIGHT = 3;

const suppliedDevices = new WeakMap<Engine, ScaleSpaceDevice>();

/** Makes calls on `engine` use `device`, such as a WebGL kernel, wherever they would use WebGPU for this kernel. */
export function supplyScaleSpaceDevice(engine: Engine, device: ScaleSpaceDevice): void {
  suppliedDevices.set(engine, device);
}

export function suppliedDevice(engine: Engine): ScaleSpaceDevice | undefined {
  return suppliedDevices.get(engine);
}

export function webGpuDevice(gpu: Gpu): ScaleSpaceDevice {
  return {
    name: gpu.info.name,
    sums: (rows, columns) =>
      gpu.scope(async (scope) => {
        const kernel = await gpu.kernel(shader, { SEGMENT });
        const [height, width] = [rows.offsets.length - 1, columns.offsets.length - 1];
        const table = Uint32Array.of(width, ...columns.offsets, ...rows.offsets);
        const sums = scope.allocate(4 * height * width);
        const inputs = [rows.points, columns.points, table].map((data) => scope.upload(data));
        scope.dispatch(kernel, [...inputs, sums], Math.ceil(width / LANES), height);
        return new Float32Array(await scope.read(sums, 4 * height * width));
      }),
  };
}

/** The sums, with NaN for the `missing` pairs that float32 cannot give within the bound. */
export async function sumsOnDevice(
  context: Context,
  device: ScaleSpaceDevice,
  sum: PointSum,
  shape: Shape,
): Promise<{ matrix: Matrix; missing: number }> {
  const matrix = zeroMatrix(shape.rows, shape.columns);
  const first = firstColumnItem(shape);
  const { layers } = sum.planes;
  const total = pairCount(shape);
  for (let plane = 0; plane < layers; plane++) {
    const centre = medianBirth(sum, plane);
    const rows = segmentsOf(sum, plane, centre, 0, shape.rows);
    const columns = shape.symmetric ? rows : segmentsOf(sum, plane, centre, first, shape.columns);
    const whole = { row: 0, column: 0, rows: rows.owners.length, columns: columns.owners.length };
    const isSmall = (tile: Tile): boolean =>
      pointsIn(rows, tile.row, tile.rows) * pointsIn(columns, tile.column, tile.columns) <= DISPATCH_TERMS &&
      Math.max(tile.rows, tile.columns) <= DISPATCH_SIDE;
    let share = plane;
    await forEachConcurrently(tiles(whole, shape.symmetric, isSmall), DISPATCHES_IN_FLIGHT, async (tile) => {
      context.signal?.throwIfAborted();
      const sums = await device.sums(slice(rows, tile.row, tile.rows), slice(columns, tile.column, tile.columns));
      addSums(matrix, tile, sums, rows.owners, columns.owners);
      const pairs = pairCount({ ...tile, symmetric: shape.symmetric && tile.row === tile.column });
      share += pairs / pairCount({ ...whole, symmetric: shape.symmetric });
      context.onProgress({ stage: 'kernel', done: Math.min(total, Math.round((total * share) / layers)), total });
    });
    for (const i of rows.outOfRange) matrix.values.fill(Number.NaN, i * shape.columns, (i + 1) * shape.columns);
    for (const j of columns.outOfRange) {
      for (let i = 0; i < shape.rows; i++) matrix.values[i * shape.columns + j] = Number.NaN;
    }
  }
  return { matrix, missing: markMissing(matrix, shape.symmetric) };
}

interface OwnedSegments extends Segments {
  /** The row or column that each segment belongs to. */
  readonly owners: Uint32Array;
  /** Rows or columns with a point too far away to encode. */
  readonly outOfRange: readonly number[];
}

function segmentsOf(sum: PointSum, plane: number, centre: number, first: number, count: number): OwnedSegments {
  const { layers, offsets, points, essential } = sum.planes;
  const unit = sum.scale * Math.SQRT1_2;
  const encoded = new Float32Array(4 * (offsets[(first + count) * layers] - offsets[first * layers]));
  const ends = [0];
  const owners: number[] = [];
  const outOfRange: number[] = [];
  for (let item = 0; item < count; item++) {
    const slot = (first + item) * layers + plane;
    const start = ends[ends.length - 1];
    const length = offsets[slot + 1] - offsets[slot];
    let largest = 0;
    for (let i = 0; i < length; i++) {
      const birth = points[2 * (offsets[slot] + i)];
      const death = points[2 * (offsets[slot] + i) + 1];
      const u = essential[plane] ? (birth + death - centre) * sum.scale : (birth - centre + (death - centre)) * unit;
      const v = essential[plane] ? ESSENTIAL_HEIGHT : (death - birth) * unit;
      largest = Math.max(largest, Math.abs(u), v);
      const at = 4 * (start + i);
      encoded[at] = Math.floor(u);
      encoded[at + 1] = u - Math.floor(u);
      encoded[at + 2] = Math.floor(v);
      encoded[at + 3] = v - Math.floor(v);
    }
    if (!(largest < LARGEST_COORDINATE)) {
      outOfRange.push(item);
      continue;
    }
    const pieces = Math.ceil(length / SEGMENT);
    for (let piece = 1; piece <= pieces; piece++) {
      ends.push(start + Math.floor((piece * length) / pieces));
      owners.push(item);
    }
  }
  return { offsets: Uint32Array.from(ends), points: encoded, owners: Uint32Array.from(owners), outOfRange };
}

/** The median of the slots' first finite coordinates. The kernel does not change under a shift along the diagonal. */
function medianBirth({ planes }: PointSum, plane: number): number {
  const { layers, offsets, points, essential } = planes;
  const births: number[] = [];
  for (let slot = plane; slot < offsets.length - 1; slot += layers) {
    const at = 2 * offsets[slot];
    if (offsets[slot + 1] > offsets[slot]) births.push(points[at] + (essential[plane] ? points[at + 1] : 0));
  }
  return Float64Array.from(births).sort()[births.length >> 1];
}

function pointsIn({ offsets }: Segments, first: number, count: number): number {
  return offsets[first + count] - offsets[first];
}

function slice({ offsets, points }: Segments, first: number, count: number): Segments {
  return {
    offsets: offsets.slice(first, first + count + 1).map((offset) => offset - offsets[first]),
    points: points.subarray(4 * offsets[first], 4 * offsets[first + count]),
  };
}

/** When rows and columns are the same segments, only the upper triangle is filled. */
function addSums(matrix: Matrix, tile: Tile, sums: Float32Array, rowOwners: Uint32Array, owners: Uint32Array): void {
  const symmetric = rowOwners === owners;
  for (let s = tile.row; s < tile.row + tile.rows; s++) {
    const start = (s - tile.row) * tile.columns - tile.column;
    for (let t = symmetric ? Math.max(s, tile.column) : tile.column; t < tile.column + tile.columns; t++) {
      const copies = symmetric && s !== t && owners[s] === owners[t] ? 2 : 1;
      matrix.values[rowOwners[s] * matrix.columns + owners[t]] += copies * sums[start + t];
    }
  }
}

function markMissing({ rows, columns, values }: Matrix, symmetric: boolean): number {
  let missing = 0;
  for (let i = 0; i < rows; i++) {
    for (let j = symmetric ? i : 0; j < columns; j++) {
      if (!(values[i * columns + j] >= LEAST_SUM)) {
        values[i * columns + j] = Number.NaN;
        missing++;
      }
      if (symmetric) values[j * columns + i] = values[i * columns + j];
    }
  }
  return missing;
}
