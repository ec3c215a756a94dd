import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import {
  estimateMatrix,
  matrixTiles,
  readDistances,
  readStoredMatrix,
  writeGramFromDistances,
  writeMatrix,
} from '../../src/batch/index.ts';
import { MatrixFile } from '../../src/batch/matrix-file.ts';
import { placeBlock } from '../../src/compute/tiles.ts';
import { distanceMatrix, gramMatrix, KERNELS } from '../../src/index.ts';
import { readMatrix } from '../../src/node.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { assertAllClose } from '../support/numbers.ts';
import { expectMatrix, finishedTileCount, scratch } from './support.ts';

const cpu = { backend: 'cpu', threads: 1 };
const diagrams = randomDiagrams(Array.from({ length: 37 }, (_, i) => (i * 7) % 23));
const others = randomDiagrams(Array(11).fill(9), 2);

const inMemory = (inputs, { dtype: _, ...options }) =>
  (options.kernel ? gramMatrix : distanceMatrix)(inputs, { ...options, ...cpu });

/** Starts a write, and stops it once some tiles are on disk. */
async function interrupt(path, inputs, options = {}, tiles = 3) {
  const stop = new AbortController();
  const onProgress = () => finishedTileCount(path) >= tiles && stop.abort();
  const run = writeMatrix(path, inputs, { ...cpu, tileSize: 6, ...options, signal: stop.signal, onProgress });
  await expect(run).rejects.toThrow(/abort/);
}

test.each([
  {},
  { order: 1, ground: Infinity },
  { metric: 'bottleneck' },
  { against: others },
  { kernel: 'gaussian', against: others },
  { kernel: 'gaussian', repair: 'flip' },
  ...KERNELS.map((kernel) => ({ kernel, bandwidth: 0.3 })),
])('tiles on disk equal the matrix in memory, bit for bit (%#)', async (options) => {
  const path = scratch();
  const expected = await inMemory(diagrams, options);
  await writeMatrix(path('m.npy'), diagrams, { ...options, ...cpu, tileSize: 8 });
  await expectMatrix(path('m.npy'), expected);
  const { rowNames, columnNames, settings } = expected;
  expect(await readStoredMatrix(path('m.npy'))).toMatchObject({ rowNames, columnNames, settings });
  expect(readdirSync(path()).sort()).toEqual(['m.npy', 'm.npy.json']);
});

test('the default bandwidth is the same streamed, in memory and from stored distances', async () => {
  const path = scratch();
  const many = randomDiagrams(Array(150).fill(4));
  const expected = await inMemory(many, { kernel: 'gaussian' });
  await writeMatrix(path('k.npy'), many, { kernel: 'gaussian', ...cpu });
  await expectMatrix(path('k.npy'), expected);
  await writeMatrix(path('d.npy'), many, cpu);
  await writeGramFromDistances(path('again.npy'), path('d.npy'), { kernel: 'gaussian', tileSize: 50 });
  await expectMatrix(path('again.npy'), expected);
});

test('float32 entries are the float64 ones rounded, and one that would overflow is refused', async () => {
  const path = scratch();
  const expected = await inMemory(diagrams, {});
  await writeMatrix(path('m.npy'), diagrams, { ...cpu, dtype: 'float32', tileSize: 8 });
  await expectMatrix(path('m.npy'), { ...expected, values: expected.values.map(Math.fround) });
  await expect(writeMatrix(path('m.npy'), [[], [[0, 1e60]]], { dtype: 'float32' })).rejects.toThrow(
    /too large for float32/,
  );
  await expect(writeMatrix(path('m.npy'), [[], [[0, 1e-60]]], { dtype: 'float32' })).rejects.toThrow(
    /too small for float32/,
  );
});

