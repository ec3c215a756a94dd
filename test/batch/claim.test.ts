import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Claim } from '../../src/batch/claim.ts';
import { readDistances, writeMatrix } from '../../src/batch/index.ts';
import { asOnlyWriter, UnfinishedMatrix } from '../../src/batch/unfinished.ts';
import { targetOf } from '../../src/batch/write.ts';
import { distanceMatrix } from '../../src/index.ts';
import { randomDiagrams } from '../kernel/support.ts';
import { expectMatrix, finishedTileCount, reply, scratch, topokernel, until } from './support.ts';

const ID = 'writer-00000000-0000-0000-0000-000000000000';

/** Does what the next writer does to a claim that has lapsed. */
function endClaim(folder) {
  const claim = join(folder, readdirSync(folder).find((name) => /^writer-[^.]*$/.test(name)) as string);
  renameSync(claim, `${claim}.ended`);
}

const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => [name, readFileSync(join(folder, name), 'latin1')]),
  );

test('of writers that start together, one at a time is let in', async () => {
  const folder = scratch()('work');
  let inside = 0;
  const write = () =>
    Claim.hold(folder, 'it', undefined, async () => {
      const together = ++inside;
      await new Promise((resolve) => setTimeout(resolve, 1500));
      inside--;
      return together;
    }).catch((error) => error.message);
  const outcomes = await Promise.all(Array.from({ length: 8 }, write));
  expect(new Set(outcomes)).toEqual(new Set([1, 'another process is writing it']));
});

test('the file system refuses a writer that has lost its claim, though it never checks', async () => {
  const path = scratch();
  await Claim.hold(path('work'), 'it', undefined, async (claim) => {
    await claim.create('file', 'mine');
    endClaim(path('work'));
    writeFileSync(path('work/file'), 'theirs');
    await expect(claim.create('file', 'mine')).rejects.toThrow(/ENOENT/);
    await expect(claim.remove('file')).rejects.toThrow(/ENOENT/);
    await expect(claim.moveOut('file', path('out'))).rejects.toThrow(/ENOENT/);
  });
  expect([contentsOf(path()), contentsOf(path('work'))]).toEqual([{}, { file: 'theirs' }]);
});

test.each([
  ['adding a tile', (matrix) => matrix.put({ row: 0, column: 0, rows: 1, columns: 1, values: Float64Array.of(7) })],
  ['finishing', (matrix) => matrix.finish()],
  ['giving up', (matrix) => matrix.suspend()],
  ['starting again', (_, target, claim) => UnfinishedMatrix.open(target, claim, false)],
])('%s changes nothing once the claim is lost', async (_, act) => {
  const path = scratch({ 'm.npy': 'an earlier result' });
  const description = { settings: { metric: 'bottleneck' }, rows: { names: ['a'], digests: ['a'] } };
  const target = targetOf(path('m.npy'), { description } as never);
  const contents = () => [contentsOf(path()), contentsOf(path('m.npy.partial'))];
  let before: unknown;
  const run = asOnlyWriter(target.path, undefined, async (claim) => {
    const matrix = await UnfinishedMatrix.open(target, claim, false);
    writeFileSync(path('m.npy.partial/entries'), Buffer.alloc(136));
    endClaim(path('m.npy.partial'));
    before = contents();
    await act(matrix, target, claim).finally(() => matrix.suspend().catch(() => {}));
  });
  await expect(run).rejects.toThrow(/another process took over the writing of .*m.npy/);
  expect(contents()).toEqual(before);
});

test('a record that its writer died moving out is still found, and put in its place', async () => {
  const path = scratch();
  const [few, more] = [randomDiagrams([2, 3]), randomDiagrams([2, 3, 4])];
  await writeMatrix(path('old.npy'), few);
  await writeMatrix(path('m.npy'), more);
  mkdirSync(path(`m.npy.partial/${ID}.ended`), { recursive: true });
  renameSync(path('m.npy.json'), path(`m.npy.partial/${ID}.ended/record.json`));
  renameSync(path('old.npy.json'), path('m.npy.json'));
  expect((await readDistances(path('m.npy'))).rows).toBe(3);
  await expect(writeMatrix(path('m.npy'), [[], [[0, 1e60]]], { dtype: 'float32' })).rejects.toThrow(/float32/);
  expect(readdirSync(path()).sort()).toEqual(['m.npy', 'm.npy.json', 'old.npy']);
  expect((await readDistances(path('m.npy'))).rows).toBe(3);
});

test('entries that their writer died moving out are not computed again, and the earlier result still opens', async () => {
  const path = scratch();
  const diagrams = randomDiagrams(Array(20).fill(3));
  await writeMatrix(path('m.npy'), diagrams.slice(0, 2));
  const stop = new AbortController();
  const onProgress = () => finishedTileCount(path('m.npy')) >= 3 && stop.abort();
  await writeMatrix(path('m.npy'), diagrams, { tileSize: 3, signal: stop.signal, onProgress }).catch(() => {});
  mkdirSync(path(`m.npy.partial/${ID}`));
  writeFileSync(path('m.npy.partial/record.json'), 'the next record');
  renameSync(path('m.npy.partial/entries'), path(`m.npy.partial/${ID}/entries`));
  expect((await readDistances(path('m.npy'))).rows).toBe(2);
  expect((await writeMatrix(path('m.npy'), diagrams)).reusedPairs).toBeGreaterThan(0);
  await expectMatrix(path('m.npy'), await distanceMatrix(diagrams));
});

test.each([
  ['another job, which is interrupted', ' --order 1', ' --restart', true],
  ['the same job, which is interrupted', '', '', true],
  ['another job, which goes on', ' --order 1', ' --restart', false],
])('a suspended writer that wakes does no harm to %s', async (_, order, restart, interrupted) => {
  const diagrams = randomDiagrams(Array(200).fill(6));
  const path = scratch({ 'd.json': diagrams });
  const tileCount = () => finishedTileCount(path('m.npy'));
  const command = 'distances d.json -o m.npy --backend cpu --threads 1 --json';
  const first = topokernel(path, `${command} --tile-size 4`);
  await until(() => tileCount() >= 5);
  first.child.kill('SIGSTOP');
  const atSuspension = tileCount();
  let second = topokernel(path, `${command}${order}${restart} --tile-size 4`);
  await until(() => tileCount() > atSuspension + 5);
  if (interrupted) {
    second.child.kill('SIGINT');
    expect((await second.exit).status).toBe(130);
  }
  first.child.kill('SIGCONT');
  expect(await first.exit).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/topokernel: another process took over the writing of m.npy\n$/),
  });
  if (interrupted) second = topokernel(path, command + order);
  await reply(second);
  await expectMatrix(path('m.npy'), await distanceMatrix(diagrams, { order: order ? 1 : 2, backend: 'cpu' }));
  expect(readdirSync(path()).sort()).toEqual(['d.json', 'm.npy', 'm.npy.json']);
});
