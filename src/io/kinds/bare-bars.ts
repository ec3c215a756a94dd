// Diagrams as other programs write them, with no header.
import { InputError } from '../../core/errors.ts';
import { barFault, type Diagram } from '../../diagram/diagram.ts';
import { BarCollector, isDimension } from './bars.ts';
import type { NumberBlock } from './number-block.ts';

export const RAW_HINT = 'if the file holds raw data, give --filtration or --input';

/**
 * Rows of `birth death` (Hera), `[field] dimension birth death` (GUDHI) or `birth death dimension` (giotto-tda, which
 * pads with bars of length zero). Where both orders of three columns fit, `giottoFirst` decides.
 */
export function diagramFromBlock(block: NumberBlock, giottoFirst: boolean): Diagram {
  const { name, values, shape, placeOf } = block;
  const collector = new BarCollector();
  if (values.length === 0) return { name, bars: collector.bars() };
  const width = shape.at(-1) ?? 0;
  if (shape.length > 2 || width < 2 || width > 4) {
    throw new InputError(
      `${placeOf(0)}: a diagram has 2 to 4 columns, but the shape is ${shape.join(' × ')}; ${RAW_HINT}`,
    );
  }
  const fits = (dimension: number, birth: number): boolean => {
    for (let start = 0; start < values.length; start += width) {
      if (!isDimension(values[start + dimension])) return false;
      if (barFault(values[start + birth], values[start + birth + 1])) return false;
    }
    return true;
  };
  const giotto = width === 3 && (giottoFirst ? fits(2, 0) || !fits(0, 1) : !fits(0, 1) && fits(2, 0));
  const [dimensionColumn, birthColumn] = giotto ? [2, 0] : [width - 3, width - 2];
  for (let start = 0; start < values.length; start += width) {
    const dimension = width === 2 ? null : values[start + dimensionColumn];
    const birth = values[start + birthColumn];
    const death = values[start + birthColumn + 1];
    const fault = giotto && birth === death ? collector.declare(dimension) : collector.add(dimension, birth, death);
    if (fault) throw new InputError(`${placeOf(start)}: ${fault}; ${RAW_HINT}`);
  }
  return { name, bars: collector.bars() };
}
