// Values at the ends of float64, and caps, must not cost the ordinary bars beside them.
import { describe, expect, test } from 'vitest';
import {
  barsOf,
  diagramsOf,
  distance,
  gramMatrix,
  KERNELS,
  persistenceDiagrams,
  persistenceImages,
} from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';

// biome-ignore format: one point a pair
const square = [[0, 0], [1, 0], [1, 1], [0, 1]];

describe.each([
  ['alpha', 0.5],
  ['rips', 1],
])('%s', (filtration, unit) => {
  test.each([1e20, 1e31, 9.97e36, 1e50, 1e200, 1e300])('keeps a square beside a point at %d', async (far) => {
    const cloud = [...square.map(([x, y]) => [x + 0.1, y - 0.3]), [far, 0]];
    const [diagram] = await persistenceDiagrams([cloud], { filtration, dimensions: [0, 1] });
    assertAllClose(barsOf(diagram, 1).flat(), [unit, unit * Math.SQRT2]);
    const deaths = Float64Array.from(barsOf(diagram, 0), ([, death]) => death).sort();
    assertAllClose(deaths, [unit, unit, unit, unit * far, Infinity]);
  });

  test('keeps squares nested at three scales', async () => {
    const sizes = [1e-60, 1, 1e60];
    const cloud = sizes.flatMap((size) =>
      square.slice(size === sizes[0] ? 0 : 1).map(([x, y]) => [x * size, y * size]),
    );
    const [diagram] = await persistenceDiagrams([cloud], { filtration });
    const births = Float64Array.from(barsOf(diagram), ([birth]) => birth).sort();
    assertAllClose(
      births,
      sizes.map((size) => unit * size),
    );
  });
});

test('a cell of an image at infinity never enters', async () => {
  const image = (centre, sign = 1) => [
    [sign, sign, sign],
    [sign, centre, sign],
    [sign, sign, sign],
  ];
  const loops = async (input, options) =>
    barsOf((await persistenceDiagrams([input], { filtration: 'cubical', ...options }))[0]);
  expect(await loops(image(Infinity))).toEqual([[1, Infinity]]);
  expect(await loops(image(Infinity), { threshold: 4 })).toEqual([[1, 4]]);
  expect(await loops(image(-Infinity), { superlevel: true })).toEqual([[-1, Infinity]]);
  expect(await loops([image(1), image(Infinity), image(1)], { dimensions: [2] })).toEqual([[1, Infinity]]);
  expect(
    (
      await loops(
        [
          [1, Infinity, 2],
          [3, Infinity, 4],
        ],
        { dimensions: [0] },
      )
    ).sort(),
  ).toEqual([
    [1, Infinity],
    [2, Infinity],
  ]);
  await expect(loops(image(-Infinity))).rejects.toThrow('value 5 is not a finite number');
});

test("a cap on superlevel bars is in the data's own units, as the threshold is", async () => {
  const options = { filtration: 'sublevel', superlevel: true };
  const [capped] = await diagramsOf([[9, 4, 7, 2]], { ...options, essential: 2 });
  expect(barsOf(capped).sort()).toEqual([
    [-7, -4],
    [-9, -2],
  ]);
  const [whole] = await diagramsOf([[9, 4, 7, 2]], options);
  expect(distance(whole, capped, { essential: 2 })).toBe(0);
  await expect(diagramsOf([whole], { essential: 10 })).rejects.toThrow('(9, -Infinity) cannot be capped at 10');
});

const pairEnding = (death) => [
  [
    [0, death],
    [1, 2],
  ],
  [
    [0.5, death],
    [1, 3],
  ],
];

test.each(KERNELS)('%s takes the largest float64 or float32 for infinity', async (kernel) => {
  const { values } = await gramMatrix(pairEnding(Infinity), { kernel });
  for (const death of [Number.MAX_VALUE, 1.79769e308, 3.4028234663852886e38, 3.40282e38]) {
    expect((await gramMatrix(pairEnding(death), { kernel })).values).toEqual(values);
  }
});

test('a kernel that would lose the other bars beside a huge one names it', async () => {
  for (const [kernel, death] of [
    ['image', 1e30],
    ['landscape', 1e20],
    ['scale-space', 1e200],
    ['fisher', 1e200],
  ]) {
    await expect(gramMatrix(pairEnding(death), { kernel })).rejects.toThrow(`diagram 1: the bar (0, ${death})`);
  }
  expect(() => persistenceImages(pairEnding(1e30))).toThrow('write inf');
});

test.each([
  [[1, 1], 'two lists of bars in homology dimension 1'],
  [[null, null], 'each needs its homology dimension'],
  [[0, null], 'each needs its homology dimension'],
])('lists of bars in dimensions %j are refused, not lost', (dimensions, message) => {
  const diagram = {
    name: 'd',
    bars: dimensions.map((dimension, k) => ({ dimension, points: Float64Array.of(0, k + 1) })),
  };
  expect(() => distance(diagram, [[0, 1]])).toThrow(message);
});
