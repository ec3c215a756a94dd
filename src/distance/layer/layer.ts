import { InputError } from '../../core/errors.ts';
import { sortedOrder } from '../../core/sort.ts';
import type { Workspace } from '../../core/workspace.ts';
import { kdSort, leafCount, leafStart } from './kd-order.ts';
import { Arena, temporaries } from './memory.ts';
import { Ranked } from './ranked.ts';

/** How many sites of a layer become one site of its coarse version. */
const COARSENING = 4;

/**
 * The finite bars of one homology dimension of one diagram, prepared once for many pairs. Bars of length zero are
 * left out. Equal bars share a site, which spares the solvers their ties. The order of the sites depends on the
 * bars alone, so no result depends on the order in which they were given.
 */
export class Layer {
  readonly size: number;
  readonly sites: number;
  /** By site, in k-d order. */
  readonly births: Float64Array;
  readonly deaths: Float64Array;
  /** The sites in order of birth. */
  readonly byBirth: Int32Array;
  /** Site s holds bars `firstBar[s]` up to `firstBar[s + 1]`. */
  readonly firstBar: Int32Array;
  /** Each bar's index among the points given. */
  readonly sourceOf: Int32Array;
  /** The largest persistence. */
  readonly longest: number;
  /** The birth that all bars share, or NaN. */
  readonly commonBirth: number;
  readonly leaves: number;
  #cachedBoxes: Float64Array | undefined;
  #cachedCoarse: Layer | undefined;
  #cachedRanked: Ranked | undefined;
  #cachedDeaths: Float64Array | undefined;

  constructor(points: Float64Array) {
    const workspace = temporaries();
    const sorted = sortedFiniteBars(points, workspace);
    const size = sorted.length;
    const runStart = workspace.ints(size + 1);
    const xs = workspace.floats(size);
    const ys = workspace.floats(size);
    let sites = 0;
    let longest = 0;
    for (let i = 0; i < size; i++) {
      const birth = points[2 * sorted[i]];
      const death = points[2 * sorted[i] + 1];
      if (sites > 0 && birth === xs[sites - 1] && death === ys[sites - 1]) continue;
      if (death - birth === Infinity) throw new InputError(`the bar (${birth}, ${death}) is too long for float64`);
      longest = Math.max(longest, death - birth);
      xs[sites] = birth;
      ys[sites] = death;
      runStart[sites++] = i;
    }
    runStart[sites] = size;

    this.size = size;
    this.sites = sites;
    this.longest = longest;
    this.commonBirth = sites > 0 && xs[0] === xs[sites - 1] ? xs[0] : Number.NaN;
    this.leaves = leafCount(sites);
    const arena = new Arena(2 * sites, 2 * sites + 1 + size);
    this.births = arena.floats(sites);
    this.deaths = arena.floats(sites);
    this.byBirth = arena.ints(sites);
    this.firstBar = arena.ints(sites + 1);
    this.sourceOf = arena.ints(size);
    const order = workspace.indices(sites);
    kdSort(order, [xs, ys], this.leaves, (leaf) => leafStart(leaf, this.leaves, sites));
    for (let site = 0, bar = 0; site < sites; site++) {
      const run = order[site];
      this.byBirth[run] = site;
      this.births[site] = xs[run];
      this.deaths[site] = ys[run];
      for (let i = runStart[run]; i < runStart[run + 1]; i++) {
        this.sourceOf[bar++] = sorted[i];
      }
      this.firstBar[site + 1] = bar;
    }
  }

  /** For tree node k, from index 4k: least and greatest birth, then least and greatest death. */
  get boxes(): Float64Array {
    this.#cachedBoxes ??= boundingBoxes(this);
    return this.#cachedBoxes;
  }

  get ranked(): Ranked {
    this.#cachedRanked ??= new Ranked(this);
    return this.#cachedRanked;
  }

  /** Every bar's death. */
  get descendingDeaths(): Float64Array {
    this.#cachedDeaths ??= descendingDeaths(this);
    return this.#cachedDeaths;
  }

