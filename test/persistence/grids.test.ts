import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barsOf } from '../../src/diagram/index.ts';
import { persistenceDiagrams } from '../../src/persistence/index.ts';
import { assertDiagram } from './bars.ts';
import { randomPoints } from './clouds.ts';
import { cutAt, textbookCubical } from './textbook.ts';

const dimensions = [0, 1, 2];
const lengths = (count, max) => fc.array(fc.integer({ min: 1, max }), { minLength: count, maxLength: count });
const grids = fc
  .record({
    shape: fc.oneof(lengths(1, 30), lengths(2, 11), lengths(3, 5)),
    levels: fc.constantFrom(2, 4, 1000),
    seed: fc.nat(),
  })
  .map(({ shape, levels, seed }) => {
    const draws = randomPoints(
      shape.reduce((a, b) => a * b),
      1,
      seed,
    );
    return {
      kind: 'grid',
      name: 'grid',
      shape,
      values: Float64Array.from(draws, ([x]) => Math.floor(x * levels) / levels - 0.5),
    };
  });

test('series, images and volumes give the bars of the textbook reduction', () =>
  fc.assert(
    fc.asyncProperty(grids, async (grid) => {
      const expected = textbookCubical(grid);
      assertDiagram((await persistenceDiagrams([grid], { dimensions }))[0], expected, 0);
      assertDiagram((await persistenceDiagrams([grid]))[0], expected, 0);
      assertDiagram((await persistenceDiagrams([grid], { dimensions, threshold: 0.1 }))[0], cutAt(expected, 0.1), 0);
    }),
    { seed: 1, numRuns: 200 },
  ));

test('superlevel bars are those of the negated values, down to a threshold in the original units', () =>
  fc.assert(
    fc.asyncProperty(grids, async (grid) => {
      const [diagram] = await persistenceDiagrams([grid], { dimensions, superlevel: true, threshold: -0.2 });
      expect(diagram.filtration).toMatchObject({ superlevel: true, threshold: -0.2 });
      assertDiagram(diagram, cutAt(textbookCubical({ ...grid, values: grid.values.map((x) => -x) }), 0.2), 0);
    }),
    { seed: 2, numRuns: 40 },
  ));

test('a series pairs each valley with the peak that joins it to a deeper one, in dimension 0 by default', async () => {
  const [diagram] = await persistenceDiagrams([[3, 1, 4, 0, 5, 2, 6]]);
  expect(diagram.filtration).toEqual({ kind: 'sublevel' });
  expect(diagram.bars.map((bars) => bars.dimension)).toEqual([0]);
  assertDiagram(
    diagram,
    {
      0: [
        [1, 4],
        [2, 5],
        [0, Infinity],
      ],
    },
    0,
  );
});

test('values from the least to the largest float64 are ordered', async () => {
  const values = [-1.7e308, 1.7e308, 0, 1e-320, 0, 2e-320, 0, -1.6e308, -1.7e308];
  for (const series of [values, values.slice(2, 7)]) {
    const [diagram] = await persistenceDiagrams([series]);
    assertDiagram(diagram, textbookCubical({ shape: [series.length], values: series }), 0);
  }
});

test('a sliding window gives the diagram of the points that it picks', async () => {
  const series = Array.from({ length: 100 }, (_, t) => Math.sin(t / 4));
  const points = Array.from({ length: 44 }, (_, i) => [0, 4, 8, 12].map((lag) => series[2 * i + lag]));
  const [diagram] = await persistenceDiagrams([series], { window: 4, delay: 4, stride: 2 });
  expect(diagram.filtration).toEqual({ kind: 'rips', window: 4, delay: 4, stride: 2 });
  expect(diagram.bars).toEqual((await persistenceDiagrams([points]))[0].bars);
  expect(barsOf(diagram).filter(([birth, death]) => death - birth > 1)).toHaveLength(1);
});

test('a window over several channels joins whole rows', async () => {
  const rows = randomPoints(40, 2, 3);
  const points = rows.slice(0, -3).map((row, t) => [...row, ...rows[t + 3]]);
  const [windowed, direct] = [
    await persistenceDiagrams([rows], { window: 2, delay: 3 }),
    await persistenceDiagrams([points]),
  ];
  expect(windowed[0].bars).toEqual(direct[0].bars);
});

test.each([[[70, 80]], [[9, 10, 11]]])(
  'a grid of shape %j with many ties agrees with the textbook reduction',
  async (shape) => {
    const values = Float64Array.from(
      randomPoints(
        shape.reduce((a, b) => a * b),
        1,
        4,
      ),
      ([x]) => Math.floor(6 * x),
    );
    const grid = { kind: 'grid', name: 'grid', shape, values };
    assertDiagram((await persistenceDiagrams([grid], { dimensions }))[0], textbookCubical(grid), 0);
  },
);

