import { type Context, withContext } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import type { Matrix } from '../core/matrix.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { type DistanceMatrix, type DistanceOptions, distanceMatrix, distanceSettings } from '../distance/index.ts';
import { GEODESIC_KERNELS, type GeodesicKernel, kernelCosts } from '../kernel/kernels/geodesic.ts';
import { KERNELS, type Kernel } from '../kernel/settings.ts';
import { type LooBaseline, looBaselines } from '../learn/baseline.ts';
import { checkLinearTerms } from '../learn/estimators/robinson.ts';
import { type Predictors, toDesign, toNumbers } from '../learn/observations.ts';
import { searchBandwidths } from '../learn/selection/search-task.ts';
import { hasLinearPart, SMOOTHERS, type SmootherData, type SmootherFit } from '../learn/selection/smoother.ts';
import { comparisonNotes } from './comparison-table.ts';
import { checkHasBars, type DiagramOptions, diagramsOf, type Input, nameOf } from './diagrams.ts';
import { checkKnownDistances, knownSettings } from './known-distances.ts';

export interface CompareOptions extends Predictors, DiagramOptions, Omit<DistanceOptions, 'against'> {
  /** One for each input. */
  readonly targets: ArrayLike<number>;
  /** Default: `gaussian` and `laplacian`. */
  readonly kernels?: readonly Kernel[];
  /** The inputs' distances, if they are already computed. Their settings then apply. */
  readonly distances?: DistanceMatrix;
  /** What to call the targets and the groups in tables and figures. */
  readonly targetName?: string;
  readonly groupName?: string;
}

/** The result of `compare`, as plain data. Its lists are in the order of the inputs. */
export interface Comparison {
  readonly names: readonly string[];
  readonly targets: Float64Array;
  readonly groups?: readonly string[];
  readonly targetName?: string;
  readonly groupName?: string;
  readonly diagrams: readonly Diagram[];
  readonly distances: DistanceMatrix;
  /** For each kernel, Nadaraya-Watson and then, given groups or covariates, Robinson. */
  readonly models: readonly SmootherFit<Kernel>[];
  readonly baselines: readonly LooBaseline[];
  /** Sentences that a reader of the table needs. */
  readonly notes: readonly string[];
}

type Fitted = Pick<Comparison, 'models' | 'notes'>;

/** All of a comparison that distances alone can give. */
export type DistanceComparison = Omit<Comparison, 'diagrams'>;

/** Fits the Nadaraya-Watson and Robinson estimators with each kernel, choosing bandwidths by leave-one-out error. */
export function compare(inputs: readonly Input[], options: CompareOptions): Promise<Comparison> {
  return withContext(options, async (context) => {
    const known = options.distances;
    const kernels = kernelsOf(options);
    const data = regressionData(inputs.map(nameOf), options);
    const settings = distanceSettings({ ...options, ...knownSettings(known ? [known] : [], options) });
    const diagrams = await diagramsOf(inputs, { ...options, ...settings, ...context });
    checkHasBars(diagrams);
    if (known) checkKnownDistances(known, diagrams);
    const distances = known ?? (await distanceMatrix(diagrams, { ...settings, ...context, onBlock: options.onBlock }));
    const fitted = await fitKernels(context, kernels, data, diagrams, distances);
    return { ...describeComparison(data, distances, fitted, options), diagrams };
  });
}

/** As `compare`, with only the geodesic kernels, for items whose diagrams are not at hand. */
export function compareDistances(distances: DistanceMatrix, options: CompareOptions): Promise<DistanceComparison> {
  return withContext(options, async (context) => {
    const kernels = kernelsOf(options);
    const other = kernels.find((kernel) => !isGeodesic(kernel));
    if (other) throw new InputError(`the ${other} kernel needs the diagrams, and not only their distances`);
    knownSettings([distances], options);
    const data = regressionData(distances.rowNames, options);
    return describeComparison(data, distances, await fitKernels(context, kernels, data, [], distances), options);
  });
}

function kernelsOf({ kernels = GEODESIC_KERNELS }: CompareOptions): Kernel[] {
  return [...new Set(kernels)].map((kernel) => checkChoice('kernel', kernel, KERNELS));
}

function isGeodesic(kernel: Kernel): kernel is GeodesicKernel {
  return GEODESIC_KERNELS.includes(kernel as GeodesicKernel);
}

function describeComparison(
  { names, targets, design }: SmootherData,
  distances: DistanceMatrix,
  { models, notes }: Fitted,
  { groups, targetName, groupName }: CompareOptions,
): DistanceComparison {
  return {
    names,
    targets,
    groups: groups?.map(String),
    targetName,
    groupName,
    distances,
    models,
    baselines: looBaselines(targets, design.groups),
    notes: [...comparisonNotes(models), ...notes],
  };
}

function regressionData(names: readonly string[], options: CompareOptions): SmootherData {
  if (names.length < 2) throw new InputError(`a comparison needs at least 2 items, not ${names.length}`);
  if (typeof options.targets?.[0] === 'string') {
    throw new InputError(`${options.targetName ?? 'the target'} holds text, but compare needs numbers; fit classifies`);
  }
  const design = toDesign(options, names);
  checkLinearTerms(design);
  return { names, targets: toNumbers('target', options.targets, names), design };
}

async function fitKernels(
  context: Context,
  kernels: readonly Kernel[],
  data: SmootherData,
  diagrams: readonly Diagram[],
  distances: DistanceMatrix,
): Promise<Fitted> {
  const models = SMOOTHERS.slice(0, hasLinearPart(data.design) ? 2 : 1);
  const fits: SmootherFit[] = [];
  const notes: string[] = [];
  const exponential: { kernel: Kernel; costs: Matrix }[] = [];
  for (const kernel of kernels) {
    if (isGeodesic(kernel)) {
      exponential.push({ kernel, costs: kernelCosts(distances, kernel) });
      continue;
    }
    // Loaded on demand, so that a page with the default kernels does without.
    const { searchKernel } = await import('./gram-search.ts');
    const found = await searchKernel(context, kernel, diagrams, data, models);
    if (found.costs) exponential.push({ kernel, costs: found.costs });
    fits.push(...found.fits);
    notes.push(...found.notes);
  }
  fits.push(...(await searchBandwidths(context, { data, models }, exponential)));
  return {
    models: kernels.flatMap((kernel) => fits.filter((fit) => fit.kernel === kernel) as SmootherFit<Kernel>[]),
    notes,
  };
}
