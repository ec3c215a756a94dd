import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { barsOf } from '../../src/diagram/diagram.ts';
import { diagramsToCsv, diagramsToJson, parseItems } from '../../src/io/index.ts';
import { fixture, plain, read, readWithWarnings, refusal, SAVED_FORMS, textOfContent } from './support.ts';

const WRITERS = { csv: diagramsToCsv, json: diagramsToJson };

const RECTANGLE = [
  [
    [0, 3],
    [0, 3],
    [0, 4],
    [0, Infinity],
  ],
  [[4, 5]],
];

function sortedBars(diagram, dimension) {
  return barsOf(diagram, dimension).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

describe("the peers' files give the bars of a 3 by 4 rectangle", () => {
  const rows = ['0,0,Inf', '0,0,4', '0,0,3', '0,0,3', '1,4,5'];
  const numbered = rows.map((row, i) => `"${i + 1}",${row}\n`).join('');
  test.each([
    ['gudhi.pers', fixture('gudhi.pers')],
    ['gudhi.json', fixture('gudhi.json')],
    ['ripser.txt', fixture('ripser.txt')],
    ['ripser.txt.gz', gzipSync(fixture('ripser.txt'))],
    [
      'with-field.pers',
      `# field dimension birth death\n${rows.map((row) => `11 ${row.replaceAll(',', ' ')}\n`).join('')}`,
    ],
    ['write.csv', `"","dimension","Birth","Death"\n${numbered}`],
    ['write.table', `"dimension" "Birth" "Death"\n${numbered.replaceAll(',', ' ')}`],
    ['savetxt.csv', `# dim,birth,death\n${rows.join('\n')}`],
    ['ripser-py.json', '{"dgms": [[[0, 3], [0, 3], [0, 4], [0.0, Infinity]], [[4, 5]]], "num_edges": 6}'],
  ])('%s', async (name, content) => {
    const diagrams = await parseItems(name, content, { onWarning: expect.unreachable });
    expect(diagrams.map((diagram) => [0, 1].map((dimension) => sortedBars(diagram, dimension)))).toEqual([RECTANGLE]);
  });
});

test("Hera's two columns have no dimension, and infinity has any usual spelling", async () => {
  expect(await read('in/a', '# birth and death\n0.5 inf\n1\tInf # essential\n\n-Infinity +INF\n')).toEqual([
    { name: 'a', bars: [{ dimension: null, points: [0.5, Infinity, 1, Infinity, -Infinity, Infinity] }] },
  ]);
});

test("giotto-tda's padding is dropped", async () => {
  expect(await read('g.npy', fixture('giotto.npy'))).toEqual([
    {
      name: 'g-1',
      bars: [
        { dimension: 0, points: [0, 1, 0, 2] },
        { dimension: 1, points: [1, 1.5] },
      ],
    },
    {
      name: 'g-2',
      bars: [
        { dimension: 0, points: [0, 3] },
        { dimension: 1, points: [] },
      ],
    },
  ]);
});

test('JSON may be one list of pairs, a list of them, or named lists', async () => {
  const summary = async (text) => (await read('j.json', text)).map(({ name, bars }) => [name, bars[0].points]);
  expect(await summary('[[0, 1], [2, "inf"]]')).toEqual([['j', [0, 1, 2, Infinity]]]);
  expect(await summary('[[], [[-Infinity, 1]]]')).toEqual([
    ['j-1', []],
    ['j-2', [-Infinity, 1]],
  ]);
  expect(await summary('{"to \\" Infinity": [[0, Infinity]]}')).toEqual([['to " Infinity', [0, Infinity]]]);
});

test("Ripser's bars under a threshold, an empty file, repeated names and ignored columns are reported", async () => {
  for (const [content, warning] of [
    [
      'sparse distance matrix with 2 points and 0/1 entries\npersistence intervals in dim 0:\n [0, )\n [0, )\n',
      '--essential',
    ],
    ['', 'empty diagram'],
    ['name,birth,death\na,0,1\nb,0,1\na,0,1\n', '"a" comes up in several places'],
    ['name,birth,death\na,0,1\n'.repeat(2), '"a" comes up in several places'],
    ['sample,birth,death\na,0,1\nb,0,2\n', '--split-by'],
  ]) {
    expect((await readWithWarnings('a.txt', content)).warnings).toEqual([expect.stringContaining(warning)]);
  }
});

describe('our CSV', () => {
  const text = 'name,dimension,birth,death\na,1,-0.5,1.25\nb,1,,\na,0,0,inf\n';
  test.each(Object.entries(SAVED_FORMS))('is read %s', async (_, save) => {
    expect(await read('d.csv', save(text))).toEqual([
      {
        name: 'a',
        bars: [
          { dimension: 0, points: [0, Infinity] },
          { dimension: 1, points: [-0.5, 1.25] },
        ],
      },
      { name: 'b', bars: [{ dimension: 1, points: [] }] },
    ]);
  });

  test('has four columns for plain diagrams, and one row for an empty one', () => {
    expect(textOfContent(diagramsToCsv([[[0, Infinity]], []]))).toBe(
      'name,dimension,birth,death\ndiagram 1,,0,inf\ndiagram 2,,,\n',
    );
  });

  test('is read as diagrams even among raw files', async () => {
    expect(await read('d.csv', text, { filtration: 'rips' })).toEqual(await read('d.csv', text));
  });

  test('keeps its filtration when the headings change their style', async () => {
    const [diagram] = await read('d.csv', 'Name;Birth;Death;Filtration;FILTRATION MIN PERSISTENCE\na;0;1;Rips;0,5\n');
    expect(diagram.filtration).toEqual({ kind: 'rips', minPersistence: 0.5 });
  });

  test('refuses to write two diagrams of one name', async () => {
    const diagram = { name: 'a', bars: [] };
    expect(await refusal(() => diagramsToCsv([diagram, diagram]))).toMatch(/two diagrams are called "a"/);
  });

  test('longer than one piece of decoded text keeps names that hold line breaks, and its line numbers', async () => {
    const name = `é${'\n'.repeat(50)}é`;
    const diagrams = [{ name, bars: [{ dimension: 0, points: new Float64Array(2 * 50_000).fill(0.25) }] }];
    const written = textOfContent(diagramsToCsv(diagrams));
    expect(written.length).toBeGreaterThan(3 * 2 ** 20);
    const [diagram, ...others] = await parseItems('d.csv', written);
    expect([diagram.name, diagram.bars[0].points.length, others]).toEqual([name, 100_000, []]);
    expect(await refusal(() => read('d.csv', `${written}b,0,2,1\n`))).toContain(`line ${2 + 51 * 50_000}: b:`);
  });
});

describe.each(Object.entries(WRITERS))('%s that we write', (extension, write) => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.string({ unit: fc.constantFrom(...`=+-@'" ,;\t\r\n#a1`), minLength: 1, maxLength: 5 }),
    fc.constantFrom('name', '=HYPERLINK("x")', 'inf', 'NA', '__proto__'),
  );
  // Adding zero turns -0, which text does not keep, into 0.
  const value = fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0);
  const bar = fc.tuple(value, fc.oneof(value, fc.constant(Infinity)), fc.boolean());
  const layer = (dimension, list) => ({
    dimension,
    points: Float64Array.from(list.flatMap(([a, b]) => [Math.min(a, b), Math.max(a, b)])),
    ...(list.some(([, , cut]) => cut) && { cutOff: Uint8Array.from(list, ([, , cut]) => cut) }),
  });
  const bars = fc
    .tuple(
      fc.oneof(fc.constant([null]), fc.subarray([0, 1, 2, 5], { minLength: 1 })),
      fc.infiniteStream(fc.array(bar, { maxLength: 3 })),
    )
    .map(([dimensions, lists]) => dimensions.map((dimension) => layer(dimension, lists.next().value)));
  const filtration = fc.record(
    {
      kind: fc.constantFrom('alpha', 'rips'),
      threshold: value,
      superlevel: fc.constant(true),
      elements: fc.constant('C Cl'),
      minPersistence: value,
    },
    { requiredKeys: ['kind'] },
  );
  const diagrams = fc.uniqueArray(fc.record({ name, bars, filtration }, { requiredKeys: ['name', 'bars'] }), {
    minLength: 1,
    selector: (diagram) => diagram.name.normalize(),
  });

  test('reads back exactly', () =>
    fc.assert(
      fc.asyncProperty(diagrams, async (given) => {
        const onWarning = (message) => expect(message).toMatch(/are read as two items/);
        expect(await read(`d.${extension}`, textOfContent(write(given)), { onWarning })).toEqual(plain(given));
      }),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
    ));

  test('in version 1 still opens', async () => {
    const filtration = { kind: 'rips', threshold: 2.5, elements: 'C N' };
    expect(await read(`d.${extension}`, fixture(`version-1.${extension}`))).toEqual([
      {
        name: '=ring, "big"',
        filtration,
        bars: [
          { dimension: 0, points: [0, Infinity] },
          { dimension: 1, points: [0.1, 1, 1.5, 2.5], cutOff: [0, 1] },
        ],
      },
      {
        name: 'empty',
        filtration,
        bars: [
          { dimension: 0, points: [] },
          { dimension: 1, points: [] },
        ],
      },
    ]);
  });
});

