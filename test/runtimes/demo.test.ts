// The production build of the workbench, in headless Chromium.
import { writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { distance, distanceMatrix, parseItems, parseMatrix } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';
import { BUILT_IN, builtInCages, command, file, targetsOf } from './demo/data.ts';
import { openWorkbench, serveWorkbench } from './demo/workbench.ts';

const FOLDER = 'build/demo-test';
const [CAGES, TARGETS] = [`${FOLDER}/cages.xyz`, `${FOLDER}/energies.csv`];
const PATIENT = { timeout: 60_000 };

const printedTable = (...args) =>
  command('compare', ...args)
    .split('\n\n')[1]
    .split('\n')
    .slice(1)
    .map((line) => line.split(/ {2,}/));
const filled = (rows) => rows.map((row) => row.filter(Boolean));
const numberIn = (text) => Number(text.replaceAll(',', ''));

const server = await serveWorkbench(FOLDER);
let bench: Awaited<ReturnType<typeof openWorkbench>>;

beforeAll(() => {
  const cages = builtInCages(30);
  writeFileSync(CAGES, cages.map(({ text }) => text).join(''));
  writeFileSync(TARGETS, targetsOf(cages.toReversed()));
});
afterAll(() => server.close());
afterEach(() => expect(bench.faults).toEqual([]));

async function runCages(choices) {
  await bench.choose([CAGES, TARGETS]);
  await bench.compare({ target: 'energy', group: 'size', backend: '', ...choices });
  expect(await bench.page.textContent('#error')).toBe('');
}
const cagesTable = (...more) =>
  printedTable(CAGES, '--targets', TARGETS, '--target', 'energy', '--group', 'size', ...more);

describe('with WebGPU', () => {
  beforeAll(async () => {
    bench = await openWorkbench(server.url, { webgpu: true });
  });
  afterAll(() => bench.close());

  test("it opens on the built-in fullerenes, filling in their matrix, with the command line's table", async () => {
    await bench.page.waitForSelector('.previewing #matrix svg');
    await bench.idle();
    expect(filled(await bench.table())).toEqual(
      printedTable(BUILT_IN, '--target', 'model_strain_eV', '--group', 'atoms'),
    );
    expect(await bench.page.textContent('#machine')).toMatch(/^WebGPU: \w/);
    expect(await bench.page.evaluate('crossOriginIsolated')).toBe(false);
  });

  test('cancelling a run keeps the earlier results', async () => {
    const { page } = bench;
    const [table, matrix] = [await bench.table(), await page.innerHTML('#matrix')];
    // The page itself presses Cancel, so that no machine is fast enough to finish first.
    await page.$eval('#matrix', (shown) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        document.getElementById('cancel').click();
      });
      observer.observe(shown, { childList: true });
    });
    await bench.compare({ target: 'atoms', group: '' });
    expect(await page.textContent('#status')).toMatch(/^Cancelled/);
    expect([await bench.table(), await page.innerHTML('#matrix')]).toEqual([table, matrix]);
  });

  test("the auction runs on the user's files, and the numbers are the command line's", async () => {
    await runCages({ backend: 'gpu' });
    const speed = await bench.speed();
    expect(speed['Computed on']).not.toBe('the CPU');
    expect(numberIn(speed["GPU's matching proved optimal"])).toBeGreaterThan(0.9 * 435);
    expect(filled(await bench.table())).toEqual(cagesTable());
    const expected = await parseMatrix('expected.csv', command('distances', CAGES));
    for (const name of ['distances.csv', 'distances.npy']) {
      assertAllClose((await parseMatrix(name, await bench.download(name))).values, expected.values);
    }
    expect(bench.requests.join()).not.toContain('gpu-browser');
  });

  test('clicking a cell shows its matching, and the arrow keys move on from it', async () => {
    const { page } = bench;
    const diagrams = await parseItems('diagrams.csv', await bench.download('diagrams.csv'));
    const cells = page.locator('#matrix .cells image');
    const { width } = await cells.boundingBox();
    const expectCell = async (row, column) => {
      const lists = ['#row', '#column'].map((id) => page.$eval(id, (list) => [list.selectedIndex, list.value]));
      const chosen = await Promise.all(lists);
      expect(chosen.map(([index]) => index)).toEqual([row, column]);
      const pair = chosen.map(([, name]) => diagrams.find((diagram) => diagram.name === name));
      const text = expect.poll(() => page.textContent('#matching'), PATIENT);
      await text.toContain(`distance ${Number(distance(...pair).toPrecision(3))}${pair[0].name}${pair[1].name}`);
    };
    await cells.click({ position: { x: (20.5 / 30) * width, y: (4.5 / 30) * width } });
    await expectCell(4, 20);
    await page.press('#matrix', 'ArrowDown');
    await expectCell(5, 20);
  });

  test('the bandwidth slider moves the kernel matrix, the curve and the fit', async () => {
    const { page } = bench;
    const figures = () => page.$$eval('#tuned svg', (all) => all.map((svg) => svg.outerHTML));
    const score = async () => numberIn((await page.textContent('#tuned-score')).split(' ').at(-1));
    const [before, best] = [await figures(), await score()];
    expect(best).toBe(Math.min(...(await bench.table()).map((row) => Number(row[3]))));
    await page.press('#bandwidth', 'End');
    await expect.poll(score, PATIENT).toBeGreaterThan(best);
    expect((await figures()).map((svg, i) => svg === before[i])).toEqual([false, false, false]);
    const kernel = await parseMatrix('kernel.csv', await bench.download('kernel.csv'));
    expect(Math.min(...kernel.values)).toBeGreaterThan(0.3);
    await page.click('#best-bandwidth');
    await expect.poll(score, PATIENT).toBe(best);
  });

  test('the molecule turns and its balls grow, by keyboard', async () => {
    const picture = () => bench.page.$eval('#cloud', (canvas) => canvas.toDataURL());
    const pictures = new Set([await picture()]);
    for (const control of ['#cloud', '#radius']) {
      await bench.page.press(control, 'ArrowRight');
      await expect.poll(async () => pictures.has(await picture()), PATIENT).toBe(false);
      pictures.add(await picture());
    }
  });

  test('it times the GPU against the CPU', async () => {
    await bench.finish(() => bench.page.click('#race'));
    expect(await bench.page.textContent('#race-result')).toMatch(
      /^On 435 pairs: GPU [\d,]+ a second, CPU [\d,]+\..*(equal|e-1\d)\.$/,
    );
  });

  test('a bad file gets a message with its name and line, and the earlier results stay', async () => {
    const table = await bench.table();
    await bench.choose([file('broken.xyz', '2\nwater?\nO 0 0 0\nH 0 zero 1\n')]);
    expect(await bench.page.textContent('#error')).toMatch(/^broken\.xyz, line 4\b/);
    expect(await bench.table()).toEqual(table);
    expect((await bench.download('diagrams.csv')).toString()).toContain('C36-15');
  });

  test('dropped names such as <img onerror=…> stay text, in the page and in its report', async () => {
    const { page } = bench;
    const markup = '<img src=x onerror=ran=1>';
    const rows = (cells) => [0, 1, 2, 3, 4, 5].map((i) => `${markup}${i},${cells(i)}`).join('\n');
    const files = {
      [`${markup}.csv`]: `name,dimension,birth,death\n${rows((i) => `1,0,${i + 1}`)}`,
      'table.csv': `name,${markup},batch\n${rows((i) => `${i * i},${markup}${i % 2}`)}`,
    };
    const dataTransfer = await page.evaluateHandle((texts) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await bench.finish(() => page.dispatchEvent('main', 'drop', { dataTransfer }));
    await bench.compare({ target: markup, group: 'batch', backend: '' });
    for (const id of ['#comparison .caption', '#read-items', '#diagram', '#matching', '#matrix', '#tuned', '#fits']) {
      await expect.poll(() => page.textContent(id), PATIENT).toContain('<img src=x');
    }
    const report = await page.context().browser().newPage();
    await report.setContent((await bench.download('report.html')).toString());
    expect(await report.textContent('h1')).toContain(markup);
    for (const shown of [page, report]) {
      expect(await shown.evaluate('[document.images.length, globalThis.ran]')).toEqual([0, undefined]);
    }
    const parsesAsXml = (all) =>
      all.every((svg) => !new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror'));
    const figures = (await bench.download('report.html')).toString().match(/<svg.*?<\/svg>/g);
    expect(await page.evaluate(parsesAsXml, figures)).toBe(true);
  });

  test('point clouds with no table give distances alone', async () => {
    const { page } = bench;
    await bench.finish(() => page.click('#remove-table'));
    await bench.choose([1, 2].map((side) => file(`square${side}.csv`, `0,0\n0,${side}\n${side},0\n${side},${side}\n`)));
    expect(await page.textContent('#error')).toMatch(/square1\.csv.*“Files hold”/);
    await bench.finish(() => page.selectOption('[name=input]', 'points'));
    await bench.compare();
    const expected = await distanceMatrix([[[0.5, Math.SQRT1_2]], [[1, Math.SQRT2]]]);
    assertAllClose((await parseMatrix('d.csv', await bench.download('distances.csv'))).values, expected.values);
    expect(await page.isVisible('#table')).toBe(false);
  });

  test('the orbits fit a narrow screen, and nothing has been sent anywhere', async () => {
    const { page } = bench;
    await page.setViewportSize({ width: 360, height: 740 });
    await bench.finish(() => page.click('[data-example=orbits]'));
    expect(await page.textContent('#comparison .caption')).toContain('150 items from the built-in orbits');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(bench.requests.filter((request) => !request.startsWith(`GET ${server.url}`))).toEqual([]);
  });
});

