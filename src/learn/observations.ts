import { InputError } from '../core/errors.ts';
import type { Matrix, NamedMatrix } from '../core/matrix.ts';

/** What is known of each item besides its shape, in the order of the items. */
export interface Predictors {
  /** A label for each item, such as its size class or its batch. */
  readonly groups?: readonly (string | number)[];
  /** Numeric columns by name, for Robinson's estimator. */
  readonly covariates?: Readonly<Record<string, ArrayLike<number>>>;
  /** What the columns were joined to, so that a result of `joinTargets` can be passed whole. Their order is checked. */
  readonly items?: readonly { readonly name: string }[];
}

export const PREDICTOR_OPTIONS = ['groups', 'covariates', 'items'] as const satisfies (keyof Predictors)[];

/** A text column: item i has `levels[codes[i]]`. */
export interface Labels {
  readonly levels: readonly string[];
  readonly codes: Int32Array;
}

/** `Predictors` once checked. */
export interface Design {
  readonly groups?: Labels;
  readonly covariates: readonly { readonly name: string; readonly values: Float64Array }[];
}

export function toDesign({ groups, covariates = {}, items = [] }: Predictors, names: readonly string[]): Design {
  const known = new Set(items.length > 0 ? names : []);
  const moved = items.find(({ name }, i) => name !== names[i] && known.has(name));
  if (moved) throw new InputError(`${moved.name} is in another place among the inputs than among the joined items`);
  return {
    groups: groups && toLabels('group', groups, names),
    covariates: Object.entries(covariates).map(([name, values]) => ({ name, values: toNumbers(name, values, names) })),
  };
}

export function hasLinearPart({ groups, covariates }: Design): boolean {
  return groups !== undefined || covariates.length > 0;
}

const MAX_LINEAR_TERMS = 200;

/** Returns the number of coefficients in the linear part, if there are not too many. */
export function checkLinearTerms({ groups, covariates }: Design): number {
  const terms = covariates.length + (groups ? groups.levels.length - 1 : 0);
  if (terms <= MAX_LINEAR_TERMS) return terms;
  throw new InputError(
    `Robinson's estimator takes at most ${MAX_LINEAR_TERMS} intercepts and slopes, but the groups and covariates need ${terms}`,
  );
}

export function toNumbers(column: string, values: ArrayLike<unknown>, names: readonly string[]): Float64Array {
  checkLength(column, values, names);
  return Float64Array.from(names, (name, i) => {
    const value = values[i];
    if (typeof value === 'number' && Number.isFinite(value)) return value;
    throw new InputError(`${name}: its ${column} must be a finite number, not ${JSON.stringify(String(value))}`);
  });
}

/** Levels are numbered in the order that they first appear. */
export function toLabels(column: string, values: ArrayLike<unknown>, names: readonly string[]): Labels {
  checkLength(column, values, names);
  const seen = new Map<string, number>();
  const codes = Int32Array.from(names, (name, i) => {
    const level = String(values[i] ?? '');
    if (level === '' || Number.isNaN(values[i])) throw new InputError(`${name} has no ${column}`);
    if (!seen.has(level)) seen.set(level, seen.size);
    return seen.get(level) as number;
  });
  return { levels: [...seen.keys()], codes };
}

/** The values at some items. */
export function take(values: Float64Array, items: Int32Array): Float64Array {
  const taken = new Float64Array(items.length);
  for (let i = 0; i < items.length; i++) taken[i] = values[items[i]];
  return taken;
}

/** The design of some items, with only the groups that they have. */
export function takeDesign({ groups, covariates }: Design, items: Int32Array): Design {
  const labels = groups && Array.from(items, (item) => groups.levels[groups.codes[item]]);
  return {
    groups: labels && toLabels('group', labels, labels),
    covariates: covariates.map(({ name, values }) => ({ name, values: take(values, items) })),
  };
}

function checkLength(column: string, values: ArrayLike<unknown> | undefined, names: readonly string[]): void {
  if (values?.length !== names.length) {
    throw new InputError(`there are ${names.length} items but ${values?.length ?? 'no'} ${column} values`);
  }
}

/** The names of a matrix's rows, or `item 1`, `item 2` and so on. */
export function rowNamesOf(matrix: Matrix): readonly string[] {
  return (matrix as Partial<NamedMatrix>).rowNames ?? Array.from({ length: matrix.rows }, (_, i) => `item ${i + 1}`);
}

/** Refuses a matrix that does not hold distances to `columns` items. */
export function checkDistances(distances: Matrix, columns: number): void {
  const { rows, values } = distances;
  if (distances.columns !== columns || values.length !== rows * columns) {
    throw new InputError(`the distance matrix is ${rows} × ${distances.columns}, but must have ${columns} columns`);
  }
  for (let i = 0; i < values.length; i++) {
    if (values[i] >= 0) continue;
    throw new InputError(`${rowNamesOf(distances)[Math.floor(i / columns)]} has a distance of ${values[i]}`);
  }
}

/** `row` is the first that has no finite cost, or negative if all have one. */
export function checkReached(row: number, names: readonly string[]): void {
  if (row < 0) return;
  throw new InputError(
    `${names[row]} has no neighbour at a finite distance, as no other diagram has the same number of essential bars; drop or cap them with the essential option`,
  );
}
