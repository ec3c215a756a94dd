import { runtime } from '#runtime';
import { checkChoice, checkWhole, InputError } from '../core/errors.ts';
import { Engine } from './engine.ts';
import type { Gpu } from './gpu.ts';
import type { GpuChoice, GpuSlot } from './gpu-slot.ts';

export const BACKENDS = ['auto', 'gpu', 'cpu'] as const;
export type Backend = (typeof BACKENDS)[number];

export interface Progress {
  /** What is being computed, such as `diagrams` or `distances`. */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** Options that every long call takes. */
export interface ComputeOptions {
  /** `auto`, the default, shares a job with a hardware GPU while that pays. `gpu` takes any adapter, or fails. */
  readonly backend?: Backend;
  /** Which GPU: its number among `describeDevices().gpus`, or part of its name. Default: the first. */
  readonly gpu?: GpuChoice;
  /** The most CPU threads to use. Default: one for each core. */
  readonly threads?: number;
  readonly engine?: Engine;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export const COMPUTE_OPTIONS = [
  'backend',
  'gpu',
  'threads',
  'engine',
  'signal',
  'onProgress',
  'onWarning',
] as const satisfies readonly (keyof ComputeOptions)[];

/** Compute options with their defaults. Spread it into the options of a nested call to share the engine. */
export interface Context extends Required<Omit<ComputeOptions, 'signal' | 'gpu'>> {
  readonly gpu?: GpuChoice;
  readonly signal?: AbortSignal;
}

/** Runs `work` with the caller's engine, or with one that lasts as long as the work. */
export async function withContext<Result>(
  options: ComputeOptions,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted();
  const context: Context = {
    backend: checkChoice('backend', options.backend ?? 'auto', BACKENDS),
    gpu: options.gpu,
    threads: checkWhole('threads', options.threads ?? runtime.cores, 1),
    engine: options.engine ?? new Engine(),
    signal: options.signal,
    onProgress: options.onProgress ?? (() => {}),
    onWarning: options.onWarning ?? ((message) => console.warn(`topokernel: ${message}`)),
  };
  try {
    if (context.gpu !== undefined) await context.engine.slot(context.gpu).describe();
    return await work(context);
  } finally {
    if (!options.engine) await context.engine.close();
  }
}

const WARM_GPU_SECONDS = 0.02;

/** Whether to try a GPU on work that would take one CPU thread `cpuSeconds`. */
export function wantsGpu({ backend, engine, gpu, threads }: Context, cpuSeconds: number): boolean {
  const { failed, started, isResting } = engine.slot(gpu);
  if (backend !== 'auto' || failed) return backend === 'gpu' && !failed;
  const startSeconds = started ? WARM_GPU_SECONDS : runtime.gpuStartSeconds;
  return cpuSeconds / threads >= 2 * startSeconds && !isResting;
}

/** The GPU for work that would take one CPU thread `cpuSeconds`, or undefined if the CPU should do it. */
export async function chooseGpu(context: Context, cpuSeconds: number): Promise<Gpu | undefined> {
  const slot = context.engine.slot(context.gpu);
  if (!wantsGpu(context, cpuSeconds)) return undefined;
  if (context.backend === 'auto') {
    const adapter = await slot.describe();
    if (typeof adapter === 'string' || adapter.software) return undefined;
  }
  const gpu = await slot.open();
  if (typeof gpu !== 'string')
    return context.backend === 'gpu' || (await passesProbe(context, slot, gpu)) ? gpu : undefined;
  if (context.backend === 'gpu' && !slot.hasOpened) throw new InputError(`the gpu backend was asked for, but ${gpu}`);
  slot.failed = true;
  context.onWarning(`the GPU did not start (${gpu}); using the CPU`);
  return undefined;
}

async function passesProbe({ engine, threads }: Context, slot: GpuSlot, gpu: Gpu): Promise<boolean> {
  if (threads <= slot.outran) return true;
  const { outrunsThreads } = await import('./gpu-probe.ts');
  const probe = outrunsThreads(gpu, threads).finally(() => {
    engine.pool.callerIsTiming = undefined;
  });
  engine.pool.callerIsTiming = probe.catch(() => {});
  if (await probe) slot.outran = threads;
  else slot.rest();
  return threads <= slot.outran;
}
