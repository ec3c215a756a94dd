// Finds near twins that no group declares, such as conformers or noisy copies: items that are far closer to a few
// others than to all the rest.
import type { Matrix } from '../../core/matrix.ts';
import { positiveMedian } from '../../kernel/bandwidth.ts';
import { nearestColumns } from '../matrices.ts';
import { joinPairs, membersOf, type Units } from './units.ts';

const MOST_TWINS = 30;
/** The ratio of distances that parts an item's twins from the rest. */
const GAP = 2;
/** Fewer items may show such a gap by chance. */
const LEAST_SHARE = 0.5;
/** A few tight clusters are classes, and new items will come from the same ones. */
const LEAST_FAMILIES = 12;
/** A gap counts if it ends beyond this part of the distance to the furthest neighbour that is looked at. */
const REACH = 0.5;

/** `squares` has the squared distances from all items to the `references`. Undefined unless near twins are the rule. */
export function nearTwins(squares: Matrix, references: Int32Array, equal: Units): Units | undefined {
  const most = Math.min(MOST_TWINS, Math.floor(references.length / LEAST_FAMILIES) * 2);
  const neighbours = nearestColumns(squares, most + 2).map((nearest, item) => {
    const columns = nearest.filter((column) => equal[references[column]] !== equal[item]);
    const distances = columns.map((column) => Math.sqrt(squares.values[item * squares.columns + column]));
    const least = REACH * (distances.at(-1) as number);
    const last = distances.findLastIndex((distance, k) => distances[k + 1] > Math.max(GAP * distance, least));
    return { columns, distances, last };
  });
  const withTwins = neighbours.filter(({ last }) => last >= 0);
  if (withTwins.length < LEAST_SHARE * squares.rows) return undefined;
  // An item whose own gap is unclear goes by the middle of the typical one.
  const usual =
    positiveMedian(withTwins.map(({ distances, last }) => Math.sqrt(distances[last] * distances[last + 1]))) ?? 0;
  const pairs = neighbours.flatMap(({ columns, distances, last }, item) => [
    [item, equal[item]],
    ...columns
      .filter((_, k) => (last >= 0 ? k <= last : distances[k] < usual))
      .map((column) => [item, references[column]]),
  ]);
  const units = joinPairs(squares.rows, pairs);
  const effective = units.length ** 2 / membersOf(units).reduce((sum, { length }) => sum + length ** 2, 0);
  return effective >= LEAST_FAMILIES ? units : undefined;
}
