import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDistances, readStoredMatrix, writeMatrix } from '../../src/batch/index.ts';
import { distanceMatrix, gramMatrix, persistenceDiagrams } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';
import { pairsByFiltration, seededImages } from './samples.ts';
import { expectMatrix, scratch } from './support.ts';

const options = { filtration: 'cubical', dimensions: [0, 1] } as const;
const diagrams = await persistenceDiagrams(seededImages(), options);
const expected = await distanceMatrix(diagrams);

function copy(version = 1) {
  const path = scratch();
  cpSync(new URL(`fixtures/version-${version}`, import.meta.url), path(), { recursive: true });
  return path;
}

/** The diagrams, with one image's deepest pixel a little deeper. */
function withChanged(image) {
  const images = seededImages();
  const least = Math.min(...images[image].flat());
  images[image] = images[image].map((row) => row.map((value) => (value === least ? value - 0.25 : value)));
  return persistenceDiagrams(images, options);
}

test('a matrix of images that 0.1.0 stored is extended, and the user is told how they were recognised', async () => {
  const path = copy();
  const warnings = [];
  const extend = path('images.npy');
  const written = await writeMatrix(extend, diagrams, { extend, onWarning: (text) => warnings.push(text) });
  expect(written).toMatchObject({ reusedPairs: 45, pairs: 21 });
  expect(warnings).toEqual([expect.stringContaining('recognised by their entries')]);
  await expectMatrix(extend, expected, 1e-12);
});

test('its distances are found for some of the images, in any order', async () => {
  const some = [7, 2, 4].map((i) => diagrams[i]);
  assertAllClose((await readDistances(copy()('images.npy'), some)).values, (await distanceMatrix(some)).values, 1e-12);
});

test('a float32 Gram matrix between two sets is extended on both sides', async () => {
  const extend = copy()('images-gram.npy');
  const settings = { kernel: 'gaussian', against: diagrams.slice(6) } as const;
  expect((await writeMatrix(extend, diagrams.slice(0, 6), { ...settings, extend })).reusedPairs).toBe(20);
  const { bandwidth } = (await readStoredMatrix(extend)).settings;
  await expectMatrix(extend, await gramMatrix(diagrams.slice(0, 6), { ...settings, bandwidth }), 1e-6);
});

test.each([1, 2])('an unfinished run of version %d resumes', async (version) => {
  const path = copy(version)('images-unfinished.npy');
  expect((await writeMatrix(path, diagrams, { onWarning: () => {} })).reusedPairs).toBeGreaterThan(0);
  await expectMatrix(path, expected, 1e-12);
});

test('an unfinished Gram matrix resumes with its default bandwidth', async () => {
  const path = copy()('images-sliced.npy');
  const settings = { kernel: 'sliced', against: diagrams.slice(6) } as const;
  expect((await writeMatrix(path, diagrams.slice(0, 6), settings)).reusedPairs).toBeGreaterThan(0);
  await expectMatrix(path, await gramMatrix(diagrams.slice(0, 6), settings), 1e-10);
});

test.each([0, 2, 9])('image %d is refused by name once it has changed', async (image) => {
  const extend = copy()('images.npy');
  const changed = await withChanged(image);
  const { name } = changed[image];
  await expect(writeMatrix(extend, changed, { extend })).rejects.toThrow(`the diagram of ${name} has changed`);
  await expect(readDistances(extend, changed.slice(0, 10))).rejects.toThrow(`${name} had other bars`);
});

test('an unfinished run refuses a changed image, and more or fewer images', async () => {
  const path = copy()('images-unfinished.npy');
  for (const others of [
    await withChanged(1),
    diagrams.slice(0, 3),
    diagrams.slice(0, 11),
    [...diagrams, diagrams[0]],
  ]) {
    await expect(writeMatrix(path, others)).rejects.toThrow('on other diagrams');
  }
});

// If this fails, persistence lists its bars in yet another order, and the records of version 2 need recognising too.
test.each(Object.entries(pairsByFiltration()))(
  'version 2 finds its diagrams by their digests: %s',
  async (name, [samples, how]) => {
    const pair = await persistenceDiagrams(samples, how);
    const stored = await readDistances(copy(2)(`${name}.npy`), pair);
    assertAllClose(stored.values, (await distanceMatrix(pair)).values, 1e-12);
  },
);
