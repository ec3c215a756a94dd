// The driver of pairwise jobs, with a stand-in for the GPU.
import { expect, test } from 'vitest';
import { withContext } from '../../src/compute/context.ts';
import { GpuError } from '../../src/compute/gpu.ts';
import { runPairwise } from '../../src/compute/pairwise.ts';
import { pairsIn } from '../../src/compute/tiles.ts';

const SHAPES = [
  { rows: 150, columns: 150, symmetric: true },
  { rows: 3, columns: 700, symmetric: false },
];
const entry = (i, j) => 1 + i * j + i + j;

/** An answer is the error that it adds to every entry. The task notices one of 2. */
const taskFor = (shape) => ({
  name: 'stand-in',
  prepare:
    () =>
    ({ tile, answer }) => ({
      values: Float64Array.from({ length: tile.rows * tile.columns }, (_, k) => {
        return entry(tile.row + Math.floor(k / tile.columns), tile.column + (k % tile.columns)) + (answer?.error ?? 0);
      }),
      provedFromGpu: answer ? pairsIn(shape, tile, true) : 0,
      fault: answer?.error === 2 ? 'wrong' : undefined,
    }),
});

async function run(shape, backend, solve, options = {}, task = taskFor(shape)) {
  const warnings = [];
  const progress = [];
  const gpu = { name: 'stand-in', load: ({ rows, columns }) => (rows * columns) / 400, movable: () => [], solve };
  const compute = {
    backend,
    threads: 1,
    onWarning: (text) => warnings.push(text),
    onProgress: ({ done }) => progress.push(done),
  };
  const { matrix, stats } = await withContext({ ...compute, ...options }, (context) =>
    runPairwise(context, {
      stage: 'test',
      shape,
      withDiagonal: true,
      task,
      cost: { each: Array(shape.rows + shape.columns).fill(1e-4) },
      openAccelerator: async () => gpu,
    }),
  );
  expect([...matrix.values]).toEqual(
    [...matrix.values.keys()].map((k) => entry(Math.floor(k / shape.columns), k % shape.columns)),
  );
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(stats.pairs);
  return { stats, warnings };
}

const answering = (errorOfBatch) => {
  let batch = 0;
  return async (tiles) => {
    const error = errorOfBatch(batch++);
    await new Promise(setImmediate);
    return tiles.map(() => ({ error }));
  };
};

test.each(SHAPES)('the threads and the GPU share a job of shape %j', async (shape) => {
  const { stats } = await run(
    shape,
    'auto',
    answering(() => 0),
  );
  expect(stats).toMatchObject({ backend: 'gpu', adapter: 'stand-in' });
  expect(Math.min(stats.provedFromGpu, stats.solvedOnCpu)).toBeGreaterThan(0);
  expect(
    (
      await run(
        shape,
        'gpu',
        answering(() => 0),
      )
    ).stats.solvedOnCpu,
  ).toBe(0);
});

test.each(SHAPES)('the threads take over from a GPU that never answers, and get the credit: %j', async (shape) => {
  const { stats, warnings } = await run(shape, 'auto', () => new Promise(() => {}));
  expect(stats).toMatchObject({ backend: 'cpu', adapter: null });
  expect(warnings).toEqual([]);
});

test.each(SHAPES)('one failed audit replaces every entry that the GPU gave: %j', async (shape) => {
  const { stats, warnings } = await run(
    shape,
    'gpu',
    answering((batch) => (batch < 4 ? 1 : 2)),
  );
  expect(stats).toMatchObject({ backend: 'cpu', failedAudit: true, provedFromGpu: 0 });
  expect(warnings).toHaveLength(1);
});

test('batches that the GPU gives back are solved later', async () => {
  let calls = 0;
  const { stats } = await run(SHAPES[0], 'gpu', async (tiles) => (calls++ % 2 ? tiles.map(() => ({})) : undefined));
  expect(stats.solvedOnCpu).toBe(0);
});

test('a fault of the device is reported once, and any other error ends the job', async () => {
  const { warnings } = await run(SHAPES[0], 'gpu', () => Promise.reject(new GpuError('lost')));
  expect(warnings).toEqual(['the GPU failed (lost); the job goes on, on the CPU']);
  await expect(run(SHAPES[0], 'gpu', () => Promise.reject(new TypeError('a bug')))).rejects.toThrow('a bug');
});

test('a signal ends a job that is waiting for the GPU', async () => {
  const controller = new AbortController();
  const stalled = () => new Promise(() => controller.abort());
  await expect(run(SHAPES[0], 'gpu', stalled, { signal: controller.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });
});

test.each(SHAPES)('what a GPU tile leaves is shared out in chunks: %j', async (shape) => {
  const sizes = [];
  const task = {
    prepare: () => (work) => {
      const { values } = taskFor(shape).prepare()({ tile: work.tile });
      if (!work.answer) {
        sizes.push(work.known.length);
        return { values: work.known.map((value, k) => (Number.isNaN(value) ? values[k] : value)) };
      }
      return { values: values.map((value) => (value % 3 === 0 ? Number.NaN : value)), isPartial: true };
    },
  };
  await run(
    shape,
    'gpu',
    answering(() => 0),
    {},
    task,
  );
  expect(sizes.length).toBeGreaterThan(10);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(150);
});
