type LayerArrays = Record<'births' | 'deaths' | 'descendingLengths', Float64Array> &
  Record<'firstBar' | 'ranking', Int32Array>;

/** A layer's bars from the longest to the shortest. */
export class Ranked {
  readonly lengths: Float64Array;
  readonly sites: Int32Array;
  readonly middles: Float64Array;
  /** The ranks, in order of their middles. */
  readonly byMiddle: Int32Array;

  constructor({ births, deaths, firstBar, ranking, descendingLengths }: LayerArrays) {
    const size = descendingLengths.length;
    this.lengths = descendingLengths;
    this.sites = new Int32Array(size);
    this.middles = new Float64Array(size);
    const ranks: number[] = [];
    for (const site of ranking) {
      for (let bar = firstBar[site]; bar < firstBar[site + 1]; bar++) {
        this.sites[ranks.length] = site;
        this.middles[ranks.length] = births[site] / 2 + deaths[site] / 2;
        ranks.push(ranks.length);
      }
    }
    this.byMiddle = new Int32Array(ranks.sort((i, j) => this.middles[i] - this.middles[j]));
  }
}
