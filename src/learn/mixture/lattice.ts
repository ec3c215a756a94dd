// Additive features. Each bar spreads its weight over the 3 × 3 nearest nodes of a square lattice in the (birth, death)
// plane, by quadratic B-splines, and a diagram's features are the sums over its bars. Their inner product is close to
// a sum of Gaussians over pairs of bars, but is sparse, and needs no centres drawn from the data.
import { moments } from '../line.ts';
import { sharedBuffer, sharedFloats } from '../matrices.ts';

/** Where the bars of one channel lie. */
export interface Frame {
  /** The lattice has a node at this birth and death. */
  readonly birth: number;
  readonly death: number;
  readonly spread: number;
  /** A bar shorter than this is weighted down in proportion, so that features do not jump when one appears. */
  readonly taper: number;
  /** Infinite ends are moved to these. */
  readonly floor: number;
  readonly ceiling: number;
}

/** Item i has `values[k]` at `nodes[k]`, for k from `starts[i]` up to `starts[i + 1]`. */
export interface Features {
  readonly starts: Int32Array;
  readonly nodes: Int32Array;
  readonly values: Float64Array;
  /** Each node's place in the lattice. */
  readonly keys: Float64Array;
}

/** The share of the bars at either end that does not count towards their spread. Slivers give a few huge ones. */
const TAIL = 0.01;
/** The rest are this many spreads across. */
const SPREADS_ACROSS = 3.3;
/** Of the bars' mean length. Anything finer would resolve the rounding of coordinates. */
const LEAST_SPREAD = 0.01;
const TAPER = 0.1;
/** Two bars then interact like a Gaussian whose standard deviation is the width. */
const SPACING_PER_WIDTH = Math.SQRT2;
const REACH = 2 ** 24;

/** From the bars of one channel in every diagram. */
export function frameOf(lists: readonly Float64Array[]): Frame {
  const ends: number[][] = [[], []];
  const lengths: number[] = [];
  let [least, greatest] = [Infinity, -Infinity];
  for (const points of lists) {
    for (const [i, value] of points.entries()) {
      if (!Number.isFinite(value)) continue;
      ends[i % 2].push(value);
      [least, greatest] = [Math.min(least, value), Math.max(greatest, value)];
      if (i % 2 === 1 && Number.isFinite(points[i - 1])) lengths.push(value - points[i - 1]);
    }
  }
  if (least > greatest) [least, greatest] = [0, 0];
  const [births, deaths, sizes] = [...ends, lengths].map((values) => Float64Array.from(values).sort());
  const at = (sorted: Float64Array, share: number): number => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const range = (sorted: Float64Array): number => (at(sorted, 1 - TAIL) - at(sorted, TAIL)) / SPREADS_ACROSS;
  const length = moments(sizes.subarray(0, Math.ceil((1 - TAIL) * sizes.length))).centre || 0;
  const spread = Math.max(Math.hypot(range(births), range(deaths)), LEAST_SPREAD * length) || greatest - least || 1;
  const [floor, ceiling] = [least - spread, greatest + spread];
  return { birth: at(births, 0.5), death: at(deaths, 0.5), spread, taper: TAPER * spread, floor, ceiling };
}

/** With its infinite ends moved into the frame. */
export function finiteBars(points: Float64Array, { floor, ceiling }: Frame): Float64Array {
  if (points.every(Number.isFinite)) return points;
  return points.map((value, i) => {
    if (Number.isFinite(value)) return value;
    return value > 0 ? Math.max(ceiling, points[i - 1]) : Math.min(floor, points[i + 1]);
  });
}

/** Calls `visit` for each node that each finite bar reaches. `width` is a share of the frame's spread. */
export function spreadBars(
  points: Float64Array,
  frame: Frame,
  width: number,
  visit: (key: number, value: number, bar: number) => void,
): void {
  const spacing = SPACING_PER_WIDTH * width * frame.spread;
  const place = (offset: number): number => Math.min(Math.max(offset / spacing, -REACH), REACH);
  for (let bar = 0; 2 * bar < points.length; bar++) {
    const weight = Math.min(1, (points[2 * bar + 1] - points[2 * bar]) / frame.taper);
    const x = place(points[2 * bar] - frame.birth);
    const y = place(points[2 * bar + 1] - frame.death);
    for (let i = Math.floor(x) - 1; i <= Math.floor(x) + 1; i++) {
      for (let j = Math.floor(y) - 1; j <= Math.floor(y) + 1; j++) {
        const value = weight * spline(x - i - 0.5) * spline(y - j - 0.5);
        if (value > 0) visit(4 * REACH * i + j, value, bar);
      }
    }
  }
}

function spline(offset: number): number {
  const size = Math.abs(offset);
  return size < 0.5 ? 0.75 - size * size : 0.5 * (1.5 - size) ** 2;
}

/** Each list's features, divided by its size. */
export function featuresOf(lists: readonly Float64Array[], sizes: Float64Array, frame: Frame, width: number): Features {
  const nodeOf = new Map<number, number>();
  const lastPlace: number[] = [];
  const [nodes, values]: number[][] = [[], []];
  const starts = new Int32Array(lists.length + 1);
  for (const [item, points] of lists.entries()) {
    spreadBars(points, frame, width, (key, value) => {
      let node = nodeOf.get(key);
      if (node === undefined) {
        node = lastPlace.push(-1) - 1;
        nodeOf.set(key, node);
      }
      if (lastPlace[node] < starts[item]) {
        lastPlace[node] = nodes.push(node) - 1;
        values.push(0);
      }
      values[lastPlace[node]] += value / sizes[item];
    });
    starts[item + 1] = nodes.length;
  }
  const keys = Float64Array.from(nodeOf.keys());
  const features = {
    starts,
    nodes: new Int32Array(sharedBuffer(4 * nodes.length)),
    values: sharedFloats(values.length),
    keys,
  };
  features.nodes.set(nodes);
  features.values.set(values);
  return features;
}

export function squaredNorm({ starts, values }: Features, item: number): number {
  let sum = 0;
  for (let k = starts[item]; k < starts[item + 1]; k++) sum += values[k] * values[k];
  return sum;
}

/** The items' features, weighted and summed: a value for each node. */
export function combineFeatures(features: Features, items: Int32Array, weights: ArrayLike<number>): Float64Array {
  const { starts, nodes, values, keys } = features;
  const sum = new Float64Array(keys.length);
  for (let i = 0; i < items.length; i++) {
    const weight = weights[i];
    for (let k = starts[items[i]], end = starts[items[i] + 1]; k < end; k++) sum[nodes[k]] += weight * values[k];
  }
  return sum;
}
