// Turns tiles into the workgroups of the auction shader. The work is by layer and by workgroup, never by pair.
import { FIRST_AUDITS } from '../../compute/gpu.ts';
import { firstColumnItem, isTriangle, type Tile } from '../../compute/tiles.ts';
import type { Problem } from '../problem.ts';
import { type EncodedLayer, type LayerEncoder, LEAF } from './encoding.ts';
import { SPARE_BARS } from './list-room.ts';
import {
  GROUP_FIELDS,
  type Group,
  indicesInWord,
  LANES,
  listOffset,
  MAX_FLAT_BARS,
  MAX_GPU_BARS,
  type TilePlan,
  writeGroup,
} from './result.ts';

/** After its first audits, each of the two shaders is audited on one pair in this many. */
const AUDIT_INTERVAL = 256;
/** How often the size of a tile's rows can double. */
const SIZE_JUMPS = Math.log2(MAX_GPU_BARS / LEAF);
const PROGRESS_BYTES = 64;
const CACHE_LINE_BYTES = 128;

export interface BatchPlan {
  readonly tiles: (TilePlan & { readonly start: number; readonly end: number })[];
  /** The words of each `Group`: for the shader that scans flat, and for the one that scans by leaves. */
  readonly dispatches: readonly Uint32Array[];
  /** Each tile's members in turn. */
  readonly layers: EncodedLayer[];
  readonly pairs: number;
  /** Of all its pairs. */
  readonly bars: number;
  readonly stateBytes: number;
  readonly resultWords: number;
}

/** One homology dimension of a tile: ranges of its members, each in order of size. */
interface Sides {
  readonly firstRow: number;
  readonly rows: number;
  readonly firstColumn: number;
  readonly columns: number;
}

/** The state of one lane, as shaders/auction/memory.wgsl lays it out. */
export function laneBytes(rowBars: number, columnBars: number): number {
  if (!usesLeaves(rowBars, columnBars)) return PROGRESS_BYTES + 16 * roundUp(rowBars, 4) + 8 * roundUp(columnBars, 4);
  const leafBytes = (roundUp(rowBars, 4 * LEAF) + roundUp(columnBars, 4 * LEAF)) / 4;
  return PROGRESS_BYTES + 8 * (roundUp(rowBars, LEAF) + roundUp(columnBars, LEAF)) + leafBytes;
}

function roundUp(count: number, step: number): number {
  return Math.ceil(count / step) * step;
}

function usesLeaves(rowBars: number, columnBars: number): boolean {
  return Math.max(rowBars, columnBars) > MAX_FLAT_BARS;
}

export class AuctionPlanner {
  readonly #problem: Problem;
  readonly #encoder: LayerEncoder;
  readonly #everything: boolean;
  /** By shader: the pairs planned so far, which decide the audits. */
  readonly #planned = [0, 0];

  /** With `everything`, it also sends the layers that the CPU solves faster. */
  constructor(problem: Problem, encoder: LayerEncoder, everything: boolean) {
    this.#problem = problem;
    this.#encoder = encoder;
    this.#everything = everything;
  }

