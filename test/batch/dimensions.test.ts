// A stored matrix meets diagrams that have bars in a homology dimension that it lacks.
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDistances, readStoredMatrix, writeGramFromDistances, writeMatrix } from '../../src/batch/index.ts';
import { distanceMatrix, gramMatrix } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';
import { expectMatrix, reply, scratch, topokernel } from './support.ts';

const diagram = (name, ...lists) => ({
  name,
  bars: lists.map((points, dimension) => ({ dimension, points: Float64Array.from(points) })),
});
const [a, b, c] = [diagram('a', [0, 1]), diagram('b', [0, 2]), diagram('c', [0, 3], [1, 2])];
/** As `a` in dimension 0. */
const twin = diagram('twin', [0, 1], [1, 5]);
const HEADER = 'name,dimension,birth,death\n';
const files = { 'old.csv': `${HEADER}a,0,0,1\nb,0,0,2\n`, 'new.csv': `${HEADER}c,0,0,3\nc,1,1,2\n` };
/** From c to a and b: 2² and 1² in dimension 0, and 1/2 for the bar (1, 2). */
const [WITH_H1, H0_ALONE] = [
  [Math.sqrt(4.5), Math.sqrt(1.5), 0],
  [2, 1, 0],
];
const lastRow = async (path) => (await readStoredMatrix(path)).values.slice(-3);

test.each([
  ['', '', WITH_H1],
  [' --dimension 0', '', H0_ALONE],
  ['', ' --dimension 0', H0_ALONE],
])('an extension takes in a new dimension unless dimensions were chosen (%s, then%s)', async (first, then, row) => {
  const path = scratch(files);
  await reply(topokernel(path, `distances old.csv -o m.npy --json${first}`));
  const run = topokernel(path, `distances old.csv new.csv --extend m.npy --json${then}`);
  expect(await reply(run)).toMatchObject({ pairs: 2, reusedPairs: 1 });
  assertAllClose(await lastRow(path('m.npy')), row);
});

test.each([
  {},
  { metric: 'bottleneck' },
  { metric: 'sliced' },
  ...['gaussian', 'laplacian', 'sliced', 'scale-space', 'weighted-gaussian', 'fisher'].map((kernel) => ({ kernel })),
])('one extension after another equals a fresh run under the stored settings, with %o', async (options) => {
  const path = scratch()('m.npy');
  const { settings } = await writeMatrix(path, [a, b], options);
  await writeMatrix(path, [a, b, diagram('flat', [0, 9])], { ...options, extend: path });
  const all = [twin, a, diagram('flat', [0, 9]), c, b];
  expect((await writeMatrix(path, all, { ...options, extend: path })).reusedPairs).toBe(3);
  const fresh = 'kernel' in options ? gramMatrix : distanceMatrix;
  await expectMatrix(path, await fresh(all, { ...settings, dimensions: undefined } as never), 1e-14);
});

test('so does that of a cross matrix, and of a Gram matrix made from stored distances', async () => {
  const path = scratch();
  await writeMatrix(path('x.npy'), [a], { against: [b] });
  await writeMatrix(path('x.npy'), [a], { against: [twin, b], extend: path('x.npy') });
  assertAllClose((await readDistances(path('x.npy'))).values, [Math.sqrt(8), 1]);
  await writeMatrix(path('d.npy'), [a, b]);
  await writeGramFromDistances(path('k.npy'), path('d.npy'), { kernel: 'laplacian', bandwidth: 1 });
  await writeMatrix(path('k.npy'), [a, b, c], { kernel: 'laplacian', extend: path('k.npy') });
  assertAllClose(
    await lastRow(path('k.npy')),
    WITH_H1.map((distance) => Math.exp(-distance)),
  );
});

test('a stored diagram that has gained a dimension is a changed one', async () => {
  const path = scratch({ 'd.csv': `${files['old.csv']}a,1,1,5\n`, 'y.csv': 'name,y\na,1\nb,2\n' });
  await writeMatrix(path('m.npy'), [a, b]);
  const changed = [{ ...twin, name: 'a' }, b];
  const cause = /a has bars in dimension 1, unlike the stored diagrams; --dimension 0 leaves/;
  await expect(writeMatrix(path('m.npy'), changed, { extend: path('m.npy') })).rejects.toThrow(cause);
  await expect(readDistances(path('m.npy'), changed)).rejects.toThrow(cause);
  for (const command of ['gram --kernel gaussian', 'fit --targets y.csv --target y']) {
    expect((await topokernel(path, `${command} d.csv --distances m.npy`).exit).stderr).toMatch(cause);
  }
  await reply(topokernel(path, 'gram --kernel gaussian d.csv --distances m.npy --dimension 0 --json'));
});

test.each(['image', 'landscape'] as const)('the grid of %s drops no bar unseen', async (kernel) => {
  const path = scratch()('k.npy');
  await writeMatrix(path, [a, b], { kernel });
  await expect(writeMatrix(path, [a, b, c], { kernel, extend: path })).rejects.toThrow(/cannot take another dimension/);
  const warnings: string[] = [];
  const options = { kernel, extend: path, onWarning: (message) => warnings.push(message) };
  const inside = [a, b, diagram('inside', [0, 1.5])];
  await writeMatrix(path, inside, options);
  expect(warnings).toEqual([]);
  await writeMatrix(path, [...inside, diagram('outside', [7, 8])], options);
  expect(warnings).toEqual([expect.stringMatching(/beyond the grid/)]);
});

test.each([
  ['tell that dimensions were chosen', [{ ...twin, name: 'a' }, b, c], H0_ALONE, 0],
  ['do not tell, and the user is told', [a, b, c], WITH_H1, 1],
])('a record of version 1 does not say, and its diagrams %s', async (_, diagrams, row, warningCount) => {
  const path = scratch();
  cpSync(new URL('fixtures/version-1', import.meta.url), path(), { recursive: true });
  const warnings: string[] = [];
  await writeMatrix(path('h0.npy'), diagrams, { extend: path('h0.npy'), onWarning: (text) => warnings.push(text) });
  assertAllClose(await lastRow(path('h0.npy')), row);
  expect(warnings).toHaveLength(warningCount);
});
