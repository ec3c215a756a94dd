// Redis and BullMQ are optional, so they load only here. No message may hold the URL, which may hold a password.
import { once } from 'node:events';
import { isIP } from 'node:net';
import { env, versions } from 'node:process';
import { setTimeout as delay } from 'node:timers/promises';
import type { JobType } from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import type { Context } from '../../compute/context.ts';
import { InputError } from '../../core/errors.ts';
import { PREFIX } from './messages.ts';
import type { QueueOptions } from './options.ts';
import { describeRedisFault, isRefusal, unfitness } from './redis-faults.ts';

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  readonly name: string;
  /** Host and port, for messages. */
  readonly address: string;
}

/** All the states that our jobs can be in; completed ones are removed. */
export const STATES: JobType[] = ['waiting', 'active', 'delayed', 'failed'];
const CONNECT_MS = 10_000;
const FAREWELL_MS = 3000;

const CLIENT_OPTIONS = {
  // BullMQ requires that commands are retried without limit.
  maxRetriesPerRequest: null,
  retryStrategy: (): number => 500,
  // The process lives this long after closing a connection whose server is away.
  disconnectTimeout: 100,
};

/** Connects, or says why not. Once connected, commands wait out any loss of the server. */
export async function connect(options: QueueOptions, { signal, onWarning }: Context): Promise<Connection> {
  const { address, server } = parseUrl(options.queue);
  const name = options.queueName ?? 'tiles';
  if (!/^[\w.-]+$/.test(name)) throw new InputError('a queue name has only letters, digits, _, . and -');
  const [bullmq, ioredis] = await loadPackages();
  const redis = new ioredis.Redis({ ...server, ...CLIENT_OPTIONS });
  redis.on('error', () => {});
  const patience = AbortSignal.timeout(CONNECT_MS);
  const obstacle = await unlessAborted(examine(redis), AbortSignal.any([patience, ...(signal ? [signal] : [])])).catch(
    (error) => (patience.aborted ? 'it did not answer' : describeRedisFault(error)),
  );
  if (obstacle !== undefined) {
    redis.disconnect();
    signal?.throwIfAborted();
    throw new InputError(`cannot use Redis at ${address}: ${obstacle}`);
  }
  const told = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!told.has(message)) onWarning(message);
    told.add(message);
  };
  redis.on('ready', () => told.clear());
  redis.on('reconnecting', () => warnOnce(`lost Redis at ${address}; waiting for it to return`));
  // As when it returns with another password.
  redis.on('error', (error) => isRefusal(error) && warnOnce(`Redis at ${address}: ${describeRedisFault(error)}`));
  return { bullmq, redis, name, address };
}

export function redisFailure({ address }: Connection, error: Error): InputError {
  return new InputError(`Redis at ${address} failed: ${describeRedisFault(error)}`);
}

/** Waits for last words to the server, but not for one that is away. */
export async function briefly({ redis }: Connection, farewell: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  await Promise.race([farewell, delay(redis.status === 'ready' ? FAREWELL_MS : 0, undefined, over)]).catch(() => {});
  over.abort();
}

/** A command to a server that is away never ends, and cannot be cancelled. */
export async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  const over = new AbortController();
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort', over);
  try {
    return await Promise.race([work, aborted.then(() => Promise.reject(signal.reason))]);
  } finally {
    over.abort();
  }
}

function parseUrl(text: string): { address: string; server: Pick<RedisOptions, ServerOption> } {
  const malformed = new InputError(
    'the queue must be a URL such as redis://host:6379, with any password percent-encoded',
  );
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !['redis:', 'rediss:'].includes(url.protocol)) throw malformed;
  if (!/^\/?\d*$/.test(url.pathname) || url.search || url.hash) throw malformed;
  const decode = (part: string): string | undefined => {
    try {
      return decodeURIComponent(part) || undefined;
    } catch {
      throw malformed;
    }
  };
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || 6379);
  const server = {
    host,
    port,
    db: Number(url.pathname.slice(1)),
    username: decode(url.username),
    password: decode(url.password) ?? env.TOPOKERNEL_REDIS_PASSWORD,
    // Node sends a server name only if told to, and RFC 6066 does not allow an address as one.
    tls: url.protocol === 'rediss:' ? (isIP(host) ? {} : { servername: host }) : undefined,
  };
  return { address: `${url.hostname}:${port}`, server };
}

type ServerOption = 'host' | 'port' | 'db' | 'username' | 'password' | 'tls';

function loadPackages(): Promise<[typeof import('bullmq'), typeof import('ioredis')]> {
  // BullMQ's msgpackr would load a native addon, for which Deno stops to ask. It only decodes, which we never do.
  if (versions.deno) env.MSGPACKR_NATIVE_ACCELERATION_DISABLED ??= 'true';
  return Promise.all([import('bullmq'), import('ioredis')]).catch((error: Error) => {
    throw new InputError(
      `a queue needs two optional packages: npm install bullmq ioredis (${error.message.split('\n')[0]})`,
    );
  });
}

/** Why the server cannot hold a queue, if it cannot. All that BullMQ does is scripts, so one is tried. */
async function examine(redis: Redis): Promise<string | undefined> {
  await once(redis, 'ready');
  const obstacle = unfitness(await redis.info());
  if (obstacle === undefined) await redis.eval("return redis.call('EXISTS', KEYS[1])", 1, `${PREFIX}:probe`);
  return obstacle;
}
