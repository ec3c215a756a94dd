// Tables as pandas, R, NumPy and spreadsheets write them: each is read right, or the user is told why not.
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { readingOf } from '../../src/core/reading.ts';
import { barsOf, describeItems, diagramsOf, matrixToNpy, parseFiles, parseItems } from '../../src/index.ts';
import { fixture, read, readWithWarnings, refusal, SAVED_FORMS } from './support.ts';

const RAW = { raw: true };
const SERIES = { filtration: 'sublevel' };
const WINDOW = { window: 2 };
const MATRIX = { input: 'distance-matrix' };
const STACK = { input: 'series', stack: true };

const saved = (name) => [name, fixture(`tables/${name}`)];
const npy = (rows) =>
  Buffer.concat([
    ...matrixToNpy({ rows: rows.length, columns: rows[0].length, values: Float64Array.from(rows.flat()) }),
  ]);
const npz = (arrays) =>
  zipSync(Object.fromEntries(Object.entries(arrays).map(([name, rows]) => [`${name}.npy`, npy(rows)])));

describe('saved files give their bars', () => {
  const cycle = { 1: [1, 2] };
  test.each([
    ['r-matrix-no-rownames.csv', {}, cycle, /distance matrix/],
    ['r-write-table.txt', MATRIX, cycle],
    ['triu.csv', MATRIX, cycle],
    ['triu.csv', {}, cycle, /distance matrix/],
    ['correlation-lower.csv', { input: 'correlation-matrix' }, { 1: [0.4, 0.8] }],
    ['label-column.csv', { columns: ['PC1', 'PC2'] }, { 1: [0.5, Math.SQRT1_2] }],
    ['perseus-image.txt', { filtration: 'cubical' }, { 1: [1, 5] }],
    ['masked-image.csv', { filtration: 'cubical' }, { 1: [1, Infinity] }],
    ['square.off', {}, { 1: [0.5, Math.SQRT1_2] }],
    ['edges-from-1.txt', { input: 'edges' }, { 0: [0, 1, 0, 1, 0, 1, 0, Infinity] }, /counted from 1/],
    ['pandas-series-default.csv', SERIES, { 0: [2, 5, 1, Infinity] }],
    ['pandas-series-no-index.csv', { ...SERIES, header: true }, { 0: [2, 5, 1, Infinity] }],
    ['pandas-series-no-index.csv', { ...SERIES, header: false }, { 0: [1, 5, 0, Infinity] }],
    ['date-level-note.csv', SERIES, { 0: [2.5, 5, 1, Infinity] }],
    ['date-level-note.csv', { ...SERIES, columns: ['level'] }, { 0: [2.5, 5, 1, Infinity] }],
    ['by-dimension.json', { input: 'diagrams' }, { 0: [0, 1, 0, Infinity], 1: [1, 2] }],
    ['hom-dim.csv', {}, { 0: [0, 1], 1: [0.5, 0.9] }],
    ['r-superlevel.csv', {}, { 0: [-4, -2, -5, -1], 1: [-3.5, -3] }, /negated/],
    ['records.json', { input: 'diagrams' }, { 1: [0.2, 0.5, 0.1, 1] }],
    ['bars.npz', { input: 'diagrams' }, { 1: [0.5, 0.9] }],
    ['pandas-bars-no-header.csv', { input: 'diagrams', columns: [1, 2, 3] }, { 2: [0.3, 0.9] }],
    ['ripser-threshold.txt', {}, { 1: [1, Infinity] }, /line 8: .*threshold/],
  ])('%s with %j', async (name, options, expected, warning) => {
    const warnings = [];
    const items = await parseItems(...saved(name), { raw: true, ...options, onWarning: (text) => warnings.push(text) });
    const dimensions = Object.keys(expected).map(Number);
    const [diagram, ...others] = await diagramsOf(items, {
      dimensions,
      filtration: options.filtration,
      backend: 'cpu',
    });
    expect([others, warnings]).toEqual([[], warning ? [expect.stringMatching(warning)] : []]);
    for (const dimension of dimensions) {
      const bars = barsOf(diagram, dimension).sort((a, b) => a[1] - b[1]);
      expect(bars.flat()).toEqual(expected[dimension].map((value) => expect.closeTo(value, 12)));
    }
  });
});

