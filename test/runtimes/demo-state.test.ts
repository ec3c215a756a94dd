// What the workbench shows must be what it read and computed, whatever the order of the user's steps.
import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { modelFromJson, parseItems, parseMatrix, parseTable } from '../../src/index.ts';
import { assertAllClose } from '../support/numbers.ts';
import { builtInCages, command, file, targetsOf } from './demo/data.ts';
import { openWorkbench, serveWorkbench } from './demo/workbench.ts';

const FOLDER = 'build/demo-state-test';
const PATIENT = { timeout: 60_000 };
const cages = builtInCages(40);
const xyz = (some, name = 'cages.xyz') => file(name, some.map(({ text }) => text).join(''));
const onDisk = ({ name, buffer }) => {
  writeFileSync(`${FOLDER}/${name}`, buffer);
  return `${FOLDER}/${name}`;
};
const targets = file('energies.csv', targetsOf(cages));
const circle = (count, radius = 1) =>
  Array.from({ length: count }, (_, i) => [Math.cos, Math.sin].map((part) => radius * part((2 * Math.PI * i) / count)));

const server = await serveWorkbench(FOLDER);
let bench: Awaited<ReturnType<typeof openWorkbench>>;

beforeAll(async () => {
  bench = await openWorkbench(server.url, { webgpu: false });
});
afterAll(async () => {
  await bench.close();
  await server.close();
});
afterEach(() => expect(bench.faults).toEqual([]));

/** Starts again from data with no table. */
async function learnFrom(...files) {
  await bench.page.click('aside [data-mode=learn]');
  if (await bench.page.isVisible('#remove-table')) await bench.finish(() => bench.page.click('#remove-table'));
  await bench.choose(files);
}
const savedModel = async () => modelFromJson((await bench.download('model.json')).toString(), 'model.json');
const pixelAtCentre = () =>
  bench.page.$eval('#cloud', (canvas) => canvas.getContext('2d').getImageData(360, 360, 1, 1).data[3]);
const pixelsOf = (colour) =>
  bench.page.$eval(
    '#cloud',
    (canvas, rgb) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, at) => at % 4 === 0 && rgb.every((part, k) => data[at + k] === part)).length;
    },
    colour,
  );
const slide = (share) => bench.page.locator('#radius').fill(String(share));

test('a table with a bad row is named with its line, the molecules stay, and a good table then works', async () => {
  const bad = file('bad.csv', targetsOf(cages).split('\n').with(11, `${cages[10].name},36,1,2`).join('\n'));
  await bench.choose([bad]);
  expect(await bench.page.isDisabled('#compare')).toBe(true);
  await bench.choose([xyz(cages)]);
  await bench.choose([bad]);
  expect(await bench.text('#error')).toMatch(/^bad\.csv, line 12: .*cells/);
  expect(await bench.text('#read-items')).toContain('40 molecules');
  expect(await bench.page.isDisabled('#fit')).toBe(true);
  await bench.choose([targets]);
  await bench.compare({ target: 'energy', group: '' });
  expect(await bench.text('#error')).toBe('');
  expect(await bench.text('#comparison .caption')).toBe('40 items from cages.xyz; target energy from energies.csv.');
});

test('counts and notes describe the result on screen, run after run', async () => {
  const rows = cages.map(({ name, energy }, i) => [name, i < 15 ? '' : energy, energy]);
  await learnFrom(xyz(cages), file('gaps.csv', ['name,some,all', ...rows].join('\n')));
  for (const target of ['some', 'some', 'all', 'some']) {
    await bench.compare({ target });
    const notes = await bench.page.locator('#comparison .notes li').allTextContents();
    expect(notes).toEqual(target === 'all' ? [] : [expect.stringContaining('left out 15 of 40 items')]);
    expect(await bench.text('#status')).toBe(`Compared ${target === 'all' ? 40 : 25} items.`);
  }
});

