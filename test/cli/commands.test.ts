import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { barsOf, orbits } from '../../src/index.ts';
import { readItems } from '../../src/node.ts';
import { CLI, launch, reply, scratch, topokernel, until } from '../batch/support.ts';
import { assertAllClose } from '../support/numbers.ts';

const RECTANGLE = '0,0\n3,0\n3,4\n0,4\n';
const RIPS_CSV = 'name,dimension,birth,death,computed_dimensions,filtration\nr,1,4,5,1,rips\n';
const square = (name) => `4\n${name}\nC 0 0 0\nC 2 0 0\nC 2 2 0\nC 0 2 0\n`;

/** Enough diagrams that their distances take far longer than any test waits. */
function longJob() {
  const bars = orbits({ count: 600, points: 400, seed: 1 }).map(({ coordinates }) =>
    Array.from({ length: 400 }, (_, i) => [coordinates[2 * i], 1 + coordinates[2 * i + 1]]),
  );
  return scratch({ 'd.json': bars, 'out.csv': 'earlier' });
}

function shell(path, script, input) {
  const env = { ...process.env, NODE: process.execPath, CLI };
  return spawnSync('bash', ['-c', `topokernel() { "$NODE" "$CLI" "$@"; }; ${script}`], {
    cwd: path(),
    env,
    input,
    encoding: 'utf8',
  });
}

test('diagrams prints CSV on standard output, and what it read on standard error unless it is quiet', async () => {
  const run = (flag) => topokernel(scratch({ 'r.csv': RECTANGLE }), `diagrams r.csv --filtration rips${flag}`).exit;
  expect(await run('')).toEqual({
    status: 0,
    stdout: RIPS_CSV,
    stderr: 'topokernel: read 1 point cloud of 4 points in 2D\n',
  });
  expect(await run(' -q')).toEqual({ status: 0, stdout: RIPS_CSV, stderr: '' });
});

test('--nearest looks among the diagrams of --against', async () => {
  const path = scratch({ 'q.txt': '0 10\n', 'set.csv': 'name,birth,death\nfar,0,13\nnear,0,11\n' });
  const { stdout } = await topokernel(path, 'distances q.txt --against set.csv --nearest 2').exit;
  expect(stdout).toBe('name,rank,neighbour,distance\nq,1,near,1\nq,2,far,3\n');
});

test('a malformed CIF gets one line, and nothing on standard output', async () => {
  const { status, stdout, stderr } = await topokernel(scratch({ 'a.cif': 'data_a\nstray\n' }), 'diagrams a.cif').exit;
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(/^topokernel: a.cif, line 2: this is not valid CIF[^\n]*\n$/);
});

test('each format of output holds the same diagrams, with their settings and cut-off bars', async () => {
  const path = scratch({ 'r.csv': RECTANGLE });
  const words = 'diagrams r.csv --filtration rips --dimension 1,2 --threshold 4.5 --json';
  for (const output of ['d.csv', 'd.json', 'd.csv.gz']) {
    expect(await reply(topokernel(path, `${words} -o ${output}`))).toMatchObject({ diagrams: 1, bars: 1 });
  }
  writeFileSync(path('printed.json'), (await topokernel(path, words).exit).stdout);
  expect(gunzipSync(readFileSync(path('d.csv.gz')))).toEqual(readFileSync(path('d.csv')));
  for (const output of ['d.csv', 'd.json', 'printed.json']) {
    expect(await readItems(path(output))).toEqual([
      {
        name: 'r',
        filtration: { kind: 'rips', threshold: 4.5 },
        bars: [
          { dimension: 1, points: Float64Array.of(4, 4.5), cutOff: Uint8Array.of(1) },
          { dimension: 2, points: new Float64Array() },
        ],
      },
    ]);
  }
});

test.each([
  ['', RECTANGLE, [2, 2.5]],
  ['--filtration rips --point-metric manhattan', RECTANGLE, [4, 7]],
  ['--dimension 0 --min-persistence 1.75 --essential 9', RECTANGLE, [0, 2, 0, 9]],
  ['--filtration rips --subsample 2 --dimension 0 --essential drop', RECTANGLE, [0, 5]],
  ['--input lower-distance', '3\n5 4\n4 5 3\n', [4, 5]],
  ['--input edges', '0 1 1\n1 2 1\n2 3 1\n3 0 2\n', [2, Infinity]],
  ['--filtration cubical', '1 1 1\n1 7 1\n1 1 1\n', [1, 7]],
  ['--filtration sublevel --superlevel --essential drop', '5\n1\n3\n', [-3, -1]],
  ['--window 2 --filtration rips', '1\n0\n-1\n0\n1\n', [Math.SQRT2, 2]],
  ['--input xyz --elements C', square('m').replace('4', '5').concat('H 1 1 0\n'), [1, Math.SQRT2]],
])('diagrams %s', async (options, text, expected) => {
  const path = scratch({ 'in.txt': text });
  await reply(topokernel(path, `diagrams in.txt --json -o d.csv ${options}`.trim()));
  const [diagram] = await readItems(path('d.csv'));
  assertAllClose(
    barsOf(diagram)
      .sort((a, b) => a[1] - b[1])
      .flat(),
    expected,
    1e-12,
  );
});

