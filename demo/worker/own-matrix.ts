// A Gram or distance matrix of the user's own, in place of items.
import { InputError, type Item, parseMatrix, type StoredMatrix } from 'topokernel';
import type { Items } from './dataset.ts';
import { bytesOf, type Chosen } from './files.ts';
import type { Job } from './job.ts';

/** Its rows stand as items with no bars, so that a table can be joined to them. */
export async function readOwnMatrix(files: readonly Chosen[], { onWarning }: Job): Promise<Items> {
  if (files.length !== 1) throw new InputError(`choose one file with your own matrix, not ${files.length}`);
  const matrix = await parseMatrix(files[0].path, await bytesOf(files[0]), { onWarning });
  const items = Array.from({ length: matrix.rows }, (_, i) => ({
    name: matrix.rowNames?.[i] ?? `item ${i + 1}`,
    bars: [],
  }));
  return { origin: files[0].path, items, matrix };
}

/** The matrix among those of its items that have targets. */
export function matrixAmong(matrix: StoredMatrix, all: readonly Item[], kept: readonly Item[]): StoredMatrix {
  const { rows, columns, values, rowNames, columnNames } = matrix;
  if (kept.length === rows || rows !== columns) return matrix;
  const isKept = new Set(kept);
  const down = [...all.keys()].filter((row) => isKept.has(all[row]));
  // Named columns may be in another order than the rows.
  const isNamed = rowNames?.every((name) => columnNames?.includes(name));
  const across = isNamed ? kept.map(({ name }) => columnNames?.indexOf(name) as number) : down;
  const { length } = down;
  const among = new Float64Array(length * length).map(
    (_, k) => values[down[Math.floor(k / length)] * columns + across[k % length]],
  );
  return { rows: length, columns: length, values: among, rowNames: rowNames && kept.map(({ name }) => name) };
}
