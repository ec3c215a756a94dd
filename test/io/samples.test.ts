import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixture, read, readWithWarnings, refusal, SAVED_FORMS } from './support.ts';

const RAW = { raw: true };

describe('a cloud', () => {
  const rows = '0.5,-1.25,3\n4,5.5,6\n';
  const cloud = { kind: 'points', name: 'c', dimension: 3, coordinates: [0.5, -1.25, 3, 4, 5.5, 6] };
  test.each(Object.entries(SAVED_FORMS))('is read %s, with or without a header', async (_, save) => {
    expect(await read('c.csv', save(rows), RAW)).toEqual([cloud]);
    expect(await read('c.csv', save(`x,y,z\n${rows}`), RAW)).toEqual([cloud]);
  });

  test.each([
    ['aligned with spaces', '  0.5  -1.25 3\n  4     5.5  6\n'],
    ['with spaces and decimal commas', '0,5 -1,25 3\n4 5,5 6\n'],
    ['under a title of three words', 'My point cloud\n0.5 -1.25 3\n4 5.5 6\n'],
    ["with pandas' index", ',0,1,2\n0,0.5,-1.25,3\n1,4,5.5,6\n'],
    ["with R's row names", '"V1" "V2" "V3"\n"1" 0.5 -1.25 3\n"2" 4 5.5 6\n'],
    ['with an id, and its axes in another order', 'Z,ID,Y,X\n3,7,-1.25,0.5\n6,9,5.5,4\n'],
    ['with labels', 'p1,0.5,-1.25,3\np2,4,5.5,6\n'],
    ['as JSON', '[[0.5, -1.25, 3], [4, 5.5, 6]]'],
    ['gzipped', gzipSync(rows)],
  ])('is read %s', async (_, content) => {
    expect(await read('c.txt', content, RAW)).toEqual([cloud]);
  });

  test('takes its elements from a column', async () => {
    const items = await read('c.csv', 'element,x,y,z\nC,0.5,-1.25,3\nc,4,5.5,6\n', RAW);
    expect(items).toEqual([{ ...cloud, elements: ['C', 'C'] }]);
  });

  test('is one of several in a long table', async () => {
    const text = 'run,t,x,y\nb,0,1,2\na,0,3,4\nb,1,5,6\na,1,7,8\n';
    expect(await read('c.csv', text, { raw: true, splitBy: 'Run', columns: ['y', 'x'] })).toMatchObject([
      { name: 'b', coordinates: [2, 1, 6, 5] },
      { name: 'a', coordinates: [4, 3, 8, 7] },
    ]);
  });
});

test.each([',', ';', '\t', ' '])(
  'a long table of labelled rows parted by %j is read wherever it is sampled',
  async (mark) => {
    const rows = Array.from({ length: 600 }, (_, i) => [`run-${i % 2}`, i + 0.03125, i + 0.0625].join(mark));
    // Each further digit moves the start of the sample by one character.
    for (let digits = 0; digits < 26; digits++) {
      const text = `${['run', 'x', 'y'].join(mark)}\n${rows.join('\n')}${'0'.repeat(digits)}\n`;
      const [even, odd] = await read('c.csv', text, { raw: true, splitBy: 'run' });
      expect([even.coordinates.length, odd.coordinates.slice(-2)]).toEqual([600, [599.03125, 599.0625]]);
    }
  },
);

test('a row of totals, and a name in another letter case, are reported as items of their own', async () => {
  const text = 'run,x,y\nco,1,2\nco,3,4\nCO,5,6\nCO,7,8\nTotal,16,20\n';
  const { warnings } = await readWithWarnings('c.csv', text, { raw: true, splitBy: 'run' });
  expect(warnings).toEqual([
    'c.csv: run gives items of only one row: "Total"',
    'c.csv: "co" and "CO" are read as two items',
  ]);
});

test('a title that starts with a number does not decide how labelled rows are parted', async () => {
  const [{ coordinates }] = await read('c.csv', '2026 survey\nrun,x,y\none,1,2\none,3,4\n', {
    raw: true,
    splitBy: 'run',
  });
  expect(coordinates).toEqual([1, 2, 3, 4]);
});

