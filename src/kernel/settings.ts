import { checkChoice, checkPositive, InputError } from '../core/errors.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { checkDimensions } from '../diagram/select.ts';
import { distanceSettings, type MetricOptions } from '../distance/settings.ts';
import { type ImageOptions, imageSettings, type LandscapeOptions, landscapeSettings } from './kernels/features.ts';
import { pointScales } from './point-scales.ts';
import { selection } from './sides.ts';
import type { Repair } from './spectrum.ts';

/** Kernels that are a function of a distance matrix. */
export const DISTANCE_KERNELS = ['gaussian', 'laplacian', 'sliced'] as const;
export const KERNELS = [
  ...DISTANCE_KERNELS,
  'scale-space',
  'weighted-gaussian',
  'fisher',
  'image',
  'landscape',
] as const;
export type Kernel = (typeof KERNELS)[number];
export type DistanceKernel = (typeof DISTANCE_KERNELS)[number];

/**
 * A kernel, less its bandwidth. Each kernel reads only its own options. As a result, every default that came from
 * the data is filled in, and passing it back as options gives new diagrams the same kernel.
 */
export interface KernelParameters extends MetricOptions, ImageOptions, LandscapeOptions {
  readonly kernel: Kernel;
  /** For `weighted-gaussian`, a bar weighs arctan((persistence / weightScale) ^ weightPower). Default: the median. */
  readonly weightScale?: number;
  /** Default: 5. */
  readonly weightPower?: number;
}

/** Everything that decides a kernel's value for two diagrams. `kernelSettingsSchema` reads it back from JSON. */
export interface KernelSettings extends KernelParameters {
  readonly bandwidth: number;
  readonly repair?: Repair;
}

const SETTING_NAMES = [
  'kernel',
  'dimensions',
  'essential',
  'metric',
  'order',
  'ground',
  'tolerance',
  'directions',
  'smoothing',
  'weightScale',
  'weightPower',
  'resolution',
  'levels',
  'ranges',
  'bandwidth',
  'repair',
] satisfies (keyof KernelSettings)[];

export function isDistanceKernel(kernel: Kernel): kernel is DistanceKernel {
  return (DISTANCE_KERNELS as readonly Kernel[]).includes(kernel);
}

/** Checks the options, and takes their defaults from `reference`, whose bars are already selected. */
export function kernelParameters(reference: readonly Diagram[], options: KernelParameters): KernelParameters {
  const common = { kernel: checkChoice('kernel', options.kernel, KERNELS), ...selection(reference, options) };
  switch (options.kernel) {
    case 'gaussian':
    case 'laplacian':
      return { ...distanceSettings(options), ...common };
    case 'sliced':
      if ((options.metric ?? 'sliced') !== 'sliced') {
        throw new InputError(`the sliced kernel needs sliced distances, not ${options.metric}`);
      }
      return { ...distanceSettings({ ...options, metric: 'sliced' }), ...common };
    case 'scale-space':
      return common;
    case 'weighted-gaussian':
      return {
        ...common,
        weightScale: checkPositive('weightScale', options.weightScale ?? pointScales(reference).medianPersistence),
        weightPower: checkPositive('weightPower', options.weightPower ?? 5),
      };
    case 'fisher':
      return {
        ...common,
        smoothing: checkPositive('smoothing', options.smoothing ?? pointScales(reference).widths.typical),
      };
    case 'image':
      return { ...common, ...imageSettings(reference, options) };
    case 'landscape':
      return { ...common, ...landscapeSettings(reference, options) };
  }
}

/** The first setting to which `given` gives another value than `made` has, as words. */
export function conflictBetween(made: object, given: object): string | undefined {
  for (const key of SETTING_NAMES) {
    const [was, now] = [made, given].map((settings) => (settings as Record<string, unknown>)[key]);
    const normal = key === 'dimensions' && now !== undefined ? checkDimensions(now as number[]) : now;
    if (now !== undefined && String(normal) !== String(was)) return `${key} ${was ?? 'unset'}, not ${now}`;
  }
  return undefined;
}
