// Redis and BullMQ are optional, so they load only here. No message may hold the URL, which may hold a password.
import { once } from 'node:events';
import { env } from 'node:process';
import { setTimeout as delay } from 'node:timers/promises';
import type { JobType } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/errors.ts';
import type { QueueOptions } from './options.ts';

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  readonly name: string;
  /** Host and port, for messages. */
  readonly address: string;
}

/** All our keys start with this. */
export const PREFIX = 'topokernel';
/** All the states that our jobs can be in; completed ones are removed. */
export const STATES: JobType[] = ['waiting', 'active', 'delayed', 'failed'];
const RECONNECT_MS = 500;
const CONNECT_MS = 10_000;
const FAREWELL_MS = 3000;

/** Connects, or says why not. Once connected, commands wait out any loss of the server. */
export async function connect(options: QueueOptions, onWarning: (message: string) => void): Promise<Connection> {
  const url = URL.canParse(options.queue) ? new URL(options.queue) : undefined;
  if (!url?.hostname || !['redis:', 'rediss:'].includes(url.protocol) || !/^\/?\d*$/.test(url.pathname) || url.hash) {
    throw new InputError('the queue must be a URL such as redis://host:6379, with any password percent-encoded');
  }
  const name = options.queueName ?? 'tiles';
  if (!/^[\w.-]+$/.test(name))
    throw new InputError(`a queue name has only letters, digits, _, . and -, unlike ${name}`);
  const [bullmq, ioredis] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error: Error) => {
    throw new InputError(
      `a queue needs two optional packages: npm install bullmq ioredis (${error.message.split('\n')[0]})`,
    );
  });
  const address = `${url.hostname}:${url.port || 6379}`;
  if (!url.password && env.TOPOKERNEL_REDIS_PASSWORD) url.password = encodeURIComponent(env.TOPOKERNEL_REDIS_PASSWORD);
  // BullMQ requires that commands are retried without limit.
  const redis = new ioredis.Redis(url.href, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
  redis.on('error', () => {});
  await once(redis, 'ready', { signal: AbortSignal.timeout(CONNECT_MS) }).catch((error: NodeJS.ErrnoException) => {
    redis.disconnect();
    const reason = error.name === 'AbortError' ? 'it did not answer' : (error.code ?? error.message);
    throw new InputError(`cannot use Redis at ${address}: ${reason}`);
  });
  let connected = true;
  redis.on('ready', () => {
    connected = true;
  });
  redis.on('reconnecting', () => {
    if (connected) onWarning(`lost Redis at ${address}; waiting for it to return`);
    connected = false;
  });
  return { bullmq, redis, name, address };
}

/** Waits for last words to the server, but not for one that is away. */
export async function briefly(farewell: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  await Promise.race([farewell, delay(FAREWELL_MS, undefined, over)]).catch(() => {});
  over.abort();
}
