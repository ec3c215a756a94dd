// Damaged and oversized files. Whatever the bytes, a reader gives valid items or an InputError.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { toDiagram } from '../../src/diagram/diagram.ts';
import { npyHeader } from '../../src/io/formats/npy.ts';
import { joinTargets, parseItems, parseMatrix, parseTable } from '../../src/io/index.ts';
import { entryCount } from '../../src/io/kinds/number-block.ts';
import { INPUT_KINDS } from '../../src/io/options.ts';
import { fixture, read, refusal } from './support.ts';

const SEEDS = {
  'a.xyz': '2\nname="a b" e=-1.5 Properties=species:S:1:pos:R:3 pbc="F F F"\nC 0 0 0\nO 1.5 0 0\n1\n\n6 0 1 2\n',
  'points.csv': 'title\nid,x,y\n1,0.5,2\n2,3,4.25\n',
  'matrix.csv': 'name,a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n',
  'lower.txt': '1\n2 3\n4 5 6\n',
  'edges.txt': '0 1 0.5\n1 2 1\n',
  'lists.json': '[[[0, 1], [2, Infinity]], [[0.5, 3]]]',
  'hera.txt.gz': gzipSync('0 1\n2 inf\n'),
  ...Object.fromEntries(
    [
      'version-1.csv',
      'version-1.json',
      'gudhi.json',
      'gudhi.pers',
      'ripser.txt',
      'giotto.npy',
      'labelled.npz',
      'volume-fortran.npy',
      ...[
        'bars.npz',
        'targets.xlsx',
        'square.off',
        'ring-rgb.ply',
        'tinker.xyz',
        'qm9-cat.xyz',
        'xtb-style.xyz',
        'perseus-image.txt',
        'records.json',
        'by-dimension.json',
        'hash-names.csv',
        'r-write-table.txt',
        'r-superlevel.csv',
        'date-level-note.csv',
        'triu.csv',
      ].map((name) => `tables/${name}`),
    ].map((name) => [name, fixture(name)]),
  ),
};
const TOKENS = [
  ...'"\'\n\r\t ,;#=[]{}():-.019e',
  'inf',
  'nan',
  'null',
  '1e999',
  '99999999999',
  '__proto__',
  '\0',
  '\xff',
  '',
];

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...TOKENS)), { maxLength: 4 });

/** Each edit replaces a few bytes with a token. */
function damage(content, changes) {
  let text = Buffer.from(content).toString('latin1');
  for (const [at, length, token] of changes) {
    const start = at % (text.length + 1);
    text = text.slice(0, start) + token + text.slice(start + (length > 3 ? token.length : length));
  }
  return Buffer.from(text, 'latin1');
}

async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

function expectValid(item) {
  expect(item.name).toEqual(expect.any(String));
  if (item.bars) return toDiagram(item, item.name);
  const values = item.coordinates ?? item.lower ?? item.lengths ?? item.values;
  expect(values.some(Number.isNaN)).toBe(false);
  const length = {
    points: () => item.dimension * (item.elements?.length ?? Math.floor(values.length / item.dimension)),
    distances: () => (item.size * (item.size - 1)) / 2,
    edges: () => item.ends.length / 2,
    grid: () => entryCount(item.shape),
  };
  expect(values.length).toBe(length[item.kind]() + 0);
}

const FUZZ = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 250) };

describe('seeded damage', () => {
  const options = fc.record(
    {
      input: fc.constantFrom(...INPUT_KINDS),
      raw: fc.boolean(),
      stack: fc.boolean(),
      header: fc.boolean(),
      window: fc.constant(2),
      splitBy: fc.constant('1'),
      columns: fc.subarray([1, 2, 3]),
    },
    { requiredKeys: [] },
  );
  test.each(Object.entries(SEEDS))('to %s', (name, content) =>
    fc.assert(
      fc.asyncProperty(edits, fc.oneof(fc.constant({}), options), async (changes, chosen) => {
        const items = await unlessRefused(() =>
          parseItems(name, damage(content, changes), { ...chosen, onWarning() {} }),
        );
        items?.forEach(expectValid);
      }),
      FUZZ,
    ),
  );

  test('to a table of targets and to a matrix', () =>
    fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const bytes = damage(SEEDS['matrix.csv'], changes);
        const options = { target: 'c', group: 'a', covariates: ['b'], onWarning() {} };
        const joined = await unlessRefused(async () =>
          joinTargets([{ name: 'b' }], await parseTable('t', bytes), options),
        );
        if (joined)
          expect(joined.covariates && Object.values(joined.covariates).flat().every(Number.isFinite)).toBe(true);
        const matrix = await unlessRefused(() => parseMatrix('m', bytes));
        if (matrix) expect(matrix.values.length).toBe(matrix.rows * matrix.columns);
      }),
      FUZZ,
    ));
});

describe('past a limit', () => {
  test('a .npy header that claims a billion entries or items is refused', async () => {
    for (const shape of [[1e9], [1e9, 0, 3], [100_000, 100_000]]) {
      expect(await refusal(() => read('a.npy', npyHeader(shape)))).toMatch(/entries is above the limit/);
    }
    expect(await refusal(() => read('a.npy', npyHeader([1e8, 2])))).toMatch(
      /promises 1,600,000,128 bytes, but it has 128/,
    );
    expect(await refusal(() => read('a.npy', npyHeader([1e8, 0, 3])))).toMatch(/items is above the limit/);
  });

  test('a gzip bomb is refused', async () => {
    const bomb = gzipSync(Buffer.alloc(70e6, '0 1\n'), { level: 1 });
    expect(await refusal(() => read('a.txt.gz', bomb))).toMatch(/unpacks to more than 64 MB/);
    expect(await refusal(() => read('a.txt.gz', bomb.subarray(0, 1000)))).toMatch(/damaged or cut short/);
  });

  test('an archive that unpacks to a thousand times its size is refused', async () => {
    const packed = zipSync({ 'a.npy': new Uint8Array(70e6) }, { level: 1 });
    for (const name of ['a.npz', 'a.xlsx']) expect(await refusal(() => read(name, packed))).toMatch(/more than 64 MB/);
  });

  test('deep JSON and an endless line are refused', async () => {
    expect(await refusal(() => read('a.json', '['.repeat(1e6)))).toMatch(/nested deeper than the limit of 32/);
    expect(await refusal(() => read('a.txt', Buffer.alloc(66e6, '0 ')))).toMatch(/in one line is above the limit/);
  });
});
