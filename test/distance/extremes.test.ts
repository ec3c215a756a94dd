import { expect, test } from 'vitest';
import { distance } from '../../src/index.ts';
import { assertClose } from '../support/numbers.ts';
import { bottleneckByBisection, slicedByDefinition } from './oracles.ts';
import { SHAPES, shapedDiagrams } from './shapes.ts';

test.each([1e4, 1e8, 1e11, 1e12, 1e13, 1e19, 1e300])(
  'order %d lies between the longest move and n^(1/q) times it',
  (order) => {
    for (const shape of SHAPES) {
      const [a, b] = shapedDiagrams(shape, [12, 9]);
      const ratio = distance(a, b, { order }) / bottleneckByBisection(a, b, 2);
      expect(ratio).toBeGreaterThan(1 - 1e-9);
      expect(ratio).toBeLessThan(21 ** (1 / order) + 1e-9);
    }
  },
);

test('the sliced distance is the same far from the origin', () => {
  // Multiples of 2⁻²⁰, so that the shift is exact.
  const [a, b] = shapedDiagrams('uniform', [9, 9]).map((bars) =>
    bars.map((bar) => bar.map((x) => Math.round(x * 2 ** 20) / 2 ** 20)),
  );
  const nudged = a.map(([birth, death], i) => [birth, death + (i === 0 ? 2 ** -20 : 0)]);
  const shifted = (bars) => bars.map((bar) => bar.map((x) => x + 1e9));
  const options = { metric: 'sliced' };
  for (const other of [b, nudged]) {
    assertClose(distance(shifted(a), shifted(other), options), slicedByDefinition(a, other, 50));
    expect(distance(shifted(a), shifted(other), options)).toBe(distance(shifted(other), shifted(a), options));
  }
  // A far bar that both share adds nothing.
  const far = [1e12, 1e12 + 1];
  assertClose(
    distance([...a, far], [...b, far], options),
    slicedByDefinition([...a, [1e3, 1001]], [...b, [1e3, 1001]], 50),
  );
});
