import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { dataFilesAmong } from '../../src/io/folder.ts';
import { joinTargets, parseFiles } from '../../src/io/index.ts';
import { plain, read, readWithWarnings, refusal } from './support.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 9));
const CELL = [4, 0, 0, 0, 5, 0, 0, 0, 8];
const PAIR = { elements: ['C', 'Cl'], coordinates: near([0, 0, 0, 1, 2.5, 2]) };
const cif = (symmetry, sites, columns = '', lengths = [4, 5, 8]) =>
  `data_x\n${[...'abc'].map((axis, k) => `_cell_length_${axis} ${lengths[k]}(1)\n`).join('')}${symmetry}\nloop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n${columns}${sites}\n`;
const pdbAtom = (name, alternative, [x, y, z], occupancy = 1) =>
  `HETATM    1 ${name.padEnd(4)}${alternative}LIG A   1    ${[x, y, z].map((v) => v.toFixed(3).padStart(8)).join('')}  ${occupancy.toFixed(2)}  0.00\n`;
const PDB = `CRYST1    4.000    5.000    8.000  90.00  90.00  90.00 P 1\n${pdbAtom(' CA', ' ', [0, 0, 0])}${pdbAtom('CL', ' ', [1, 2.5, 2])}END\n`;
const SDF =
  'm\n\n\n  2  0  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.0000 C   0\n    1.0000    2.5000    2.0000 Cl  0\nM  END\n> <logP>\n1.5\n\n$$$$\n';
const BOX = 'ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS';

const FILES = [
  ['a.cif', cif("_symmetry_space_group_name_H-M 'P 1'", 'C1 0 0 0\nCl1 0.25 0.5(2) 1.25'), 'used'],
  ['POSCAR', 't\n2\n2 0 0\n0 2.5 0\n0 0 4\nC Cl_pv\n1 1\nDirect\n0 0 0\n.25 .5 .25\n', 'used'],
  ['a.vasp', 'C Cl\n-160\n2 0 0\n0 2.5 0\n0 0 4\n1 1\nSelective\ncart\n0 0 0 T T T\n.5 1.25 1 F F F\n', 'used'],
  ['a.dump', `${BOX} pp pp pp\n-4 0\n0 5\n0 8\nITEM: ATOMS id element xs ys zs\n2 Cl 1.25 .5 .25\n1 C 1 0 0\n`, 'used'],
  ['a.pdb', PDB, 'asked'],
  [
    'b.cif',
    'data_x\n_cell.length_a 4\n_cell.length_b 5\n_cell.length_c 8\nloop_\n_atom_site.type_symbol\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\nC 0 0 0\nCL 1 2.5 2\n',
    'asked',
  ],
  [
    'a.gro',
    't\n2\n    1ALA     CA    1   0.000   0.000   0.000\n    2CL      CL    2   0.100   0.250   0.200\n 0.4 0.5 0.8\n',
    'asked',
  ],
  [
    'a.mol2',
    '@<TRIPOS>MOLECULE\nm\n2 0\n@<TRIPOS>ATOM\n1 CA 0 0 0 ca\n2 X 1 2.5 2 Cl\n@<TRIPOS>CRYSIN\n4 5 8 90 90 90 1 1\n',
    'asked',
  ],
  ['a.sdf', SDF, 'none'],
  [
    'a.mol',
    '\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 BEGIN ATOM\nM  V30 1 C 0 0 0 0\nM  V30 2 Cl 1 2.-\nM  V30 5 2 0\nM  V30 END ATOM\nM  END\n',
    'none',
  ],
];

test.each(FILES)('%s gives the same two atoms, whatever its line ends', async (name, text, cell) => {
  for (const content of [text, text.replaceAll('\n', '\r\n'), `\uFEFF${text}\n\n`]) {
    const items = await read(name, content);
    expect(items).toMatchObject([PAIR]);
    expect(items[0].cell).toEqual(cell === 'used' ? near(CELL) : undefined);
  }
  if (cell === 'used') expect((await read(name, text, { cluster: true }))[0].cell).toBeUndefined();
  if (cell === 'asked')
    expect(await read(name, text, { periodic: true })).toMatchObject([{ ...PAIR, cell: near(CELL) }]);
});

