import { membersOf, type Units } from './units.ts';

export const SCHEMES = ['plain', 'stratified', 'group'] as const;
/** `stratified` spreads each stratum evenly over the folds, and `group` keeps each group within one. */
export type Scheme = (typeof SCHEMES)[number];

/** Items to learn from, and items to test on. */
export interface Split {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

export interface Folding {
  /**
   * The items that stay together, coarsest first. The first that leaves two units is used: with one of two groups
   * held out, settings can be chosen only within the other.
   */
  readonly units: readonly Units[];
  /** To stratify: a number for each item, such as its class or its target. Near values are spread apart. */
  readonly strata?: ArrayLike<number>;
  /** The number of outer folds, if it is not the usual one. */
  readonly count?: number;
}

/** A shuffled copy, by the Fisher-Yates method. */
export function shuffled(items: ArrayLike<number>, random: () => number): Int32Array {
  const order = Int32Array.from(items);
  for (let i = order.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}

/** Up to `count` splits, whose test sets partition the items. Each set is in random order. */
export function splitItems(items: Int32Array, count: number, folding: Folding, random: () => number): Split[] {
  const order = shuffled(items, random);
  const foldOf = new Map<number, number>();
  const units = unitsOf(order, folding);
  const sizes = new Array<number>(Math.min(count, units.length)).fill(0);
  for (const unit of units) {
    const fold = sizes.indexOf(Math.min(...sizes));
    sizes[fold] += unit.length;
    for (const item of unit) foldOf.set(item, fold);
  }
  return sizes.map((_, fold) => ({
    train: order.filter((item) => foldOf.get(item) !== fold),
    test: order.filter((item) => foldOf.get(item) === fold),
  }));
}

/** The sets of items that stay together, in the order that they are dealt to the smallest fold. */
function unitsOf(order: Int32Array, { units, strata }: Folding): number[][] {
  const sets = units.map((unitOf) => membersOf(unitOf, order)).find(({ length }) => length > 1);
  return (sets ?? Array.from(order, (item) => [item])).sort(
    (a, b) => (strata ? strata[a[0]] - strata[b[0]] : 0) || b.length - a.length,
  );
}
