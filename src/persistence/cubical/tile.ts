// The basins and saddles of one tile of an image. A tile stays in the cache, and its arrays are constants, which V8
// reads with far fewer instructions. Its cells are its pixels and a ring around them, row by row.

import { inBlocks } from '../../core/blocks.ts';
import { NEVER } from '../barcode.ts';

export const TILE_SIDE = 128;
export const TILE_CELLS = (TILE_SIDE + 2) ** 2;
/** A further cell, which stands for all that is outside the image. */
export const OUTSIDE = TILE_CELLS;

export const cellValues = /* @__PURE__ */ new Float64Array(TILE_CELLS + 1).fill(Infinity, OUTSIDE);
/** For each pixel, the step to a lower neighbour, or 0. Of two equal pixels, the earlier counts as lower. */
export const downhill = /* @__PURE__ */ new Int32Array(TILE_CELLS + 1);
/** And to a higher one that shares a side. */
export const uphill = /* @__PURE__ */ new Int32Array(TILE_CELLS + 1);
/** A link joins two groups of lower neighbours around a saddle, and two of higher ones. A pixel has at most three. */
export const linkValues = /* @__PURE__ */ new Float64Array(3 * TILE_CELLS);
export const lowEnds = /* @__PURE__ */ new Int32Array(6 * TILE_CELLS);
export const highEnds = /* @__PURE__ */ new Int32Array(6 * TILE_CELLS);

/** In a set of neighbours, each takes a bit, clockwise from the one above. These share a side with the pixel. */
const SIDES = 0x55;

/**
 * For each set of lower neighbours, a byte for each group of them that is already joined when the pixel enters. Its low
 * half is one neighbour of the group, and its high half one of the higher group that follows clockwise. Each is its
 * place plus 8, or 0 for none.
 */
const GROUPS = /* @__PURE__ */ new Int32Array(256).map((_, lower) => {
  if (lower === 0) return 0x80;
  if ((lower & SIDES) === SIDES) return 0x08;
  const twice = lower * 0x101;
  const lowStarts = lower & ~(twice >> 7) & ~(SIDES & (twice >> 6));
  const highStarts = (SIDES & ~lower & ((twice >> 7) | (twice >> 6))) * 0x101;
  let groups = 0;
  for (let rest = lowStarts; rest !== 0; ) {
    const low = 31 - Math.clz32(rest);
    const after = highStarts & (-1 << low);
    groups = (groups << 8) | 0x88 | low | (((31 - Math.clz32(after & -after)) & 7) << 4);
    rest ^= 1 << low;
  }
  return groups;
});

/** The step to a neighbour, by its half byte in `GROUPS`. */
const steps = /* @__PURE__ */ new Int32Array(16);

/** Those of one row, each as its cell and a byte for its lower neighbours. */
const saddles = /* @__PURE__ */ new Int32Array(TILE_CELLS);

/** An image's values are taken times `sign`. */
export interface Image {
  readonly values: Float64Array;
  readonly rows: number;
  readonly columns: number;
  readonly sign: number;
}

export class Tile {
  readonly top: number;
  readonly left: number;
  readonly height: number;
  readonly width: number;
  /** Cells in a row. */
  readonly stride: number;
  readonly cellCount: number;
  linkCount = 0;
  lowest = Infinity;
  readonly #image: Image;

  /** Fills the arrays above. The ring's cells are left with no leads. */
  constructor(image: Image, top: number, left: number, height: number, width: number) {
    const stride = width + 2;
    this.top = top;
    this.left = left;
    this.height = height;
    this.width = width;
    this.stride = stride;
    this.cellCount = (height + 2) * stride;
    this.#image = image;
    steps.set([-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -stride - 1], 8);
    cellValues.fill(Infinity, 0, this.cellCount);
    downhill.fill(0, 0, this.cellCount);
    uphill.fill(0, 0, this.cellCount);
    inBlocks(this, this.#loadRow, Math.max(top - 1, 0), Math.min(top + height + 1, image.rows), 1);
    inBlocks(this, this.#scanRow, 1, height + 1, 1);
  }

  #loadRow(row: number): void {
    const { values, columns, sign } = this.#image;
    const first = row * columns + Math.max(this.left - 1, 0);
    const end = row * columns + Math.min(this.left + this.width + 1, columns);
    const shift = (row + 1 - this.top) * this.stride + 1 - this.left - row * columns;
    const cells = cellValues;
    let { lowest } = this;
    for (let pixel = first; pixel < end; pixel++) {
      // Adding zero turns -0 into 0.
      const value = sign * values[pixel] + 0;
      cells[(pixel + shift) | 0] = Math.min(value, NEVER);
      if (value < lowest) lowest = value;
    }
    this.lowest = lowest;
  }

  #scanRow(row: number): void {
    const { stride } = this;
    // Within a loop, V8 treats an array as a constant only under a local name.
    const values = cellValues;
    const groupsOf = GROUPS;
    const stepTo = steps;
    const down = downhill;
    const up = uphill;
    const low = lowEnds;
    const high = highEnds;
    const levels = linkValues;
    const list = saddles;
    const first = row * stride + 1;
    let northWest = values[first - stride - 1];
    let west = values[first - 1];
    let southWest = values[first + stride - 1];
    let north = values[first - stride];
    let value = values[first];
    let south = values[first + stride];
    let count = 0;
    for (let cell = first, end = first + this.width; cell < end; cell++) {
      const northEast = values[(cell + 1 - stride) | 0];
      const east = values[(cell + 1) | 0];
      const southEast = values[(cell + 1 + stride) | 0];
      const lower =
        +(north <= value) |
        (+(northEast <= value) << 1) |
        (+(east < value) << 2) |
        (+(southEast < value) << 3) |
        (+(south < value) << 4) |
        (+(southWest < value) << 5) |
        (+(west <= value) << 6) |
        (+(northWest <= value) << 7);
      const groups = groupsOf[lower];
      down[cell] = stepTo[groups & 15];
      up[cell] = stepTo[(groups >> 4) & 15];
      // Saddles cannot be predicted, so each pixel is written to their list, and only they are kept.
      list[count] = (cell << 8) | lower;
      count = (count + +(groups >> 8 !== 0)) | 0;
      northWest = north;
      west = value;
      southWest = south;
      north = northEast;
      value = east;
      south = southEast;
    }
    let links = this.linkCount;
    for (let i = 0; i < count; i++) {
      const cell = list[i] >> 8;
      for (let groups = groupsOf[list[i] & 255]; groups >> 8 !== 0; groups >>>= 8) {
        low[links << 1] = cell + down[cell];
        low[(links << 1) | 1] = cell + stepTo[(groups >> 8) & 15];
        high[links << 1] = cell + stepTo[(groups >> 4) & 15];
        high[(links << 1) | 1] = cell + stepTo[(groups >> 12) & 15];
        levels[links++] = values[cell];
      }
    }
    this.linkCount = links;
  }
}
