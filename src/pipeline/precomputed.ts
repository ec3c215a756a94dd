// The user's own matrices: checked for training, and matched to a model's columns for prediction.
import { InputError } from '../core/errors.ts';
import { someOf } from '../core/faults.ts';
import { type Matrix, type NamedMatrix, zeroMatrix } from '../core/matrix.ts';
import { submatrix } from '../learn/matrices.ts';
import { checkDistances, rowNamesOf } from '../learn/observations.ts';
import { indices } from '../learn/view.ts';

export const PRECOMPUTED_KINDS = ['gram', 'distances'] as const;
export type PrecomputedKind = (typeof PRECOMPUTED_KINDS)[number];

/** A `Matrix`, with or without names, or a list of rows. */
export type MatrixInput = (Matrix & Partial<NamedMatrix>) | readonly ArrayLike<number>[];

/** What a model knows of the matrix that it was fitted to. */
export interface Precomputed {
  readonly kind: PrecomputedKind;
  /** Whether its rows had names. If not, new matrices are matched to it by position. */
  readonly named: boolean;
  /** The greatest entry of a Gram matrix. */
  readonly greatest?: number;
}

/** Of the largest entry: what float32, or a distance found from inner products, may leave. */
const ROUNDING = 1e-6;

function toMatrix(input: MatrixInput, kind: PrecomputedKind): Matrix & Partial<NamedMatrix> {
  const matrix: Matrix & Partial<NamedMatrix> = Array.isArray(input) ? fromRows(input) : (input as Matrix);
  const { rows, columns, values, rowNames, columnNames } = matrix ?? {};
  if (
    values?.length !== rows * columns ||
    (rowNames ?? { length: rows }).length !== rows ||
    (columnNames ?? { length: columns }).length !== columns
  ) {
    throw new InputError('a precomputed matrix must be {rows, columns, values}, or a list of rows of numbers');
  }
  const checked = { rows, columns, values: Float64Array.from(values), rowNames, columnNames };
  if (kind === 'distances') checkDistances(checked, columns);
  const bad = kind === 'gram' ? checked.values.findIndex((value) => !Number.isFinite(value)) : -1;
  if (bad >= 0)
    throw new InputError(`${rowNamesOf(checked)[Math.floor(bad / columns)]} has a kernel value of ${values[bad]}`);
  return checked;
}

function fromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = zeroMatrix(rows.length, rows[0]?.length ?? 0);
  for (const [i, row] of rows.entries()) {
    if (row?.length !== matrix.columns) {
      throw new InputError(
        `row ${i + 1} of the precomputed matrix is not a list of ${matrix.columns || 'some'} numbers`,
      );
    }
    for (let j = 0; j < row.length; j++)
      matrix.values[i * row.length + j] = typeof row[j] === 'number' ? row[j] : Number.NaN;
  }
  return matrix;
}

/** A checked copy that is exactly symmetric. Named columns are put in the order of the rows. */
export function trainingMatrix(input: MatrixInput, kind: PrecomputedKind): Matrix & Partial<NamedMatrix> {
  const given = toMatrix(input, kind);
  const { rows, rowNames, columnNames } = given;
  if (rows !== given.columns) {
    throw new InputError(
      `fit needs the training items against themselves, but the matrix is ${rows} × ${given.columns}`,
    );
  }
  const names = rowNamesOf(given);
  const repeated = new Set(names).size < rows && names.find((name, i) => names.indexOf(name) !== i);
  if (repeated) throw new InputError(`the matrix has two rows named ${repeated}`);
  // Names such as pandas' 0, 1, 2 over the columns say nothing of the rows.
  const sameNames = rowNames && columnNames?.some((name) => names.includes(name));
  const { values } = sameNames ? columnsNamed(given, rowNames) : given;
  const slack =
    ROUNDING * values.reduce((most, value) => (value < Infinity ? Math.max(most, Math.abs(value)) : most), 0);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < i; j++) {
      const [lower, upper] = [values[i * rows + j], values[j * rows + i]];
      if (lower !== upper && !(Math.abs(lower - upper) <= slack)) {
        throw new InputError(
          `the matrix is not symmetric: it has ${lower} and ${upper} for ${names[j]} and ${names[i]}`,
        );
      }
      values[i * rows + j] = values[j * rows + i] = (lower + upper) / 2;
    }
  }
  const apart = names.findIndex((_, i) => Math.abs(values[i * rows + i]) > slack);
  if (kind === 'distances' && apart >= 0) {
    throw new InputError(
      `${names[apart]} is at distance ${values[apart * (rows + 1)]} from itself; is this a gram matrix?`,
    );
  }
  if (kind === 'gram' && apart < 0 && slack > 0 && !hasNegative({ ...given, values })) {
    throw new InputError('the diagonal is zero and the rest is positive, so this matrix holds distances, not a kernel');
  }
  if (kind === 'distances') for (let i = 0; i < rows; i++) values[i * rows + i] = 0;
  return { rows, columns: rows, values, rowNames, columnNames: rowNames };
}

/** Beyond rounding. */
export function hasNegative({ values }: Matrix): boolean {
  const slack = ROUNDING * values.reduce((most, value) => Math.max(most, value), 0);
  return values.some((value) => value < -slack);
}

/** The columns of `references`, from a matrix of new items against the training items, which have these `names`. */
export function referenceColumns(
  input: MatrixInput,
  { kind, named }: Precomputed,
  names: readonly string[],
  references: readonly string[],
): NamedMatrix {
  const given = toMatrix(input, kind);
  const byName = named && given.columnNames !== undefined;
  if (!byName && given.columns !== names.length) {
    throw new InputError(
      `the matrix has ${given.columns} columns, but needs one for each of the ${names.length} training items, in their order`,
    );
  }
  const columns = columnsNamed(byName ? given : { ...given, columnNames: names }, references);
  return { ...columns, rowNames: rowNamesOf(given), columnNames: references };
}

function columnsNamed(matrix: Matrix & Partial<NamedMatrix>, wanted: readonly string[]): Matrix {
  const places = new Map(matrix.columnNames?.map((name, column) => [name, column]));
  const missing = wanted.filter((name) => !places.has(name));
  if (missing.length > 0) throw new InputError(`the matrix has no column for ${someOf(missing)}`);
  const columns = Int32Array.from(wanted, (name) => places.get(name) as number);
  return submatrix(matrix, indices(matrix.rows), columns);
}

/**
 * What stands for distance in the domain. A new item's kernel value with itself is not known, so for a Gram matrix it
 * is how far each value falls short of the greatest in training. It is negative for a value beyond that.
 */
export function dissimilarities(matrix: Matrix, { greatest }: Precomputed): Matrix {
  return greatest === undefined ? matrix : { ...matrix, values: matrix.values.map((value) => greatest - value) };
}
