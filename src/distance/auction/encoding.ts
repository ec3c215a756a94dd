// Turns layers into the float32 cells that the auction shader reads; shaders/auction/memory.wgsl has their layout.
import { sortInto } from '../../core/sort.ts';
import type { PackedDiagrams } from '../../diagram/packed.ts';
import { diagonalShare } from '../layer/cost.ts';
import { kdSort } from '../layer/kd-order.ts';
import { temporaries } from '../layer/memory.ts';
import { MAX_FLAT_BARS, MAX_GPU_BARS } from './result.ts';

export const LEAF = 16;
/** Unused places hold a bar this far away, which no bar prefers to the diagonal. */
export const FAR = 2 ** 22;
/** Within these, in typical lengths, no square or cost leaves float32's range. */
const MOST_COORDINATE = 2 ** 20;
const MOST_LENGTH = 2 ** 16;
/** Covers float64's rounding of a coordinate, and what the shader adds under a square root. */
const LEAST_BLUR = 1e-17;

export interface EncodedLayer {
  readonly size: number;
  readonly cells: Float32Array;
  readonly scale: number;
  readonly blur: number;
  /** The length, in the caller's units, that `scale` makes 1. */
  readonly reach: number;
}

export class LayerEncoder {
  /** A power of two, so that dividing by it is exact. */
  readonly typicalLength: number;
  readonly #bars: PackedDiagrams;
  readonly #share: number;
  /** By homology dimension: the value that becomes 0. */
  readonly #origins: number[];
  /** By slot: the least birth, the greatest death, the greatest birth and the greatest length. */
  readonly #extents: Float64Array;
  readonly #encoded: (EncodedLayer | undefined)[];

