import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseGpu, withContext } from '../../src/compute/context.ts';
import { Job } from '../../src/compute/job.ts';
import { WorkerPool } from '../../src/compute/pool.ts';
import { serveTasks } from '../../src/compute/task.ts';
import { tiles } from '../../src/compute/tiles.ts';
import { InputError } from '../../src/index.ts';

const scaling = {
  name: 'scaling',
  prepare: (factor) => (value) => {
    if (value < 0) throw new InputError(`${value} is negative`);
    return factor * value;
  },
};

/** A context whose workers live on this thread, behind cloned and delayed messages. */
function contextWithFakeWorkers(threads, signal, task = scaling) {
  const workers = [];
  const pool = new WorkerPool(() => {
    const worker = { stopped: false, chunks: 0, listeners: {} };
    const port = (own, other) => ({
      send(message) {
        if (message.type === 'run') worker.chunks++;
        setImmediate(() => worker.stopped || worker.listeners[other](structuredClone(message)));
      },
      onMessage: (listener) => Object.assign(worker.listeners, { [own]: listener }),
    });
    workers.push(worker);
    serveTasks(async () => task, port('worker', 'pool'));
    return {
      ...port('pool', 'worker'),
      onFailure: (listener) => Object.assign(worker, { crash: listener }),
      setBusy() {},
      terminate: () => Object.assign(worker, { stopped: true }),
    };
  });
  return { workers, context: { threads, signal, engine: { pool } } };
}

const SHORT_CHUNKS = { seconds: 10, longestChunkSeconds: 0.01 };
const LONG_CHUNKS = { seconds: 10, longestChunkSeconds: 1 };

test.each([
  ['a small job starts no worker', { seconds: 0.03, longestChunkSeconds: 0.01 }, 0],
  ['short chunks use the calling thread as one of the threads', SHORT_CHUNKS, 3],
  ['long chunks leave the calling thread free', LONG_CHUNKS, 4],
  ['one long chunk needs one worker', { seconds: 5, longestChunkSeconds: 5 }, 1],
])('%s', async (_, cost, expectedWorkers) => {
  const { workers, context } = contextWithFakeWorkers(4);
  const values = Array.from({ length: 40 }, (_, i) => i);
  for (const factor of [2, 3]) {
    const job = new Job(context, scaling, factor, cost);
    expect(await Promise.all(values.map((value) => job.run(value)))).toEqual(values.map((value) => factor * value));
    job.close();
  }
  expect(workers.filter((worker) => worker.chunks > 0)).toHaveLength(expectedWorkers);
  expect(workers).toHaveLength(expectedWorkers);
});

test('a worker prepares a task only once its code has loaded', async () => {
  let loaded = 0;
  const load = async (factor) => {
    loaded = await new Promise((resolve) => setTimeout(resolve, 5, factor));
  };
  const task = { name: 'late', load, prepare: () => scaling.prepare(loaded) };
  const { context } = contextWithFakeWorkers(1, undefined, task);
  for (const factor of [2, 3]) {
    const job = new Job(context, task, factor, LONG_CHUNKS);
    expect(await job.run(7)).toBe(7 * factor);
    job.close();
  }
});

test('a chunk that overruns its estimate sends all that wait to workers', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const prepare = () => (value, tick) => {
    now += 1000;
    tick(0.5);
    return -value;
  };
  const task = { name: 'slow', prepare };
  const { workers, context } = contextWithFakeWorkers(3, undefined, task);
  const job = new Job(context, task, 0, { seconds: 0.01, longestChunkSeconds: 0.002 });
  expect(workers).toHaveLength(0);
  expect(await Promise.all([1, 2, 3, 4, 5].map((value) => job.run(value)))).toEqual([-1, -2, -3, -4, -5]);
  expect(workers).toHaveLength(3);
});

test('a chunk that is on course to end soon stays on the calling thread', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const prepare = () => (value, tick) => {
    clock.mockReturnValue(500);
    tick(0.9);
    return -value;
  };
  const { workers, context } = contextWithFakeWorkers(2);
  expect(
    await new Job(context, { name: 'late', prepare }, 0, { seconds: 0.01, longestChunkSeconds: 0.01 }).run(1),
  ).toBe(-1);
  expect(workers).toHaveLength(0);
});

test('an input error keeps its class on its way out of a worker', async () => {
  const { context } = contextWithFakeWorkers(2);
  await expect(new Job(context, scaling, 1, LONG_CHUNKS).run(-1)).rejects.toStrictEqual(
    new InputError('-1 is negative'),
  );
});

test('a crash or a signal rejects the outstanding chunks and stops the workers', async () => {
  for (const stop of [(workers) => workers[0].crash(new Error('gone')), (_, abort) => abort(new Error('gone'))]) {
    const controller = new AbortController();
    const { workers, context } = contextWithFakeWorkers(2, controller.signal);
    const job = new Job(context, scaling, 1, LONG_CHUNKS);
    const outstanding = job.run(1);
    stop(workers, (reason) => controller.abort(reason));
    await expect(outstanding).rejects.toThrow('gone');
    await expect(job.run(2)).rejects.toThrow('gone');
    expect(workers.map((worker) => worker.stopped)).toEqual([true, true]);
  }
});

test.each([
  ['auto', { software: false }, 100, true],
  ['auto', { software: false }, 0.1, false],
  ['auto', { software: true }, 100, false],
  ['gpu', { software: true }, 0, true],
  ['cpu', { software: false }, 100, false],
])('backend %s with adapter %j and %d s of work takes the GPU: %s', async (backend, info, seconds, taken) => {
  const engine = { slot: () => ({ outran: 2, describe: async () => info, open: async () => ({ info }) }) };
  const gpu = await withContext({ backend, engine, threads: 2 }, (context) => chooseGpu(context, seconds));
  expect(gpu !== undefined).toBe(taken);
});

test('the gpu backend fails where there is no adapter', async () => {
  const engine = { slot: () => ({ open: async () => 'no driver offers one' }) };
  await expect(withContext({ backend: 'gpu', engine }, (context) => chooseGpu(context, 0))).rejects.toThrow(
    'the gpu backend was asked for, but no driver offers one',
  );
});

test.each([true, false])('tiles cover each needed entry once (symmetric: %s)', (symmetric) => {
  const covered = Array.from({ length: 37 }, () => Array(37).fill(0));
  for (const tile of tiles({ row: 0, column: 0, rows: 37, columns: 37 }, symmetric, (t) => t.rows * t.columns < 20)) {
    for (let k = 0; k < tile.rows * tile.columns; k++) {
      covered[tile.row + Math.floor(k / tile.columns)][tile.column + (k % tile.columns)]++;
    }
  }
  expect(covered.flatMap((row, i) => row.slice(symmetric ? i : 0)).every((count) => count === 1)).toBe(true);
});
