// A unit is a set of items that validation holds out together, because one would give another's target away.
import type { Matrix } from '../../core/matrix.ts';
import { indices } from '../view.ts';

/** Item i is in unit `units[i]`, a number below the count of items. */
export type Units = Int32Array;

/** The units among some items, in the order of their first members. */
export function membersOf(units: Units, items: Iterable<number> = units.keys()): number[][] {
  const members = new Map<number, number[]>();
  for (const item of items) if (!members.get(units[item])?.push(item)) members.set(units[item], [item]);
  return [...members.values()];
}

/** The smallest units that split no unit of either. */
export function joinUnits(a: Units, b: Units): Units {
  const parent = indices(a.length);
  const root = (item: number): number => {
    let top = item;
    while (parent[top] !== top) top = parent[top] = parent[parent[top]];
    return top;
  };
  for (const [first, ...rest] of [...membersOf(a), ...membersOf(b)]) {
    for (const item of rest) parent[root(item)] = root(first);
  }
  return parent.map((_, item) => root(item));
}

/** Puts each item with the first that it equals. */
export function unitsWhere(count: number, equal: (i: number, j: number) => boolean): Units {
  const units = indices(count);
  for (let i = 1; i < count; i++) {
    let j = 0;
    while (j < i && !equal(i, j)) j++;
    units[i] = units[j];
  }
  return units;
}

/** Puts together the items at distance 0. */
export function coincidentUnits({ rows, values }: Matrix): Units {
  return unitsWhere(rows, (i, j) => values[i * rows + j] === 0);
}

/** Units to leave out in turn. If all items are one unit there is nothing to leak, and each is left out alone. */
export function orSingles(units: Units): Units {
  return units.some((unit) => unit !== units[0]) ? units : indices(units.length);
}
