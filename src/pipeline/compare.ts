import { type Context, withContext } from '../compute/context.ts';
import { checkChoice, InputError } from '../core/errors.ts';
import { checkOptions } from '../core/options.ts';
import type { Diagram } from '../diagram/diagram.ts';
import type { DistanceMatrix, DistanceOptions } from '../distance/index.ts';
import { GEODESIC_KERNELS } from '../kernel/kernels/geodesic.ts';
import {
  isDistanceKernel,
  KERNEL_OWN_OPTIONS,
  KERNELS,
  type Kernel,
  type KernelOwnOptions,
  kernelList,
} from '../kernel/settings.ts';
import { looBaselines } from '../learn/baseline.ts';
import { checkLinearTerms, PREDICTOR_OPTIONS, type Predictors, toDesign, toNumbers } from '../learn/observations.ts';
import type { SmootherFit } from '../learn/selection/leave-one-out.ts';
import { orSingles } from '../learn/selection/units.ts';
import type { LearningTask } from '../learn/training.ts';
import type { CostSource } from '../learn/view.ts';
import { type ClassComparison, comparisonNotes, type DistanceComparison, holdingOutNotes } from './comparison-table.ts';
import { DiagramSet } from './diagram-set.ts';
import { DIAGRAM_OPTIONS, type DiagramOptions, type Input, namesOf, trainingDiagrams } from './diagrams.ts';
import { decideHoldingOut } from './holding-out.ts';
import type { ItemSet } from './item-set.ts';
import { checkKnownDistances, kernelsToTry, knownSettings } from './known-distances.ts';
import { MatrixSet } from './matrix-set.ts';

export const COMPARE_SCHEMES = ['plain', 'group'] as const;

export interface CompareOptions<Targets = ArrayLike<number>>
  extends Predictors,
    DiagramOptions,
    KernelOwnOptions,
    Pick<DistanceOptions, 'onBlock'> {
  /** One for each input. Text makes them classes. */
  readonly targets: Targets;
  /** Default: `gaussian` and `laplacian`. Each takes those of the options that are its own. */
  readonly kernels?: readonly Kernel[];
  /** Whether to leave out single items or whole groups. Default: groups if they are families of near twins. */
  readonly validation?: (typeof COMPARE_SCHEMES)[number];
  /** The inputs' distances, if they are already computed. Their settings then apply. */
  readonly distances?: DistanceMatrix;
  /** What to call the targets and the groups in tables and figures. */
  readonly targetName?: string;
  readonly groupName?: string;
}

type AnyOptions = CompareOptions<ArrayLike<number> | readonly string[]>;

/** The result of `compare`, as plain data. Its lists are in the order of the inputs. */
export interface Comparison extends DistanceComparison {
  readonly diagrams: readonly Diagram[];
}

/** Fits the Nadaraya-Watson and Robinson estimators with each kernel, choosing bandwidths by leave-one-out error. */
export function compare(
  inputs: readonly Input[],
  options: CompareOptions & { readonly kernels?: readonly ['gaussian' | 'laplacian', ...Kernel[]] },
): Promise<Comparison & { readonly distances: DistanceMatrix }>;
export function compare(inputs: readonly Input[], options: CompareOptions): Promise<Comparison>;
export function compare(inputs: readonly Input[], options: CompareOptions<readonly string[]>): Promise<ClassComparison>;
export function compare(inputs: readonly Input[], options: AnyOptions): Promise<Comparison | ClassComparison> {
  return withContext(options, async (context) => {
    const task = checkComparison(namesOf(inputs), options);
    const known = options.distances ? [options.distances] : [];
    const kernels = kernelsToTry(kernelList(options.kernels ?? GEODESIC_KERNELS), options, known);
    const diagrams = await trainingDiagrams(context, inputs, { ...options, ...knownSettings(known, options) });
    for (const matrix of known) checkKnownDistances(matrix, diagrams);
    const items = new DiagramSet(context, diagrams, {
      kernels,
      known,
      choose: 'nothing',
      onBlock: options.onBlock,
    });
    if (!task) return compareClasses(context, items, options, diagrams);
    return { ...(await compareItems(context, items, task, options)), diagrams };
  });
}

/** As `compare`, with only the geodesic kernels, for items whose diagrams are not at hand. */
export function compareDistances(
  distances: DistanceMatrix,
  options: AnyOptions,
): Promise<DistanceComparison | ClassComparison> {
  return withContext(options, async (context) => {
    const task = checkComparison(distances.rowNames, options);
    const kernels = kernelList(options.kernels ?? GEODESIC_KERNELS);
    const items = new MatrixSet(distances, 'distances', kernels);
    kernelsToTry(kernels, options, [distances]);
    return task
      ? compareItems(context, items, task, { ...options, distances })
      : compareClasses(context, items, options);
  });
}

async function compareClasses(
  context: Context,
  items: ItemSet,
  options: AnyOptions,
  diagrams?: readonly Diagram[],
): Promise<ClassComparison> {
  const classes = await import('./compare-classes.ts');
  return classes.compareClasses(context, items, options as CompareOptions<readonly string[]>, diagrams);
}

/** The regression's task, or undefined for classes. */
function checkComparison(names: readonly string[], options: AnyOptions): LearningTask | undefined {
  const own = ['targets', 'kernels', 'validation', 'distances', 'targetName', 'groupName', 'onBlock'];
  checkOptions('compare', options, [...own, ...PREDICTOR_OPTIONS, ...KERNEL_OWN_OPTIONS, ...DIAGRAM_OPTIONS]);
  if (options.validation !== undefined) checkChoice('validation', options.validation, COMPARE_SCHEMES);
  if (names.length < 2) throw new InputError(`a comparison needs at least 2 items, not ${names.length}`);
  if (typeof options.targets?.[0] === 'string') return undefined;
  return { design: toDesign(options, names), outputs: [toNumbers('target', options.targets, names)] };
}

async function compareItems(
  context: Context,
  items: ItemSet,
  task: LearningTask,
  options: AnyOptions,
): Promise<DistanceComparison> {
  const { names } = items;
  const [targets] = task.outputs;
  const holding = await decideHoldingOut(context, items, task, options.validation);
  const units = (holding.byGroup && holding.wholeGroups) || orSingles(holding.twins);
  // A group that is left out has no intercept, and no mean, to predict with.
  const design = holding.byGroup ? { covariates: task.design.covariates } : task.design;
  checkLinearTerms(design);
  // A page fetches the regression code while it computes the distances.
  const [{ tabulate }, candidates] = await Promise.all([import('../learn/selection/tabulate.ts'), items.candidates()]);
  const { fits, notes } = await tabulate(context, candidates, { names, targets, design, units });
  const [onDistances] = KERNELS.filter(isDistanceKernel).flatMap((name) =>
    candidates.filter(({ kernel }) => kernel === name),
  );
  const groups = options.groups?.map(String);
  return {
    names,
    targets,
    groups,
    ...(holding.byGroup && { families: groups }),
    targetName: options.targetName,
    groupName: options.groupName,
    distances: options.distances ?? ((onDistances?.source as CostSource | undefined)?.parts[0] as DistanceMatrix),
    models: fits as SmootherFit<Kernel>[],
    baselines: looBaselines(targets, units, design.groups),
    notes: [
      ...comparisonNotes(fits),
      ...holdingOutNotes(holding),
      ...(options.validation === 'group' ? ['Each group was held out whole.'] : []),
      ...notes,
    ],
  };
}
