// What the host and the auction shader agree on.
//
// A workgroup solves one column layer against up to LANES row layers. Each lane returns these words:
//
//   1 word    a float32 lower bound on the cost, or 0 if the shader gave the pair up
//   indices   for each row bar, 1 + its column bar, or 0 for the diagonal; padded to the group's widest row layer
//
// and, where the job asks for lists:
//
//   1 word    how far the matching's cost may pass the bound; or 0 if the bound is near enough
//   1 word    how many edges follow
//   indices   the row bar and column bar of each edge that a cheaper matching could use
//
// An index takes 8 bits, or 16 in a group that scans by leaves. After the lanes come the columns' duals, for each lane
// that is audited.
import type { Tile } from '../../compute/tiles.ts';

export const LANES = 32;
/** The integer cost of sending a pair's longest bar to the diagonal. */
export const TOP_COST = 2 ** 29;
/** The most bars in a layer that the GPU takes: a dispatch must have room for several scans of them. */
export const MAX_GPU_BARS = 4096;
/** At higher orders all but the longest steps round to a cost of 0. */
export const MAX_GPU_ORDER = 16;
/** Pairs with a larger layer scan by leaves. */
export const MAX_FLAT_BARS = 128;
/** The most edges listed, for each row bar. */
export const MAX_EDGES_A_BAR = 16;

/** The shader's `Group`, with `column` and `firstRow` counted among a tile's members and `firstResult` in its words. */
export interface Group {
  readonly column: number;
  readonly firstRow: number;
  readonly lanes: number;
  readonly widest: number;
  readonly firstResult: number;
  readonly resultWords: number;
  readonly audited: number;
  readonly leaves: boolean;
}

/** The pairs of one tile that the GPU is given. */
export interface TilePlan {
  readonly tile: Tile;
  /** Whether the shader's rows are the tile's columns. */
  readonly transposed: boolean;
  /** The slots of the layers that take part. */
  readonly members: Int32Array;
  /** By member: the length that costs TOP_COST, in pairs where it has the longest bar. */
  readonly reaches: Float64Array;
  /** GROUP_FIELDS numbers for each group, since objects are slow to send to a worker. */
  readonly groups: Uint32Array;
}

export interface AuctionAnswer extends TilePlan {
  /** A typical bar's length in the job. */
  readonly typicalLength: number;
  readonly words: Uint32Array<ArrayBuffer>;
}

export const GROUP_FIELDS = 8;

export function writeGroup(groups: Uint32Array, index: number, group: Group): void {
  const at = index * GROUP_FIELDS;
  groups[at] = group.column;
  groups[at + 1] = group.firstRow;
  groups[at + 2] = group.lanes;
  groups[at + 3] = group.widest;
  groups[at + 4] = group.firstResult;
  groups[at + 5] = group.resultWords;
  groups[at + 6] = group.audited;
  groups[at + 7] = Number(group.leaves);
}

export function groupAt(groups: Uint32Array, index: number): Group {
  const at = index * GROUP_FIELDS;
  return {
    column: groups[at],
    firstRow: groups[at + 1],
    lanes: groups[at + 2],
    widest: groups[at + 3],
    firstResult: groups[at + 4],
    resultWords: groups[at + 5],
    audited: groups[at + 6],
    leaves: groups[at + 7] === 1,
  };
}

export function indicesInWord(leaves: boolean): number {
  return leaves ? 2 : 4;
}

/** Where a lane's list starts, in words from its bound. */
export function listOffset(widest: number, leaves: boolean): number {
  return 1 + Math.ceil(widest / indicesInWord(leaves));
}