test('a result says when the data or the target has changed, and a job waits for the files being read', async () => {
  const { page } = bench;
  await learnFrom(xyz(cages.slice(0, 12)), targets);
  await bench.fit({ target: 'energy' });
  expect(await bench.text('#model .outdated')).toBe('');
  await bench.set({ target: 'size' });
  expect(await bench.text('#model .outdated')).toMatch(/^Changed since this was made: Target\./);
  await bench.set({ target: 'energy' });
  expect(await bench.text('#model .outdated')).toBe('');
  // The click comes in the same turn as the files, before any of them can have been read.
  await page.evaluate(() =>
    document.addEventListener('change', () => document.getElementById('fit').click(), { once: true }),
  );
  await bench.choose([xyz(cages.slice(12, 26), 'others.xyz')]);
  expect((await savedModel()).names).toEqual(cages.slice(12, 26).map(({ name }) => name));
  expect(await bench.text('#comparison .outdated')).toContain('Data');
});

test('a table that is saved again on disk is named', async () => {
  const path = onDisk(targets);
  await bench.choose([path]);
  writeFileSync(path, `${targetsOf(cages)}\n`);
  utimesSync(path, 1, 1);
  await bench.choose([xyz(cages)]);
  expect(await bench.text('#error')).toMatch(/^energies\.csv cannot be read: it has changed/);
  await bench.choose([path]);
  expect(await bench.text('#error')).toBe('');
});

test('a filtration makes x,y files clouds, and what files hold is not carried over to the next', async () => {
  const square = (side) => file(`square${side}.csv`, `x,y\n0,9\n0,${9 + side}\n${side},9\n${side},${9 + side}\n`);
  await bench.set({ filtration: 'alpha' });
  await learnFrom(square(1), square(2));
  await bench.compare();
  const [first] = await parseItems('diagrams.csv', await bench.download('diagrams.csv'));
  assertAllClose(first.bars[0].points, [0.5, Math.SQRT1_2]);
  await bench.set({ filtration: '', input: 'points' });
  await bench.choose([file('bars.csv', 'birth,death\n0,1\n0,2\n')]);
  expect(await bench.text('#read-items')).toContain('1 diagram of 2 bars');
  expect(await bench.text('#status')).toMatch(/^Read 1 item\./);
});

test('an option that is not a number is refused by its label', async () => {
  await bench.compare({ order: '1,5' });
  expect(await bench.text('#error')).toBe('“Order” must be a number, not "1,5"');
  await bench.set({ order: '' });
});

test("a dropped folder gives its subfolders' molecules and its table, in the command line's order", async () => {
  const root = `${FOLDER}/dropped`;
  rmSync(root, { recursive: true, force: true });
  mkdirSync(`${root}/more`, { recursive: true });
  // More than the 100 entries that Chromium lists at a time.
  const many = builtInCages(110);
  for (const [i, { text }] of many.entries()) writeFileSync(`${root}/${i < 5 ? 'more/' : ''}cage${i}.xyz`, text);
  for (const name of ['README.md', '.hidden.xyz']) writeFileSync(`${root}/${name}`, 'not data');
  writeFileSync(`${root}/energies.csv`, targetsOf(many));
  await bench.drop(root);
  expect(await bench.text('#read-notes')).toContain('passed over "README.md"');
  await bench.compare({ target: 'energy' });
  expect((await bench.download('diagrams.csv')).toString()).toBe(command('diagrams', root));
});

test("Fit gives the command line's model, which predicts as there when opened; odd names survive the CSVs", async () => {
  const names = ['α-cage', '007', '1e5', 'a, "b"'];
  const rows = cages.slice(30, 34).flatMap(({ text }, i) =>
    text
      .trim()
      .split('\n')
      .slice(2)
      .map((line) => [`"${names[i].replaceAll('"', '""')}"`, ...line.trim().split(/\s+/).slice(1)]),
  );
  await learnFrom(file('odd.csv', ['cage,x,y,z', ...rows].join('\n')));
  await bench.set({ input: 'points', splitBy: 'cage' });
  await bench.compare();
  expect((await parseMatrix('d.csv', await bench.download('distances.csv'))).rowNames).toEqual(names);
  expect((await parseItems('d.csv', await bench.download('diagrams.csv'))).map(({ name }) => name)).toEqual(names);

  const training = [xyz(cages.slice(0, 30)), targets];
  const fresh = onDisk(
    file(
      'new.xyz',
      cages
        .slice(30, 34)
        .map(({ name, text }, i) => text.replace(name, `name='${names[i]}'`))
        .join(''),
    ),
  );
  const model = `${FOLDER}/model.json`;
  const [data, table] = training.map(onDisk);
  command('fit', data, '--targets', table, '--target', 'energy', '--folds', '5', '-o', model);
  await learnFrom(...training);
  await bench.fit({ target: 'energy', folds: '5' });
  await bench.set({ folds: '' });
  const [own, theirs] = [await savedModel(), modelFromJson(readFileSync(model, 'utf8'), model)];
  assertAllClose(own.validation.predictions, theirs.validation.predictions, 1e-6);

  await bench.drop(model);
  await bench.drop(fresh);
  const [saved, printed] = await Promise.all(
    [await bench.download('predictions.csv'), command('predict', model, fresh)].map((content) =>
      parseTable('p.csv', content),
    ),
  );
  expect(saved.columns).toEqual(printed.columns);
  expect((await bench.rows('#prediction-table')).map(([name]) => name)).toEqual(names);
  expect(saved.rows.map(([name]) => name)).toEqual(names);
  const numbers = ({ rows }) => rows.flatMap((row) => row.slice(1, 4).map(Number));
  assertAllClose(numbers(saved), numbers(printed), 1e-6);
});

