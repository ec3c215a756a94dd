// Reading each format at a usual size and at ten times that, writing CSV, and refusing files past the limits.
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { randomLcg } from 'd3-random';
import { matrixToNpy } from '../../dist/index.js';
import { runScript, scratch, table } from '../harness.js';

const repeat = (count, make, separator = '') =>
  Array.from({ length: Math.round(count) }, (_, i) => make(i)).join(separator);

/** Each format writes a file at a scale of 1 or 10. `next` gives a value to write, and adds it to the expected sum. */
const FORMATS = [
  {
    label: '2,000 molecules of 60 atoms, .xyz',
    file: 'cages.xyz',
    write: (scale, next) => repeat(2000 * scale, (i) => molecule(i, next)),
  },
  { label: '1,000 molecules, a folder', file: 'cages', each: (i, next) => [`${i}.xyz`, molecule(i, next)] },
  {
    label: '1,000 diagrams of 30 bars, a folder',
    file: 'diagrams',
    each: (i, next) => [`${i}.txt`, repeat(30, () => `${next()} ${next(1)}\n`)],
    loadtxt: {},
  },
  {
    label: 'a mesh of 30,000 vertices, .obj',
    file: 'mesh.obj',
    write: (scale, next) =>
      repeat(30_000 * scale, () => `v ${repeat(3, () => next(0, 6), ' ')}\n`) +
      repeat(60_000 * scale, (i) => `f ${repeat(3, (k) => 1 + (((i >> 1) + k) % (30_000 * scale)), ' ')}\n`),
  },
  {
    label: '5,000 diagrams of 30 bars, CSV',
    file: 'diagrams.csv',
    write: (scale, next) =>
      `name,dimension,birth,death\n${repeat(150_000 * scale, (i) => `item-${Math.floor(i / 30)},1,${next()},${next(1)}\n`)}`,
    loadtxt: { delimiter: ',', skiprows: 1, usecols: [2, 3] },
  },
  {
    label: '5,000 diagrams of 30 bars, JSON',
    file: 'diagrams.json',
    write: (scale, next) =>
      `[${repeat(5000 * scale, () => `[${repeat(30, () => `[${next()},${next(1)}]`, ',')}]`, ',')}]`,
  },
  {
    label: '100,000 points in 3D, CSV',
    file: 'cloud.csv',
    options: { input: 'points' },
    write: (scale, next) => repeat(100_000 * scale, () => `${next()},${next()},${next()}\n`),
    loadtxt: { delimiter: ',' },
  },
  {
    label: '100,000 points in 3D, 6 digits, gzipped text',
    file: 'cloud.txt.gz',
    options: { input: 'points' },
    write: (scale, next) =>
      gzipSync(
        repeat(100_000 * scale, () => `${repeat(3, () => next(0, 6), ' ')}\n`),
        { level: 1 },
      ),
    loadtxt: {},
  },
  {
    label: "distances among 1,000 points, Ripser's lower triangle",
    file: 'lower.txt',
    options: { input: 'lower-distance' },
    write: (scale, next) => repeat(1000 * Math.sqrt(scale), (row) => `${repeat(row, () => next(0, 6), ',')}\n`),
  },
  {
    label: 'a matrix of 700 rows, CSV',
    file: 'matrix.csv',
    isMatrix: true,
    write: (scale, next) =>
      repeat(700 * Math.sqrt(scale), () => `${repeat(700 * Math.sqrt(scale), () => next(), ',')}\n`),
    loadtxt: { delimiter: ',' },
  },
  {
    label: 'an image of a million whole numbers, CSV',
    file: 'image.csv',
    options: { input: 'image' },
    write: (scale, next) => repeat(1000 * scale, () => `${repeat(1000, () => next(100, 0), ',')}\n`),
    loadtxt: { delimiter: ',' },
  },
  {
    label: 'an image of a million values, .npy',
    file: 'image.npy',
    options: { input: 'image' },
    write: (scale, next) =>
      npy(
        1000 * scale,
        1000,
        Float64Array.from({ length: 1e6 * scale }, () => next()),
      ),
    loadtxt: {},
  },
  {
    label: '20,000 targets, joined',
    file: 'targets.csv',
    targets: (scale) => 20_000 * scale,
    write: (scale, next) => `name,group,y\n${repeat(20_000 * scale, (i) => `item-${i},${i % 7},${next()}\n`)}`,
  },
];