test('a tile far past 4 GB lands where NumPy looks for it', async () => {
  const handle = await open(scratch()('sparse'), 'w+');
  const file = new MatrixFile(handle, { rows: 30_000, columns: 30_000, dtype: 'float64' });
  await file.writeBlock({ row: 5, column: 29_998, rows: 1, columns: 2, values: Float64Array.of(3, 4) }, true);
  const { buffer } = await handle.read(Buffer.alloc(8), 0, 8, 128 + 8 * (29_999 * 30_000 + 5));
  await handle.close();
  expect(buffer.readDoubleLE()).toBe(4);
});

test('the iterator covers the matrix, and can be left early', async () => {
  const expected = await inMemory(diagrams, {});
  const matrix = { ...expected, values: expected.values.map(() => NaN) };
  for await (const block of matrixTiles(diagrams, { ...cpu, tileSize: 10 })) placeBlock(matrix, block, true);
  assertAllClose(matrix.values, expected.values, 0);
  for await (const block of matrixTiles(diagrams, { tileSize: 10 })) {
    expect(block.rows).toBeLessThanOrEqual(10);
    break;
  }
});

test("someone else's file is not replaced by a record", async () => {
  const path = scratch({ 'm.npy.json': '{"notes": "mine"}' });
  await expect(writeMatrix(path('m.npy'), others, cpu)).rejects.toThrow(/would replace/);
  expect(readdirSync(path())).toEqual(['m.npy.json']);
});

test('a link stays a link, and a private file stays private', async () => {
  const path = scratch({ 'real.npy': 'old' });
  chmodSync(path('real.npy'), 0o600);
  symlinkSync(path('real.npy'), path('link.npy'));
  await writeMatrix(path('link.npy'), others, cpu);
  expect(lstatSync(path('link.npy')).isSymbolicLink()).toBe(true);
  expect(statSync(path('real.npy')).mode & 0o777).toBe(0o600);
  expect((await readDistances(path('link.npy'))).rows).toBe(11);
});

describe('resuming', () => {
  test('goes on from the finished tiles, with any tile size, and keeps the old result until then', async () => {
    const path = scratch();
    await writeMatrix(path('m.npy'), others, cpu);
    await interrupt(path('m.npy'), diagrams);
    expect((await readDistances(path('m.npy'))).rows).toBe(11);
    await expect(readMatrix(path('m.npy.partial/entries'))).rejects.toThrow();
    appendFileSync(path('m.npy.partial/tiles'), '\n0 0 37 37');
    await interrupt(path('m.npy'), diagrams, { tileSize: 3 }, 12);
    const { pairs: left } = await estimateMatrix(path('m.npy'), diagrams, cpu);
    const { pairs, reusedPairs } = await writeMatrix(path('m.npy'), diagrams, cpu);
    expect(reusedPairs).toBeGreaterThan(30);
    expect([pairs, pairs + reusedPairs]).toEqual([left, 666]);
    await expectMatrix(path('m.npy'), await inMemory(diagrams, {}));
  });

  test.each([
    [diagrams.toReversed(), {}, /on other diagrams/],
    [diagrams, { order: 1 }, /with order 2, not 1/],
    [diagrams, { dtype: 'float32' }, /in float64/],
    [diagrams, { kernel: 'laplacian', bandwidth: 1 }, /with kernel unset/],
  ])('never mixes in another job (%#)', async (inputs, options, message) => {
    const path = scratch();
    await interrupt(path('m.npy'), diagrams);
    await expect(writeMatrix(path('m.npy'), inputs, { ...cpu, ...options })).rejects.toThrow(message);
    expect((await writeMatrix(path('m.npy'), inputs, { ...cpu, ...options, restart: true })).reusedPairs).toBe(0);
    await expectMatrix(path('m.npy'), await inMemory(inputs, options), options.dtype ? 1e-7 : 0);
  });

  test('starts afresh if the entries were cut short', async () => {
    const path = scratch();
    await interrupt(path('m.npy'), diagrams);
    truncateSync(path('m.npy.partial/entries'), statSync(path('m.npy.partial/entries')).size - 8);
    expect((await writeMatrix(path('m.npy'), diagrams, cpu)).reusedPairs).toBe(0);
  });

  test('a crash between the two renames leaves a matrix that still opens and extends', async () => {
    const path = scratch();
    await writeMatrix(path('old.npy'), others, cpu);
    await writeMatrix(path('m.npy'), diagrams, cpu);
    mkdirSync(path('m.npy.partial'));
    renameSync(path('m.npy.json'), path('m.npy.partial/record.json'));
    renameSync(path('old.npy.json'), path('m.npy.json'));
    expect((await readDistances(path('m.npy'))).rows).toBe(37);
    expect((await writeMatrix(path('m.npy'), diagrams, { ...cpu, extend: path('m.npy') })).pairs).toBe(0);
  });
});

