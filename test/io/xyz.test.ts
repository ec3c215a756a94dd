import { describe, expect, test } from 'vitest';
import { elementOf } from '../../src/io/elements.ts';
import { joinTargets, parseFiles } from '../../src/io/index.ts';
import { fixture, read, readWithWarnings, refusal } from './support.ts';

const ATOMS = 'C 0 0 0\nCl 1.5 -2 0.25\n';
const GEOMETRY = { kind: 'points', dimension: 3, coordinates: [0, 0, 0, 1.5, -2, 0.25], elements: ['C', 'Cl'] };
const frames = (...comments) => comments.map((comment) => `2\n${comment}\n${ATOMS}`).join('');
const namesOf = (items) => items.map(({ name }) => name);

describe('the same molecule is read', () => {
  test.each([
    ['from plain XYZ', `2\nm\n${ATOMS}`],
    ['with CRLF, tabs, indents and blank lines', '\r\n  2\r\n m \r\n C\t0\t0\t0\r\nCl  1.5 -2 0.25\r\n\r\n'],
    ['with further columns', '2\nm\nC 0 0 0 1 2 3 4\nCl 1.5 -2 0.25 -0.3 x\n'],
    ['with atomic numbers', '2\nm\n6 0 0 0\n17 1.5 -2 0.25\n'],
    ['with numbered labels in any case', '2\nm\nc1 0 0 0\nCL2 1.5 -2 0.25\n'],
    ["with Fortran's and Mathematica's exponents", '2\nm\nC 0.0D+00 0 0\nCl 0.15D+01 -2 2.5*^-1\n'],
    [
      'with columns that Properties puts in another order',
      `2\nname=m Properties=id:I:1:pos:R:3:Z:I:1\n1 0 0 0 6\n2 1.5 -2 0.25 17\n`,
    ],
    ['in a cell that is not periodic', `2\nLattice="9 0 0 0 9 0 0 0 9" pbc="F F F" name="m"\n${ATOMS}`],
  ])('%s', async (_, text) => {
    expect(await read('a.xyz', text)).toMatchObject([{ ...GEOMETRY, name: 'm' }]);
  });
});

test('atomic numbers give the right symbols across the periodic table', () => {
  expect(['1', '26', '54', '79', '92', '118', '119'].map(elementOf)).toEqual([
    'H',
    'Fe',
    'Xe',
    'Au',
    'U',
    'Og',
    undefined,
  ]);
});

describe('names', () => {
  test('come from the comment, then the name key, then the stem and frame number', async () => {
    const text = frames('a b', 'energy=1 name="c d"', '', 'energy=-2.5', 'CH2=CH2');
    expect(namesOf(await read('in/run.xyz', text))).toEqual(['a b', 'c d', 'run-3', 'run-4', 'CH2=CH2']);
    expect(namesOf(await read('in/one.XYZ', frames('')))).toEqual(['one']);
  });

  test('fall back on the file when a comment repeats, with a warning', async () => {
    const { items, warnings } = await readWithWarnings('run.xyz', frames('made by VMD', 'own', 'made by VMD'));
    expect(namesOf(items)).toEqual(['run-1', 'own', 'run-3']);
    expect(warnings).toEqual([expect.stringContaining('"made by VMD"')]);
  });

  test('gain their folders when stems repeat, and a number when a file is given twice', async () => {
    const files = ['a/m.xyz', 'b/m.xyz', 'b/m.xyz', 'b/n.xyz'].map((name) => ({ name, content: frames('same') }));
    expect(namesOf(await parseFiles(files, { onWarning() {} }))).toEqual(['a/m', 'b/m', 'b/m (2)', 'n']);
  });
});

test('extended XYZ gives its comment keys as targets', async () => {
  const items = await read('a.xyz', frames('energy=-1.5 phase="a b" dipole=[1, 2]', 'phase = c energy=2e1'));
  expect(joinTargets(items, undefined, { target: 'energy', group: 'phase' })).toMatchObject({
    targets: [-1.5, 20],
    groups: ['a b', 'c'],
  });
});

test('a cell keeps its periodic vectors unless it is taken as a cluster', async () => {
  for (const [comment, cell] of [
    ['Lattice="9 0 0 0 8 0 0 0 7"', [9, 0, 0, 0, 8, 0, 0, 0, 7]],
    ['Lattice="9 0 0 0 8 0 0 0 7" pbc=[False, True, False]', [0, 8, 0]],
    ['Lattice="9 0 0 1 8 0 0 0 0" pbc="T T F"', [9, 0, 0, 1, 8, 0]],
  ]) {
    expect(await read('a.xyz', frames(comment))).toMatchObject([{ ...GEOMETRY, cell }]);
    expect((await read('a.xyz', frames(comment), { cluster: true }))[0].cell).toBeUndefined();
  }
  expect(await refusal(() => read('a.xyz', frames('pbc="T T T"')))).toMatch(/a\.xyz, line 2: .*no Lattice.*--cluster/);
});

