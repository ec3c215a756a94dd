// Crystals, graphs, meshes and images, each at two sizes, on one core.
import { randomLcg } from 'd3-random';
import { readItems } from '../../dist/node.js';
import { figure, runScript, sharedPath, table } from '../harness.js';

export default async function shapes({ seed, wanted }) {
  const random = randomLcg(seed);
  const list = (length, make = random) => Array.from({ length }, (_, i) => make(i));
  const listed = (item) =>
    JSON.parse(JSON.stringify(item, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
  const shared = async (path) => (await readItems(sharedPath('data', path), { onWarning() {} })).map(listed);
  const cloud = (coordinates, rest) => [{ kind: 'points', name: 'a', dimension: 3, coordinates, ...rest }];
  const gas = (atoms) => cloud(list(3 * atoms), { cell: [1, 0, 0, 0.2, 1, 0, 0.1, 0.3, 1] });
  const cubic = (side) =>
    cloud(
      list(3 * side ** 3, (i) => Math.floor(i / 3 / side ** (i % 3)) % side),
      { cell: list(9, (i) => (i % 4 ? 0 : side)) },
    );
  const graph = (size) => [
    {
      kind: 'edges',
      name: 'a',
      size,
      ends: list(3 * size, (i) => [i % size, (i + 1 + Math.floor(random() * (size - 1))) % size]).flat(),
      lengths: list(3 * size, () => 1),
      vertexValues: list(size),
    },
  ];
  const torus = (side) => {
    const at = (i, down, right) => ((Math.floor(i / side) + down) % side) * side + ((i + right) % side);
    const faces = list(side ** 2, (i) => [i, at(i, 1, 0), at(i, 0, 1), at(i, 1, 1), at(i, 1, 0), at(i, 0, 1)]).flat();
    const vertexValues = list(
      side ** 2,
      (i) => Math.sin((20 * i) / side ** 2) + Math.cos((13 * (i % side)) / side) + 0.1 * random(),
    );
    return cloud(list(3 * side ** 2), { faces, vertexValues });
  };
  const image = (side) => [{ kind: 'grid', name: 'a', shape: [side, side], values: list(side ** 2) }];
  const print = table('Crystals, graphs, meshes and images: seconds on one core', [
    'input',
    'GUDHI',
    'first call',
    'later call',
  ]);
  for (const [label, make, options] of [
    ['crystal, a framework of 588 atoms', () => shared('structure-files/07010N3.cif')],
    ['crystal, 25 silicon cells', () => shared('silicon/test.xyz.gz')],
    ...[3000, 30_000].map((atoms) => [`crystal, ${figure(atoms)} random atoms`, () => gas(atoms)]),
    ...[12, 26].map((side) => [`crystal, ${side}³ cubic lattice`, () => cubic(side)]),
    [
      'extended, MUTAG',
      async () => (await shared('mutag')).map((item) => ({ ...item, vertexValues: list(item.size) })),
    ],
    ...[1000, 10_000].map((size) => [`extended, random graph of ${figure(size)}`, () => graph(size)]),
    ...[100, 316].map((side) => [`extended, mesh of ${side}²`, () => torus(side)]),
    ...[32, 100].map((side) => [`heat, mesh of ${side}²`, () => torus(side), { function: 'hks' }]),
    ...['height', 'distance'].flatMap((name) =>
      [316, 1000].map((side) => [`${name}, image of ${side}²`, () => image(side), { function: name }]),
    ),
  ]) {
    if (!wanted(label)) continue;
    const samples = await make();
    const ours = runScript('ours/persistence-shapes.js', { samples, options }, 1);
    const peer = options ? undefined : runScript('peers/persistence-shapes.py', { samples, padding: ours.latest }, 1);
    if (peer?.total && Math.abs(ours.total / peer.total - 1) > 1e-9) {
      throw new Error(`${label}: our bars add up to ${ours.total}, and GUDHI's to ${peer.total}`);
    }
    print(
      label,
      peer?.seconds,
      ...[ours.first, ours.later].map((time) => figure(time) + (peer ? ` (${figure(peer.seconds / time)}×)` : '')),
    );
  }
}
