// Published types must not import the optional packages, as those of connection.ts do.

export interface QueueOptions {
  /** A `redis://` or `rediss://` URL. Without a password in it, TOPOKERNEL_REDIS_PASSWORD is used. */
  readonly queue: string;
  /** Keeps groups of workers apart on one server. Default: `tiles`. */
  readonly queueName?: string;
}

export const QUEUE_OPTIONS = ['queue', 'queueName'] as const satisfies readonly (keyof QueueOptions)[];
