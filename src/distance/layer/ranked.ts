import { sortInto } from '../../core/sort.ts';
import { Arena, temporaries } from './memory.ts';

type LayerArrays = Record<'births' | 'deaths', Float64Array> & Record<'firstBar', Int32Array>;

/** Ranks in order of one coordinate, and that coordinate. */
interface Line {
  readonly ranks: Int32Array;
  readonly values: Float64Array;
}

/** A layer's sites from the longest to the shortest. `lengths` and `starts` end with an entry for the diagonal. */
export class Ranked {
  readonly lengths: Float64Array;
  readonly middles: Float64Array;
  readonly sites: Int32Array;
  /** How many bars come before the site's. */
  readonly starts: Int32Array;
  readonly #layer: LayerArrays;
  #cachedByBirth: Line | undefined;
  #cachedByDeath: Line | undefined;

  constructor(layer: LayerArrays) {
    const { births, deaths, firstBar } = layer;
    const count = births.length;
    const arena = new Arena(2 * count + 1, 2 * count + 1);
    this.#layer = layer;
    this.lengths = arena.floats(count + 1);
    this.middles = arena.floats(count);
    this.sites = arena.ints(count);
    this.starts = arena.ints(count + 1);
    for (let site = 0; site < count; site++) this.lengths[site] = births[site] - deaths[site];
    sortInto(this.sites, this.lengths, count, temporaries());
    for (let rank = 0; rank < count; rank++) {
      const site = this.sites[rank];
      this.lengths[rank] = deaths[site] - births[site];
      this.starts[rank + 1] = this.starts[rank] + firstBar[site + 1] - firstBar[site];
      this.middles[rank] = births[site] / 2 + deaths[site] / 2;
    }
  }

  get byBirth(): Line {
    this.#cachedByBirth ??= this.#line(this.#layer.births);
    return this.#cachedByBirth;
  }

  get byDeath(): Line {
    this.#cachedByDeath ??= this.#line(this.#layer.deaths);
    return this.#cachedByDeath;
  }

  #line(bySite: Float64Array): Line {
    const { sites } = this;
    const arena = new Arena(sites.length, sites.length);
    const values = arena.floats(sites.length);
    const ranks = arena.ints(sites.length);
    for (let rank = 0; rank < sites.length; rank++) values[rank] = bySite[sites[rank]];
    sortInto(ranks, values, sites.length, temporaries());
    for (let i = 0; i < sites.length; i++) values[i] = bySite[sites[ranks[i]]];
    return { ranks, values };
  }
}
