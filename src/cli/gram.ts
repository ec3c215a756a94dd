import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { readDistances, readStoredMatrix } from '../batch/read.ts';
import { recordPath } from '../batch/record.ts';
import { gramOfForeignDistances, readGram, writeGramFromDistances } from '../batch/stored-gram.ts';
import { type WriteOptions, writeMatrix } from '../batch/write.ts';
import { InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';
import { pick } from '../core/options.ts';
import type { CostKernelDefinition } from '../kernel/definition.ts';
import { gramMatrix } from '../kernel/gram.ts';
import {
  checkKernelOptions,
  isDistanceKernel,
  KERNEL_OPTIONS,
  KERNEL_OWN_OPTIONS,
  KERNELS,
  type Kernel,
  type KernelSettings,
  kernelDefinition,
} from '../kernel/settings.ts';
import { indefiniteness, REPAIRS } from '../kernel/spectrum.ts';
import { flagOf } from './defined-flags.ts';
import { numberValue } from './flags.ts';
import { addKernelFlags } from './kernel-flags.ts';
import {
  addMatrixOptions,
  dryRun,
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

interface GramFlags extends MatrixFlags, Omit<Partial<KernelSettings>, keyof MatrixFlags> {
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
    .addOption(
      new Option('--features', 'write the images or landscapes themselves, one row each').conflicts([
        'bandwidth',
        'repair',
      ]),
    );
  addKernelFlags(command).optionsGroup('Options:');
  addDistanceOptions(addMatrixOptions(command)).action(run);
}

async function run(inputs: string[], given: GramFlags): Promise<void> {
  const isStored =
    inputs.length === 1 && !given.distances && /\.npy$/i.test(inputs[0]) && existsSync(recordPath(inputs[0]));
  const flags = isStored ? { ...given, distances: inputs[0] } : given;
  const paths = isStored ? [] : inputs;
  checkFlags(paths, flags);
  const path = streamedPath(flags);
  await runSession(flags, async (session) => {
    const { distances } = flags;
    const options = { ...matrixOptions(session, flags), ...pick(flags, KERNEL_OPTIONS) };
    if (distances !== undefined) session.protect([distances]);
    const result =
      distances !== undefined && paths.length === 0
        ? await fromDistances(session, distances, flags, options, path)
        : await fromDiagrams(session, paths, flags, options, path);
    await session.finish(flags.spectrum && result.matrix ? withSpectrum(result, await result.matrix()) : result);
  });
}

function checkFlags(paths: readonly string[], flags: GramFlags): void {
  checkKernelOptions(flags, flagOf);
  const refuse = (flag: string): never => {
    throw new InputError(`${flag} does not apply to the ${flags.kernel} kernel`);
  };
  if (flags.features && !vectoriser(flags.kernel)) refuse('--features');
  if (flags.distances !== undefined && !isDistanceKernel(flags.kernel)) refuse('--distances');
  if (flags.features) refuseStreaming(flags, 'does not apply to --features');
  if (flags.distances === undefined) {
    if (paths.length === 0) throw new InputError('give files of diagrams, or --distances');
    return;
  }
  const idle = (['against', 'extend', 'queue', 'dryRun'] as const).find((key) => flags[key] !== undefined);
  if (idle) throw new InputError(`${flagOf(idle)} does not apply to stored distances`);
}

function vectoriser(kernel: Kernel): CostKernelDefinition['features'] {
  const definition = kernelDefinition(kernel);
  return definition.form === 'cost' ? definition.features : undefined;
}

async function fromDiagrams(
  session: Session,
  paths: string[],
  flags: GramFlags,
  common: Options,
  path: string | undefined,
): Promise<Result> {
  const { diagrams, against } = await readSides(session, paths, flags);
  const vectorise = flags.features && vectoriser(flags.kernel);
  if (vectorise) {
    const own = pick(common, KERNEL_OWN_OPTIONS);
    return inMemory(session, flags, vectorise(diagrams, against ? vectorise(against, own).settings : own));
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
  flags: GramFlags,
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

function held(session: Session, flags: GramFlags, matrix: NamedMatrix & { readonly settings: object }): Result {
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
