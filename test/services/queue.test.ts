import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { distanceMatrix, gramMatrix } from '../../src/index.ts';
import { CLI, expectMatrix, finishedTileCount, launch, reply, scratch, until } from '../batch/support.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { hasGpu } from '../support/gpu.ts';
import { DENO, DENO_FLAGS, diagrams, expected, KEYS, startQueue, startRedis } from './support.ts';

test('two workers with no files share distances and a Gram matrix, and the password goes nowhere', async () => {
  const cluster = await startQueue();
  const workers = await Promise.all([cluster.worker(), cluster.worker()]);
  const runs = [cluster.coordinator(), cluster.coordinator('gram d.json --kernel fisher -o k.npy --tile-size 40')];
  expect((await Promise.all(runs.map(reply)))[0]).toMatchObject({ pairs: 12_720, solvedOnCpu: 12_720 });
  await expectMatrix(cluster.path('m.npy'), expected);
  await expectMatrix(cluster.path('k.npy'), await gramMatrix(diagrams, { kernel: 'fisher' }));
  // Long enough for the idle workers to check for stalled jobs.
  await new Promise((resolve) => setTimeout(resolve, 2200));
  for (const { tiles } of await cluster.expectClean(...workers)) expect(tiles).toBeGreaterThan(0);
  const files = readdirSync(cluster.path()).map((name) => readFileSync(cluster.path(name), 'latin1'));
  expect(JSON.stringify([...files, ...[...runs, ...workers].map(({ output }) => output)])).not.toMatch(/pass%/);
});

test('a killed worker loses nothing', async () => {
  const cluster = await startQueue();
  const doomed = await cluster.worker();
  const run = cluster.coordinator();
  await cluster.someTiles();
  // Frozen while it holds a tile, so that the kill is sure to strand one.
  await until(async () => {
    doomed.child.kill('SIGSTOP');
    return (await cluster.activeJobs()) > 0 || !doomed.child.kill('SIGCONT');
  });
  doomed.child.kill('SIGKILL');
  const survivor = await cluster.worker();
  await reply(run);
  await expectMatrix(cluster.path('m.npy'), expected);
  await cluster.expectClean(survivor);
});

test('a killed coordinator resumes', async () => {
  const cluster = await startQueue();
  const worker = await cluster.worker();
  const first = cluster.coordinator();
  await cluster.someTiles();
  first.child.kill('SIGKILL');
  await first.exit;
  expect((await reply(cluster.coordinator())).reusedPairs).toBeGreaterThan(0);
  await expectMatrix(cluster.path('m.npy'), expected);
  await cluster.expectClean(worker);
});

test('a Redis that restarts empty is waited for and filled again', async () => {
  const cluster = await startQueue();
  const worker = await cluster.worker();
  const run = cluster.coordinator();
  await cluster.someTiles();
  cluster.server.child.kill('SIGKILL');
  await until(() => run.output.stderr.includes('lost Redis'));
  await startRedis(cluster.port);
  await reply(run);
  await expectMatrix(cluster.path('m.npy'), expected);
  await cluster.expectClean(worker);
});

test('a tile that outlasts its lock several times is computed once, and a stopped worker hands it back', async () => {
  const large = randomDiagrams([30_000, 30_000]);
  const cluster = await startQueue(large);
  const first = await cluster.worker();
  const run = cluster.coordinator('gram d.json --kernel fisher --bandwidth 1 -o m.npy');
  await until(cluster.activeJobs);
  const second = await cluster.worker();
  await new Promise((resolve) => setTimeout(resolve, 3500));
  const [id] = await cluster.redis.lrange(`${KEYS}:active`, 0, -1);
  expect(await cluster.redis.hget(`${KEYS}:${id}`, 'ats')).toBe('1');
  first.child.kill('SIGTERM');
  await reply(first);
  await until(async () => (await cluster.redis.hget(`${KEYS}:${id}`, 'ats')) === '2');
  expect(await cluster.redis.hmget(`${KEYS}:${id}`, 'atm', 'stc')).toEqual([null, null]);
  run.child.kill('SIGINT');
  expect((await run.exit).status).toBe(130);
  await cluster.expectClean(second);
});

