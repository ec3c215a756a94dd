// The package as users get it: installed outside the checkout, from a tarball and from a git URL.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import manifest from '../../package.json';
import { compare, joinTargets, parseItems, parseTable } from '../../src/index.ts';
import { launch } from '../batch/support.ts';
import { launchChromium, serveFolder } from '../support/chromium.ts';
import { assertAllClose } from '../support/numbers.ts';

const INSTALL_MS = 1_200_000;
const DENO = [resolve('node_modules/.bin/deno'), 'run', '--allow-read', '--allow-write', '--allow-env', '--allow-sys'];
const COMPARE = 'compare public/cages.xyz --targets public/targets.csv --target width --backend gpu --json'.split(' ');

// Twelve cages, each twenty atoms on a helix a little wider than the last.
const widths = Array.from({ length: 12 }, (_, i) => 1 + i / 10);
const atom = (width, k) => `C ${width * Math.cos(2.4 * k)} ${width * Math.sin(2.4 * k)} ${k / 8}\n`;
const MOLECULES = widths
  .map((width, i) => `20\nm${i}\n${Array.from({ length: 20 }, (_, k) => atom(width, k)).join('')}`)
  .join('');
const TARGETS = `name,width\n${widths.map((width, i) => `m${i},${width}\n`).join('')}`;

const study = joinTargets(await parseItems('m.xyz', MOLECULES), await parseTable('t', TARGETS), { target: 'width' });
const expected = (await compare(study.items, { ...study, backend: 'cpu' })).models.map(({ looRss }) => looRss);

// Without the test runner's settings, which would make npm and Vite act as they do in this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV|npm_(package|lifecycle|config_local))/.test(name)),
);

async function run(cwd, command, ...args) {
  const done = promisify(execFile)(command, args, { cwd, env, timeout: INSTALL_MS });
  return (await done.catch((error) => expect.fail(`${error.message}\n${error.stdout}`))).stdout;
}

const root = mkdtempSync(join(tmpdir(), 'topokernel-package-'));
const source = join(root, 'source');

// Packing builds the package, so it is done in a copy: other tests are using this checkout's dist/.
beforeAll(async () => {
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(source, file));
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '--all');
  await run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--message=copy');
  symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

/** The scores are this checkout's, and the shader found the matchings. */
function expectStudy(models, stats) {
  assertAllClose(
    models.map(({ looRss }) => looRss),
    expected,
    1e-6,
  );
  expect(stats).toMatchObject({ backend: 'gpu', pairs: 66 });
  expect(stats.provedFromGpu).toBeGreaterThan(33);
}

function expectJob(text) {
  const result = JSON.parse(text);
  expect(result).toMatchObject({ components: 200_000 });
  expectStudy(result.models, result.stats);
}

async function expectPage(url) {
  const browser = await launchChromium({ webgpu: true });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on('pageerror', reject));
  await page.goto(url, { timeout: 0 });
  await Promise.race([failure, page.waitForFunction('document.body.textContent.includes("}")', null, { timeout: 0 })]);
  expectJob(await page.textContent('body'));
}

