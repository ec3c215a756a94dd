// First duals for the columns, from transport on a line, where it is best to match by rank. They carry the moves between
// and across groups of bars, which searches would find only by visiting whole groups. A bad guess costs only time.

import type { Ranked } from '../layer/ranked.ts';
import { guessCoreDuals } from './core-guess.ts';
import { type Pairing, setDual } from './pairing.ts';

export function guessDuals(pairing: Pairing): void {
  transportLengths(pairing, pairing.columns.layer.ranked, pairing.rows.layer.ranked);
  // At order 1, the moves within a core have too many equally good matchings to say much.
  if (pairing.cost.order > 1) guessCoreDuals(pairing);
}

// Two columns next in rank get duals that make them equally good for a bar halfway between their two partners:
// dual(a) - dual(b) = cost(a, halfway) - cost(b, halfway).
function transportLengths({ columns, cost }: Pairing, { lengths, sites, starts }: Ranked, other: Ranked): void {
  const { lengths: otherLengths, starts: otherStarts } = other;
  let dual = 0;
  let lastLength = 0;
  let lastPartner = 0;
  for (let rank = sites.length - 1, at = other.sites.length; rank >= 0; rank--) {
    while (otherStarts[at] >= starts[rank + 1]) at--;
    const partner = otherLengths[at];
    const between = partner / 2 + lastPartner / 2;
    dual += cost.toDiagonal(Math.abs(lengths[rank] - between)) - cost.toDiagonal(Math.abs(lastLength - between));
    setDual(columns.first + sites[rank], partner > 0 ? dual : Infinity);
    while (otherStarts[at] > starts[rank]) at--;
    lastLength = lengths[rank];
    lastPartner = otherLengths[at];
  }
}
