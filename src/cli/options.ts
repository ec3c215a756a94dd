// The options that commands share, and what they mean to the library.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { FILTRATION_KINDS, FILTRATION_SETTING_OPTIONS, FILTRATION_SETTINGS } from '../diagram/filtration.ts';
import type { Essential } from '../diagram/select.ts';
import { METRICS, type MetricOptions } from '../distance/settings.ts';
import { extensionOf } from '../io/file-names.ts';
import { type ParseOptions, READING_OPTIONS, readingOptions } from '../io/options.ts';
import { toNumber } from '../io/table/numbers.ts';
import type { TableOptions } from '../io/table/table.ts';
import type { TargetOptions } from '../io/targets/targets.ts';
import type { FiltrationOptions } from '../persistence/options.ts';
import type { DiagramOptions } from '../pipeline/diagrams.ts';
import { addComputeOptions, type ComputeFlags } from './compute-options.ts';
import { addDefinedFlags } from './defined-flags.ts';
import { choice, group, listValue, numberValue, wholeValue } from './flags.ts';

export interface InputFlags extends ComputeFlags, FiltrationOptions, Omit<ParseOptions, 'onWarning' | 'like'> {
  readonly essential?: Essential;
  readonly memoryLimit?: number;
  readonly simplices?: boolean;
  readonly dimension?: readonly number[];
  readonly channel?: readonly string[];
  readonly output?: string;
}

export type DistanceFlags = Omit<MetricOptions, 'dimensions' | 'channels' | 'essential'>;

export interface TargetFlags extends Omit<TableOptions & TargetOptions, 'onWarning'> {
  readonly targets?: string;
}

function dimensionsValue(text: string, earlier: readonly number[] = []): number[] {
  if (!/^\s*\d+\s*(,\s*\d+\s*)*$/.test(text)) throw new InvalidArgumentError('Give a list such as 1 or 0,1,2.');
  return [...earlier, ...text.split(',').map(Number)];
}

function essentialValue(text: string): Essential {
  if (text === 'keep' || text === 'drop') return text;
  if (text.includes(',') || !Number.isFinite(toNumber(text))) {
    throw new InvalidArgumentError('Give keep, drop or a finite number.');
  }
  return toNumber(text);
}

function addReadingOptions(command: Command): Command {
  return addDefinedFlags(command, readingOptions()).option(
    '--no-header',
    "take a table's first row of numbers as data",
  );
}

function addFiltrationOptions(command: Command): Command {
  command
    .addOption(choice('--filtration <kind>', 'default: alpha for points in 2D or 3D, else rips', FILTRATION_KINDS))
    .option('--dimension <list>', 'homology dimensions, such as 1 or 0,1,2', dimensionsValue)
    .option('--channel <names>', 'named channels, such as C-O or C-O/H1', listValue)
    .option('--essential <rule>', 'keep or drop bars that never die, or end them at a number', essentialValue);
  return addDefinedFlags(command, FILTRATION_SETTING_OPTIONS).option(
    '--memory-limit <GB>',
    'refuse a diagram that needs more memory',
    numberValue,
  );
}

/** A new command that reads items and computes. The caller adds its arguments and its own options. */
export function inputCommand(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description).optionsGroup('Options:').helpOption(true);
  group(command, 'Reading files:', addReadingOptions);
  group(command, 'Diagrams:', addFiltrationOptions);
  return addComputeOptions(command);
}

export function addDistanceOptions(command: Command): Command {
  return group(command, 'Distances:', () =>
    command
      .addOption(choice('--metric <name>', 'default: wasserstein', METRICS))
      .option('--order <q>', 'the Wasserstein order (default: 2)', numberValue)
      .option('--ground <norm>', '1, 2 or inf (default: 2, and inf for bottleneck)', numberValue)
      .option('--tolerance <t>', 'accept up to 1 + t times the distance (default: exact)', numberValue)
      .option('--directions <count>', 'directions for sliced', wholeValue),
  );
}

/** How the rows of `--targets` are matched to items. */
export function addJoinOptions(command: Command): Command {
  const inOrder = new Option('--in-order', "the rows have no names, and are in the items' order");
  return command
    .option('--name-column <column>', "the column of the items' names (default: name)")
    .option('--name-pattern <pattern>', 'make the names from several columns, as in c{size}-iso-{isomer}')
    .addOption(inOrder.implies({ target: 'target' }));
}

export function addTargetOptions(command: Command): Command {
  return group(command, 'Targets:', () =>
    addJoinOptions(command)
      .option('--targets <file>', 'a table with a row for each item (default: the keys of extended XYZ)')
      .requiredOption('--target <column>', 'the column to predict')
      .option('--group <column>', 'a column of class labels')
      .option('--covariates <columns>', 'columns of numbers', listValue)
      .option('--skip-missing', 'leave out items that have no row or an empty cell'),
  );
}

export function diagramOptions(flags: InputFlags): DiagramOptions {
  const settings = Object.keys(FILTRATION_SETTINGS) as (keyof typeof FILTRATION_SETTINGS)[];
  return {
    ...pick(flags, ['filtration', 'essential', 'memoryLimit', 'simplices', ...settings]),
    ...(flags.dimension && { dimensions: flags.dimension }),
    ...(flags.channel && { channels: flags.channel }),
  };
}

export function distanceOptions(flags: DistanceFlags): DistanceFlags {
  return pick(flags, ['metric', 'order', 'ground', 'tolerance', 'directions']);
}

export function parseOptions(flags: InputFlags): ParseOptions {
  return pick(flags, READING_OPTIONS);
}

/** The format that an output file's extension asks for. With no file or no extension it is the first of `formats`. */
export function outputFormat<Format extends string>(path: string | undefined, formats: readonly Format[]): Format {
  const extension = extensionOf(path ?? '') || formats[0];
  if (/\.npy\.gz$/i.test(path ?? '')) throw new InputError(`cannot write ${path}: .npy files are not compressed`);
  if (formats.includes(extension as Format)) return extension as Format;
  throw new InputError(`cannot write ${path}: the name must end in ${formats.map((name) => `.${name}`).join(' or ')}`);
}
