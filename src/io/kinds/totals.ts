// The row or column of totals that a spreadsheet puts at the end of a matrix.
import { InputError } from '../../core/errors.ts';
import { SUMMARY_LABEL } from '../table/number-rows.ts';
import type { NumberBlock } from './number-block.ts';

/** A spreadsheet may save only the digits that it shows. */
const ROUNDING = 0.01;
/** With fewer rows or columns, one may be the sum of the others by chance. */
const LEAST_TELLING = 4;

/** An item may be called `mean`, and totals may have no label or one in any language, so the numbers decide. */
export function refuseTotals({ shape: [rows, columns], values, labels, placeOf }: NumberBlock): void {
  const sides = [
    { noun: 'row', count: rows, length: columns, step: columns, across: 1, label: labels?.rows.at(-1) },
    { noun: 'column', count: columns, length: rows, step: 1, across: columns, label: labels?.columns.at(-1) },
  ];
  for (const { noun, count, length, step, across, label } of sides) {
    const isLabelled = SUMMARY_LABEL.test(label ?? '');
    if (count < 3 || (!isLabelled && Math.min(count, length) < LEAST_TELLING)) continue;
    const sumsUp = (divisor: number): boolean => {
      let isBlank = true;
      for (let start = 0; start < length * across; start += across) {
        let [sum, size] = [0, 0];
        for (let i = 0; i < count - 1; i++) {
          sum += values[start + i * step];
          size += Math.abs(values[start + i * step]);
        }
        if (!(Math.abs(divisor * values[start + (count - 1) * step] - sum) <= ROUNDING * size && size < Infinity))
          return false;
        isBlank &&= size === 0;
      }
      return !isBlank;
    };
    if (sumsUp(1) || (isLabelled && sumsUp(count - 1))) {
      throw new InputError(`${placeOf((count - 1) * step)}: the last ${noun} sums up the others; remove it`);
    }
  }
}
