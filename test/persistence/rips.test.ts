import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barsOf } from '../../src/diagram/index.ts';
import { persistenceDiagrams } from '../../src/persistence/index.ts';
import { assertDiagram } from './bars.ts';
import { lowerTriangle, METRICS, randomPoints } from './clouds.ts';
import { cutAt, textbookRips } from './textbook.ts';

const upTo = (top) => Array.from({ length: top + 1 }, (_, dimension) => dimension);
const rips = async (sample, options) => (await persistenceDiagrams([sample], { filtration: 'rips', ...options }))[0];
const matrixOf = (size, lower) => ({ kind: 'distances', name: 'matrix', size, lower: Float64Array.from(lower) });
const entryOf = (lower) => (i, j) => lower[(i * (i - 1)) / 2 + j];

function edgeList(size, edges) {
  const ends = Int32Array.from(edges.flatMap((edge) => edge.slice(0, 2)));
  return { kind: 'edges', name: 'graph', size, ends, lengths: Float64Array.from(edges, (edge) => edge[2]) };
}

const pairsOf = (size) => upTo(size - 1).flatMap((i) => upTo(i - 1).map((j) => [i, j]));

/** Random tables of distances: not metric, with many ties or few, some zeros and some pairs never joined. */
const tables = fc
  .record({ size: fc.integer({ min: 1, max: 13 }), levels: fc.constantFrom(3, 8, 1000), seed: fc.nat() })
  .map(({ size, levels, seed }) => {
    const draws = randomPoints((size * (size - 1)) / 2, 1, seed).flat();
    return { size, lower: draws.map((x) => (x > 0.93 && seed % 2 ? Infinity : Math.floor(x * levels) / levels)) };
  });

test('any table of distances gives the bars of the textbook reduction, up to any dimension', () =>
  fc.assert(
    fc.asyncProperty(tables, fc.integer({ min: 0, max: 4 }), async ({ size, lower }, top) => {
      const expected = textbookRips(size, entryOf(lower), top);
      assertDiagram(await rips(matrixOf(size, lower), { dimensions: upTo(top) }), expected, 0);
      assertDiagram(await rips(matrixOf(size, lower), { dimensions: [top], threshold: 0.6 }), cutAt(expected, 0.6), 0);
    }),
    { seed: 1, numRuns: 150 },
  ));

test.each([20, 2000, 5000])('a graph among %i vertices gives the bars of the textbook reduction', (total) =>
  fc.assert(
    fc.asyncProperty(tables, fc.integer({ min: 1, max: 3 }), async ({ size, lower }, top) => {
      const edges = pairsOf(size).map(([i, j], k) => [total - 1 - i, total - 1 - j, lower[k]]);
      // Leaves make the last vertex a hub, and add only components that die as they are born.
      const leaves = upTo(total - size - 1).map((leaf) => [leaf, total - 1, 0]);
      const diagram = await rips(edgeList(total, [...edges, ...leaves]), { dimensions: upTo(top) });
      assertDiagram(diagram, textbookRips(size, entryOf(lower), top), 0);
    }),
    { seed: 2, numRuns: 30 },
  ),
);

test.each(Object.keys(METRICS))('%s distance gives the bars of its matrix', async (pointMetric) => {
  const points = randomPoints(18, 4, 3).map((point) => point.map((x) => x - 0.5));
  const expected = textbookRips(18, entryOf(lowerTriangle(points, METRICS[pointMetric])), 2);
  for (const dimensions of [[0], [0, 1, 2]])
    assertDiagram(await rips(points, { pointMetric, dimensions }), expected, 1e-14);
});

test.each([
  ['euclidean', 0.13],
  ['manhattan', 0.2],
  ['chebyshev', 0.1],
  ['cosine', 0.001],
])('searching for %s neighbours finds what measuring every pair does', async (pointMetric, threshold) => {
  const points = randomPoints(1100, 3, 4);
  const matrix = matrixOf(1100, lowerTriangle(points, METRICS[pointMetric]));
  const whole = await rips(matrix, { dimensions: [0, 1, 2], threshold });
  const expected = upTo(2).map((dimension) => barsOf(whole, dimension));
  assertDiagram(await rips(points, { dimensions: [0, 1, 2], threshold, pointMetric }), expected, 1e-14);
});

