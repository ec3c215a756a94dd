import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { explanationsToCsv, explanationsToXyz } from '../io/explanation-files.ts';
import { unpack } from '../io/formats/gzip.ts';
import type { Item, ItemNotes } from '../io/item.ts';
import { readBytes } from '../io/node/read.ts';
import { writeOutput } from '../io/node/write.ts';
import { predictionsToCsv } from '../io/predictions-csv.ts';
import { type Table, type TableOptions, tableOfProperties } from '../io/table/table.ts';
import { joinTargets } from '../io/targets/targets.ts';
import type { Predictors } from '../learn/observations.ts';
import { checkExplains, type Explanation, explain } from '../pipeline/explain.ts';
import { type AnyModel, neededColumns } from '../pipeline/model.ts';
import { modelFromJson } from '../pipeline/model-file.ts';
import { predict } from '../pipeline/predict.ts';
import { scorePredictions, testSummary } from '../pipeline/predictions.ts';
import { blocksText } from '../pipeline/score-text.ts';
import { numberValue } from './flags.ts';
import { addJoinOptions, diagramOptions, type InputFlags, inputCommand, outputFormat } from './options.ts';
import { readOwnMatrix, rowItems } from './own-matrix.ts';
import { runSession, type Session } from './session.ts';

interface PredictFlags extends InputFlags, TableOptions {
  readonly coverage?: number;
  readonly targets?: string;
  readonly target?: string;
  readonly group?: string;
  readonly explain?: string[];
}

type Row = { readonly name: string } & ItemNotes;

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
    .option(
      '--explain <file>',
      "write each bar's and atom's share as .csv, or each atom's as .xyz; give it twice for both",
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .optionsGroup('Known targets, groups and covariates:')
    .option('--targets <file>', 'a table with a row for each item (default: the keys of extended XYZ)')
    .option('--target <column>', "score the predictions against this (default: the model's target, if it is there)")
    .option('--group <column>', 'the column of groups (default: the one that fit used)')
    .action(run);
  addJoinOptions(command);
}

function run(modelPath: string, paths: string[], flags: PredictFlags): Promise<void> {
  outputFormat(flags.output, ['csv']);
  for (const path of flags.explain ?? []) {
    outputFormat(path, ['csv', 'xyz', 'extxyz']);
    if (resolve(path) === resolve(flags.output ?? '-')) throw new InputError(`${path} is the output too`);
  }
  return runSession(flags, async (session) => {
    session.protect([modelPath]);
    const bytes = (await unpack(modelPath, await readBytes(modelPath))) as Uint8Array;
    const model = modelFromJson(new TextDecoder().decode(bytes), modelPath);
    checkFlags(model, flags);
    const inputs = model.precomputed
      ? await readOwnMatrix(session, paths, flags)
      : await itemsFor(session, model, paths, flags);
    const rows: Row[] = Array.isArray(inputs) ? inputs : flags.targets ? rowItems(inputs, flags) : [];
    const table = (await session.table()) ?? tableOfProperties(rows);
    const targets = knownTargets(session, model, rows, table, flags);
    const options = {
      ...diagramOptions(flags),
      ...predictorsOf(session, model, rows, table, flags),
      ...session.compute,
    };
    const predictions = await predict(model, inputs, { ...options, coverage: flags.coverage });
    const score = targets && scorePredictions(model, predictions, targets);
    if (flags.explain) await writeExplanations(flags.explain, await explain(model, inputs as Item[], options), rows);
    const text = score && blocksText(testSummary(score));
    await session.finish({ content: predictionsToCsv(model, predictions), text, json: { predictions, score } });
  });
}

function checkFlags(model: AnyModel, flags: PredictFlags): void {
  if (flags.explain) checkExplains(model);
  const refuse = (flag: string, why: string): never => {
    throw new InputError(`${flag} does not apply to this ${model.estimator.model} model: ${why}`);
  };
  if (flags.group !== undefined && !neededColumns(model).group) refuse('--group', 'it takes no groups');
  if (flags.coverage !== undefined && model.classes) refuse('--coverage', 'a class has no interval');
}

async function writeExplanations(paths: string[], explanations: Explanation[], items: readonly Row[]): Promise<void> {
  const contents = paths.map((path) =>
    (outputFormat(path, ['csv', 'xyz', 'extxyz']) === 'csv' ? explanationsToCsv : explanationsToXyz)(
      explanations,
      items,
    ),
  );
  for (const [k, path] of paths.entries()) await writeOutput(path, contents[k]);
}

/** A target that was not asked for is scored only if every item has one. */
function knownTargets(
  session: Session,
  model: AnyModel,
  rows: readonly Row[],
  table: Table | undefined,
  flags: PredictFlags,
): number[] | string[] | undefined {
  const { onWarning } = session.compute;
  const { group, covariates } = neededColumns(model);
  // --in-order implies that name, whether or not the table has targets.
  const named = flags.inOrder && flags.target === 'target' ? undefined : flags.target;
  const target = named ?? model.targetName ?? 'target';
  const isAsked = named !== undefined || (flags.targets !== undefined && !group && covariates.length === 0);
  if (!isAsked && !table?.columns.includes(target)) return undefined;
  try {
    const { targets } = joinTargets(rows, table, { target, onWarning });
    if (!model.classes && typeof targets[0] === 'string') throw new InputError(`${target} holds text, not numbers`);
    return targets;
  } catch (error) {
    if (isAsked || !(error instanceof InputError)) throw error;
    onWarning(`the predictions are not scored: ${error.message}`);
    return undefined;
  }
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

function predictorsOf(
  session: Session,
  model: AnyModel,
  items: readonly Row[],
  table: Table | undefined,
  flags: PredictFlags,
): Predictors {
  const { group: own, covariates } = neededColumns(model);
  if (!own && covariates.length === 0) return {};
  const group = own && (flags.group ?? own);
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