test('a folder gives its molecules in natural order, and says what it passed over', async () => {
  const path = scratch();
  mkdirSync(path('in'));
  for (const name of ['m10.xyz', 'm2.xyz', 'notes.csv']) writeFileSync(path(`in/${name}`), square(''));
  const { stdout, stderr } = await topokernel(path, 'diagrams in -q').exit;
  expect(stdout.match(/^m\d+/gm)).toEqual(['m2', 'm10']);
  expect(stderr).toBe('topokernel: warning: in: passed over "notes.csv"\n');
});

test('a data set loads as it is shipped: in subfolders, with targets by pattern, by file or in order', async () => {
  const sizes = [2, 3, 10, 11];
  const path = scratch({
    'keyed.csv': `#C,#iso,E(eV)\n${sizes.map((size) => `${size},1,${size}\n`).join('')}`,
    'bare.txt': sizes.map((size) => `set/c${size}/c${size}-iso-1.xyz 0 ${size}\n`).join(''),
    'y.txt': sizes.join('\n'),
  });
  for (const size of sizes) {
    mkdirSync(path(`set/c${size}`), { recursive: true });
    writeFileSync(path(`set/c${size}/c${size}-iso-1.xyz`), square('').replaceAll('2', size));
  }
  symlinkSync('..', path('set/loop'));
  const run = (words) => topokernel(path, `compare set --targets ${words}`).exit;
  const scores = ({ stdout }) => stdout.split('\n').slice(1);
  const keyed = await run('keyed.csv --name-pattern c{#C}-iso-{#iso} --target E(eV)');
  expect(keyed.stderr).toMatch(
    /read 4 molecules of 4 atoms \(C\), from 4 files; targets from 2\.0+ to 11\.0+, from column E\(eV\)/,
  );
  expect(keyed.stdout).toMatch(/baseline/);
  for (const words of ['bare.txt --target 3', 'y.txt --in-order'])
    expect(scores(await run(words))).toEqual(scores(keyed));
});

test('the table of targets may lie in the folder of the clouds, but the output may not replace a cloud', async () => {
  const sides = [1, 2, 3, 4];
  const path = scratch({
    ...Object.fromEntries(sides.map((side) => [`c${side}.csv`, RECTANGLE.replaceAll('3', side)])),
    't.csv': `name,side\n${sides.map((side) => `c${side},${side}\n`).join('')}`,
  });
  const { items } = await reply(topokernel(path, 'compare . --input points --targets t.csv --target side --json'));
  expect(items).toBe(4);
  expect((await topokernel(path, 'diagrams . -o c1.csv').exit).stderr).toContain('would replace the input c1.csv');
});

test('a matrix stored in a folder is not taken for one of its items', async () => {
  const path = scratch({ 'a.txt': '0 1\n', 'b.txt': '0 2\n' });
  await reply(topokernel(path, 'distances . -o m.npy --json'));
  expect((await topokernel(path, 'distances .').exit).stdout).toMatch(/^name,a,b\n/);
});

test('commands can be piped, and a reader may stop early', () => {
  const path = scratch({ 'many.xyz': Array.from({ length: 3000 }, (_, i) => square(`m${i}`)).join('') });
  const piped = shell(path, 'topokernel diagrams - --input xyz | topokernel distances -', square('a') + square('b'));
  expect(piped.stdout).toBe('name,a,b\na,0,0\nb,0,0\n');
  expect(shell(path, 'set -o pipefail; topokernel diagrams -q many.xyz | head -c 4')).toMatchObject({
    status: 0,
    stdout: 'name',
    stderr: '',
  });
});

