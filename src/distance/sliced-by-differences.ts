// The sliced distance for a pair whose bars move very little beside their coordinates, so that a projection would
// round the move away. Points are only ever subtracted, and then projected, so the sort needs a comparator and is slower.
import type { Layer } from './layer/layer.ts';
import { pulse } from './pulse.ts';

/** Each coordinate is the mean of two values: for a bar both its own, and for its diagonal image its birth and death. */
type Point = readonly [x1: number, x2: number, y1: number, y2: number];

export function directionAngle(direction: number, directions: number): number {
  return Math.PI * (direction / directions - 0.5);
}

export function slicedByDifferences(a: Layer, b: Layer, directions: number): number {
  const first = barsAndImages(a, b);
  const second = barsAndImages(b, a);
  let total = 0;
  for (let direction = 0; direction < directions; direction++) {
    const x = Math.cos(directionAngle(direction, directions)) / 2;
    const y = Math.sin(directionAngle(direction, directions)) / 2;
    const ahead = (p: Point, q: Point): number => x * (p[0] - q[0] + (p[1] - q[1])) + y * (p[2] - q[2] + (p[3] - q[3]));
    first.sort(ahead);
    second.sort(ahead);
    for (let i = 0; i < first.length; i++) total += Math.abs(ahead(first[i], second[i]));
    pulse(100 * first.length);
  }
  return total / directions;
}

function barsAndImages(own: Layer, other: Layer): Point[] {
  return [
    ...barsOf(own).map(([birth, death]): Point => [birth, birth, death, death]),
    ...barsOf(other).map(([birth, death]): Point => [birth, death, birth, death]),
  ];
}

function barsOf({ births, deaths, firstBar }: Layer): [number, number][] {
  return [...births].flatMap((birth, site) =>
    new Array(firstBar[site + 1] - firstBar[site]).fill([birth, deaths[site]]),
  );
}
