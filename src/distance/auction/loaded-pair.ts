// The one pair whose result is being verified. Columns count from 1, and 0 is the diagonal. V8 compiles the addresses of a
// module's constants into the inner loops, and pages that are never touched take no memory.
import { MAX_EDGES_A_BAR, MAX_GPU_BARS } from './result.ts';

/** Repair adds edges, so a full list must have room for more. */
export const MAX_EDGES: number = 4 * MAX_EDGES_A_BAR * MAX_GPU_BARS;

/** The diagonal's entry is such that a row gains nothing with it. */
export const COLUMNS = {
  births: new Float64Array(MAX_GPU_BARS + 1),
  deaths: new Float64Array(MAX_GPU_BARS + 1),
  diagonals: new Float64Array(MAX_GPU_BARS + 1).fill(-1e300, 0, 1),
};

export const MATCHING = {
  /** By row. */
  columns: new Int32Array(MAX_GPU_BARS),
  gains: new Float64Array(MAX_GPU_BARS),
  /** By column: its row plus the pair's stamp, or less than the stamp if it is free. So nothing is cleared between pairs. */
  owners: new Int32Array(MAX_GPU_BARS + 1),
  stamp: new Int32Array(1),
};

/** Frees every column, for the next pair. */
export function newStamp(): number {
  const { owners, stamp } = MATCHING;
  if (stamp[0] >= 2 ** 29) {
    owners.fill(0);
    stamp[0] = 0;
  }
  stamp[0] += MAX_GPU_BARS;
  return stamp[0];
}

export const LISTED = {
  rows: new Int32Array(MAX_EDGES),
  columns: new Int32Array(MAX_EDGES),
  gains: new Float64Array(MAX_EDGES),
};
