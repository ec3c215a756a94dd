// Finds the diagrams of a batch that are equal: whatever the order of their bars, and up to the rounding that turning
// or moving a shape leaves.
import type { Diagram } from './diagram.ts';

/** Values agree if they differ by less than this part of the typical bar's length, */
const OF_LENGTH = 1e-6;
/** or this part of themselves. A bar that is shorter is rounding noise. */
const OF_VALUE = 1e-12;

interface Outline {
  readonly item: number;
  /** The sorted births, deaths and lengths of each homology dimension. They move no further than any bar does. */
  readonly lists: readonly Float64Array[];
  readonly slack: number;
  /** A weighted sum of the lists, and how far that of an equal diagram can be from it. */
  readonly key: number;
  readonly reach: number;
}

/** For each diagram, the place of one that it equals, the same for all of those. `selectBars` has aligned them. */
export function equalDiagrams(diagrams: readonly Diagram[]): Int32Array {
  const places = new Int32Array(diagrams.length);
  const distinct: Outline[] = [];
  for (const outline of diagrams.map(outlineOf).sort((a, b) => a.key - b.key)) {
    let match: Outline | undefined;
    for (let k = distinct.length - 1; !match && k >= 0 && outline.key - distinct[k].key <= outline.reach; k--) {
      if (agree(outline, distinct[k])) match = distinct[k];
    }
    if (!match) distinct.push(outline);
    places[outline.item] = (match ?? outline).item;
  }
  return places;
}

function outlineOf({ bars }: Diagram, item: number): Outline {
  let shortestTypical = Infinity;
  const lists = bars.flatMap(({ points }) => {
    const [births, deaths, lengths] = [0, 1, 2].map(() => new Float64Array(points.length / 2));
    let count = 0;
    for (let i = 0; i < points.length; i += 2) {
      const length = points[i + 1] - points[i];
      if (length < Infinity && length <= OF_VALUE * Math.abs(points[i + 1])) continue;
      births[count] = points[i];
      deaths[count] = points[i + 1];
      lengths[count++] = length;
    }
    const sorted = [births, deaths, lengths].map((values) => values.subarray(0, count).sort());
    shortestTypical = Math.min(shortestTypical, sorted[2][(count - 1) >> 1] ?? Infinity);
    return sorted;
  });
  const slack = shortestTypical < Infinity ? OF_LENGTH * shortestTypical : 0;
  let key = 0;
  let reach = 0;
  let rank = 0;
  for (const values of lists) {
    for (const value of values) {
      // Irrational weights keep diagrams of whole numbers from sharing a key.
      const weight = (++rank * Math.SQRT2) % 1;
      if (!Number.isFinite(value)) continue;
      key += weight * value;
      reach += slack + OF_VALUE * Math.abs(value);
    }
  }
  return { item, lists, slack, key, reach };
}

function agree(a: Outline, b: Outline): boolean {
  const slack = Math.min(a.slack, b.slack);
  const near = (x: number, y: number): boolean =>
    x === y || Math.abs(x - y) <= slack + OF_VALUE * Math.min(Math.abs(x), Math.abs(y));
  return a.lists.every(
    (values, k) => values.length === b.lists[k].length && values.every((value, i) => near(value, b.lists[k][i])),
  );
}
