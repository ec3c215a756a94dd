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
  const linked = [...membersOf(a), ...membersOf(b)];
  return joinPairs(
    a.length,
    linked.flatMap(([first, ...rest]) => rest.map((item) => [first, item])),
  );
}

/** The smallest units that split none of these pairs of items. */
export function joinPairs(count: number, pairs: readonly (readonly number[])[]): Units {
  const parent = indices(count);
  const root = (item: number): number => {
    let top = item;
    while (parent[top] !== top) top = parent[top] = parent[parent[top]];
    return top;
  };
  for (const [first, item] of pairs) parent[root(item)] = root(first);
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
