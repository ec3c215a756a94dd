import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { readMatrix } from '../../src/node.ts';
import { assertAllClose } from '../support/numbers.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Returns a function from names to paths, in a folder that lasts as long as the test. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'topokernel-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return (name = '') => join(folder, name);
}

/** Starts a process that ends with the test at the latest. */
export function launch(command, args, options = {}) {
  const child = spawn(command, args.map(String), options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
  onTestFinished(() => child.kill('SIGKILL'));
  const exit = new Promise((resolve, reject) => {
    child.on('close', (status) => resolve({ status, ...output })).on('error', reject);
  });
  return { child, output, exit };
}

/** `words` is a list, or one string with spaces between them. */
export function topokernel(path, words, env = {}) {
  const args = Array.isArray(words) ? words : words.split(' ');
  return launch(process.execPath, [CLI, ...args], { cwd: path(), env: { ...process.env, ...env } });
}

/** What a run printed with --json. It must have succeeded. */
export async function reply({ exit }) {
  const { status, stdout, stderr } = await exit;
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 120_000, interval: 5 });
}

export function finishedTileCount(matrixPath) {
  try {
    return readFileSync(`${matrixPath}.partial/tiles`, 'utf8').split('done').length - 1;
  } catch {
    return 0;
  }
}

/** Reads the file as any other program would, without its record. */
export async function expectMatrix(path, expected, tolerance = 0) {
  const { rows, columns, values } = await readMatrix(path);
  expect([rows, columns]).toEqual([expected.rows, expected.columns]);
  assertAllClose(values, expected.values, tolerance);
}