test.each([
  [
    'hash-names.csv',
    { splitBy: 'sample' },
    [{ name: '#1' }, { name: '#2', coordinates: [0, 0, 3, 1] }, { name: 'ctrl' }],
  ],
  ['ring-rgb.ply', {}, [{ dimension: 3, coordinates: expect.objectContaining({ length: 36, 3: 0.86603, 35: 0 }) }]],
  ['time-column.csv', WINDOW, [{ shape: [5, 1], values: [2, 5, 1, 4, 0.5] }]],
  [
    'subject-date-level.csv',
    { ...SERIES, splitBy: 'subject' },
    [
      { name: 'a', values: [2.5, 5, 1] },
      { name: 'b', values: [4, 0.5] },
    ],
  ],
  [
    'pandas-bars-no-header.csv',
    { input: 'diagrams', columns: [2, 3] },
    [{ bars: [{ points: [0.1, 1, 0.2, 0.5, 0.3, 0.9] }] }],
  ],
  ['tinker.xyz', {}, [{ name: 'water', elements: ['O', 'H', 'H'], coordinates: [0, 0, 0, 1, 0, 0, 0, 1, 0] }]],
  ['zerolattice.xyz', {}, [{ elements: ['O', 'H', 'H'] }]],
])('%s with %j gives its items', async (name, options, expected) => {
  expect(await read(...saved(name), { raw: true, ...options })).toMatchObject(expected);
});

test.each([
  ['pandas-series-no-index.csv', SERIES, /line 1: "0" may be a header; give --header or --no-header/],
  ['pandas-bars-no-header.csv', { input: 'diagrams' }, /line 1: the first column may be an index.*--columns 2,3/],
  ['series-gap.csv', WINDOW, /line 4: column level is empty/],
  ['label-column.csv', RAW, /"label" may not be data; choose with --columns PC1,PC2/],
  ['asymmetric.csv', MATRIX, /line 2: the distance matrix has 5 in column 1, but 1 across/],
])('%s with %j is refused', async (name, options, message) => {
  expect(await refusal(() => read(...saved(name), options))).toMatch(message);
});

test.each([
  ["pandas' header with no index", '0,1,2\n0.5,1.0,2.5\n3.5,4.5,5.5\n'],
  ["pandas' printed table", '     0    1    2\n0  0.5  1.0  2.5\n1  3.5  4.5  5.5\n'],
  ['a shuffled index', ',x,y,z\n7,0.5,1,2.5\n2,3.5,4.5,5.5\n'],
  ["R's printed matrix", '     [,1] [,2] [,3]\n[1,]  0.5  1  2.5\n[2,]  3.5  4.5 5.5\n'],
  ["R's row names with commas", '"a","b","c"\n"4",0.5,1,2.5\n"9",3.5,4.5,5.5\n'],
  ["NumPy's header", '# z y x\n2.5 1 0.5\n5.5 4.5 3.5\n'],
  ['a row that is commented out', 'x,y,z\n0.5,1,2.5\n#9,9,9\n3.5,4.5,5.5\n'],
  ['details of the export', 'Exported,2024-01-05\nRows,2\nx,y,z\n0.5,1,2.5\n3.5,4.5,5.5\n'],
  ['300 lines of comments', `${'# a, b\n'.repeat(300)}0.5 1 2.5\n3.5 4.5 5.5\n`],
  ['a margin', ',,0.5,1,2.5\n,,3.5,4.5,5.5\n'],
  ['names and notes', 'a,b,c,specimen,note\n0.5,1,2.5,s1,"odd, it seems"\n3.5,4.5,5.5,s2,\n'],
  ['JSON records', '[{"x": 0.5, "y": 1, "z": 2.5}, {"z": 5.5, "y": 4.5, "x": 3.5}]'],
  ["pandas' JSON", '{"x": {"0": 0.5, "1": 3.5}, "y": {"0": 1, "1": 4.5}, "z": {"0": 2.5, "1": 5.5}}'],
  ["ModelNet's OFF", 'OFF2 0 0\n0.5 1 2.5\n3.5 4.5 5.5\n', 'c.off'],
  ['OFF with colours', 'COFF\n# two\n2 0 0\n0.5 1 2.5 9 9 9 1\n3.5 4.5 5.5 9 9 9 1\n', 'c.off'],
  ["GUDHI's nOFF", 'nOFF\n3 2 0 0\n0.5 1 2.5\n3.5 4.5 5.5\n', 'c.off'],
  [
    '.npz',
    npz({
      arr_0: [
        [0.5, 1, 2.5],
        [3.5, 4.5, 5.5],
      ],
    }),
    'c.npz',
  ],
])('a cloud is read with %s', async (_, content, name = 'c.txt') => {
  expect(await read(name, content, RAW)).toEqual([
    { kind: 'points', name: 'c', dimension: 3, coordinates: [0.5, 1, 2.5, 3.5, 4.5, 5.5] },
  ]);
});

