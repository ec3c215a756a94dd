type LayerArrays = Record<'births' | 'deaths', Float64Array> & Record<'firstBar', Int32Array>;

/** Ranks in order of one coordinate, and that coordinate. */
interface Line {
  readonly ranks: Int32Array;
  readonly values: Float64Array;
}

/** A layer's sites from the longest to the shortest. `lengths` and `starts` end with an entry for the diagonal. */
export class Ranked {
  readonly sites: Int32Array;
  readonly lengths: Float64Array;
  /** How many bars come before the site's. */
  readonly starts: Int32Array;
  readonly middles: Float64Array;
  readonly #layer: LayerArrays;
  #cachedByBirth: Line | undefined;
  #cachedByDeath: Line | undefined;

  constructor(layer: LayerArrays) {
    const { births, deaths, firstBar } = layer;
    this.#layer = layer;
    const count = births.length;
    this.sites = sortedIndices(deaths.map((death, site) => births[site] - death));
    this.lengths = new Float64Array(count + 1);
    this.starts = new Int32Array(count + 1);
    this.middles = new Float64Array(count);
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
    const values = this.middles.map((_, rank) => bySite[this.sites[rank]]);
    return { ranks: sortedIndices(values), values: values.sort() };
  }
}

function sortedIndices(keys: Float64Array): Int32Array {
  return new Int32Array(Array.from(keys.keys()).sort((i, j) => keys[i] - keys[j]));
}
