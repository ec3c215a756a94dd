// The sliced distances of all the pairs of a tile at once, one line at a time.
//
// On the line, a bar and its diagonal image bound an interval. A diagram's level at t is how many of its intervals
// cover t, and two diagrams' 1-Wasserstein distance is the integral of the difference of their levels, in absolute
// value. Levels move by one, so that difference keeps its sign between the moments when the two meet at one level.
// One sweep over all the intervals' ends therefore visits a pair only when it meets, and adds the area between the
// two since they last did. Large diagrams seldom meet, and the sorting is shared by every pair.
import { roundingOfSum } from '../core/rounding.ts';
import { sortedOrder } from '../core/sort.ts';
import { temporaries } from './layer/memory.ts';
import { pulse } from './pulse.ts';
import { directionAngle } from './sliced-by-differences.ts';

/** The bars of a tile's diagrams. The rows are numbered from 0, and the columns follow unless they are the rows. */
export interface Pool {
  readonly rows: number;
  /** By diagram. */
  readonly sizes: Int32Array;
  /** By bar: (birth + death) / 2, (death - birth) / 2, and its diagram. */
  readonly middles: Float64Array;
  readonly halves: Float64Array;
  readonly owners: Int32Array;
}

/** Points of the line in ascending order, and the diagram of each. */
interface Ends {
  readonly times: Float64Array;
  readonly owners: Int32Array;
}

export const MOST_SIDE = 128;
/** Odd, so that a column of `pairs` spreads over the cache. */
const STRIDE = MOST_SIDE + 1;

// These are constants so that V8 compiles their addresses and lengths into the loops.
/** A group is the rows, or the columns, that are at one level. This is each diagram's. */
const groups = new Int32Array(2 * MOST_SIDE);
/** The diagrams in order of group, and each one's place there. */
const members = new Int32Array(2 * MOST_SIDE);
const places = new Int32Array(2 * MOST_SIDE);
/**
 * Each diagram's sum of the ends passed less the starts passed, and its rounding error. The integral of its level up to
 * t is that sum + level × t, so the sums of two diagrams at one level differ as their integrals do.
 */
const sums = new Float64Array(2 * MOST_SIDE);
const errors = new Float64Array(2 * MOST_SIDE);
/** From 2 (i × STRIDE + j), for i < j: the difference of the pair's integrals when it last met, and its area so far. */
const pairs = new Float64Array(2 * STRIDE * STRIDE);

/** Sweeps every direction. Ties are taken in the order of the pool. `sweptArea` then has the results. */
export function sweepPool(pool: Pool, directions: number): void {
  const { rows, sizes } = pool;
  const levels = Math.max(...sizes) + 1;
  const firstColumnGroup = sizes.length > rows ? levels : 0;
  // Group g is `members` from `firstIn[g]` up to `firstIn[g + 1]`. All diagrams start at level 0.
  const firstIn = new Int32Array(firstColumnGroup + levels + 1).fill(sizes.length, 1).fill(rows, 1, levels + 1);
  for (let diagram = 0; diagram < sizes.length; diagram++) {
    groups[diagram] = diagram < rows ? 0 : firstColumnGroup;
    members[diagram] = places[diagram] = diagram;
    sums[diagram] = errors[diagram] = 0;
  }
  pairs.fill(0, 0, 2 * ((rows - 1) * STRIDE + sizes.length));

  const byMiddle = ascending(pool.middles);
  const size = byMiddle.length;
  const [middles, halves, unsorted] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
  const both: Ends = { times: new Float64Array(2 * size), owners: new Int32Array(2 * size) };
  const [images, bars] = [0, size].map(
    (first): Ends => ({
      times: both.times.subarray(first, first + size),
      owners: both.owners.subarray(first, first + size),
    }),
  );
  gather(byMiddle, pool.middles, pool.owners, middles, images.owners);
  gather(byMiddle, pool.halves, pool.owners, halves, images.owners);
  for (let direction = 0; direction < directions && size > 0; direction++) {
    const x = Math.cos(directionAngle(direction, directions));
    const y = Math.sin(directionAngle(direction, directions));
    // A direction and its opposite give the same distance; this one keeps the images in the order of their middles.
    const across = x + y < 0 ? x - y : y - x;
    project(middles, halves, Math.abs(x + y), across, images.times, unsorted);
    gather(ascending(unsorted), unsorted, images.owners, bars.times, bars.owners);
    sweep(both, across < 0 ? size : 0, firstIn, rows, firstColumnGroup);
    pulse(30 * size);
  }
}

