// Servers that are set up otherwise than a queue needs, and TLS.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, expectMatrix, launch, reply, scratch, topokernel, until } from '../batch/support.ts';
import { freePort } from '../support/free-port.js';
import { DENO, DENO_FLAGS, diagrams, expected, PASSWORD, startQueue, startRedis } from './support.ts';

const withPassword = { TOPOKERNEL_REDIS_PASSWORD: PASSWORD, TOPOKERNEL_DEBUG: '1' };
const briefWorker = (url, env = {}) =>
  topokernel(scratch(), `worker --queue ${url} --backend cpu --idle-seconds 0.1 --json`, { ...withPassword, ...env });

/** Both a worker and a coordinator must refuse at once, in one line and with no trace of the password. */
async function expectRefusal(url, cause, env = {}) {
  const path = scratch({ 'd.json': diagrams.slice(0, 3) });
  const coordinator = topokernel(path, `distances d.json -o m.npy -q --queue ${url}`, { ...withPassword, ...env });
  for (const { status, stderr } of await Promise.all([briefWorker(url, env).exit, coordinator.exit])) {
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^topokernel: cannot use Redis at [\w.]+:\d+: .*\n$/)]);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/pass%|guess/);
  }
  expect(readdirSync(path())).toEqual(['d.json']);
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const without = (...commands) => commands.flatMap((command) => ['--rename-command', command, '']);

test.each([
  ['with AUTH disabled', without('AUTH', 'HELLO'), /does not know the command AUTH/],
  ['with scripts disabled', without('EVAL', 'EVALSHA'), /does not know the command EVAL/],
  ['with another password', ['--requirepass', 'other'], /password is wrong/],
  ['that keeps our keys from the user', ['--user', 'default', 'on', `>${PASSWORD}`, '~other:*', '+@all'], /NOPERM/],
])('a server %s is refused', async (_, settings, cause) => {
  const port = await freePort();
  await startRedis(port, settings);
  await expectRefusal(`redis://127.0.0.1:${port}`, cause);
});

test('so are a node of a cluster and a replica', async () => {
  const [node, replica] = [await freePort(), await freePort()];
  await startRedis(node, ['--cluster-enabled', 'yes', '--cluster-port', await freePort()]);
  await expectRefusal(`redis://127.0.0.1:${node}`, /Redis Cluster/);
  await expectRefusal(`redis://127.0.0.1:${node}/1`, /Redis Cluster/);
  await startRedis(replica, ['--replicaof', '127.0.0.1', node]);
  await expectRefusal(`redis://127.0.0.1:${replica}`, /replica/);
});

test('a password can come from the environment, and what is wrong with the address is named', async () => {
  const { port, server } = await startQueue();
  const url = `redis://127.0.0.1:${port}`;
  expect(await reply(briefWorker(url))).toMatchObject({ tiles: 0 });
  await expectRefusal(url, /password is wrong/, { TOPOKERNEL_REDIS_PASSWORD: 'guess' });
  await expectRefusal(url, /needs a password/, { TOPOKERNEL_REDIS_PASSWORD: '' });
  await expectRefusal(`${url}/99`, /no database of that number/);
  for (const malformed of [`redis://:100%@127.0.0.1:${port}`, `${url}?ssl=true`]) {
    expect((await briefWorker(malformed).exit).stderr).toMatch(/^topokernel: the queue must be a URL/);
  }
  server.child.kill('SIGKILL');
  await server.exit;
  await expectRefusal(url, /: ECONNREFUSED\n/);
});

test('a reply that we do not know is not relayed', async () => {
  const echo = createServer((socket) => {
    socket.on('error', () => {});
    socket.on('data', (bytes) => {
      for (const command of `${bytes}`.split(/^\*/m).slice(1)) socket.write(`-${PASSWORD} in ${command.length}\r\n`);
    });
  });
  await expectRefusal(`redis://127.0.0.1:${await listening(echo)}`, /it refused HELLO/);
});

test('Ctrl-C does not wait for a server that never answers', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}));
  const worker = briefWorker(`redis://127.0.0.1:${await listening(silent)}`);
  await once(silent, 'connection');
  worker.child.kill('SIGINT');
  expect(await worker.exit).toMatchObject({ status: 130, stderr: 'topokernel: interrupted\n' });
});

