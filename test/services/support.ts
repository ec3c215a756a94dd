// Real processes on a real Redis, which each test starts for itself on loopback.
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { PREFIX } from '../../src/batch/queue/messages.ts';
import { distanceMatrix } from '../../src/index.ts';
import { finishedTileCount, launch, reply, scratch, topokernel, until } from '../batch/support.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { freePort } from '../support/free-port.js';

export const KEYS = `${PREFIX}:tiles`;
export const DENO_FLAGS = ['run', '--allow-read', '--allow-env', '--allow-sys'];
export const PASSWORD = 'pass%word/1';
export const DENO = fileURLToPath(new URL('../../node_modules/.bin/deno', import.meta.url));
export const diagrams = randomDiagrams(Array(160).fill(25));
export const expected = await distanceMatrix(diagrams, { backend: 'cpu' });

/** A server on loopback, with a password unless `settings` give another. */
export async function startRedis(port, settings: unknown[] = []) {
  const common = ['--bind', '127.0.0.1', '--port', port, '--requirepass', PASSWORD, '--save', ''];
  const server = launch('redis-server', [...common, ...settings], { cwd: scratch()() });
  await until(() => server.output.stdout.includes('Ready to accept'));
  return server;
}

export async function startQueue(inputs: unknown = diagrams) {
  const port = await freePort();
  const path = scratch({ 'd.json': inputs });
  const elsewhere = scratch();
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const server = await startRedis(port);
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return {
    path,
    url,
    port,
    redis,
    server,
    coordinator: (words = 'distances d.json -o m.npy --tile-size 10') =>
      topokernel(path, `${words} --queue ${url} --json`),
    async worker(words = '', env = {}) {
      const worker = topokernel(
        elsewhere,
        `worker --queue ${url} --backend cpu --threads 1 --lock-seconds 1 --json${words}`,
        env,
      );
      await until(() => worker.output.stderr.includes('serving'));
      return worker;
    },
    someTiles: () => until(() => finishedTileCount(path('m.npy')) >= 5),
    activeJobs: () => redis.llen(`${KEYS}:active`),
    waitingJobs: () => redis.llen(`${KEYS}:wait`),
    /** Stops the workers. BullMQ's note of its last check for stalled jobs expires by itself. */
    async expectClean(...workers) {
      for (const { child } of workers) child.kill('SIGTERM');
      const totals = await Promise.all(workers.map(reply));
      expect((await redis.keys('*')).filter((key) => !key.endsWith(':stalled-check'))).toEqual([]);
      return totals;
    },
  };
}
