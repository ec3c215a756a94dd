import { runtime } from '#runtime';
import { type AdapterInfo, describeAdapter } from './adapter.ts';
import { type GpuChoice, GpuSlot } from './gpu-slot.ts';
import { WorkerPool } from './pool.ts';

/**
 * Holds workers and GPU devices between calls, each started when first needed. Pass one as `engine` to pay for
 * start-up once; a call without one makes and closes its own. A GPU that fails is not used again until `close`.
 */
export class Engine {
  /** @internal */
  readonly pool: WorkerPool = new WorkerPool(runtime.startWorker);
  readonly #slots = new Map<string | undefined, GpuSlot>();

  /** @internal */
  slot(choice: GpuChoice | undefined): GpuSlot {
    const slot = this.#slots.get(choice?.toString()) ?? new GpuSlot(choice);
    this.#slots.set(choice?.toString(), slot);
    return slot;
  }

  /** Stops the workers and releases the GPUs. */
  async close(): Promise<void> {
    this.pool.close();
    const slots = [...this.#slots.values()];
    this.#slots.clear();
    await Promise.all(slots.map((slot) => slot.close()));
  }
}

/** What this machine offers. */
export interface Devices {
  readonly runtime: string;
  readonly cores: number;
  /** The one that is used unless another is chosen. */
  readonly gpu: AdapterInfo | null;
  /** All that the option `gpu` can name, by their numbers. */
  readonly gpus: readonly AdapterInfo[];
  /** Why `gpu` is null, and what to do about it. */
  readonly reason?: string;
}

export async function describeDevices(): Promise<Devices> {
  const listed = await runtime.listAdapters();
  const gpus = typeof listed === 'string' ? [] : listed.map(({ adapter }) => describeAdapter(adapter));
  const found = { gpu: gpus[0] ?? null, gpus, ...(typeof listed === 'string' && { reason: listed }) };
  return { runtime: runtime.name, cores: runtime.cores, ...found };
}
