// Sublevel persistence of an image whose pixels are closed squares. Components grow through corners as the level
// rises; by duality, holes are the components that grow through sides as it falls. Most pixels only extend a basin
// that is already there, so just the saddles between basins are sorted and merged.

import type { Workspace } from '../../core/workspace.ts';
import type { Barcode } from '../barcode.ts';
import {
  BLOCK,
  type Direction,
  FALLING,
  type FilteredGraph,
  mergeComponents,
  RISING,
} from '../reduction/components.ts';

export const BYTES_PER_PIXEL = 56;

/** The eight neighbours, clockwise from the one above, as row and column steps. Even ones share a side. */
const RING = [
  [-1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
  [1, 0],
  [1, -1],
  [0, -1],
  [-1, -1],
];

/**
 * For each set of neighbours that are lower, one neighbour from each group that is already joined when the pixel
 * enters. Each takes four bits, and has 8 added to tell it from none.
 */
function groupTable(direction: Direction): Int32Array {
  return new Int32Array(256).map((_, lower) => {
    const isLower = (place: number): boolean => ((lower >> (place & 7)) & 1) === 1;
    let groups = 0;
    for (let place = 0; place < 8; place++) {
      const isSide = place % 2 === 0;
      const startsGroup =
        direction === RISING
          ? isLower(place) && !isLower(place - 1) && !(isSide && isLower(place - 2))
          : isSide && !isLower(place) && (isLower(place - 1) || isLower(place - 2));
      if (startsGroup) groups = (groups << 4) | 8 | place;
    }
    // A group that goes all the way round has no start.
    const hasNeighbour = direction === RISING ? lower !== 0 : (lower & 0x55) !== 0x55;
    return groups === 0 && hasNeighbour ? 8 : groups;
  });
}

export function imagePersistence(values: Float64Array, columns: number, barcode: Barcode, workspace: Workspace): void {
  const rows = (values.length / columns) | 0;
  const width = columns + 2;
  const image = { values, rows, width, lower: workspace.bytes((rows + 2) * width) };
  // Three rows at a time, in a frame at Infinity.
  const band = workspace.floats(3 * width).fill(Infinity);
  for (let row = 0; row <= rows; row++) {
    band.copyWithin(0, width);
    if (row < rows) band.set(values.subarray(row * columns, (row + 1) * columns), 2 * width + 1);
    else band.fill(Infinity, 2 * width);
    if (row > 0) compareRow(band, width, image.lower, (row - 1) * width);
  }
  const components = barcode.get(0);
  const holes = barcode.get(1);
  const basins = new Basins(image, workspace);
  workspace.stage(2 / 3);
  if (holes) basins.settle(mergeComponents(basins.graph(FALLING), FALLING, holes, workspace));
  workspace.stage(1);
  if (!components) return;
  const graph = basins.graph(RISING);
  mergeComponents(graph, RISING, components, workspace);
  components.addEssential(lowest(graph.nodeValues));
}

export function lowest(values: Float64Array): number {
  let least = Infinity;
  for (let i = 0; i < values.length; i++) if (values[i] < least) least = values[i];
  return least;
}

/** Pixels are numbered as if the image had a frame, one pixel wide. */
interface Framed {
  readonly values: Float64Array;
  readonly rows: number;
  readonly width: number;
  /** For each pixel, a bit for each neighbour that is lower. Of two equal pixels, the earlier is lower. */
  readonly lower: Uint8Array;
}

function compareRow(band: Float64Array, width: number, lower: Uint8Array, offset: number): void {
  for (let at = width + 1; at < 2 * width - 1; at++) {
    const value = band[at];
    lower[offset + at] =
      +(band[at - width] <= value) |
      (+(band[at - width + 1] <= value) << 1) |
      (+(band[at + 1] < value) << 2) |
      (+(band[at + width + 1] < value) << 3) |
      (+(band[at + width] < value) << 4) |
      (+(band[at + width - 1] < value) << 5) |
      (+(band[at - 1] <= value) << 6) |
      (+(band[at - width - 1] <= value) << 7);
  }
}

const GROUPS = new Map<Direction, Int32Array>();

function groupsIn(direction: Direction): Int32Array {
  const groups = GROUPS.get(direction) ?? groupTable(direction);
  GROUPS.set(direction, groups);
  return groups;
}

/**
 * Finds the basins of one direction at a time. Basin 0 is the frame. Both directions have the same saddles, with as
 * many links at each.
 */
class Basins {
  readonly #image: Framed;
  /** The step to a neighbour, by its four bits in the table of groups. */
  readonly #steps: Int32Array;
  /** For each pixel, a pixel nearer to the source of its basin, or the negative of the basin's number. */
  readonly #leads: Int32Array;
  /** Last pixel first, which is the order that a falling level meets equal ones. */
  readonly #saddles: Int32Array;
  readonly #nodeValues: Float64Array;
  readonly #linkValues: Float64Array;
  readonly #ends: Int32Array;
  #saddleCount = 0;

  constructor(image: Framed, workspace: Workspace) {
    const { values, rows, width, lower } = image;
    this.#image = image;
    this.#steps = workspace.ints(16);
    for (const [place, [row, column]] of RING.entries()) this.#steps[8 | place] = row * width + column;
    // These have room for the worst case. Pages that stay unwritten take no memory.
    this.#leads = workspace.ints(lower.length);
    this.#saddles = workspace.ints(lower.length);
    this.#nodeValues = workspace.floats(values.length + 2).fill(Infinity, 0, 1);
    this.#linkValues = workspace.floats(2 * values.length);
    this.#ends = workspace.ints(4 * values.length);
    for (let row = rows; row >= 1; row--) this.#findSaddles(groupsIn(FALLING), row * width + 1, (row + 1) * width - 1);
  }

  /** The basins, linked by the saddles. It is valid until the next call. */
  graph(direction: Direction): FilteredGraph {
    const { rows, width } = this.#image;
    const groups = groupsIn(direction);
    let basins = 1;
    let links = 0;
    for (let row = 1; row <= rows; row++) basins = this.#leadRow(groups, row, basins);
    for (let row = rows; row >= 1; row--) this.#shortenLeads(row * width + 1, (row + 1) * width - 1);
    for (let start = 0; start < this.#saddleCount; start += BLOCK) {
      links = this.#link(groups, start, Math.min(start + BLOCK, this.#saddleCount), links);
    }
    return {
      nodeValues: this.#nodeValues.subarray(0, basins),
      linkValues: this.#linkValues.subarray(0, links),
      ends: this.#ends,
    };
  }

  /** Drops the saddles whose every link joined two holes, since those cannot join components. */
  settle(joined: Uint8Array): void {
    const { lower } = this.#image;
    const groupsOf = groupsIn(FALLING);
    const saddles = this.#saddles;
    const count = this.#saddleCount;
    this.#saddleCount = 0;
    for (let i = 0, link = 0; i < count; i++) {
      let settled = 1;
      for (let groups = groupsOf[lower[saddles[i]]] >> 4; groups !== 0; groups >>= 4) settled &= joined[link++];
      saddles[this.#saddleCount] = saddles[i];
      this.#saddleCount += 1 - settled;
    }
  }

  #findSaddles(groupsOf: Int32Array, start: number, end: number): void {
    const { lower } = this.#image;
    const saddles = this.#saddles;
    let count = this.#saddleCount;
    for (let pixel = end - 1; pixel >= start; pixel--) {
      saddles[count] = pixel;
      count += +(groupsOf[lower[pixel]] > 15);
    }
    this.#saddleCount = count;
  }

  #leadRow(groupsOf: Int32Array, row: number, basinsBefore: number): number {
    const { values, lower, width } = this.#image;
    const steps = this.#steps;
    const leads = this.#leads;
    const nodeValues = this.#nodeValues;
    let basins = basinsBefore;
    for (let pixel = row * width + 1, at = (row - 1) * (width - 2), end = at + width - 2; at < end; pixel++, at++) {
      const groups = groupsOf[lower[pixel]];
      if (groups === 0) {
        leads[pixel] = -basins;
        nodeValues[basins++] = values[at];
      } else {
        leads[pixel] = pixel + steps[groups & 15];
      }
    }
    return basins;
  }

  #shortenLeads(start: number, end: number): void {
    const leads = this.#leads;
    for (let pixel = start; pixel < end; pixel++) {
      const lead = leads[pixel];
      leads[pixel] = leads[lead ^ ((lead ^ pixel) & ((lead - 1) >> 31))];
    }
  }

  #link(groupsOf: Int32Array, start: number, end: number, linksBefore: number): number {
    const { values, lower, width } = this.#image;
    let links = linksBefore;
    for (let i = start; i < end; i++) {
      const pixel = this.#saddles[i];
      const value = values[pixel - width + 1 - 2 * ((pixel / width) | 0)];
      const basin = basinOf(this.#leads, pixel);
      for (let groups = groupsOf[lower[pixel]] >> 4; groups !== 0; groups >>= 4) {
        this.#ends[2 * links] = basin;
        this.#ends[2 * links + 1] = basinOf(this.#leads, pixel + this.#steps[groups & 15]);
        this.#linkValues[links++] = value;
      }
    }
    return links;
  }
}

function basinOf(leads: Int32Array, pixel: number): number {
  let lead = leads[pixel];
  while (lead > 0) lead = leads[lead];
  for (let at = pixel, next = leads[at]; next > 0; at = next, next = leads[at]) leads[at] = lead;
  return 0 - lead;
}
