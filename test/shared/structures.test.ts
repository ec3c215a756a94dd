import { expect, test } from 'vitest';
import { readItems } from '../../src/node.ts';
import { sharedPath } from '../support/shared.ts';

// The counts are ASE's or Open Babel's. Of 1AKE's 3,816 sites, 12 are second locations.
test.each([
  ['aspirin.sdf', 1, 21, false],
  ['kinases.sdf', 6, 47, false],
  ['imatinib.mol2', 1, 68, false],
  ['li.mol2', 1, 1, false],
  ['hemo.pdb', 1, 522, false],
  ['1ake.cif.gz', 1, 3804, false],
  ['ubiquitin.gro', 1, 1405, false],
  ['1544173.cif', 1, 100, true],
  ['07010N3.cif', 1, 588, true],
  ['Cr2O3.direct.poscar', 1, 30, true],
  ['BN.selective.dynamics.poscar', 1, 2, true],
  ['nacl.lammpstrj', 6, 512, true],
])('%s has %i structures, the first of %i atoms', async (name, count, atoms, isPeriodic) => {
  const items = await readItems(sharedPath('data/structure-files', name), { onWarning() {} });
  expect([items.length, items[0].elements.length, 'cell' in items[0]]).toEqual([count, atoms, isPeriodic]);
});
