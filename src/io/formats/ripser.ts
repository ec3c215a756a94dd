// What Ripser prints.
import { faultAt, quote } from '../../core/faults.ts';
import { Lines } from '../file.ts';
import { BarCollector } from '../kinds/bars.ts';
import { NumberReader } from '../table/numbers.ts';
import type { FileFormat } from './format.ts';

const SECTION = /^persistence intervals in dim (\d+):/m;

export const ripser: FileFormat = {
  extensions: [],
  recognises: ({ head }) => SECTION.test(head.slice(0, 10_000)),
  items(file) {
    const collector = new BarCollector();
    const numbers = new NumberReader(file.name, ',');
    const lines = new Lines(file);
    let dimension = -1;
    let essentials = 0;
    for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
      const section = SECTION.exec(line);
      const bar = /^\[([^,]*),([^,)]*)\)/.exec(line);
      let fault: string | undefined;
      if (section) {
        if (Number(section[1]) <= dimension) throw faultAt(file, lines.number, 'a second run starts; give each a file');
        dimension = Number(section[1]);
        fault = collector.declare(dimension);
      } else if (bar && dimension >= 0) {
        const death = bar[2].trim() === '' ? Infinity : numbers.read(bar[2], lines.number, 'the death');
        // With no threshold, a Rips complex ends as one simplex, so only one component lasts.
        if (death === Infinity && (dimension > 0 || ++essentials > 1)) {
          file.warn(
            'a bar that never dies may have been cut off by a threshold; --essential T ends such bars at T',
            lines.number,
          );
        }
        fault = collector.add(dimension, numbers.read(bar[1], lines.number, 'the birth'), death);
      } else if (dimension >= 0) {
        fault = `expected an interval such as [0,1), but found ${quote(line)}`;
      }
      if (fault) throw faultAt(file, lines.number, fault);
    }
    return [{ name: file.stem, bars: collector.bars() }];
  },
};