const WRITTEN = [
  ['writing 50,000 diagrams of 30 bars', { rows: 1_500_000, columns: 2, bars: 30 }],
  ['writing a matrix of 2,000 rows', { rows: 2000, columns: 2000 }],
];

const REFUSED = [
  ['an .xyz that claims a billion atoms', 'huge.xyz', () => '1000000000\nhuge\nC 0 0 0\n'],
  ['a .npy that claims a billion entries', 'huge.npy', () => npy(1e9, 1, new Float64Array())],
  ['a gzip file of 4 GB of zeros', 'bomb.gz', () => Buffer.concat(Array(400).fill(gzipSync(Buffer.alloc(1e7))))],
  ['JSON nested ten million deep', 'deep.json', () => '['.repeat(1e7)],
];

function molecule(index, next) {
  return `60\ncage-${index}\n${repeat(60, () => `C ${repeat(3, () => next(0, 5), ' ')}\n`)}`;
}

function npy(rows, columns, values) {
  return Buffer.concat([...matrixToNpy({ rows, columns, values })]);
}

/** Of two processes. The first may share its core with the collection of this one's garbage. */
function faster(script, request) {
  const [first, second] = [1, 2].map(() => runScript(script, request, 1));
  return first.seconds < second.seconds ? first : second;
}

function measureFormat(format, scale, seed) {
  const random = randomLcg(seed);
  let sum = 0;
  const next = (offset = 0, digits = undefined) => {
    const exact = offset + (offset + 1) * random();
    const value = digits === undefined ? exact : Number(exact.toFixed(digits));
    sum += value;
    return value;
  };
  const path = join(scratch, format.file);
  if (format.each) {
    mkdirSync(path);
    for (let i = 0; i < 1000 * scale; i++) {
      const [name, text] = format.each(i, next);
      writeFileSync(join(path, name), text);
    }
  } else {
    writeFileSync(path, format.write(scale, next));
  }
  const megabytes = format.each ? undefined : statSync(path).size / 1e6;
  const { options, isMatrix } = format;
  const ours = faster('ours/reading.js', { path, options, isMatrix, targets: format.targets?.(scale) });
  const peer = format.loadtxt && faster('peers/reading.py', { path, loadtxt: format.loadtxt });
  rmSync(path, { recursive: true });
  for (const reply of peer ? [ours, peer] : [ours]) {
    if (!(Math.abs(reply.sum - sum) <= 1e-9 * sum)) throw new Error(`${format.label}: ${reply.refusal ?? 'wrong sum'}`);
  }
  return { ...ours, megabytes, peerSeconds: peer?.seconds };
}

export default async function reading({ seed, wanted }) {
  const columns = ['input', 's', '10 × input: MB', 's', 'growth', 'peak MB', 'NumPy, s', 'NumPy / us'];
  const printFormat = table('Reading files, one core', columns);
  for (const format of FORMATS.filter(({ label }) => wanted(label))) {
    const [usual, large] = [1, 10].map((scale) => measureFormat(format, scale, seed));
    const { megabytes, seconds, peakMB, peerSeconds } = large;
    const ratio = peerSeconds && peerSeconds / seconds;
    printFormat(format.label, usual.seconds, megabytes, seconds, seconds / usual.seconds, peakMB, peerSeconds, ratio);
  }
  const printWriting = table('Writing CSV, one core', ['output', 'MB', 's', 'peak MB', 'NumPy, s', 'NumPy / us']);
  for (const [label, shape] of WRITTEN.filter(([label]) => wanted(label))) {
    const path = join(scratch, 'written.csv');
    const { seconds, peakMB } = runScript('ours/writing.js', { path, seed, ...shape }, 1);
    const megabytes = statSync(path).size / 1e6;
    const peer = runScript('peers/writing.py', { path, seed, ...shape }, 1);
    printWriting(label, megabytes, seconds, peakMB, peer.seconds, peer.seconds / seconds);
  }
  const printRefusal = table('Refusing files past a limit', ['input', 's', 'peak MB']);
  for (const [label, file, write] of REFUSED.filter(([label]) => wanted(label))) {
    const path = join(scratch, file);
    writeFileSync(path, write());
    const { seconds, peakMB, refusal } = runScript('ours/reading.js', { path }, 1);
    if (!refusal?.includes('limit')) throw new Error(`${label} was not refused for its size`);
    printRefusal(label, seconds, peakMB);
  }
}
