import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { readDistances, readStoredMatrix } from '../batch/read.ts';
import { recordPath } from '../batch/record.ts';
import { gramOfForeignDistances, readGram, writeGramFromDistances } from '../batch/stored-gram.ts';
import { type WriteOptions, writeMatrix } from '../batch/write.ts';
import { InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';
import { gramMatrix } from '../kernel/gram.ts';
import { persistenceImages, persistenceLandscapes } from '../kernel/kernels/features.ts';
import { KERNELS, type Kernel, type KernelSettings } from '../kernel/settings.ts';
import { indefiniteness, REPAIRS } from '../kernel/spectrum.ts';
import { numberValue, wholeValue } from './flags.ts';
import {
  addMatrixOptions,
  dryRun,
  flagName,
  inMemory,
  type MatrixFlags,
  matrixOptions,
  readSides,
  refuseStreaming,
  streamed,
  streamedPath,
} from './matrix-output.ts';
import { addDistanceOptions, inputCommand } from './options.ts';
import { type Outcome, runSession, type Session } from './session.ts';

/** The kernels to which each option applies. */
const KERNEL_FLAGS = {
  smoothing: ['fisher', 'image'],
  weightScale: ['weighted-gaussian'],
  weightPower: ['weighted-gaussian'],
  resolution: ['image', 'landscape'],
  levels: ['landscape'],
  features: ['image', 'landscape'],
  directions: ['gaussian', 'laplacian', 'sliced'],
  distances: ['gaussian', 'laplacian', 'sliced'],
  metric: ['gaussian', 'laplacian', 'sliced'],
  tolerance: ['gaussian', 'laplacian', 'sliced'],
  order: ['gaussian', 'laplacian'],
  ground: ['gaussian', 'laplacian'],
} satisfies Record<string, Kernel[]>;

interface Flags extends MatrixFlags, Omit<Partial<KernelSettings>, keyof MatrixFlags> {
  readonly kernel: Kernel;
  readonly distances?: string;
  readonly spectrum?: boolean;
  readonly features?: boolean;
}

type Options = WriteOptions & { readonly kernel: Kernel };

/** A command's outcome, and the way to its matrix. */
type Result = Outcome & { readonly matrix?: () => Matrix | Promise<Matrix> };

export function register(program: Command): void {
  const command = inputCommand(program, 'gram', 'compute the kernel between all pairs of diagrams')
    .argument('[input...]', 'files or folders of diagrams or raw data, or one stored distance matrix')
    .optionsGroup('Kernel:')
    .addOption(new Option('--kernel <name>', 'the kernel').choices(KERNELS).makeOptionMandatory())
    .option('--bandwidth <h>', "default: a typical one for the columns' items", numberValue)
    .option('--distances <file>', 'use these distances instead of computing them')
    .addOption(new Option('--repair <method>', 'make the matrix positive semidefinite').choices(REPAIRS))
    .addOption(
      new Option('--spectrum', 'report how indefinite the matrix is').conflicts(['against', 'features', 'dryRun']),
    )
    .option('--smoothing <width>', "the width of each point's Gaussian, for fisher and image", numberValue)
    .option('--weight-scale <length>', 'the persistence at which a bar has half weight', numberValue)
    .option('--weight-power <p>', 'how sharply the weight rises there (default: 5)', numberValue)
    .option('--resolution <count>', 'pixels on a side (default: 20), or samples of a landscape (100)', wholeValue)
    .option('--levels <count>', 'levels of a landscape (default: 5)', wholeValue)
    .addOption(
      new Option('--features', 'write the images or landscapes themselves, one row each').conflicts([
        'bandwidth',
        'repair',
      ]),
    )
    .optionsGroup('Options:');
  addDistanceOptions(addMatrixOptions(command)).action(run);
}

async function run(inputs: string[], given: Flags): Promise<void> {
  const isStored =
    inputs.length === 1 && !given.distances && /\.npy$/i.test(inputs[0]) && existsSync(recordPath(inputs[0]));
  const flags = isStored ? { ...given, distances: inputs[0] } : given;
  const paths = isStored ? [] : inputs;
  checkFlags(paths, flags);
  const path = streamedPath(flags);
  await runSession(flags, async (session) => {
    const { kernel, bandwidth, repair, smoothing, weightScale, weightPower, resolution, levels, distances } = flags;
    const own = { kernel, bandwidth, repair, smoothing, weightScale, weightPower, resolution, levels };
    const options = { ...matrixOptions(session, flags), ...own };
    if (distances !== undefined) session.protect([distances]);
    const result =
      distances !== undefined && paths.length === 0
        ? await fromDistances(session, distances, flags, options, path)
        : await fromDiagrams(session, paths, flags, options, path);
    await session.finish(flags.spectrum && result.matrix ? withSpectrum(result, await result.matrix()) : result);
  });
}

function checkFlags(paths: readonly string[], flags: Flags): void {
  for (const [key, kernels] of Object.entries<Kernel[]>(KERNEL_FLAGS)) {
    if (flags[key as keyof Flags] !== undefined && !kernels.includes(flags.kernel)) {
      throw new InputError(`${flagName(key)} does not apply to the ${flags.kernel} kernel`);
    }
  }
  if (flags.features) refuseStreaming(flags, 'does not apply to --features');
  if (flags.distances === undefined) {
    if (paths.length === 0) throw new InputError('give files of diagrams, or --distances');
    return;
  }
  const idle = (['against', 'extend', 'queue', 'dryRun'] as const).find((key) => flags[key] !== undefined);
  if (idle) throw new InputError(`${flagName(idle)} does not apply to stored distances`);
}

async function fromDiagrams(
  session: Session,
  paths: string[],
  flags: Flags,
  common: Options,
  path: string | undefined,
): Promise<Result> {
  const { diagrams, against } = await readSides(session, paths, flags);
  if (flags.features) {
    const vectorise = flags.kernel === 'image' ? persistenceImages : persistenceLandscapes;
    return inMemory(session, flags, vectorise(diagrams, against ? vectorise(against, common).settings : common));
  }
  const distances = flags.distances === undefined ? undefined : await readDistances(flags.distances, diagrams);
  const options = { ...common, against, distances };
  if (path === undefined) return held(session, flags, await gramMatrix(diagrams, options));
  if (flags.dryRun) return dryRun(path, diagrams, options);
  return {
    ...(await streamed(session, () => writeMatrix(path, diagrams, options))),
    matrix: () => readStoredMatrix(path),
  };
}

async function fromDistances(
  session: Session,
  source: string,
  flags: Flags,
  options: Options,
  path: string | undefined,
): Promise<Result> {
  if (existsSync(recordPath(source))) {
    if (path === undefined) return held(session, flags, await readGram(source, options));
    return {
      ...(await streamed(session, () => writeGramFromDistances(path, source, options))),
      matrix: () => readStoredMatrix(path),
    };
  }
  refuseStreaming(flags, `needs distances with their record, ${recordPath(source)}`);
  return held(session, flags, await gramOfForeignDistances(source, options));
}

function held(session: Session, flags: Flags, matrix: NamedMatrix & { readonly settings: object }): Result {
  return { ...inMemory(session, flags, matrix), matrix: () => matrix };
}

function withSpectrum(outcome: Outcome, gram: Matrix): Outcome {
  const spectrum = indefiniteness(gram);
  const [least, greatest, percent] = [
    spectrum.leastEigenvalue,
    spectrum.greatestEigenvalue,
    100 * spectrum.negativeShare,
  ].map((value) => Number(value.toPrecision(3)));
  return {
    ...outcome,
    text: `${outcome.text}\neigenvalues from ${least} to ${greatest}; ${percent}% of the spectrum is negative${spectrum.estimated ? ' (estimated)' : ''}`,
    json: { ...(outcome.json as object), spectrum },
  };
}
