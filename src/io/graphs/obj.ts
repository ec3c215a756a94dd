// Wavefront OBJ. All of a file's objects and groups form one mesh.
import type { PointCloud } from '../../persistence/sample.ts';
import { type DataFile, Lines } from '../file.ts';
import { Cells } from '../table/cells.ts';
import { FaceList } from './faces.ts';
import { VertexList } from './vertices.ts';

export function readObj(file: DataFile): PointCloud {
  let count = 0;
  forEachStatement(file, (cells) => {
    if (cells.is(0, 'v')) count++;
  });
  const vertices = new VertexList(file, count);
  const faces = new FaceList(file, count);
  const lastLine = forEachStatement(file, (cells) => {
    const keyword = cells.text(0);
    if (keyword === 'v') vertices.add(cells, 1, 3);
    if (keyword === 'vn' || keyword === 'vt') file.notes.skipped.add('normals and textures');
    if (keyword !== 'f' && keyword !== 'l') return;
    const corners: number[] = [];
    for (let i = 1; i < cells.count; i++) {
      // A corner is `vertex/texture/normal`, counted from 1, or back from the latest vertex.
      const index = cells.hasNumber(i) ? cells.values[i] : Number(/^[^/]*/.exec(cells.text(i))?.[0]);
      corners.push(index < 0 ? vertices.length + index : index - 1);
    }
    if (keyword === 'f') faces.add(corners, cells.line);
    else for (let i = 1; i < corners.length; i++) faces.add(corners.slice(i - 1, i + 1), cells.line);
  });
  return faces.meshOf(vertices.cloud(lastLine));
}

/** Returns the number of lines. */
function forEachStatement(file: DataFile, visit: (cells: Cells) => void): number {
  const lines = new Lines(file);
  const cells = new Cells(file, ' ');
  const wordsOf = (line: string): string[] => {
    const parts = [line];
    while (parts[parts.length - 1].endsWith('\\'))
      parts.push((parts.pop() as string).slice(0, -1), lines.nextFilled() ?? '');
    return parts.join(' ').split('#', 1)[0].match(/\S+/g) ?? [];
  };
  while (cells.takeWords(lines, wordsOf)) visit(cells);
  return lines.number;
}
