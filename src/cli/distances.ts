import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { channelKey } from '../diagram/channel.ts';
import { barsOf, type Diagram } from '../diagram/diagram.ts';
import { selectBars } from '../diagram/select.ts';
import { distanceMatrix, type MetricOptions, nearestDiagrams, optimalMatching } from '../distance/index.ts';
import { METRIC_OPTIONS } from '../distance/settings.ts';
import { tableToCsv } from '../io/table/csv.ts';
import { wholeValue } from './flags.ts';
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
import { addDistanceOptions, inputCommand, outputFormat } from './options.ts';
import { type Outcome, runSession, type Session } from './session.ts';

interface Flags extends MatrixFlags {
  readonly nearest?: number;
  readonly matching?: boolean;
}

export function register(program: Command): void {
  const command = inputCommand(program, 'distances', 'compute the distances between all pairs of diagrams')
    .argument('<input...>', 'files or folders of diagrams or raw data; - is standard input')
    .option('--nearest <k>', "list each item's k nearest instead of the matrix", wholeValue)
    .addOption(new Option('--matching', 'list the optimal matching of two diagrams instead').conflicts('nearest'));
  addDistanceOptions(addMatrixOptions(command)).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const lists = flags.matching || flags.nearest !== undefined;
  if (lists) {
    refuseStreaming(flags, 'applies only to a matrix');
    outputFormat(flags.output, ['csv']);
  }
  const path = streamedPath(flags);
  await runSession(flags, async (session) => session.finish(await compute(session, paths, flags, path)));
}

async function compute(session: Session, paths: string[], flags: Flags, path: string | undefined): Promise<Outcome> {
  const { diagrams, against } = await readSides(session, paths, flags);
  const options = { ...matrixOptions(session, flags), against };
  if (flags.matching) return matchingOf([...diagrams, ...(against ?? [])], options);
  if (flags.nearest !== undefined) {
    const { queryNames, neighbours, ...counts } = await nearestDiagrams(diagrams, against, {
      ...matrixOptions(session, flags),
      k: flags.nearest,
    });
    const rows = queryNames.flatMap((name, i) =>
      neighbours[i].map((found, rank) => [name, rank + 1, found.name, found.distance]),
    );
    return {
      content: tableToCsv(['name', 'rank', 'neighbour', 'distance'], rows),
      json: { ...counts, nearest: queryNames.map((name, i) => ({ name, neighbours: neighbours[i] })) },
    };
  }
  if (path === undefined) return inMemory(session, flags, await distanceMatrix(diagrams, options));
  if (flags.dryRun) return dryRun(path, diagrams, options);
  const { writeMatrix } = await import('../batch/write.ts');
  return streamed(session, () => writeMatrix(path, diagrams, options));
}

function matchingOf(diagrams: readonly Diagram[], options: MetricOptions): Outcome {
  if (diagrams.length !== 2) throw new InputError(`--matching needs two diagrams, not ${diagrams.length}`);
  const [first, second] = selectBars(diagrams, options);
  const { distance, matches } = optimalMatching(first, second, pick(options, METRIC_OPTIONS));
  const [barsA, barsB] = [first, second].map(
    ({ bars }) => new Map(bars.map((list) => [channelKey(list), barsOf({ name: '', bars: [list] })])),
  );
  const pairs = matches.map((match) => ({
    ...match,
    a: barsA.get(channelKey(match))?.[match.a] ?? null,
    b: barsB.get(channelKey(match))?.[match.b] ?? null,
  }));
  const where = first.bars.some(({ channel }) => channel)
    ? (['channel', 'dimension'] as const)
    : (['dimension'] as const);
  const rows = pairs.map((pair) => [
    ...where.map((key) => pair[key]),
    ...(pair.a ?? [null, null]),
    ...(pair.b ?? [null, null]),
  ]);
  return {
    content: tableToCsv([...where, 'birth_a', 'death_a', 'birth_b', 'death_b'], rows),
    text:
      distance === Infinity
        ? 'the distance is infinite: the diagrams differ in their numbers of essential bars'
        : `distance ${distance}`,
    json: { a: first.name, b: second.name, distance, matches: pairs },
  };
}
