// Turns tiles into the workgroups of the auction shader. The work is by layer and by workgroup, never by pair.
import { firstColumnItem, isTriangle, type Tile } from '../../compute/tiles.ts';
import type { Problem } from '../problem.ts';
import { type EncodedLayer, type LayerEncoder, LEAF } from './encoding.ts';
import { SPARE_BARS } from './list-room.ts';
import { type Group, groupFields, indicesInWord, LANES, listOffset, MAX_FLAT_BARS, type TilePlan } from './result.ts';

/** Each of the two shaders is audited on this many pairs at first, and then on one in AUDIT_INTERVAL. */
const FIRST_AUDITS = 64;
const AUDIT_INTERVAL = 256;
const PROGRESS_BYTES = 64;

export interface BatchPlan {
  /** The room in its lists, or 0 for results with none. */
  readonly edgesABar: number;
  readonly tiles: (TilePlan & { readonly start: number; readonly end: number })[];
  /** The words of each `Group`: for the shader that scans flat, and for the one that scans by leaves. */
  readonly dispatches: readonly [number[], number[]];
  /** Each tile's members in turn. */
  readonly layers: { readonly size: number; readonly encoded: EncodedLayer }[];
  pairs: number;
  /** Of all its pairs. */
  bars: number;
  stateBytes: number;
  resultWords: number;
}

/** The state of one lane, as shaders/auction/memory.wgsl lays it out. */
export function laneBytes(rowBars: number, columnBars: number): number {
  const roundUp = (count: number, step: number): number => Math.ceil(count / step) * step;
  if (!usesLeaves(rowBars, columnBars)) return PROGRESS_BYTES + 16 * roundUp(rowBars, 4) + 8 * roundUp(columnBars, 4);
  const sideBytes = (bars: number): number => 8 * roundUp(bars, LEAF) + roundUp(bars, 4 * LEAF) / 4;
  return PROGRESS_BYTES + sideBytes(rowBars) + sideBytes(columnBars);
}

function usesLeaves(rowBars: number, columnBars: number): boolean {
  return Math.max(rowBars, columnBars) > MAX_FLAT_BARS;
}

export class AuctionPlanner {
  readonly #problem: Problem;
  readonly #encoder: LayerEncoder;
  readonly #everything: boolean;
  /** By shader: the pairs planned so far. */
  readonly #planned = [0, 0];

  /** With `everything`, it also sends the layers that the CPU solves faster. */
  constructor(problem: Problem, encoder: LayerEncoder, everything: boolean) {
    this.#problem = problem;
    this.#encoder = encoder;
    this.#everything = everything;
  }

  plan(tiles: readonly Tile[], edgesABar: number): BatchPlan {
    const batch: BatchPlan = {
      edgesABar,
      tiles: [],
      dispatches: [[], []],
      layers: [],
      pairs: 0,
      bars: 0,
      stateBytes: 0,
      resultWords: 0,
    };
    for (const tile of tiles) this.#addTile(batch, tile);
    return batch;
  }

  #addTile(batch: BatchPlan, tile: Tile): void {
    const { packed } = this.#problem;
    const firstColumn = firstColumnItem(this.#problem);
    const encoder = this.#encoder;
    const triangle = isTriangle(this.#problem, tile);
    const transposed = tile.columns > tile.rows;
    const start = batch.resultWords;
    const members: number[] = [];
    const groups: number[] = [];
    for (let layer = 0; layer < packed.layers; layer++) {
      const own = this.#slotsBySize(tile.row, tile.rows, layer);
      const other = triangle ? own : this.#slotsBySize(firstColumn + tile.column, tile.columns, layer);
      const [rows, columns] = transposed ? [other, own] : [own, other];
      // The CPU aligns bars that are born together in far less time than it takes to check an auction.
      if (!this.#everything && [...rows, ...columns].every((slot) => encoder.isBornTogether(slot))) continue;
      const firstRow = members.length;
      const firstColumnMember = triangle ? firstRow : firstRow + rows.length;
      for (const slot of triangle ? rows : [...rows, ...columns]) members.push(slot);
      for (let first = 0; first < rows.length; first += LANES) {
        for (let column = triangle ? first + 1 : 0; column < columns.length; column++) {
          const lanes = Math.min(LANES, (triangle ? column : rows.length) - first);
          const place = { column: firstColumnMember + column, firstRow: firstRow + first, lanes };
          groups.push(...groupFields(this.#addGroup(batch, members, place, start)));
        }
      }
    }
    const layers = members.map((slot) => ({ size: encoder.sizeOf(slot), encoded: encoder.encode(slot) }));
    for (const layer of layers) batch.layers.push(layer);
    batch.tiles.push({
      tile,
      transposed,
      members: Int32Array.from(members),
      reaches: Float64Array.from(layers.map(({ encoded }) => encoded.reach)),
      groups: Uint32Array.from(groups),
      start,
      end: batch.resultWords,
    });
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

  #addGroup(
    batch: BatchPlan,
    members: readonly number[],
    { column, firstRow, lanes }: Pick<Group, 'column' | 'firstRow' | 'lanes'>,
    tileStart: number,
  ): Group {
    const widest = this.#encoder.sizeOf(members[firstRow + lanes - 1]);
    const columnBars = this.#encoder.sizeOf(members[column]);
    const leaves = usesLeaves(widest, columnBars);
    const edges = batch.edgesABar * (widest + SPARE_BARS);
    const listWords = edges > 0 ? 2 + Math.ceil((2 * edges) / indicesInWord(leaves)) : 0;
    const resultWords = listOffset(widest, leaves) + listWords;
    const { audited, audits } = this.#pickAudits(leaves, lanes);
    const firstResult = batch.resultWords;
    const firstMember = batch.layers.length;
    const dispatch = batch.dispatches[Number(leaves)];
    dispatch.push(firstMember + column, firstMember + firstRow, lanes, widest);
    dispatch.push(batch.stateBytes / 16, firstResult, resultWords, audited);
    batch.bars += lanes * (widest + columnBars);
    batch.pairs += lanes;
    batch.stateBytes += (leaves ? lanes : LANES) * laneBytes(widest, columnBars);
    batch.resultWords += lanes * resultWords + audits * columnBars;
    return { column, firstRow, lanes, widest, firstResult: firstResult - tileStart, resultWords, audited, leaves };
  }

  #pickAudits(leaves: boolean, lanes: number): { audited: number; audits: number } {
    const before = this.#planned[Number(leaves)];
    this.#planned[Number(leaves)] += lanes;
    if (before < FIRST_AUDITS) return { audited: 2 ** lanes - 1, audits: lanes };
    const turn = Math.floor((before + lanes) / AUDIT_INTERVAL);
    if (turn === Math.floor(before / AUDIT_INTERVAL)) return { audited: 0, audits: 0 };
    // Each lane takes its turn.
    return { audited: 2 ** (turn % lanes), audits: 1 };
  }
}