const gridOf = (shape, valueAt) => ({
  kind: 'grid',
  name: 'grid',
  shape,
  values: new Float64Array(shape.reduce((a, b) => a * b)).map((_, index) => valueAt(index)),
});

/** Bars by union-find on all the pixels: of components through corners, and of holes through sides and the outside. */
function pixelBars({ shape: [rows, columns], values }) {
  const sweep = (sign, reach) => {
    const outside = values.length;
    const levelOf = (pixel) => (pixel === outside ? -Infinity : sign * values[pixel]);
    const parents = new Int32Array(outside + 1).fill(-1).fill(outside, outside);
    const rootOf = (pixel) => {
      let at = pixel;
      for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
      return at;
    };
    const bars = [];
    for (const pixel of [...values.keys()].sort((a, b) => levelOf(a) - levelOf(b) || 0)) {
      parents[pixel] = pixel;
      for (let step = 0; step < 9; step++) {
        const [down, right] = [Math.floor(step / 3) - 1, (step % 3) - 1];
        const [row, column] = [Math.floor(pixel / columns) + down, (pixel % columns) + right];
        const other = row >= 0 && row < rows && column >= 0 && column < columns ? row * columns + column : outside;
        if (Math.abs(down) + Math.abs(right) > reach || parents[other] < 0 || (sign > 0 && other === outside)) continue;
        const [a, b] = [rootOf(pixel), rootOf(other)];
        const [older, younger] = levelOf(a) < levelOf(b) ? [a, b] : [b, a];
        if (a !== b && levelOf(younger) < levelOf(pixel)) bars.push([values[younger], values[pixel]]);
        parents[younger] = older;
      }
    }
    return bars;
  };
  return [
    [...sweep(1, 2), [values.reduce((a, b) => Math.min(a, b)), Infinity]],
    sweep(-1, 1).map((bar) => bar.reverse()),
  ];
}

const sorted = (bars) => bars.map(String).sort();

test('union-find on all the pixels agrees with the textbook reduction', () => {
  const draws = randomPoints(13 * 17, 1, 5);
  const grid = gridOf([13, 17], (index) => Math.floor(5 * draws[index][0]));
  expect(pixelBars(grid).map(sorted)).toEqual(textbookCubical(grid).slice(0, 2).map(sorted));
});

const textures = {
  noise: (x) => x,
  binary: (x) => +(x < 0.55),
  masked: (x) => (x < 0.4 ? Infinity : Math.floor(9 * x)),
  'noisy rings': (x, row, column) => Math.round(9 * Math.cos(Math.hypot(row - 128, column - 120) / 9) + 2 * x) + 20,
  'a widening zigzag': (_, row, column) => (1 + row + column) * ((row + column) % 2 ? 1 : -1),
};

test.each([
  [257, 131],
  [140, 260],
  [2, 9000],
  [7000, 3],
])('an image of %i × %i, which takes several tiles, has the bars of its pixels', async (rows, columns) => {
  const draws = randomPoints(rows * columns, 1, rows);
  for (const [name, texture] of Object.entries(textures)) {
    const grid = gridOf([rows, columns], (i) => texture(draws[i][0], Math.floor(i / columns), i % columns));
    const expected = pixelBars(grid).map(sorted);
    for (const dimensions of [[0, 1], [0], [1]]) {
      const [diagram] = await persistenceDiagrams([grid], { dimensions });
      for (const dimension of dimensions) expect(sorted(barsOf(diagram, dimension)), name).toEqual(expected[dimension]);
    }
  }
});

test('a large volume has the bars of the image that it repeats, and the same bars along any axis', async () => {
  const draws = randomPoints(48 ** 3, 1, 6).map(([x]) => Math.floor(50 * x));
  const barsIn = async (grid) => {
    const [diagram] = await persistenceDiagrams([grid], { dimensions });
    return dimensions.map((dimension) => sorted(barsOf(diagram, dimension)));
  };
  const image = gridOf([200, 250], (i) => draws[i]);
  expect(await barsIn(gridOf([200, 2, 250], (i) => draws[250 * Math.floor(i / 500) + (i % 250)]))).toEqual([
    ...pixelBars(image).map(sorted),
    [],
  ]);
  const turned = (i) => draws[48 ** 2 * (i % 48) + Math.floor(i / 48)];
  expect(await barsIn(gridOf([48, 48, 48], turned))).toEqual(await barsIn(gridOf([48, 48, 48], (i) => draws[i])));
});
