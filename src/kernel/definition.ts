// All that there is to know of a kernel. A new one is a file in kernels/ and a line in the list in settings.ts.
// Every page loads the definitions, so they import their numerical code only when it is called.
import type { Context } from '../compute/context.ts';
import type { Shape } from '../compute/tiles.ts';
import type { OptionDefinitions } from '../core/options.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { SelectOptions } from '../diagram/select.ts';
import type { MetricOptions } from '../distance/settings.ts';
import type { BandwidthRange } from './bandwidth.ts';
import type { Features } from './kernels/features.ts';
import type { Computed } from './kernels/sum-gram.ts';

/** The diagrams of a matrix, with their bars selected. */
export interface KernelItems {
  /** The rows and then, unless the matrix is symmetric, the columns. */
  readonly all: readonly Diagram[];
  readonly rows: readonly Diagram[];
  readonly columns: readonly Diagram[];
  readonly shape: Shape;
}

export type MetricOptionName = Exclude<keyof MetricOptions, keyof SelectOptions>;

interface Common<Name extends string, Options> {
  readonly name: Name;
  /** Its own options. */
  readonly options?: OptionDefinitions<Omit<Options, keyof MetricOptions>>;
  /** The options of a distance that it takes too. */
  readonly metricOptions?: readonly MetricOptionName[];
  /** Those of the given options that it leaves to another kernel, when several are tried together. */
  declines?(options: Options): readonly string[];
  /** Checks its options and fills in their defaults, which may come from the `reference` diagrams. */
  settle(options: Options, reference: readonly Diagram[]): Options;
}

/** exp(-d/h) or exp(-d²/h), where d is the distance that its settings name. */
export interface DistanceKernelDefinition<Name extends string = string> extends Common<Name, MetricOptions> {
  readonly form: 'distance';
  readonly squared: boolean;
}

/** exp(-cost/h), with costs that are computed once for all bandwidths. */
export interface CostKernelDefinition<Name extends string = string, Options = object> extends Common<Name, Options> {
  readonly form: 'cost';
  costs(context: Context, items: KernelItems, settings: Options): Promise<Computed>;
  /** Present if the cost is the squared distance between these vectors. */
  features?(diagrams: readonly Diagram[], options: Options & SelectOptions): Features<Options>;
}

/** A sum over pairs of points, computed again for each bandwidth. */
export interface SumKernelDefinition<Name extends string = string, Options = object> extends Common<Name, Options> {
  readonly form: 'sum';
  range(reference: readonly Diagram[]): BandwidthRange;
  prepare(items: KernelItems, settings: Options): Promise<(context: Context, bandwidth: number) => Promise<Computed>>;
}

export type KernelDefinition<Name extends string = string> =
  DistanceKernelDefinition<Name> | CostKernelDefinition<Name> | SumKernelDefinition<Name>;