describe('extending', () => {
  const mixed = [others[0], ...diagrams.slice(20), ...others.slice(1), ...diagrams.slice(0, 20)];

  test('computes only the new pairs, wherever the new diagrams stand, under the stored settings', async () => {
    const path = scratch();
    await writeMatrix(path('m.npy'), diagrams, { ...cpu, order: 1 });
    const written = await writeMatrix(path('m.npy'), mixed, { ...cpu, extend: path('m.npy'), tileSize: 7 });
    expect(written).toMatchObject({ pairs: 37 * 11 + 55, reusedPairs: 666 });
    await expectMatrix(path('m.npy'), await inMemory(mixed, { order: 1 }));
  });

  test.each(['gaussian', 'scale-space', 'image'])('keeps the stored bandwidth and ranges of %s', async (kernel) => {
    const path = scratch();
    const { settings } = await writeMatrix(path('k.npy'), others, { ...cpu, kernel });
    await writeMatrix(path('more.npy'), mixed, { ...cpu, kernel, extend: path('k.npy'), tileSize: 16 });
    await expectMatrix(path('more.npy'), await inMemory(mixed, settings));
  });

  test('grows both sides of a cross matrix, and resumes', async () => {
    const path = scratch();
    await writeMatrix(path('m.npy'), diagrams, { ...cpu, against: others.slice(3) });
    const options = { ...cpu, against: others, extend: path('m.npy') };
    await interrupt(path('m.npy'), mixed, options);
    await writeMatrix(path('m.npy'), mixed, options);
    await expectMatrix(path('m.npy'), await inMemory(mixed, { against: others }));
  });

  test.each([
    [others.slice(0, 5), {}, /diagram 6 is not among the inputs/],
    [[[[0, 9]], ...others.slice(1)], {}, /diagram 1 has changed/],
    [mixed, { tolerance: 0.1 }, /made with tolerance 0, not 0.1/],
    [mixed, { kernel: 'gaussian' }, /holds distances/],
    [mixed, { against: others }, /not made against/],
  ])('refuses what would lose or mix entries (%#)', async (inputs, options, message) => {
    const path = scratch();
    await writeMatrix(path('m.npy'), others, cpu);
    await expect(writeMatrix(path('m.npy'), inputs, { ...options, extend: path('m.npy') })).rejects.toThrow(message);
    expect((await readDistances(path('m.npy'))).rows).toBe(11);
  });
});

describe('reading', () => {
  test('finds any of the stored diagrams, in any order', async () => {
    const path = scratch();
    await writeMatrix(path('m.npy'), diagrams, cpu);
    const some = [diagrams[30], diagrams[2], diagrams[11]];
    expect((await readDistances(path('m.npy'), some)).values).toEqual((await inMemory(some, {})).values);
    await expect(readDistances(path('m.npy'), [diagrams[0], others[0]])).rejects.toThrow(/diagram 2 had other bars/);
  });

  test.each([
    ['a changed entry', 'm.npy', (bytes) => bytes.fill(1, 200, 208), /not the matrix that/],
    ['a short file', 'm.npy', (bytes) => bytes.subarray(0, 500), /not the matrix that/],
    ['a torn record', 'm.npy.json', (bytes) => bytes.subarray(0, 90), /is damaged/],
    ['a newer record', 'm.npy.json', (bytes) => `${bytes}`.replace('"version":2', '"version":3'), /upgrade/],
  ])('refuses %s', async (_, name, damage, message) => {
    const path = scratch();
    await writeMatrix(path('m.npy'), others, cpu);
    writeFileSync(path(name), damage(readFileSync(path(name))));
    await expect(readDistances(path('m.npy'))).rejects.toThrow(message);
  });
});

