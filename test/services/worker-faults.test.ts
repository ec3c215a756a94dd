// What goes wrong on one worker must not end a run, or change its result.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Queue } from 'bullmq';
import { expect, test } from 'vitest';
import { PREFIX } from '../../src/batch/queue/messages.ts';
import { gramMatrix } from '../../src/index.ts';
import { CLI, expectMatrix, launch, reply, scratch, until } from '../batch/support.ts';
import { hasGpu } from '../support/gpu.ts';
import { diagrams, expected, startQueue } from './support.ts';

/** The environment of a process that runs `code` first. */
const preloading = (code) => ({
  NODE_OPTIONS: `--import ${pathToFileURL(scratch({ 'first.mjs': code })('first.mjs'))}`,
});

/** Every tile fails, as the allocation of its 10 × 10 entries does. */
const shortOfMemory = () =>
  preloading(`
    globalThis.Float64Array = new Proxy(Float64Array, {
      construct(target, args) {
        if (args[0] === 100) throw new RangeError('Array buffer allocation failed');
        return new target(...args);
      },
    });`);

/** The device is destroyed when it is first given work, and no other can be had. */
const dyingGpu = () =>
  preloading(`
    import { globals } from '${pathToFileURL(createRequire(import.meta.url).resolve('webgpu'))}';
    const { requestDevice } = globals.GPUAdapter.prototype;
    let isDead = false;
    globals.GPUAdapter.prototype.requestDevice = async function (...args) {
      if (isDead) throw new Error('the GPU has fallen off the bus');
      const device = await requestDevice.apply(this, args);
      device.createCommandEncoder = function (...rest) {
        isDead = true;
        device.destroy();
        return globals.GPUDevice.prototype.createCommandEncoder.apply(this, rest);
      };
      return device;
    };`);

test.skipIf(!hasGpu)('a worker whose GPU dies does not end the run', async () => {
  const queue = await startQueue();
  const dying = await queue.worker(' --backend gpu', dyingGpu());
  const run = queue.coordinator();
  await until(() => /topokernel: warning: .*GPU/i.test(dying.output.stderr));
  const sound = await queue.worker();
  await reply(run);
  await expectMatrix(queue.path('m.npy'), expected, 1e-12);
  await queue.expectClean(dying, sound);
});

test('workers that lack memory leave their tiles to the others, and stop', async () => {
  const queue = await startQueue();
  const run = queue.coordinator();
  await until(queue.waitingJobs);
  const broken = await queue.worker('', shortOfMemory());
  expect(await broken.exit).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/this worker stops after 3 failures in a row: out of memory/),
  });
  const sound = await queue.worker();
  await reply(run);
  expect(run.output.stderr).toMatch(/warning: a tile failed: on .*, out of memory/);
  await expectMatrix(queue.path('m.npy'), expected);
  expect((await queue.expectClean(sound))[0].pairs).toBeGreaterThanOrEqual(12_720 - 300);
});

test('a tile that fails on every worker is computed by the coordinator', async () => {
  const some = diagrams.slice(0, 10);
  const queue = await startQueue(some);
  await Promise.all([1, 2, 3].map(() => queue.worker('', shortOfMemory())));
  const run = queue.coordinator('gram d.json --kernel gaussian --bandwidth 1 -o m.npy');
  await reply(run);
  expect(run.output.stderr).toMatch(/a tile failed/);
  await expectMatrix(queue.path('m.npy'), await gramMatrix(some, { kernel: 'gaussian', bandwidth: 1, backend: 'cpu' }));
});

test('a run whose tiles cannot be computed anywhere ends with the reason, and its worker serves the next', async () => {
  const queue = await startQueue();
  const worker = await queue.worker();
  const { status, stderr } = await queue.coordinator(
    'gram d.json --kernel scale-space --bandwidth 1e-305 -o k.npy --tile-size 10',
  ).exit;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/\ntopokernel: a bandwidth of 1e-305 is out of .*\n$/)]);
  await reply(queue.coordinator());
  await queue.expectClean(worker);
});

test('a worker of another version takes no tile', async () => {
  const queue = await startQueue();
  const other = scratch({ 'package.json': { type: 'module' } });
  cpSync(dirname(CLI), other('dist'), { recursive: true });
  symlinkSync(`${dirname(CLI)}/../node_modules`, other('node_modules'));
  for (const name of readdirSync(other('dist')).filter((name) => name.endsWith('.js'))) {
    const code = readFileSync(other(`dist/${name}`), 'utf8');
    writeFileSync(other(`dist/${name}`), code.replace(/VERSION = `.*`/, 'VERSION = "9.9.9+9"'));
  }
  const stranger = launch(process.execPath, [
    other('dist/cli.js'),
    'worker',
    '--queue',
    queue.url,
    '--backend',
    'cpu',
    '--json',
  ]);
  await until(() => stranger.output.stderr);
  expect(stranger.output.stderr).toMatch(/serving .* for topokernel 9.9.9/);
  const run = queue.coordinator();
  await until(queue.waitingJobs);
  const sound = await queue.worker();
  await reply(run);
  expect((await queue.expectClean(stranger, sound)).map(({ pairs }) => pairs)).toEqual([0, 12_720]);
});

test.each([
  ['a setting', (data) => ({ ...data, settings: { ...data.settings, order: 1, weights: [2] } })],
  ['a column of the bars', (data) => ({ ...data, rows: { ...data.rows, weights: [2] } })],
  ['a metric', (data) => ({ ...data, settings: { ...data.settings, metric: 'new' } })],
])('a worker declines a job with %s that it does not know', async (_, change) => {
  const queue = await startQueue();
  const run = queue.coordinator();
  await until(queue.waitingJobs);
  const [job] = await new Queue('tiles', { connection: queue.redis, prefix: PREFIX }).getWaiting();
  await job.updateData(change(job.data));
  const worker = await queue.worker();
  await reply(run);
  expect(run.output.stderr).toMatch(/a tile failed: on .* different versions of topokernel/);
  await expectMatrix(queue.path('m.npy'), expected);
  await queue.expectClean(worker);
});

test.skipIf(!hasGpu)("a worker's --backend gpu does not put a run into float32", async () => {
  const some = diagrams.slice(0, 20);
  const queue = await startQueue(some);
  await queue.worker(' --backend gpu');
  await reply(queue.coordinator('gram d.json --kernel scale-space --bandwidth 0.1 -o k.npy'));
  const inFloat64 = await gramMatrix(some, { kernel: 'scale-space', bandwidth: 0.1, backend: 'cpu' });
  await expectMatrix(queue.path('k.npy'), inFloat64, 1e-12);
});
