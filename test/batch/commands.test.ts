import { existsSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { distanceMatrix, gramMatrix, persistenceLandscapes } from '../../src/index.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { CLI, expectMatrix, finishedTileCount, launch, reply, scratch, topokernel, until } from './support.ts';

const few = randomDiagrams([3, 0, 8, 5, 6]);
const pair = 'name,dimension,birth,death\na,1,0,4\na,1,7,8\nb,1,0,5\nc,1,0,20\n';

describe('distances', () => {
  test('prints a named CSV, or JSON with its counts', async () => {
    const path = scratch({ 'd.csv': pair });
    const { stdout } = await topokernel(path, 'distances d.csv --order 1 --ground inf').exit;
    expect(stdout).toBe('name,a,b,c\na,0,1.5,12.5\nb,1.5,0,12.5\nc,12.5,12.5,0\n');
    const json = await reply(topokernel(path, 'distances d.csv --metric bottleneck --json'));
    expect(json).toMatchObject({
      pairs: 3,
      backend: 'cpu',
      adapter: null,
      provedFromGpu: 0,
      repaired: 0,
      solvedOnCpu: 3,
    });
    expect(json.matrix[0]).toEqual([0, 1, 10]);
  });

  test('lists the nearest items, and the matching of a pair', async () => {
    const path = scratch({ 'd.csv': pair, 'two.csv': pair.replace('c,1,0,20\n', '') });
    const nearest = await topokernel(path, 'distances d.csv --nearest 1 --metric bottleneck').exit;
    expect(nearest.stdout).toBe('name,rank,neighbour,distance\na,1,b,1\nb,1,a,1\nc,1,a,10\n');
    const matching = await topokernel(path, 'distances two.csv --matching').exit;
    expect(matching.stdout).toBe('dimension,birth_a,death_a,birth_b,death_b\n1,0,4,0,5\n1,7,8,,\n');
  });
});

test('gram gives one matrix from diagrams, stored distances and distances in CSV', async () => {
  const path = scratch({ 'd.json': few });
  const expected = await gramMatrix(few, { kernel: 'gaussian' });
  await Promise.all(['d.npy', 'd.csv'].map((name) => reply(topokernel(path, `distances d.json -o ${name} --json`))));
  const routes = [
    'd.json -o 0.npy',
    'd.npy -o 1.npy',
    '--distances d.npy -o 2.csv',
    '--distances d.csv -o 3.npy',
    'd.json --distances d.npy -o 4.npy',
  ];
  for (const route of routes) {
    const json = await reply(topokernel(path, `gram ${route} --kernel gaussian --spectrum --json`));
    expect(json.settings.bandwidth).toBe(expected.settings.bandwidth);
    expect(json.spectrum.greatestEigenvalue).toBeGreaterThan(1);
    await expectMatrix(path(route.split(' ').at(-1)), expected);
  }
});

test('gram writes feature vectors, on the grid of the --against items', async () => {
  const path = scratch({ 'new.json': few.slice(0, 2), 'old.json': few.slice(2) });
  await reply(
    topokernel(path, 'gram new.json --against old.json --kernel landscape --levels 2 --features -o f.npy --json'),
  );
  const { settings } = persistenceLandscapes(few.slice(2), { levels: 2 });
  await expectMatrix(path('f.npy'), persistenceLandscapes(few.slice(0, 2), settings));
});

test.each([
  ['distances d.csv --matching', /needs two diagrams, not 3/],
  ['distances d.csv --dtype float32', /--dtype needs an output file that ends in .npy/],
  ['gram d.csv --kernel scale-space --order 1', /--order does not apply to the scale-space kernel/],
  ['gram --kernel gaussian --distances d.csv --order 1', /order does not apply to d.csv/],
  ['gram --kernel gaussian', /give files of diagrams/],
  ['distances d.csv --extend absent.npy', /cannot read absent.npy/],
  [
    'distances d.csv -o m.npy --queue http://:secret@localhost',
    /^topokernel: the queue must be a URL such as redis:..host:6379, with any password percent-encoded\n$/,
  ],
])('%s is refused in one line', async (words, message) => {
  const path = scratch({ 'd.csv': pair });
  const { status, stderr } = await topokernel(path, words).exit;
  expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
  expect(stderr).toMatch(message);
  expect(readdirSync(path())).toEqual(['d.csv']);
});

test('a dry run writes nothing, and a job too large for the disk does not start', async ({ skip }) => {
  const path = scratch({ 'few.json': few, 'many.json': Array(200_000).fill([]) });
  const estimate = await reply(topokernel(path, 'distances few.json -o m.npy --dry-run --json'));
  expect(estimate).toMatchObject({ pairs: 10, fileBytes: 128 + 200, fits: true });
  expect(estimate.seconds).toBeGreaterThan(0);
  const { bavail, bsize } = statfsSync(path());
  skip(bavail * bsize > 3e11, 'this disk could hold the matrix');
  const { stderr } = await topokernel(path, 'distances many.json -o m.npy').exit;
  expect(stderr).toMatch(/m.npy needs 320 GB of disk/);
  expect(readdirSync(path()).sort()).toEqual(['few.json', 'many.json']);
});

describe('a limit of the machine is named in one line', () => {
  const limited = (path, limit, words) =>
    launch('bash', ['-c', `ulimit ${limit}; exec "$0" "$1" ${words} -q`, process.execPath, CLI], { cwd: path() }).exit;
  const bars = (length) => Array.from({ length }, (_, i) => [[0, Math.sqrt(i + 1)]]);

  test.each(['distances d.json -o out.csv', 'diagrams d.json -o out.csv', 'distances d.json -o out.csv.gz'])(
    'the size of a file, in %s',
    async (words) => {
      const output = words.split(' ').at(-1) as string;
      const path = scratch({ 'd.json': bars(100), [output]: 'an earlier result' });
      const { status, stderr } = await limited(path, '-f 1', words);
      expect([status, stderr]).toEqual([1, expect.stringMatching(/^topokernel: cannot write out.*too large.*\n$/)]);
      expect(readFileSync(path(output), 'utf8')).toBe('an earlier result');
      expect(readdirSync(path())).toHaveLength(2);
    },
  );

  test.each(['distances d.json', 'distances d.json --json'])(
    'the size of the file that %s prints to',
    async (words) => {
      const { status, stderr } = await limited(scratch({ 'd.json': bars(10) }), '-f 1', `${words} > out`);
      expect([status, stderr]).toEqual([
        1,
        expect.stringMatching(/^topokernel: cannot write to standard output: .*\n$/),
      ]);
    },
  );

  test.skipIf(process.platform !== 'linux')('memory', async () => {
    const path = scratch({ 'd.json': bars(22_000) });
    const { status, stderr } = await limited(path, '-v 3000000', 'distances d.json --backend cpu -o out.csv');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^topokernel: out of memory; .*\n$/)]);
  });
});