describe('without WebGPU', () => {
  beforeAll(async () => {
    bench = await openWorkbench(server.url, { webgpu: false });
  });
  afterAll(() => bench.close());

  test('it says so, and gives the same numbers on the CPU without loading gpu.js', async () => {
    await runCages();
    expect(await bench.page.textContent('#machine')).toContain('no WebGPU');
    expect((await bench.speed())['Computed on']).toBe('the CPU');
    expect(filled(await bench.table())).toEqual(cagesTable());
    expect(bench.requests.join()).not.toContain('gpu-browser');
  });

  test('WebGL2 builds the point distances for Rips', async () => {
    await runCages({ backend: 'gpu', filtration: 'rips' });
    expect(numberIn((await bench.speed())['Entries from WebGL2'])).toBeGreaterThanOrEqual(30 * 190);
    expect(await bench.page.textContent('#comparison .notes')).toBe('');
    expect(filled(await bench.table())).toEqual(cagesTable('--filtration', 'rips'));
    expect(bench.requests.join()).toContain('gpu-browser');
  });

  test('WebGL2 builds the scale-space matrix', async () => {
    await runCages({ backend: 'gpu', filtration: '', kernel: ['gaussian', 'scale-space'] });
    expect(numberIn((await bench.speed())['Entries from WebGL2'])).toBeGreaterThan(435);
    expect(await bench.page.textContent('#comparison .notes')).toBe('');
    const looRss = (rows) => rows.filter(([kernel]) => kernel === 'scale-space').map((row) => Number(row[3]));
    assertAllClose(looRss(await bench.table()), looRss(cagesTable('--kernel', 'scale-space')), 1e-3);
  });
});
