// What PDB and mmCIF share.
import type { DataFile } from '../file.ts';
import type { ReadSettings } from '../options.ts';
import { type Structure, structureOf, wantsCell } from './atoms.ts';
import { cellOf, fillCell, likeliestAlternatives, type Site } from './crystal.ts';
import { operatorsOfGroup } from './space-groups.ts';

export interface Crystal {
  /** Lengths and angles. */
  readonly parameters: readonly number[];
  readonly group: string;
}

export function macromolecule(
  file: DataFile,
  all: readonly Site[],
  crystal: Crystal | undefined,
  settings: ReadSettings,
): Structure {
  const sites = likeliestAlternatives(file, all);
  // A structure that is not from a crystal has a cell of 1 Å.
  const hasCell = crystal !== undefined && crystal.parameters[0] > 1;
  if (!wantsCell(file, settings, hasCell) || !crystal) return structureOf(file, sites);
  const cell = cellOf(file, crystal.parameters);
  const operators = operatorsOfGroup(file, crystal.group || 'P 1', crystal.parameters);
  if (operators.length === 1) return structureOf(file, sites, { cell });
  const fractional = sites.map(({ element, position: [x, y, z] }) => {
    const c = z / cell[8];
    const b = (y - c * cell[7]) / cell[4];
    return { element, occupancy: 1, position: [(x - b * cell[3] - c * cell[6]) / cell[0], b, c] };
  });
  return structureOf(file, fillCell(file, fractional, operators, cell), { cell });
}