  /** `edgesABar` is the room in the lists, or 0 for results with none. */
  plan(tiles: readonly Tile[], edgesABar: number): BatchPlan {
    const mostGroups = ({ rows, columns }: Tile): number =>
      this.#problem.packed.layers * (Math.ceil(Math.max(rows, columns) / LANES) + SIZE_JUMPS) * Math.min(rows, columns);
    const batch = new BatchBuilder(
      tiles.reduce((sum, tile) => sum + mostGroups(tile), 0),
      edgesABar,
      this.#planned,
    );
    const planned = tiles.map((tile) => {
      const transposed = tile.columns > tile.rows;
      const { slots, sides } = this.#membersOf(tile, transposed);
      const layers = slots.map((slot) => this.#encoder.encode(slot));
      const start = batch.resultWords;
      const groups = batch.addTile(layers, sides, mostGroups(tile));
      const reaches = new Float64Array(layers.map(({ reach }) => reach));
      return { tile, transposed, members: new Int32Array(slots), reaches, groups, start, end: batch.resultWords };
    });
    const { layers, pairs, bars, stateBytes, resultWords } = batch;
    return { tiles: planned, dispatches: batch.dispatches(), layers, pairs, bars, stateBytes, resultWords };
  }

  #membersOf(tile: Tile, transposed: boolean): { slots: number[]; sides: Sides[] } {
    const triangle = isTriangle(this.#problem, tile);
    const firstColumn = firstColumnItem(this.#problem) + tile.column;
    const slots: number[] = [];
    const sides: Sides[] = [];
    for (let layer = 0; layer < this.#problem.packed.layers; layer++) {
      const own = this.#slotsBySize(tile.row, tile.rows, layer);
      const other = triangle ? own : this.#slotsBySize(firstColumn, tile.columns, layer);
      const [rows, columns] = transposed ? [other, own] : [own, other];
      const all = triangle ? rows : rows.concat(columns);
      // The CPU aligns bars that are born together in far less time than it takes to check an auction.
      if (!this.#everything && all.every((slot) => this.#encoder.isBornTogether(slot))) continue;
      const firstRow = slots.length;
      for (const slot of all) slots.push(slot);
      sides.push({ firstRow, rows: rows.length, firstColumn: slots.length - columns.length, columns: columns.length });
    }
    return { slots, sides };
  }

  #slotsBySize(firstItem: number, count: number, layer: number): number[] {
    const encoder = this.#encoder;
    const slots: number[] = [];
    for (let item = firstItem; item < firstItem + count; item++) {
      const slot = item * this.#problem.packed.layers + layer;
      if (encoder.fits(slot)) slots.push(slot);
    }
    return slots.sort((a, b) => encoder.sizeOf(a) - encoder.sizeOf(b));
  }
}

class BatchBuilder {
  readonly layers: EncodedLayer[] = [];
  pairs = 0;
  bars = 0;
  stateBytes = 0;
  resultWords = 0;
  readonly #words: Uint32Array[];
  readonly #lengths = [0, 0];
  readonly #edgesABar: number;
  readonly #planned: number[];

  constructor(mostGroups: number, edgesABar: number, planned: number[]) {
    this.#words = [0, 1].map(() => new Uint32Array(GROUP_FIELDS * mostGroups));
    this.#edgesABar = edgesABar;
    this.#planned = planned;
  }

  dispatches(): Uint32Array[] {
    return this.#words.map((words, shader) => words.subarray(0, this.#lengths[shader]));
  }

  /** Returns the tile's groups, as a worker reads them. */
  addTile(members: readonly EncodedLayer[], sides: readonly Sides[], mostGroups: number): Uint32Array {
    const groups = new Uint32Array(GROUP_FIELDS * mostGroups);
    const tileStart = this.resultWords;
    let count = 0;
    for (const { firstRow, rows, firstColumn, columns } of sides) {
      // In a triangle, a column meets only the rows before it.
      const triangle = firstRow === firstColumn;
      for (let first = 0, end = 0; first < rows; first = end) {
        // Every lane has room for the group's widest row, so a far wider one starts another group.
        const most = 2 * members[firstRow + first].size + LEAF;
        while (end < Math.min(rows, first + LANES) && members[firstRow + end].size <= most) end++;
        for (let column = triangle ? first + 1 : 0; column < columns; column++) {
          const lanes = (triangle ? Math.min(column, end) : end) - first;
          writeGroup(
            groups,
            count++,
            this.#addGroup(members, firstColumn + column, firstRow + first, lanes, tileStart),
          );
        }
      }
    }
    for (const member of members) this.layers.push(member);
    return groups.slice(0, GROUP_FIELDS * count);
  }

  #addGroup(
    members: readonly EncodedLayer[],
    column: number,
    firstRow: number,
    lanes: number,
    tileStart: number,
  ): Group {
    const widest = members[firstRow + lanes - 1].size;
    const columnBars = members[column].size;
    const leaves = usesLeaves(widest, columnBars);
    const edges = this.#edgesABar * (widest + SPARE_BARS);
    const resultWords =
      listOffset(widest, leaves) + (edges > 0 ? 2 + Math.ceil((2 * edges) / indicesInWord(leaves)) : 0);
    const shader = Number(leaves);
    const before = this.#planned[shader];
    const turn = Math.floor((before + lanes) / AUDIT_INTERVAL);
    const audits = before < FIRST_AUDITS ? lanes : turn - Math.floor(before / AUDIT_INTERVAL);
    // After the first, each lane takes its turn.
    const audited = before < FIRST_AUDITS ? -1 >>> (LANES - lanes) : (audits << (turn % lanes)) >>> 0;
    const words = this.#words[shader];
    const at = this.#lengths[shader];
    words[at] = this.layers.length + column;
    words[at + 1] = this.layers.length + firstRow;
    words[at + 2] = lanes;
    words[at + 3] = widest;
    words[at + 4] = this.stateBytes / 16;
    words[at + 5] = this.resultWords;
    words[at + 6] = resultWords;
    words[at + 7] = audited;
    const firstResult = this.resultWords - tileStart;
    this.#lengths[shader] += GROUP_FIELDS;
    this.#planned[shader] += lanes;
    this.pairs += lanes;
    this.bars += lanes * (widest + columnBars);
    this.stateBytes += roundUp(lanes * laneBytes(widest, columnBars), CACHE_LINE_BYTES);
    this.resultWords += lanes * resultWords + audits * columnBars;
    return { column, firstRow, lanes, widest, firstResult, resultWords, audited, leaves };
  }
}
