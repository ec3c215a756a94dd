// Geomview's Object File Format, in which GUDHI and ModelNet keep clouds and meshes.
import { faultAt } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { type DataFile, Lines } from '../file.ts';
import { Cells } from '../table/cells.ts';
import { FaceList } from './faces.ts';
import { VertexList } from './vertices.ts';

const KEYWORD = /^((?:ST)?C?N?)(n?)OFF(?![A-Za-z])/;

export function readOff(file: DataFile): PointCloud {
  const lines = new Lines(file);
  const cells = new Cells(file, ' ');
  const wordsOf = (line: string): string[] => line.split('#')[0].match(/\S+/g) ?? [];
  const take = (): boolean => cells.takeWords(lines, wordsOf);
  const next = (): string[] | undefined => (take() ? cells.texts() : undefined);
  const first = next()?.join(' ') ?? '';
  const [keyword, extras, hasDimension] = KEYWORD.exec(first) ?? [''];
  // The counts may follow on the keyword's line. In nOFF, the dimension comes before them.
  const counts: string[] = first.slice(keyword.length).match(/\S+/g) ?? [];
  for (let i = 0; i < 2 && counts.length < (hasDimension ? 3 : 2); i++) counts.push(...(next() ?? []));
  if (counts.length < 2 || !counts.every((count) => /^\d+$/.test(count))) {
    throw faultAt(file, lines.number, 'expected the counts of vertices, faces and edges of a text OFF file');
  }
  const dimension = hasDimension ? Number(counts.shift()) : extras ? 3 : undefined;
  if (extras) file.notes.skipped.add('colours and normals');
  const vertices = new VertexList(file, Number(counts[0]));
  for (let left = Number(counts[0]); left > 0; left--) {
    if (!take()) throw vertices.fault(lines.number);
    vertices.add(cells, 0, dimension);
  }
  const cloud = vertices.cloud(lines.number);
  if (Number(counts[1]) === 0 && next())
    throw faultAt(file, lines.number, `there are more than the ${counts[0]} vertices promised`);
  const faces = new FaceList(file, Number(counts[0]));
  for (let face = 1, last = Number(counts[1]); face <= last; face++) {
    const size = take() ? cells.number(0) : 0;
    if (!(Number.isInteger(size) && size > 0 && cells.count > size))
      throw faultAt(file, lines.number, `expected face ${face} of ${counts[1]}`);
    const corners: number[] = [];
    for (let i = 1; i <= size; i++) corners.push(cells.number(i));
    faces.add(corners, lines.number);
  }
  return faces.meshOf(cloud);
}
