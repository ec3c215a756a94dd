// The list of kernels, and the option checks that follow from their definitions.

import { checkChoice, InputError } from '../core/errors.ts';
import { givenNames, pick } from '../core/options.ts';
import { listOf } from '../core/text.ts';
import { isChosen, parseChannelKey } from '../diagram/channel.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { checkDimensions, SELECT_OPTIONS } from '../diagram/select.ts';
import type { MetricOptions } from '../distance/settings.ts';
import type { KernelDefinition } from './definition.ts';
import { fisher } from './kernels/fisher.ts';
import { gaussian, laplacian } from './kernels/geodesic.ts';
import { type ImageOptions, image } from './kernels/image.ts';
import { type LandscapeOptions, landscape } from './kernels/landscape.ts';
import { scaleSpace } from './kernels/scale-space.ts';
import { sliced } from './kernels/sliced.ts';
import { type WeightOptions, weightedGaussian } from './kernels/weighted-gaussian.ts';
import { selection } from './sides.ts';
import type { Repair } from './spectrum.ts';

const LIST = [gaussian, laplacian, sliced, scaleSpace, weightedGaussian, fisher, image, landscape] as const;

export type Kernel = (typeof LIST)[number]['name'];
export const KERNEL_DEFINITIONS: readonly KernelDefinition<Kernel>[] = LIST;
export const KERNELS: readonly Kernel[] = /* @__PURE__ */ LIST.map(({ name }) => name);

/** The options that belong to one kernel or another. */
export interface KernelOwnOptions extends MetricOptions, ImageOptions, LandscapeOptions, WeightOptions {}

/**
 * A kernel, less its bandwidth. As a result, every default that came from the data is filled in, and passing it back
 * as options gives new diagrams the same kernel.
 */
export interface KernelParameters extends KernelOwnOptions {
  readonly kernel: Kernel;
}

/** Everything that decides a kernel's value for two diagrams. `kernelSettingsSchema` reads it back from JSON. */
export interface KernelSettings extends KernelParameters {
  readonly bandwidth: number;
  readonly repair?: Repair;
}

/** The names of `KernelOwnOptions`. */
export const KERNEL_OWN_OPTIONS = /* @__PURE__ */ (() => [
  ...SELECT_OPTIONS,
  ...new Set(KERNEL_DEFINITIONS.flatMap(optionNames)),
])() as readonly (keyof KernelOwnOptions)[];

/** The names of `KernelSettings`. */
export const KERNEL_OPTIONS = /* @__PURE__ */ (() =>
  ['kernel', ...KERNEL_OWN_OPTIONS, 'bandwidth', 'repair'] as const)();

export function kernelDefinition(kernel: Kernel): KernelDefinition<Kernel> {
  return KERNEL_DEFINITIONS[KERNELS.indexOf(checkChoice('kernel', kernel, KERNELS))];
}

/** Whether the kernel is a function of a distance matrix. */
export function isDistanceKernel(kernel: Kernel): boolean {
  return kernelDefinition(kernel).form === 'distance';
}

/** Checks one name or a list of them, and removes repeats. */
export function kernelList(names: Kernel | readonly Kernel[]): Kernel[] {
  const kernels = [...new Set([names].flat())].map((name) => kernelDefinition(name).name);
  if (kernels.length === 0) throw new InputError('name at least one kernel');
  return kernels;
}

function optionNames({ metricOptions = [], options = {} }: KernelDefinition): string[] {
  return [...metricOptions, ...Object.keys(options)];
}

/**
 * Gives each of several kernels the options that are its own, and refuses one that belongs to none of them.
 * `spell` gives an option's name as the user typed it.
 */
export function shareOptions(
  kernels: readonly Kernel[],
  options: KernelOwnOptions,
  spell = (name: string): string => name,
): KernelParameters[] {
  const definitions = kernels.map(kernelDefinition);
  const wanted = definitions.map((definition) =>
    optionNames(definition).filter((name) => !definition.declines?.(options).includes(name)),
  );
  // An option that all decline stays with them, and `settle` says what is wrong with it.
  const taken = definitions.map((definition, k) =>
    optionNames(definition).filter((name) => wanted[k].includes(name) || !wanted.flat().includes(name)),
  );
  for (const name of givenNames(options)) {
    const owners = KERNEL_DEFINITIONS.filter((definition) => optionNames(definition).includes(name));
    if (owners.length === 0 || taken.flat().includes(name)) continue;
    const those = `the ${listOf(kernels)} kernel${kernels.length > 1 ? 's' : ''}`;
    throw new InputError(
      `${spell(name)} does not apply to ${those}, only to ${listOf(owners.map(({ name }) => name))}`,
    );
  }
  return kernels.map((kernel, k) => ({ kernel, ...pick(options, [...taken[k], ...SELECT_OPTIONS]) }));
}

/** Refuses the options of other kernels. */
export function checkKernelOptions(options: KernelParameters, spell?: (name: string) => string): void {
  shareOptions([options.kernel], options, spell);
}

/** The kernel's own options, checked, with defaults from `reference`, whose bars are already selected. */
export function kernelParameters(reference: readonly Diagram[], options: KernelParameters): KernelParameters {
  const definition = kernelDefinition(options.kernel);
  const own = pick(options, [...optionNames(definition), ...SELECT_OPTIONS]);
  return { kernel: definition.name, ...definition.settle(own, reference), ...selection(reference, options) };
}

/** The first setting to which `given` gives another value than `made` has, as words. */
export function conflictBetween(made: object, given: object): string | undefined {
  for (const key of KERNEL_OPTIONS) {
    const [was, now] = [made, given].map((settings) => (settings as Record<string, unknown>)[key]);
    const normal = key === 'dimensions' && now !== undefined ? checkDimensions(now as number[]) : now;
    if (key === 'channels' && now && was && coverAlike(was as string[], now as string[])) continue;
    // A kernel's tolerance is not stored when it is 0.
    if (key === 'tolerance' && now === 0 && was === undefined) continue;
    if (now !== undefined && String(normal) !== String(was)) return `${key} ${was ?? 'unset'}, not ${now}`;
  }
  return undefined;
}

/** Whether names or keys ask for just the channels that have these keys. */
function coverAlike(keys: readonly string[], asked: readonly string[]): boolean {
  const lists = keys.map(parseChannelKey);
  return (
    lists.every((list) => isChosen(list, { channels: asked })) &&
    asked.every((key) => lists.some((list) => isChosen(list, { channels: [key] })))
  );
}
