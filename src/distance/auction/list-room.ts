import { MAX_EDGES_A_BAR } from './result.ts';

/** The shader counts its lists by length: class k has at most LEAST_EDGES_A_BAR · 2ᵏ edges for each row bar. */
export const LIST_CLASSES = 7;
export const LEAST_EDGES_A_BAR: number = MAX_EDGES_A_BAR / 2 ** (LIST_CLASSES - 1);
/** Short diagrams vary most, so they are given room as if they had this many more bars. */
export const SPARE_BARS = 8;

/** A pair whose list overflows costs the CPU a whole solve, and room costs every pair a copy. */
const OVERFLOW_SHARE = 1e-4;
const FIRST_EDGES_A_BAR = 2;
/** Later tiles may have more ties than those seen, as symmetric molecules do. */
const SAFE_EDGES_A_BAR = 1;
/** Until some lists have been seen, a batch has room for this many edges in all, if that is more. */
const FIRST_EDGES = 2 ** 19;
const ENOUGH_LISTS = 2000;

/** How much room a job's lists need. Most need half an edge a bar, and data with many ties ten times that. */
export class ListRoom {
  readonly #counts: number[] = new Array(LIST_CLASSES).fill(0);

  record(counts: ArrayLike<number>): void {
    for (let k = 0; k < LIST_CLASSES; k++) this.#counts[k] += counts[k];
  }

  /** For a batch whose pairs have this many row bars in all. */
  edgesABar(rowBars: number): number {
    const lists = this.#counts.reduce((a, b) => a + b);
    if (lists < ENOUGH_LISTS) return Math.min(MAX_EDGES_A_BAR, Math.max(FIRST_EDGES_A_BAR, FIRST_EDGES / rowBars));
    let room = LIST_CLASSES - 1;
    for (let longer = this.#counts[room]; room > 0 && longer <= OVERFLOW_SHARE * lists; )
      longer += this.#counts[--room];
    return Math.max(SAFE_EDGES_A_BAR, LEAST_EDGES_A_BAR * 2 ** room);
  }
}
