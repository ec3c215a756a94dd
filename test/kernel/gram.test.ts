import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { cutBlock } from '../../src/compute/tiles.ts';
import {
  distanceMatrix,
  Engine,
  gramMatrix,
  indefiniteness,
  KERNELS,
  kernelValue,
  persistenceImages,
  persistenceLandscapes,
  prepareKernel,
  supplyScaleSpaceDevice,
} from '../../src/index.ts';
import { kernelSettingsSchema } from '../../src/kernel/schema.ts';
import { assertAllClose, assertClose } from '../support/numbers.ts';
import reference from './fixtures/kernels.json';
import { randomDiagrams, scaleSpaceByDefinition } from './support.ts';

test.each(reference.kernels)('$options.kernel agrees with GUDHI', async ({ options, gram }) => {
  assertAllClose((await gramMatrix(reference.diagrams, options)).values, gram.flat());
});

test('images and landscapes agree with GUDHI', () => {
  const { diagrams, images, landscapes } = reference;
  assertAllClose(persistenceImages(diagrams, images.options).values, images.values.flat());
  assertAllClose(persistenceLandscapes(diagrams, landscapes.options).values, landscapes.values.flat());
});

test('the sliced kernel is the exponential of the sliced distance', async () => {
  const { values } = await distanceMatrix(reference.diagrams, { metric: 'sliced', directions: 7 });
  const gram = await gramMatrix(reference.diagrams, { kernel: 'sliced', directions: 7, bandwidth: 3 });
  assertAllClose(
    gram.values,
    [...values].map((distance) => Math.exp(-distance / 3)),
  );
});

describe.each(KERNELS)('%s', (kernel) => {
  const diagrams = randomDiagrams([5, 0, 60, 60, 12, 0, 90]);

  test('a pair, a cross matrix and the Gram matrix give the same numbers from stored settings', async () => {
    const gram = await gramMatrix(diagrams, { kernel });
    const settings = v.parse(kernelSettingsSchema, JSON.parse(JSON.stringify(gram.settings)));
    const cross = await gramMatrix(diagrams.slice(3), { ...settings, against: diagrams.slice(0, 5) });
    expect(gram.values.every(Number.isFinite)).toBe(true);
    expect(cross.values).toEqual(cutBlock(gram, { row: 3, column: 0, rows: 4, columns: 5 }).values);
    expect(await kernelValue(diagrams[6], diagrams[2], settings)).toBe(gram.values[2 * 7 + 6]);
  });

  test('a cross matrix takes its defaults from the columns alone', async () => {
    const far = randomDiagrams([7], 2, (birth, length) => [birth * 9, birth * 9 + length * 9]);
    const cross = await gramMatrix(far, { kernel, against: diagrams });
    expect(cross.settings).toEqual((await gramMatrix(diagrams, { kernel })).settings);
  });

  test('the default bandwidth follows the scale of the data', async () => {
    const normalised = async (scale) => {
      const scaled = randomDiagrams([9, 12, 10], 3, (b, p) => [b * scale, (b + p) * scale]);
      const { values } = await gramMatrix(scaled, { kernel });
      return values.map((value) => value / values[0]);
    };
    const plain = await normalised(1);
    expect(plain[1]).toBeGreaterThan(0.05);
    assertAllClose(await normalised(1e-12), plain, 1e-8);
  });

  test('diagrams that are all empty, or none at all, are no fault', async () => {
    const value = kernel === 'scale-space' || kernel === 'weighted-gaussian' ? 0 : 1;
    expect([...(await gramMatrix([[], []], { kernel })).values]).toEqual([value, value, value, value]);
    expect((await gramMatrix([], { kernel })).rows).toBe(0);
  });

  test('a family gives what separate calls give', async () => {
    const family = await prepareKernel(diagrams, { kernel });
    const bandwidth = family.range.typical / 3;
    expect((await family.gram(bandwidth)).values).toEqual((await gramMatrix(diagrams, { kernel, bandwidth })).values);
  });
});

test.each([
  { kernel: 'scale-space', bandwidth: 0.05 },
  { kernel: 'weighted-gaussian', bandwidth: 0.3, weightScale: 0.5 },
  { kernel: 'fisher', bandwidth: 1, smoothing: 0.3 },
])('in $kernel an essential bar is the limit of long ones', async (options) => {
  const diagrams = randomDiagrams([4, 6, 0]).map((pairs, i) => [...pairs, [i / 4, Infinity]]);
  const capped = await gramMatrix(diagrams, { ...options, essential: 1e4 });
  assertAllClose((await gramMatrix(diagrams, options)).values, capped.values, 1e-9);
});

test('an essential bar shows in an image and a landscape', () => {
  const diagrams = [
    [[0, 1]],
    [
      [0, 1],
      [0.5, Infinity],
    ],
  ];
  const landscapes = persistenceLandscapes(diagrams, { resolution: 3, levels: 1 });
  expect([...landscapes.values]).toEqual([0, 0.5, 0, 0, 0.5, 0.5]);
  const capped = [
    diagrams[0],
    [
      [0, 1],
      [0.5, 1.5],
    ],
  ];
  expect(persistenceImages(diagrams).values).toEqual(persistenceImages(capped).values);
});

test('points of different dimensions never meet', async () => {
  const [a, b, c, d] = randomDiagrams([3, 4, 5, 6]);
  const layered = (...layers) => ({
    name: 'layered',
    bars: layers.map((pairs, dimension) => ({ dimension, points: Float64Array.from(pairs.flat()) })),
  });
  const options = { kernel: 'scale-space', bandwidth: 0.1 };
  const separate = (await kernelValue(a, c, options)) + (await kernelValue(b, d, options));
  assertClose(await kernelValue(layered(a, b), layered(c, d), options), separate, 1e-14);
});

