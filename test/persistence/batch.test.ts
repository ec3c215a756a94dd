import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/compute/index.ts';
import { barsOf, InputError } from '../../src/index.ts';
import {
  filtrationOptions,
  orbits,
  persistenceDiagrams,
  supplyPointDistanceDevice,
} from '../../src/persistence/index.ts';
import { lowerTriangle, randomPoints } from './clouds.ts';

const square = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
const cloud = (count, dimension, seed = 1) => ({
  kind: 'points',
  name: 'cloud',
  dimension,
  coordinates: Float64Array.from(randomPoints(count * dimension, 1, seed).flat()),
});
const table = (size) => ({
  kind: 'distances',
  name: 'table',
  size,
  lower: cloud((size * (size - 1)) / 2, 1).coordinates,
});
const graph = (ends, lengths) => ({ kind: 'edges', name: 'graph', size: 3, ends: Int32Array.from(ends), lengths });
const molecule = (name, elements) => ({ ...cloud(elements.length, 3), name, elements });

describe('defaults and records', () => {
  test.each([
    ['points in the plane', square, {}, 'alpha'],
    ['points in space', cloud(5, 3), {}, 'alpha'],
    ['points on a line', cloud(5, 1), {}, 'rips'],
    ['points in four dimensions', cloud(5, 4), {}, 'rips'],
    ['Manhattan points', square, { pointMetric: 'manhattan' }, 'rips'],
    ['a matrix', table(4), {}, 'rips'],
    ['a series', [1, 0, 2], {}, 'sublevel'],
    ['short windows', [1, 0, 2, 5], { window: 2 }, 'alpha'],
    ['an image', { kind: 'grid', name: 'image', shape: [2, 2], values: new Float64Array(4) }, {}, 'cubical'],
    ['a volume', [square, square], {}, 'cubical'],
  ])('%s take the expected filtration', async (_, sample, options, kind) => {
    expect((await persistenceDiagrams([sample], options))[0].filtration.kind).toBe(kind);
  });

  test('settings at their defaults are not recorded, and plain lists are numbered', async () => {
    const options = { threshold: Infinity, pointMetric: 'euclidean', superlevel: false, minPersistence: 0 };
    const diagrams = await persistenceDiagrams([square, square], options);
    expect(diagrams.map(({ name, filtration }) => [name, filtration])).toStrictEqual([
      ['sample 1', { kind: 'alpha' }],
      ['sample 2', { kind: 'alpha' }],
    ]);
    expect(await persistenceDiagrams([])).toEqual([]);
  });

  test('a recorded filtration gives the same diagram again', async () => {
    const sample = molecule(
      'mixed',
      Array.from({ length: 60 }, (_, i) => ['C', 'H', 'Cl'][i % 3]),
    );
    const options = {
      pointMetric: 'chebyshev',
      threshold: 0.4,
      elements: ['cl', 'C'],
      subsample: 30,
      minPersistence: 0.01,
    };
    const diagrams = await persistenceDiagrams([sample], options);
    expect(diagrams[0].filtration).toStrictEqual({ ...options, kind: 'rips', elements: 'C Cl' });
    expect(await persistenceDiagrams([sample], filtrationOptions(diagrams[0].filtration))).toEqual(diagrams);
  });

  test('selecting elements keeps just those atoms, and warns of a molecule with none', async () => {
    const warnings = [];
    const samples = [molecule('ethyne', ['H', 'C', 'C', 'H']), molecule('water', ['O', 'H', 'H'])];
    const options = { elements: ['C'], dimensions: [0], filtration: 'rips', onWarning: (text) => warnings.push(text) };
    const [ethyne, water] = await persistenceDiagrams(samples, options);
    const [bond] = lowerTriangle([[...samples[0].coordinates.slice(3, 6)], [...samples[0].coordinates.slice(6, 9)]]);
    expect(barsOf(ethyne)).toEqual([
      [0, expect.closeTo(bond, 14)],
      [0, Infinity],
    ]);
    expect(barsOf(water)).toEqual([]);
    expect(warnings).toEqual(['no atom of C is in water; their diagrams are empty']);
  });

  test('the samples are left as they were', async () => {
    const samples = [cloud(30, 3), cloud(30, 5), table(20), graph([0, 1, 2, 1], Float64Array.of(2, 1))];
    const copies = structuredClone(samples);
    await persistenceDiagrams(samples, { dimensions: [0, 1] });
    expect(samples).toEqual(copies);
  });
});

