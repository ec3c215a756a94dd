// Geomview's Object File Format, in which GUDHI and ModelNet keep clouds and meshes.
import { faultAt } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import { type DataFile, Lines } from '../file.ts';
import { FaceList } from './faces.ts';
import { readVertices } from './vertices.ts';

const KEYWORD = /^((?:ST)?C?N?)(n?)OFF(?![A-Za-z])/;

export function readOff(file: DataFile): PointCloud {
  const lines = new Lines(file);
  const next = (): string[] | undefined => {
    let text = lines.nextFilled();
    while (text?.startsWith('#')) text = lines.nextFilled();
    return text?.split('#')[0].match(/\S+/g) ?? undefined;
  };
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
  const cloud = readVertices(file, lines, Number(counts[0]), () => next()?.slice(0, dimension));
  if (Number(counts[1]) === 0 && next())
    throw faultAt(file, lines.number, `there are more than the ${counts[0]} vertices promised`);
  const faces = new FaceList(file, Number(counts[0]));
  for (let face = 1; face <= Number(counts[1]); face++) {
    const [corners = 0, ...rest] = next()?.map(Number) ?? [];
    if (!(corners > 0 && rest.length >= corners))
      throw faultAt(file, lines.number, `expected face ${face} of ${counts[1]}`);
    faces.add(rest.slice(0, corners), lines.number);
  }
  return faces.meshOf(cloud);
}
