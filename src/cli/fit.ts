import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { readingOf } from '../core/reading.ts';
import { writeOutput } from '../io/node/write.ts';
import { type Joined, joinTargets } from '../io/targets/targets.ts';
import { KERNEL_OWN_OPTIONS, type Kernel } from '../kernel/settings.ts';
import { ESTIMATOR_OPTIONS, linearPartOf, MODELS } from '../learn/estimator.ts';
import { submatrix } from '../learn/matrices.ts';
import { SCHEMES } from '../learn/selection/folds.ts';
import { fit } from '../pipeline/fit.ts';
import { type FitOptions, kernelsFor, LEARNING_OPTIONS } from '../pipeline/fit-plan.ts';
import type { AnyModel, Validation } from '../pipeline/model.ts';
import { modelToJson } from '../pipeline/model-file.ts';
import { modelText, modelWeights, usedBandwidth } from '../pipeline/model-text.ts';
import { PRECOMPUTED_KINDS, type PrecomputedKind, trainingMatrix } from '../pipeline/precomputed.ts';
import { addDefinedFlags } from './defined-flags.ts';
import { choice, listValue, numberValue, wholeValue } from './flags.ts';
import { addKernelFlags } from './kernel-flags.ts';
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
  readonly foldColumn?: string;
  readonly report?: string;
}

type FitSettings = Omit<FitOptions, 'targets'>;

export function register(program: Command): void {
  const command = inputCommand(program, 'fit', 'choose, validate and save a regression or classification model')
    .argument('[input...]', 'files or folders of molecules, raw data or diagrams, or one precomputed matrix')
    .option('-o, --output <file>', 'the model file to write (default: only print the scores)')
    .option('--report <file>', 'write the scores, the weights and their figures as one HTML page')
    .option('--distances <files>', '.npy matrices that the distances command wrote for these items', listValue)
    .addOption(
      choice('--precomputed <kind>', 'the input is a matrix of your own', PRECOMPUTED_KINDS).conflicts('distances'),
    )
    .optionsGroup('Model (chosen by validation unless given):')
    .addOption(choice('--model <name>', 'default: mixture; with a kernel or its settings, best-single', MODELS))
    .option('--classify', 'take numeric targets as classes')
    .option('--balance', 'treat the classes as equally common')
    .option('--element-counts', 'take the number of atoms of each element as covariates, as a mixture always does');
  addDefinedFlags(command, ESTIMATOR_OPTIONS)
    .optionsGroup('Kernel:')
    .option('--kernel <names>', 'choose one of these kernels (for best-single: gaussian,laplacian)', listValue)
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
    .addOption(new Option('--fold-column <column>', "a column that gives each item's fold").conflicts('folds'))
    .option('--seed <number>', 'decides the folds and landmarks (default: 1)', wholeValue)
    .action(run);
  addDistanceOptions(addTargetOptions(command));
}

function run(paths: string[], flags: FitFlags): Promise<void> {
  if (flags.report !== undefined && resolve(flags.report) === resolve(flags.output ?? '-')) {
    throw new InputError(`the report needs a file of its own, not ${flags.report}`);
  }
  return runSession(flags, async (session) => {
    const {
      targets: _,
      covariates: __,
      ...named
    } = pick(flags, [...LEARNING_OPTIONS, ...KERNEL_OWN_OPTIONS, 'elementCounts']);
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
    if (flags.report === undefined) return;
    await writeOutput(flags.report, await (await import('../report/index.ts')).modelReportHtml(model));
  });
}

async function fitFiles(session: Session, paths: string[], flags: FitFlags, options: FitSettings): Promise<AnyModel> {
  const alone = await loneMatrix(paths, flags.distances?.join());
  if (alone !== undefined) {
    throw new InputError(`a model holds the diagrams; give them, with --distances ${alone}, or give --precomputed`);
  }
  const { items, ...columns } = await columnsOf(session, await session.items(paths), flags);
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
  const { items, ...columns } = await columnsOf(session, rowItems(whole, flags), flags);
  const rows = Int32Array.from(items, ({ row }) => row);
  const rowNames = whole.rowNames && items.map(({ name }) => name);
  return fit({ ...submatrix(whole, rows, rows), rowNames }, { ...options, ...columns });
}

async function columnsOf<Named extends { readonly name: string }>(
  session: Session,
  items: readonly Named[],
  { foldColumn }: FitFlags,
): Promise<Joined<Named> & { folds?: string[] }> {
  const joined = await session.targets(items);
  if (foldColumn === undefined) return joined;
  // Joined with all the items, since the rows may go by their order. Its warnings have been given once.
  const options = { group: foldColumn, skipMissing: true, onWarning: (): void => {} };
  const { items: placed, groups = [] } = joinTargets(items, await session.table(), options);
  const foldOf = new Map(placed.map((item, i) => [item, groups[i]]));
  return { ...joined, folds: joined.items.map((item) => foldOf.get(item) ?? '') };
}

function summary(model: AnyModel): object {
  const { estimator, kernel, names, references, validation, groupValidation } = model;
  const scores = ({ scheme, folds, rss, accuracy, baselines, ...score }: Validation): object => ({
    validation: scheme,
    folds,
    cvRss: rss,
    cvRmse: rss && Math.sqrt(rss / names.length),
    cvMae: score.mae,
    cvR2: score.r2,
    cvAccuracy: accuracy,
    cvBalancedAccuracy: score.balancedAccuracy,
    cvAuc: score.auc,
    ...pick(score, ['confusion', 'standardErrors']),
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
    ...(estimator.model === 'mixture' && { weights: modelWeights(model), total: estimator.process.total }),
    regularisation: model.regularisation,
    repair: kernel.repair,
    ...('neighbours' in estimator && { neighbours: estimator.neighbours }),
    ...pick(linearPartOf(estimator) ?? {}, ['intercepts', 'slopes']),
    ...(references.length < names.length && { landmarks: references.length }),
    domainRadius: model.domain.radius,
    seed: model.seed,
    repeats: model.repeats,
    families: model.families,
    nearTwins: model.nearTwins,
    ...scores(validation),
    groupsLeftOut: groupValidation && scores(groupValidation),
  };
}
