import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import { selectBars } from '../diagram/select.ts';
import type { DistanceMatrix } from '../distance/index.ts';
import type { Item } from '../io/item.ts';
import { submatrix } from '../learn/matrices.ts';
import type { Predictors } from '../learn/observations.ts';
import { diagramsOf, type Input } from '../pipeline/diagrams.ts';
import { diagramOptions, type InputFlags } from './options.ts';
import type { Session } from './session.ts';

/** The stored matrix that was given in place of any other input, if one was. */
export async function loneMatrix(paths: readonly string[], distances: string | undefined): Promise<string | undefined> {
  if (paths.length === 0 && distances === undefined)
    throw new InputError('give files of molecules, raw data or diagrams');
  if (paths.length === 0) return distances;
  if (paths.length > 1 || !/\.npy$/i.test(paths[0])) return undefined;
  const { recordPath } = await import('../batch/record.ts');
  return existsSync(recordPath(paths[0])) ? paths[0] : undefined;
}

/** A stored matrix's items, joined to their targets by name, and the distances among those that have one. */
export async function joinStoredDistances(
  session: Session,
  path: string,
): Promise<Predictors & { targets: number[]; distances: DistanceMatrix }> {
  const { readDistances } = await import('../batch/read.ts');
  const stored = await readDistances(path);
  const { rowNames, columnNames, columns, values } = stored;
  if (
    rowNames.length !== columns ||
    rowNames.some((name, i) => name !== columnNames[i] || values[i * columns + i] !== 0)
  ) {
    throw new InputError(`${path} holds distances between two sets, not among one`);
  }
  const { items, targets, ...predictors } = await session.targets(rowNames.map((name, row) => ({ name, row })));
  const rows = Int32Array.from(items, ({ row }) => row);
  const names = items.map(({ name }) => name);
  const distances = { ...stored, ...submatrix(stored, rows, rows), rowNames: names, columnNames: names };
  return { ...predictors, targets: targets as number[], distances };
}

/** The items' entries in stored matrices, which are found by the items' diagrams. With no paths, just the items. */
export async function withStoredDistances(
  session: Session,
  items: readonly Item[],
  paths: readonly string[],
  flags: InputFlags,
): Promise<{ inputs: readonly Input[]; distances: DistanceMatrix[] }> {
  if (paths.length === 0) return { inputs: items, distances: [] };
  session.protect(paths);
  const { readDistances, storedDistanceSettings, withStored } = await import('../batch/read.ts');
  const settings = await Promise.all(
    paths.map((path) => withStored(path, async (stored) => storedDistanceSettings(stored))),
  );
  const dimensions = settings.flatMap((stored) => stored.dimensions ?? []);
  const inputs = await diagramsOf(items, {
    ...diagramOptions(flags),
    ...session.compute,
    essential: 'keep',
    ...(dimensions.length > 0 && { dimensions }),
  });
  // Unless dimensions were chosen, a diagram is looked up whole, so that no bar is left out unseen.
  const areChosen = paths.length > 1 || flags.dimension !== undefined || flags.channel !== undefined;
  const distances = paths.map((path, k) => {
    const sought = areChosen
      ? selectBars(inputs, { dimensions: settings[k].dimensions, channels: settings[k].channels })
      : inputs.map((diagram, i) => ('bars' in items[i] ? items[i] : diagram));
    return readDistances(path, sought);
  });
  return { inputs, distances: await Promise.all(distances) };
}
