import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  barsOf,
  classicalScaling,
  completeLinkage,
  cutDendrogram,
  distance,
  frechetMean,
  orbits,
  permutationTest,
  persistenceDiagrams,
} from '../../src/index.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import fixture from './fixtures/explore.json';

function matrixOf(items, between) {
  const values = Float64Array.from(items.flatMap((a) => items.map((b) => between(a, b))));
  return { rows: items.length, columns: items.length, values };
}
const manhattan = (a, b) => a.reduce((sum, x, axis) => sum + Math.abs(x - b[axis]), 0);
const euclidean = (a, b) => Math.hypot(...a.map((x, axis) => x - b[axis]));
const distances = matrixOf(fixture.points, manhattan);
const rowsOf = ({ rows, columns, values }) =>
  Array.from({ length: rows }, (_, i) => [...values.subarray(i * columns, (i + 1) * columns)]);
const twoIslands = matrixOf([0, 1, 2, 3], (a, b) => (a % 2 === b % 2 ? Math.abs(a - b) : Infinity));

describe('complete linkage', () => {
  test("gives SciPy's merges, order and clusters", () => {
    const tree = completeLinkage(distances);
    assertAllClose(
      tree.merges.flatMap(({ left, right, height, size }) => [left, right, height, size]),
      fixture.merges.flat(),
    );
    expect(tree.order).toEqual(fixture.order);
    const together = (labels) => labels.map((label) => labels.indexOf(label));
    expect(together(cutDendrogram(tree, 5))).toEqual(together(fixture.fiveClusters));
  });

  test('always merges a closest pair of clusters, however many distances tie', () => {
    const lattice = fc.array(fc.array(fc.nat(3), { minLength: 2, maxLength: 2 }), { minLength: 1, maxLength: 14 });
    const property = fc.property(lattice, (points) => {
      const apart = (a, b) => Math.max(...a.flatMap((p) => b.map((q) => manhattan(p, q))));
      const clusters = new Map(points.map((point, i) => [i, [point]]));
      for (const [k, { left, right, height }] of completeLinkage(matrixOf(points, manhattan)).merges.entries()) {
        const all = [...clusters.values()];
        expect(height).toBe(Math.min(...all.flatMap((a, i) => all.slice(0, i).map((b) => apart(a, b)))));
        expect(height).toBe(apart(clusters.get(left), clusters.get(right)));
        clusters.set(points.length + k, [...clusters.get(left), ...clusters.get(right)]);
        for (const part of [left, right]) clusters.delete(part);
      }
      expect(clusters.size).toBe(1);
    });
    fc.assert(property, { seed: 1 });
  });

  test('merges items at infinite distance last', () => {
    const tree = completeLinkage(twoIslands);
    expect(tree.merges.map(({ height }) => height)).toEqual([2, 2, Infinity]);
    expect(cutDendrogram(tree, 2)).toEqual([0, 1, 0, 1]);
  });

  test('refuses a cross matrix and a kernel matrix', () => {
    expect(() => completeLinkage(matrixOf([0, 1], (a, b) => a * (a - b) + 2 * b * (b - a)))).toThrow(/the other way/);
    expect(() => completeLinkage(matrixOf([0, 1], () => 1))).toThrow(/not a kernel matrix/);
  });
});

describe('classical scaling', () => {
  test("gives scikit-learn's axes", () => {
    const { eigenvalues, coordinates } = classicalScaling(distances, { axes: 3 });
    assertAllClose(eigenvalues, fixture.eigenvalues);
    assertAllClose(coordinates.values, fixture.coordinates.flat(), 1e-7);
  });

  test.each([
    [
      'a circle, whose eigenvalues repeat',
      Array.from({ length: 60 }, (_, i) => [Math.cos((i * Math.PI) / 30), Math.sin((i * Math.PI) / 30)]),
    ],
    ['a line', [[0], [1], [5]]],
    ['two points', [[0], [3]]],
    ['one point', [[0]]],
    ['equal points', [[1], [1], [1]]],
  ])('recovers %s', (_, points) => {
    const given = matrixOf(points, euclidean);
    assertAllClose(matrixOf(rowsOf(classicalScaling(given).coordinates), euclidean).values, given.values);
  });

  test('names a pair at infinite distance', () => {
    expect(() => classicalScaling(twoIslands)).toThrow(/item 2 to item 1 is Infinity/);
  });
});