  /** `bars` must all be finite, and longer than zero. */
  constructor(bars: PackedDiagrams, ground: number) {
    const slots = Array.from({ length: bars.count * bars.layers }, (_, slot) => slot);
    const filled = slots.filter((slot) => bars.offsets[slot + 1] > bars.offsets[slot]);
    const extents = extentsOf(bars);
    this.#bars = bars;
    this.#share = diagonalShare(ground);
    this.#extents = extents;
    this.#encoded = slots.map(() => undefined);
    this.typicalLength = 2 ** Math.round(Math.log2(median(filled.map((slot) => extents[4 * slot + 3]))));
    this.#origins = Array.from({ length: bars.layers }, (_, layer) =>
      median(
        filled.filter((slot) => slot % bars.layers === layer).map((s) => extents[4 * s] / 2 + extents[4 * s + 1] / 2),
      ),
    );
  }

  sizeOf(slot: number): number {
    return this.#bars.offsets[slot + 1] - this.#bars.offsets[slot];
  }

  isBornTogether(slot: number): boolean {
    return this.#extents[4 * slot] === this.#extents[4 * slot + 2];
  }

  /** Whether the layer is within the shader's limits. */
  fits(slot: number): boolean {
    const origin = this.#origins[slot % this.#bars.layers];
    const farthest = Math.max(origin - this.#extents[4 * slot], this.#extents[4 * slot + 1] - origin);
    const length = this.#extents[4 * slot + 3] / this.typicalLength;
    const isInRange = farthest / this.typicalLength <= MOST_COORDINATE && Math.max(length, 1 / length) <= MOST_LENGTH;
    return isInRange && this.sizeOf(slot) <= MAX_GPU_BARS;
  }

  encode(slot: number): EncodedLayer {
    this.#encoded[slot] ??= this.#encode(slot);
    return this.#encoded[slot];
  }

  #encode(slot: number): EncodedLayer {
    const { points, offsets, layers } = this.#bars;
    const { births, deaths, heights, keys } = SCRATCH;
    const size = this.sizeOf(slot);
    const origin = this.#origins[slot % layers];
    const unit = 1 / this.typicalLength;
    let blur = 0;
    for (let bar = 0, at = 2 * offsets[slot]; bar < size; bar++, at += 2) {
      const birth = (points[at] - origin) * unit;
      const death = (points[at + 1] - origin) * unit;
      births[bar] = birth;
      deaths[bar] = death;
      heights[bar] = (points[at + 1] - points[at]) * unit * this.#share;
      const moved = Math.abs(Math.fround(birth) - birth) + Math.abs(Math.fround(death) - death);
      blur = Math.max(blur, moved + Number.EPSILON * (Math.abs(birth) + Math.abs(death)));
      keys[bar] = -heights[bar];
    }
    const byRank = inOrderOfKeys(size, SCRATCH.byRank);
    for (let rank = 0; rank < size; rank++) keys[rank] = births[byRank[rank]] + deaths[byRank[rank]];
    const byMiddle = inOrderOfKeys(size, SCRATCH.byMiddle);
    const order = size > MAX_FLAT_BARS ? inLeaves(byRank.slice()) : byRank;
    const scale = Math.fround(1 / (this.#extents[4 * slot + 3] * unit * this.#share));
    return {
      size,
      cells: cellsOf(order, byRank, byMiddle),
      scale,
      blur: 1.001 * blur + LEAST_BLUR,
      reach: this.typicalLength / scale,
    };
  }
}

/** The layer being encoded. */
const SCRATCH = {
  births: new Float64Array(MAX_GPU_BARS),
  deaths: new Float64Array(MAX_GPU_BARS),
  heights: new Float64Array(MAX_GPU_BARS),
  keys: new Float64Array(MAX_GPU_BARS),
  byRank: new Int32Array(MAX_GPU_BARS),
  byMiddle: new Int32Array(MAX_GPU_BARS),
};

function inOrderOfKeys(size: number, order: Int32Array): Int32Array {
  sortInto(order, SCRATCH.keys, size, temporaries());
  return order.subarray(0, size);
}

function inLeaves(order: Int32Array): Int32Array {
  const { births, deaths } = SCRATCH;
  kdSort(order, [births, deaths], Math.ceil(order.length / LEAF), (leaf) => Math.min(order.length, leaf * LEAF));
  return order;
}

function cellsOf(order: Int32Array, byRank: Int32Array, byMiddle: Int32Array): Float32Array {
  const { births, deaths, heights } = SCRATCH;
  const size = order.length;
  const leaves = Math.ceil(size / LEAF);
  const firstBar = 2 * LEAF * leaves;
  const firstBox = 10 * LEAF * leaves;
  const cells = new Float32Array(firstBox + 16 * Math.ceil(leaves / 4)).fill(FAR);
  for (let bar = 0; bar < size; bar++) {
    const index = order[bar];
    const inBlock = 8 * (bar >> 2) + (bar & 3);
    const at = firstBar + 8 * bar;
    cells[inBlock] = cells[at] = births[index];
    cells[inBlock + 4] = cells[at + 1] = deaths[index];
    cells[at + 2] = heights[index];
    cells[at + 7] = index;
    cells[firstBar + 8 * index + 4] = bar;
    const box = firstBox + 16 * (bar >> 6) + ((bar >> 4) & 3);
    for (let axis = 0; axis < 2; axis++) {
      const value = cells[at + axis];
      if (bar % LEAF === 0 || value < cells[box + 8 * axis]) cells[box + 8 * axis] = value;
      if (bar % LEAF === 0 || value > cells[box + 8 * axis + 4]) cells[box + 8 * axis + 4] = value;
    }
  }
  for (let rank = 0; rank < size; rank++) {
    const bar = cells[firstBar + 8 * byRank[rank] + 4];
    cells[firstBar + 8 * bar + 3] = rank;
    cells[firstBar + 8 * rank + 5] = bar;
    cells[firstBar + 8 * rank + 6] = byMiddle[rank];
  }
  return cells;
}

function extentsOf({ count, layers, offsets, points }: PackedDiagrams): Float64Array {
  const extents = new Float64Array(4 * count * layers);
  for (let slot = 0; slot < count * layers; slot++) {
    let firstBirth = Infinity;
    let lastDeath = -Infinity;
    let lastBirth = -Infinity;
    let longest = 0;
    for (let at = 2 * offsets[slot]; at < 2 * offsets[slot + 1]; at += 2) {
      firstBirth = Math.min(firstBirth, points[at]);
      lastDeath = Math.max(lastDeath, points[at + 1]);
      lastBirth = Math.max(lastBirth, points[at]);
      longest = Math.max(longest, points[at + 1] - points[at]);
    }
    extents[4 * slot] = firstBirth;
    extents[4 * slot + 1] = lastDeath;
    extents[4 * slot + 2] = lastBirth;
    extents[4 * slot + 3] = longest;
  }
  return extents;
}

function median(values: number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}
