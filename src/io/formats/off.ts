// The vertices of an OFF file (Geomview's Object File Format), as GUDHI and ModelNet keep clouds.
import { faultAt } from '../../core/faults.ts';
import { Lines } from '../file.ts';
import type { FileFormat } from './format.ts';
import { readVertices } from './vertices.ts';

const KEYWORD = /^((?:ST)?C?N?)(n?)OFF(?![A-Za-z])/;

export const off: FileFormat = {
  extensions: ['off'],
  recognises: ({ extension, head }) => extension === 'off' || /^[CNn]?OFF\s+\d+\s+\d+ +\d/.test(head),
  items(file) {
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
    if (Number(counts[1]) > 0) file.notes.skipped.add('faces');
    if (extras) file.notes.skipped.add('colours and normals');
    const cloud = readVertices(file, lines, Number(counts[0]), next, (words) => words.slice(0, dimension));
    if (Number(counts[1]) === 0 && next())
      throw faultAt(file, lines.number, `there are more than the ${counts[0]} vertices promised`);
    return [cloud];
  },
};
