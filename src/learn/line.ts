// The least-squares line on a few columns, such as element counts: a baseline, and the first step of a model.
import { type Matrix, zeroMatrix } from '../core/matrix.ts';
import { factorise, solve } from '../numeric/cholesky.ts';
import { addScaled, multiplyVector } from '../numeric/dense.ts';
import { multiply, transpose } from '../numeric/products.ts';
import { mean } from '../numeric/statistics.ts';
import { take } from './observations.ts';

export interface Line {
  readonly intercept: number;
  readonly slopes: Float64Array;
}

/** Settles columns that depend on each other, as shares that add up to 1 do. */
const RIDGE = 1e-10;
const ROUNDING = 1e-12;

/** With fewer than two items for each coefficient the line would follow the noise, and it is flat instead. */
export function fitLine(columns: readonly Float64Array[], values: Float64Array, items: Int32Array): Line {
  const targets = take(values, items);
  const level = mean(targets);
  const taken = columns.map((column) => moments(take(column, items)));
  const varying = taken.filter(({ deviation }) => deviation > 0);
  const slopes = new Float64Array(columns.length);
  if (items.length < 2 * (varying.length + 1)) return { intercept: level, slopes };
  const design: Matrix = zeroMatrix(varying.length, items.length);
  for (const [k, { standard }] of varying.entries()) design.values.set(standard, k * items.length);
  const normal = multiply(design, transpose(design));
  for (let k = 0; k < normal.rows; k++) normal.values[k * (normal.rows + 1)] += RIDGE * items.length;
  factorise(normal);
  const solution = solve(
    normal,
    multiplyVector(
      design,
      targets.map((target) => target - level),
    ),
  );
  for (const [k, column] of varying.entries()) slopes[taken.indexOf(column)] = solution[k] / column.deviation;
  return { intercept: taken.reduce((rest, { centre }, k) => rest - slopes[k] * centre, level), slopes };
}

/** At the first `count` items. */
export function lineValues({ intercept, slopes }: Line, columns: readonly Float64Array[], count: number): Float64Array {
  const values = new Float64Array(count).fill(intercept);
  for (const [k, column] of columns.entries()) addScaled(values, slopes[k], column);
  return values;
}

/** The deviation is 0 for values that differ only by rounding. */
export function moments(values: Float64Array): { centre: number; deviation: number; standard: Float64Array } {
  const centre = mean(values);
  const found = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  const deviation = found > ROUNDING * Math.abs(centre) ? found : 0;
  return { centre, deviation, standard: values.map((value) => deviation && (value - centre) / deviation) };
}
