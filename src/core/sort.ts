import { inBlocks } from './blocks.ts';
import type { Workspace } from './workspace.ts';

/** Bytes a value that sorting takes, with its result. */
export const SORT_BYTES = 16;

const INSERTION_LIMIT = 24;
const MOST_DIGIT_BITS = 11;
/** For each pass, the count of each digit, and then its next place. */
const places = new Int32Array(3 << MOST_DIGIT_BITS);
/** The least value, the greatest, and the scale of the keys. */
const range = new Float64Array(3);

/** The indices of finite values, in ascending order of value. Equal values keep their order. */
export function sortedOrder(values: Float64Array, workspace: Workspace): Int32Array {
  const order = workspace.ints(values.length);
  sortInto(order, values, values.length, workspace);
  return order;
}

/** As `sortedOrder`, for the first `count` values. */
export function sortInto(order: Int32Array, values: Float64Array, count: number, workspace: Workspace): void {
  new Sorter(values, order, workspace.scratch(count)).sort(0, count, false);
}

/** Radix sort on the values rounded to some bits more than it takes to count them, and again where that fell short. */
class Sorter {
  readonly #values: Float64Array;
  // Each pass moves the indices and their keys to the spare arrays, and swaps the two.
  #order: Int32Array;
  #keys: Int32Array;
  #spareOrder: Int32Array;
  #spareKeys: Int32Array;
  #isNumbered = true;
  #bits = 0;
  #pass = 0;
  #first = 0;
  /** Where the list of misplaced entries ends in #spareOrder. */
  #listEnd = 0;

  constructor(values: Float64Array, order: Int32Array, scratch: readonly Int32Array[]) {
    this.#values = values;
    this.#order = order;
    this.#keys = scratch[0];
    this.#spareOrder = scratch[1];
    this.#spareKeys = scratch[2];
  }

  /** Unless the range `isNumbered`, its indices are first filled in. */
  sort(start: number, end: number, isNumbered: boolean): void {
    this.#isNumbered = isNumbered;
    range[0] = Infinity;
    range[1] = -Infinity;
    inBlocks(this, this.#findExtremes, start, end);
    if (!(range[1] > range[0])) return;
    const passes = end - start < 2 ** 16 ? 2 : 3;
    const bits = passes === 3 ? 10 : Math.min(MOST_DIGIT_BITS, (40 - Math.clz32(end - start)) >> 1);
    const greatestKey = (1 << (passes * bits)) - 1;
    range[2] = (greatestKey * greatestKey) / (range[1] - range[0]);
    if (range[2] === 0 || range[2] === Infinity) {
      this.#order.subarray(start, end).sort((a, b) => this.#values[a] - this.#values[b]);
      return;
    }
    if (passes === 3) {
      this.#spareOrder.set(this.#order.subarray(start, end), start);
      this.#swap();
    }
    this.#bits = bits;
    this.#pass = passes;
    places.fill(0, 0, 3 << bits);
    inBlocks(this, this.#countDigits, start, end);
    for (let pass = 0; pass < passes; pass++) {
      this.#pass = pass;
      this.#first = start;
      inBlocks(this, this.#accumulate, pass << bits, (pass + 1) << bits);
      inBlocks(this, this.#scatter, start, end);
      this.#swap();
    }
    this.#first = start;
    this.#listEnd = start;
    inBlocks(this, this.#listMisplaced, start, end);
    for (let listed = this.#listEnd; listed > start; ) listed = this.#sortTie(listed, start, end);
  }

  #swap(): void {
    const order = this.#order;
    const keys = this.#keys;
    this.#order = this.#spareOrder;
    this.#keys = this.#spareKeys;
    this.#spareOrder = order;
    this.#spareKeys = keys;
  }

  #findExtremes(start: number, end: number): void {
    const values = this.#values;
    const order = this.#order;
    const isNumbered = this.#isNumbered;
    let least = range[0];
    let most = range[1];
    for (let i = start; i < end; i++) {
      if (!isNumbered) order[i] = i;
      const value = values[order[i]];
      if (value < least) least = value;
      if (value > most) most = value;
    }
    range[0] = least;
    range[1] = most;
  }

  // The square root spreads out small values, which squared radii crowd together.
  #countDigits(start: number, end: number): void {
    const values = this.#values;
    const order = this.#order;
    const keys = this.#keys;
    const bits = this.#bits;
    const digits = 1 << bits;
    const hasThird = this.#pass === 3;
    const counts = places;
    const least = range[0];
    const scale = range[2];
    for (let i = start; i < end; i++) {
      const key = Math.sqrt((values[order[i]] - least) * scale) | 0;
      keys[i] = key;
      counts[key & (digits - 1)]++;
      counts[digits | ((key >> bits) & (digits - 1))]++;
      const third = (digits << 1) | ((key >> bits) >> bits);
      if (hasThird || i === start) counts[third]++;
    }
  }

  #accumulate(start: number, end: number): void {
    let place = this.#first;
    for (let digit = start; digit < end; digit++) {
      const count = places[digit];
      places[digit] = place;
      place += count;
    }
    this.#first = place;
  }

  #scatter(start: number, end: number): void {
    const order = this.#order;
    const keys = this.#keys;
    const nextOrder = this.#spareOrder;
    const nextKeys = this.#spareKeys;
    const shift = this.#pass * this.#bits;
    const table = this.#pass << this.#bits;
    const next = places;
    const mask = (1 << this.#bits) - 1;
    for (let i = start; i < end; i++) {
      const key = keys[i];
      const place = next[table | ((key >> shift) & mask)]++;
      nextOrder[place] = order[i];
      nextKeys[place] = key;
    }
  }

  // Lists the entries that are less than the one before. The first is compared with itself.
  #listMisplaced(start: number, end: number): void {
    const values = this.#values;
    const order = this.#order;
    const keys = this.#keys;
    const list = this.#spareOrder;
    let listEnd = this.#listEnd;
    for (let i = start, before = Math.max(start - 1, this.#first); i < end; before = i++) {
      if (keys[i] !== keys[before]) continue;
      list[listEnd] = i;
      listEnd += +(values[order[i]] < values[order[before]]);
    }
    this.#listEnd = listEnd;
  }

  // Sorts the run of equal keys around the last listed entry, and returns the end of the list without that run's
  // entries. What is left of the list lies before the run, so it is not overwritten.
  #sortTie(listEnd: number, start: number, end: number): number {
    const values = this.#values;
    const order = this.#order;
    const keys = this.#keys;
    let rest = listEnd - 1;
    let first = this.#spareOrder[rest];
    let after = first;
    const key = keys[first];
    while (first > start && keys[first - 1] === key) first--;
    while (after < end && keys[after] === key) after++;
    while (rest > start && this.#spareOrder[rest - 1] > first) rest--;
    if (after - first > INSERTION_LIMIT) {
      this.sort(first, after, true);
      // The run's new keys could match those of the run before it.
      keys[first] = key;
      return rest;
    }
    for (let i = first + 1; i < after; i++) {
      const index = order[i];
      let at = i;
      for (; at > first && values[order[at - 1]] > values[index]; at--) order[at] = order[at - 1];
      order[at] = index;
    }
    return rest;
  }
}
