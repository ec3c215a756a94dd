import type { ListedAdapter } from './adapter.ts';

/** One end of the channel between the pool and a worker. */
export interface Port {
  /** The buffers in `moved` are handed over, not copied, and are empty afterwards. */
  send(message: unknown, moved?: ArrayBuffer[]): void;
  onMessage(listener: (message: never) => void): void;
}

export interface WorkerHandle extends Port {
  onFailure(listener: (error: Error) => void): void;
  /** An idle worker must not keep its process alive. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

/** All that differs between Node, Deno and browsers. The package has one build for each `#runtime`, behind export conditions. */
export interface Runtime {
  readonly name: string;
  readonly cores: number;
  /** Seconds that finding a GPU and compiling a shader take, which a job must be able to earn back. */
  readonly gpuStartSeconds: number;
  /** The best adapter, or the reason that there is none. */
  findAdapter(): Promise<GPUAdapter | string>;
  /** All adapters, the best first. */
  listAdapters(): Promise<ListedAdapter[] | string>;
  /** Awaits GPU work without keeping a core busy. */
  waitForGpu<Result>(done: Promise<Result>): Promise<Result>;
  /** For timing work that does not await: where it can, it leaves out the time that other threads had the core. */
  threadSeconds(): number;
  startWorker(): WorkerHandle;
  /** Inside a worker, the port to its pool. */
  parentPort(): Port;
  /** Calls back after pending events, without a timer's minimum delay. */
  afterEvents(callback: () => void): void;
}

/** Each `#runtime` also exports `gunzip`. It unpacks little ahead of its reader, who can so stop a gzip bomb. */
export type Gunzip = (bytes: Uint8Array) => AsyncIterable<Uint8Array>;
