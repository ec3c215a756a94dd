import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { privateFolder } from '../../src/cli/compile-cache.ts';

function folderWithMode(mode) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'topokernel-cache-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  chmodSync(folder, mode);
  return folder;
}

test.each([0o700, 0o755, 0o1777])('the cache is made for its owner alone, under a folder of mode %d', (mode) => {
  const path = join(folderWithMode(mode), 'cache', 'topokernel');
  expect(privateFolder(path)).toBe(path);
  expect(statSync(path).mode & 0o777).toBe(0o700);
  expect(privateFolder(path)).toBe(path);
});

test.each([0o775, 0o757])('no cache is made where others could replace it, under mode %d', (mode) => {
  const parent = join(folderWithMode(mode), 'cache');
  mkdirSync(parent, { mode: 0o700 });
  expect(privateFolder(join(parent, 'topokernel'))).toBeUndefined();
  expect(existsSync(join(parent, 'topokernel'))).toBe(false);
});

test('a cache that others can write is not used, even through a link', () => {
  const shared = folderWithMode(0o1777);
  const link = join(folderWithMode(0o700), 'topokernel');
  symlinkSync(shared, link);
  expect([privateFolder(shared), privateFolder(link)]).toEqual([undefined, undefined]);
});

test("another user's folder is not used", () => {
  const folder = folderWithMode(0o700);
  // Root's folders are trusted by all.
  if (process.geteuid() === 0) chownSync(folder, 1, 1);
  else vi.spyOn(process, 'geteuid').mockReturnValueOnce(process.geteuid() + 1);
  expect(privateFolder(join(folder, 'topokernel'))).toBeUndefined();
});
