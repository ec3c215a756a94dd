import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { costFor } from '../../src/distance/layer/cost.ts';
import { Layer } from '../../src/distance/layer/layer.ts';
import { FIRST_LENGTH } from '../../src/distance/wasserstein/growth.ts';
import { between, NODES, Pairing } from '../../src/distance/wasserstein/pairing.ts';
import { SiteTree } from '../../src/distance/wasserstein/site-tree.ts';
import { distance, optimalMatching } from '../../src/index.ts';
import { assertClose } from '../support/numbers.ts';
import { assertMatchingAttains } from './checks.ts';
import { SHAPES, shapedDiagrams } from './shapes.ts';

// The proof trusts the tree. Duals that are nearly a plane, or the cost from one point, leave its bounds nothing to spare.
test("the tree finds each row's least reduced cost to the last bit, however steep the duals", () => {
  const choices = [fc.constantFrom(...SHAPES), fc.constantFrom(1, 2, 2, 4), fc.constantFrom(0, 1e9), fc.nat()];
  fc.assert(
    fc.property(...choices, (shape, order, offset, seed) => {
      const [a, b] = shapedDiagrams(shape, [40, 300], seed).map(
        (bars) => new Layer(Float64Array.from(bars.flat(), (x) => x + offset)),
      );
      const cost = costFor(order, 2, a, b);
      const pairing = new Pairing();
      pairing.load(a, b, cost);
      const random = randomLcg(seed);
      const [slopeX, slopeY] = [0, 0].map(() => 10 ** (4 * random() - 2) * (random() - 0.5));
      const { births, deaths, duals } = NODES;
      const columns = Array.from(b.births, (_, site) => pairing.columns.first + site);
      for (const node of columns) {
        const plane = slopeX * (births[node] - offset) + slopeY * (deaths[node] - offset);
        duals[node] = [plane, plane + 0.01 * random(), between(cost, 0, node)][seed % 3];
      }
      const tree = new SiteTree();
      tree.load(pairing.columns, cost);
      const rows = Array.from(a.births, (_, row) => row);
      const least = rows.map((row) => Math.min(...columns.map((node) => between(cost, row, node) - duals[node])));
      expect(rows.map((row) => tree.least(row, Infinity))).toEqual(least);
      // A limit just above the answer tempts the tree to skip the cell that holds it.
      expect(rows.map((row) => tree.least(row, least[row] + Number.EPSILON * Math.abs(least[row])))).toEqual(least);
    }),
    { seed: 18, numRuns: 150 },
  );
});

test('bars on two crossing lines, where every full matching costs the same', () => {
  const random = randomLcg(18);
  const [us, vs] = [0, 0].map(() => Array.from({ length: 1500 }, random));
  const [a, b] = [us.map((u) => [0, 4 + u]), vs.map((v) => [v, 5])];
  const total = us.reduce((sum, u, i) => sum + (1 - u) ** 2 + vs[i] ** 2, 0);
  assertClose(distance(a, b), Math.sqrt(total));
  // A step grows with both its sides, so the longest is least when the two are paired in opposite orders.
  us.sort((p, q) => p - q);
  vs.sort((p, q) => p - q);
  assertClose(assertMatchingAttains(a, b, Infinity, 2), Math.max(...us.map((u, i) => Math.hypot(1 - u, vs[i]))));
});

test.each([2, 10, 2.5])('a cloud that is only moved costs its move, at order %d', (order) => {
  const [a] = shapedDiagrams('uniform', [900]).map((bars) => bars.map(([x, y]) => [x, y + 9]));
  const b = a.map(([x, y]) => [x + 0.3, y + 0.4]);
  assertClose(distance(a, b, { order }), 0.5 * 900 ** (1 / order));
});

test('a pair with more nodes than the solvers start with, and a small one after it', () => {
  const a = Array.from({ length: FIRST_LENGTH / 2 + 100 }, (_, i) => [4 * i, 4 * i + 2]);
  const b = a.map(([birth, death]) => [birth + 0.25, death]);
  assertClose(distance(a, b), 0.25 * Math.sqrt(a.length));
  expect(distance(a, b, { metric: 'bottleneck' })).toBe(0.25);
  assertClose(distance(a.slice(0, 4), b.slice(0, 4)), 0.5);
});

// Which of several equal matchings is found decides a distance's last bits.
test('a large pair with ties gets the same matching whatever was solved before it', () => {
  const [a, b, ...others] = shapedDiagrams('lattice', [900, 900, 700, 800, 1000]);
  const options = { order: 1, ground: 1 };
  const first = optimalMatching(a, b, options);
  for (const other of others) {
    distance(a, other, options);
    expect(optimalMatching(a, b, options)).toEqual(first);
  }
});
