// Each loop has a function to itself: V8 compiles a function again for every long loop that it enters cold.
import type { Workspace } from './workspace.ts';

/** Bytes a value that sorting takes, with its result. */
export const SORT_BYTES = 16;

const INSERTION_LIMIT = 24;
const MOST_DIGIT_BITS = 11;
const places = new Int32Array(1 << MOST_DIGIT_BITS);
const extremes = new Float64Array(2);

/** Indices, each with the whole number that it is sorted by. */
interface Keyed {
  readonly order: Int32Array;
  readonly keys: Int32Array;
}

/** The indices of finite values, in ascending order of value. Equal values keep their order. */
export function sortedOrder(values: Float64Array, workspace: Workspace): Int32Array {
  const count = values.length;
  const order = workspace.indices(count);
  const [keys, spareOrder, spareKeys] = workspace.scratch(count);
  sortRange(values, { order, keys }, { order: spareOrder, keys: spareKeys }, 0, count);
  return order;
}

// Radix sort on the values rounded to some bits more than it takes to count them, and again wherever those tie.
function sortRange(values: Float64Array, main: Keyed, spare: Keyed, start: number, end: number): void {
  findExtremes(values, main.order, start, end);
  const range = extremes[1] - extremes[0];
  if (!(range > 0)) return;
  const passes = end - start < 2 ** 16 ? 2 : 3;
  const bits = passes === 3 ? 10 : Math.min(MOST_DIGIT_BITS, (38 - Math.clz32(end - start)) >> 1);
  const scale = (2 ** (passes * bits) - 1) ** 2 / range;
  if (scale === 0 || scale === Infinity) {
    main.order.subarray(start, end).sort((a, b) => values[a] - values[b]);
    return;
  }
  let [from, to] = passes === 2 ? [main, spare] : [spare, main];
  roundValues(values, main.order, from, start, end, scale);
  for (let shift = 0; shift < passes * bits; shift += bits, [from, to] = [to, from]) {
    places.fill(0, 0, 1 << bits);
    countDigits(from.keys, start, end, shift, (1 << bits) - 1);
    accumulate(start, 1 << bits);
    scatter(from, to, start, end, shift, (1 << bits) - 1);
  }
  for (let tie = sortShortTies(values, main, start, end); tie < end; ) {
    const after = endOfTie(main.keys, tie, end);
    sortRange(values, main, spare, tie, after);
    tie = sortShortTies(values, main, after, end);
  }
}

function findExtremes(values: Float64Array, order: Int32Array, start: number, end: number): void {
  extremes[0] = Infinity;
  extremes[1] = -Infinity;
  for (let i = start; i < end; i++) {
    const value = values[order[i]];
    if (value < extremes[0]) extremes[0] = value;
    if (value > extremes[1]) extremes[1] = value;
  }
}

// The square root spreads out small values, which squared radii crowd together.
function roundValues(
  values: Float64Array,
  order: Int32Array,
  to: Keyed,
  start: number,
  end: number,
  scale: number,
): void {
  const { order: copy, keys } = to;
  const least = extremes[0];
  for (let i = start; i < end; i++) {
    copy[i] = order[i];
    keys[i] = Math.sqrt((values[order[i]] - least) * scale);
  }
}

function countDigits(keys: Int32Array, start: number, end: number, shift: number, mask: number): void {
  for (let i = start; i < end; i++) places[(keys[i] >> shift) & mask]++;
}

function accumulate(start: number, digits: number): void {
  for (let digit = 0, place = start; digit < digits; digit++) {
    const count = places[digit];
    places[digit] = place;
    place += count;
  }
}

function scatter(from: Keyed, to: Keyed, start: number, end: number, shift: number, mask: number): void {
  const { order, keys } = from;
  const { order: nextOrder, keys: nextKeys } = to;
  for (let i = start; i < end; i++) {
    const place = places[(keys[i] >> shift) & mask]++;
    nextOrder[place] = order[i];
    nextKeys[place] = keys[i];
  }
}

// Sorts runs of equal keys by insertion, up to the first long one. Returns where that starts.
function sortShortTies(values: Float64Array, { order, keys }: Keyed, start: number, end: number): number {
  for (let i = start + 1, first = start; i < end; i++) {
    if (keys[i] !== keys[first]) {
      first = i;
      continue;
    }
    if (i - first > INSERTION_LIMIT) return first;
    for (let at = i; at > first && values[order[at - 1]] > values[order[at]]; at--) {
      const index = order[at];
      order[at] = order[at - 1];
      order[at - 1] = index;
    }
  }
  return end;
}

function endOfTie(keys: Int32Array, start: number, end: number): number {
  let after = start;
  while (after < end && keys[after] === keys[start]) after++;
  return after;
}
