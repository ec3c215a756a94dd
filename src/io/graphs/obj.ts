// Wavefront OBJ. All of a file's objects and groups form one mesh.
import type { PointCloud } from '../../persistence/sample.ts';
import { type DataFile, Lines } from '../file.ts';
import { FaceList } from './faces.ts';
import { readVertices } from './vertices.ts';

export function readObj(file: DataFile): PointCloud {
  let count = 0;
  for (const [keyword] of statements(new Lines(file))) if (keyword === 'v') count++;
  const lines = new Lines(file);
  const source = statements(lines);
  const faces = new FaceList(file, count);
  let seen = 0;
  const nextVertex = (): string[] | undefined => {
    for (let words = source.next().value; words; words = source.next().value) {
      const [keyword, ...rest] = words;
      if (keyword === 'v') {
        seen++;
        return rest.slice(0, 3);
      }
      if (keyword === 'vn' || keyword === 'vt') file.notes.skipped.add('normals and textures');
      if (keyword !== 'f' && keyword !== 'l') continue;
      // A corner is `vertex/texture/normal`, counted from 1, or back from the latest vertex.
      const corners = rest
        .map((word) => Number(word.split('/', 1)[0]))
        .map((index) => (index < 0 ? seen + index : index - 1));
      if (keyword === 'f') faces.add(corners, lines.number);
      else for (let i = 1; i < corners.length; i++) faces.add(corners.slice(i - 1, i + 1), lines.number);
    }
    return undefined;
  };
  const cloud = readVertices(file, lines, count, nextVertex);
  // The faces after the last vertex.
  nextVertex();
  return faces.meshOf(cloud);
}

function* statements(lines: Lines): Generator<string[], undefined> {
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
    const parts = [line];
    while (parts[parts.length - 1].endsWith('\\'))
      parts.push((parts.pop() as string).slice(0, -1), lines.nextFilled() ?? '');
    yield parts.join(' ').split('#', 1)[0].trim().split(/\s+/);
  }
}