test('the record of a large matrix does not pass for that of one with a single other item', async () => {
  const path = scratch();
  // Of 40,000 rows, the sampled entries reach fewer than half.
  const rows = Array.from({ length: 40_000 }, (_, i) => [[0, 1 + i]]);
  const options = { ...cpu, against: [[]], tileSize: 40_000 };
  await writeMatrix(path('m.npy'), rows, options);
  await writeMatrix(path('other.npy'), rows.with(900, []), options);
  renameSync(path('other.npy'), path('m.npy'));
  await expect(readDistances(path('m.npy'))).rejects.toThrow(/not the matrix that/);
});

test('a file of format version 2 opens', async () => {
  const { values, rowNames } = await readDistances(fileURLToPath(new URL('fixtures/version-2/m.npy', import.meta.url)));
  expect(rowNames).toEqual(['a', 'b', 'c']);
  const [ac, bc] = [Math.sqrt(4.5), Math.sqrt(1.5)];
  assertAllClose(values, [0, 1, ac, 1, 0, bc, ac, bc, 0]);
});

describe('files of format version 1', () => {
  // Each diagram has one bar, (0, n): under order 1 and the maximum norm, W is min(|n - m|, (n + m) / 2).
  const bars = [2, 3, 10, 11].map((death) => [[0, death]]);
  const W = [0, 1, 6, 6.5, 1, 0, 6.5, 7, 6, 6.5, 0, 1, 6.5, 7, 1, 0];
  const copy = () => {
    const path = scratch();
    cpSync(new URL('fixtures/version-1', import.meta.url), path(), { recursive: true });
    return path;
  };

  test('finished distances open and extend', async () => {
    const path = copy();
    expect((await writeMatrix(path('distances.npy'), bars, { extend: path('distances.npy') })).pairs).toBe(3);
    assertAllClose((await readDistances(path('distances.npy'))).values, W);
  });

  test('a finished float32 Gram matrix opens and extends', async () => {
    const path = copy();
    await writeMatrix(path('gram.npy'), bars, { kernel: 'laplacian', extend: path('gram.npy') });
    assertAllClose(
      (await readStoredMatrix(path('gram.npy'))).values,
      W.map((w) => Math.fround(Math.exp(-w / 2))),
    );
  });

  test('a cap on superlevel bars keeps its meaning, finished or not', async () => {
    // Made with `essential: -2` in negated values, which left the bars (-n, -2).
    const filtration = { kind: 'sublevel', superlevel: true } as const;
    const peaks = [4, 5, 12, 13].map((n) => ({
      name: `peak ${n}`,
      filtration,
      bars: [{ dimension: 0, points: Float64Array.of(-n, Infinity) }],
    }));
    const path = copy();
    const extended = await writeMatrix(path('capped.npy'), peaks, { extend: path('capped.npy') });
    expect(extended).toMatchObject({ reusedPairs: 3, settings: { essential: 2 } });
    const resumed = await writeMatrix(path('capped-unfinished.npy'), peaks, extended.settings);
    expect(resumed.reusedPairs).toBeGreaterThan(0);
    for (const name of ['capped.npy', 'capped-unfinished.npy'])
      assertAllClose((await readDistances(path(name))).values, W);
  });

  test('an unfinished run resumes', async () => {
    const path = copy();
    expect((await writeMatrix(path('unfinished.npy'), bars, { order: 1, ground: Infinity })).reusedPairs).toBe(5);
    assertAllClose((await readDistances(path('unfinished.npy'))).values, W);
    expect(existsSync(path('unfinished.npy.partial'))).toBe(false);
  });
});
