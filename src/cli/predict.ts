import type { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { unpack } from '../io/formats/gzip.ts';
import type { StoredMatrix } from '../io/formats/matrix.ts';
import type { Item, ItemNotes } from '../io/item.ts';
import { readBytes } from '../io/node/read.ts';
import { tableToCsv } from '../io/table/csv.ts';
import { type TableOptions, tableOfProperties } from '../io/table/table.ts';
import { joinTargets } from '../io/targets/targets.ts';
import { linearPartOf } from '../learn/estimator.ts';
import type { Predictors } from '../learn/observations.ts';
import type { AnyModel } from '../pipeline/model.ts';
import { modelFromJson } from '../pipeline/model-file.ts';
import { predict } from '../pipeline/predict.ts';
import { flagOf } from './defined-flags.ts';
import { numberValue } from './flags.ts';
import { addJoinOptions, diagramOptions, type InputFlags, inputCommand, outputFormat } from './options.ts';
import { readOwnMatrix, rowItems } from './own-matrix.ts';
import { runSession, type Session } from './session.ts';

interface PredictFlags extends InputFlags, TableOptions {
  readonly coverage?: number;
  readonly targets?: string;
  readonly group?: string;
}

const TABLE_FLAGS = ['targets', 'nameColumn', 'namePattern', 'inOrder'] as const;

export function register(program: Command): void {
  const command = inputCommand(
    program,
    'predict',
    'apply a saved model, with intervals and a flag for items unlike its training data',
  )
    .argument('<model>', 'a file that fit wrote')
    .argument(
      '<input...>',
      'files or folders like those that fit read, or a matrix of new items against the training items',
    )
    .option('-o, --output <file>', 'a .csv file (default: standard output)')
    .option('--coverage <share>', 'the share of targets that the intervals should hold (default: 0.9)', numberValue)
    .optionsGroup('For a robinson model:')
    .option('--targets <file>', "a table of the items' groups and covariates (default: the keys of extended XYZ)")
    .option('--group <column>', 'the column of groups (default: the one that fit used)')
    .action(run);
  addJoinOptions(command);
}

function run(modelPath: string, paths: string[], flags: PredictFlags): Promise<void> {
  outputFormat(flags.output, ['csv']);
  return runSession(flags, async (session) => {
    session.protect([modelPath]);
    const bytes = (await unpack(modelPath, await readBytes(modelPath))) as Uint8Array;
    const model = modelFromJson(new TextDecoder().decode(bytes), modelPath);
    checkFlags(model, flags);
    const inputs = model.precomputed
      ? await readOwnMatrix(session, paths, flags)
      : await itemsFor(session, model, paths, flags);
    const predictions = await predict(model, inputs, {
      ...diagramOptions(flags),
      ...(await predictorsOf(session, model, inputs, flags)),
      ...session.compute,
      coverage: flags.coverage,
    });
    const bounds = model.classes ? [] : (['lower', 'upper'] as const);
    const content = tableToCsv(
      ['name', 'prediction', ...bounds, 'in_domain', 'nearest_distance', 'nearest'],
      predictions.map((row) => [
        row.name,
        row.prediction,
        ...bounds.map((bound) => row[bound]),
        row.inDomain,
        row.nearestDistance,
        row.nearest,
      ]),
    );
    await session.finish({ content, json: { predictions } });
  });
}

function checkFlags({ estimator, classes }: AnyModel, flags: PredictFlags): void {
  const linearPart = linearPartOf(estimator);
  const idle = [
    ...(linearPart ? [] : TABLE_FLAGS),
    ...(linearPart?.intercepts.length ? [] : (['group'] as const)),
    ...(classes ? (['coverage'] as const) : []),
  ].find((flag) => flags[flag] !== undefined);
  if (!idle) return;
  const why =
    idle === 'coverage' ? 'a class has no interval' : `it takes no groups${linearPart ? '' : ' or covariates'}`;
  throw new InputError(`${flagOf(idle)} does not apply to this ${estimator.model} model: ${why}`);
}

/** New files, read as the training files were. */
async function itemsFor(session: Session, model: AnyModel, paths: string[], flags: PredictFlags): Promise<Item[]> {
  const items = await session.items(paths, model.reading);
  // A model from the library, or from 0.1.0, may not know how that was, and two columns can be points or bars.
  const isUnsure = !model.reading && !flags.input && model.pointDimension === 2;
  const bare = isUnsure && items.find((item) => 'bars' in item && item.bars[0].dimension === null && !item.filtration);
  if (bare) throw new InputError(`${bare.name} could be points or a diagram; give --input points or --input diagrams`);
  return items;
}

async function predictorsOf(
  session: Session,
  { estimator: fitted, groupName = 'group' }: AnyModel,
  inputs: Item[] | StoredMatrix,
  flags: PredictFlags,
): Promise<Predictors> {
  const estimator = linearPartOf(fitted);
  if (!estimator) return {};
  const items: ({ name: string } & ItemNotes)[] = Array.isArray(inputs) ? inputs : rowItems(inputs, flags);
  const group = estimator.intercepts.length > 0 ? (flags.group ?? groupName) : undefined;
  const covariates = estimator.slopes.map(({ name }) => name);
  const table = (await session.table()) ?? tableOfProperties(items);
  if (!table) {
    throw new InputError(
      `this model needs each item's ${[group ?? [], covariates].flat().join(', ')}; give a table with --targets`,
    );
  }
  const joined = joinTargets(items, table, { group, covariates, onWarning: session.compute.onWarning });
  // The table may spell its headings in another letter case.
  const columns = Object.values(joined.covariates ?? {});
  return { groups: joined.groups, covariates: Object.fromEntries(covariates.map((name, k) => [name, columns[k]])) };
}
