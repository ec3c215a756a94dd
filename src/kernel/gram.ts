import { COMPUTE_OPTIONS, type ComputeOptions, type Context, withContext } from '../compute/context.ts';
import { checkPositive, InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';
import { checkOptions, pick } from '../core/options.ts';
import type { Diagram, DiagramInput } from '../diagram/diagram.ts';
import { type DistanceMatrix, distanceMatrix } from '../distance/index.ts';
import { type BandwidthRange, bandwidthRange, SAMPLED_ITEMS, spreadSample } from './bandwidth.ts';
import type { KernelItems } from './definition.ts';
import { gramFromCosts, kernelCosts } from './kernels/geodesic.ts';
import type { Computed, KernelStats } from './kernels/sum-gram.ts';
import { checkMagnitudes } from './magnitudes.ts';
import {
  checkKernelOptions,
  conflictBetween,
  isDistanceKernel,
  KERNEL_OWN_OPTIONS,
  type KernelParameters,
  type KernelSettings,
  kernelDefinition,
  kernelParameters,
} from './settings.ts';
import { selectSides } from './sides.ts';
import { checkRepair, type Repair, repairSpectrum } from './spectrum.ts';

export interface KernelOptions extends KernelParameters, ComputeOptions {
  /** The columns of a cross matrix, usually the training items. Defaults that come from data come from these. */
  readonly against?: readonly DiagramInput[];
  /** For `gaussian`, `laplacian` and `sliced`: the same items' distances, whose settings are then the defaults. */
  readonly distances?: DistanceMatrix;
}

export interface GramOptions extends KernelOptions {
  /** Default: the typical one for the columns' items. */
  readonly bandwidth?: number;
  /** Makes the Gram matrix of the columns' items positive semidefinite, and treats a cross matrix to match. */
  readonly repair?: Repair;
}

export interface GramMatrix extends NamedMatrix {
  readonly settings: KernelSettings;
  readonly stats: KernelStats;
}

/** One kernel on one set of items, with all the work done that does not depend on the bandwidth. */
export interface KernelFamily {
  readonly settings: KernelParameters;
  readonly range: BandwidthRange;
  /** Present if the kernel is exp(-cost/bandwidth), as all are but `scale-space` and `weighted-gaussian`. */
  readonly costs?: NamedMatrix;
  readonly distances?: DistanceMatrix;
  /** The matrix at one bandwidth. Compute options default to those that the family was prepared with. */
  gram(bandwidth: number, options?: ComputeOptions): Promise<GramMatrix>;
}

type Compute = (context: Context, bandwidth: number) => Promise<Computed>;

interface Items extends KernelItems {
  readonly settings: KernelParameters;
}

/** The kernel between all pairs of diagrams, or between each diagram (rows) and each of `against` (columns). */
export function gramMatrix(inputs: readonly DiagramInput[], options: GramOptions): Promise<GramMatrix> {
  return withContext(options, async (context) => {
    const start = performance.now();
    checkCall('gramMatrix', options, ['against', 'distances', 'bandwidth', 'repair']);
    const { against, repair } = options;
    if (repair !== undefined) checkRepair(repair, (against ?? inputs).length);
    if (options.bandwidth !== undefined) checkPositive('bandwidth', options.bandwidth);
    const items = selectItems(inputs, options);
    const family = await familyOf(context, items, options.distances, context);
    const bandwidth =
      options.bandwidth ??
      (against ? await typicalBandwidth(context, items.columns, items.settings) : family.range.typical);
    let gram = await family.gram(bandwidth);
    if (repair !== undefined) {
      const training = against ? await gramMatrix(items.columns, { ...gram.settings, ...context }) : gram;
      const repaired = repairSpectrum(training, repair);
      gram = { ...gram, ...(against ? repaired.extend(gram) : repaired.gram), settings: { ...gram.settings, repair } };
    }
    return { ...gram, stats: { ...gram.stats, seconds: (performance.now() - start) / 1000 } };
  });
}

/** Does a kernel's expensive part once, for use at many bandwidths. */
export function prepareKernel(inputs: readonly DiagramInput[], options: KernelOptions): Promise<KernelFamily> {
  return withContext(options, (context) => {
    checkCall('prepareKernel', options, ['against', 'distances']);
    return familyOf(context, selectItems(inputs, options), options.distances, options);
  });
}

/** The kernel between two diagrams. */
export async function kernelValue(
  a: DiagramInput,
  b: DiagramInput,
  options: KernelParameters & ComputeOptions & { readonly bandwidth: number },
): Promise<number> {
  checkCall('kernelValue', options, ['bandwidth']);
  checkPositive('bandwidth', options.bandwidth);
  return (await gramMatrix([a, b], options)).values[1];
}

/** The default bandwidth for these diagrams, whose bars are already selected. It needs only a sample of pairs. */
export async function typicalBandwidth(
  context: Context,
  reference: readonly Diagram[],
  settings: KernelParameters,
): Promise<number> {
  const sample = spreadSample(reference, SAMPLED_ITEMS);
  return (await prepareKernel(sample, { ...settings, ...context, onProgress: () => {} })).range.typical;
}

function checkCall(caller: string, options: KernelOptions, own: readonly string[]): void {
  checkOptions(caller, options, ['kernel', ...own, ...KERNEL_OWN_OPTIONS, ...COMPUTE_OPTIONS]);
  checkKernelOptions(options);
  if (options.distances && !isDistanceKernel(options.kernel)) {
    throw new InputError(`distances do not apply to the ${options.kernel} kernel`);
  }
}

function selectItems(inputs: readonly DiagramInput[], options: KernelOptions): Items {
  const { against, distances } = options;
  const known = distances?.settings;
  const { metric, order, ground, directions, essential } = options;
  const dimensions = known?.dimensions && options.dimensions;
  const channels = known?.channels && options.channels;
  const conflict =
    known && conflictBetween(known, { metric, order, ground, directions, essential, dimensions, channels });
  if (conflict) throw new InputError(`the distances were made with ${conflict}`);
  const given = { ...options, ...known };
  const { rows, columns = rows } = selectSides(inputs, given);
  const all = against ? [...rows, ...columns] : rows;
  if (!isDistanceKernel(options.kernel)) checkMagnitudes(all, false);
  const shape = { rows: rows.length, columns: columns.length, symmetric: !against };
  return { all, rows, columns, shape, settings: kernelParameters(columns, given) };
}

async function familyOf(
  context: Context,
  items: Items,
  known: DistanceMatrix | undefined,
  defaults: ComputeOptions,
): Promise<KernelFamily> {
  const { settings } = items;
  const names = { rowNames: items.rows.map(({ name }) => name), columnNames: items.columns.map(({ name }) => name) };
  const gramBy =
    (compute: Compute): KernelFamily['gram'] =>
    (bandwidth, options) =>
      withContext({ ...defaults, ...options }, async (gramContext) => {
        checkOptions('gram', options, COMPUTE_OPTIONS);
        const start = performance.now();
        const { matrix, stats } = await compute(gramContext, checkPositive('bandwidth', bandwidth));
        const seconds = (performance.now() - start) / 1000;
        return { ...matrix, ...names, settings: { ...settings, bandwidth }, stats: { ...stats, seconds } };
      });

  const definition = kernelDefinition(settings.kernel);
  if (definition.form === 'sum') {
    return {
      settings,
      // Only on demand: it would be most of the time of a small matrix at a given bandwidth.
      get range(): BandwidthRange {
        return definition.range(items.columns);
      },
      gram: gramBy(await definition.prepare(items, settings)),
    };
  }
  const { matrix, stats, distances }: Computed & Pick<KernelFamily, 'distances'> =
    definition.form === 'cost'
      ? await definition.costs(context, items, pick(settings, KERNEL_OWN_OPTIONS))
      : await costsOfDistances(context, items, known);
  const gram = gramBy(async (_, bandwidth) => ({ matrix: gramFromCosts(matrix, bandwidth), stats }));
  return { settings, range: bandwidthRange(matrix), costs: { ...matrix, ...names }, distances, gram };
}

async function costsOfDistances(
  context: Context,
  { rows, columns, shape, settings }: Items,
  known: DistanceMatrix | undefined,
): Promise<Computed & { distances: DistanceMatrix }> {
  const against = shape.symmetric ? undefined : columns;
  const distances =
    known ?? (await distanceMatrix(rows, { ...pick(settings, KERNEL_OWN_OPTIONS), ...context, against }));
  if (distances.rows !== shape.rows || distances.columns !== shape.columns) {
    throw new InputError(
      `the distances are ${distances.rows} × ${distances.columns}, but the items need ${shape.rows} × ${shape.columns}`,
    );
  }
  return { matrix: distanceCosts(distances, settings), stats: distances.stats, distances };
}

/** The costs of a kernel that is a function of distance. */
export function distanceCosts(distances: Matrix, { kernel }: KernelParameters): Matrix {
  const definition = kernelDefinition(kernel);
  return kernelCosts(distances, definition.form === 'distance' && definition.squared ? 'gaussian' : 'laplacian');
}
