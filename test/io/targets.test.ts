import { describe, expect, test } from 'vitest';
import {
  joinTargets,
  matrixToCsv,
  matrixToNpy,
  parseFiles,
  parseMatrix,
  parseTable,
  tableToCsv,
} from '../../src/io/index.ts';
import { fixture, refusal, SAVED_FORMS, textOfContent } from './support.ts';

async function join(text, { file = 't.csv', ...options } = {}, items = [{ name: 'b 1' }, { name: 'a' }]) {
  const table = await parseTable(file, text, options);
  return joinTargets(items, table, { target: 'energy', onWarning: expect.unreachable, ...options });
}

describe('targets join by name', () => {
  const text = 'name,size,energy\na,30,-1.25\nunused,,\nb 1,32,1234.5\n';
  const expected = { targets: [1234.5, -1.25], groups: ['32', '30'] };
  test.each(Object.entries(SAVED_FORMS))('from a table saved %s', async (_, save) => {
    expect(await join(save(text), { group: 'size' })).toMatchObject(expected);
  });

  test.each([
    ['other letter case and stray spaces', ' ENERGY ,Name,Size\n-1.25, A ,30\n1234.5,B\u00a0 1,32\n'],
    ['a title that has the word name and a stray quote', `"The name of each cage\n${text}`],
    ['thousands separators', 'name;size;energy\na;30;-1,25\nb 1;32;1.234,5\n'],
    ["R's row names", '"name" "size" "energy"\n"1" "a" 30 -1.25\n"2" "b 1" 32 1234.5\n'],
    ['file names for names', 'name,size,energy\nin/a.xyz,30,-1.25\nb 1.csv.gz,32,1234.5\n'],
  ])('with %s', async (_, saved) => {
    expect(await join(saved, { group: 'size' })).toMatchObject(expected);
  });

  test("under another heading, or by a molecule's file", async () => {
    const items = [{ name: 'E = 3', alias: 'a' }];
    expect((await join('file,energy\na,2\n', { nameColumn: 'file' }, items)).targets).toEqual([2]);
  });

  test('keeping apart names that differ only in case', async () => {
    expect((await join('name,energy\nCO,1\nCo,2\n', {}, [{ name: 'Co' }, { name: 'CO' }])).targets).toEqual([2, 1]);
  });

  test('from a table that we wrote, whatever the names', async () => {
    const names = ['=1', '#2', ' b ', "'-c", 'd,"e"'];
    const written = textOfContent(
      tableToCsv(
        ['name', 'energy'],
        names.map((name, i) => [name, -i - 1]),
      ),
    );
    expect(
      (
        await join(
          written,
          {},
          names.map((name) => ({ name })),
        )
      ).targets,
    ).toEqual([-1, -2, -3, -4, -5]);
  });
});

test.each([
  ['with no header', 'set/a.xyz -1.25 7\nset/b.xyz 2.5 8\n', { target: '2' }],
  ['of words with no header', 'a,-1.25\nb,2.5\n', { target: '2', nameColumn: '1' }],
  ["under pandas' index", ',energy\na,-1.25\nb,2.5\n', {}],
  ['by a pattern', '#C,kind,energy\n20,a,-1.25\n24.0,b,2.5\n', { namePattern: 'c{#C}-{kind}' }, ['c20-a', 'c24-b']],
  ['in order, from a bare column', '-1.25\n2.5\n', { inOrder: true, target: '1' }],
  ["in order, under pandas' header", '0\n-1.25\n2.5\n', { inOrder: true, target: 'target' }],
  ['in order, under a heading', 'energy\n-1.25\n2.5\n', { inOrder: true }],
  [
    'in order, from .npy',
    Buffer.concat([...matrixToNpy({ rows: 2, columns: 1, values: Float64Array.of(-1.25, 2.5) })]),
    { inOrder: true, target: '1' },
  ],
  ['from .npz', fixture('labelled.npz'), { file: 't.npz' }, ['é', 'b']],
  ['from JSON records', '[{"name": "b", "energy": 2.5}, {"name": "a", "energy": -1.25}]', {}],
  ['below details that name the study', 'Name,My study\nRows,2\nname,energy\na,-1.25\nb,2.5\n', { target: 'energy' }],
])('targets are joined %s', async (_, content, options, names = ['a', 'b']) => {
  const items = names.map((name) => ({ name }));
  expect((await join(content, options, items)).targets).toEqual([-1.25, 2.5]);
});

test('class labels need no header', async () => {
  expect((await join('a open\nb shut\n', { target: '2' }, [{ name: 'b' }, { name: 'a' }])).targets).toEqual([
    'shut',
    'open',
  ]);
  expect((await join('open\nshut\n', { target: '1', inOrder: true })).targets).toEqual(['open', 'shut']);
});

test('a workbook is a table', async () => {
  expect(await parseTable('t.xlsx', fixture('tables/targets.xlsx'))).toMatchObject({
    columns: ['name', 'y'],
    rows: [
      ['dblmax-a', '1'],
      ['dblmax-b', '2'],
    ],
  });
});

test('files of one name in different folders find their rows by path', async () => {
  const files = ['data/a/m.xyz', 'data/b/m.xyz'].map((name) => ({ name, content: '1\n\nC 0 0 0\n' }));
  for (const [some, targets] of [
    [files, [2, 1]],
    [files.slice(1), [1]],
  ]) {
    const items = await parseFiles(some, { onWarning() {} });
    expect((await join('name,energy\nb/m.xyz,1\n./a/m.xyz,2\n', {}, items)).targets).toEqual(targets);
  }
});