test.each([
  ['0,1,2,3\n0,1,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n'],
  ['10,0,1,2,4\n20,1,0,3,5\n30,2,3,0,6\n40,4,5,6,0\n'],
  [',a,b,c,d\na,0\nb,1,0\nc,2,3,0\nd,4,5,6,0\n'],
  [',a,b,c,d\na,NA,1,2,4\nb,NA,NA,3,5\nc,NA,NA,NA,6\nd,NA,NA,NA,NA\n'],
  ['"","X1a","b.c","d","e"\n"1a",0,1,2,4\n"b-c",1,0,3,5\n"d",2,3,0,6\n"e",4,5,6,0\n'],
  ['  a b c\nb 1\nc 2 3\nd 4 5 6\n'],
  ['0,0,0,0\n1,0,0,0\n2,3,0,0\n4,5,6,0\n'],
  ['0,1.000001,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n'],
])('%j is a distance matrix', async (text) => {
  expect(await read('d.csv', text, MATRIX)).toMatchObject([{ size: 4, lower: [1, 2, 3, 4, 5, 6] }]);
});

test('headings put the columns of an edge list in order, and keep classes out of a stack', async () => {
  expect(await read('e.csv', 'weight,from,to\n5,0,1\n', { input: 'edges' })).toMatchObject([
    { ends: [0, 1], lengths: [5] },
  ]);
  expect(await read('s.csv', 'label,a,b\n7,1,2\n', STACK)).toMatchObject([{ values: [1, 2] }]);
});

test("columns are chosen from arrays, and a Perseus image's first axis varies fastest", async () => {
  expect(await read('a.npy', npy([[1, 2, 3]]), { raw: true, columns: [3, 1] })).toMatchObject([
    { coordinates: [3, 1] },
  ]);
  expect(await read('a.npz', npz({ p: [[1, 2]], q: [[3, 4]] }), { raw: true, columns: ['q'] })).toMatchObject([
    { coordinates: [3, 4] },
  ]);
  expect(await read('p.txt', '2\n3\n2\n1\n2\n3\n4\n5\n6\n', { input: 'image' })).toMatchObject([{ shape: [2, 3] }]);
});

const rowsOf = (count, row) => Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');

