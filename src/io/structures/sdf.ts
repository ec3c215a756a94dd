// MDL's MOL and SDF, versions 2000 and 3000, in ångströms.
import { elementOf } from '../elements.ts';
import { detached } from '../file.ts';
import { type Atom, fields, Records, type Structure, type StructureReader, structureOf } from './atoms.ts';

export const read: StructureReader = (file) => {
  const lines = new Records(file);
  const molecules: Structure[] = [];
  for (;;) {
    const [title = '', program = '', comment = '', counts = ''] = [1, 2, 3, 4].map(() => lines.next()?.trimEnd());
    if (!(title || program || comment || counts) && lines.nextFilled() === undefined) return molecules;
    const atoms = counts.includes('V3000')
      ? atomsOfVersion3(lines)
      : atomsOfVersion2(lines, lines.count(counts.slice(0, 3)));
    if (program.slice(20, 22) === '2D' && atoms.every(({ position }) => position[2] === 0)) {
      file.warn('the coordinates are a flat drawing, not a geometry');
    }
    molecules.push(structureOf(file, atoms, { name: detached(title.trim()), properties: dataFields(lines) }));
  }
};

function atomOf(lines: Records, label: string, coordinates: readonly string[]): Atom {
  const position = lines.numbers(coordinates, 3, 'three coordinates');
  if (!label) throw lines.fault('the atom has no element');
  return { element: /^[DT]$/.test(label) ? 'H' : (elementOf(label) ?? label), position };
}

function atomsOfVersion2(lines: Records, count: number): Atom[] {
  return Array.from({ length: count }, (_, i) => {
    const line = lines.line(`atom ${i + 1} of ${count}`);
    return atomOf(lines, line.slice(30, 34).trim(), fields(line, 0, 10));
  });
}

function atomsOfVersion3(lines: Records): Atom[] {
  const next = (): string[] => {
    const parts = [lines.line('the end of the atoms').slice('M  V30 '.length)];
    while (parts[parts.length - 1].endsWith('-'))
      parts.push((parts.pop() as string).slice(0, -1), lines.line('the end of the atoms').slice('M  V30 '.length));
    return parts.join('').trim().split(/\s+/);
  };
  for (let words = next(); words.join(' ') !== 'BEGIN ATOM'; words = next()) {
    if (words[0] === 'END') return [];
  }
  const atoms: Atom[] = [];
  for (let words = next(); words[0] !== 'END'; words = next()) atoms.push(atomOf(lines, words[1], words.slice(2)));
  return atoms;
}

/** Reads to the end of the molecule. A field's value runs to the next empty line. */
function dataFields(lines: Records): Record<string, string> | undefined {
  const found = new Map<string, string[]>();
  let value: string[] | undefined;
  let ends = 0;
  for (let line = lines.next(); line !== undefined && !line.startsWith('$$$$'); line = lines.next()) {
    const key = /^>[^<]*<([^>]+)>/.exec(line)?.[1];
    if (line.startsWith('M  END') && ++ends > 1)
      throw lines.fault('a second molecule ends here, with no $$$$ before it');
    if (key !== undefined) {
      value = [];
      found.set(detached(key), value);
    } else if (line.trim() === '') value = undefined;
    else value?.push(line.trim());
  }
  return found.size > 0
    ? Object.fromEntries(Array.from(found, ([key, parts]) => [key, detached(parts.join(' '))]))
    : undefined;
}