test('scale-space on the CPU is within 1e-10 of its definition at any size, spread and bandwidth', async () => {
  const power = (least, most) => fc.integer({ min: least, max: most }).map((exponent) => 10 ** (exponent / 2));
  const sizes = fc.array(fc.constantFrom(1, 8, 70, 150), { minLength: 2, maxLength: 3 });
  const offset = fc.constantFrom(0, 100, 1e6);
  const property = fc.asyncProperty(
    sizes,
    power(-9, 8),
    power(-16, 1),
    offset,
    fc.nat(999),
    async (counts, sigma, longest, start, seed) => {
      const diagrams = randomDiagrams(counts, seed, (b, p) => [start + b, start + b + longest * p ** 4]);
      const { values } = await gramMatrix(diagrams, { kernel: 'scale-space', bandwidth: sigma });
      const expected = scaleSpaceByDefinition(diagrams, diagrams, sigma);
      assertAllClose(
        values,
        expected.map((value, i) => (value < 1e-280 && values[i] < 1e-280 ? values[i] : value)),
        1e-10,
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([0.003, 0.05, 1, 100])('weighted-gaussian is within 1e-10 of its definition at width %d', async (width) => {
  const diagrams = randomDiagrams([3, 120, 140], 6, (b, p) => [b, b + p ** 4]);
  const weight = ([b, d]) => Math.atan(((d - b) / 0.1) ** 5);
  const term = (x, y) =>
    weight(x) * weight(y) * Math.exp(-((x[0] - y[0]) ** 2 + (x[1] - y[1]) ** 2) / (2 * width ** 2));
  const expected = diagrams.flatMap((a) =>
    diagrams.map((b) => a.flatMap((x) => b.map((y) => term(x, y))).reduce((s, t) => s + t)),
  );
  const gram = await gramMatrix(diagrams, { kernel: 'weighted-gaussian', bandwidth: width, weightScale: 0.1 });
  assertAllClose(gram.values, expected, 1e-10);
});

test('scale-space stays accurate as two crowded diagrams move apart', async () => {
  const [cluster] = randomDiagrams([200], 4, (b, p) => [b, 30 + p]);
  const moved = Array.from({ length: 40 }, (_, i) => cluster.map(([b, d]) => [b + i / 4, d + i / 8]));
  const gram = await gramMatrix([cluster], { kernel: 'scale-space', bandwidth: 1 / 8, against: moved });
  assertAllClose(gram.values, scaleSpaceByDefinition([cluster], moved, 1 / 8), 1e-10);
});

test.each(['scale-space', 'fisher'])('%s gives the same bits on one thread and on workers', async (kernel) => {
  const diagrams = randomDiagrams(Array(260).fill(20));
  const [one, three] = await Promise.all([1, 3].map((threads) => gramMatrix(diagrams, { kernel, threads })));
  assertAllClose(three.values, one.values, 0);
});

test('the positive definite kernels have no negative spectrum, and the Gaussian has one', async () => {
  const diagrams = randomDiagrams(Array.from({ length: 60 }, (_, i) => 1 + (i % 4)));
  const share = async (kernel) => indefiniteness(await gramMatrix(diagrams, { kernel })).negativeShare;
  for (const kernel of ['scale-space', 'weighted-gaussian', 'image', 'landscape']) expect(await share(kernel)).toBe(0);
  expect(await share('gaussian')).toBeGreaterThan(1e-3);
});

test('given distances are used with their own settings, and must fit', async () => {
  const distances = await distanceMatrix(reference.diagrams, { order: 1 });
  const gram = await gramMatrix(reference.diagrams, { kernel: 'laplacian', bandwidth: 2, distances });
  expect(gram.settings.order).toBe(1);
  assertClose(gram.values[1], Math.exp(-distances.values[1] / 2));
  await expect(gramMatrix(reference.diagrams, { kernel: 'laplacian', order: 2, distances })).rejects.toThrow(
    /order 1, not 2/,
  );
  await expect(gramMatrix([[]], { kernel: 'laplacian', distances })).rejects.toThrow(/5 × 5.*1 × 1/);
  await expect(gramMatrix(reference.diagrams, { kernel: 'sliced', distances })).rejects.toThrow(/needs sliced/);
});

test('when a device fails, the CPU takes over and says so', async () => {
  const engine = new Engine();
  supplyScaleSpaceDevice(engine, { name: 'broken', sums: () => Promise.reject(new Error('context lost')) });
  const warnings = [];
  const { options, gram } = reference.kernels[2];
  const result = await gramMatrix(reference.diagrams, {
    ...options,
    engine,
    backend: 'gpu',
    onWarning: (text) => warnings.push(text),
  });
  assertAllClose(result.values, gram.flat());
  expect(result.stats.backend).toBe('cpu');
  expect(warnings).toEqual([expect.stringContaining('context lost')]);
});

test.each([
  [{ kernel: 'gauss' }, /kernel must be one of/],
  [{ kernel: 'fisher', smoothing: 0 }, /smoothing must be/],
  [{ kernel: 'image', resolution: 1 }, /resolution must be/],
  [{ kernel: 'image', resolution: 1e5 }, /lower the resolution/],
  [{ kernel: 'landscape', ranges: [[2, 1]] }, /ranges must hold/],
  [{ kernel: 'scale-space', bandwidth: -1 }, /bandwidth must be/],
  [{ kernel: 'gaussian', repair: 'square' }, /repair must be one of/],
])('%o is refused', (options, message) => expect(gramMatrix([[[0, 1]]], options)).rejects.toThrow(message));
