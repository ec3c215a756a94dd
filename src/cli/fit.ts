import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import type { Kernel } from '../kernel/settings.ts';
import { REPAIRS } from '../kernel/spectrum.ts';
import { MODELS } from '../learn/estimator.ts';
import { SCHEMES } from '../learn/selection/folds.ts';
import { fit } from '../pipeline/fit.ts';
import type { FitOptions } from '../pipeline/fit-plan.ts';
import type { Model, Validation } from '../pipeline/model.ts';
import { modelToJson } from '../pipeline/model-file.ts';
import { modelText } from '../pipeline/model-text.ts';
import { listValue, numberValue, wholeValue } from './flags.ts';
import {
  addDistanceOptions,
  addTargetOptions,
  type DistanceFlags,
  diagramOptions,
  distanceOptions,
  type InputFlags,
  inputCommand,
  type TargetFlags,
} from './options.ts';
import { runSession } from './session.ts';
import { loneMatrix, withStoredDistances } from './stored-distances.ts';

/** Flags that the library takes under the same names. */
const SETTINGS = [
  'model',
  'classify',
  'bandwidth',
  'regularisation',
  'neighbours',
  'repair',
  'landmarks',
  'validation',
  'folds',
  'seed',
] as const;

interface Flags extends InputFlags, DistanceFlags, TargetFlags, Pick<FitOptions, (typeof SETTINGS)[number]> {
  readonly kernel?: Kernel[];
  readonly distances?: string[];
}

export function register(program: Command): void {
  const command = inputCommand(program, 'fit', 'choose, validate and save a regression or classification model')
    .argument('[input...]', 'files or folders of molecules, raw data or diagrams')
    .option('-o, --output <file>', 'the model file to write (default: only print the scores)')
    .option('--distances <files>', '.npy matrices that the distances command wrote for these items', listValue)
    .optionsGroup('Model (chosen by validation unless given):')
    .addOption(new Option('--model <name>', 'the estimator').choices(MODELS))
    .option('--kernel <names>', 'the kernels to choose from (default: gaussian,laplacian)', listValue)
    .option('--bandwidth <h>', "the kernel's bandwidth", numberValue)
    .option('--regularisation <lambda>', "for krein-ridge and krein-svm; the SVM's C is 1/lambda", numberValue)
    .option('--neighbours <count>', 'for knn', wholeValue)
    .addOption(new Option('--repair <name>', 'how to treat negative eigenvalues (default: flip)').choices(REPAIRS))
    .option('--landmarks <count>', 'compare items with only this many (default: 500, beyond 2,000 items)', wholeValue)
    .option('--classify', 'take numeric targets as classes')
    .optionsGroup('Validation:')
    .addOption(new Option('--validation <scheme>', 'default: plain, or stratified for classes').choices(SCHEMES))
    .option('--folds <count>', 'outer folds (default: 10, or 5 beyond 1,000 items)', wholeValue)
    .option('--seed <number>', 'decides the folds and landmarks (default: 1)', wholeValue)
    .action(run);
  addDistanceOptions(addTargetOptions(command));
}

function run(paths: string[], flags: Flags): Promise<void> {
  return runSession(flags, async (session) => {
    const alone = await loneMatrix(paths, flags.distances?.join());
    if (alone !== undefined) throw new InputError(`a model holds the diagrams; give them, with --distances ${alone}`);
    const { items, ...columns } = await session.targets(await session.items(paths));
    const { inputs, distances } = await withStoredDistances(session, items, flags.distances ?? [], flags);
    const model = await fit(inputs, {
      ...diagramOptions(flags),
      ...distanceOptions(flags),
      ...Object.fromEntries(SETTINGS.map((name) => [name, flags[name]])),
      ...session.compute,
      ...columns,
      distances,
      kernel: flags.kernel,
      targetName: flags.target,
      groupName: flags.group,
    });
    const content = flags.output === undefined ? undefined : modelToJson(model);
    await session.finish({ content, text: modelText(model), json: summary(model) });
  });
}

function summary(model: Model): object {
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
    bandwidth: estimator.model === 'knn' ? undefined : kernel.bandwidth,
    regularisation: model.regularisation,
    repair: kernel.repair,
    ...(estimator.model === 'knn' && { neighbours: estimator.neighbours }),
    ...(estimator.model === 'robinson' && { intercepts: estimator.intercepts, slopes: estimator.slopes }),
    ...(references.length < names.length && { landmarks: references.length }),
    domainRadius: model.domain.radius,
    seed: model.seed,
    ...scores(validation),
    groupsLeftOut: groupValidation && scores(groupValidation),
  };
}
