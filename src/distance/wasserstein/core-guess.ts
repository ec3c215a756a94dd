// Better first duals for the core: the longest bars, where they lie so near each other that none goes to the diagonal
// while a partner is free. The rings of a molecule give one. Births and deaths are each matched by rank, as on a line,
// and a column's dual is the sum of its two. Where the columns are more, those that this prices highest take part.
import type { Cost } from '../layer/cost.ts';
import { select } from '../layer/kd-order.ts';
import type { Ranked } from '../layer/ranked.ts';
import { MATCHED } from './matching.ts';
import { NODES, type Pairing, type Side, setDual } from './pairing.ts';

/** The core's middles lie within this share of its shortest length. */
const CORE_SPREAD = 1 / 2;
const MOST_BARS = 512;
/** A smaller share of the rows is no cluster, but the tip of a cloud. */
const LEAST_SHARE = 1 / 4;

/** Each array has one run for the births and, from DEATHS on, one for the deaths. */
const DEATHS = MOST_BARS + 1;
const LINES = {
  /** At k: halfway between the rows' bars k - 1 and k. */
  halfways: new Float64Array(2 * DEATHS),
  /** The columns in order: their ranks by length, and their coordinates. */
  ranks: new Int32Array(2 * DEATHS),
  values: new Float64Array(2 * DEATHS),
};

/** By the rank of a column. */
const CORE = {
  /** Its dual less its diagonal cost, but for a constant. */
  discounts: new Float64Array(MOST_BARS),
  /** How many of its bars take part. */
  amounts: new Int32Array(MOST_BARS),
  order: new Int32Array(MOST_BARS),
};

/** The bars of each side that are matched in the core, and the columns that compete for them. */
interface Core {
  readonly bars: number;
  readonly takers: number;
  readonly rivals: number;
}

/** Replaces the core's duals. Those of the other bars must have been guessed. */
export function guessCoreDuals({ rows, columns, cost }: Pairing): void {
  const { ranked } = columns.layer;
  const { bars, takers, rivals } = findCore(ranked, rows.layer.ranked);
  if (bars < LEAST_SHARE * rows.layer.size || takers < 2) return;
  const { discounts, amounts, order } = CORE;
  const { duals, diagonals } = NODES;
  const { first } = columns;
  const { sites } = ranked;
  lineUp(rows, columns, bars, rivals, false);
  lineUp(rows, columns, bars, rivals, true);
  for (let rank = 0; rank < rivals; rank++) order[rank] = rank;
  const border = Math.min(takers, rivals - 1);
  for (let round = rivals > takers ? 2 : 1; round > 0; round--) {
    for (let i = 0; i < rivals; i++) {
      const node = first + sites[order[i]];
      amounts[order[i]] = MATCHED.unmatched[node] & -Number(i < takers);
      discounts[order[i]] = -diagonals[node];
    }
    transport(cost, 0, bars, rivals);
    transport(cost, DEATHS, bars, rivals);
    select(order, discounts, border, 0, rivals - 1);
  }
  // The core borders the other bars where it did by length alone.
  const shift = duals[first + sites[border]] - diagonals[first + sites[border]] - discounts[order[border]];
  for (let rank = 0; rank < rivals; rank++) {
    setDual(first + sites[rank], diagonals[first + sites[rank]] + discounts[rank] + shift);
  }
}

function findCore(own: Ranked, other: Ranked): Core {
  let low = Infinity;
  let high = -Infinity;
  let bars = 0;
  let takers = 0;
  let i = 0;
  for (let j = 0; i < own.sites.length && j < other.sites.length; ) {
    const lower = Math.min(low, own.middles[i], other.middles[j]);
    const higher = Math.max(high, own.middles[i], other.middles[j]);
    const end = Math.min(own.starts[i + 1], other.starts[j + 1]);
    if (higher - lower > CORE_SPREAD * Math.min(own.lengths[i], other.lengths[j]) || end > MOST_BARS) break;
    low = lower;
    high = higher;
    bars = end;
    takers = i + 1;
    if (own.starts[i + 1] === end) i++;
    if (other.starts[j + 1] === end) j++;
  }
  for (i = takers; i < own.sites.length && i < MOST_BARS; i++) {
    low = Math.min(low, own.middles[i]);
    high = Math.max(high, own.middles[i]);
    if (high - low > CORE_SPREAD * own.lengths[i]) break;
  }
  return { bars, takers, rivals: i };
}

function lineUp(rows: Side, columns: Side, bars: number, rivals: number, byDeath: boolean): void {
  const { halfways, ranks, values } = LINES;
  const start = byDeath ? DEATHS : 0;
  const { starts } = rows.layer.ranked;
  const rowLine = byDeath ? rows.layer.ranked.byDeath : rows.layer.ranked.byBirth;
  let last = Number.NaN;
  for (let i = 0, at = start; at < start + bars; i++) {
    const rank = rowLine.ranks[i];
    for (let bar = starts[rank], end = Math.min(starts[rank + 1], bars); bar < end; bar++) {
      const value = rowLine.values[i];
      halfways[at] = at === start ? value : value / 2 + last / 2;
      last = value;
      at++;
    }
  }
  halfways[start + bars] = last;
  const line = byDeath ? columns.layer.ranked.byDeath : columns.layer.ranked.byBirth;
  for (let i = 0, at = start; at < start + rivals; i++) {
    ranks[at] = line.ranks[i];
    values[at] = line.values[i];
    at += Number(line.ranks[i] < rivals);
  }
}

/** Two columns next in line get duals that make them equally good for a bar halfway between their two partners. */
function transport(cost: Cost, start: number, bars: number, rivals: number): void {
  const { halfways, ranks, values } = LINES;
  const { discounts, amounts } = CORE;
  let dual = 0;
  for (let at = start + 1, passed = 0; at < start + rivals; at++) {
    passed = Math.min(bars, passed + amounts[ranks[at - 1]]);
    const halfway = halfways[start + passed];
    dual += cost.of(values[at] - halfway, 0) - cost.of(values[at - 1] - halfway, 0);
    discounts[ranks[at]] += dual;
  }
}