const SQUARE = { coordinates: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 2], faces: [0, 1, 2, 0, 2, 3] };
const plyHeader = (format) =>
  `ply\nformat ${format} 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\nproperty short z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n`;
const MESHES = [
  ['a.off', 'OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 2\n4 0 1 2 3 255 0 0\n'],
  ['a.obj', '# square\nv 0 0 0\nv 1 0 0\nvn 0 0 1\nv 1 1 0\nv 0 1 2\nf 1//1 2//1 \\\n-2 -1\n'],
  ['a.ply', `${plyHeader('ascii')}0 0 0\n1 0 0\n1 1 0\n0 1 2\n4 0 1 2 3\n`],
  ['b.ply', `${plyHeader('binary_big_endian')}\0\0\0\0\x01\0\0\0\x01\x01\0\0\0\x01\0\x02\x04\0\x01\x02\x03`],
];

test.each(MESHES)('%s gives the same two triangles', async (name, text) => {
  expect(await read(name, text)).toMatchObject([SQUARE]);
});

test.each([...FILES, ...MESHES])('%s, cut short anywhere, is read or refused in one line', async (name, text) => {
  for (let end = 1; end < text.length; end++) {
    await readWithWarnings(name, text.slice(0, end)).catch((error) => refusal(() => Promise.reject(error)));
  }
});

test("a CIF's symmetry is applied, from its operators or its group's name", async () => {
  const [salt] = await read(
    'a.cif',
    cif("_space_group_name_H-M_alt 'F m -3 m'", 'Na1 0 0 0\nCl1 .5 .5 .5', '', [5, 5, 5]),
  );
  expect(salt.elements.join('')).toBe('NaNaNaNaClClClCl');
  const operators = "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n'-x, 1/2+y, 0.5-z'\n-X,-Y,-Z\nx,-y+1/2,z+1/2";
  const sorted = ({ coordinates }) =>
    coordinates
      .map((value) => value.toFixed(6))
      .join()
      .match(/[^,]+,[^,]+,[^,]+/g)
      .sort();
  const [listed, named] = await Promise.all(
    [operators, "_symmetry_space_group_name_H-M 'P 21/c'"].map((symmetry) =>
      read('a.cif', cif(symmetry, 'C1 .1 .2 .3\nFe1 0 0 0')),
    ),
  );
  expect(listed[0].elements).toHaveLength(6);
  expect(sorted(named[0])).toEqual(sorted(listed[0]));
  expect(await refusal(() => read('a.cif', cif("_space_group_name_H-M_alt 'F d -3 m'", 'Si 0 0 0')))).toMatch(
    /does not settle/,
  );
});

test('partial occupancy and alternate locations leave one atom a site, with a warning', async () => {
  const sites = 'Fe1 0 0 0 .3\nNi1 0 0 0 .4\nCo1 0 0 0 .3\nO1 .5 .5 .5 .2\nN1 .5 0 0 .5\nN2 .6 0 0 .5';
  const alloy = await readWithWarnings('a.cif', cif('_space_group_IT_number 1', sites, '_atom_site_occupancy\n'));
  expect(alloy).toMatchObject({
    items: [{ elements: ['N', 'Ni'] }],
    warnings: [expect.stringMatching(/partly occupied/)],
  });
  const protein = await readWithWarnings(
    'a.pdb',
    pdbAtom(' CA', 'A', [9, 9, 9], 0.4) + pdbAtom(' CA', 'B', [1, 2, 3], 0.6),
  );
  expect(protein).toMatchObject({
    items: [{ coordinates: [1, 2, 3] }],
    warnings: [expect.stringMatching(/alternate/)],
  });
});

test('a tilted LAMMPS box loses its overhang, and repeats only where it says', async () => {
  const text = `${BOX} xy xz yz pp pp ff\n-1 6 2\n0 5 -1\n0 8 0\nITEM: ATOMS type x y z\n1 0 0 0\n2 1 2.5 2\n`;
  expect(await read('a.lammpstrj', text, { atomTypes: ['C', 'Cl'] })).toMatchObject([
    { ...PAIR, cell: [4, 0, 0, 2, 5, 0] },
  ]);
});