test.each(['distances d.csv --queu=URL', 'distances d.csv URL', 'distances d.csv --threads URL'])(
  'the password of a misplaced URL is not quoted back by %s',
  async (words) => {
    const run = topokernel(scratch({ 'd.csv': pair }), words.replace('URL', 'redis://:se@cret@127.0.0.1:1'));
    const { status, stderr } = await run.exit;
    expect([status, stderr]).toEqual([1, expect.stringContaining('redis://…@127.0.0.1:1')]);
    expect(stderr).not.toMatch(/cret/);
  },
);

describe('the same command finishes the matrix after', () => {
  const diagrams = randomDiagrams(Array(200).fill(12));
  const command = 'distances d.json -o m.npy --backend cpu --threads 1 --json';

  async function expectResumed(path) {
    expect(readFileSync(path('m.npy'), 'utf8')).toBe('an earlier result');
    const { pairs, reusedPairs, solvedOnCpu } = await reply(topokernel(path, command));
    expect(reusedPairs).toBeGreaterThan(0);
    expect([pairs + reusedPairs, solvedOnCpu]).toEqual([19_900, pairs]);
    await expectMatrix(path('m.npy'), await distanceMatrix(diagrams, { backend: 'cpu' }));
    expect(existsSync(path('m.npy.partial'))).toBe(false);
  }

  test.each([
    ['SIGKILL', null],
    ['SIGINT', 130],
  ])('%s', async (signal, status) => {
    const path = scratch({ 'd.json': diagrams, 'm.npy': 'an earlier result' });
    const run = topokernel(path, `${command} --tile-size 3`);
    await until(() => finishedTileCount(path('m.npy')) >= 5);
    run.child.kill(signal);
    expect((await run.exit).status).toBe(status);
    await expectResumed(path);
  });

  test('a write that fails part way, as on a full disk', async () => {
    const path = scratch({ 'd.json': diagrams, 'm.npy': 'an earlier result' });
    const limited = `ulimit -f 200; exec "$0" "$1" ${command} --tile-size 25`;
    const { status, stderr } = await launch('bash', ['-c', limited, process.execPath, CLI], { cwd: path() }).exit;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot write m.npy: the file is too large/)]);
    await expectResumed(path);
  });
});
