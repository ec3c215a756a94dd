import type { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { readingOf } from '../core/reading.ts';
import { KERNEL_OWN_OPTIONS, type Kernel } from '../kernel/settings.ts';
import { ESTIMATOR_OPTIONS, linearPartOf, MODELS } from '../learn/estimator.ts';
import { submatrix } from '../learn/matrices.ts';
import { SCHEMES } from '../learn/selection/folds.ts';
import { fit } from '../pipeline/fit.ts';
import { type FitOptions, kernelsFor, LEARNING_OPTIONS } from '../pipeline/fit-plan.ts';
import type { AnyModel, Validation } from '../pipeline/model.ts';
import { modelToJson } from '../pipeline/model-file.ts';
import { modelText, usedBandwidth } from '../pipeline/model-text.ts';
import { PRECOMPUTED_KINDS, type PrecomputedKind, trainingMatrix } from '../pipeline/precomputed.ts';
import { addDefinedFlags, addKernelFlags } from './defined-flags.ts';
import { choice, listValue, numberValue, wholeValue } from './flags.ts';
import {
  addDistanceOptions,
  addTargetOptions,
  diagramOptions,
  type InputFlags,
  inputCommand,
  type TargetFlags,
} from './options.ts';
import { readOwnMatrix, rowItems } from './own-matrix.ts';
import { runSession, type Session } from './session.ts';
import { loneMatrix, withStoredDistances } from './stored-distances.ts';

/** The library takes the rest under the same names. */
type LibraryFlags = Omit<FitOptions, keyof InputFlags | keyof TargetFlags | 'kernel' | 'distances'>;

interface FitFlags extends InputFlags, TargetFlags, LibraryFlags {
  readonly kernel?: Kernel[];
  readonly distances?: string[];
}

type FitSettings = Omit<FitOptions, 'targets'>;

export function register(program: Command): void {
  const command = inputCommand(program, 'fit', 'choose, validate and save a regression or classification model')
    .argument('[input...]', 'files or folders of molecules, raw data or diagrams, or one precomputed matrix')
    .option('-o, --output <file>', 'the model file to write (default: only print the scores)')
    .option('--distances <files>', '.npy matrices that the distances command wrote for these items', listValue)
    .addOption(
      choice('--precomputed <kind>', 'the input is a matrix of your own', PRECOMPUTED_KINDS).conflicts('distances'),
    )
    .optionsGroup('Model (chosen by validation unless given):')
    .addOption(choice('--model <name>', 'the estimator', MODELS))
    .option('--classify', 'take numeric targets as classes');
  addDefinedFlags(command, ESTIMATOR_OPTIONS)
    .optionsGroup('Kernel:')
    .option('--kernel <names>', 'the kernels to choose from (default: gaussian,laplacian)', listValue)
    .option('--bandwidth <h>', "the kernel's bandwidth", numberValue);
  addKernelFlags(command)
    .optionsGroup('Validation:')
    .addOption(
      choice(
        '--validation <scheme>',
        'default: group for families of near twins; else plain, or stratified for classes',
        SCHEMES,
      ),
    )
    .option('--folds <count>', 'outer folds (default: 10, or 5 beyond 1,000 items)', wholeValue)
    .option('--seed <number>', 'decides the folds and landmarks (default: 1)', wholeValue)
    .action(run);
  addDistanceOptions(addTargetOptions(command));
}

function run(paths: string[], flags: FitFlags): Promise<void> {
  return runSession(flags, async (session) => {
    const { targets: _, covariates: __, ...named } = pick(flags, [...LEARNING_OPTIONS, ...KERNEL_OWN_OPTIONS]);
    const options = {
      ...named,
      ...diagramOptions(flags),
      ...session.compute,
      targetName: flags.target,
      groupName: flags.group,
    };
    // Before any file is read, since `--kernel precomputed` would have a matrix read as diagrams.
    if (!flags.precomputed) kernelsFor(options);
    const model = flags.precomputed
      ? await fitMatrix(session, paths, flags, { ...options, precomputed: flags.precomputed })
      : await fitFiles(session, paths, flags, options);
    const content = flags.output === undefined ? undefined : modelToJson(model);
    await session.finish({ content, text: modelText(model), json: summary(model) });
  });
}

async function fitFiles(session: Session, paths: string[], flags: FitFlags, options: FitSettings): Promise<AnyModel> {
  const alone = await loneMatrix(paths, flags.distances?.join());
  if (alone !== undefined) {
    throw new InputError(`a model holds the diagrams; give them, with --distances ${alone}, or give --precomputed`);
  }
  const { items, ...columns } = await session.targets(await session.items(paths));
  const { inputs, distances } = await withStoredDistances(session, items, flags.distances ?? [], flags);
  // With stored distances the inputs are already diagrams, which do not know how their files were read.
  return { ...(await fit(inputs, { ...options, ...columns, distances })), reading: readingOf(items) };
}

async function fitMatrix(
  session: Session,
  paths: string[],
  flags: FitFlags,
  options: FitSettings & { readonly precomputed: PrecomputedKind },
): Promise<AnyModel> {
  const whole = trainingMatrix(await readOwnMatrix(session, paths, flags), options.precomputed);
  const { items, ...columns } = await session.targets(rowItems(whole, flags));
  const rows = Int32Array.from(items, ({ row }) => row);
  const rowNames = whole.rowNames && items.map(({ name }) => name);
  return fit({ ...submatrix(whole, rows, rows), rowNames }, { ...options, ...columns });
}

function summary(model: AnyModel): object {
  const { estimator, kernel, names, references, validation, groupValidation } = model;
  const scores = ({ scheme, folds, rss, accuracy, baselines }: Validation): object => ({
    validation: scheme,
    folds,
    cvRss: rss,
    cvRmse: rss && Math.sqrt(rss / names.length),
    cvAccuracy: accuracy,
    baselines,
  });
  return {
    model: estimator.model,
    items: names.length,
    classes: model.classes,
    kernel: kernel.kernel,
    dimensions: kernel.dimensions,
    channels: kernel.channels,
    bandwidth: usedBandwidth(model),
    regularisation: model.regularisation,
    repair: kernel.repair,
    ...('neighbours' in estimator && { neighbours: estimator.neighbours }),
    ...pick(linearPartOf(estimator) ?? {}, ['intercepts', 'slopes']),
    ...(references.length < names.length && { landmarks: references.length }),
    domainRadius: model.domain.radius,
    seed: model.seed,
    repeats: model.repeats,
    families: model.families,
    ...scores(validation),
    groupsLeftOut: groupValidation && scores(groupValidation),
  };
}