test.each([
  [`0,1\n${rowsOf(4, (i) => `0.${i}1,0.9${i}`)}`, {}, /line 1: "0,1" may be a header/],
  [rowsOf(4, (i) => `${i},0.${i}1,0.9${i}`), RAW, /column 1 may not be data; choose with --columns 2,3/],
  ['name,energy,gap\na,1,2\nb,3,4\n', RAW, /may be a table of targets; if it holds points, give --columns energy,gap/],
  ['a.xyz 1.5\nb.xyz 2.5\n', RAW, /may be a table of targets/],
  ['UMAP1,UMAP2,leiden\n0.5,1.5,3\n', RAW, /"leiden" may not be data/],
  ['x (mm),y (mm),intensity\n0.5,1.5,3\n', RAW, /"intensity" may not be data; choose with --columns 1,2/],
  ['a,b,site\n1,2,north\n3,4,north\n5,6,south\n', RAW, /"site" may not be data.*--split-by/],
  [
    `Zeit;Pegel\n${rowsOf(4, (i) => `${10 * i};${i % 2}`)}`,
    WINDOW,
    /"Zeit" may not be data; choose with --columns Pegel/,
  ],
  ['t,v\n0,1\n1,3\n0,2\n1,5\n', WINDOW, /column t may be a time, but is not in order/],
  ['v\n1\n2\n\n4\n3\n', WINDOW, /line 4: this empty row may be a missing value/],
  ['a,b\n1,2\n3,1\n,\n4,3\n', WINDOW, /line 4: this empty row/],
  ['width,depth\ncm,mm\n1,2\n', RAW, /line 2: column width is "cm"/],
  ['day,v\nMon,n.d.\nTue,2\nWed,1\n', SERIES, /line 2: column v is "n.d."/],
  ['<0.1\n2\n1\n', SERIES, /line 1: a cell is "<0.1"/],
  ['id,x,y\na,1,2\nb,3,4\nTotal,4,6\n', RAW, /line 4: the row labelled "Total"/],
  ['Pegel\n2,5\n3,1\n1\n', SERIES, /--delimiter semicolon for decimal commas/],
  [',a,c,b\na,0,2,1\nb,1,3,0\nc,2,0,3\n', MATRIX, /line 3: row 2 is labelled "b", but column 2 "c"/],
  ['x,y,value\n0,0,1\n0,1,2\n', { input: 'image' }, /an image is a grid/],
  ['birth,persistence\n0.1,0.5\n', {}, /"persistence", and none headed "death"/],
  ['x,y\n0.1,0.5\n', {}, /--filtration or --input/],
  ['name,x,y\na,0,1\n#b,oops,2\n', RAW, /line 3: column x is "oops"/],
  ['ply\nformat binary_little_endian 1.0\n', {}, /no end_header/],
  ['OFF\n3 0 0\n0 0 0\n', {}, /vertex 2 of 3/],
  ['1,2\n', { colums: [1] }, /no option "colums"; did you mean "columns"/],
])('%j with %j is refused', async (text, options, message) => {
  expect(await refusal(() => read('a.csv', text, options))).toMatch(message);
});

test.each([
  ['0\n0.31\n0.77\n', SERIES, /line 1: "0" may be a header, but is read as data/],
  ['0,1\n3,4\n7,2\n', RAW, /line 1: "0,1" may be a header/],
  ['2 2\n0.5 1.5\n2.5 3.5\n', RAW, /line 1: "2 2" may be a header/],
  [rowsOf(6, (i) => `0.${i}1,0.9${i},${i % 2}`), RAW, /column 3 may not be data, but is read as such/],
  ['day,v\nMon,NA\nTue,late\nWed,1\nThu,2\n', SERIES, /line 2: this line may be data, but is passed over/],
  [',v\n0,1\n1,3\n3,2\n', WINDOW, /steps of column 1 are uneven/],
  ['v\n1\n2\n\n4\n3\n', SERIES, /line 4: this empty row/],
  [',a,b\na,0,1\nc,1,0\n', MATRIX, /row 2 is labelled "c", but column 2 "b"/],
  ['10 20 1\n20 30 1\n', { input: 'edges' }, /only 3 of the points up to 30/],
  ['name,birth,death\nctrl,0,1\nCtrl.,0,2\n', {}, /"ctrl" and "Ctrl." are read as two items/],
  ['birth,death,k\n0,1,0\n0,2,1\n', {}, /"k" is ignored; if it holds the homology dimension/],
  ['{"0": [[0, 1]], "1": []}', {}, /if they are homology dimensions/],
  ['0 1\n', { cluster: true }, /--cluster is ignored/],
])('%j with %j is reported', async (text, options, message) => {
  expect((await readWithWarnings('a.csv', text, options)).warnings).toEqual([expect.stringMatching(message)]);
});

