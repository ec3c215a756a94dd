// Grows a stored matrix. Diagrams are known by their bars, so new ones may come anywhere among the old.
import type { Context } from '../compute/context.ts';
import type { Tile } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import type { DiagramInput } from '../diagram/diagram.ts';
import { conflictBetween } from '../kernel/settings.ts';
import { checkSameFiltration, gather, placesOf, type Stored } from './read.ts';
import { isKernel, type Side } from './record.ts';
import { type Batch, isDiagonal, type MatrixOptions, measures, type Solve, type Source, toBatch } from './source.ts';

/** The batch under the stored settings. Refuses options that ask for others. */
export function extendedBatch(
  context: Context,
  stored: Stored,
  inputs: readonly DiagramInput[],
  options: MatrixOptions,
): Promise<Batch> {
  const { settings, columns } = stored.record;
  const refuse = (reason: string): never => {
    throw new InputError(`cannot extend ${stored.path}: ${reason}`);
  };
  if (isKernel(settings) !== (options.kernel !== undefined)) {
    refuse(isKernel(settings) ? 'it holds a Gram matrix' : 'it holds distances');
  }
  if (isKernel(settings) && settings.repair) refuse('a spectrum repair changes every entry when items are added');
  if (!columns !== !options.against)
    refuse(columns ? 'it was made against a second set' : 'it was not made against a second set');
  const conflict = conflictBetween(settings, options);
  if (conflict) refuse(`it was made with ${conflict}`);
  return toBatch(context, inputs, { ...settings, against: options.against });
}

/** Copies what the stored matrix has, and computes the rest. */
export function extendingSource(batch: Batch, stored: Stored): Source {
  const { description, settings } = batch;
  checkSameFiltration(stored, batch.rows);
  const rowPlaces = storedPlaces(stored, description.rows, stored.record.rows);
  const columnPlaces =
    description.columns && stored.record.columns
      ? storedPlaces(stored, description.columns, stored.record.columns)
      : rowPlaces;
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
function storedPlaces({ path }: Stored, given: Side, stored: Side): Int32Array {
  const lost = stored.names[placesOf(stored.digests, given.digests).indexOf(-1)];
  if (lost === undefined) return placesOf(given.digests, stored.digests);
  throw new InputError(
    given.names.includes(lost)
      ? `cannot extend ${path}: the diagram of ${lost} has changed since it was stored`
      : `cannot extend ${path}: its item ${lost} is not among the inputs; give the old diagrams as well as the new`,
  );
}