test('a table of any numbers, however it is spelt and spaced, gives those numbers', () => {
  const value = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer({ min: -2e6, max: 2e6 }).map((n) => n / 1000),
  );
  const cell = fc
    .tuple(value, fc.nat(3))
    .map(([x, form]) => [`${x}`, x.toExponential(), x.toFixed(3), x.toPrecision(6)][form]);
  const rows = fc
    .integer({ min: 1, max: 4 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1 }));
  const delimiter = fc.constantFrom(',', ', ', ' , ', ';', '\t', ' ', '   ', ' \t');
  return fc.assert(
    fc.asyncProperty(rows, delimiter, fc.constantFrom('\n', '\r\n', ' \n', '\n\n'), async (cells, between, end) => {
      const text = cells.map((row) => row.join(between) + end).join('');
      const [{ shape, values }] = await read('t.txt', text, { input: 'image' });
      expect([shape, values]).toEqual([[cells.length, cells[0].length], cells.flat().map(Number)]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
  );
});

describe('distances among four points', () => {
  const distances = { kind: 'distances', name: 'd', size: 4, lower: [1, 2, 3, 4, 5, 6] };
  const full = '0,1,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n';
  const labelled = (labels) => `,${labels}\n${full.replace(/^(?=\d)/gm, () => `${labels.shift()},`)}`;
  test.each([
    ['distance-matrix', full],
    ['distance-matrix', labelled(['a', 'x', 'y', 'id'])],
    ['distance-matrix', labelled([1, 2, 3, 4])],
    ['distance-matrix', '1\n2,3\n4,5,6\n'],
    ['lower-distance', '\n1,\n2, 3,\n4, 5, 6,\n'],
    ['lower-distance', '1 2 3 4 5 6'],
    ['lower-distance', '1,2 3,4,5 6'.replaceAll(' ', '\n')],
    ['lower-distance', '0\n1 0\n2 3 0\n4 5 6 0\n'],
    ['lower-distance', '1;;;\n2;3;;\n4;5;6;\n'],
    ['lower-distance', full],
    ['upper-distance', '1,2,4\n3,5\n6\n'],
    ['upper-distance', '0,1,2,4\n0,3,5\n0,6\n0\n'],
    ['upper-distance', '[1, 2, 4, 3, 5, 6]'],
    [undefined, '1\n2,3\n4,5,6\n'],
  ])('are read as %s from %j', async (input, text) => {
    expect(await read('d.txt', text, { raw: true, input })).toEqual([distances]);
  });

  test('are recognised in a full matrix, with a warning, unless they are said to be points', async () => {
    expect(await readWithWarnings('d.txt', full, RAW)).toEqual({ items: [distances], warnings: [expect.any(String)] });
    expect(await read('d.txt', full, { input: 'points' })).toMatchObject([{ kind: 'points', dimension: 4 }]);
  });
});

test('correlations give 1 - |c|', async () => {
  const items = await read('c.txt', '1 -0.75\n-0.75 1\n', { input: 'correlation-matrix' });
  expect(items).toEqual([{ kind: 'distances', name: 'c', size: 2, lower: [0.25] }]);
});

test('an edge list keeps edges of length zero, and points that only its diagonal names', async () => {
  expect(await read('e.txt', '0 1 0.5\n2 1 0\n4 4 0\n', { input: 'edges' })).toEqual([
    { kind: 'edges', name: 'e', size: 5, ends: [0, 1, 2, 1], lengths: [0.5, 0] },
  ]);
});

test('a series is a row or a column, and stacked rows may differ in length', async () => {
  for (const text of ['1\n3\n2\n', '1,3,2', 'height\n1\n3\n2\n']) {
    expect(await read('s.csv', text, { filtration: 'sublevel' })).toEqual([
      { kind: 'grid', name: 's', shape: [3], values: [1, 3, 2] },
    ]);
  }
  expect(await read('s.csv', '1,3,2\n4,5\n', { input: 'series', stack: true })).toMatchObject([
    { name: 's-1', values: [1, 3, 2] },
    { name: 's-2', values: [4, 5] },
  ]);
});

describe("NumPy's arrays", () => {
  const volumes = readdirSync(new URL('fixtures', import.meta.url)).filter((name) => name.startsWith('volume-'));
  const counting = (from, length) => Array.from({ length }, (_, i) => from + i);
  test.each(volumes)('%s is the same volume', async (name) => {
    expect(await read(name, fixture(name), { filtration: 'cubical' })).toMatchObject([
      { kind: 'grid', shape: [2, 3, 4], values: counting(0, 24) },
    ]);
  });

  test('may hold half floats and booleans', async () => {
    const values = async (name) => (await read(name, fixture(name), { input: 'image' }))[0].values;
    expect(await values('halves.npy')).toEqual([-1.5, 2 ** -24, 65504, Infinity]);
    expect(await values('mask.npy')).toEqual([1, 0, 0, 1]);
  });

  test('of three axes are several clouds, or with stack several images', async () => {
    const bytes = fixture('volume-fortran.npy');
    expect((await read('v.npy', bytes, RAW))[1]).toEqual({
      kind: 'points',
      name: 'v-2',
      dimension: 4,
      coordinates: counting(12, 12),
    });
    expect((await read('v.npy', bytes, { input: 'image', stack: true }))[1]).toMatchObject({ shape: [3, 4] });
  });

  test('are refused when cut short or of another type', async () => {
    expect(await refusal(() => read('v.npy', fixture('volume-u1.npy').subarray(0, 140), RAW))).toMatch(
      /promises 152 bytes/,
    );
    expect(await refusal(() => read('c.npy', fixture('complex.npy'), RAW))).toMatch(/dtype "<c16"/);
  });
});

test.each([
  ['1,2\n3,4,5\n', {}, /line 2: there are 3 numbers, but the rows above have 2/],
  ['1,,2\n', {}, /line 1: a cell is empty/],
  ['nan,nan\n1,2\n', {}, /line 1: a cell is "nan"/],
  ['#DIV/0!,1\n1,2\n', {}, /line 1: a cell is "#DIV\/0!"/],
  ['1.o,2\n1,2\n', {}, /line 1: a cell is "1.o", not a number/],
  ['0x10,2\n1,2\n', {}, /"0x10"/],
  ['1,2\n3,inf\n', {}, /line 2: a value is infinite/],
  ['x,y\n1,5,2,5\n', {}, /line 2: there are 4 cells, but the header has 2/],
  ['x,y,label\n1,2,0\n', {}, /"label" may not be data; choose with --columns x,y/],
  ['id,x,y\n1,0,0\n1,0,1\n2,0,0\n', {}, /line 3: the label "1" repeats.*--split-by id/],
  ['1,234\t2\n3\t4\n', {}, /line 1: "1,234" could be 1.234 or 1234/],
  ['1.234;2,5\n', {}, /line 1: "1.234" could be 1.234 or 1234/],
  ['x,height\n1,2\n', { columns: ['hieght'] }, /no column "hieght"; did you mean "height"\?/],
  ['0 1\n2 0\n', { input: 'distance-matrix' }, /line 2: the distance matrix has 2 in column 1, but 1 across/],
  ['1 1\n1 1\n', { input: 'distance-matrix' }, /on its diagonal, not 0/],
  ['1\n2 3\n4 5\n', { input: 'lower-distance' }, /line 3: 5 distances do not fill a triangle/],
  ['1 2\n3\n', { input: 'lower-distance' }, /use --input upper-distance/],
  ['1\n-2 3\n', { input: 'lower-distance' }, /line 2: the distance -2 is negative/],
  ['0 1.5 1\n', { input: 'edges' }, /line 1: an edge's ends must be whole numbers/],
  ['0 4000000000 1\n', { input: 'edges' }, /above the limit/],
  ['1,2\n3,4\n', { input: 'series' }, /a series is one row or column/],
  ['[[1, 2], [3]]', {}, /do not all have 2 entries/],
])('%j is refused', async (text, options, message) => {
  expect(await refusal(() => read('a.txt', text, { raw: true, ...options }))).toMatch(message);
});

test('the faces of a PLY file are not lost in silence', async () => {
  const header = 'ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nelement face 1\n';
  const ply = (list) => `${header}property list uchar ${list}\nend_header\n0 0\n1 0\n0 1\n3 0 1 2\n`;
  expect(await read('m.ply', ply('int\u00a0vertex_indices'))).toMatchObject([{ faces: [0, 1, 2] }]);
  expect(await refusal(() => read('m.ply', ply('int corners')))).toMatch(/no list called vertex_indices/);
});