test.each([
  [
    [
      [0, 0],
      [1, Number.NaN],
    ],
    {},
    'sample 1: coordinate 2 of point 2 is not a finite number',
  ],
  [
    [
      [0, 0],
      [1, '2'],
    ],
    {},
    'sample 1: coordinate 2 of point 2 is not a finite number',
  ],
  [[[0, 0], [1]], {}, 'sample 1: row 2 is not a list of 2 entries'],
  [[[1e308, 0]], {}, 'sample 1: coordinate 1 of point 1 is beyond 1e+300'],
  [[], {}, 'sample 1 has no points'],
  [null, {}, 'sample 1 is neither a sample nor a list of points'],
  [[1, Infinity], {}, 'sample 1: value 2 is not a finite number'],
  [{ ...cloud(2, 2), dimension: 3 }, {}, 'cloud: 4 coordinates do not make points of dimension 3'],
  [{ ...table(3), size: 4 }, {}, 'table: 4 points need 6 distances, not 3'],
  [{ ...table(3), lower: [1, 1, -1] }, {}, 'table: the distance between points 2 and 3 is -1'],
  [graph([0, 3], [1]), {}, 'graph: the edge from 0 to 3 is not among points 0 to 2'],
  [graph([0, 1, 1, 0], [1, 2]), {}, 'graph: the edge from 0 to 1 has lengths 1 and 2'],
  [graph([1, 1], [2]), {}, 'graph: the edge from 1 to 1 has length 2'],
  [graph([0, 1], [1]), { subsample: 2 }, 'graph is a list of edges, to which subsample does not apply'],
  [table(3), { filtration: 'alpha' }, 'table is a distance matrix, which takes the rips filtration'],
  [cloud(5, 4), { filtration: 'alpha' }, 'cloud has points in 4 dimensions'],
  [square, { filtration: 'sublevel' }, 'sample 1 is 4 × 2, and the sublevel filtration takes one row or column'],
  [square, { filtration: 'cech' }, 'filtration must be one of'],
  [square, { filtration: 'alpha', pointMetric: 'cosine' }, 'pointMetric does not apply to the alpha filtration'],
  [square, { pointMetric: 'cosine' }, 'sample 1: point 1 is the origin'],
  [square, { threshold: -1 }, 'threshold must be a finite number of at least 0'],
  [square, { threshold: Number.NaN }, 'threshold must be a finite number'],
  [square, { dimensions: [-1] }, 'a homology dimension must be a whole number'],
  [square, { elements: ['C'] }, 'sample 1 has no chemical symbols'],
  [square, { delay: 2 }, 'delay and stride belong to a sliding window'],
  [[1, 2, 3], { window: 2, delay: 3 }, 'sample 1 has 3 steps, and a window spans 4'],
  [molecule('water', ['O', 'H', 'H']), { elements: ['C', 'N'] }, 'no atom of C or N is in water'],
  [molecule('water', ['O', 'H', 'H']), { filtration: 'cubical' }, 'water is a molecule'],
])('bad input %# is refused by name', async (sample, options, message) => {
  const error = await persistenceDiagrams([sample], options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

describe('memory', () => {
  test.each([
    ['Rips', cloud(50_000, 4), {}, /^cloud: persistence needs 60 GB .* 4 GB; set a threshold, subsample/],
    ['Rips to a threshold', cloud(50_000, 4), { threshold: 0.6 }, /needs \d+ GB .* lower the threshold/],
    ['alpha', cloud(20_000, 3), { memoryLimit: 0.01 }, /needs 0.0\d+ GB .* subsample the points/],
    ['a volume', [square, square], { memoryLimit: 1e-6 }, /crop it/],
  ])(
    '%s that cannot fit is refused before any work, with an estimate and a remedy',
    async (_, sample, options, message) => {
      const onProgress = () => expect.unreachable('work began');
      await expect(
        persistenceDiagrams([square, sample].slice(options.memoryLimit ? 1 : 0), { ...options, onProgress }),
      ).rejects.toThrow(message);
    },
  );

  test('the remedies work', async () => {
    for (const remedy of [{ threshold: 0.02 }, { subsample: 50 }]) {
      const [diagram] = await persistenceDiagrams([cloud(50_000, 4)], { ...remedy, dimensions: [0, 1] });
      expect(barsOf(diagram, 0)).toHaveLength(remedy.subsample ?? 50_000);
    }
  });

  test('a high dimension is refused before the sweep if the data has no structure, and runs if it has', async () => {
    await expect(persistenceDiagrams([table(700)], { dimensions: [5], memoryLimit: 1 })).rejects.toThrow(
      /GB .* lower dimension/,
    );
    const [diagram] = await persistenceDiagrams([cloud(700, 1)], { dimensions: [5], memoryLimit: 1 });
    expect(barsOf(diagram)).toEqual([]);
  });

  test('a triangulation that outgrows its estimate is refused, not left to run out of memory', async () => {
    const skewLines = Array.from({ length: 4000 }, (_, i) => (i % 2 ? [i, 0, 0] : [0, i, 4000]));
    await expect(persistenceDiagrams([skewLines], { memoryLimit: 0.02 })).rejects.toThrow(/subsample the points/);
  });
});

describe('threads', () => {
  test('workers give the same diagrams, in the order of the samples', async () => {
    const samples = [...orbits({ count: 40, points: 200 }), cloud(450, 4), ...orbits({ count: 9, points: 30 })];
    const options = { dimensions: [0, 1, 2] };
    const together = await persistenceDiagrams(samples, { ...options, threads: 3 });
    for (const [index, sample] of samples.entries()) {
      expect(together[index]).toEqual((await persistenceDiagrams([sample], { ...options, threads: 1 }))[0]);
    }
  });

  test('one long computation reports rising progress up to its total', async () => {
    const reports = [];
    await persistenceDiagrams([cloud(2500, 4)], { onProgress: (progress) => reports.push(progress) });
    const done = reports.map((progress) => progress.done);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(done.some((share) => share > 0 && share < 1)).toBe(true);
    expect(reports.at(-1)).toEqual({ stage: 'diagrams', done: 1, total: 1 });
  });

  test.each([
    ['looks long', () => cloud(4000, 4)],
    ['looks short but is not', () => table(1250)],
  ])('a computation that %s is cancelled by a timer before it ends', async (_, make) => {
    const controller = new AbortController();
    let done = 0;
    const onProgress = (progress) => {
      done = progress.done;
      if (done > 0) setTimeout(() => controller.abort(new Error('stop')));
    };
    await expect(persistenceDiagrams([make()], { signal: controller.signal, onProgress })).rejects.toThrow('stop');
    expect(done).toBeLessThan(1);
  });
});

describe('a supplied device for point distances', () => {
  const samples = [cloud(40, 5, 1), cloud(30, 5, 2)];
  const exactly = ({ size, dimension, coordinates }) =>
    Float32Array.from(
      lowerTriangle(
        Array.from({ length: size }, (_, i) => [...coordinates.subarray(i * dimension, (i + 1) * dimension)]),
      ),
    );

  async function run(backend, measure) {
    const [engine, warnings] = [new Engine(), []];
    let calls = 0;
    supplyPointDistanceDevice(engine, { name: 'mock', distances: (clouds) => ++calls && clouds.map(measure) });
    const diagrams = await persistenceDiagrams(samples, { engine, backend, onWarning: (text) => warnings.push(text) });
    await engine.close();
    expect(diagrams).toEqual(await persistenceDiagrams(samples, { backend: 'cpu' }));
    return { calls, warnings };
  }

  test('takes a batch in one call on the gpu backend, and none on auto when the job is small', async () => {
    expect(await run('gpu', exactly)).toEqual({ calls: 1, warnings: [] });
    expect(await run('auto', exactly)).toEqual({ calls: 0, warnings: [] });
  });

  test.each([
    ['too small', (points) => exactly(points).fill(0)],
    ['too large', (points) => exactly(points).map((x) => x * 1.001)],
    ['not numbers', (points) => exactly(points).fill(Number.NaN)],
    ['cut short', (points) => exactly(points).slice(0, 50)],
    ['an error', () => expect.unreachable('context lost')],
  ])('is replaced by the CPU, with one warning, if its results are %s', async (_, measure) => {
    expect((await run('gpu', measure)).warnings).toEqual([expect.stringMatching(/^point distances failed on mock/)]);
  });
});
