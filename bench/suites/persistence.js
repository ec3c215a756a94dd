// Persistence on one core, beside Ripser and GUDHI. Answers are compared by the total length of the finite bars.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg, randomNormal } from 'd3-random';
import { figure, measure, runCommand, runScript, scratch, sharedPath, table } from '../harness.js';

/** Ripser works in float32 and prints six digits. */
const RIPSER_TOLERANCE = 1e-3;
const GUDHI_TOLERANCE = 1e-7;

function generators(seed) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const list = (length, make) => Array.from({ length }, make);
  const sphere = (dimension, noise) => () => {
    const point = list(dimension, normal);
    const norm = Math.hypot(...point);
    return point.map((x) => x / norm + noise * normal());
  };
  const save = (name, content) => {
    writeFileSync(join(scratch, name), content);
    return [join(scratch, name)];
  };
  const cloud = (count, make) => () => save('points.txt', `${list(count, () => make().join(' ')).join('\n')}\n`);
  const grid = (shape, valueAt) => () => {
    const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(117);
    const values = new Float64Array(shape.reduce((a, b) => a * b)).map((_, index) => valueAt(index));
    return save(
      'grid.npy',
      Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00v\x00${header}\n`, 'latin1'), Buffer.from(values.buffer)]),
    );
  };
  const waves = (side, noise, level) => (index) =>
    level(60 * (Math.sin((index % side) / 23) + Math.cos(index / side / 37)) + noise * normal());
  return {
    cube: (count, dimension) => cloud(count, () => list(dimension, random)),
    gaussian: (count, dimension) => cloud(count, () => list(dimension, normal)),
    sphere: (count, dimension, noise) => cloud(count, sphere(dimension, noise)),
    randomTable: (size) => cloud(1, () => list((size * (size - 1)) / 2, random)),
    noise: (...shape) => grid(shape, random),
    waves: (side, ...rest) => grid([side, side], waves(side, ...rest)),
  };
}

const example = (name) => () => [sharedPath('data/ripser-examples', name)];
const cages = () => Array.from({ length: 10 }, (_, i) => sharedPath('data/fullerene-msu/xyz', `C${30 + 2 * i}.xyz`));
const upTo = (top) => Array.from({ length: top + 1 }, (_, dimension) => dimension);

function runOurs({ files, input = 'points', options }) {
  const { filtration, dimensions, threshold } = options;
  const flags = [
    ...['--filtration', filtration, '--dimension', dimensions.join(), '-o', join(scratch, 'diagrams.csv')],
    ...(filtration === 'rips' && !files[0].endsWith('.xyz') ? ['--input', input] : []),
    ...(threshold ? ['--threshold', String(threshold)] : []),
  ];
  const library = runScript(
    'ours/persistence.js',
    { files, input: flags.includes('--input') ? input : undefined, options },
    1,
  );
  return { ...library, commandSeconds: runCommand(['diagrams', ...files, ...flags], 1).wallSeconds };
}

function runRipser({ files, input, options: { dimensions, threshold } }) {
  const flags = ['--format', input ?? 'point-cloud', '--dim', String(dimensions.at(-1))];
  const run = measure('ripser', [...flags, ...(threshold ? ['--threshold', String(threshold)] : []), files[0]], 1);
  const totals = run.stdout
    .split(/persistence intervals in dim \d+:/)
    .slice(1)
    .map((bars) =>
      [...bars.matchAll(/\[(.+),(.+)\)/g)].reduce(
        (sum, [, birth, death]) => sum + (death === ' ' ? (threshold ?? birth) - birth : death - birth),
        0,
      ),
    );
  // One component is essential, and not cut off.
  totals[0] -= threshold ?? 0;
  return { ...run, totals };
}

function checkTotals(label, ours, theirs, tolerance) {
  if (ours.every((total, k) => Math.abs(total - theirs[k]) <= tolerance * Math.max(theirs[k], 1e-2))) return;
  throw new Error(`${label}: our bars add up to ${ours}, and the peer's to ${theirs}`);
}

const beside = (peerSeconds, seconds) => `${figure(seconds)} (${figure(peerSeconds / seconds)}×)`;

function againstRipser(rows, wanted) {
  const print = table('Rips beside Ripser: seconds from the file on one core, and times faster', [
    ...['input', 'target', 'Ripser', 'library, first call', 'later call', 'command line'],
    ...['Ripser MB', 'our MB above Node'],
  ]);
  for (const [name, top, make, { input, threshold } = {}] of rows) {
    const label = `Rips H${top}, ${name}`;
    if (!wanted(label)) continue;
    const job = { files: make(), input, options: { filtration: 'rips', dimensions: upTo(top), threshold } };
    const [peer, ours] = [runRipser(job), runOurs(job)];
    checkTotals(label, ours.totals, peer.totals, RIPSER_TOLERANCE);
    const times = [ours.first.fromFile, ours.later.fromFile, ours.commandSeconds];
    const cells = times.map((seconds) => beside(peer.wallSeconds, seconds));
    print(label, top === 1 ? '2×' : '1×', peer.wallSeconds, ...cells, peer.peakMB, ours.aboveRuntimeMB);
  }
}

function againstGudhi(rows, wanted) {
  const print = table('Beside GUDHI: seconds from memory on one core, and times faster', [
    ...['input', 'target', 'GUDHI', 'library, first call', 'later call'],
    ...['command line, file to file', 'our MB above Node'],
  ]);
  for (const [filtration, name, top, target, make] of rows) {
    const label = `${filtration} H0 to H${top}, ${name}`;
    if (!wanted(label)) continue;
    const job = { files: make(), options: { filtration, dimensions: upTo(top) } };
    const [peer, ours] = [runScript('peers/persistence.py', job, 1), runOurs(job)];
    checkTotals(label, ours.totals, peer.totals, GUDHI_TOLERANCE);
    const cells = [ours.first, ours.later].map(({ fromMemory }) => beside(peer.seconds, fromMemory));
    print(label, target && `${target}×`, peer.seconds, ...cells, ours.commandSeconds, ours.aboveRuntimeMB);
  }
}

export default async function persistence({ seed, wanted }) {
  const { cube, gaussian, sphere, randomTable, noise, waves } = generators(seed);
  const lower = { input: 'lower-distance' };
  againstRipser(
    [
      ['500 in a square', 1, cube(500, 2)],
      ['1,000 in a square', 1, cube(1000, 2)],
      ['500 near a circle', 1, sphere(500, 2, 0.1)],
      ['rp2_600', 1, example('rp2_600.lower_distance_matrix.csv'), lower],
      ['1,000 Gaussian in 50 dimensions', 1, gaussian(1000, 50)],
      ['random distances among 200', 1, randomTable(200), lower],
      ['2,000 on a sphere', 1, sphere(2000, 3, 0)],
      ['5,000 in a cube', 1, cube(5000, 3)],
      ['20,000 in a cube, to 0.1', 1, cube(20_000, 3), { threshold: 0.1 }],
      ['sphere_3_192', 2, example('sphere_3_192.lower_distance_matrix'), lower],
      ['400 in a cube', 2, cube(400, 3)],
      ['300 Gaussian in 20 dimensions', 2, gaussian(300, 20)],
      ['o3_1024, to 1.8', 3, example('o3_1024.txt'), { threshold: 1.8 }],
      ['100 on a 3-sphere', 3, sphere(100, 4, 0)],
    ],
    wanted,
  );
  againstGudhi(
    [
      ['alpha', '536 cages', 2, 4, cages],
      ['alpha', '100,000 in a square', 1, 4, cube(100_000, 2)],
      ['alpha', '20,000 in a cube', 2, 4, cube(20_000, 3)],
      ['alpha', '20,000 near a sphere', 2, 4, sphere(20_000, 3, 0.01)],
      ['alpha', '20,000 on a sphere', 2, 4, sphere(20_000, 3, 0)],
      ['rips', '536 cages', 1, undefined, cages],
      ['cubical', '1024² noise', 1, 1.5, noise(1024, 1024)],
      ['cubical', '2048² noisy waves, whole numbers', 1, 1.5, waves(2048, 4, Math.round)],
      ['cubical', '2048² smooth waves', 1, 1.5, waves(2048, 0, (value) => value)],
      ['cubical', '2048² noisy waves, binary', 1, 1.5, waves(2048, 20, (value) => +(value > 0))],
      ['cubical', '32³ noise', 2, 2, noise(32, 32, 32)],
      ['cubical', '96³ noise', 2, 2, noise(96, 96, 96)],
    ],
    wanted,
  );
}
