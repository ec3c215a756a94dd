// The implicit k-d tree over a layer's sites. Node 1 holds them all; node k splits into 2k and 2k + 1.

/** Up to this many sites form one leaf: scanning them all beats descending a tree. */
const FLAT_SITES = 48;
const LEAF_SITES = 16;

/** How many leaves the tree has, a power of two. */
export function leafCount(sites: number): number {
  return sites <= FLAT_SITES ? 1 : 2 ** Math.ceil(Math.log2(sites / LEAF_SITES));
}

/** The first site of a leaf, counted from 0; `leaves` itself gives the end of the last. */
export function leafStart(leaf: number, leaves: number, sites: number): number {
  return Math.floor((leaf * sites) / leaves);
}

/**
 * Permutes `order`, which indexes `xs` and `ys`, into compact cells by repeated cuts across the longer side.
 * Cell c starts at `startOf(c)`.
 */
export function kdSort(
  order: Int32Array,
  [xs, ys]: readonly [Float64Array, Float64Array],
  cells: number,
  startOf: (cell: number) => number,
): void {
  const split = (first: number, last: number): void => {
    if (last - first < 2) return;
    const start = startOf(first);
    const end = startOf(last);
    const middle = (first + last) >> 1;
    const keys = extent(order, xs, start, end) >= extent(order, ys, start, end) ? xs : ys;
    select(order, keys, startOf(middle), start, end - 1);
    split(first, middle);
    split(middle, last);
  };
  split(0, cells);
}

function extent(order: Int32Array, keys: Float64Array, start: number, end: number): number {
  let low = Infinity;
  let high = -Infinity;
  for (let i = start; i < end; i++) {
    const key = keys[order[i]];
    if (key < low) low = key;
    if (key > high) high = key;
  }
  return high - low;
}

/** Hoare's selection: puts the entry of the given rank in its place, with no larger key before it. */
export function select(order: Int32Array, keys: Float64Array, rank: number, first: number, last: number): void {
  while (first < last) {
    const pivot = keys[order[(first + last) >> 1]];
    let low = first;
    let high = last;
    while (low <= high) {
      while (keys[order[low]] < pivot) low++;
      while (keys[order[high]] > pivot) high--;
      if (low <= high) {
        const moved = order[low];
        order[low++] = order[high];
        order[high--] = moved;
      }
    }
    if (high < rank) first = low;
    if (rank < low) last = high;
  }
}