describe('a server that changes under a run', () => {
  test('and takes away a permission stops the worker with the reason', async () => {
    const { worker, redis } = await startQueue();
    const { exit } = await worker();
    await redis.acl('SETUSER', 'default', '-@scripting');
    expect(await exit).toMatchObject({ status: 1, stderr: expect.stringMatching(/may not run EVAL.*NOPERM/) });
  });

  test('and is full for a time ends the run with the reason, and keeps its workers', async () => {
    const queue = await startQueue();
    const worker = await queue.worker();
    await queue.redis.config('SET', 'maxmemory', 1);
    expect(await queue.coordinator().exit).toMatchObject({ status: 1, stderr: expect.stringMatching(/maxmemory/) });
    await until(() => worker.output.stderr.includes('maxmemory (OOM); trying again'));
    await queue.redis.config('SET', 'maxmemory', 0);
    await reply(queue.coordinator());
    await expectMatrix(queue.path('m.npy'), expected);
    await queue.expectClean(worker);
  });

  test('and returns with another password is waited for, with the reason', async () => {
    const { worker, server, port } = await startQueue();
    const { output } = await worker();
    server.child.kill('SIGKILL');
    await server.exit;
    await startRedis(port, ['--requirepass', 'other']);
    await until(() => output.stderr.includes('password is wrong'));
  });
});

describe('TLS', () => {
  /** A certificate for localhost, and the authority that signed it. */
  function certificates() {
    const path = scratch();
    const make = (name, ...words) => {
      const key = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name}`.split(' ');
      const files = ['-keyout', `${name}.key`, '-out', `${name}.crt`];
      execFileSync('openssl', [...key, ...files, ...words], { cwd: path(), stdio: 'pipe' });
    };
    make('ca');
    const extensions = ['subjectAltName=DNS:localhost', 'basicConstraints=CA:FALSE'];
    make('localhost', '-CA', 'ca.crt', '-CAkey', 'ca.key', ...extensions.flatMap((line) => ['-addext', line]));
    return { authority: path('ca.crt'), cert: path('localhost.crt'), key: path('localhost.key') };
  }

  test("Redis's own carries a run, and only with a certificate that is trusted and for that host", async () => {
    const { authority, cert, key } = certificates();
    const port = await freePort();
    await startRedis(0, [
      '--tls-port',
      port,
      '--tls-cert-file',
      cert,
      '--tls-key-file',
      key,
      '--tls-auth-clients',
      'no',
    ]);
    const [url, trust] = [`rediss://localhost:${port}`, { NODE_EXTRA_CA_CERTS: authority }];
    const path = scratch({ 'd.json': diagrams });
    topokernel(path, `worker --queue ${url} --backend cpu`, { ...withPassword, ...trust });
    await reply(topokernel(path, `distances d.json -o m.npy --json --queue ${url}`, { ...withPassword, ...trust }));
    await expectMatrix(path('m.npy'), expected);
    await expectRefusal(url, /certificate is not trusted/);
    await expectRefusal(`rediss://127.0.0.1:${port}`, /for another host name/, trust);
    await expectRefusal(`redis://localhost:${port}`, /needs rediss:/);
  });

  test('every connection, from Node and Deno, names the server to a host that routes by name', async () => {
    const { authority, cert, key } = certificates();
    const queue = await startQueue();
    const names: unknown[] = [];
    const router = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) => {
      names.push(socket.servername);
      const backend = connect(queue.port, '127.0.0.1').on('error', () => {});
      socket
        .on('error', () => {})
        .pipe(backend)
        .pipe(socket);
    });
    const url = `rediss://localhost:${await listening(router)}`;
    const env = { ...process.env, ...withPassword, NODE_EXTRA_CA_CERTS: authority };
    const words = ['worker', '--queue', url, '--backend', 'cpu'];
    const worker = launch(DENO, [...DENO_FLAGS, `--allow-net=${new URL(url).host}`, CLI, ...words], { env });
    await until(() => worker.output.stderr);
    expect(worker.output.stderr).toMatch(/serving/);
    await reply(topokernel(queue.path, `distances d.json -o m.npy --json --queue ${url}`, env));
    expect(names).toEqual(Array(4).fill('localhost'));
  });
});