test("a prediction is explained by the command line's shares, and scored where the target is known", async () => {
  const { page } = bench;
  const [model, fresh] = [`${FOLDER}/explained.json`, onDisk(xyz(cages.slice(30), 'last.xyz'))];
  command('fit', onDisk(xyz(cages.slice(0, 30))), '--targets', onDisk(targets), '--target', 'energy', '-o', model);
  await bench.drop(model, fresh, onDisk(file('known.csv', targetsOf(cages.slice(34)))));
  expect(await bench.text('#model-summary')).toMatch(/weight.*this procedure.*line on element/s);
  expect(await bench.text('#test-score')).toMatch(/^6 items/);
  command('predict', model, fresh, '--explain', `${FOLDER}/shares.xyz`);
  const sharesIn = (text) =>
    text
      .toString()
      .match(/^C .*/gm)
      .map((line) => Number(line.split(' ')[4]));
  const expected = sharesIn(readFileSync(`${FOLDER}/shares.xyz`));
  assertAllClose(sharesIn(await bench.download('shares.xyz')), expected, 1e-6);

  const { name, size } = cages.at(-1);
  await page.getByRole('button', { name, exact: true }).click();
  await expect.poll(() => bench.text('#diagram'), PATIENT).toContain(name);
  const mean = expected.slice(-size).reduce((sum, share) => sum + share) / size;
  const labels = (await page.locator('#share-labels span').allTextContents()).map(Number);
  expect(Math.abs(labels[1] - mean)).toBeLessThan((labels[2] - labels[0]) / 10);
  expect(await pixelsOf([0, 158, 115])).toBe(0);
  await page
    .locator('#diagram path:has(title)')
    .nth(Number(size) + 1)
    .click({ force: true });
  await expect.poll(() => pixelsOf([0, 158, 115]), PATIENT).toBeGreaterThan(100);
});

test("a graph's diagram shows every channel of its recipe", async () => {
  const ring = (size) => Array.from({ length: size }, (_, i) => `${i} ${(i + 1) % size}`);
  const sizes = [4, 5, 6, 7, 8, 9];
  const graphs = sizes.map((size) => file(`g${size}.edges`, [...ring(size), `0 ${size}`].join('\n')));
  await learnFrom(...graphs, file('sizes.csv', ['name,size', ...sizes.map((size) => `g${size},${size}`)].join('\n')));
  await bench.fit();
  await expect.poll(() => bench.text('#bar'), PATIENT).toMatch(/adds .*:extended/);
});

test('a table that came among the data is data no longer once it is chosen as the table', async () => {
  const table = file('labels.csv', 'file,kind\na,open\nb,closed\n');
  await learnFrom(...['a', 'b'].map((name) => file(`${name}.csv`, 'birth,death\n0,1\n')), table);
  expect(await bench.text('#error')).toContain('labels.csv');
  await bench.choose([table], '#table-file');
  await bench.set({ nameColumn: 'file' });
  expect(await bench.text('#status')).toBe('Read 2 items. Press Fit or Compare.');
});

test('a crystal is drawn with its cell', async () => {
  const cell = (side) =>
    `2\nLattice="${side} 0 0 0 ${side} 0 0 0 ${side}" name=bcc${side}\nFe 0 0 0\nFe 1.5 1.5 -1.5\n`;
  await learnFrom(file('iron.xyz', cell(3) + cell(3.1)));
  await bench.compare();
  await expect.poll(() => bench.text('#cloud-note'), PATIENT).toContain('whole crystal');
  expect(await pixelsOf([0, 114, 178])).toBeGreaterThan(1000);
});