test('whatever its header, labels and saved form, a cloud is read right or the user is told', async () => {
  const value = fc.integer({ min: -99_999, max: 99_999 }).map((n) => ((n + 0.5) / 100).toFixed(4));
  const rows = fc
    .integer({ min: 2, max: 4 })
    .chain((width) => fc.array(fc.array(value, { minLength: width, maxLength: width }), { minLength: 4 }));
  const heading = fc.constantFrom(
    undefined,
    (i) => i,
    (i) => `"${i + 1}"`,
    (i) => 'xyzw'[i],
    (i) => `V${i + 1}`,
    (i) => ['mass', 'Na', 'dose (mg)', 'e'][i],
  );
  const label = fc.constantFrom(
    undefined,
    (i) => i,
    (i) => i + 1,
    (i) => `#${i}`,
    (i) => `run ${i}`,
    (i) => `2024-01-${i + 10}`,
  );
  const form = fc.constantFrom(...Object.values(SAVED_FORMS));
  const numRuns = Number(process.env.FUZZ_RUNS ?? 500);
  let silent = 0;
  await fc.assert(
    fc.asyncProperty(rows, heading, label, fc.constantFrom('', 'id'), form, async (cells, head, name, corner, save) => {
      const header = head ? [[...(name ? [corner] : []), ...cells[0].map((_, i) => head(i))]] : [];
      const lines = [...header, ...cells.map((row, i) => (name ? [name(i), ...row] : row))];
      const text = save(`${lines.join('\n')}\n`);
      const result = await readWithWarnings('c.csv', text, RAW).catch(
        (error) => void expect(error).toBeInstanceOf(InputError),
      );
      if (result?.warnings.length !== 0) return;
      expect(result.items, text).toMatchObject([{ dimension: cells[0].length, coordinates: cells.flat().map(Number) }]);
      silent++;
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns },
  );
  // Refusing everything would pass the property.
  expect(silent / numRuns).toBeGreaterThan(0.8);
});

test('names that differ in a sign or between digits are not reported', async () => {
  const names = ['1', '-1', '1.2', '12', 'c1-11', 'c11-1', 'c111', '0.5', '.5', '5'];
  expect(await read('a.csv', `name,birth,death\n${names.map((name) => `${name},0,1\n`).join('')}`)).toHaveLength(10);
});

test('a warning is given once for many files', async () => {
  const warnings = [];
  const files = ['a', 'b', 'c'].map((name) => ({ name, content: fixture('tables/triu.csv') }));
  await parseFiles(files, { raw: true, onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/^a: .*likewise in 2 more/)]);
});

test.each([
  [
    'Run 2\nid,k,x,y\n1,a,0,0\n2,a,1,1\n3,b,0,0\n4,b,1,1\n5,b,2,1\n',
    { raw: true, splitBy: 'k' },
    '2 point clouds of 2 to 3 points in 2D, from columns x and y, passing over title lines and the column "id"',
  ],
  ['a,b\n1,2\n3,1\n', WINDOW, '1 series of 2 steps in 2 channels, from columns a and b'],
  ['5,2,3\n3,1,1\n', { filtration: 'cubical' }, '1 image of 2 × 3 values'],
  ['[[[0, 1], [1, 0]], [[0, 2], [2, 0]]]', MATRIX, '2 distance matrices of 2 points'],
  ['dim,birth,death\n1,0,1\n0,0,1\n', {}, '1 diagram of 2 bars in H0 and H1'],
  ['2\n\nC 0 0 0\nO 1 0 0\n', { input: 'xyz' }, '1 molecule of 2 atoms (C and O)'],
])('what was read from %j is said in a line', async (text, options, line) => {
  expect(describeItems(await parseItems('a.txt', text, options))).toBe(line);
});

test('stored options read new files alike, but give way to flags and to files that say what they hold', async () => {
  const text = 'k,a,b,c\np,1,2,3\n';
  const like = JSON.parse(
    JSON.stringify(readingOf(await parseItems('a.csv', text, { input: 'points', splitBy: 'k', columns: ['c', 'a'] }))),
  );
  expect(await read('b.csv', text, { like })).toMatchObject([{ name: 'p', coordinates: [3, 1] }]);
  expect(await read('b.csv', text, { like, columns: ['b'] })).toMatchObject([{ name: 'p', coordinates: [2] }]);
  expect(await read('b.csv', 'name,birth,death\nd,0,1\n', { like })).toMatchObject([
    { name: 'd', bars: [{ points: [0, 1] }] },
  ]);
  expect(await read('b.xyz', '1\nm\nC 0 0 0\n', { like })).toMatchObject([{ name: 'm' }]);
  expect(await refusal(() => read('b.csv', text, { like: { weights: 'w' } }))).toMatch(/"weights" is not known/);
});

test('bars below thousands of comments are not taken for an empty diagram', async () => {
  const text = `${'# a note\n'.repeat(2500)}0.1 0.5\n`;
  expect(await refusal(() => read('d.txt', text))).toMatch(/line 2001: no data has started yet/);
});
