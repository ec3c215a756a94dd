import { randomLcg } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { distance, distanceMatrix, nearestDiagrams } from '../../src/index.ts';
import cases from '../cases/distances.json';
import { assertAllClose, reviveInfinities } from '../support/numbers.ts';
import { SHAPES, shapedDiagrams } from './shapes.ts';

const mixed = SHAPES.flatMap((shape) => shapedDiagrams(shape, [0, 1, 7, 7, 20, 60]));
const pairwise = (rows, columns, options) => rows.flatMap((a) => columns.map((b) => distance(a, b, options)));

describe('distance matrices', () => {
  test.each([{}, { order: 1, ground: Infinity }, { metric: 'bottleneck' }, { metric: 'sliced', directions: 5 }])(
    'with %j each entry is the distance of its pair, bit for bit',
    async (options) => {
      const { values, stats } = await distanceMatrix(mixed, options);
      expect([...values]).toEqual(pairwise(mixed, mixed, options));
      expect(stats).toMatchObject({ pairs: 630, solvedOnCpu: 630, backend: 'cpu', adapter: null });
      const cross = await distanceMatrix(mixed.slice(0, 5), { ...options, against: mixed.slice(9) });
      expect([...cross.values]).toEqual(pairwise(mixed.slice(0, 5), mixed.slice(9), options));
    },
  );

  test('the awkward cases have their known answers', async () => {
    for (const { name, a, b, order, ground, expected } of reviveInfinities(cases)) {
      const { values } = await distanceMatrix([a, b], { order, ground, backend: 'cpu' });
      assertAllClose(values, [0, expected, expected, 0], 1e-9, name);
    }
  });

  test('threads change nothing, and blocks and progress cover every pair', async () => {
    const diagrams = shapedDiagrams('near the diagonal', Array(220).fill(30));
    const alone = await distanceMatrix(diagrams, { threads: 1, backend: 'cpu' });
    const fromBlocks = new Float64Array(220 * 220);
    let progress = null;
    const shared = await distanceMatrix(diagrams, {
      threads: 3,
      backend: 'cpu',
      onProgress: (latest) => {
        progress = latest;
      },
      onBlock({ row, column, columns, values }) {
        for (const [k, value] of values.entries()) {
          const [i, j] = [row + Math.floor(k / columns), column + (k % columns)];
          fromBlocks[i * 220 + j] = value;
          fromBlocks[j * 220 + i] = value;
        }
      },
    });
    assertAllClose(shared.values, alone.values, 0);
    assertAllClose(fromBlocks, alone.values, 0);
    expect(progress).toEqual({ stage: 'distances', done: 24_090, total: 24_090 });
  });

  test('no diagrams and one diagram make matrices too', async () => {
    expect(await distanceMatrix([])).toMatchObject({ rows: 0, columns: 0, stats: { pairs: 0 } });
    expect([...(await distanceMatrix([[[0, Infinity]]])).values]).toEqual([0]);
    expect(await distanceMatrix([[]], { against: [] })).toMatchObject({ rows: 1, columns: 0 });
  });

  test('a signal cancels the job', async () => {
    const controller = new AbortController();
    const diagrams = shapedDiagrams('uniform', Array(400).fill(40));
    const job = distanceMatrix(diagrams, { signal: controller.signal, onProgress: () => controller.abort() });
    await expect(job).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('a matrix too large to hold is refused', async () => {
    await expect(distanceMatrix(Array(30_000).fill([]))).rejects.toThrow('30000 × 30000 matrix needs 7.2 GB');
  });

  test('diagrams of different filtrations are refused', async () => {
    const made = (name, filtration) => ({ name, filtration, bars: [{ dimension: 1, points: new Float64Array() }] });
    await expect(
      distanceMatrix([made('a', { kind: 'rips' })], { against: [made('b', { kind: 'rips', threshold: 2 })] }),
    ).rejects.toThrow('a is rips and b is rips (threshold 2)');
  });
});

describe('nearest diagrams', () => {
  const queries = [...shapedDiagrams('uniform', [0, 7, 20], 5), mixed[3], [[0, Infinity]]];

  test.each([{}, { order: 1, ground: 1 }, { order: 3.5 }, { metric: 'bottleneck' }, { metric: 'sliced' }])(
    'with %j are the smallest entries of the full matrix',
    async (options) => {
      const { neighbours } = await nearestDiagrams(queries, mixed, { ...options, k: 4 });
      const expected = queries.map((query) =>
        mixed
          .map((other, index) => ({ index, name: `diagram ${index + 1}`, distance: distance(query, other, options) }))
          .sort((p, q) => p.distance - q.distance || p.index - q.index)
          .slice(0, 4),
      );
      expect(neighbours).toEqual(expected);
    },
  );

  test('leave out the query itself when there are no other candidates, and skip most pairs', async () => {
    const diagrams = Array.from({ length: 50 }, (_, i) => [[0, 100 + i * i]]);
    const { neighbours, pairs, solved } = await nearestDiagrams(diagrams);
    expect(neighbours.map(([{ index }]) => index)).toEqual(diagrams.map((_, i) => Math.abs(i - 1)));
    expect(pairs).toBe(50 * 49);
    expect(solved).toBeLessThan(pairs / 10);
  });
});

test('options that are unknown are refused by name', async () => {
  await expect(distanceMatrix([], { dimension: 1 })).rejects.toThrow('did you mean "dimensions"?');
  await expect(nearestDiagrams([], [], { against: [] })).rejects.toThrow('no option "against"');
});

describe('a pair that takes far longer than its size suggests', () => {
  const random = randomLcg(1);
  const slow = [
    Array.from({ length: 20_000 }, () => [0, 4 + random()]),
    Array.from({ length: 20_000 }, () => [random(), 5]),
  ];

  test.each([
    ['matrix', (options) => distanceMatrix(slow, options)],
    ['search for neighbours', (options) => nearestDiagrams([slow[0]], [slow[1]], options)],
  ])('leaves the calling thread to its timers, so a %s can be cancelled', async (_, job) => {
    await expect(job({ backend: 'cpu', signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });
});
