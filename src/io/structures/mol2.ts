// Tripos MOL2, in ångströms.
import { InputError } from '../../core/errors.ts';
import { cellFromParameters } from '../cell.ts';
import { elementOf } from '../elements.ts';
import { detached } from '../file.ts';
import { type Atom, elementOfName, Records, type StructureReader, structureOf, wantsCell } from './atoms.ts';

export const read: StructureReader = (file, settings) => {
  const lines = new Records(file);
  const molecules: { name: string; count: number; atoms: Atom[]; cell?: Float64Array | string }[] = [];
  let section = '';
  for (let line = lines.nextFilled(); line !== undefined; line = lines.nextFilled()) {
    const molecule = molecules.at(-1);
    const words = line.split(/\s+/);
    if (line.startsWith('@<TRIPOS>')) section = words[0].slice('@<TRIPOS>'.length);
    if (line.startsWith('@<TRIPOS>MOLECULE')) {
      const name = detached(lines.line('the name').trim().replace(/^\*+$/, ''));
      molecules.push({ name, count: lines.count(lines.words('the number of atoms')[0]), atoms: [] });
    }
    if (!molecule || /^[@#]/.test(line)) continue;
    if (section === 'ATOM') {
      molecule.atoms.push({
        position: lines.numbers(words.slice(2), 3, 'three coordinates'),
        element: elementOfAtom(words[1], words[5] ?? ''),
      });
    } else if (section === 'CRYSIN') {
      const isListedWhole = (words[6] ?? '1') === '1';
      molecule.cell = isListedWhole
        ? cellFromParameters(words.slice(0, 6).map(Number))
        : 'only space group 1 is read from MOL2; convert it to CIF';
    }
  }
  return molecules.map(({ name, count, atoms, cell: stated }, i) => {
    const cell = wantsCell(file, settings, stated !== undefined) ? stated : undefined;
    const fault = atoms.length === count ? cell : `it promises ${count} atoms but has ${atoms.length}`;
    if (typeof fault === 'string') throw new InputError(`${file.name}, molecule ${i + 1}: ${fault}`);
    return structureOf(file, atoms, { name, cell: fault });
  });
};

/** SYBYL's types start with the element, as in `C.ar`; GAFF's are in lower case, where `ca` is a carbon. */
function elementOfAtom(name: string, type: string): string {
  const [start] = type.split('.');
  if (elementOf(start) === start || /^(Du|LP)$/.test(start)) return start;
  if (/^[a-z][a-z\d]?$/.test(type)) return elementOf(/^(cl|br)$/.test(type) ? type : type[0]) ?? type;
  return elementOfName(name) ?? name;
}
