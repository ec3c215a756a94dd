// `npm test` runs the shader checks in Node. These run the same checks under Deno's compiler and in a browser.
import { spawnSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../gpu/bundle.js';
import { allChecks } from '../gpu/checks.ts';
import { launchChromium, serveFolder } from '../support/chromium.ts';
import { sharedPath } from '../support/shared.ts';

const STUDY = ['reference/fullerenes-alpha-h1.csv', 'reference/fullerenes-alpha-w2.npy'];

function expectStudyMatches({ pairs, provedFromGpu, solvedOnCpu }) {
  expect(pairs).toBe(143_380);
  expect(provedFromGpu).toBeGreaterThanOrEqual(0.9 * pairs);
  expect(solvedOnCpu).toBeLessThanOrEqual(0.001 * pairs);
}

function expectAllPassed({ devices, passed, failed }, runtime) {
  expect(failed).toEqual([]);
  expect(passed).toEqual(allChecks.map(([name]) => name));
  expect(devices.runtime).toContain(runtime);
}

test("every shader check passes in Deno, and the fullerene study has GUDHI's distances", async () => {
  await bundle('node', 'build/deno-checks', { main: 'test/gpu/main.ts', study: 'test/gpu/study.ts' });
  const args = ['deno', 'run', '--allow-read', '--allow-env', '--allow-sys', 'build/deno-checks/main.js'];
  const { stdout, stderr } = spawnSync('npx', args, { encoding: 'utf8' });
  expect(stdout, stderr).not.toBe('');
  expectAllPassed(JSON.parse(stdout), 'Deno');
  const script = `import { checkStudy } from './study.js';
    console.log(JSON.stringify(await checkStudy(...Deno.args.map((path) => Deno.readFileSync(path)))));`;
  writeFileSync('build/deno-checks/run-study.js', script);
  const study = spawnSync(
    'npx',
    [...args.slice(0, -1), 'build/deno-checks/run-study.js', ...STUDY.map((path) => sharedPath(path))],
    { encoding: 'utf8' },
  );
  expect(study.status, study.stderr).toBe(0);
  expectStudyMatches(JSON.parse(study.stdout));
}, 900_000);

test("every shader check passes in Chromium, and the fullerene study has GUDHI's distances", async () => {
  const folder = resolve('build/browser-checks');
  await bundle('browser', folder, { checks: 'test/gpu/run-checks.ts', study: 'test/gpu/study.ts' });
  writeFileSync(`${folder}/index.html`, '<!doctype html><title>Shader checks</title>');
  for (const [i, path] of STUDY.entries()) copyFileSync(sharedPath(path), `${folder}/study-${i}`);
  const [server, browser] = await Promise.all([serveFolder(folder), launchChromium({ webgpu: true })]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    expectAllPassed(await page.evaluate("import('./checks.js').then(({ runChecks }) => runChecks())"), 'browser');
    const files = "[0, 1].map(async (i) => (await fetch('study-' + i)).bytes())";
    expectStudyMatches(
      await page.evaluate(
        `import('./study.js').then(async ({ checkStudy }) => checkStudy(...(await Promise.all(${files}))))`,
      ),
    );
  } finally {
    await browser.close();
    await server.close();
  }
}, 900_000);
