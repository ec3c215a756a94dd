import type { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { unpack } from '../io/formats/gzip.ts';
import type { Item } from '../io/item.ts';
import { readBytes, readTable } from '../io/node/read.ts';
import { tableToCsv } from '../io/table/csv.ts';
import { type TableOptions, tableOfProperties } from '../io/table/table.ts';
import { joinTargets } from '../io/targets/targets.ts';
import type { Predictors } from '../learn/observations.ts';
import type { Model } from '../pipeline/model.ts';
import { modelFromJson } from '../pipeline/model-file.ts';
import { predict } from '../pipeline/predict.ts';
import { numberValue } from './flags.ts';
import { diagramOptions, type InputFlags, inputCommand, outputFormat } from './options.ts';
import { runSession, type Session } from './session.ts';

interface Flags extends InputFlags, TableOptions {
  readonly coverage?: number;
  readonly targets?: string;
  readonly group?: string;
}

export function register(program: Command): void {
  inputCommand(program, 'predict', 'apply a saved model, with intervals and a flag for items unlike its training data')
    .argument('<model>', 'a file that fit wrote')
    .argument('<input...>', 'files or folders of molecules, raw data or diagrams')
    .option('-o, --output <file>', 'a .csv file (default: standard output)')
    .option('--coverage <share>', 'the share of targets that the intervals should hold (default: 0.9)', numberValue)
    .optionsGroup('For a robinson model:')
    .option('--targets <file>', "a table of the items' groups and covariates (default: the keys of extended XYZ)")
    .option('--group <column>', 'the column of groups (default: the one that fit used)')
    .option('--name-column <column>', "the column of the items' names (default: name)")
    .action(run);
}

function run(modelPath: string, paths: string[], flags: Flags): Promise<void> {
  outputFormat(flags.output, ['csv']);
  return runSession(flags, async (session) => {
    session.protect([modelPath]);
    const bytes = (await unpack(modelPath, await readBytes(modelPath))) as Uint8Array;
    const model = modelFromJson(new TextDecoder().decode(bytes), modelPath);
    const items = await session.items(paths);
    const predictions = await predict(model, items, {
      ...diagramOptions(flags),
      ...(await predictorsOf(session, model, items, flags)),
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

async function predictorsOf(session: Session, model: Model, items: Item[], flags: Flags): Promise<Predictors> {
  const { estimator, groupName = 'group' } = model;
  if (estimator.model !== 'robinson') return {};
  const group = estimator.intercepts.length > 0 ? (flags.group ?? groupName) : undefined;
  const covariates = estimator.slopes.map(({ name }) => name);
  if (flags.targets !== undefined) session.protect([flags.targets]);
  const table = flags.targets === undefined ? tableOfProperties(items) : await readTable(flags.targets, flags);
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