  /** A smaller layer of the same shape: the centroids of small groups of neighbouring bars. */
  get coarse(): Layer {
    this.#cachedCoarse ??= new Layer(centroids(this));
    return this.#cachedCoarse;
  }
}

/** A total order in which smaller layers come first, and only equal layers tie. */
export function compareLayers(a: Layer, b: Layer): number {
  let difference = a.size - b.size || a.sites - b.sites;
  for (let site = 0; difference === 0 && site < a.sites; site++) {
    difference =
      a.births[site] - b.births[site] || a.deaths[site] - b.deaths[site] || a.firstBar[site] - b.firstBar[site];
  }
  return difference;
}

/** Whether a bar has two finite ends and some length. The solvers see no others. */
export function isFiniteBar(birth: number, death: number): boolean {
  return birth < death && birth > -Infinity && death < Infinity;
}

/** By birth, and then by death. */
function sortedFiniteBars(points: Float64Array, workspace: Workspace): Int32Array {
  const bars = workspace.ints(points.length / 2);
  const keys = workspace.floats(points.length / 2);
  let count = 0;
  for (let i = 0; i < points.length; i += 2) {
    if (!isFiniteBar(points[i], points[i + 1])) continue;
    keys[count] = points[i + 1];
    bars[count++] = i >> 1;
  }
  const byDeath = sortedOrder(keys.subarray(0, count), workspace);
  for (let i = 0; i < count; i++) keys[i] = points[2 * bars[byDeath[i]]];
  const sorted = sortedOrder(keys.subarray(0, count), workspace);
  for (let i = 0; i < count; i++) sorted[i] = bars[byDeath[sorted[i]]];
  return sorted;
}

function boundingBoxes({ births, deaths, leaves, sites }: Layer): Float64Array {
  const boxes = new Float64Array(8 * leaves);
  for (let node = 2 * leaves - 1; node > 0; node--) {
    for (let axis = 0; axis < 2; axis++) {
      let low = Infinity;
      let high = -Infinity;
      if (node < leaves) {
        low = Math.min(boxes[8 * node + 2 * axis], boxes[8 * node + 2 * axis + 4]);
        high = Math.max(boxes[8 * node + 2 * axis + 1], boxes[8 * node + 2 * axis + 5]);
      } else {
        const values = axis === 0 ? births : deaths;
        const end = leafStart(node - leaves + 1, leaves, sites);
        for (let site = leafStart(node - leaves, leaves, sites); site < end; site++) {
          low = Math.min(low, values[site]);
          high = Math.max(high, values[site]);
        }
      }
      boxes[4 * node + 2 * axis] = low;
      boxes[4 * node + 2 * axis + 1] = high;
    }
  }
  return boxes;
}

function descendingDeaths({ deaths, firstBar, size, sites }: Layer): Float64Array {
  const values = new Float64Array(size);
  for (let site = 0; site < sites; site++) {
    for (let bar = firstBar[site]; bar < firstBar[site + 1]; bar++) values[bar] = deaths[site];
  }
  return values.sort().reverse();
}

/** Each group's centroid stands for a quarter of its bars. What rounding leaves over passes to the next group. */
function centroids({ births, deaths, firstBar, sites, size }: Layer): Float64Array {
  const groups = Math.floor(sites / COARSENING);
  const startOf = (group: number): number => (group === groups ? sites : group * COARSENING);
  const order = temporaries().indices(sites);
  kdSort(order, [births, deaths], groups, startOf);
  const points = new Float64Array(2 * Math.floor(size / COARSENING));
  for (let group = 0, bars = 0, made = 0; group < groups; group++) {
    let birth = 0;
    let death = 0;
    let weight = 0;
    for (let i = startOf(group); i < startOf(group + 1); i++) {
      const count = firstBar[order[i] + 1] - firstBar[order[i]];
      weight += count;
      birth = birth * (1 - count / weight) + births[order[i]] * (count / weight);
      death = death * (1 - count / weight) + deaths[order[i]] * (count / weight);
    }
    for (bars += weight; (made + 1) * COARSENING <= bars; made++) {
      points[2 * made] = birth;
      points[2 * made + 1] = death;
    }
  }
  return points;
}