test('no name in our CSV starts a formula', () => {
  const names = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', ' =1', '\r=1', 'a;=1'];
  const text = textOfContent(diagramsToCsv(names.map((name) => ({ name, bars: [] }))));
  const cells = Papa.parse(text.trimEnd(), { delimiter: ',', newline: '\n' }).data.map(([cell]) => cell);
  expect(cells.slice(1)).toEqual([...names.slice(0, -1).map((name) => `'${name}`), 'a;=1']);
  expect(text).toContain('"a;=1"');
});

test.each([
  ['d.csv', 'name,dimension,birth,death\na,1,2,1\n', /d\.csv, line 2: a: the bar \(2, 1\) dies before it is born/],
  ['d.csv', 'name,dimension,birth,death\n\na,1,NaN,1\n', /line 3: the birth of "a" is "NaN"/],
  ['d.csv', 'name,dimension,birth,death\na,1,0,\n', /line 2: the death of "a" is empty/],
  ['d.csv', 'name,dimension,birth,death\na,1,0,1\nend of list\n', /line 3: there are 1 cells/],
  ['d.csv', 'name,dimension,birth,death\na,1,0,5,1,5\n', /line 2: there are 6 cells, but the header has 4/],
  ['d.csv', 'name,dimension,birth,death\na,0.5,0,1\n', /line 2: .*dimension 0.5 is not a whole number/],
  ['d.csv', 'name,dimension,birth,death\na,1,0,1\na,,0,1\n', /line 3: .*others have none/],
  ['d.csv', 'name,dimension,birth,death\n"a,1,0,1\n', /line 2: a quotation mark is not closed/],
  ['d.csv', 'name,birth,death,filtration\na,0,1,rips\na,0,1,alpha\n', /line 3: the filtration of "a" differs/],
  ['d.csv', 'name,birth,death,filtration,filtration_weights\na,0,1,rips,1\n', /"weights" is not known/],
  ['d.csv', 'name,birth,death,format_version\na,0,1,3\n', /newer version/],
  ['d.csv', '', /the file is empty/],
  ['d.npz', 'PK', /not a whole \.npz file/],
  ['d.stl', 'solid', /\.stl files are not read/],
  ['d.txt', '0 1\n3 2\n', /line 2: the bar \(3, 2\) dies before it is born.*--filtration/],
  ['d.txt', '0 1\n1 0 1\n', /line 2: there are 3 numbers/],
  ['d.txt', 'persistence intervals in dim 0:\n [0,1)\n [0,\n', /line 3: expected an interval/],
  ['d.json', '[[[0, 1]], [[0, NaN]]]', /d-2, bar 1: .*not a number/],
  ['d.json', '[[[0, null]]]', /null.*write "inf"/],
  ['d.json', '[[[0, 1, 2]]]', /bar 1: this is not a \[birth, death\] pair/],
  ['d.json', '[[[0, 1]]\n[[0, 1]]]', /line 2: this is not valid JSON/],
  ['d.json', '{"format": "topokernel-diagrams", "version": 3}', /newer version/],
])('%s holding %j is refused', async (name, text, message) => {
  expect(await refusal(() => read(name, text))).toMatch(message);
});
