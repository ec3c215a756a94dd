import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barsOf, persistenceDiagrams } from '../../src/index.ts';
import { pointShares } from '../../src/persistence/point-shares.ts';
import { assertDiagram, assertSameBars } from './bars.ts';
import { randomPoints } from './clouds.ts';

const CASES = JSON.parse(readFileSync('test/cases/periodic.json', 'utf8'));
const crystal = (points, cell, elements?) => ({
  kind: 'points',
  name: 'c',
  dimension: points[0].length,
  coordinates: Float64Array.from(points.flat()),
  cell: Float64Array.from(cell.flat()),
  elements,
});
const diagramOf = async (sample, options = {}) =>
  (await persistenceDiagrams([sample], { dimensions: [0, 1, 2], ...options }))[0];
const listed = (diagram, times = 1) => [0, 1, 2].map((k) => Array(times).fill(barsOf(diagram, k)).flat());
const plus = (a, factor, b) => a.map((x, k) => x + factor * b[k]);
const repeat = (points, vector, times) =>
  Array.from({ length: times }, (_, i) => points.map((p) => plus(p, i, vector))).flat();
const turn =
  (angle) =>
  ([x, y, z]) => [z, x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];

test.each(CASES)('$name', async ({ points, cell, bars }) => {
  assertDiagram(await diagramOf(crystal(points, cell)), bars);
});

test('the origin, the cell vectors and rotation change nothing, and a supercell has each bar that many times', async () => {
  const cases = fc.record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    atoms: fc.integer({ min: 1, max: 9 }),
    periodic: fc.integer({ min: 1, max: 3 }),
    times: fc.integer({ min: 1, max: 4 }),
    stretch: fc.constantFrom(1, 1, 0.1, 12),
    onGrid: fc.boolean(),
  });
  const property = fc.asyncProperty(cases, async ({ seed, atoms, periodic, times, stretch, onGrid }) => {
    const [origin, ...rows] = randomPoints(4 + atoms, 3, seed).map((p) =>
      p.map((x) => (onGrid ? Math.round(2 * x) / 2 : x)),
    );
    const cell = rows
      .slice(0, periodic)
      .map((row, i) => row.map((x, k) => (i === 0 ? stretch : 1) * (i === k ? 2 : x)));
    const points = rows.slice(3);
    const expected = listed(await diagramOf(crystal(points, cell)), times);
    const larger = cell.map((row, i) => (i === 0 ? row.map((x) => times * x) : row));
    const skewed = larger.map((row, i) => (i === 0 ? row : plus(row, 3, larger[i - 1])));
    const moved = repeat(points, cell[0], times).map((p) => plus(p, -7, origin));
    assertDiagram(await diagramOf(crystal(moved.map(turn(seed)), skewed.map(turn(seed)))), expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([1, 2, 3])(
  'with %i vectors, the bars are those that one more cell adds to a finite block',
  async (periodic) => {
    const cell = [
      [1, 0, 0],
      [0.2, 1.1, 0],
      [0.1, -0.2, 0.9],
    ].slice(0, periodic);
    const points = randomPoints(3, 3, periodic);
    // A mixed difference over the block's sides leaves one cell of the bulk.
    const total = (diagram, k) =>
      barsOf(diagram, k).reduce((sum, [b, d]) => sum + (d < Infinity ? d * d - b * b : 0), 0);
    const bulk = [0, 0, 0];
    for (let corner = 0; corner < 2 ** periodic; corner++) {
      const extra = cell.map((_, k) => (corner >> k) & 1);
      const block = await diagramOf(cell.reduce((all, vector, k) => repeat(all, vector, 4 + extra[k]), points));
      for (const k of [0, 1, 2]) bulk[k] += extra.reduce((sign, bit) => (bit ? sign : -sign), 1) * total(block, k);
    }
    const diagram = await diagramOf(crystal(points, cell));
    for (const k of [0, 1, 2]) expect(total(diagram, k)).toBeCloseTo(bulk[k], 9);
  },
);

test('a square net, in the plane or as a slab, and a chain', async () => {
  const net = [[[0, 0.5]], [[0.5, Math.SQRT1_2]], []];
  assertDiagram(
    await diagramOf(
      crystal(
        [[5, 5]],
        [
          [1, 0],
          [0, 1],
        ],
      ),
    ),
    net,
  );
  assertDiagram(
    await diagramOf(
      crystal(
        [[0, 0, 9]],
        [
          [1, 0, 0],
          [0, 1, 0],
        ],
      ),
    ),
    net,
  );
  assertDiagram(await diagramOf(crystal([[0, 0, 9]], [[0, 3, 4]])), [[[0, 2.5]]]);
});

test("rock salt's sodium is a face-centred lattice, and its atoms share equally", async () => {
  const { points, cell, bars } = CASES[2];
  const salt = crystal([...points.map((p) => plus(p, 0.5, [1, 0, 0])), ...points], cell, [
    ...Array(4).fill('Cl'),
    ...Array(4).fill('Na'),
  ]);
  const sodium = await diagramOf(salt, { elements: ['Na'], simplices: true });
  assertSameBars(barsOf(sodium, 2), bars[2]);
  const shares = pointShares(
    salt,
    sodium.bars,
    sodium.bars.map((list) => list.points.map(() => 1)),
  );
  for (const [atom, share] of shares.entries()) expect(share).toBeCloseTo(atom < 4 ? 0 : bars.flat().length / 4, 10);
});

test('a flat cell, and what has no periodic form, are refused', async () => {
  await expect(
    diagramOf(
      crystal(
        [[0, 0, 0]],
        [
          [1, 0, 0],
          [0, 1, 0],
          [1, 1, 0],
        ],
      ),
    ),
  ).rejects.toThrow(/flat/);
  await expect(diagramOf(crystal([[0, 0, 0]], [[1, 0]]))).rejects.toThrow(/vectors of 3/);
  for (const options of [{ filtration: 'rips' }, { subsample: 1 }]) {
    await expect(diagramOf(crystal([[0, 0, 0]], [[1, 0, 0]]), options)).rejects.toThrow(/periodic.*--cluster/);
  }
});

test.each([0, 1, 2])('with vacuum, a box around something with %i vectors changes nothing', async (periodic) => {
  const box = (width) =>
    [
      [1, 0, 0],
      [0.2, 1.1, 0],
      [0.3, 0.1, 1],
    ].map((row, i) => row.map((x) => x * (i < periodic ? 1 : width)));
  const points = randomPoints(6, 3, 4).map((p) => plus(p, -0.5, [1, 1, 1]));
  const expected = listed(await diagramOf(periodic > 0 ? crystal(points, box(1).slice(0, periodic)) : points));
  for (const width of [10, 25]) assertDiagram(await diagramOf(crystal(points, box(width)), { vacuum: 7 }), expected);
});
