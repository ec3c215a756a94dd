// The matrix files of `fit --precomputed`, and of `predict` with such a model.
import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import type { StoredMatrix } from '../io/formats/matrix.ts';
import { readMatrix } from '../io/node/read.ts';
import type { TableOptions } from '../io/table/table.ts';
import { rowNamesOf } from '../learn/observations.ts';
import { flagOf } from './defined-flags.ts';
import { type InputFlags, parseOptions } from './options.ts';
import type { Session } from './session.ts';

/** With the names in its header or, for a .npy file that topokernel wrote, in its record. */
export async function readOwnMatrix(
  session: Session,
  paths: readonly string[],
  flags: InputFlags,
): Promise<StoredMatrix> {
  if (paths.length !== 1) throw new InputError(`give one file with the precomputed matrix, not ${paths.length}`);
  const [idle] = Object.keys(parseOptions(flags));
  if (idle) throw new InputError(`${flagOf(idle)} does not apply to a precomputed matrix`);
  session.protect(paths);
  const [{ recordPath }, { readStoredMatrix }] = await Promise.all([
    import('../batch/record.ts'),
    import('../batch/read.ts'),
  ]);
  return existsSync(recordPath(paths[0]))
    ? readStoredMatrix(paths[0])
    : readMatrix(paths[0], { onWarning: session.compute.onWarning });
}

/** The rows of a matrix, as items that a table can be joined to. */
export function rowItems(matrix: StoredMatrix, { inOrder }: TableOptions): { name: string; row: number }[] {
  if (!matrix.rowNames && !inOrder) {
    throw new InputError(
      'the matrix has no names to find in the table; if their rows are in one order, give --in-order',
    );
  }
  return rowNamesOf(matrix).map((name, row) => ({ name, row }));
}