test.each([
  ['1\n2\n', {}, /give --in-order/],
  ['1\n2\n3\n', { inOrder: true, target: '1' }, /3 rows, but there are 2 items/],
  ['1\n2\n\n3\n', { inOrder: true, target: '1' }, /4 rows, but there are 2 items/],
  ['a 1\nb 2\n', {}, /no header, so choose a column by its number, from 1 to 2/],
  ['size,energy\n1,2\n', { namePattern: 'c{sise}' }, /no column "sise"; did you mean "size"/],
])('%j with %j is refused', async (text, options, message) => {
  expect(await refusal(() => join(text, options))).toMatch(message);
});

test('text is class labels, and covariates are numbers', async () => {
  const joined = await join('name,energy,mass\na,none,1\nb 1,Na,2\n', { covariates: ['mass'] });
  expect(joined).toMatchObject({ targets: ['Na', 'none'], covariates: { mass: [2, 1] } });
});

test('skipped items, repeated rows and classes that differ only in case are reported', async () => {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  expect(await join('name,energy\na,1\nb 1,NA\n', { skipMissing: true, onWarning })).toEqual({
    items: [{ name: 'a' }],
    targets: [1],
  });
  await join('name,energy\na,open\nb 1,Open\na,open\n', { onWarning });
  expect(warnings).toEqual([
    expect.stringMatching(/1 of 2 items.*"b 1"/),
    expect.stringMatching(/repeats the rows of "a"/),
    expect.stringMatching(/"Open" and "open"/),
  ]);
});

test.each([
  ['name,energy\na,1\nb1,2\n', /t\.csv has no row for "b 1".*did you mean "b1"\?/],
  ['name,energy\nC/a,1\nb 1.Ih,2\n', /no row for "b 1" \(2 items/],
  ['name,energy\na,1\nb 1,\n', /t\.csv, line 3: "b 1" has no energy; --skip-missing/],
  ['name,energy\na,NaN\nb 1,1\n', /line 2: "a" has no energy/],
  ['name,energy\na,inf\nb 1,1\n', /line 2: the energy of "a" is infinite/],
  ['name,energy\na,1.5\nb 1,2.o\n', /line 3: the energy of "b 1" is "2.o", not a number/],
  ['name,energy\na,1.5 eV\nb 1,2.5 eV\n', /line 2: the energy of "a" is "1.5 eV", not a number/],
  ['name,energy\na,1,5\nb 1,2,5\n', /line 2: there are 3 cells, but the header has 2/],
  ['name,energy\na,"1,500"\nb 1,20\n', /line 2: "1,500" could be 1.5 or 1500/],
  ['name,energy\na,1\nb 1,2\na,3\n', /line 4: "a" is also on line 2, with other values/],
  ['name,energy,energy\na,1,2\n', /2 columns are called "energy"/],
  ['name,enrgy\na,1\n', /no column "energy"; did you mean "enrgy"\?/],
  ['name,mass\na,1\n', /no column "energy"; it has "name", "mass"/],
  ['names,energy\na,1\n', /no header with a column "name".*did you mean "names"\?/],
  [Buffer.from('name,energy\né,1\n', 'latin1'), /not UTF-8/],
])('%j is refused', async (text, message) => {
  expect(await refusal(() => join(text))).toMatch(message);
});

describe('a matrix', () => {
  const values = Float64Array.of(0, 0.1, Infinity, -2.5, 1e-300, 3);
  const matrix = { rows: 2, columns: 3, values, rowNames: ['=a', '#b'], columnNames: ['c,d', '1', 'e'] };
  test('is written as NumPy writes it', async () => {
    expect(Buffer.concat([...matrixToNpy(matrix)])).toEqual(fixture('matrix.npy'));
    expect(await parseMatrix('m.npy', fixture('matrix.npy'))).toEqual({ rows: 2, columns: 3, values });
  });

  test('keeps its names and every digit in CSV', async () => {
    const text = textOfContent(matrixToCsv(matrix));
    expect(text).toBe(`name,"c,d",1,e\n'=a,0,0.1,inf\n#b,-2.5,1e-300,3\n`);
    for (const saved of [text, `Distances\n\n${text}`, text.replace('name', '""'), text.replaceAll('\n', ',,\n')]) {
      expect(await parseMatrix('m.csv', saved)).toEqual(matrix);
    }
  });

  const LABELLED = 'name,a,b,c\na,0,1.5,2\nb,1.5,0,3\nc,2,3,0\n';
  test.each([
    [`${LABELLED}Total,3.5,4.5,5\n`, 'line 5: the last row sums up'],
    [`${LABELLED}Mean,1.17,1.5,1.67\n`, 'line 5: the last row sums up'],
    ['name,a,b,Sum\nx,1,2,3\ny,4,5,9\n', 'the last column sums up'],
    ['0,1,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n7,9,11,15\n', 'line 5: the last row sums up'],
    ['name,a,b,c,d\nx,1,2,3,4\ny,2,2,2,2\nz,5,1,1,1\nGesamt,8,5,6,7\n', 'line 5: the last row sums up'],
  ])('with totals is refused: %j', async (text, message) => {
    expect(await refusal(() => parseMatrix('m.csv', text))).toContain(message);
  });

  test.each([`${LABELLED}mean,0.9,1.4,2.2\n`, 'name,a,b\nx,1,1\ny,1,1\nz,2,2\n', '0,0,0,0\n'.repeat(4)])(
    'keeps a last row that is no total: %j',
    async (text) => expect((await parseMatrix('m.csv', text)).rows).toBe(text.match(/\d\n/g).length),
  );
});
