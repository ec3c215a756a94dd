import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { compensatedInSphere } from '../../src/persistence/alpha/compensated.ts';
import { insideSphere } from '../../src/persistence/alpha/predicates.ts';

const random = randomLcg(1);
const UNIT = 2 ** 200;

function determinant(rows) {
  if (rows.length === 1) return rows[0][0];
  const minor = (k) => determinant(rows.toSpliced(k, 1).map((row) => row.slice(1)));
  return rows.reduce((sum, row, k) => sum + (k % 2 ? -row[0] : row[0]) * minor(k), 0n);
}

/** In whole numbers, with the scale of the predicate's error bounds. */
function exactInSphere(points) {
  const whole = points.map((point) => point.map((x) => BigInt(x * UNIT)));
  const rows = whole.slice(0, 4).map((point) => point.map((x, axis) => x - whole[4][axis]));
  const lifts = rows.map((row) => row.reduce((sum, x) => sum + x * x, 0n));
  const lengths = lifts.map((lift) => Number(lift) / UNIT ** 2);
  return {
    value: Number(determinant(rows.map((row, k) => [...row, lifts[k]])) >> 100n) / 2 ** 900,
    scale: Math.sqrt(lengths.reduce((a, b) => a * b) * lengths.reduce((a, b) => a + b)),
  };
}

test.each([
  ['a sphere', (u, v) => [Math.cos(6 * u) * Math.sin(3 * v), Math.sin(6 * u) * Math.sin(3 * v), Math.cos(3 * v)]],
  ['a tilted plane', (u, v) => [u, v, 0.3 * u + 0.7 * v]],
  ['a tilted circle', (u) => [0.6 * Math.cos(6 * u), Math.sin(6 * u), 0.8 * Math.cos(6 * u)]],
  ['a lattice of whole numbers', () => [0, 1, 2].map(() => 7 + Math.floor(2 * random()))],
  ['a lattice of tenths', () => [0, 1, 2].map(() => 0.7 + 0.1 * Math.floor(2 * random()))],
])('the in-sphere test is exact on points rounded from %s', (_, place) => {
  for (let trial = 0; trial < 400; trial++) {
    const points = Array.from({ length: 5 }, () => place(random(), random()));
    const xyz = Float64Array.from(points.flat());
    const { value, scale } = exactInSphere(points);
    expect(insideSphere(xyz, 0, 1, 2, 3, 4)).toBe(+(value > 0));
    expect(Math.abs(compensatedInSphere(xyz, 0, 1, 2, 3, 4, -1) - value)).toBeLessThanOrEqual(
      1e-29 * scale + 1e-15 * Math.abs(value),
    );
  }
});
