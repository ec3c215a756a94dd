// The scale-space sums in float32, on WebGPU or on a device that the caller supplies. Diagrams are cut into short
// segments; the device sums pairs of segments, and those sums are added here in float64.
//
// The error bound, in units of 2⁻²⁴ of a term: 360 from an exponent of up to 80, 330 from WGSL's exp there, 20 from
// the mirror factor and 256 from the two nested sums. That is 5.8e-5, and no term is negative, so it holds for the
// entry too. Terms that underflow could spoil only a sum below LEAST_SUM, and those are left to the CPU.
import shader from '../../../shaders/scale-space.wgsl?raw';
import type { Engine } from '../../compute/engine.ts';
import { FIRST_AUDITS, type Gpu, GpuError } from '../../compute/gpu.ts';
import { tileCosts } from '../../compute/pair-cost.ts';
import type { Accelerator, Pace } from '../../compute/pairwise-job.ts';
import { firstColumnItem, isTriangle, pairsIn, type Shape, type Tile, tiles } from '../../compute/tiles.ts';
import { type Matrix, zeroMatrix } from '../../core/matrix.ts';
import type { Estimates } from '../pairwise.ts';
import type { Planes } from '../planes.ts';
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
/** About 256, and a prime, so that it keeps to no column. */
const AUDIT_INTERVAL = 251;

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

/** Returns a function that counts the pairs of points in a tile. */
function tileTerms({ count, layers, offsets }: Planes, shape: Shape): (tile?: Tile) => number {
  const sizes = Float64Array.from({ length: count }, (_, i) => offsets[(i + 1) * layers] - offsets[i * layers]);
  return tileCosts(shape, { sizes });
}

export class ScaleSpaceSums implements Accelerator<Estimates> {
  readonly name: string;
  readonly #device: ScaleSpaceDevice;
  readonly #sum: PointSum;
  readonly #shape: Shape;
  readonly #terms: (tile: Tile) => number;
  readonly #centres: number[];
  #pairsDone = 0;

  constructor(device: ScaleSpaceDevice, sum: PointSum, shape: Shape) {
    this.name = device.name;
    this.#device = device;
    this.#sum = sum;
    this.#shape = shape;
    this.#terms = tileTerms(sum.planes, shape);
    this.#centres = Array.from({ length: sum.planes.layers }, (_, plane) => medianBirth(sum, plane));
  }

  load(tile: Tile): number {
    return Math.max(this.#terms(tile) / DISPATCH_TERMS, (tile.rows * tile.columns) / DISPATCH_SIDE ** 2);
  }

  async solve(batch: readonly Tile[], pace: Pace): Promise<Estimates[] | undefined> {
    const answers: Estimates[] = [];
    for (const tile of batch) {
      const values = await this.#sumTile(tile, () => pace(answers.length / batch.length));
      if (!values) return undefined;
      const pairs = pairsIn(this.#shape, tile, true);
      const spread = Math.min(AUDIT_INTERVAL, Math.floor(pairs / FIRST_AUDITS));
      answers.push({
        values,
        error: SCALE_SPACE_GPU_ERROR,
        auditInterval: this.#pairsDone < FIRST_AUDITS ? spread : AUDIT_INTERVAL,
      });
      this.#pairsDone += pairs;
    }
    return answers;
  }

  movable({ values }: Estimates): ArrayBuffer[] {
    return [values.buffer];
  }

  /** The sums, with NaN for the pairs that float32 cannot give within the bound. */
  async #sumTile(tile: Tile, isWanted: () => Promise<boolean>): Promise<Estimates['values'] | undefined> {
    const matrix = zeroMatrix(tile.rows, tile.columns);
    const values = matrix.values as Estimates['values'];
    const triangle = isTriangle(this.#shape, tile);
    const firstColumn = firstColumnItem(this.#shape) + tile.column;
    for (const [plane, centre] of this.#centres.entries()) {
      const rows = segmentsOf(this.#sum, plane, centre, tile.row, tile.rows);
      const columns = triangle ? rows : segmentsOf(this.#sum, plane, centre, firstColumn, tile.columns);
      const whole = { row: 0, column: 0, rows: rows.owners.length, columns: columns.owners.length };
      const isSmall = (part: Tile): boolean =>
        pointsIn(rows, part.row, part.rows) * pointsIn(columns, part.column, part.columns) <= DISPATCH_TERMS &&
        Math.max(part.rows, part.columns) <= DISPATCH_SIDE;
      for (const part of tiles(whole, triangle, isSmall)) {
        const sums = await this.#sums(slice(rows, part.row, part.rows), slice(columns, part.column, part.columns));
        addSums(matrix, part, sums, rows.owners, columns.owners);
        if (!(await isWanted())) return undefined;
      }
      for (const i of rows.outOfRange) values.fill(Number.NaN, i * tile.columns, (i + 1) * tile.columns);
      for (const j of columns.outOfRange) for (let i = 0; i < tile.rows; i++) values[i * tile.columns + j] = Number.NaN;
    }
    for (let i = 0; i < values.length; i++)
      if (!(values[i] >= LEAST_SUM && values[i] < Infinity)) values[i] = Number.NaN;
    return values;
  }

  // A supplied device may fail in any way.
  async #sums(rows: Segments, columns: Segments): Promise<Float32Array> {
    try {
      return await this.#device.sums(rows, columns);
    } catch (error) {
      throw new GpuError((error as Error).message);
    }
  }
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