test.each([
  ['diagram r.csv', /unknown command 'diagram'.*diagrams/],
  ['diagrams r.csv --treshold 1', /unknown option '--treshold'.*--threshold/],
  ['diagrams r.csv --threshold 1,5', /--threshold.*Give a number/],
  ['diagrams r.csv --dimension H1', /--dimension.*0,1,2/],
  ['diagrams r.csv --backend cuda', /auto, gpu, cpu/],
  ['diagrams r.csv --threads 0', /threads must be/],
  ['diagrams r.cvs', /cannot read r\.cvs: no such file.*did you mean "r\.csv"/],
  ['diagrams r.csv/x -o kept.csv', /cannot read r\.csv\/x: part of the path is not a folder/],
  ['diagrams bad.xyz -o kept.csv', /bad\.xyz, line 4: a coordinate of "m.*" is "NaN"/],
  ['diagrams absent.csv -o no/d.csv', /cannot write no\/d\.csv: no such file or folder/],
  ['diagrams r.csv -o d.xlsx', /must end in \.csv or \.json/],
  ['diagrams r.csv -o ./r.csv', /would replace the input r\.csv/],
  ['distances rips.csv -o m.npy.gz', /\.npy files are not compressed/],
  ['distances r.csv', /r\.csv, line 2: .*dies before it is born.*--filtration/],
  ['distances rips.csv m.xyz -q', /different filtrations/],
  ['compare m.xyz --targets t.csv --target enrgy', /no column "enrgy"; did you mean "energy"/],
  ['compare m.xyz --targets t.csv --target energy', /t\.csv has no row for "m"/],
])('%s fails with one line and changes no file', async (words, message) => {
  const files = {
    'r.csv': RECTANGLE,
    'rips.csv': RIPS_CSV,
    'm.xyz': square('m'),
    'bad.xyz': square('m\x1b[2J').replace('2 0 0', 'NaN 0 0'),
    't.csv': 'name,energy\nother,1\n',
    'kept.csv': 'earlier',
  };
  const path = scratch(files);
  const { status, stdout, stderr } = await topokernel(path, words).exit;
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^topokernel: \P{Cc}*\n$/u);
  expect(stderr).toMatch(message);
  expect(Object.fromEntries(readdirSync(path()).map((name) => [name, readFileSync(path(name), 'utf8')]))).toEqual(
    files,
  );
});

test('a write that fails part of the way leaves the earlier file and nothing else', () => {
  const path = scratch({
    'm.xyz': Array.from({ length: 100 }, (_, i) => square(`m${i}`)).join(''),
    'd.csv': 'earlier',
  });
  expect(shell(path, 'ulimit -f 1; topokernel diagrams m.xyz -o d.csv').stderr).toMatch(/size limit|too large/);
  expect(readdirSync(path()).sort()).toEqual(['d.csv', 'm.xyz']);
  expect(readFileSync(path('d.csv'), 'utf8')).toBe('earlier');
});

test('output goes through a link or into a pipe, and replaces neither', () => {
  const path = scratch({ 'r.csv': RECTANGLE, 'target.csv': '' });
  symlinkSync('target.csv', path('link.csv'));
  const run = 'topokernel diagrams r.csv --filtration rips -o';
  expect(
    shell(path, `${run} link.csv; mkfifo pipe; ${run} pipe & cat pipe; wait; test -p pipe -a -L link.csv`),
  ).toMatchObject({ status: 0, stdout: RIPS_CSV });
  expect(readFileSync(path('target.csv'), 'utf8')).toBe(RIPS_CSV);
});

test('a terminal shows a bar, and Ctrl-C then ends the run and keeps the earlier output', async () => {
  const path = longJob();
  const asTerminal = 'data:text/javascript,Object.assign(process.stderr,{isTTY:true,columns:80})';
  const run = launch(process.execPath, ['--import', asTerminal, CLI, 'distances', 'd.json', '-o', 'out.csv'], {
    cwd: path(),
  });
  await until(() => /distances [█░]{30} \d+%/.test(run.output.stderr));
  run.child.kill('SIGINT');
  await run.exit;
  expect([run.child.signalCode, run.output.stdout]).toEqual(['SIGINT', '']);
  expect(readFileSync(path('out.csv'), 'utf8')).toBe('earlier');
});

test('devices describes the machine', async () => {
  const devices = await reply(topokernel(scratch(), 'devices --json'));
  expect(devices.runtime).toBe(`Node ${process.versions.node}`);
  expect(devices.gpu?.name ?? devices.reason).toEqual(expect.any(String));
});

test('the help lists every command', async () => {
  const { stdout } = await topokernel(scratch(), '--help').exit;
  expect(stdout.match(/(?<=^ {2})[a-z]+/gm)).toEqual(
    'diagrams distances gram compare fit predict worker devices help'.split(' '),
  );
});
