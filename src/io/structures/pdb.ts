// The Protein Data Bank's columns, in ångströms. Each model is a structure.
import { elementOf } from '../elements.ts';
import { elementOfName, fields, Records, type StructureReader } from './atoms.ts';
import type { Site } from './crystal.ts';
import { type Crystal, macromolecule } from './macromolecule.ts';

export const read: StructureReader = (file, settings) => {
  const lines = new Records(file);
  const models: { sites: Site[]; crystal?: Crystal }[] = [];
  let sites: Site[] = [];
  let crystal: Crystal | undefined;
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    if (line.startsWith('CRYST1')) {
      const parameters = [...fields(line, 6, 9), ...fields(line, 33, 7)].map(Number);
      crystal = { parameters, group: line.slice(55, 66).trim() };
    }
    if (/^(END|MODEL)/.test(line)) sites = [];
    if (!/^(ATOM|HETATM)/.test(line)) continue;
    if (sites.length === 0) models.push({ sites, crystal });
    sites.push({
      position: lines.numbers(fields(line, 30, 8), 3, 'three coordinates in columns 31 to 54'),
      element: elementIn(line),
      occupancy: Number(line.slice(54, 60)),
      assembly: line.slice(21, 27),
      alternative: line[16].trim(),
    });
  }
  return models.map((model) => macromolecule(file, model.sites, model.crystal, settings));
};

/** Columns 77 and 78, or else the atom's name. */
function elementIn(line: string): string {
  const [stated, name] = [line.slice(76, 78).trim(), line.slice(12, 16).trim()];
  if (stated === 'D') return 'H';
  return (
    (/^[a-z]+$/i.test(stated) ? elementOf(stated) : undefined) ?? elementOfName(name, line.slice(17, 21).trim()) ?? name
  );
}
