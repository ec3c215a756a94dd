import { checkAtLeast, checkChoice, checkWhole, InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import { checkChannels } from '../diagram/channel.ts';
import { checkDimensions, type Essential, SELECT_OPTIONS, type SelectOptions } from '../diagram/select.ts';

export const METRICS = ['wasserstein', 'bottleneck', 'sliced'] as const;
export type Metric = (typeof METRICS)[number];

/** Which distance to compute. */
export interface MetricOptions extends SelectOptions {
  /** Default: `wasserstein`. */
  readonly metric?: Metric;
  /** The Wasserstein order q, at least 1. Default: 2. */
  readonly order?: number;
  /** The norm in the plane: 1, 2 or Infinity. Default: 2, and Infinity for `bottleneck`. */
  readonly ground?: number;
  /** Accept the cost of any matching proved to be at most 1 + tolerance times the distance. Default: 0, exact. */
  readonly tolerance?: number;
  /** How many directions `sliced` averages over. Default: 50. */
  readonly directions?: number;
}

/** Metric options with their defaults. It holds only those that apply to its metric, and is valid as options. */
export interface DistanceSettings extends MetricOptions {
  readonly metric: Metric;
  readonly tolerance: number;
  readonly essential: Essential;
}

export const METRIC_OPTIONS = /* @__PURE__ */ (() =>
  ['metric', 'order', 'ground', 'tolerance', 'directions', ...SELECT_OPTIONS] as const)();

const MAX_DIRECTIONS = 10_000;

/** Validates metric options and fills in their defaults. */
export function checkedDistanceSettings(options: MetricOptions = {}, caller = 'distanceSettings'): DistanceSettings {
  checkOptions(caller, options, METRIC_OPTIONS);
  return distanceSettings(options);
}

/** The same, from options that may hold others too. */
export function distanceSettings(options: MetricOptions = {}): DistanceSettings {
  const metric = checkChoice('metric', options.metric ?? 'wasserstein', METRICS);
  const ground = (fallback: number): number => checkChoice('ground', options.ground ?? fallback, [1, 2, Infinity]);
  const own: MetricOptions =
    metric === 'wasserstein'
      ? { order: checkAtLeast('order', options.order ?? 2, 1), ground: ground(2) }
      : metric === 'bottleneck'
        ? { ground: ground(Infinity) }
        : { directions: checkWhole('directions', options.directions ?? 50, 1) };
  for (const option of ['order', 'ground', 'directions'] as const) {
    if (options[option] !== undefined && !(option in own)) {
      throw new InputError(`${option} does not apply to the ${metric} distance`);
    }
  }
  if ((own.directions ?? 0) > MAX_DIRECTIONS) {
    throw new InputError(`directions must be at most ${MAX_DIRECTIONS}, not ${own.directions}`);
  }
  return {
    metric,
    ...own,
    tolerance: checkAtLeast('tolerance', options.tolerance ?? 0, 0),
    ...(options.dimensions && { dimensions: checkDimensions(options.dimensions) }),
    ...(options.channels && { channels: checkChannels(options.channels) }),
    essential: options.essential ?? 'keep',
  };
}

/** The norm that combines a distance's independent parts: channels and essential bars. */
export function combiningOrder({ metric, order }: DistanceSettings): number {
  return order ?? (metric === 'bottleneck' ? Infinity : 1);
}