describe.each([
  ['a tarball', async () => join(source, (await run(source, 'npm', 'pack', '--silent')).trim().split('\n').at(-1))],
  ['a git URL', async () => `git+file://${source}`],
])('installed from %s', (label, locate) => {
  const app = join(root, label.replaceAll(' ', '-'));

  beforeAll(async () => {
    cpSync('test/runtimes/package/app', app, { recursive: true });
    mkdirSync(join(app, 'public'));
    writeFileSync(join(app, 'public/cages.xyz'), MOLECULES);
    writeFileSync(join(app, 'public/targets.csv'), TARGETS);
    writeFileSync(join(app, 'package.json'), '{"private": true, "type": "module"}');
    const tools = ['vite', 'typescript', '@types/node'].map((name) => `${name}@${manifest.devDependencies[name]}`);
    await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await locate(), ...tools);
  }, INSTALL_MS);

  test('npx runs the command line', async () => {
    const { models, distances } = JSON.parse(await run(app, 'npx', '--no', '--', 'topokernel', ...COMPARE));
    expectStudy(models, distances);
  });

  test('Deno runs the command line, and writes its files', async () => {
    const cli = 'node_modules/topokernel/dist/cli.js';
    const { models, distances } = JSON.parse(await run(app, ...DENO, cli, ...COMPARE));
    expectStudy(models, distances);
    await run(app, ...DENO, cli, 'diagrams', 'public/cages.xyz', '-o', 'deno.csv.gz');
    expect(await run(app, ...DENO, cli, 'diagrams', 'deno.csv.gz')).toBe(
      await run(app, 'node', cli, 'diagrams', 'public/cages.xyz'),
    );
  });

  test('the types resolve, and a Node script exits by itself', async () => {
    await run(app, 'npx', '--no', '--', 'tsc');
    expectJob(await run(app, 'node', 'compiled/script.js'));
  });

  test('a Deno script exits by itself', async () => {
    expectJob(await run(app, ...DENO, 'script.ts'));
  });

  test("a page runs under Vite's development server", async () => {
    const server = launch('node', ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0'], {
      cwd: app,
      env: { ...env, NO_COLOR: '1' },
    });
    await expectPage(await vi.waitUntil(() => /http:\/\/127\S+/.exec(server.output.stdout)?.[0], 60_000));
  });

  test("a page runs from Vite's build", async () => {
    await run(app, 'npx', '--no', '--', 'vite', 'build');
    const server = await serveFolder(join(app, 'dist'));
    onTestFinished(() => server.close());
    await expectPage(server.url);
  });

  /** The gzipped kilobytes that a page loads at first for these exports. Any import of Node's fails the build. */
  async function bundledSize(names) {
    writeFileSync(join(app, 'entry.js'), `import { ${names} } from 'topokernel'; globalThis.kept = { ${names} };`);
    const noNode = { name: 'no-node', enforce: 'pre', resolveId: (id) => void expect(isBuiltin(id), id).toBe(false) };
    const { output } = await build({
      root: app,
      configFile: false,
      logLevel: 'warn',
      plugins: [noNode],
      worker: { plugins: () => [noNode] },
      build: { write: false, rolldownOptions: { input: join(app, 'entry.js') } },
    });
    const kilobytes = (code) => gzipSync(code).length / 1000;
    const worker = output.find(({ fileName }) => fileName.includes('worker'));
    const onDemand = output.slice(1).reduce((sum, { code }) => sum + (code ? kilobytes(code) : 0), 0);
    const files = Object.entries(output[0].modules).flatMap(([id, { renderedLength }]) =>
      renderedLength > 0 ? (/dist\/browser\/(?:.*src-)?(.*)/.exec(id)?.[1] ?? []) : [],
    );
    return { main: kilobytes(output[0].code), onDemand, worker: worker ? kilobytes(worker.source) : 0, files };
  }

  test('the browser entry has no Node imports, and what is not used is left out', async () => {
    const sizes = {};
    for (const names of [
      'barsOf',
      'distance',
      'compare',
      'compare, parseFiles, parseTable, joinTargets',
      'compare, fit, predict',
    ]) {
      sizes[names] = await bundledSize(names);
    }
    console.table(sizes, ['main', 'onDemand', 'worker']);
    expect(sizes.compare.main).toBeLessThan(60);
    expect(sizes.barsOf.main).toBeLessThan(3);
    // One distance needs the solvers of all three metrics, and nothing that runs jobs.
    expect(sizes.distance.files).toContain('distance-bottleneck.js');
    expect(
      sizes.distance.files.filter((file) => !/^(core|diagram|distance(?!-auction|-matrix)|compute-tiles)/.test(file)),
    ).toEqual([]);
    expect(sizes.distance.main).toBeLessThan(20);
  });
});