test('a cloud with links of many words gives the same bars among thousands of idle vertices', async () => {
  const points = randomPoints(90, 4, 5);
  const lower = lowerTriangle(points);
  const edges = pairsOf(90).map(([i, j], k) => [i, j, lower[k]]);
  const dense = await rips(points, { dimensions: [1, 2, 3] });
  const expected = upTo(3).map((dimension) => barsOf(dense, dimension));
  expect(expected[2].length).toBeGreaterThan(0);
  assertDiagram(await rips(edgeList(5000, edges), { dimensions: [1, 2, 3] }), expected, 1e-15);
});

test('points evenly spaced on a circle give a sphere in each odd dimension', async () => {
  // Adamaszek, "Clique complexes and graph powers": the k-th power of a cycle of n points is a sphere of dimension
  // 2l + 1 when l / (2l + 1) < k / n < (l + 1) / (2l + 3). A prime n avoids the boundaries.
  const size = 37;
  const lower = pairsOf(size).map(([i, j]) => Math.min(i - j, size - i + j));
  const diagram = await rips(matrixOf(size, lower), { dimensions: [1, 2, 3, 4, 5] });
  assertDiagram(diagram, { 1: [[1, 13]], 3: [[13, 15]], 5: [[15, 16]] }, 0);
});

test('a four-cycle with diagonals longer by 2^-30 keeps its bar', async () => {
  const diagonal = 1 + 2 ** -30;
  expect(barsOf(await rips(matrixOf(4, [1, diagonal, 1, 1, diagonal, 1])))).toEqual([[1, diagonal]]);
});

test('zero distances are edges', async () => {
  const cycle = [0, 1, 2, 3].map((i) => [i, (i + 1) % 4, 0]);
  expect(barsOf(await rips(edgeList(4, cycle), { dimensions: [0, 1] }))).toEqual([
    [0, Infinity],
    [0, Infinity],
  ]);
  expect(barsOf(await rips(matrixOf(4, [0, 2, 0, 0, 2, 0])))).toEqual([[0, 2]]);
});

test('high dimensions are right among more points than a 53-bit simplex index could number', async () => {
  // The boundary of the 5-dimensional cross-polytope, on the last ten of 300,000 vertices.
  const size = 300_000;
  const edges = pairsOf(10).map(([i, j]) => [size - 1 - i, size - 1 - j, i - j === 5 ? 2 : 1]);
  assertDiagram(await rips(edgeList(size, edges), { dimensions: [1, 2, 3, 4] }), { 4: [[1, 2]] }, 0);
});

test('a dimension far above the number of points is empty', async () => {
  expect((await rips(randomPoints(9, 3, 6), { dimensions: [1e9] })).bars).toEqual([
    { dimension: 1e9, points: new Float64Array(0) },
  ]);
});

test('an edge may be listed in both directions, with the diagonal', async () => {
  const diagram = await rips(
    edgeList(3, [
      [0, 0, 0],
      [0, 1, 2],
      [1, 0, 2],
    ]),
    { dimensions: [0] },
  );
  assertDiagram(
    diagram,
    {
      0: [
        [0, 2],
        [0, Infinity],
        [0, Infinity],
      ],
    },
    0,
  );
});

test('bars found by a search for near pairs carry the edges that the matrix of all pairs gives', async () => {
  const points = randomPoints(1200, 2, 9).map((point) => point.map((x) => Math.round(200 * x)));
  const matrix = { kind: 'distances', name: 'table', size: 1200, lower: Float64Array.from(lowerTriangle(points)) };
  const options = { filtration: 'rips', dimensions: [0, 1], threshold: 12.5, simplices: true };
  const [searched, measured] = (await persistenceDiagrams([points, matrix], options)).map(({ bars }) =>
    bars.flatMap(({ birthPoints, deathPoints }) =>
      Array.from(
        { length: birthPoints.length / 4 },
        (_, i) => `${birthPoints.slice(4 * i, 4 * i + 4)} ${deathPoints.slice(4 * i, 4 * i + 4)}`,
      ).sort(),
    ),
  );
  expect(searched.length).toBeGreaterThan(1200);
  expect(searched).toEqual(measured);
});
