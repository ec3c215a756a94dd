import { runtime } from '#runtime';
import { InputError } from '../core/errors.ts';
import { type AdapterInfo, describeAdapter } from './adapter.ts';
import { Gpu } from './gpu.ts';

/** A GPU's number among those listed, or part of its name. */
export type GpuChoice = number | string;

const REST_MS = 30_000;

/** One GPU of an engine: found and opened when first needed, with what jobs have learnt of it. */
export class GpuSlot {
  /** Whether it has failed at work, after which no job uses it. */
  failed = false;
  hasOpened = false;
  /** The most CPU threads that it has outrun in a probe. */
  outran = 0;
  #restsUntil = 0;
  readonly #choice: GpuChoice | undefined;
  #adapter: Promise<GPUAdapter | string> | undefined;
  #gpu: Promise<Gpu | string> | undefined;

  constructor(choice: GpuChoice | undefined) {
    this.#choice = choice;
  }

  /** Whether its start-up is already paid. */
  get started(): boolean {
    return this.#gpu !== undefined;
  }

  get isResting(): boolean {
    return performance.now() < this.#restsUntil;
  }

  /** It did not pay, so `auto` leaves it alone for a while. */
  rest(): void {
    this.#restsUntil = performance.now() + REST_MS;
  }

  /** The adapter that `open` would use, or why there is none. Refuses a choice that names no GPU. */
  async describe(): Promise<AdapterInfo | string> {
    const adapter = await this.#findAdapter();
    return typeof adapter === 'string' ? adapter : describeAdapter(adapter);
  }

  /** The device, or why there is none. One that was lost while idle, as when a laptop sleeps, is replaced. */
  async open(): Promise<Gpu | string> {
    const opening = this.#openGpu();
    const gpu = await opening;
    if (typeof gpu === 'string') return gpu;
    this.hasOpened = true;
    if (gpu.lost === undefined) return gpu;
    if (this.#gpu === opening) {
      // An adapter gives one device only, so it goes with its device.
      this.#adapter = undefined;
      this.#gpu = undefined;
    }
    return this.#openGpu();
  }

  async close(): Promise<void> {
    const gpu = await this.#gpu?.catch(() => {});
    if (gpu instanceof Gpu) gpu.device.destroy();
  }

  #findAdapter(): Promise<GPUAdapter | string> {
    this.#adapter ??= this.#choice === undefined ? runtime.findAdapter() : chosenAdapter(this.#choice);
    return this.#adapter;
  }

  #openGpu(): Promise<Gpu | string> {
    this.#gpu ??= this.#findAdapter().then((adapter) =>
      typeof adapter === 'string' ? adapter : Gpu.open(adapter).catch((error: Error) => error.message),
    );
    return this.#gpu;
  }
}

async function chosenAdapter(choice: GpuChoice): Promise<GPUAdapter> {
  const listed = await runtime.listAdapters();
  if (typeof listed === 'string') throw new InputError(`gpu ${choice} was asked for, but ${listed}`);
  const names = listed.map(({ adapter }) => describeAdapter(adapter).name);
  const text = String(choice).trim().toLowerCase();
  const matches = [...names.keys()].filter((i) =>
    /^\d+$/.test(text) ? i === Number(text) : text !== '' && names[i].toLowerCase().includes(text),
  );
  if (matches.length !== 1) {
    const all = names.map((name, i) => `${i} is ${name}`).join('; ');
    throw new InputError(`gpu "${choice}" fits ${matches.length === 0 ? 'none' : 'several'} of this machine's: ${all}`);
  }
  const { adapter, isHidden } = listed[matches[0]];
  if (!isHidden) return adapter;
  throw new InputError(
    `gpu ${choice} has the name of an earlier one, and WebGPU can choose only by name; hide the others from this process, with a container or Slurm's ConstrainDevices`,
  );
}
