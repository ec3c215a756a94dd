// Finds near twins that no group declares, such as conformers or noisy copies: items that are far closer to a few
// others than to all the rest.
import type { Matrix } from '../../core/matrix.ts';
import { nearestColumns } from '../matrices.ts';
import { indices } from '../view.ts';
import { joinPairs, membersOf, type Units } from './units.ts';

const MOST_TWINS = 30;
/** The ratio of distances that parts an item's twins from the rest. */
const GAP = 2;
/** Items that vary in one way alone show such gaps by chance, but then the gaps are small beside the typical distance. */
const LEAST_SHARE = 0.5;
/** A few tight clusters are classes, and new items will come from the same ones. */
const LEAST_FAMILIES = 12;
/** Twins are nearer than this part of the distance to the 30th neighbour. */
const REACH = 0.5;

/** `squares` has the squared distances from all items to the `references`. Undefined unless near twins are the rule. */
export function nearTwins(squares: Matrix, references: Int32Array, equal: Units): Units | undefined {
  const most = Math.min(MOST_TWINS, Math.floor(references.length / LEAST_FAMILIES) * 2);
  const pairs: [number, number][] = [];
  let withTwins = 0;
  for (const [item, nearest] of nearestColumns(squares, most + 2).entries()) {
    const others = nearest.filter((column) => equal[references[column]] !== equal[item]);
    const distances = others.map((column) => Math.sqrt(squares.values[item * squares.columns + column]));
    const last = distances.findLastIndex(
      (distance, k) => distances[k + 1] > GAP * distance && distances[k + 1] > REACH * (distances.at(-1) as number),
    );
    if (last >= 0) withTwins++;
    for (const column of others.slice(0, last + 1)) pairs.push([item, references[column]]);
  }
  if (withTwins < LEAST_SHARE * squares.rows) return undefined;
  for (const item of indices(squares.rows)) pairs.push([item, equal[item]]);
  const units = joinPairs(squares.rows, pairs);
  const effective = units.length ** 2 / membersOf(units).reduce((sum, { length }) => sum + length ** 2, 0);
  return effective >= LEAST_FAMILIES ? units : undefined;
}
