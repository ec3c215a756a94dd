import { randomLcg } from 'd3-random';
import { checkWhole } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import type { PointCloud } from './sample.ts';

/** The five classes of ORBIT5K. */
const RATES = [2.5, 3.5, 4.0, 4.1, 4.3];

export interface Orbit extends PointCloud {
  /** The map's parameter, which is the orbit's class. */
  readonly rate: number;
}

/**
 * Example data: orbits of the linked twist map in the unit square, as in ORBIT5K (Adams and others, "Persistence
 * images"). They start at seeded random points, and take the five rates in turn.
 */
export function orbits(options: { count: number; points: number; seed?: number }): Orbit[] {
  checkOptions('orbits', options, ['count', 'points', 'seed']);
  const { count, points, seed = 1 } = options;
  checkWhole('points', points, 1);
  const random = randomLcg(checkWhole('seed', seed, 0));
  // Nearby seeds give nearly the same first value.
  random();
  return Array.from({ length: checkWhole('count', count, 0) }, (_, index) => {
    const rate = RATES[index % RATES.length];
    const coordinates = new Float64Array(2 * points);
    for (let i = 0, x = random(), y = random(); i < points; i++) {
      coordinates[2 * i] = x;
      coordinates[2 * i + 1] = y;
      x = (x + rate * y * (1 - y)) % 1;
      y = (y + rate * x * (1 - x)) % 1;
    }
    return { kind: 'points', name: `orbit-${index + 1}`, dimension: 2, coordinates, rate };
  });
}
