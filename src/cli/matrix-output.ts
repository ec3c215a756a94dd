// What `distances` and `gram` share: the options of a streamed .npy file, and how a matrix is reported.

import { type Command, Option } from 'commander';
import type { WriteOptions, WrittenMatrix } from '../batch/write.ts';
import { devicesUsed, type PairStats } from '../compute/pair-stats.ts';
import { InputError } from '../core/errors.ts';
import type { NamedMatrix } from '../core/matrix.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { matrixToCsv, matrixToNpy } from '../io/formats/matrix.ts';
import { DTYPES, type Dtype } from '../io/formats/npy.ts';
import { withCommas } from '../io/limits.ts';
import { flagOf } from './defined-flags.ts';
import { wholeValue } from './flags.ts';
import { type DistanceFlags, distanceOptions, type InputFlags, outputFormat } from './options.ts';
import type { Outcome, Session } from './session.ts';

export interface MatrixFlags extends InputFlags, DistanceFlags {
  readonly against?: string[];
  readonly dtype?: Dtype;
  readonly extend?: string;
  readonly restart?: boolean;
  readonly dryRun?: boolean;
  readonly tileSize?: number;
  readonly queue?: string;
  readonly queueName?: string;
}

const STREAMING_FLAGS = ['dtype', 'extend', 'restart', 'tileSize', 'queue', 'queueName'] as const;
/** With no output file, --json holds a matrix of up to this many entries. */
const JSON_ENTRIES = 1_000_000;

export function addMatrixOptions(command: Command): Command {
  return command
    .option('--against <input...>', "the columns' files, for a matrix between two sets")
    .option('-o, --output <file>', 'a .npy or .csv file (default: CSV on standard output)')
    .optionsGroup('Large batches, with -o FILE.npy:')
    .addOption(new Option('--dtype <type>', 'the type of the entries (default: float64)').choices(DTYPES))
    .option('--extend <file>', 'a stored matrix of some of the inputs; only the rest is computed')
    .option('--restart', 'discard an unfinished run instead of resuming it')
    .option('--dry-run', 'print the pairs, disk, memory and time that the job needs')
    .option('--tile-size <count>', 'the most rows or columns of a tile', wholeValue)
    .option('--queue <url>', 'have workers compute the tiles, through Redis at redis://host:port')
    .option('--queue-name <name>', 'which workers on that server (default: tiles)')
    .optionsGroup('Options:');
}

/** The .npy file to stream to, or undefined if the matrix is held in memory and written as CSV. */
export function streamedPath(flags: MatrixFlags): string | undefined {
  if (flags.queueName !== undefined && flags.queue === undefined) throw new InputError('--queue-name needs --queue');
  const path = flags.output ?? flags.extend ?? (flags.dryRun ? 'matrix.npy' : undefined);
  if (outputFormat(path, ['csv', 'npy']) === 'npy') return path;
  refuseStreaming(flags, 'needs an output file that ends in .npy');
  return undefined;
}

export function refuseStreaming(flags: MatrixFlags, reason: string): void {
  const flag = [...STREAMING_FLAGS, 'dryRun' as const].find((key) => flags[key] !== undefined);
  if (flag) throw new InputError(`${flagOf(flag)} ${reason}`);
}

/** The library's options for these flags, but for the diagrams. */
export function matrixOptions(session: Session, flags: MatrixFlags): WriteOptions {
  const streaming = Object.fromEntries(STREAMING_FLAGS.map((key) => [key, flags[key]]));
  const selecting = { dimensions: flags.dimension, channels: flags.channel, essential: flags.essential };
  return { ...distanceOptions(flags), ...selecting, ...streaming, ...session.compute };
}

export async function readSides(
  session: Session,
  paths: readonly string[],
  flags: MatrixFlags,
): Promise<{ diagrams: Diagram[]; against?: Diagram[] }> {
  return { diagrams: await session.diagrams(paths), against: flags.against && (await session.diagrams(flags.against)) };
}

export async function dryRun(path: string, diagrams: readonly Diagram[], options: WriteOptions): Promise<Outcome> {
  const [{ estimateMatrix }, { sizeInWords }] = await Promise.all([
    import('../batch/estimate.ts'),
    import('../batch/write.ts'),
  ]);
  const estimate = await estimateMatrix(path, diagrams, options);
  const lines = [
    `matrix  ${withCommas(estimate.rows)} × ${withCommas(estimate.columns)}`,
    `pairs   ${withCommas(estimate.pairs)} to compute`,
    `disk    ${sizeInWords(estimate.fileBytes)}, with ${sizeInWords(estimate.freeBytes)} free${estimate.fits ? '' : ': it does not fit'}`,
    `memory  about ${sizeInWords(estimate.memoryBytes)}`,
    `time    about ${timeInWords(estimate.seconds)} on ${estimate.adapter ?? "this machine's CPU"}`,
  ];
  return { text: lines.join('\n'), json: estimate };
}

/** Runs a write, so that Ctrl-C stops it between tiles and leaves the queue clean. */
export async function streamed(
  session: Session,
  write: () => Promise<WrittenMatrix>,
): Promise<Outcome & { json: object }> {
  session.stopGracefully();
  const written = await write();
  const { reusedPairs } = written;
  const reused =
    reusedPairs > 0
      ? `; ${withCommas(reusedPairs)} ${reusedPairs === 1 ? 'pair was' : 'pairs were'} already there`
      : '';
  return { text: `${summary(written, written)}${reused}`, json: written };
}

export function inMemory(
  session: Session,
  flags: MatrixFlags,
  matrix: NamedMatrix & { readonly settings: object; readonly stats?: PairStats },
): Outcome & { json: object } {
  const { rows, columns, values, rowNames, columnNames, settings, stats } = matrix;
  const printed = flags.json && (flags.output ?? '-') === '-';
  if (printed && values.length > JSON_ENTRIES) session.note('the matrix is too large for --json; give -o to keep it');
  const entries = printed &&
    values.length <= JSON_ENTRIES && {
      rowNames,
      columnNames,
      matrix: rowNames.map((_, i) => values.subarray(i * columns, (i + 1) * columns)),
    };
  return {
    content: outputFormat(flags.output, ['csv', 'npy']) === 'npy' ? matrixToNpy(matrix) : matrixToCsv(matrix),
    text: summary(matrix, stats),
    json: { ...stats, rows, columns, settings, ...entries },
  };
}

function summary(matrix: { rows: number; columns: number; settings: object }, stats?: PairStats): string {
  const bandwidth = 'bandwidth' in matrix.settings ? ` at bandwidth ${matrix.settings.bandwidth}` : '';
  const work = stats?.pairs
    ? `: ${withCommas(stats.pairs)} ${stats.pairs === 1 ? 'pair' : 'pairs'} in ${timeInWords(stats.seconds)} on ${devicesUsed(stats)}`
    : '';
  return `${withCommas(matrix.rows)} × ${withCommas(matrix.columns)} matrix${bandwidth}${work}`;
}

function timeInWords(seconds: number): string {
  const [unit, length] = seconds >= 5400 ? ['h', 3600] : seconds >= 90 ? ['min', 60] : ['s', 1];
  return `${withCommas(Number((seconds / length).toPrecision(2)))} ${unit}`;
}