describe('the permutation test', () => {
  const run = ({ first, second }, options) =>
    permutationTest(
      matrixOf(
        [...first, ...second].map((i) => fixture.points[i]),
        manhattan,
      ),
      { groups: [...first.map(() => 'a'), ...second.map(() => 'b')], ...options },
    );

  test.each(fixture.exactTests)("gives SciPy's exact p-value of $pValue", async (expected) => {
    const { statistic, pValue, exact } = await run(expected);
    expect(exact).toBe(true);
    assertAllClose([statistic, pValue], [expected.statistic, expected.pValue]);
  });

  test("samples SciPy's p-value, repeatably", async () => {
    const expected = fixture.sampledTest;
    const result = await run(expected, { permutations: 20_000 });
    assertClose(result.statistic, expected.statistic);
    expect(Math.abs(result.pValue - expected.pValue)).toBeLessThan(4 * Math.sqrt(expected.pValue / 20_000));
    expect(await run(expected, { permutations: 20_000 })).toEqual(result);
  });

  test('on a line, where the statistic is the sum of the two variances, it works across bands and workers', async () => {
    const points = Array.from({ length: 1200 }, (_, i) => (i % 7) + (i % 2) * 10);
    const matrix = matrixOf(points, (a, b) => Math.abs(a - b));
    const { statistic, pValue } = await permutationTest(matrix, { groups: points.map((_, i) => i % 2), threads: 2 });
    const variance = (xs) => (xs.reduce((s, x) => s + x * x, 0) - xs.reduce((s, x) => s + x) ** 2 / 600) / 599;
    assertClose(statistic, variance(points.filter((x) => x < 10)) + variance(points.filter((x) => x >= 10)));
    expect(pValue).toBe(0.001);
  });

  test('counts ties, so that equidistant items give 1', async () => {
    const items = [...Array(30).keys()];
    const matrix = matrixOf(items, (a, b) => (a === b ? 0 : 0.1));
    expect((await permutationTest(matrix, { groups: items.map((i) => Number(i < 11)) })).pValue).toBe(1);
  });

  test('refuses other than two groups of two or more', async () => {
    const withGroups = (groups) => permutationTest(matrixOf([[0], [1], [2]], euclidean), { groups });
    await expect(withGroups(['a', 'b', 'c'])).rejects.toThrow(/2 groups, not 3/);
    await expect(withGroups(['a', 'b', 'a'])).rejects.toThrow(/group b has 1 item/);
  });
});

describe('the Fréchet mean', () => {
  const sorted = (bars) => bars.toSorted((a, b) => a[0] - b[0]).flat();

  test("is GUDHI's where the grouping is clear", async () => {
    const { mean, variance } = await frechetMean(fixture.clearMean.diagrams);
    assertAllClose(sorted(barsOf(mean)), sorted(fixture.clearMean.mean));
    assertClose(variance, fixture.clearMean.variance);
  });

  test("is as good as GUDHI's among many local minima, and no small move improves it", async () => {
    const { diagrams } = fixture.hardMean;
    const { mean, variance } = await frechetMean(diagrams, { starts: 8 });
    expect(variance).toBeLessThanOrEqual(fixture.hardMean.variance);
    const bars = barsOf(mean);
    const varianceAbout = (centre) => diagrams.reduce((sum, d) => sum + distance(centre, d) ** 2, 0) / diagrams.length;
    assertClose(varianceAbout(bars), variance);
    for (const [i, [birth, death]] of bars.entries()) {
      for (const [x, y] of [
        [1e-4, 0],
        [-1e-4, 0],
        [0, 1e-4],
        [0, -1e-4],
      ]) {
        expect(varianceAbout(bars.with(i, [birth + x, death + y]))).toBeGreaterThan(variance);
      }
    }
  });

  test('of two diagrams lies half way between them, in every dimension', async () => {
    const pair = await persistenceDiagrams(orbits({ count: 2, points: 400, seed: 1 }), { dimensions: [0, 1] });
    const { mean } = await frechetMean(pair);
    for (const diagram of pair) assertClose(distance(mean, diagram), distance(...pair) / 2);
    expect(mean.filtration).toEqual(pair[0].filtration);
  });

  test('averages essential bars by rank, and shortens a bar that others lack', async () => {
    const { mean } = await frechetMean([
      [
        [0, Infinity],
        [6, Infinity],
        [1, 5],
      ],
      [
        [8, Infinity],
        [2, Infinity],
      ],
    ]);
    expect(barsOf(mean)).toEqual([
      [2, 4],
      [1, Infinity],
      [7, Infinity],
    ]);
    expect(await frechetMean([[], []])).toMatchObject({ variance: 0 });
    await expect(frechetMean([[[0, Infinity]], []])).rejects.toThrow(/diagram 1 and diagram 2 have different/);
  });
});

test('complete linkage reads the lower triangle where rounding leaves each of three items nearest to the next', () => {
  const far = 1 + 1e-7;
  const values = Float64Array.of(0, 1, far, far, 0, 1, 1, far, 0);
  expect(completeLinkage({ rows: 3, columns: 3, values }).merges).toEqual([
    { left: 0, right: 2, height: 1, size: 2 },
    { left: 1, right: 3, height: far, size: 3 },
  ]);
});
