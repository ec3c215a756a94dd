import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance } from '../../src/index.ts';
import { assertClose } from '../support/numbers.ts';
import { assertMatchingAttains, optionsFor } from './checks.ts';
import { bottleneckByBisection, hungarian } from './oracles.ts';
import { shapedDiagrams } from './shapes.ts';

const repeated = (bars, copies) => bars.flatMap((bar) => new Array(copies).fill(bar));

test('bars in any numbers of copies agree with a solver that takes them one by one', () => {
  const site = fc.tuple(fc.nat(5), fc.nat(6), fc.integer({ min: 1, max: 12 }));
  const bars = fc
    .array(site, { maxLength: 7 })
    .map((sites) => sites.flatMap(([birth, length, copies]) => repeated([[birth, birth + length + 1]], copies)));
  fc.assert(
    fc.property(
      bars,
      bars,
      fc.constantFrom(1, 2, 10, Infinity),
      fc.constantFrom(1, 2, Infinity),
      (a, b, order, ground) => {
        const expected = order === Infinity ? bottleneckByBisection(a, b, ground) : hungarian(a, b, order, ground);
        assertClose(distance(a, b, optionsFor(order, ground)), expected);
        assertClose(assertMatchingAttains(a, b, order, ground), expected);
      },
    ),
    { seed: 18, numRuns: 200 },
  );
});

test.each(['uniform', 'shifted clusters', 'equal births'])(
  'k copies of every bar cost k times as much: %s',
  (shape) => {
    const [a, b] = shapedDiagrams(shape, [230, 210]);
    const [manyA, manyB] = [repeated(a, 100), repeated(b, 100)];
    assertClose(distance(manyA, manyB), 10 * hungarian(a, b, 2, 2));
    expect(distance(manyA, manyB, { metric: 'bottleneck' })).toBe(distance(a, b, { metric: 'bottleneck' }));
  },
);

test('one more copy among 200,000 goes to the diagonal', () => {
  const [a, b] = [repeated([[0, 2]], 200_000), repeated([[0, 2]], 200_001)];
  assertClose(distance(a, b), Math.SQRT2);
  expect(distance(a, b, { metric: 'bottleneck' })).toBe(1);
});

test('one bar in many copies takes the partners that gain most', () => {
  const [spread] = shapedDiagrams('uniform', [600]);
  const gains = spread.map(([x, y]) => 0.18 + (y - x) ** 2 / 2 - (x - 0.2) ** 2 - (y - 0.8) ** 2).sort((p, q) => q - p);
  for (const copies of [100, 700]) {
    const apart = spread.reduce((sum, [x, y]) => sum + (y - x) ** 2 / 2, 0.18 * copies);
    const saved = gains.slice(0, copies).reduce((sum, gain) => sum + Math.max(gain, 0), 0);
    assertClose(distance(repeated([[0.2, 0.8]], copies), spread), Math.sqrt(apart - saved));
  }
});
