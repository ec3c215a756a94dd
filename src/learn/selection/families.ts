// Groups are of two kinds. Classes, such as molecules of one size, hold different things, and new items will come from
// the same classes. Families, such as the conformers of one molecule, hold one thing several times, and a fold that
// splits them scores a model on items that it has all but seen.
import type { Matrix } from '../../core/matrix.ts';
import { spreadSample } from '../../kernel/bandwidth.ts';
import { indexOfLeast, mean } from '../../numeric/statistics.ts';
import type { LearningTask } from '../training.ts';
import { membersOf } from './units.ts';

/** What is known of the items, for telling the kind of their groups. */
export interface FamilyEvidence {
  /** The counts that could be called an item's size, such as its number of atoms. */
  sizesOf(item: number): readonly number[];
  /** Any distances among some items. They need only tell near from far. */
  roughDistances(items: Int32Array): Promise<Matrix>;
}

/** Fewer groups cannot stand for a population of them. */
const LEAST_FAMILIES = 5;
/** With this many groups of equal size, a new item is unlikely to belong to any of them. */
const MANY_GROUPS = 12;
const SAMPLED_ITEMS = 300;
const LEAST_SAMPLED_MEMBERS = 4;
/** An item has a twin if its nearest in the group is within this part of the distance to its nearest outside. */
const TWIN_RATIO = 0.8;
const LEAST_SHARE_WITH_TWINS = 1 / 3;

export async function areFamilies(
  { outputs, design: { groups } }: LearningTask,
  evidence: FamilyEvidence,
): Promise<boolean> {
  if (!groups || groups.levels.length < LEAST_FAMILIES) return false;
  const { levels, codes } = groups;
  const numbers = levels.map((level) => Number(/\d+/.exec(level)?.[0]));
  if (codes.every((code, item) => evidence.sizesOf(item).includes(numbers[code]))) return false;

  const members = membersOf(codes);
  const taken = Math.max(LEAST_SAMPLED_MEMBERS, Math.floor(SAMPLED_ITEMS / members.length));
  const sampled = spreadSample(members, Math.floor(SAMPLED_ITEMS / taken));
  const items = Int32Array.from(sampled.flatMap((group) => group.slice(0, taken)));
  const { values } = await evidence.roughDistances(items);
  const squaredGap = (a: number, b: number): number =>
    outputs.reduce((sum, output) => sum + (output[a] - output[b]) ** 2, 0);
  let withTwins = 0;
  const gaps = { nearest: 0, within: 0, between: 0 };
  for (const [row, item] of items.entries()) {
    const side = (inside: boolean): number[] =>
      [...items.keys()].filter((j) => j !== row && (codes[items[j]] === codes[item]) === inside);
    const [own, others] = [side(true), side(false)];
    if (own.length === 0) continue;
    const [near, far] = [own, others].map((columns) => columns.map((j) => values[row * items.length + j]));
    if (Math.min(...near) < TWIN_RATIO * Math.min(...far)) withTwins++;
    gaps.nearest += squaredGap(item, items[own[indexOfLeast(near)]]);
    gaps.within += mean(Float64Array.from(own, (j) => squaredGap(item, items[j])));
    gaps.between += mean(Float64Array.from(others, (j) => squaredGap(item, items[j])));
  }
  if (withTwins < LEAST_SHARE_WITH_TWINS * items.length) return false;
  const effectiveGroups = codes.length ** 2 / members.reduce((sum, { length }) => sum + length ** 2, 0);
  // A few large groups are families only if their members share a target, and shape tells nothing more within them.
  return effectiveGroups >= MANY_GROUPS || (gaps.within < gaps.between / 2 && gaps.nearest >= gaps.within / 2);
}
