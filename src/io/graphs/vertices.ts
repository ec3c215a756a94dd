import { faultAt } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import type { DataFile, Lines } from '../file.ts';
import { NumberList } from '../table/number-list.ts';
import { NumberReader } from '../table/numbers.ts';

/** The `count` vertices that a mesh's header promises. `next` gives the words of one's coordinates. */
export function readVertices(
  file: DataFile,
  lines: Lines,
  count: number,
  next: () => string[] | undefined,
): PointCloud {
  const numbers = new NumberReader(file.name);
  const values = new NumberList(file.name);
  let dimension = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    const point = (next() ?? []).map((word) => numbers.read(word, lines.number, 'a coordinate'));
    dimension ||= point.length;
    if (point.length === 0 || point.length !== dimension || !point.every(Number.isFinite)) {
      throw faultAt(file, lines.number, `expected the finite coordinates of vertex ${vertex + 1} of ${count}`);
    }
    for (const value of point) values.push(value);
  }
  if (dimension === 0) throw faultAt(file, lines.number, 'there are no vertices');
  numbers.checkMarks();
  return { kind: 'points', name: file.stem, dimension, coordinates: values.view() };
}
