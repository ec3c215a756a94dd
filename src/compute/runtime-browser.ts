import { adaptersByPreference } from './adapter.ts';
import type { Gunzip, Port, Runtime, WorkerHandle } from './runtime.ts';

function portOf(target: Pick<Worker, 'postMessage' | 'addEventListener'>): Port {
  return {
    send: (message, moved = []) => target.postMessage(message, moved),
    onMessage: (listener) => target.addEventListener('message', (event) => listener(event.data as never)),
  };
}

/** A browser may unpack all of a piece at once. */
const GZIP_PIECE_BYTES = 32_768;
const NO_ADAPTER = 'this browser offers no WebGPU adapter';

export const runtime: Runtime = {
  name: 'browser',
  get cores(): number {
    return navigator.hardwareConcurrency;
  },
  gpuStartSeconds: 0.2,
  async findAdapter(): Promise<GPUAdapter | string> {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    return adapter ?? NO_ADAPTER;
  },
  listAdapters: () => adaptersByPreference(navigator.gpu, NO_ADAPTER),
  threadSeconds: () => performance.now() / 1000,
  waitForGpu: (done) => done,
  startWorker(): WorkerHandle {
    // Bundlers find the worker by this exact form. The path is relative to the built file.
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    return {
      ...portOf(worker),
      onFailure: (listener) =>
        worker.addEventListener('error', (event) => listener(new Error(event.message ?? 'a worker did not load'))),
      setBusy: () => {},
      terminate: () => worker.terminate(),
    };
  },
  parentPort: (): Port => portOf(self as unknown as Worker),
  afterEvents(callback: () => void): void {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      callback();
    };
    port2.postMessage(null);
  },
};

export const gunzip: Gunzip = async function* (bytes) {
  const stream = new DecompressionStream('gzip');
  // A fault in the data rejects the reading side too, where it is reported.
  feed(stream.writable.getWriter(), bytes).catch(() => {});
  const reader = stream.readable.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
};

async function feed(writer: WritableStreamDefaultWriter<BufferSource>, bytes: Uint8Array): Promise<void> {
  for (let start = 0; start < bytes.length; start += GZIP_PIECE_BYTES) {
    await writer.write(bytes.subarray(start, start + GZIP_PIECE_BYTES) as Uint8Array<ArrayBuffer>);
  }
  await writer.close();
}
