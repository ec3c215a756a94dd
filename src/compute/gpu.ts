// A WebGPU device with cached compute pipelines. Every WebGPU fault, which the API itself reports out of band
// while returning zeros, becomes a GpuError from `scope`.
import { runtime } from '#runtime';
import { type AdapterInfo, describeAdapter } from './adapter.ts';

/** The device was lost, ran out of memory or rejected a command. The work can be done again on the CPU. */
export class GpuError extends Error {
  override readonly name: string = 'GpuError';
}

/** The GPU ran, and a check on the CPU found its result wrong. So its earlier results are in doubt too. */
export class AuditError extends GpuError {}

/** A shader is audited on this many of a job's pairs at first, and later on a sample. */
export const FIRST_AUDITS = 64;

// Flag values from the WebGPU specification; Node has no GPUBufferUsage global.
const MAP_READ = 0x1;
const COPY_SOURCE = 0x4;
const COPY_DESTINATION = 0x8;
const UNIFORM = 0x40;
const STORAGE = 0x80;

const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
] as const;

export class Gpu {
  readonly device: GPUDevice;
  readonly info: AdapterInfo;
  /** Why the device is gone, once it is. */
  lost: string | undefined;
  readonly #kernels = new Map<string, Promise<GPUComputePipeline>>();

  constructor(device: GPUDevice, info: AdapterInfo) {
    this.device = device;
    this.info = info;
    device.lost.then(({ message, reason }) => {
      this.lost = message || reason;
    });
  }

  static async open(adapter: GPUAdapter): Promise<Gpu> {
    const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]]));
    return new Gpu(await adapter.requestDevice({ requiredLimits }), describeAdapter(adapter));
  }

  /** The largest storage buffer that a shader can be given. */
  get mostBytes(): number {
    return Math.min(this.device.limits.maxBufferSize, this.device.limits.maxStorageBufferBindingSize);
  }

  /** Compiles a shader's `main`, once. `constants` become WGSL `const` declarations, which can size arrays. */
  kernel(code: string, constants: Readonly<Record<string, number | boolean>> = {}): Promise<GPUComputePipeline> {
    const declarations = Object.entries(constants).map(([name, value]) => `const ${name} = ${value};\n`);
    const source = `${code}\n${declarations.join('')}`;
    const kernel = this.#kernels.get(source) ?? this.#compile(source);
    this.#kernels.set(source, kernel);
    return kernel;
  }

  /** Runs GPU work and then frees the buffers that it made. Scopes may overlap. */
  async scope<Result>(work: (scope: GpuScope) => Promise<Result>): Promise<Result> {
    const scope = new GpuScope(this);
    try {
      return await work(scope);
    } finally {
      scope.destroy();
    }
  }

  async #compile(code: string): Promise<GPUComputePipeline> {
    this.device.pushErrorScope('validation');
    const module = this.device.createShaderModule({ code });
    const invalid = await this.device.popErrorScope();
    if (invalid) throw new GpuError(`a shader did not compile: ${invalid.message}`);
    return this.device
      .createComputePipelineAsync({ layout: 'auto', compute: { module, entryPoint: 'main' } })
      .catch((error: Error) => {
        throw new GpuError(`a shader did not compile: ${error.message}`);
      });
  }
}

/** Buffers and commands whose faults surface together, at the next `read`. */
export class GpuScope {
  readonly #gpu: Gpu;
  readonly #buffers = new Set<GPUBuffer>();
  readonly #byName = new Map<string, GPUBuffer>();
  /** Submitted together, since each submission costs a driver about as much as a small dispatch. */
  readonly #commands: ((encoder: GPUCommandEncoder, device: GPUDevice) => void)[] = [];
  readonly #faults: Promise<{ message: string } | null>[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** A buffer of zeros. */
  allocate(bytes: number, binding: 'storage' | 'uniform' = 'storage'): GPUBuffer {
    return this.#create(bytes, (binding === 'storage' ? STORAGE : UNIFORM) | COPY_SOURCE | COPY_DESTINATION);
  }

  /** A storage buffer of `contents`, or of that many zero bytes. It is the last one of this name, if that is large enough. */
  reuse(name: string, contents: ArrayBufferView | number): GPUBuffer {
    const bytes = typeof contents === 'number' ? contents : contents.byteLength;
    const buffer = this.#named(name, bytes, STORAGE | COPY_SOURCE | COPY_DESTINATION);
    if (typeof contents === 'number') this.#commands.push((encoder) => encoder.clearBuffer(buffer, 0, bytes));
    else this.write(buffer, contents);
    return buffer;
  }