/** The sum over the directions, for diagrams i < j of the last pool. */
export function sweptArea(i: number, j: number): number {
  return pairs[2 * (i * STRIDE + j) + 1];
}

/** Merges the intervals' starts, which lie from `firstStart` on, with their ends. It has no branch on which comes next. */
function sweep(
  { times, owners }: Ends,
  firstStart: number,
  firstIn: Int32Array,
  rows: number,
  firstColumnGroup: number,
): void {
  const size = times.length >> 1;
  const lastStart = (firstStart + size - 1) | 0;
  for (let start = firstStart | 0, end = (size - firstStart) | 0, left = 2 * size; left > 0; left--) {
    const isPast = (lastStart - start) >>> 31;
    const rises = Number(times[(start - isPast) | 0] <= times[end]) & ~isPast;
    const at = end ^ ((start ^ end) & -rises);
    const step = 2 * rises - 1;
    const diagram = owners[at];
    start = (start + rises) | 0;
    end = (end + 1 - rises) | 0;
    addToSum(diagram, -step * times[at]);
    const group = changeLevel(diagram, step, firstIn);
    const opposite = group - firstColumnGroup + ((2 * firstColumnGroup) & ((diagram - rows) >> 31));
    meet(diagram, firstIn[opposite], firstIn[opposite + 1]);
  }
}

function addToSum(diagram: number, term: number): void {
  const before = sums[diagram];
  errors[diagram] += roundingOfSum(before, term);
  sums[diagram] = before + term;
}

/** Swaps a diagram to the edge of its group, and moves that edge past it. `step` is 1 or -1. Returns its new group. */
function changeLevel(diagram: number, step: number, firstIn: Int32Array): number {
  const group = groups[diagram] + step;
  const falls = step >>> 31;
  firstIn[group + falls] -= step;
  const to = firstIn[group + falls] - falls;
  const from = places[diagram];
  members[from] = members[to];
  places[members[to]] = from;
  members[to] = diagram;
  places[diagram] = to;
  groups[diagram] = group;
  return group;
}

/** Orders each pair by arithmetic, since a branch would be mispredicted half the time. */
function meet(diagram: number, first: number, end: number): void {
  const sum = sums[diagram];
  const error = errors[diagram];
  const row = Math.imul(diagram, STRIDE);
  for (let place = first; place < end; place++) {
    const other = members[place];
    const gap = (other - diagram) | 0;
    const swapped = gap >> 31;
    const at = (row + other + (swapped & Math.imul(gap, STRIDE - 1))) << 1;
    const difference = (swapped | 1) * (sum - sums[other] + (error - errors[other]));
    pairs[at | 1] += Math.abs(difference - pairs[at]);
    pairs[at] = difference;
  }
}

function ascending(values: Float64Array): Int32Array {
  return sortedOrder(values, temporaries());
}

function project(
  middles: Float64Array,
  halves: Float64Array,
  along: number,
  across: number,
  images: Float64Array,
  bars: Float64Array,
): void {
  for (let bar = 0; bar < middles.length; bar++) {
    images[bar] = along * middles[bar];
    bars[bar] = images[bar] + across * halves[bar];
  }
}

function gather(
  order: Int32Array,
  values: Float64Array,
  owners: Int32Array,
  toValues: Float64Array,
  toOwners: Int32Array,
): void {
  for (let i = 0; i < order.length; i++) {
    toValues[i] = values[order[i]];
    toOwners[i] = owners[order[i]];
  }
}
