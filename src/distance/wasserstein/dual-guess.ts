// First duals for the columns, from transport on a line, where it is best to match by rank. They carry the moves between
// and across groups of bars, which searches would find only by visiting whole groups. A bad guess costs only time.

import type { Ranked } from '../layer/ranked.ts';
import type { Pairing } from './pairing.ts';

/** Bars whose middles lie within this share of their length match each other, and not the diagonal. */
const CORE_SPREAD = 1 / 3;

export function guessDuals(pairing: Pairing): void {
  const own = pairing.columns.layer.ranked;
  const other = pairing.rows.layer.ranked;
  transportLengths(pairing, own, other);
  // At order 1, a move along the diagonal has too many equally good matchings to say much.
  const core = pairing.cost.order > 1 ? coreSize(own, other) : 0;
  if (core > 1) transportMiddles(pairing, own, other, core);
}

// Two columns next in rank get duals that make them equally good for a bar halfway between their two partners:
// dual(a) - dual(b) = cost(a, halfway) - cost(b, halfway).
function transportLengths({ columns, cost }: Pairing, { lengths, sites }: Ranked, other: Ranked): void {
  let dual = 0;
  let lastLength = 0;
  let lastPartner = 0;
  for (let rank = lengths.length - 1; rank >= 0; rank--) {
    const partner = rank < other.lengths.length ? other.lengths[rank] : 0;
    const between = partner / 2 + lastPartner / 2;
    dual += cost.toDiagonal(Math.abs(lengths[rank] - between)) - cost.toDiagonal(Math.abs(lastLength - between));
    columns.setDual(sites[rank], partner > 0 ? dual : Infinity);
    lastLength = lengths[rank];
    lastPartner = partner;
  }
}

/** How many of each side's longest bars lie together. */
function coreSize(own: Ranked, other: Ranked): number {
  let low = Infinity;
  let high = -Infinity;
  for (let rank = 0; ; rank++) {
    if (rank === own.middles.length || rank === other.middles.length) return rank;
    low = Math.min(low, own.middles[rank], other.middles[rank]);
    high = Math.max(high, own.middles[rank], other.middles[rank]);
    if (high - low > CORE_SPREAD * Math.min(own.lengths[rank], other.lengths[rank])) return rank;
  }
}

/** Adds the duals of the core's transport along the diagonal. Its shortest bar, which borders the rest, keeps its own. */
function transportMiddles({ columns, cost }: Pairing, own: Ranked, other: Ranked, core: number): void {
  const { duals } = columns;
  const { sites, middles, byMiddle } = own;
  let dual = 0;
  let border = 0;
  let lastMiddle = 0;
  let lastPartner = 0;
  for (let step = 0, i = 0, j = 0; step < core; step++) {
    while (byMiddle[i] >= core) i++;
    while (other.byMiddle[j] >= core) j++;
    const rank = byMiddle[i++];
    const partner = other.middles[other.byMiddle[j++]];
    const to = middles[rank] - (partner / 2 + lastPartner / 2);
    const from = lastMiddle - (partner / 2 + lastPartner / 2);
    if (step > 0) dual += cost.of(to, to) - cost.of(from, from);
    if (rank === core - 1) border = dual;
    if (rank === 0 || sites[rank - 1] !== sites[rank]) duals[sites[rank]] += dual;
    lastMiddle = middles[rank];
    lastPartner = partner;
  }
  for (let rank = 0; rank < core; rank++) {
    if (rank === 0 || sites[rank - 1] !== sites[rank]) columns.setDual(sites[rank], duals[sites[rank]] - border);
  }
}
