// The production workbench in headless Chromium, on CPU workers: how soon it shows a result, and how it responds.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runnerImport } from 'vite';
import { scratch, sharedPath, table } from '../harness.js';

/** Keeps the length of the main thread's longest task. The browser reports only those above 50 ms. */
function watchMainThread() {
  globalThis.longestTask = 0;
  new PerformanceObserver((tasks) => {
    globalThis.longestTask = Math.max(globalThis.longestTask, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
}

export default async function workbench({ wanted }) {
  if (!wanted('workbench')) return;
  const { openWorkbench, serveWorkbench } = (await runnerImport('./test/runtimes/demo/workbench.ts')).module;
  const server = await serveWorkbench(join(scratch, 'workbench'));
  const bench = await openWorkbench(server.url, { webgpu: false });
  const { page } = bench;
  const printRow = table('Workbench', ['work', 'seconds', 'longest main-thread task, ms']);
  const time = async (label, action, start = performance.now()) => {
    await action();
    const longest = await page.evaluate('[longestTask, (longestTask = 0)][0]');
    printRow(label, (performance.now() - start) / 1000, longest || 'under 50');
    assert.equal(await page.textContent('#error'), '');
  };
  const redraw = async (control, key, figure) => {
    const before = await page.waitForSelector(`${figure} svg`);
    await page.press(control, key);
    await page.waitForFunction((svg) => !svg.isConnected, before);
  };
  try {
    await page.evaluate(watchMainThread);
    await time(
      'open on the 536 built-in cages',
      bench.idle,
      performance.now() - (await page.evaluate('performance.now()')),
    );
    await time('fit the default model to them', bench.fit);
    const folder = sharedPath('data/fullerene-msu');
    const files = readdirSync(join(folder, 'xyz')).map((file) => join(folder, 'xyz', file));
    await time('read the 2,487 public cages', () => bench.choose([...files, join(folder, 'index.csv')]));
    page.setDefaultTimeout(600_000);
    await time('compare them all', () => bench.compare({ target: 'isomer', group: 'atoms' }));
    assert.equal(await page.locator('#item option').count(), 2487);
    await page.waitForFunction(() => document.getElementById('tuned').textContent.includes('isomer'));
    await time('move the bandwidth slider', () => redraw('#bandwidth', 'PageUp', '#tuned'));
    await time('choose another cell', () => redraw('#matrix', 'ArrowDown', '#matching'));
    await time('grow the balls', () => redraw('#radius', 'PageUp', '#diagram'));
  } finally {
    await bench.close();
    await server.close();
  }
}
