// Apart from the settings themselves, so that only code that reads files loads valibot.
import * as v from 'valibot';
import type { OptionDefinition } from '../core/options.ts';
import { optionSchema } from '../core/stored.ts';
import { METRICS, type MetricOptions } from '../distance/settings.ts';
import { KERNEL_DEFINITIONS, KERNELS, type KernelOwnOptions } from './settings.ts';
import { REPAIRS } from './spectrum.ts';

const number = v.optional(v.number());

type OwnOptions = Omit<KernelOwnOptions, keyof MetricOptions>;

const ownOptions = Object.fromEntries(
  KERNEL_DEFINITIONS.flatMap(({ options = {} }) => Object.entries<OptionDefinition>(options)).map(([name, option]) => [
    name,
    v.optional(optionSchema(option)),
  ]),
) as { [Name in keyof OwnOptions]-?: v.OptionalSchema<v.GenericSchema<OwnOptions[Name]>, undefined> };

/** The shape of stored `KernelParameters`. Their values are checked when they are used. */
export const kernelParametersSchema = v.object({
  kernel: v.picklist(KERNELS),
  dimensions: v.optional(v.array(v.number())),
  channels: v.optional(v.array(v.string())),
  essential: v.optional(v.union([v.picklist(['keep', 'drop']), v.number()])),
  metric: v.optional(v.picklist(METRICS)),
  order: number,
  // JSON.stringify turns Infinity into null.
  ground: v.optional(
    v.union([
      v.number(),
      v.pipe(
        v.union([v.null(), v.literal('inf')]),
        v.transform(() => Infinity),
      ),
    ]),
  ),
  tolerance: number,
  directions: number,
  ...ownOptions,
});

export const kernelSettingsSchema = v.object({
  ...kernelParametersSchema.entries,
  bandwidth: v.number(),
  repair: v.optional(v.picklist(REPAIRS)),
});
