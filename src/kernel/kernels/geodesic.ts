// The geodesic kernels of Padellini and Brutti, "Indefinite Topological Kernels". Neither is positive definite.
import { checkChoice, checkPositive, InputError } from '../../core/errors.ts';
import type { Matrix, NamedMatrix } from '../../core/matrix.ts';
import { checkOptions } from '../../core/options.ts';
import { distanceSettings } from '../../distance/settings.ts';
import { decay, LARGEST_EXPONENT } from '../../numeric/exponential.ts';
import { bandwidthRange } from '../bandwidth.ts';
import type { DistanceKernelDefinition } from '../definition.ts';

function geodesicKernel<Name extends string>(name: Name, squared: boolean): DistanceKernelDefinition<Name> {
  return {
    name,
    form: 'distance',
    squared,
    metricOptions: ['metric', 'order', 'ground', 'tolerance', 'directions'],
    declines: ({ metric }) => (metric === 'sliced' ? [] : ['directions']),
    settle: (options) => distanceSettings(options),
  };
}

export const gaussian = /* @__PURE__ */ geodesicKernel('gaussian', true);
export const laplacian = /* @__PURE__ */ geodesicKernel('laplacian', false);

export const GEODESIC_KERNELS = ['gaussian', 'laplacian'] as const;
export type GeodesicKernel = (typeof GEODESIC_KERNELS)[number];

/** A matrix of the same shape as `Source`, with its names if it has any. */
export type MatrixLike<Source extends Matrix> = Source extends NamedMatrix ? NamedMatrix : Matrix;

export interface GeodesicOptions {
  /** `gaussian` is exp(-W²/h) and `laplacian` is exp(-W/h). */
  readonly kernel: GeodesicKernel;
  /** Default: the median cost. A matrix between two sets needs the bandwidth that the training matrix had. */
  readonly bandwidth?: number;
}

/** The costs c for which the kernel is exp(-c/h). The Laplacian's share their values with `distances`. */
export function kernelCosts<Source extends Matrix>(distances: Source, kernel: GeodesicKernel): MatrixLike<Source> {
  if (checkChoice('kernel', kernel, GEODESIC_KERNELS) === 'laplacian') return withValues(distances, distances.values);
  const costs = new Float64Array(distances.values.length);
  for (let i = 0; i < costs.length; i++) costs[i] = distances.values[i] * distances.values[i];
  return withValues(distances, costs);
}

/** exp(-cost/bandwidth), entry by entry. An infinite cost gives 0. */
export function gramFromCosts<Source extends Matrix>(costs: Source, bandwidth: number): MatrixLike<Source> {
  checkPositive('bandwidth', bandwidth);
  const gram = new Float64Array(costs.values.length);
  for (let i = 0; i < gram.length; i++) {
    const exponent = costs.values[i] / bandwidth;
    gram[i] = exponent >= 0 && exponent < LARGEST_EXPONENT ? decay(exponent) : Math.exp(-exponent);
  }
  return withValues(costs, gram);
}

/** A Gram or cross-Gram matrix from distances already computed. */
export function gramFromDistances<Source extends Matrix>(
  distances: Source,
  options: GeodesicOptions,
): MatrixLike<Source> {
  checkOptions('gramFromDistances', options, ['kernel', 'bandwidth']);
  const { rowNames, columnNames } = distances as Matrix & Partial<NamedMatrix>;
  if (options.bandwidth === undefined && rowNames?.join('\n') !== columnNames?.join('\n')) {
    throw new InputError("these distances are between two sets, so give the training matrix's bandwidth");
  }
  const costs: Matrix = kernelCosts(distances, options.kernel);
  return gramFromCosts(costs, options.bandwidth ?? bandwidthRange(costs).typical) as MatrixLike<Source>;
}

/** The shape and names of `source` around other values. */
export function withValues<Source extends Matrix>(source: Source, values: Float64Array): MatrixLike<Source> {
  const { rows, columns, rowNames, columnNames } = source as Matrix & Partial<NamedMatrix>;
  return { rows, columns, values, ...(rowNames && { rowNames, columnNames }) } as MatrixLike<Source>;
}
