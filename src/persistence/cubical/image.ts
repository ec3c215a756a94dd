// Sublevel persistence of an image whose pixels are closed squares. Components grow through corners as the level
// rises; by duality, holes are the components that grow through sides as it falls. Most pixels only extend a basin
// that is already there, so just the saddles between basins are sorted and merged. That is done tile by tile, which
// leaves a small graph of the basins that reach a seam.

import { sortInto } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Barcode, BarList } from '../barcode.ts';
import { mergeComponents } from '../reduction/components.ts';
import { Pairs } from '../reduction/pairs.ts';
import { type Direction, FALLING, followLeads, RISING, SHARED, UnionFind } from '../reduction/union-find.ts';
import {
  cellValues,
  downhill,
  highEnds,
  type Image,
  linkValues,
  lowEnds,
  OUTSIDE,
  TILE_CELLS,
  TILE_SIDE,
  Tile,
  uphill,
} from './tile.ts';

const order = /* @__PURE__ */ new Int32Array(3 * TILE_CELLS);
const joined = /* @__PURE__ */ new Uint8Array(3 * TILE_CELLS);
const putOff = /* @__PURE__ */ new Int32Array(TILE_CELLS);
const marks = /* @__PURE__ */ new Uint8Array(TILE_CELLS + 1);
/** For each cell, its node in the graph of the seams, or 0. */
const nodes = /* @__PURE__ */ new Int32Array(TILE_CELLS + 1);

const OUTSIDE_NODE = 1;

export function imagePersistence(image: Image, barcode: Barcode, workspace: Workspace): void {
  const { rows, columns } = image;
  // Tiles are square unless the image is narrow.
  const height = Math.min(rows, Math.floor(TILE_CELLS / (Math.min(columns, TILE_SIDE) + 2)) - 2);
  const width = Math.min(columns, Math.floor(TILE_CELLS / (height + 2)) - 2);
  const seams = new Seams(image, height, width);
  // Holes come first: a link that joins two of them closes a loop, and so cannot join components.
  const sweeps: Sweep[] = [];
  for (const [dimension, bars] of barcode) {
    if (dimension === 0 || (dimension === 1 && rows > 2))
      sweeps.unshift(new Sweep(dimension ? FALLING : RISING, bars, seams, workspace));
  }
  let lowest = Infinity;
  workspace.stage(0.9);
  for (let top = 0; top < rows && sweeps.length > 0; top += height) {
    workspace.progress(top / rows);
    for (let left = 0; left < columns; left += width) {
      const tile = new Tile(image, top, left, Math.min(height, rows - top), Math.min(width, columns - left));
      lowest = Math.min(lowest, tile.lowest);
      const sides = seams.sidesOf(tile);
      sortInto(order, linkValues, tile.linkCount, workspace);
      joined.fill(0, 0, tile.linkCount);
      for (const sweep of sweeps) sweep.addTile(tile, sides);
    }
  }
  workspace.stage(1);
  for (const sweep of sweeps) sweep.finish();
  barcode.get(0)?.addEssential(lowest);
}

/** One side of a tile: a line of its own pixels, and beside it a line of the ring, which is two cells longer. */
interface Side {
  readonly length: number;
  readonly step: number;
  readonly ownCell: number;
  readonly ringCell: number;
  /** The nodes of the lines' first cells. They are 0 at the border of the image. */
  readonly ownNode: number;
  readonly ringNode: number;
}

/** Numbers the pixels on the two sides of each seam, line after line. */
class Seams {
  readonly image: Image;
  readonly nodeCount: number;
  readonly #height: number;
  readonly #width: number;
  readonly #firstUpright: number;

  constructor(image: Image, height: number, width: number) {
    const { rows, columns } = image;
    this.image = image;
    this.#height = height;
    this.#width = width;
    this.#firstUpright = OUTSIDE_NODE + 2 + 2 * (Math.ceil(rows / height) - 1) * columns;
    this.nodeCount = this.#firstUpright + 2 * (Math.ceil(columns / width) - 1) * rows;
  }

