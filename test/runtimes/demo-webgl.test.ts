import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../gpu/bundle.js';
import { checks as pointDistanceChecks } from '../gpu/point-distances.checks.ts';
import { checks as scaleSpaceChecks } from '../gpu/scale-space.checks.ts';
import { launchChromium, serveFolder } from '../support/chromium.ts';

/** These open a WebGPU device of their own, and tamper with it. */
const WEBGPU_ONLY = [
  'scale-space sums stay in float64 unless the GPU or a tolerance is asked for',
  'the audit catches a scale-space shader that skips one point',
];

test('with no WebGPU, the gpu.js kernels pass the checks of the WGSL kernels', async () => {
  const folder = resolve('build/webgl-checks');
  await bundle('browser', folder, { checks: 'test/runtimes/demo/webgl-checks.ts' });
  writeFileSync(`${folder}/index.html`, '<!doctype html><title>WebGL checks</title>');
  const [server, browser] = await Promise.all([serveFolder(folder), launchChromium({ webgpu: false })]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const names = Object.keys({ ...pointDistanceChecks, ...scaleSpaceChecks }).filter(
      (name) => !WEBGPU_ONLY.includes(name),
    );
    const outcomes = await page.evaluate(
      `import('./checks.js').then(({ runChecks }) => runChecks(${JSON.stringify(names)}))`,
    );
    expect(outcomes).toEqual(Object.fromEntries(names.map((name) => [name, 'passed'])));
  } finally {
    await browser.close();
    await server.close();
  }
});