  upload(data: ArrayBufferView, binding: 'storage' | 'uniform' = 'storage'): GPUBuffer {
    const buffer = this.allocate(data.byteLength, binding);
    this.write(buffer, data);
    return buffer;
  }

  write(buffer: GPUBuffer, data: ArrayBufferView): void {
    // Deno 2.9 panics on an empty buffer.
    if (data.byteLength === 0) return;
    this.#submit();
    this.#guard((device) => device.queue.writeBuffer(buffer, 0, data.buffer, data.byteOffset, data.byteLength));
  }

  /** Queues a dispatch, `times` in a row, with `buffers` as bindings 0, 1, … of group 0. */
  dispatch(kernel: GPUComputePipeline, buffers: readonly GPUBuffer[], x: number, y = 1, times = 1): void {
    this.#commands.push((encoder, device) => {
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
      const pass = encoder.beginComputePass();
      pass.setPipeline(kernel);
      pass.setBindGroup(0, device.createBindGroup({ layout: kernel.getBindGroupLayout(0), entries }));
      for (let i = 0; i < times; i++) pass.dispatchWorkgroups(x, y);
      pass.end();
    });
  }

  /** Copies the start of a buffer back, after all work submitted so far. A scope reads one buffer at a time. */
  read(buffer: GPUBuffer, bytes: number): Promise<ArrayBuffer> {
    return this.view(buffer, bytes, (contents) => contents.slice(0));
  }

  /** As `read`, with one copy fewer. The contents are gone when `use` returns. */
  async view<Result>(buffer: GPUBuffer, bytes: number, use: (contents: ArrayBuffer) => Result): Promise<Result> {
    const staging = this.#named('staging', bytes, MAP_READ | COPY_DESTINATION);
    this.#commands.push((encoder) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, bytes));
    await this.check();
    await runtime.waitForGpu(staging.mapAsync(MAP_READ, 0, bytes)).catch((error: Error) => {
      throw new GpuError(this.#gpu.lost ?? error.message);
    });
    const contents = this.#guard(() => staging.getMappedRange(0, bytes));
    try {
      return use(contents);
    } finally {
      this.#guard(() => staging.unmap());
    }
  }

  /** Throws if a command since the last check failed. */
  async check(): Promise<void> {
    this.#submit();
    const fault = (await Promise.all(this.#faults.splice(0))).find(Boolean)?.message ?? this.#gpu.lost;
    if (fault !== undefined) throw new GpuError(fault.trim().split('\n')[0]);
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
    this.#buffers.clear();
    this.#byName.clear();
  }

  #create(bytes: number, usage: number): GPUBuffer {
    // An empty buffer cannot be bound, and 16 bytes hold one element of any vector type.
    const buffer = this.#guard((device) => device.createBuffer({ size: Math.max(bytes, 16), usage }));
    this.#buffers.add(buffer);
    return buffer;
  }

  // A large allocation takes a driver longer than a batch takes the GPU.
  #named(name: string, bytes: number, usage: number): GPUBuffer {
    const last = this.#byName.get(name);
    if (last && last.size >= bytes) return last;
    if (last && this.#buffers.delete(last)) last.destroy();
    const roomy = 256 * Math.floor(Math.min(1.25 * bytes, this.#gpu.mostBytes) / 256);
    const buffer = this.#create(Math.max(bytes, roomy), usage);
    this.#byName.set(name, buffer);
    return buffer;
  }

  #submit(): void {
    if (this.#commands.length === 0) return;
    this.#guard((device) => {
      const encoder = device.createCommandEncoder();
      for (const encode of this.#commands.splice(0)) encode(encoder, device);
      device.queue.submit([encoder.finish()]);
    });
  }

  // Error scopes form one stack for the device, so each is opened and closed with no await between.
  #guard<Result>(commands: (device: GPUDevice) => Result): Result {
    const { device } = this.#gpu;
    const popScope = (): Promise<{ message: string } | null> => device.popErrorScope().catch((error: Error) => error);
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    try {
      return commands(device);
    } catch (error) {
      throw new GpuError((error as Error).message);
    } finally {
      this.#faults.push(popScope(), popScope());
    }
  }
}