  sidesOf({ top, left, height, width, stride }: Tile): Side[] {
    const { rows, columns } = this.image;
    const above = OUTSIDE_NODE + 2 + (2 * (top / this.#height) - 1) * columns + left;
    const before = this.#firstUpright + (2 * (left / this.#width) - 1) * rows + top;
    return [
      side(width, 1, stride + 1, -stride, top > 0 ? above : 0, -columns),
      side(width, 1, height * stride + 1, stride, top + height < rows ? above + columns : 0, columns),
      side(height, stride, stride + 1, -1, left > 0 ? before : 0, -rows),
      side(height, stride, stride + width, 1, left + width < columns ? before + rows : 0, rows),
    ];
  }
}

function side(length: number, step: number, cell: number, cellsOut: number, node: number, nodesOut: number): Side {
  const ringNode = node > 0 ? node + nodesOut - 1 : 0;
  return { length, step, ownCell: cell, ringCell: cell + cellsOut - step, ownNode: node | 0, ringNode: ringNode | 0 };
}

/** One direction. What the tiles put off makes the graph of the seams. */
class Sweep {
  readonly #direction: Direction;
  readonly #bars: BarList;
  readonly #workspace: Workspace;
  readonly #pairs: Pairs;
  readonly #tileLeads: Int32Array;
  readonly #tileEnds: Int32Array;
  readonly #unionFind: UnionFind;
  #nodeValues: Float64Array;
  #leads: Int32Array;
  #linkValues: Float64Array;
  #ends: Int32Array;
  #nodeCount: number;
  #linkCount = 0;

  constructor(direction: Direction, bars: BarList, { image, nodeCount }: Seams, workspace: Workspace) {
    this.#direction = direction;
    this.#bars = bars;
    this.#workspace = workspace;
    // For one tile, in which no two extrema share a side.
    this.#pairs = new Pairs((Math.min(image.values.length, TILE_CELLS) + 1) >> 1, bars, workspace);
    this.#tileLeads = direction === RISING ? downhill : uphill;
    this.#tileEnds = direction === RISING ? lowEnds : highEnds;
    const graph = { nodeValues: cellValues, linkValues, ends: this.#tileEnds };
    this.#unionFind = new UnionFind(graph, direction, { leads: this.#tileLeads, marks, joined, putOff }, this.#pairs);
    this.#nodeValues = workspace.floats(2 * nodeCount);
    this.#nodeValues[OUTSIDE_NODE] = Infinity;
    this.#leads = workspace.ints(2 * nodeCount);
    this.#linkValues = workspace.floats(nodeCount);
    this.#ends = workspace.ints(2 * nodeCount);
    this.#nodeCount = nodeCount;
  }

  addTile({ cellCount, linkCount }: Tile, sides: readonly Side[]): void {
    this.#pairs.flush();
    marks.fill(0, 0, cellCount);
    nodes.fill(0, 0, cellCount);
    nodes[OUTSIDE] = OUTSIDE_NODE;
    for (const side of sides) if (side.ownNode > 0 || this.#direction === FALLING) this.#markRing(side);
    for (const side of sides) if (side.ownNode > 0) this.#share(side);
    this.#unionFind.putOffCount = 0;
    this.#unionFind.join(order.subarray(0, linkCount));
    this.#keepPutOff(this.#unionFind.putOffCount);
  }

  finish(): void {
    this.#pairs.send();
    if (this.#linkCount > 0) {
      const graph = {
        nodeValues: this.#nodeValues.subarray(0, this.#nodeCount),
        linkValues: this.#linkValues.subarray(0, this.#linkCount),
        ends: this.#ends,
      };
      mergeComponents(graph, this.#direction, this.#bars, this.#workspace, { leads: this.#leads });
    }
  }

  #markRing({ length, step, ringCell, ringNode }: Side): void {
    const leads = this.#tileLeads;
    for (let i = 0, cell = ringCell; i < length + 2; i++, cell += step) {
      marks[cell] = SHARED;
      nodes[cell] = ringNode + i;
      leads[cell] = (OUTSIDE - cell) * +(cellValues[cell] === Infinity);
    }
  }

  // The first pixel on a seam that leads to a basin lends it its node, and later ones lead to that node.
  #share({ length, step, ownCell, ownNode }: Side): void {
    for (let node = ownNode, cell = ownCell; node < ownNode + length; node++, cell += step) {
      const root = followLeads(this.#tileLeads, cell);
      if (nodes[root] === 0) nodes[root] = node;
      marks[root] = SHARED;
      this.#nodeValues[node] = cellValues[root];
      this.#leads[node] = nodes[root] - node;
    }
  }

  #keepPutOff(count: number): void {
    const workspace = this.#workspace;
    if (this.#nodeCount + count > this.#leads.length) {
      this.#leads = workspace.grown(this.#leads, this.#nodeCount + count);
      this.#nodeValues = workspace.grown(this.#nodeValues, this.#leads.length);
    }
    if (this.#linkCount + count > this.#linkValues.length) {
      this.#linkValues = workspace.grown(this.#linkValues, this.#linkCount + count);
      this.#ends = workspace.grown(this.#ends, 2 * this.#linkValues.length);
    }
    this.#copyLinks(count);
  }

  #copyLinks(count: number): void {
    const tileEnds = this.#tileEnds;
    const ends = this.#ends;
    const first = this.#linkCount;
    for (let at = 0; at < 2 * count; at++) {
      const cell = tileEnds[2 * putOff[at >> 1] + (at & 1)];
      if (nodes[cell] === 0) {
        nodes[cell] = this.#nodeCount;
        this.#nodeValues[this.#nodeCount++] = cellValues[cell];
      }
      ends[2 * first + at] = nodes[cell];
      this.#linkValues[first + (at >> 1)] = linkValues[putOff[at >> 1]];
    }
    this.#linkCount += count;
  }
}
