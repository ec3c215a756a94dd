import { expect, test } from 'vitest';
import { withContext } from '../../src/compute/context.ts';
import { simplexOf } from '../../src/diagram/columns.ts';
import { selectBars } from '../../src/diagram/select.ts';
import { barsOf, diagramsToCsv, parseItems, persistenceDiagrams } from '../../src/index.ts';
import { channelDiagrams, defaultChannels } from '../../src/persistence/channels.ts';
import { pointShares } from '../../src/persistence/point-shares.ts';
import { METRICS, randomPoints } from './clouds.ts';

const molecule = (points, elements) => ({
  kind: 'points',
  name: 'm',
  dimension: 3,
  coordinates: Float64Array.from(points.flat()),
  elements,
});
const compute = (samples, recipes, options) =>
  withContext({}, (context) => channelDiagrams(context, samples, recipes, options));
const points = randomPoints(45, 3, 1);
const mixed = molecule(
  points,
  points.map((_, i) => 'CHO'[i % 3]),
);

test('molecules get all atoms, each element and each pair', async () => {
  const recipes = JSON.parse(JSON.stringify(await defaultChannels([mixed])));
  expect(recipes.map(({ channel }) => channel)).toEqual(['all', 'C', 'H', 'O', 'C-H', 'C-O', 'H-O', 'rips']);
  const [diagram, lone] = selectBars(await compute([mixed, molecule([[0, 0, 0]], ['C'])], recipes));
  const [direct] = await persistenceDiagrams([mixed], { elements: ['C', 'O'] });
  expect(barsOf(diagram, 'C-O/H1')).toEqual(barsOf(direct));
  expect(barsOf(lone, 'O')).toEqual([]);
  const carbon = molecule(points, Array(45).fill('C'));
  expect(await defaultChannels([carbon], { filtration: 'alpha' })).toEqual([
    { filtration: { kind: 'alpha' }, dimensions: [0, 1, 2] },
  ]);
  await expect(defaultChannels([mixed], { channels: ['C-N'] })).rejects.toThrow(/C-N cannot be computed/);
});

// Bădoiu and Clarkson's iteration, which comes within a part in √steps.
function enclosingRadius(corners) {
  let centre = corners[0];
  const farthest = () =>
    corners.reduce((a, b) => (METRICS.euclidean(a, centre) > METRICS.euclidean(b, centre) ? a : b));
  for (let step = 2; step < 1000; step++) centre = farthest().map((x, k) => centre[k] + (x - centre[k]) / step);
  return METRICS.euclidean(farthest(), centre);
}

test("a bar's ends are the radii of its simplices, in the item's own atoms", async () => {
  const flat = randomPoints(20, 2, 2);
  const [inSpace] = await compute([mixed], await defaultChannels([mixed], { channels: ['all', 'C-O'] }), {
    simplices: true,
  });
  const [inPlane] = await persistenceDiagrams([flat], { dimensions: [0, 1], simplices: true, subsample: 15 });
  for (const [diagram, cloud] of [
    [inSpace, points],
    [inPlane, flat],
  ]) {
    for (const list of selectBars([diagram], { essential: 'drop' })[0].bars) {
      for (const [i, value] of list.points.entries()) {
        if (value === 0) continue;
        const simplex = simplexOf(i % 2 ? list.deathPoints : list.birthPoints, i >> 1);
        expect(simplex).toHaveLength(list.dimension + 1 + (i % 2));
        expect(enclosingRadius(simplex.map((point) => cloud[point]))).toBeCloseTo(value, 2);
      }
    }
  }
  const csv = [...diagramsToCsv([inPlane])].join('');
  expect(csv).toMatch(/birth_points,death_points[\s\S]*,\d+ \d+,\d+ \d+ \d+,/);
  const [read] = await parseItems('d.csv', csv, { onWarning: (message) => expect.fail(message) });
  expect(barsOf(read)).toEqual(barsOf(inPlane));
});

test("benzene's atoms get equal shares, which sum to the bars'", async () => {
  const ring = (radius) =>
    [0, 1, 2, 3, 4, 5].map((k) =>
      [Math.cos, Math.sin, () => 0].map((f) => +(radius * f(0.3 + (k * Math.PI) / 3)).toFixed(3)),
    );
  const benzene = molecule([...ring(1.39), ...ring(2.48)], [...'CCCCCCHHHHHH']);
  const [{ bars }] = await compute([benzene], await defaultChannels([benzene]), { simplices: true });
  const deaths = bars.map((list) => list.points.filter((_, i) => i % 2).map((death) => Math.min(death, 9)));
  const shares = pointShares(benzene, bars, deaths);
  expect(new Set(shares).size).toBe(2);
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  expect(sum(shares)).toBeCloseTo(sum(deaths.map(sum)), 10);
});

test('a Rips bar names edges as long as its birth and death', async () => {
  const [{ bars }] = await persistenceDiagrams([mixed], { filtration: 'rips', elements: ['C', 'O'], simplices: true });
  expect(bars[0].points.length).toBeGreaterThan(4);
  for (const [i, value] of bars[0].points.entries()) {
    const [a, b] = simplexOf(i % 2 ? bars[0].deathPoints : bars[0].birthPoints, i >> 1);
    expect(METRICS.euclidean(points[a], points[b])).toBeCloseTo(value, 12);
  }
});
