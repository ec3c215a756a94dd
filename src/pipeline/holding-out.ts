// Which items validation holds out together.
import type { Context } from '../compute/context.ts';
import { InputError } from '../core/errors.ts';
import type { Scheme } from '../learn/selection/folds.ts';
import { joinUnits, membersOf, type Units } from '../learn/selection/units.ts';
import type { LearningTask } from '../learn/training.ts';
import type { ItemSet } from './item-set.ts';

export interface HoldingOut {
  /** Equal items. */
  readonly twins: Units;
  /** How many items equal an earlier one. */
  readonly repeats: number;
  /** Whole groups, joined where equal items link them. Undefined if holding one out would leave too little. */
  readonly wholeGroups?: Units;
  /** Whether the groups proved to be families of near twins. That is not asked if they are held out in any case. */
  readonly families: boolean;
  /** Whether the headline score holds out whole groups. */
  readonly byGroup: boolean;
}

/** `asked` is the scheme that the user named, if any. */
export async function decideHoldingOut(
  { onWarning }: Context,
  items: ItemSet,
  task: LearningTask,
  asked: Scheme | undefined,
): Promise<HoldingOut> {
  const twins = items.twins();
  const { groups } = task.design;
  const joined = groups && joinUnits(twins, groups.codes);
  const wholeGroups = joined && fewestLeft(joined) >= 2 ? joined : undefined;
  if (asked === 'group' && !wholeGroups) {
    if (!joined || groups.levels.length < 2) throw new InputError('validation by group needs at least two groups');
    const left = fewestLeft(joined) === 1 ? '1 item' : 'nothing';
    throw new InputError(
      `holding out the largest group, with any that share a diagram with it, leaves ${left} to fit to`,
    );
  }
  const families =
    asked !== 'group' &&
    wholeGroups !== undefined &&
    (await (await import('../learn/selection/families.ts')).areFamilies(task, items));
  if (families && asked) {
    onWarning(`the groups are families of near twins, so ${asked} validation gives too good a score for new families`);
  }
  const repeats = twins.length - membersOf(twins).length;
  return { twins, repeats, wholeGroups, families, byGroup: asked ? asked === 'group' : families };
}

/** The items that are left when the largest unit is held out. */
export function fewestLeft(units: Units): number {
  return units.length - membersOf(units).reduce((most, { length }) => Math.max(most, length), 0);
}
