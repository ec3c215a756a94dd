// Node and Deno. Deno has WebGPU built in; Node takes Dawn from the optional `webgpu` package.
import { availableParallelism } from 'node:os';
import process from 'node:process';
import { setImmediate } from 'node:timers';
import { parentPort, Worker } from 'node:worker_threads';
import { adaptersByPreference } from './adapter.ts';
import { findDawnAdapter, listDawnAdapters, napUntil } from './dawn.ts';
import type { Gunzip, Port, Runtime, WorkerHandle } from './runtime.ts';
import { threadSeconds } from './thread-clock.ts';

const { deno, node } = process.versions;

const NO_ADAPTER = "Deno found no adapter; install the GPU's driver, and on Linux the Vulkan loader";

/** With no desktop, Mesa's layer that asks the display server for its GPU only prints errors. */
function withoutDisplay<Result>(find: () => Result): () => Result {
  return () => {
    if (!process.env.XDG_RUNTIME_DIR) process.env.NODEVICE_SELECT ??= '1';
    return find();
  };
}

async function findDenoAdapter(): Promise<GPUAdapter | string> {
  return (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? NO_ADAPTER;
}

export const runtime: Runtime = {
  name: deno ? `Deno ${deno}` : `Node ${node}`,
  cores: availableParallelism(),
  gpuStartSeconds: 0.5,
  findAdapter: withoutDisplay(deno ? findDenoAdapter : findDawnAdapter),
  listAdapters: withoutDisplay(deno ? () => adaptersByPreference(navigator.gpu, NO_ADAPTER) : listDawnAdapters),
  // Deno would ask for every permission to read /proc.
  threadSeconds: deno ? () => performance.now() / 1000 : threadSeconds,
  waitForGpu: deno ? (done) => done : napUntil,
  startWorker(): WorkerHandle {
    // The path is relative to the built file. The parent's flags, such as --input-type, need not suit a worker.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
    return {
      send: (message, moved) => worker.postMessage(message, moved),
      onMessage: (listener) => worker.on('message', listener as (message: unknown) => void),
      onFailure: (listener) => worker.on('error', listener),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
  parentPort: (): Port => ({
    send: (message, moved) => parentPort?.postMessage(message, moved),
    onMessage: (listener) => parentPort?.on('message', listener as (message: unknown) => void),
  }),
  afterEvents: (callback) => void setImmediate(callback),
};

/** Node's DecompressionStream takes over twice as long, since it hands on 16 kB at a time. */
export const gunzip: Gunzip = async function* (bytes) {
  const { createGunzip } = await import('node:zlib');
  yield* createGunzip({ chunkSize: 1 << 20 }).end(bytes);
};
