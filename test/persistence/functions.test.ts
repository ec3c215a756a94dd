import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withContext } from '../../src/compute/context.ts';
import { Workspace } from '../../src/core/workspace.ts';
import { EXTENDED_KINDS } from '../../src/diagram/filtration.ts';
import { selectBars } from '../../src/diagram/select.ts';
import { barsOf, diagramsToCsv, filtrationOptions, parseItems, persistenceDiagrams } from '../../src/index.ts';
import { channelDiagrams, defaultChannels } from '../../src/persistence/channels.ts';
import { shapeFunction } from '../../src/persistence/cubical/shape-functions.ts';
import { assertSameBars } from './bars.ts';

const { cases, images } = JSON.parse(readFileSync(new URL('fixtures/graphs.json', import.meta.url), 'utf8'));
const diagramOf = async (sample, options = {}) => (await persistenceDiagrams([sample], options))[0];

function sampleOf({ simplices, values, weights }) {
  const common = { name: 'g', vertexValues: values };
  if (simplices[0].length === 3)
    return { ...common, kind: 'points', dimension: 1, coordinates: values, faces: simplices.flat() };
  return {
    ...common,
    kind: 'edges',
    size: values.length,
    ends: simplices.flat(),
    lengths: weights ?? simplices.map(() => 1),
  };
}

test.each(cases)('$function on complex %# agrees with GUDHI, whose output is read', async (given) => {
  const options = { function: given.function, diffusionTime: given.diffusionTime, dimensions: [0, 1, 2] };
  const extended = await diagramOf(sampleOf(given), options);
  const sublevel = await diagramOf(sampleOf(given), { ...options, filtration: 'sublevel' });
  const [read] = await parseItems('gudhi.json', JSON.stringify(given.extended));
  for (const dimension of [0, 1, 2]) {
    const ends = (bars) =>
      bars.filter(([k]) => k === dimension).map(([, bar]) => bar.map((end) => end ?? Infinity).sort((a, b) => a - b));
    assertSameBars(barsOf(sublevel, dimension), ends(given.sublevel), 1e-11);
    for (const [kind, name] of EXTENDED_KINDS.entries()) {
      assertSameBars(barsOf(extended, `${name}/H${dimension}`), ends(given.extended[kind]), 1e-11, name);
      expect(barsOf(read, `${name}/H${dimension}`)).toEqual(ends(given.extended[kind]));
    }
  }
});

test("an upright torus has its four critical heights, and its diagram's file says how to compute it again", async () => {
  const [coordinates, faces] = [[], []];
  const at = (i, j) => (i % 8) * 8 + (j % 8);
  for (let i = 0; i < 8; i++) {
    for (let j = 0; j < 8; j++) {
      const [u, v] = [i, j].map((k) => (k * Math.PI) / 4);
      coordinates.push((3 + Math.cos(v)) * Math.cos(u), Math.sin(v), (3 + Math.cos(v)) * Math.sin(u));
      faces.push(at(i, j), at(i + 1, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j), at(i, j + 1));
    }
  }
  const torus = { kind: 'points', name: 't', dimension: 3, coordinates, faces };
  const diagram = await diagramOf(torus, { function: 'height', toward: [-2, 0, 0] });
  for (const [key, size] of Object.entries({
    'extended+/H0': 4,
    'extended+/H1': 2,
    'extended-/H1': 2,
    'extended-/H2': 4,
  })) {
    assertSameBars(barsOf(diagram, key), [[-size, size]]);
  }
  expect(barsOf(diagram)).toHaveLength(4);
  const [read] = await parseItems('t.csv', [...diagramsToCsv([diagram])].join(''));
  expect(await diagramOf(torus, filtrationOptions(read.filtration))).toEqual(read);
});

test.each(images)("the signed distance in $shape is SciPy's", ({ shape, values, signed }) => {
  const grid = { shape, values: Float64Array.from(values) };
  expect([...shapeFunction(grid, { function: 'distance' }, new Workspace()).values]).toEqual(signed);
});

const picture = (rows) => ({
  kind: 'grid',
  name: 'p',
  shape: [rows.length, rows[0].length],
  values: Float64Array.from(rows.join(''), Number),
});
const CUP = picture(['90009', '90009', '99999', '00000']);

test('a cup has two arms from above, one piece from below, and the same in dark ink', async () => {
  const bars = async (image, options) => barsOf(await diagramOf(image, { dimensions: [0], ...options })).sort();
  expect(await bars(CUP, { function: 'height', toward: [1, 0] })).toEqual([
    [0, 2],
    [0, 4],
  ]);
  expect(await bars(CUP, { function: 'height', toward: [-1, 0] })).toEqual([[1, 4]]);
  assertSameBars(await bars(CUP, { function: 'radial', centre: [0, 0] }), [
    [0, 6],
    [4, Math.hypot(1, 4)],
  ]);
  const inverted = { ...CUP, values: CUP.values.map((value) => 9 - value) };
  const [light, dark] = await Promise.all(
    [CUP, inverted].map(async (image) => {
      const recipes = await defaultChannels([image]);
      return (await withContext({}, (context) => channelDiagrams(context, [image], recipes)))[0];
    }),
  );
  expect(barsOf(light, 'height-270')).toEqual([
    [0, 2],
    [0, 4],
  ]);
  expect(barsOf(dark, 'height-270')).toEqual(barsOf(light, 'height-270'));
});

test.each([
  [CUP, { function: 'degree' }, /image, which takes/],
  [CUP, { function: 'height', toward: [1] }, /needs 2 numbers/],
  [CUP, { function: 'radial', toward: [1, 0] }, /toward needs the function height/],
  [CUP, { filtration: 'extended' }, /neither a graph nor a mesh/],
  [sampleOf(cases[0]), { function: 'height' }, /has the functions degree, hks, values/],
  [sampleOf(cases[0]), { filtration: 'extended', threshold: 1 }, /threshold does not apply/],
])('what does not apply is refused (%#)', async (sample, options, message) => {
  await expect(diagramOf(sample, options)).rejects.toThrow(message);
});

test("a graph's function chooses all its kinds of bar", async () => {
  const graph = sampleOf(cases[0]);
  const recipes = await defaultChannels([graph], { channels: ['hks-1', 'hks-10'] });
  const diagrams = await withContext({}, (context) => channelDiagrams(context, [graph], recipes));
  const [{ bars }] = selectBars(diagrams, { channels: ['hks-1'] });
  expect(bars.map(({ channel }) => channel).sort()).toEqual(EXTENDED_KINDS.map((kind) => `hks-1:${kind}`).sort());
});
