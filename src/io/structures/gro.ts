// GROMACS's GRO. Its nanometres become ångströms.
import {
  type Atom,
  elementOfName,
  fields,
  Records,
  type Structure,
  type StructureReader,
  structureOf,
  wantsCell,
} from './atoms.ts';

const ANGSTROMS = 10;
/** The box is written as v1(x) v2(y) v3(z) v1(y) v1(z) v2(x) v2(z) v3(x) v3(y). */
const BOX_ORDER = [0, 3, 4, 5, 1, 6, 7, 8, 2];

export const read: StructureReader = (file, settings) => {
  const lines = new Records(file);
  const frames: Structure[] = [];
  for (let title = lines.next(); title !== undefined; title = lines.next()) {
    const counted = lines.nextFilled();
    if (counted === undefined && !title.trim()) break;
    const count = lines.count(counted);
    const atoms: Atom[] = [];
    for (let i = 0, width = 0; i < count; i++) {
      const line = lines.line(`atom ${i + 1} of ${count}`);
      // The precision is free, and the distance between decimal points gives it.
      width ||= line.indexOf('.', line.indexOf('.', 20) + 1) - line.indexOf('.', 20);
      const position = lines.numbers(fields(line, 20, width), 3, 'three coordinates').map((value) => ANGSTROMS * value);
      const [residue, name] = fields(line, 5, 5, 2);
      const element = elementOfName(name, residue);
      if (element) atoms.push({ element, position });
      else file.warn('sites whose names start with no element, such as MW, are left out');
    }
    const words = lines.words('the box');
    const box = lines.numbers(words, words.length > 3 ? 9 : 3, 'the box');
    const cell = Float64Array.from(BOX_ORDER, (place) => ANGSTROMS * (box[place] ?? 0));
    frames.push(structureOf(file, atoms, { cell: wantsCell(file, settings, box.some(Boolean)) ? cell : undefined }));
  }
  return frames;
};