test('notes after the last molecule are reported and passed over', async () => {
  const { items, warnings } = await readWithWarnings('a.xyz', `${frames('m')}1341.3 1562.7 3038.3 3151.6\nCCl CCl\n`);
  expect(items).toMatchObject([GEOMETRY]);
  expect(warnings).toEqual([expect.stringContaining('line 5')]);
});

test("QM9's notes between molecules are reported once", async () => {
  const { items, warnings } = await readWithWarnings('a.xyz', fixture('tables/qm9-cat.xyz'));
  expect([items.map(({ coordinates }) => coordinates[3]), warnings.length]).toEqual([[1, 2, 3], 1]);
});

test('the energies in the comments of xtb, ORCA, CP2K, CREST and Open Babel are targets', async () => {
  const text = frames(
    ' energy: -1.5 gnorm: 0.01 xtb: 6.7.1 (edcfbbe)',
    'Coordinates from ORCA-job opt E -2.5',
    ' i =        4, time =        2.000, E =       -3.5',
    '  -4.50000000',
    'ethanol\tEnergy:  5.5',
  );
  const { items, targets } = joinTargets(await read('a.xyz', text), undefined, { target: 'energy' });
  expect([namesOf(items), targets]).toEqual([
    ['a-1', 'a-2', 'a-3', 'a-4', 'ethanol'],
    [-1.5, -2.5, -3.5, -4.5, 5.5],
  ]);
});

test("LAMMPS's type numbers are not atomic numbers", async () => {
  const text = '2\n Atoms. Timestep: 0\n1 0 0 0\n2 1 0 0\n';
  const told = { warnings: [expect.stringContaining('--atom-types')] };
  expect(await readWithWarnings('a.xyz', text)).toMatchObject({ items: [{ elements: ['type1', 'type2'] }], ...told });
  expect(await readWithWarnings('a.xyz', text.replace('Atoms.', ''))).toMatchObject(told);
  expect(await read('a.xyz', text, { atomTypes: ['C', 'h'] })).toMatchObject([{ name: 'a', elements: ['C', 'H'] }]);
  expect(await refusal(() => read('a.xyz', text, { atomTypes: ['C'] }))).toMatch(/line 4: .*no element for type 2/);
});

test("Tinker's cell is periodic, and its force-field names give elements", async () => {
  const text = '2 m\n 9.0 9.0 9.0 90.0 90.0 90.0\n1 CA 0 0 0 7 2\n2 Cl 1.5 -2 0.25 8 1\n';
  expect((await readWithWarnings('a.xyz', text)).items).toMatchObject([{ cell: [9, 0, 0, 0, 9, 0, 0, 0, 9] }]);
  expect((await readWithWarnings('a.xyz', text, { cluster: true })).items).toMatchObject([GEOMETRY]);
});

test('bare rows of coordinates in an .xyz file are a cloud', async () => {
  expect(await read('scan.xyz', '0 0 0\n1.5 -2 0.25\n')).toMatchObject([{ coordinates: GEOMETRY.coordinates }]);
});

test.each([
  ['too few atoms', `3\nm\n${ATOMS}`, /line 1: the file ends before .* 3 atoms/],
  ['too few atoms before the next frame', `3\nm\n${ATOMS}${frames('n')}`, /line 5: expected atom 3 of the 3/],
  ['too many atoms', `1\nm\n${ATOMS}`, /line 4: expected an atom count after the 1 atoms/],
  ['no comment line', `2\n${ATOMS}`, /line 1: the file ends before the comment line/],
  ['a missing coordinate', '1\nm\nC 0 0\n', /line 3: expected atom 1/],
  ['a missing element', '1\nm\n0.5 0 0 1\n', /line 3: "0.5" is neither an element/],
  ['NaN', '1\nm\nC 0 NaN 0\n', /line 3: a coordinate of "m" is "NaN", not a number/],
  ['infinity', '1\nm\nC 0 inf 0\n', /line 3: a coordinate of "m" is infinite/],
  ['a billion atoms', `1000000000\nm\n${ATOMS}`, /line 1: 1,000,000,000 atoms is above the limit/],
  ['more atoms than bytes', `9000000\nm\n${ATOMS}`, /line 1: the file ends before/],
  ['nothing', '', /a\.xyz: the file holds no data/],
])('a file with %s is refused', async (_, text, message) => {
  expect(await refusal(() => read('a.xyz', text))).toMatch(message);
});
