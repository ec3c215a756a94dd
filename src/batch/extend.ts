// Grows a stored matrix. Diagrams are known by their bars, so new ones may come anywhere among the old.
import type { Context } from '../compute/context.ts';
import type { Tile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import { type Diagram, type DiagramInput, toDiagrams } from '../diagram/diagram.ts';
import { conflictBetween, kernelParameters } from '../kernel/settings.ts';
import { selectSides } from '../kernel/sides.ts';
import { gather } from './matrix-file.ts';
import { checkSameFiltration, otherBars, otherChannel, placesOf, type Stored } from './read.ts';
import { isKernel, type MatrixSettings, type RecordedItems, sideOf } from './record.ts';
import { recognising } from './reordered.ts';
import {
  type Batch,
  isDiagonal,
  type MatrixOptions,
  measures,
  type Solve,
  type TileSource,
  toBatch,
} from './source.ts';

/** For each row, then each column, the place of its item in the stored matrix, or -1 for a new item. */
type Places = readonly [rows: Int32Array, columns?: Int32Array];

/** The batch under the stored settings, and a source that copies what is stored and computes the rest. */
export async function extension(
  context: Context,
  opened: Stored,
  inputs: readonly DiagramInput[],
  options: MatrixOptions,
): Promise<{ batch: Batch; source: TileSource }> {
  checkCompatible(opened, options);
  const sides = [inputs, ...(options.against ? [options.against] : [])].map((side) => toDiagrams(side));
  checkSameFiltration(opened, sides.flat());
  const stored = await recognising(context, opened, sides[0], sides[1]);
  const { record } = stored;
  const storedSides = [record.rows, record.columns ?? record.rows];
  const selected = selectSides(sides[0], { ...record.settings, against: sides[1] });
  const given = [selected.rows, ...(selected.columns ? [selected.columns] : [])].map(sideOf);
  // With bars in a dimension that the stored matrix lacks, a diagram is new whatever its other bars.
  const narrow = given.map(({ names, digests }, side) => ({
    names,
    digests: digests.map((digest, i) => (otherChannel(sides[side][i], record.settings) === undefined ? digest : '')),
  }));
  const wider = sides.flat().find((diagram) => otherChannel(diagram, record.settings) !== undefined);
  // Where the record does not say, a stored diagram with bars that were left out shows that dimensions were chosen.
  const wereChosen = (): boolean => narrow.some((items, side) => firstAbsent(storedSides[side], items) !== undefined);
  const allDimensions =
    options.dimensions === undefined &&
    options.channels === undefined &&
    (record.allDimensions ?? (wider === undefined ? undefined : !wereChosen()));
  const [rows, columns] = (allDimensions ? narrow : given).map((items, side) =>
    storedPlaces(stored, sides[side], items, storedSides[side]),
  );
  const settings = allDimensions && wider ? widened(context, stored, wider) : record.settings;
  const plain = await toBatch(context, sides[0], { ...settings, against: sides[1] });
  const batch = { ...plain, description: { ...plain.description, allDimensions } };
  warnOfBarsOffGrid(context, stored, batch);
  return { batch, source: extendingSource(batch, stored, [rows, columns]) };
}

function refusal({ path }: Stored, reason: string): InputError {
  return new InputError(`cannot extend ${path}: ${reason}`);
}

/** Refuses options that ask for another matrix than the stored one. */
function checkCompatible(stored: Stored, options: MatrixOptions): void {
  const { settings, columns } = stored.record;
  if (isKernel(settings) !== (options.kernel !== undefined)) {
    throw refusal(stored, isKernel(settings) ? 'it holds a Gram matrix' : 'it holds distances');
  }
  if (isKernel(settings) && settings.repair) {
    throw refusal(stored, 'a spectrum repair changes every entry when items are added');
  }
  if (!columns !== !options.against) {
    throw refusal(stored, `it was ${columns ? '' : 'not '}made against a second set`);
  }
  const conflict = conflictBetween(settings, options);
  if (conflict) throw refusal(stored, `it was made with ${conflict}`);
}

/** The stored settings for all dimensions. The stored entries still hold: their diagrams are empty in the new ones. */
function widened(context: Context, stored: Stored, wider: Diagram): MatrixSettings {
  const { settings, allDimensions } = stored.record;
  if (isKernel(settings) && settings.ranges) {
    throw refusal(stored, `its grid cannot take another dimension, and ${otherBars(wider, settings)}`);
  }
  if (allDimensions === undefined) context.onWarning(`using all dimensions: ${otherBars(wider, settings)}`);
  return { ...settings, dimensions: undefined, channels: undefined };
}

/** An extension keeps the grid of images or landscapes, as a model does for new items. */
function warnOfBarsOffGrid(context: Context, { path }: Stored, { rows, columns = [], settings }: Batch): void {
  if (!isKernel(settings) || !settings.ranges) return;
  const needed = kernelParameters([...rows, ...columns], { ...settings, ranges: undefined }).ranges?.flat() ?? [];
  // Ranges hold low and high ends in turn.
  if (settings.ranges.flat().some((end, i) => (i % 2 === 0 ? needed[i] < end : needed[i] > end))) {
    context.onWarning(`some bars reach beyond the grid of ${path}, and count only within it; a fresh run covers them`);
  }
}

function extendingSource(batch: Batch, stored: Stored, [rowPlaces, columnPlaces = rowPlaces]: Places): TileSource {
  const { description, settings } = batch;
  const all = measures(batch, () => true);
  const old = measures(batch, (item) => (rowPlaces[item] ?? columnPlaces[item - rowPlaces.length]) >= 0);

  async function values(tile: Tile, solve: Solve): Promise<Float64Array> {
    const rows = rowPlaces.subarray(tile.row, tile.row + tile.rows);
    const columns = columnPlaces.subarray(tile.column, tile.column + tile.columns);
    const { values: entries } = gather(stored.file, rows, columns);
    const diagonal = isDiagonal(description, tile);
    const fill = async (down: number[], across: number[]): Promise<void> => {
      if (down.length === 0 || across.length === 0) return;
      const solved = await solve({
        settings,
        rows: down.map((i) => batch.rows[tile.row + i]),
        columns: down === across ? undefined : across.map((j) => (batch.columns ?? batch.rows)[tile.column + j]),
      });
      for (let i = 0; i < down.length; i++) {
        for (let j = 0; j < across.length; j++) {
          entries[down[i] * tile.columns + across[j]] = solved[i * across.length + j];
          if (diagonal) entries[across[j] * tile.columns + down[i]] = solved[i * across.length + j];
        }
      }
    };
    const newRows = [...rows.keys()].filter((i) => rows[i] < 0);
    const oldRows = [...rows.keys()].filter((i) => rows[i] >= 0);
    await fill(newRows, diagonal ? newRows : [...columns.keys()]);
    await fill(
      oldRows,
      [...columns.keys()].filter((j) => columns[j] < 0),
    );
    return entries;
  }

  return {
    description,
    pairs: (tile) => all.pairs(tile) - old.pairs(tile),
    work: (tile) => all.work(tile) - old.work(tile),
    points: all.points,
    values,
  };
}

/** Refuses inputs that lack a stored item, since its entries would be lost. */
function storedPlaces(
  stored: Stored,
  diagrams: readonly Diagram[],
  given: RecordedItems,
  old: RecordedItems,
): Int32Array {
  const lost = firstAbsent(old, given);
  if (lost === undefined) return placesOf(given.digests, old.digests);
  const { settings, allDimensions } = stored.record;
  const changed = diagrams.find(({ name }) => name === lost);
  if (!changed)
    throw refusal(stored, `its item ${lost} is not among the inputs; give the old diagrams as well as the new`);
  const how = allDimensions && otherChannel(changed, settings) !== undefined ? `: ${otherBars(changed, settings)}` : '';
  throw refusal(stored, `the diagram of ${lost} has changed since it was stored${how}`);
}

function firstAbsent(old: RecordedItems, given: RecordedItems): string | undefined {
  return old.names[placesOf(old.digests, given.digests).indexOf(-1)];
}