test("an SDF file's data fields are targets", async () => {
  const items = await read('a.sdf', SDF + SDF.replace('m', 'n').replace('1.5', '-2'));
  expect(joinTargets(items, undefined, { target: 'logP' }).targets).toEqual([1.5, -2]);
});

test('a TU folder gives graphs, whose labels are classes; a lone file of that name is a table', async () => {
  const parts = {
    A: '1, 2\n2, 1\n4, 5\n',
    graph_indicator: '1\n1\n2\n2\n2\n',
    graph_labels: '-1\n1\n',
    node_labels: '1\n2\n3\n4\n5\n',
  };
  const files = Object.entries(parts).map(([part, content]) => ({ name: `d/S_${part}.txt`, content }));
  const items = await parseFiles(files, { vertexColumn: 'label' });
  expect(plain(items)).toMatchObject([
    { name: 'S-1', size: 2 },
    { size: 3, ends: [1, 2], vertexValues: [3, 4, 5] },
  ]);
  expect(joinTargets(items, undefined, { target: 'label' }).targets).toEqual(['-1', '1']);
  expect(await read('S_A.txt', '0.5 2\n1 7\n', { input: 'points' })).toMatchObject([{ kind: 'points' }]);
  expect(await refusal(() => parseFiles([{ ...files[0], content: '2, 3\n' }, files[1]]))).toMatch(
    /line 1: .*one graph/,
  );
});

test('an edge list may have no weights, the data that NetworkX writes, or values on its loops', async () => {
  expect(await read('g.txt', '0 1 {}\n1 2 {}\n')).toMatchObject([{ size: 3, unweighted: true }]);
  expect(await read('g.edgelist', "0 1 {'weight': 2.5}\n1 2 {'a': 1, 'weight': 4}\n")).toMatchObject([
    { lengths: [2.5, 4] },
  ]);
  expect(await read('g.edges', '0 1\n1 2\n2 3\n3 4\n4 0\n')).toMatchObject([{ size: 5, unweighted: true }]);
  expect(await read('g.csv', 'source,target\n0,1\n1,2\n2,3\n3,4\n', { filtration: 'extended' })).toMatchObject([
    { size: 5 },
  ]);
  expect(await read('g.edges', '0 1 2\n0 0 -3\n1 1 4\n', { vertexColumn: 'loops' })).toMatchObject([
    { lengths: [2], vertexValues: [-3, 4] },
  ]);
});

test.each([
  [{ channels: 1, data: Uint8Array.of(0, 7, 255, 1) }, [0, 7, 255, 1]],
  [{ channels: 1, depth: 16, data: Uint16Array.of(0, 700, 65535, 1) }, [0, 700, 65535, 1]],
  [{ channels: 1, depth: 1, data: Uint8Array.of(0b10000000, 0b01000000) }, [255, 0, 0, 255]],
  [{ channels: 4, data: Uint8Array.of(100, 0, 0, 255, 0, 0, 0, 0, 9, 9, 9, 255, 0, 0, 0, 51) }, [29.9, 255, 9, 204]],
  [
    {
      channels: 1,
      palette: [
        [5, 5, 5],
        [0, 100, 0],
      ],
      data: Uint8Array.of(0, 1, 1, 0),
    },
    [5, 58.7, 58.7, 5],
  ],
])('PNG %# gives its grey levels', async (image, values) => {
  const bytes = encode({ width: 2, height: 2, ...image });
  expect(await read('p.png', bytes)).toEqual([{ kind: 'grid', name: 'p', shape: [2, 2], values: near(values) }]);
  expect(await refusal(() => read('p.png', bytes.slice(0, -20)))).toMatch(/damaged/);
});

test('a folder gives the kind of file that it has most of', () => {
  const among = (...names) => dataFilesAmong('d', names, { onWarning: () => {} });
  expect(among('a.png', 'b.png', 'labels.csv')).toEqual(['a.png', 'b.png']);
  expect(among('a.csv', 'a.png')).toEqual(['a.csv']);
  expect(among('INCAR', 'KPOINTS', 'POSCAR')).toEqual(['POSCAR']);
});
