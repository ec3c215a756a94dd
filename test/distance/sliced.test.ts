import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance, distanceMatrix } from '../../src/index.ts';
import { assertClose } from '../support/numbers.ts';
import { slicedByDefinition } from './oracles.ts';
import { SHAPES, shapedDiagrams } from './shapes.ts';

/** Bars on a coarse grid that float64 does not hold exactly, so that many projections tie and their sums round. */
const tiedBar = fc.tuple(fc.nat(4), fc.nat(4)).map(([birth, length]) => [birth / 3 - 0.7, (birth + length) / 3 - 0.7]);

test('an entry depends on its two diagrams alone, to the last bit, though projections tie', async () => {
  const sets = fc.array(fc.array(tiedBar, { maxLength: 9 }), { minLength: 2, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(sets, fc.constantFrom(1, 2, 4, 7, 8), async (diagrams, directions) => {
      const options = { metric: 'sliced', directions };
      const { values } = await distanceMatrix(diagrams, options);
      const reordered = diagrams.map((bars) => bars.toReversed());
      expect((await distanceMatrix(diagrams, { ...options, against: reordered })).values).toEqual(values);
      expect([...values]).toEqual(reordered.flatMap((a) => diagrams.map((b) => distance(b, a, options))));
      const [a, b] = diagrams.map((bars) => bars.filter(([birth, death]) => birth < death));
      expect(values[1]).toBeCloseTo(slicedByDefinition(a, b, directions), 12);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each(SHAPES)('a matrix of several tiles follows the definition: %s', async (shape) => {
  const random = randomLcg(2);
  const pick = (count) => Math.floor(count * random());
  const diagrams = shapedDiagrams(
    shape,
    Array.from({ length: 300 }, () => pick(20)),
  );
  const { values } = await distanceMatrix(diagrams, { metric: 'sliced', directions: 5 });
  for (let trial = 0; trial < 300; trial++) {
    const [i, j] = [pick(300), pick(300)];
    assertClose(values[300 * i + j], slicedByDefinition(diagrams[i], diagrams[j], 5));
  }
});

test('a diagram whose projections overflow leaves the other entries of its tile right', async () => {
  const [a, b] = shapedDiagrams('uniform', [9, 12]);
  const huge = [
    [1.5e308, 1.7e308],
    [1.6e308, 1.7e308],
  ];
  const { values } = await distanceMatrix([a, huge, b], { metric: 'sliced', directions: 8 });
  assertClose(values[2], slicedByDefinition(a, b, 8));
});
