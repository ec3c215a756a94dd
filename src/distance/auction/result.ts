// What the auction shader returns for a pair of layers: its last ε, then a word for each column bar, which holds the
// top bits of the bar's price above its row + 1. A price is the bar's diagonal cost less its dual.
import { DIAGONAL, match, type Pairing } from '../wasserstein/pairing.ts';

/** The integer cost of sending a pair's longest bar to the diagonal. */
export const TOP_COST = 2 ** 29;
/** In an offset table, marks a pair of layers that the GPU was not given. */
export const NOT_SENT = -1;
/** How far float32 rounding moves a cost, in integer units, when bars lie within a few lengths of each other. */
const FLOAT32_NOISE = 64;

/** The results for one tile. */
export interface AuctionResults {
  /** For each pair in turn and each of its layers: where its result starts in `words`, or NOT_SENT. */
  readonly offsets: Int32Array;
  readonly words: Uint32Array;
}

/**
 * Loads a result into a new pairing, and returns how far from tight its edges may be, in the pairing's costs.
 * Returns NaN if the result is no matching at all.
 */
export function loadAuctionResult(pairing: Pairing, words: Uint32Array, offset: number): number {
  const { rows, columns, cost } = pairing;
  const { firstBar, sites, longest } = columns.layer;
  const unit = cost.toDiagonal(Math.max(rows.layer.longest, longest)) / TOP_COST;
  const rowBits = 32 - Math.clz32(rows.layer.size);
  const priceUnit = ((1 << rowBits) * TOP_COST) / 2 ** 31;
  for (let site = 0; site < sites; site++) {
    let price = 2 ** 31 - 1;
    for (let bar = firstBar[site]; bar < firstBar[site + 1]; bar++) {
      const word = words[offset + 1 + bar];
      price = Math.min(price, word >>> rowBits);
      const mate = (word & ((1 << rowBits) - 1)) - 1;
      if (mate === DIAGONAL) continue;
      if (mate >= rows.layer.size || rows.mates[mate] !== DIAGONAL) return Number.NaN;
      match(rows, mate, columns, bar);
    }
    columns.duals[site] = columns.diagonal[site] - price * priceUnit * unit;
  }
  return words[offset] === 0 ? Number.NaN : (words[offset] + priceUnit + FLOAT32_NOISE) * unit;
}