test('with no worker, Redis holds a few tiles only, and Ctrl-C leaves it clean', async () => {
  const cluster = await startQueue();
  const run = cluster.coordinator();
  await until(cluster.waitingJobs);
  await new Promise((resolve) => setTimeout(resolve, 1200));
  expect(await cluster.waitingJobs()).toBe(4);
  run.child.kill('SIGINT');
  expect((await run.exit).status).toBe(130);
  expect(await cluster.redis.keys('*')).toEqual([]);
});

test('worker and coordinator can be stopped while Redis is away', async () => {
  const cluster = await startQueue();
  const worker = await cluster.worker();
  const run = cluster.coordinator();
  await cluster.someTiles();
  cluster.server.child.kill('SIGKILL');
  await until(() => [run, worker].every(({ output }) => output.stderr.includes('lost Redis')));
  for (const { child } of [run, worker]) child.kill('SIGINT');
  expect([(await run.exit).status, (await worker.exit).status]).toEqual([130, 0]);
  expect(finishedTileCount(cluster.path('m.npy'))).toBeGreaterThan(0);
});

test('a second coordinator is refused the same output', async () => {
  const cluster = await startQueue();
  cluster.coordinator();
  await until(cluster.waitingJobs);
  expect((await cluster.coordinator().exit).stderr).toMatch(/^topokernel: another process is writing m.npy\n$/m);
  expect(await cluster.waitingJobs()).toBe(4);
});

test('a worker runs in Deno', async () => {
  const cluster = await startQueue();
  const run = cluster.coordinator('distances d.json -o m.npy');
  await until(cluster.waitingJobs);
  const words = ['worker', '--queue', cluster.url, '--backend', 'cpu', '--idle-seconds', 2, '--json'];
  expect(
    (await reply(launch(DENO, [...DENO_FLAGS, `--allow-net=127.0.0.1:${cluster.port}`, CLI, ...words]))).pairs,
  ).toBe(12_720);
  await reply(run);
  await expectMatrix(cluster.path('m.npy'), expected, 1e-12);
});

test.skipIf(process.platform !== 'linux')(
  'in a terminal, Deno asks for no permission beyond the documented ones',
  async () => {
    const cluster = await startQueue();
    const deno = [DENO, ...DENO_FLAGS, `--allow-net=127.0.0.1:${cluster.port}`].map((word) => `'${word}'`).join(' ');
    const inTerminal = (words) =>
      launch('script', ['-qec', `${deno} ${words} --queue '${cluster.url}' --backend cpu`, '/dev/null'], {
        cwd: cluster.path(),
      });
    const run = inTerminal(`--allow-write=. '${CLI}' distances d.json -o m.npy`);
    const worker = inTerminal(`'${CLI}' worker`);
    const asks = () => /Deno requests/.test(run.output.stdout + worker.output.stdout);
    await until(() => asks() || run.child.exitCode !== null);
    expect([asks(), run.child.exitCode], run.output.stdout + worker.output.stdout).toEqual([false, 0]);
    worker.child.stdin.write('\x03');
    await worker.exit;
    await expectMatrix(cluster.path('m.npy'), expected, 1e-12);
  },
);

test.skipIf(!hasGpu)('Deno streams a matrix on the GPU backend', async () => {
  const some = diagrams.slice(0, 24);
  const path = scratch({ 'd.json': some });
  const words = 'distances d.json -o m.npy --backend gpu --tile-size 8 --json'.split(' ');
  const json = await reply(launch(DENO, [...DENO_FLAGS, '--allow-write=.', CLI, ...words], { cwd: path() }));
  expect(json).toMatchObject({ backend: 'gpu', pairs: 276 });
  expect(json.provedFromGpu).toBeGreaterThan(0.9 * 276);
  await expectMatrix(path('m.npy'), await distanceMatrix(some, { backend: 'cpu' }), 1e-9);
});
