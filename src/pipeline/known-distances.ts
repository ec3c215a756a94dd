import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { checkDimensions, SELECT_OPTIONS } from '../diagram/select.ts';
import { type DistanceMatrix, distance, type MetricOptions } from '../distance/index.ts';
import {
  conflictBetween,
  type Kernel,
  type KernelOwnOptions,
  type KernelParameters,
  kernelDefinition,
  kernelParameters,
  shareOptions,
} from '../kernel/settings.ts';
import { checkDistances } from '../learn/observations.ts';

const SPOT_CHECKS = 3;
/** A stored matrix may be float32. */
const ROUNDING = 1e-6;

/**
 * The settings of matrices that the caller computed, with all their channels. Options that say otherwise
 * are refused, not overruled.
 */
export function knownSettings(matrices: readonly DistanceMatrix[], options: MetricOptions): MetricOptions {
  if (matrices.length === 0) return {};
  const all = matrices.map(({ settings }) => settings);
  if (!all.every(Boolean)) throw new InputError('distances must be a result of distanceMatrix, with its settings');
  for (const key of ['metric', 'order', 'ground', 'directions', 'essential'] as const) {
    const wanted = options[key] ?? all[0][key];
    const other = all.find((settings) => settings[key] !== wanted);
    if (other) throw new InputError(`${key} is ${wanted}, but the given distances have ${other[key] ?? 'none'}`);
  }
  const parts = all.flatMap(({ dimensions }) => dimensions ?? options.dimensions ?? []);
  const dimensions =
    parts.length > 0 && all.every((settings) => settings.dimensions ?? options.dimensions)
      ? checkDimensions(parts)
      : undefined;
  if (options.dimensions && String(checkDimensions(options.dimensions)) !== String(dimensions)) {
    throw new InputError(`dimensions is ${options.dimensions}, but the given distances have ${dimensions}`);
  }
  const channels = all.every((settings) => settings.channels)
    ? all.flatMap(({ channels = [] }) => channels)
    : options.channels;
  const conflict = conflictBetween({ channels }, { channels: options.channels });
  if (conflict) throw new InputError(`the given distances have ${conflict}`);
  return { ...all[0], dimensions, channels };
}

/** Each kernel with its own options, checked. One that can use the known matrices takes their settings. */
export function kernelsToTry(
  kernels: readonly Kernel[],
  options: KernelOwnOptions,
  known: readonly DistanceMatrix[],
): KernelParameters[] {
  const settings = knownSettings(known, options);
  return shareOptions(kernels, options).map((own) => {
    const asked = { ...own, ...(usesDistances(own.kernel, settings) ? settings : pick(settings, SELECT_OPTIONS)) };
    kernelParameters([], asked);
    return asked;
  });
}

/** Whether a kernel is a function of distances that have these settings. */
export function usesDistances(kernel: Kernel, settings: MetricOptions): boolean {
  const definition = kernelDefinition(kernel);
  return definition.form === 'distance' && !definition.declines?.(settings).includes('metric');
}

/** Computes a few entries again, since a matrix of other items, or in another order, would fit without complaint. */
export function checkKnownDistances(matrix: DistanceMatrix, diagrams: readonly Diagram[]): void {
  const count = diagrams.length;
  if (matrix.rows !== count) throw new InputError(`the given distances are of ${matrix.rows} items, not ${count}`);
  checkDistances(matrix, count);
  for (let check = 0; check < SPOT_CHECKS; check++) {
    const i = Math.floor((check * count) / SPOT_CHECKS);
    const j = (i + (count >> 1)) % count;
    const stored = matrix.values[i * count + j];
    const fresh = distance(diagrams[i], diagrams[j], matrix.settings);
    if (Math.max(stored, fresh) <= Math.min(stored, fresh) * (1 + matrix.settings.tolerance + ROUNDING)) continue;
    throw new InputError(
      `the given distances are not those of these diagrams: they put ${diagrams[i].name} and ${diagrams[j].name} at ${stored}, not ${fresh}`,
    );
  }
}
