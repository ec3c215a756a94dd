// Diagrams as other programs write them, with no header.

import { InputError } from '../../core/errors.ts';
import { faultAt, quote } from '../../core/faults.ts';
import { barFault, type Diagram } from '../../diagram/diagram.ts';
import { BarCollector, isDimension } from '../bars.ts';
import { stemOf } from '../file-names.ts';
import { type ParseOptions, warn } from '../item.ts';
import type { NumberBlock } from '../number-block.ts';
import { Lines } from '../table/lines.ts';
import { NumberReader } from '../table/numbers.ts';
import type { TextFile } from '../text.ts';

const RAW_HINT = 'if the file holds raw data, give --filtration or --input';
const RIPSER_SECTION = /^persistence intervals in dim (\d+):/m;

export function isRipserOutput({ head }: TextFile): boolean {
  return RIPSER_SECTION.test(head.slice(0, 10_000));
}

export function parseRipserOutput(file: TextFile, options: ParseOptions): Diagram {
  const collector = new BarCollector();
  const numbers = new NumberReader(file.name, ',');
  const lines = new Lines(file);
  let dimension = -1;
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
    const section = RIPSER_SECTION.exec(line);
    const bar = /^\[([^,]*),([^,)]*)\)/.exec(line);
    let fault: string | undefined;
    if (section) {
      if (Number(section[1]) <= dimension) throw faultAt(file, lines.number, 'a second run starts; give each a file');
      dimension = Number(section[1]);
      fault = collector.declare(dimension);
    } else if (dimension < 0) {
      if (line.startsWith('sparse')) {
        warn(
          options,
          `${file.name}: Ripser prints bars cut off by a threshold as essential; --essential T ends them at T`,
        );
      }
    } else if (bar) {
      const death = bar[2].trim() === '' ? Infinity : numbers.read(bar[2], lines.number, 'the death');
      fault = collector.add(dimension, numbers.read(bar[1], lines.number, 'the birth'), death);
    } else {
      fault = `expected an interval such as [0,1), but found ${quote(line)}`;
    }
    if (fault) throw faultAt(file, lines.number, fault);
  }
  return { name: stemOf(file.name), bars: collector.bars() };
}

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