test('whole numbers can be classes', async () => {
  await learnFrom(
    xyz(cages),
    file('t.csv', ['name,large', ...cages.map(({ name, size }) => [name, Number(size > 34)])].join('\n')),
  );
  await bench.fit({ classify: ['on'] });
  expect((await savedModel()).classes).toEqual(['0', '1']);
  expect(await bench.text('#model-summary')).toMatch(/commonest class.*class \\ predicted/s);
  await bench.compare();
  expect(await bench.text('#table')).toMatch(/accuracy.*gaussian.*krein-ridge.*commonest class/s);
});

test("the user's own matrix is fitted, less the rows that have no target", async () => {
  const matrix = command('distances', onDisk(xyz(cages.slice(0, 14))));
  const paths = [file('d.csv', matrix), file('some.csv', targetsOf(cages.slice(2)))].map(onDisk);
  await learnFrom(...paths);
  await bench.fit({ precomputed: 'distances', target: 'energy' });
  const flags = ['--precomputed', 'distances', '--targets', paths[1], '--target', 'energy', '--skip-missing', '--json'];
  assertAllClose([(await savedModel()).validation.rss], [JSON.parse(command('fit', paths[0], ...flags)).cvRss], 1e-6);
});

test("a circle's Rips picture closes when its bar dies, and the radius stays as the item changes", async () => {
  await learnFrom(...[1, 1.01].map((radius, i) => file(`circle${i}.csv`, circle(300, radius).join('\n'))));
  await bench.compare({ filtration: 'rips' });
  await expect.poll(() => bench.text('#diagram'), PATIENT).toContain('circle0');
  // The slider ends at 1.05 times the death, which is the square root of 3.
  await slide(0.96);
  await expect.poll(pixelAtCentre, PATIENT).toBe(255);
  expect(await bench.text('#cloud-note')).toMatch(/Showing [\d,]+ of [\d,]+ edges/);
  await slide(0.94);
  await expect.poll(pixelAtCentre, PATIENT).toBe(0);
  const value = await bench.text('#radius-value');
  await bench.page.selectOption('#item', 'circle1');
  await expect.poll(() => bench.text('#diagram'), PATIENT).toContain('circle1');
  expect(await bench.text('#radius-value')).toBe(value);
  await bench.set({ filtration: '' });
});

test('the slider reaches a late infinite bar', async () => {
  await learnFrom(...['a', 'b'].map((name) => file(`${name}.csv`, 'birth,death\n0,1\n50,inf\n')));
  await bench.compare();
  await expect.poll(() => bench.text('#bar'), PATIENT).toContain('50 to ∞');
  await slide(1);
  expect(Number(await bench.text('#radius-value'))).toBeGreaterThan(50);
});

test('at 390 px the page and its report keep the scores in view and the figures legible', async () => {
  const tiny = cages.map((cage) => ({ ...cage, energy: cage.energy / 1e3 }));
  await learnFrom(xyz(cages), file('tiny.csv', targetsOf(tiny)));
  await bench.compare({ target: 'energy', group: 'size' });
  await bench.fit();
  const [best] = await bench.rows('#table').then((rows) => rows.toSorted((a, b) => a[3] - b[3]));
  expect(await bench.page.getAttribute('#fits svg', 'aria-label')).toBe(`${best[0]} kernel, ${best[1]}`);
  const pages = [bench.page];
  for (const name of ['report.html', 'model.html']) {
    pages.push(await bench.page.context().browser().newPage());
    await pages.at(-1).setContent((await bench.download(name)).toString());
  }
  for (const page of pages) {
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
    const overflow = (all) => all.map((table) => table.scrollWidth - table.clientWidth);
    expect(Math.max(0, ...(await page.$$eval('.table:has(.number)', overflow)))).toBe(0);
    const scales = (all) =>
      all.filter((svg) => svg.clientWidth).map((svg) => svg.clientWidth / svg.viewBox.baseVal.width);
    expect(Math.min(...(await page.$$eval('svg', scales)))).toBeGreaterThan(0.9);
  }
});
