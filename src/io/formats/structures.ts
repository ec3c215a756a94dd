// Files of molecules and crystals, other than XYZ. Their readers load on demand.
import { extensionOf, stemOf } from '../file-names.ts';
import { withNames } from '../item.ts';
import type { StructureReader } from '../structures/atoms.ts';
import type { FileFormat } from './format.ts';

function structureFormat(
  extensions: readonly string[],
  options: FileFormat['options'],
  load: () => Promise<{ read: StructureReader }>,
): FileFormat {
  // Each import() resolves its path again, which a folder of small files would feel.
  let read: StructureReader | undefined;
  return {
    extensions,
    options,
    hasTitles: true,
    async items(file, settings) {
      read ??= (await load()).read;
      return withNames(file.stem, await read(file, settings));
    },
  };
}

/** VASP's own files have fixed names, to which users add, as in POSCAR.relaxed or Si_CONTCAR. */
function isPoscar(fileName: string, extension: string): boolean {
  return (
    /^(poscar|contcar|vasp)$/.test(extension) ||
    (fileName.includes('CAR') &&
      /(POS|CONT)CAR/.test(stemOf(fileName)) &&
      !/^((ext)?xyz|csv|tsv|json|np[yz]|png)$/.test(extension))
  );
}

export const STRUCTURE_FORMATS: readonly FileFormat[] = [
  structureFormat(['cif', 'mmcif'], ['cluster', 'periodic'], () => import('../structures/cif.ts')),
  structureFormat(['pdb', 'ent'], ['cluster', 'periodic'], () => import('../structures/pdb.ts')),
  structureFormat(['sdf', 'sd', 'mol'], [], () => import('../structures/sdf.ts')),
  structureFormat(['mol2'], ['cluster', 'periodic'], () => import('../structures/mol2.ts')),
  structureFormat(['gro'], ['cluster', 'periodic'], () => import('../structures/gro.ts')),
  {
    ...structureFormat([], ['cluster', 'atomTypes'], () => import('../structures/poscar.ts')),
    recognises: ({ name, extension }) => isPoscar(name, extension),
  },
  {
    ...structureFormat(['lammpstrj', 'dump'], ['cluster', 'atomTypes'], () => import('../structures/lammps.ts')),
    recognises: ({ extension, head }) => extension === 'lammpstrj' || /^\s*ITEM: (TIME|UNITS)/.test(head),
  },
];

export function isStructureFile(fileName: string): boolean {
  const extension = extensionOf(fileName);
  return isPoscar(fileName, extension) || STRUCTURE_FORMATS.some(({ extensions }) => extensions.includes(extension));
}
